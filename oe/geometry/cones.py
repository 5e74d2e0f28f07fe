"""Round cones: the hull of two spheres, squashed across its axis. All flesh is made of them.

A cone is a record with `start` (3), `frame` (3x3, Y along it), `length`, `radii` (2) `squash` (2: X, Z) and
`warp` (4): how egg-shaped its section is, how square, its twist, and how much wider in X it ends than it starts.
"""

import numpy as np

from oe.core.arrays import Array, Table
from oe.geometry.frames import TINY

STEEPEST_SINE = 0.999  # Past this, one end's sphere swallows the other.


def stretch(cones: Table) -> Array:
    """(n, 3): the scale along each local axis."""
    scale = np.ones((len(cones), 3))
    scale[:, ::2] = cones["squash"]
    return scale


def to_local(cones: Table) -> Array:
    """(n, 3, 3): matrices that take an offset from `start` into the space where the cone is round."""
    matrices: Array = cones["frame"].transpose(0, 2, 1) / stretch(cones)[:, :, None]
    return matrices


def ends(cones: Table) -> Array:
    """(n, 2, 3): the centres of the two spheres."""
    return np.stack([cones["start"], cones["start"] + cones["frame"][:, :, 1] * cones["length"][:, None]], axis=1)


def widest_squash(cones: Table) -> Array:
    """(n, 2): the squash of a plain cone that would hold the warped one."""
    egg, square, twist, flare = np.abs(cones["warp"]).T[:, :, None]
    squash: Array = np.where(twist > 0, cones["squash"].max(1, keepdims=True), cones["squash"])
    widest: Array = squash * (
        1 + flare + 0.3 * egg + 0.35 * square * (np.abs(cones["frame"][:, :, ::2]).max(1) < 0.99 + twist)
    )
    return widest


def boxes(cones: Table) -> tuple[Array, Array]:
    """The lowest and highest corner of each cone's bounding box."""
    scale = np.insert(widest_squash(cones), 1, 1, axis=1)
    reach = np.linalg.norm(cones["frame"] * scale[:, None, :], axis=2)
    extent = cones["radii"][:, :, None] * reach[:, None, :]
    centres = ends(cones)
    return (centres - extent).min(1), (centres + extent).max(1)


def profile(cones: Table) -> Array:
    """(n, 10): the numbers that `distance` needs, in the order that it unpacks them."""
    lengths = cones["length"]
    growth = (cones["radii"][:, 1] - cones["radii"][:, 0]) / np.maximum(lengths, TINY)
    sine = np.clip(growth, -STEEPEST_SINE, STEEPEST_SINE)
    scale = np.sqrt(np.minimum(cones["squash"].min(1), 4))
    egg, square, twist, flare = cones["warp"].T
    warp = (
        egg / cones["radii"].max(1),
        square,
        twist / np.maximum(lengths, TINY),
        flare / np.maximum(lengths, TINY),
        np.divide(*cones["squash"].T),
    )
    return np.stack([lengths, cones["radii"][:, 0], growth, sine / np.sqrt(1 - sine**2), scale, *warp], axis=1)


def distance(x: Array, y: Array, z: Array, shape: Array) -> Array:
    """Signed distance from local coordinates, which are overwritten. `shape` unpacks as `profile`'s columns."""
    length, radius, growth, flank, scale, egg, square, twist, flare, aspect = shape
    warped = shape[5:9].any()
    if warped:
        if np.any(twist):
            turn = twist * np.clip(y, 0, length)
            cosine, sine = np.cos(turn), np.sin(turn)
            x, z = cosine * x - sine * z / aspect, sine * x * aspect + cosine * z
        x *= np.minimum(np.maximum(1 + egg * z - flare * (y - length / 2), 0.6), 2)
    x *= x
    z *= z
    x += z - square * np.minimum(x, z) if warped else z
    nearest = np.sqrt(x, out=z)  # Along the axis, the centre of the sphere that touches nearest to the point.
    nearest *= flank
    nearest += y
    np.maximum(nearest, 0, out=nearest)
    np.minimum(nearest, length, out=nearest)
    y -= nearest
    y *= y
    x += y
    np.sqrt(x, out=x)
    nearest *= growth
    x -= nearest
    x -= radius
    x *= scale
    return x


def distances(cones: Table, points: Array) -> Array:
    """(cones, points): the signed distance of every point from every cone."""
    x, y, z = (to_local(cones) @ (points.T[None] - cones["start"][:, :, None])).transpose(1, 0, 2).copy()
    return distance(x, y, z, profile(cones).T[:, :, None])


def smooth_minimum(a: Array, b: Array, blend: float) -> Array:
    """The union of two distance fields, filleted where they are within `blend` of each other."""
    closeness = np.maximum(blend - np.abs(a - b), 0)
    merged: Array = np.minimum(a, b) - closeness * closeness * (0.25 / blend)
    return merged
