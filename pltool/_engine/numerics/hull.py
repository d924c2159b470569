"""The convex hull of points in the plane, by quickhull."""

import numpy as np

from pltool._engine.core.arrays import Array, Integers


def hull_indices(points: Array) -> Integers:
    """Of its corners, anticlockwise from the rightmost. Points on a line give its two ends."""
    order = np.lexsort(-points.T[::-1])
    scaled = (points - points[order[0]]) / np.maximum(np.ptp(points, axis=0), 1e-300)
    corners = []
    edges = [(order[-1], order[0], order), (order[0], order[-1], order)]
    while edges:
        tail, head, candidates = edges.pop()
        across, up = scaled[head] - scaled[tail]
        beyond = (scaled[candidates] - scaled[tail]) @ (up, -across)
        outside = candidates[beyond > 1e-14]
        if len(outside):
            apex = candidates[beyond.argmax()]
            edges += [(apex, head, outside), (tail, apex, outside)]
        else:
            corners.append(tail)
    return np.array(corners)
