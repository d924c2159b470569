"""Placing labels by what they name, so that none covers another."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import isotonic_regression

from pltool._render.figure.drawing import Curve, Dots, Layer, Text
from pltool._render.figure.frame import EDGE, Frame
from pltool._render.figure.lettering import LINE_HEIGHT, SIZE, width_of, wrapped
from pltool._render.figure.palette import text_color
from pltool._render.figure.sketch import Label
from pltool._render.figure.symbols import resampled
from pltool._scene.marks import Numbers

_MARGIN_GAP = 7.0
_MARGIN_SHARE = 0.25
_AROUND = [(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)]
_PREFERRED = {"any": [], "above": [(0, 1)], "below": [(0, -1)], "on": [(0, 0)]}
_REACHES = 0, 3, 9, 16, 25, 36, 50, 70
_LONGEST_WITHOUT_LEADER = 3
# Costs, in points of distance from the anchor.
_OVERLAP, _ON_A_DOT, _ON_A_CURVE, _LATER_CHOICE = 1000.0, 12.0, 1.2, 0.2


def _margin_lines(label: Label, page_width: float) -> list[str]:
    return wrapped(label.text, _MARGIN_SHARE * page_width)


def margin_size(labels: Sequence[Label], page_width: float) -> tuple[float, float]:
    lines = [line for label in labels for line in _margin_lines(label, page_width)]
    return (width_of(lines) + _MARGIN_GAP if lines else 0), len(lines) * LINE_HEIGHT * SIZE


def stacked_in_margin(labels: Sequence[Label], frame: Frame) -> Iterator[Text]:
    """Each as near to its curve's height as the others allow."""
    if not labels:
        return
    labels = sorted(labels, key=lambda label: label.anchors[0, 1])
    ends = frame.places(np.array([label.anchors[0] for label in labels]))
    wide, tall = margin_size(labels, frame.width)
    room = frame.width - EDGE - frame.x.end - _MARGIN_GAP
    size = SIZE * min(1, frame.y.length / tall, room / (wide - _MARGIN_GAP))
    lines = [_margin_lines(label, frame.width) for label in labels]
    heights = LINE_HEIGHT * size * np.array([len(each) for each in lines])
    packed = np.cumsum(heights) - heights / 2
    # What is left of each height, once those below are packed, must not fall.
    slack = np.clip(
        isotonic_regression(ends[:, 1] - packed).x, frame.y.start, frame.y.end + 3 - heights.sum()
    )
    for label, own, (x, y), middle in zip(labels, lines, ends, slack + packed, strict=True):
        offset = frame.x.end + _MARGIN_GAP - x, middle - y
        leader = bool(abs(offset[1]) > 0.6 * size or offset[0] > 2 * _MARGIN_GAP)
        yield Text(own, label.anchors[0], text_color(label.role), size, offset, leader=leader)


def placed_in_plot(
    labels: Sequence[Label], layers: Sequence[Layer], frame: Frame
) -> Iterator[Text]:
    """In turn, each where it costs least. Those with a choice of anchors go last."""
    ink, costs = _ink(layers, frame)
    taken = np.empty((0, 4))
    spare = frame.y.start - EDGE if frame.bare else 0
    plot = [frame.x.start, frame.y.start - spare, frame.x.end, frame.y.end + spare / 2]
    for label in sorted(labels, key=lambda label: (len(label.anchors) > 1, label.side == "any")):
        anchors = frame.places(label.anchors)
        anchors = anchors[frame.holds(anchors)]
        lines = wrapped(label.text, (0.9 if frame.bare else 0.6) * frame.x.length)
        if len(anchors) == 0:
            continue
        half = np.array([width_of(lines) + 2, len(lines) * LINE_HEIGHT * SIZE]) / 2
        offsets, reaches, order = _choices(label, half)
        middles = (anchors[:, None] + offsets).reshape(-1, 2)
        boxes = np.c_[middles - half, middles + half]
        outside = 4 * half.prod() - _overlaps(boxes, np.array([plot]))
        covered = (np.abs(middles[:, None] - ink) < half).all(axis=2) @ costs
        cost = _OVERLAP * (_overlaps(boxes, taken) + outside) + covered
        cost += (_LATER_CHOICE * np.arange(len(anchors))[:, None] + reaches + order).ravel()
        is_far = np.tile(reaches > _LONGEST_WITHOUT_LEADER, len(anchors))
        ends = np.repeat(anchors, len(offsets), axis=0), middles
        cost += _ON_A_DOT * is_far * _crossings(np.linspace(*ends, 12), taken)
        best = int(cost.argmin())
        anchor, choice = divmod(best, len(offsets))
        taken = np.vstack([taken, boxes[best]])
        leader = bool(reaches[choice] > _LONGEST_WITHOUT_LEADER)
        if leader:
            line = np.linspace(anchors[anchor], middles[best], 20)
            ink, costs = np.vstack([ink, line]), np.r_[costs, np.full(len(line), _ON_A_CURVE)]
        at, color = frame.points(anchors[anchor]), text_color(label.role)
        backed = bool(covered[best] > 0 or label.side == "on")
        yield Text(lines, at.tolist(), color, SIZE, offsets[choice], True, leader, backed)


def _choices(label: Label, half: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """From an anchor to the label's middle, with how far out that is, and what its side costs."""
    preferred = _PREFERRED[label.side]
    directions = np.array([*preferred, *_AROUND])
    order = _LATER_CHOICE * np.arange(len(directions))
    order[len(preferred) :] += _ON_A_DOT * len(preferred)
    lengths = np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1)
    offsets = [directions * (half + (label.gap + reach) / lengths) for reach in _REACHES]
    return np.vstack(offsets), np.repeat(_REACHES, len(directions)), np.tile(order, len(_REACHES))


def _overlaps(boxes: Numbers, others: Numbers) -> Numbers:
    """The area that each box shares with the others."""
    lower = np.maximum(boxes[:, None, :2], others[:, :2])
    upper = np.minimum(boxes[:, None, 2:], others[:, 2:])
    return np.maximum(upper - lower, 0).prod(axis=2).sum(axis=1)


def _crossings(leaders: Numbers, boxes: Numbers) -> Numbers:
    """How many points of each leader, of shape (points, leaders, 2), lie in one of the boxes."""
    points = leaders[:, :, None]
    return ((points > boxes[:, :2]) & (points < boxes[:, 2:])).all(axis=3).sum(axis=(0, 2))


def _ink(layers: Sequence[Layer], frame: Frame) -> tuple[Numbers, Numbers]:
    """Places that a label should leave in sight, and what covering each costs."""
    curves = [
        resampled(layer, frame, 1.5)
        for layer in layers
        if isinstance(layer, Curve) and layer.width * layer.opacity > 0.5
    ]
    curves += [frame.places(layer.points) for layer in layers if isinstance(layer, Dots)]
    dots = [
        frame.places(layer.points) + layer.radius * 0.7 * np.array(corner)
        for layer in layers
        if isinstance(layer, Dots) and layer.radius * layer.opacity > 1.5
        for corner in _AROUND[:4]
    ]
    # A curve that goes round and round counts once in each place.
    on_curves, on_dots = (
        np.unique(np.round(places[frame.holds(places)] / 1.5), axis=0) * 1.5
        for places in (np.vstack([np.empty((0, 2)), *each]) for each in (curves, dots))
    )
    costs = np.repeat([_ON_A_CURVE, _ON_A_DOT], [len(on_curves), len(on_dots)])
    return np.vstack([on_curves, on_dots]), costs
