"""Reading a page as a person would: its experiment, its error and the words on its canvases."""

from itertools import combinations

from pltool._experiment import load

_RECORD_TEXT = """() => {
    const original = CanvasRenderingContext2D.prototype.fillText;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const size = this.measureText(text), scale = this.getTransform().a;
        written.push({
            canvas: this.canvas, text, left: x, right: x + size.width,
            top: y - size.actualBoundingBoxAscent, bottom: y + size.actualBoundingBoxDescent,
            inside: x >= -1 && x + size.width <= this.canvas.width / scale + 1
                && y <= this.canvas.height / scale,
        });
        original.call(this, text, x, y);
    };
}"""

_REPAINT = """({panel}, layer) => {
    written.length = 0;
    panel.refit();
    panel.onScreen = true;
    panel.paint(panel.host.clock.time, 0);
    const canvas = layer === "axes" ? panel.picture.stillLayer : panel.canvas;
    return written.filter((each) => each.canvas === canvas).map(({canvas, ...rest}) => rest);
}"""


def shown(visitor):
    """The experiment in the address bar."""
    return load(visitor.page.url)


def alert(visitor):
    return visitor.page.get_by_test_id("stAlertContentError")


def record_text(visitor):
    """From now on, each piece of text that a canvas gets is listed in the page's `written`."""
    visitor.page.evaluate(_RECORD_TEXT)


def text_on(panel, layer):
    """Of a panel's "axes" or its "marks", each piece with its box. It needs `record_text`."""
    return panel.evaluate(_REPAINT, layer)


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 0.5 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 0.5


def collisions(pieces):
    return [(a["text"], b["text"]) for a, b in combinations(pieces, 2) if overlap(a, b)]
