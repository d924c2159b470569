"""Our own routines against SciPy's."""

import numpy as np
import pytest
from scipy import optimize, spatial, stats

from pltool._engine.numerics.hull import hull_indices
from pltool._engine.numerics.linear_program import cheapest_mixture
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.numerics.student import t_quantile


def linear_program(generator, kind):
    rows, columns = generator.integers(1, 12), generator.integers(1, 300)
    table = generator.normal(size=(rows + 1, columns))
    table[1:] += generator.uniform(0, 1.2)
    if kind == "degenerate":
        table = np.round(table)
        table = np.vstack([table, table[1:3], -table[1:2]])
    if kind == "badly scaled":
        table *= 10.0 ** generator.integers(-4, 5, (len(table), 1))
        table *= 10.0 ** generator.integers(-3, 3, columns)
    if kind == "converging":
        table *= np.geomspace(1, 1e-9, columns)
    return table[0], table[1:], np.zeros(len(table) - 1), np.ones(columns)


@pytest.mark.parametrize("kind", ["plain", "degenerate", "badly scaled", "converging"])
def test_the_simplex_method_agrees_with_highs(kind):
    generator, solved = np.random.default_rng(0), 0
    for _ in range(100):
        costs, loads, limits, sizes = program = linear_program(generator, kind)
        tolerance = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
        theirs = optimize.linprog(costs, loads, limits, sizes[None], [1], options=tolerance)
        ours = cheapest_mixture(*program)
        if ours is None:
            assert not theirs.success or (loads @ theirs.x).max() > 1e-12
            continue
        solution, prices = ours
        scale = np.abs(costs).max()
        assert (loads @ solution).max() <= 1e-9
        assert (solution.sum(), np.count_nonzero(solution) <= len(loads) + 1) == (
            pytest.approx(1),
            True,
        )
        # The prices prove that no mixture is cheaper.
        assert (costs + prices @ loads).min() == pytest.approx(costs @ solution, abs=1e-8 * scale)
        if theirs.success and kind != "converging":
            assert costs @ solution == pytest.approx(theirs.fun, abs=1e-7 * scale)
        solved += 1
    assert 30 < solved < 100


@pytest.mark.parametrize("seed", range(10))
def test_the_hull_is_qhulls(seed):
    points = np.random.default_rng(seed).normal(size=(3 + 40 * seed, 2)) * [1e-6, 1e6]
    ours, theirs = hull_indices(points), spatial.ConvexHull(points * [1e6, 1e-6]).vertices
    assert ours.tolist() == np.roll(theirs, -theirs.tolist().index(ours[0])).tolist()


def test_the_hull_of_a_line_is_its_ends():
    assert hull_indices(np.outer([2, 0, 3, 1], [1.0, 2.0])).tolist() == [2, 1]
    assert set(hull_indices(np.ones((5, 2))).tolist()) <= set(range(5))


@pytest.mark.parametrize("freedom", [1, 2, 5, 30, 199, 5000])
@pytest.mark.parametrize("tail", [0.4, 0.025, 1e-4, 1e-9])
def test_students_quantiles(freedom, tail):
    assert t_quantile(freedom, tail) == pytest.approx(stats.t.isf(tail, freedom), rel=1e-8)


def test_the_nearest_point_of_a_polyhedron_meets_its_kkt_conditions():
    generator, empty = np.random.default_rng(0), 0
    for _ in range(200):
        count, dimension = generator.integers(1, 9, 2)
        normals, limits = generator.normal(size=(count, dimension)), generator.normal(size=count)
        normals, limits = np.vstack([normals, -normals[:1]]), np.r_[limits, -limits[:1]]
        found = nearest_point(normals, limits)
        possible = optimize.linprog(np.zeros(dimension), normals, limits, bounds=(None, None))
        assert (found is not None) == possible.success
        if found is None:
            empty += 1
            continue
        point, multipliers = found
        size = 1e-9 * (1 + multipliers.max()) ** 2
        assert max((normals @ point - limits).max(), -multipliers.min()) < size
        assert np.abs(point + multipliers @ normals).max() < size
        assert np.abs(multipliers * (normals @ point - limits)).max() < size
    assert empty > 20
