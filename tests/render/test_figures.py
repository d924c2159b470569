"""Still figures: their numbers, their labels, and the files that they become."""

import io
import re
from dataclasses import replace
from functools import cache
from html import unescape
from itertools import combinations
from typing import get_args
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.path import Path
from matplotlib.text import Text
from PIL import Image
from pypdf import PdfReader

import pltool
from pltool._experiment.presets import presets_of
from pltool._labs import LABS
from pltool._render.document import PLAYER
from pltool._render.figure import palette
from pltool._render.figure.compose import compose
from pltool._render.figure.files import figure_file, matplotlib_figure
from pltool._render.figure.marks import PAINTERS
from pltool._render.figure.plotly_figure import plotly_figure
from pltool._render.figure.request import FigureRequest
from pltool._scene import (
    Arrow,
    Axis,
    Band,
    Boxes,
    Caption,
    Field,
    Grids,
    Handle,
    Heatmap,
    Line,
    Mark,
    Matrix,
    Moving,
    Point,
    Region,
    Scene,
    Target,
    Trail,
    View,
)
from tests.support import block, one_in

run = cache(pltool.run)
X, Y = np.meshgrid(*[np.linspace(0, 1, 121)] * 2)
UNIT = [0, 1, 0, 1]
RISING = np.array([0.2, 0.4, 0.7])
EXAMPLES = [
    Field(Grids((X**2 + Y)[None], UNIT), "f"),
    Heatmap(Grids((X - Y)[None], UNIT), "ratio", 0.1, 10, "g1"),
    Region(Grids(np.array([X, X + Y - 1]), UNIT), ["g1"], ["g₁"]),
    Line(np.c_[RISING, RISING], "ink"),
    Trail(RISING, "theta", x=RISING),
    Band(RISING / 2, RISING, "g0"),
    Boxes(np.array([[0.1, 0.5, 0.2, 0.9]]), np.zeros(1), Moving(np.zeros(3)), "theta"),
    Point(RISING[:2], "ink"),
    Arrow(RISING[:2], RISING[1:], "g2"),
    Matrix(np.eye(2), ["a", "b"], ["g0", "g1"], RISING[:2], "λ"),
    Handle(RISING[:2], Target("start"), "theta", "start"),
]


def scene_of(*marks, title="", **view):
    panels = {"only": [View(title, marks, **view)]}
    return Scene(panels, ["only"], [1], Moving(np.linspace(0, 1, 3)), Caption([""]))


def figure_of(scene):
    return plotly_figure(compose(scene, FigureRequest()))


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def svg_texts(content):
    texts = ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


def test_every_kind_of_mark_has_a_painter_and_an_example():
    assert set(PAINTERS) == set(get_args(Mark)) == set(map(type, EXAMPLES))


@pytest.mark.parametrize("mark", EXAMPLES, ids=lambda mark: type(mark).__name__)
def test_every_kind_of_mark_leaves_ink(mark):
    scene = scene_of(mark, x=Axis(), bare=True)
    assert figure_of(scene).data
    picture = Image.open(io.BytesIO(figure_file(scene, FigureRequest(dpi=60), "png")))
    assert picture.convert("L").getextrema()[0] < 230


@pytest.mark.parametrize("last", [None, 1, 40])
def test_curves_hold_the_trace_up_to_the_round(last):
    result = run("lens")
    trace = result.trace[:last]
    path = named(result.figure("theta", last), "θ")
    np.testing.assert_array_equal(np.c_[path.x, path.y], block(trace, "theta"))
    for view, calls in (("Cumulative", trace.calls.cumsum()), ("per round", trace.calls)):
        curve = named(result.figure("calls", last, view=view), "observed")
        np.testing.assert_array_equal([curve.x, curve.y], [trace["round"], calls])
    band = named(result.figure("lambda", last, view="Band"), "λ₁")
    top, bottom = np.split(band.y, 2)
    np.testing.assert_allclose((top - bottom[::-1])[: len(trace)], trace.lambda_1, atol=1e-15)


def test_a_matrix_shows_the_rounds_own_weights():
    result = run("lens")
    texts = [each.text for each in result.figure("matrix", 7).layout.annotations]
    weights = block(result.trace, "lambda")[6]
    assert {f"{weight:.2f}" for weight in weights} <= set(texts)
    # λ is M's stationary distribution.
    numbers = np.array([float(text) for text in texts if text[0].isdigit()]).reshape(3, 4)
    np.testing.assert_allclose(numbers[:, :3].T @ weights, weights, atol=0.01)


