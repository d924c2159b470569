"""The point of a polyhedron that is nearest to the origin.

Source: Goldfarb and Idnani, "A Numerically Stable Dual Method for Solving Strictly Convex Quadratic
Programs".
"""

import numpy as np

from pltool._engine.core.arrays import Array, norm


def nearest_point(normals: Array, limits: Array) -> tuple[Array, Array] | None:
    """Minimize ½‖z‖² with normals @ z ≤ limits. Gives z and the multipliers, if a z fits."""
    lengths = norm(normals)
    lengths[lengths == 0] = 1
    normals, limits = normals / lengths[:, None], limits / lengths
    point, multipliers = np.zeros(normals.shape[1]), np.zeros(len(limits))
    active: list[int] = []
    implied: list[int] = []
    new = None
    for _ in range(10 + 8 * len(limits)):
        excess = normals @ point - limits
        if new is None:
            unmet = excess.copy()
            unmet[active + implied] = 0
            if unmet.max(initial=0) <= 1e-13 * norm(point):
                return point, multipliers / lengths
            new = int(unmet.argmax())
        # Move against the new normal while keeping to the active faces, until one of them lets go.
        shares = np.linalg.lstsq(normals[active].T, normals[new])[0] if active else np.zeros(0)
        direction = normals[new] - shares @ normals[active]
        reach = direction @ direction
        if reach <= 1e-20 and excess[new] - shares @ excess[active] <= 1e-13 * norm(point):
            # Only rounding on the active faces breaks it, as with an equality's other side.
            implied, new = [*implied, new], None
            continue
        to_face = excess[new] / reach if reach > 1e-20 else np.inf
        to_release = np.where(shares > 1e-13, multipliers[active], np.inf) / shares.clip(1e-13)
        step = min(to_face, to_release.min(initial=np.inf))
        if not step < np.inf:
            return None
        point = point - step * direction
        multipliers[active] -= step * shares
        multipliers[new] += step
        if step == to_face:
            active, new = [*active, new], None
        else:
            multipliers[active.pop(int(to_release.argmin()))] = 0
            implied = []
    return None
