"""The convex hull of points in the plane, by quickhull."""

import numpy as np

from pltool._engine.core.arrays import Array, Integers


def hull_indices(points: Array) -> Integers:
    """Of its corners, anticlockwise from the rightmost. Points on a line give its two ends."""
    order = np.lexsort(-points.T[::-1])
    x, y = (points - points[order[0]]).T / np.maximum(np.ptp(points, axis=0), 1e-300)[:, None]
    # Each candidate is paired with an edge that it may lie beyond, so all edges split at once.
    corners, candidates = order[[0, -1, 0]], np.concatenate([order, order])
    edges = np.repeat([0, 1], len(order))
    while True:
        tails, heads = corners[edges], corners[1:][edges]
        left, bottom = x[tails], y[tails]
        across, up = x[heads] - left, y[heads] - bottom
        beyond = (x[candidates] - left) * up - (y[candidates] - bottom) * across
        if len(outside := (beyond > 1e-14).nonzero()[0]) == 0:
            return corners[:-1]
        candidates, edges, beyond = candidates[outside], edges[outside], beyond[outside]
        reach = np.zeros(len(corners))
        np.maximum.at(reach, edges, beyond)
        ties = (beyond == reach[edges]).nonzero()[0]
        farthest = np.full(len(corners), len(edges))
        np.minimum.at(farthest, edges[ties], ties)
        split = reach.nonzero()[0]
        corners = corners.repeat(1 + (reach > 0))
        corners[split + np.arange(1, len(split) + 1)] = candidates[farthest[split]]
        edges = edges + split.searchsorted(edges)
        candidates = np.concatenate([candidates, candidates])
        edges = np.concatenate([edges, edges + 1])