@pytest.mark.parametrize("third", ["", " + (z - x)^2"])
def test_a_field_is_the_rounds_lagrangian_and_the_region_is_feasible(third):
    problem = {
        "kind": "typed",
        "minimize": f"(x - 2)^2 + (y - 1)^2{third}",
        "subject_to": ["x^2 + y^2 <= 1", "x^2 + y^2 >= 0.25"],
    }
    players = {"lambda_player": {"kind": "ascent"}, "theta_player": {"kind": "gradient_step"}}
    result = pltool.run({"lab": "game", "rounds": 9, "problem": problem, **players})
    figure, row = result.figure("theta", 6), result.trace.iloc[5]
    field = named(figure, "L")
    x, y = np.meshgrid(field.x, field.y)
    objective = (x - 2) ** 2 + (y - 1) ** 2 + ((row.theta_3 - x) ** 2 if third else 0)
    squares = x**2 + y**2
    functions = np.stack([objective, squares - 1, 0.25 - squares], axis=-1)
    np.testing.assert_allclose(field.z, functions @ block(result.trace, "lambda")[5], atol=1e-9)

    area, boundary = named(figure, "feasible"), named(figure, "g₁")
    inside = Path(np.c_[area.x, area.y]).contains_points(np.c_[x.ravel(), y.ravel()] + 1e-7)
    clear = np.abs(functions[..., 1:]).min(axis=-1).ravel() > 0.05
    assert np.array_equal(inside[clear], (functions[..., 1:].max(axis=-1) <= 0).ravel()[clear])
    assert np.nanmax(np.abs(np.hypot(boundary.x, boundary.y) - 1)) < 0.01


def test_a_penalized_field_has_the_augmented_term():
    surface = Grids(np.array([Y, X - 0.5]), UNIT)
    field = Field(surface, "L", np.array([1, 0.6]), penalties=np.array([3.0]))
    expected = Y + (np.maximum(0, 0.6 + 3 * (X - 0.5)) ** 2 - 0.6**2) / 6
    np.testing.assert_allclose(figure_of(scene_of(field, x=Axis())).data[0].z, expected, atol=1e-12)


def test_a_barriers_field_is_its_loss_inside_the_constraints():
    problem = {"kind": "typed", "minimize": "x + 2y", "subject_to": ["x^2 + y^2 <= 1"]}
    player = {"kind": "barrier", "t": 0.5, "growth": 2}
    result = pltool.run({"lab": "game", "rounds": 5, "problem": problem, "lambda_player": player})
    field = named(result.figure("theta", 3), "loss")
    x, y = np.meshgrid(field.x, field.y)
    room = np.where(x**2 + y**2 < 1, 1 - x**2 - y**2, np.nan)
    clear = np.abs(1 - x**2 - y**2) > 1e-3
    np.testing.assert_allclose(field.z[clear], (x + 2 * y - np.log(room) / 2)[clear], atol=1e-9)


def test_a_proofs_boxes_close_in_on_the_optimum():
    objective = "(x^2 - 1)^2 + y^2 + 0.3x + sin(3y)"
    problem = {"kind": "typed", "minimize": objective, "subject_to": ["x y >= 0.2"]}
    box = {"kind": "box", "lower": [-2, -2], "upper": [2, 2]}
    result = pltool.run({"lab": "game", "rounds": 20, "problem": problem, "domain": box})
    optimum, areas = np.array(result.summary["reference"]["points"][0]), []
    for last in (1, 12):
        boxes = named(result.figure("proof", last), "boxes")
        corners = np.c_[boxes.x, boxes.y].reshape(-1, 6, 2)
        low, high = corners[:, 0], corners[:, 2]
        assert np.all((low - 1e-3 <= optimum) & (optimum <= high + 1e-3), axis=1).any()
        areas.append((high - low).prod(axis=1).sum())
    assert areas[1] < areas[0] / 10
    assert len(named(result.figure("proof"), "earlier boxes").x) > 6


