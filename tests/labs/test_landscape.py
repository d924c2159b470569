import numpy as np
import plotly.graph_objects as go
import pytest

import pltool
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from pltool._render.wire import encode
from tests.catalogue import (
    DOMAINS,
    OBJECTIVES,
    WHOLE_SPACE,
    name,
    reason,
    run,
    typed,
)
from tests.support import one_in, verdicts


def answers(summary):
    """A letter each for strongly convex, convex, star-convex, PL and Kurdyka–Łojasiewicz."""
    return "".join(
        {True: "y", False: "n", None: "?"}[each["member"]] for each in summary["classes"]
    )


def test_a_typed_formula_has_proved_constants():
    box = {"kind": "box", "lower": [-4, -4], "upper": [4, 4]}
    summary = run("landscape", objective=typed("x^2 + 3 sin(x)^2 + y^2"), domain=box).summary
    x = np.linspace(0.01, 4, 400_000)
    ratios = (2 * x + 3 * np.sin(2 * x)) ** 2 / (2 * (x**2 + 3 * np.sin(x) ** 2))
    assert summary["constants"] == {
        "mu": {"value": pytest.approx(ratios.min() * (1 - 1e-5), rel=1e-5), "origin": "proved"},
        "beta": {"value": pytest.approx(8, rel=1e-6), "origin": "proved"},
    }
    assert np.abs(summary["worst_point"]) == pytest.approx([x[ratios.argmin()], 0], abs=1e-3)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("nonconvex-yet-pl", "nnnyy"),
        ("valley-of-minimizers", "nnnyy"),
        ("leaky-relu", "yyyyy"),
        ("saddle", "nnnny"),
        ("too-flat-for-pl", "nyyny"),
        ("mean-is-not-pl", "nnnny"),
        ("star-convex", "nnyyy"),
        ("box-collapses-mu", "nyyyy"),
        ({"objective": {"kind": "two_valleys", "weight": 1}}, "nnnyy"),
        ({"objective": {"kind": "star", "mu": 1, "beta": 2.1}}, "yyyyy"),
        ({"objective": {"kind": "star", "mu": 1, "beta": 2.3}}, "nnyyy"),
        ({"objective": {"kind": "logistic"}, "domain": WHOLE_SPACE}, "nyyny"),
        ({"objective": typed("x^4")}, "nyyny"),
        ({"objective": typed("sin(-2x)^2 + x^2")}, "nnnyy"),
        ({"objective": typed("x^2 + 2y^2 + 3z^2")}, "yyyyy"),
        ({"objective": typed("x^2 + sin(1/(x - 0.01234))^2 (x - 0.01234)^2")}, "?????"),
        ({"objective": typed("log(x) + y^2")}, "?????"),
    ],
)
def test_classes_and_their_witnesses(source, expected):
    experiment = load(source if isinstance(source, str) else {"lab": "landscape", **source})
    summary, f = pltool.run(dump(experiment)).summary, experiment.objective
    assert answers(summary) == expected
    for each in summary["classes"]:
        witness = np.array(each["witness"])
        assert bool(len(witness)) == (each["member"] is False)
        assert len(witness) == 0 or experiment.domain.contains(witness)
        if each["member"] is False and each["name"] in ("convex", "star-convex"):
            shares = np.linspace(0, 1, 101)
            along = f.value(witness[0] + shares[:, None] * (witness[1] - witness[0]))
            assert (along - np.linspace(along[0], along[-1], 101)).max() > 1e-6
        if each["member"] is False and each["name"] == "PL":
            slope, gap = f.gradient(witness[0]), f.value(witness[0]) - summary["minimum"]
            assert slope @ slope / 2 < 0.02 * gap


def test_the_saddle_is_the_witness_against_pl():
    for preset, saddle, gap in (("saddle", 0, 0.25), ("mean-is-not-pl", np.pi / 2, 0.5)):
        pl = pltool.run(preset).summary["classes"][3]
        assert np.abs(pl["witness"][0]) == pytest.approx([saddle, 0], abs=1e-4)
        assert f"the gap is still {gap}." in pl["reason"]


@pytest.mark.parametrize("p", [3, 4, 8])
def test_the_exponent_of_a_power_is_measured(p):
    classes = run("landscape", objective={"kind": "power", "exponent": p}).summary["classes"]
    assert float(classes[4]["reason"].split("power ")[1][:4]) == pytest.approx(1 - 1 / p, abs=0.006)


@pytest.mark.parametrize("objective", one_in(2, OBJECTIVES, first=1), ids=name)
def test_no_claim_is_violated_and_the_classes_nest(objective):
    for domain in (None, *DOMAINS[OBJECTIVES.index(objective) % 3 :: 3]):
        result = run("landscape", objective=objective, domain=domain)
        assert "violated" not in verdicts(result).values(), domain
        strong, convex, star, pl, kl = (letter == "y" for letter in answers(result.summary))
        assert strong <= convex <= star, domain
        assert strong <= pl <= kl, domain


