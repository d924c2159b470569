"""Choosing a panel and a round, and downloading them as a figure."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._render.figure.request import COLUMN_MM, FORMATS, SIDES_MM, FigureRequest
from pltool._scene.text import without_instructions
from pltool._serving.downloads import figure, written
from pltool._serving.showing import Contents, Shown

_MM_PER_INCH = 25.4
_PREVIEW_PIXELS = 900


def show_figure_form(experiment: Experiment, shown: Shown) -> None:
    settings, picture = st.columns([2, 3], gap="medium")
    with settings:
        request = _request(shown.contents)
        pixels = st.number_input("PNG width in pixels", 400, 8000, 2000, step=200)

    def file(kind: str, pixels: int) -> bytes:
        # A little over, since the count of pixels is rounded down.
        dpi = (pixels + 0.01) * _MM_PER_INCH / request.width
        return written(figure, shown, experiment, replace(request, dpi=dpi), kind)

    try:
        picture.image(file("png", _PREVIEW_PIXELS), width="stretch")
    except PltoolError as error:
        picture.error(literal(str(error)))
        return
    row = picture.container(horizontal=True)
    for kind in FORMATS:
        name = f"{experiment.lab}-{request.panel}.{kind}"
        row.download_button(kind.upper(), partial(file, kind, pixels), name, on_click="ignore")


def _request(contents: Contents) -> FigureRequest:
    def title(panel: str) -> str:
        return without_instructions(contents.titles[panel]) or "The plane"

    panel = st.selectbox("Panel", contents.titles, format_func=title)
    views, (first, last) = contents.view_names[panel], contents.span
    view = st.selectbox("View", views) if views else None
    usual = "the last" if contents.rests_at is None else f"{contents.rests_at:.3g}"
    unit, digits = contents.unit.removesuffix(" ="), "%d" if isinstance(first, int) else "%g"
    tick = st.number_input(unit, first, last, None, format=digits, placeholder=usual)
    width = st.number_input(
        "Width in mm", *SIDES_MM, COLUMN_MM, step=5, help="A journal's column is about 85 mm wide."
    )
    return FigureRequest(panel, tick, view, width)