@pytest.mark.parametrize(("asked", "price"), [(None, 1), (3.5, 3.5)])
def test_the_dual_function_is_shown_at_the_held_multiplier_or_the_one_asked_for(asked, price):
    problem = {"kind": "typed", "minimize": "x^2", "subject_to": ["x >= 1"]}
    result = pltool.run({"lab": "duality", "problem": problem, "multipliers": [1]})
    figure = result.figure("dual", asked)
    curve = max(figure.data, key=lambda trace: trace.line.width or 0)
    assert curve.x[-1] == pytest.approx(price, abs=0.03)
    np.testing.assert_allclose(curve.y, curve.x - curve.x**2 / 4, atol=1e-6)
    assert figure.layout.title.text.endswith(f"at λ = {curve.x[-1]:.3g}")
    assert not [each for each in figure.layout.annotations if "drag" in each.text]


def test_a_coarse_grid_is_refined_and_stays_undefined_where_it_was():
    coarse = np.where(X > 0.15, X**2 - 3 * X * Y, np.nan)[None, ::12, ::12]
    drawn = figure_of(scene_of(Field(Grids(coarse, UNIT), "f"), x=Axis())).data[0]
    np.testing.assert_allclose(drawn.z[:, 36:], (X**2 - 3 * X * Y)[:, 36:], atol=1e-12)
    assert np.array_equal(np.isnan(drawn.z), X < 0.199)


def test_a_field_with_no_weights_is_the_first_function():
    drawn = figure_of(scene_of(Field(Grids(np.array([Y, X]), UNIT), "f"), x=Axis())).data[0]
    np.testing.assert_array_equal(drawn.z, Y)


def test_a_view_of_one_step_shows_the_last_step_that_was_taken():
    steps = np.array([np.eye(2), 0.5 * np.eye(2), np.full((2, 2), np.nan)])
    (curve,) = figure_of(scene_of(Line(Moving(steps), "ink"), x=Axis())).data
    np.testing.assert_array_equal(curve.x, [0.5, 0])


def test_a_field_is_carried_and_turned():
    surface = Grids((4 * X - 2)[None], [-2, 2, -2, 2])
    field = Field(surface, "f", shift=np.array([0.1, 0.3]), angle=np.array([np.pi / 2]))
    drawn = figure_of(scene_of(field, x=Axis())).data[0]
    np.testing.assert_allclose(drawn.z, np.meshgrid(drawn.x, drawn.y)[1] - 0.3, atol=1e-12)


def assert_text_is_clear(drawing):
    """As Matplotlib really sets it, no text touches another or leaves the page."""
    with matplotlib.rc_context({"font.size": 7, "text.parse_math": False}):
        figure = matplotlib_figure(drawing)
        figure.set_dpi(300)
        FigureCanvasAgg(figure)
        figure.draw_without_rendering()
    (axes,) = figure.axes
    texts = [*figure.texts, *axes.texts]
    for axis in () if drawing.frame.bare else (axes.xaxis, axes.yaxis):
        texts += [axis.label, *axis.get_ticklabels()]
    boxes = [(each.get_text(), Text.get_window_extent(each).padded(-2)) for each in texts]
    boxes = [(text, box) for text, box in boxes if text]
    assert not [text for text, box in boxes if min(*box.min, *figure.bbox.max - box.max) < 0]
    assert not [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]


@pytest.mark.parametrize("lab", one_in(4, LABS))
def test_every_view_of_a_lab_is_clear_at_a_columns_width(lab):
    result = run(presets_of(lab)[0].name)
    for panel, views in result.panels.items():
        for view in views or [None]:
            assert result.figure(panel, view=view).layout.width == 321
            assert_text_is_clear(compose(result._scene, FigureRequest(panel, view=view)))


@pytest.mark.parametrize("height", [None, 60])
def test_a_crowd_of_labels_is_spread_out(height):
    curves = [Trail(RISING, f"g{index}", f"curve {index}") for index in range(24)]
    points = [Point(np.array([0.4, 0.5]), "ink", f"point {index}") for index in range(8)]
    drawing = compose(scene_of(*curves, *points), FigureRequest(height=height))
    assert len(drawing.texts) == 32
    assert_text_is_clear(drawing)


def test_curves_that_differ_only_in_colour_have_symbols():
    marks = [Trail(RISING, "g1", "one"), Trail(RISING / 2, "g2", "two")]
    figure = figure_of(scene_of(*marks, Trail(RISING / 3, "theory", "bound", dash="dashed")))
    assert [each.marker.symbol for each in figure.data[3:]] == ["circle", "square"]
    assert {each.text for each in figure.layout.annotations} == {"● one", "■ two", "bound"}


