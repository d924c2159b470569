"""The baseline: the game's four panels as Plotly frames, on a bare page with no Streamlit."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from pltool._engine.numerics.search import lattice
from pltool._experiment import load
from pltool._labs import outcome_of

FRAMES = 40

_PLAY = """async () => {
    const chart = document.querySelector(".js-plotly-plot");
    const began = performance.now();
    const atOnce = {frame: {duration: 0, redraw: true}, transition: {duration: 0}};
    await Plotly.animate(chart, null, atOnce);
    return (performance.now() - began) / 1000;
}"""


def plotly_frame_rate(browser):
    analysis = outcome_of(load("lens")).analysis
    history, nodes = analysis.history, lattice(analysis.problem.window, 81)
    grids = analysis.problem.functions.values(nodes)
    axes = {"x": nodes[0, :, 0], "y": nodes[:, 0, 1]}

    def traces(t):
        weights, counts = history.weights[: t + 1], analysis.counts.values()
        return [
            go.Contour(z=grids @ weights[-1], showscale=False, **axes),
            go.Scatter(x=history.points[: t + 1, 0], y=history.points[: t + 1, 1]),
            go.Scatter(x=weights[:, 2] + weights[:, 0] / 2, y=weights[:, 0]),
            go.Heatmap(z=history.matrices[t], texttemplate="%{z:.2f}", showscale=False),
            *(go.Scatter(y=np.cumsum(series[: t + 1])) for series in counts),
        ]

    figure = make_subplots(2, 2)
    figure.add_traces(traces(0), rows=[1, 1, 1, 2, 2, 2, 2], cols=[1, 1, 2, 1, 2, 2, 2])
    boundary = {"contours": {"type": "constraint", "value": 0}, **axes}
    figure.add_traces([go.Contour(z=grids[..., row], **boundary) for row in (1, 2)], 1, 1)
    figure.frames = [go.Frame(data=traces(t)) for t in range(FRAMES)]
    page = browser.new_page(viewport={"width": 1040, "height": 570})
    page.set_content(figure.to_html(auto_play=False))
    page.wait_for_function("document.querySelector('.js-plotly-plot')?._transitionData._frames[0]")
    seconds = page.evaluate(_PLAY)
    page.close()
    return FRAMES / seconds
