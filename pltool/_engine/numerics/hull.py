"""The convex hull of points in the plane, by quickhull."""

import numpy as np

from pltool._engine.core.arrays import Array, Integers


def hull_indices(points: Array) -> Integers:
    """Of its corners, anticlockwise from the rightmost. Points on a line give its two ends."""
    order = np.lexsort(-points.T[::-1])
    scaled = (points - points[order[0]]) / np.maximum(np.ptp(points, axis=0), 1e-300)
    # Each candidate is paired with an edge that it may lie beyond, so all edges split at once.
    corners, candidates, edges = order[[0, -1]], np.tile(order, 2), np.repeat([0, 1], len(order))
    while True:
        tails = scaled[corners[edges]]
        across, up = (scaled[corners[(edges + 1) % len(corners)]] - tails).T
        x, y = (scaled[candidates] - tails).T
        beyond = x * up - y * across
        if not (outside := beyond > 1e-14).any():
            return corners
        candidates, edges = candidates[outside], edges[outside]
        farthest_first = np.lexsort([-beyond[outside], edges])
        split, first = np.unique(edges[farthest_first], return_index=True)
        corners = np.insert(corners, split + 1, candidates[farthest_first[first]])
        edges = edges + np.searchsorted(split, edges)
        candidates, edges = np.tile(candidates, 2), np.concatenate([edges, edges + 1])