def test_a_curve_keeps_its_symbol_from_one_panel_to_the_next():
    marks = [Trail(RISING / index, f"g{index}", f"curve {index}") for index in (1, 2, 3)]
    panels = {"all": [View("", marks)], "some": [View("", marks[:0:-1])]}
    scene = replace(scene_of(), panels=panels)
    every, some = (
        {text.lines[0] for text in compose(scene, FigureRequest(key)).texts} for key in panels
    )
    assert some < every


def test_a_logarithmic_axis_that_holds_one_power_of_ten_has_ticks_all_along_it():
    scene = scene_of(Trail(RISING / 2, "theta"), y=Axis("", 0.018, 0.45, log=True))
    assert figure_of(scene).layout.yaxis.ticktext == ("0.02", "0.05", "0.1", "0.2")


def test_a_curve_that_a_logarithmic_axis_cannot_show_says_so():
    scene = scene_of(Trail(np.zeros(3), "theta", "gap"), y=Axis("", 1e-3, 1, log=True))
    assert [each.text for each in figure_of(scene).layout.annotations] == ["gap = 0"]


@pytest.mark.parametrize("text", ["<b>x</b>", "$x^2$", r"$\frac$", "R&amp;D", "%{y}", "Łódź"])
def test_users_text_stays_text(text):
    scene = scene_of(Trail(RISING, "g1", f"{text}\x00"), title=text, y=Axis(text))
    assert svg_texts(figure_file(scene, FigureRequest(), "svg")).count(text) == 3
    (page,) = PdfReader(io.BytesIO(figure_file(scene, FigureRequest(), "pdf"))).pages
    assert page.extract_text().count(text) == 3
    figure = figure_of(scene)
    for shown in (figure.layout.title, figure.layout.yaxis.title, *figure.layout.annotations):
        assert not set("<$") & set(shown.text)
        assert unescape(shown.text) == text


def test_the_colours_are_the_players():
    light = re.search(r"LIGHT = \{(.*?)\};", (PLAYER / "theme.js").read_text("utf-8"), re.S)[1]
    assert dict(re.findall(r'(\w+): "(#\w+)"', light)) == palette.ROLES
    assert re.findall(r"#\w+", light.partition("players")[2]) == [*palette.PLAYERS, *palette.SERIES]


def test_the_command_writes_each_format_at_its_size(command, tmp_path):
    def exported(name, *flags):
        assert command("export", "flip", "--out", tmp_path / name, *flags)[0] == 0
        return tmp_path / name

    texts = svg_texts(exported("a.svg", "--round", "7").read_bytes())
    assert {"θ tracks the minimizer of fₜ, at round 7", "minimizer"} <= set(texts)
    (page,) = PdfReader(exported("a.pdf", "--panel", "calls", "--width", "127")).pages
    assert (page.mediabox.width, len(page.images)) == (pytest.approx(360), 0)
    assert "observed" in page.extract_text()
    assert {font["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type0"}
    sizes = "--width", "254", "--height", "127", "--dpi", "300"
    assert Image.open(exported("a.PNG", *sizes)).size == (3000, 1500)
    run("flip").save_figure(tmp_path / "b.svg", round=7)
    assert (tmp_path / "b.svg").read_bytes() == (tmp_path / "a.svg").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("a.svg --panel cals", "Did you mean calls?"),
        ("a.svg --panel calls --view x", "Cumulative, Per round"),
        ("a.svg --panel algorithm", "has no figure"),
        ("a.svg --view x", "only one"),
        ("a.svg --round 31", "from 1 to 30"),
        ("a.svg --round 2.5", "whole number"),
        ("a.svg --round 0", "from 1 to 30"),
        ("a.pdf --width nan", "50 to 1,000 millimetres"),
        ("a.png --dpi 9000", "limit of 100,000,000 pixels"),
        ("a.html --round 3", "--round: it is for a figure"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(command, tmp_path, flags, cause):
    name, *rest = flags.split()
    status, _, complaint = command("export", "flip", "--out", tmp_path / name, *rest)
    assert (status, cause in complaint, list(tmp_path.iterdir())) == (2, True, [])