def test_promised_and_real_progress_on_a_quadratic():
    first = run("landscape", objective={"kind": "quadratic"}, start=[2, 1]).trace.iloc[0]
    assert first.promised_drop == pytest.approx((1 + 16) / (2 * 4))
    assert first.real_drop == pytest.approx(3 - 0.5 * 1.75**2 / 2)
    assert first.pl_ratio == pytest.approx(17 / 2 / 3)


@pytest.mark.parametrize(
    ("given", "broken", "blamed"),
    [
        ({"mu": 1}, ["PL inequality", "certificate"], "PL assumption fails"),
        ({"beta": 3}, ["smoothness", "progress"], "smoothness assumption fails"),
    ],
)
def test_a_wrong_constant_breaks_its_claims_and_is_blamed(given, broken, blamed):
    assert set(verdicts(run("landscape")).values()) == {"holds"}
    result = run("landscape", given=given)
    assert result.summary["constants"][next(iter(given))]["origin"] == "given"
    for claim in broken:
        assert verdicts(result)[claim] == "violated"
        assert blamed in reason(result, claim)


def test_a_kink_has_no_beta_and_no_verdict():
    result = run("landscape", objective={"kind": "leaky_relu", "target": 1})
    assert result.summary["constants"]["beta"]["value"] is None
    assert set(verdicts(result).values()) == {"not applicable"}


def test_the_surface_is_a_valid_figure_of_the_function():
    figure = go.Figure(outcome_of(load("too-flat-for-pl")).notes()[0].figure)
    for trace in figure.data:
        x, y, z = (np.array(each) for each in (trace.x, trace.y, trace.z))
        assert z == pytest.approx((x**2 + y**2) ** 2)
        assert z.max() <= 1 + 1e-12


@pytest.mark.parametrize("lab", ["landscape", "descent", "sgd"])
@pytest.mark.parametrize(
    ("formula", "names"), [("x^2 + 3 sin(x)^2", ("x", "")), ("x1^2 + x2^2 + x4^4", ("x₁", "x₂"))]
)
def test_one_variable_is_a_curve_and_many_are_a_slice(lab, formula, names):
    experiment = load({"lab": lab, "objective": typed(formula), "steps": 10})
    outcome = outcome_of(experiment)
    with np.errstate(all="ignore"):
        scene = outcome.scene(experiment)
        assert len(encode(scene)) < 300_000
        assert outcome.notes()
    view = scene.panels["theta"][0]
    assert (view.x.label, view.y.label) == names


@pytest.mark.parametrize("kind", ["ripple", "shoulder"])
@pytest.mark.parametrize("reach", [1e3, 1e8])
def test_a_wide_domain_does_not_hide_the_bumps(kind, reach):
    domain = {"kind": "l1_ball", "center": [5, 0], "radius": reach}
    summary = run("landscape", objective={"kind": kind}, domain=domain).summary
    assert answers(summary) == "nnnyy"
    known = {"ripple": 0.17553, "shoulder": 0.5}[kind]
    assert summary["constants"]["mu"]["value"] == pytest.approx(known, rel=1e-3)


def test_rosenbrock_is_not_pl_on_the_whole_plane():
    experiment = load(
        {"lab": "landscape", "objective": {"kind": "rosenbrock"}, "domain": WHOLE_SPACE}
    )
    assert answers(pltool.run(dump(experiment)).summary) == "nnnny"
    f, far = experiment.objective, np.array([1e3, 1e6 + 0.4995])
    assert (f.gradient(far) ** 2).sum() < 2e-6 * f.value(far)


def test_an_exponent_is_given_only_where_pl_fails():
    summary = run("landscape", objective={"kind": "rank_deficient", "target": 10}).summary
    assert answers(summary) == "nyyyy"
    assert "to the power" not in summary["classes"][4]["reason"]


def test_rounding_makes_no_ratio_negative():
    summary = run("landscape", objective=typed("x y"), domain={"kind": "simplex"}).summary
    assert 0 <= summary["worst_ratio"] < 1e-12


def test_a_single_point_has_no_flat_chord():
    keys = {"objective": {"kind": "ripple"}, "domain": {"kind": "simplex"}, "start": [1]}
    assert answers(run("landscape", **keys).summary) == "yyyyy"


@pytest.mark.parametrize("lab", ["landscape", "descent", "sgd"])
def test_a_bounded_domain_is_not_the_remedy_for_a_pole(lab):
    box = {"kind": "box", "lower": [-1], "upper": [1]}
    summary = run(lab, objective=typed("1/x"), domain=box, start=[1], steps=2).summary
    assert summary["status"] == "unbounded"
    assert "keeps θ away" in summary["message"]


@pytest.mark.parametrize("kind", ["quadratic", "ripple", "shoulder", "rank_deficient"])
def test_the_formula_that_is_shown_has_all_the_variables(kind):
    experiment = load({"lab": "landscape", "objective": {"kind": kind}, "start": [1, 1, 1]})
    _, note, _ = outcome_of(experiment).notes()
    assert r"\sum_j" in repr(note)


def test_a_large_beta_does_not_hide_a_saddle():
    ball = {"kind": "ball", "center": [-500, 0], "radius": 500.2}
    summary = run("landscape", objective={"kind": "double_well"}, domain=ball).summary
    assert answers(summary) == "nnnny"
    assert "no progress" in summary["classes"][3]["reason"]
