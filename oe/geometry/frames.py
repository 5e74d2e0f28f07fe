"""Rotations as 3x3 matrices whose columns are a frame's X, Y and Z axes."""

import math
from functools import lru_cache

import numpy as np

from oe.core.arrays import Array

TINY = 1e-12
NEXT, LAST = np.array((1, 2, 0)), np.array((2, 0, 1))  # The other two axes, for each of X, Y and Z.


def vec(x: float, y: float, z: float) -> Array:
    return np.array((x, y, z), float)


def length(vector: Array) -> float:
    return math.hypot(*vector.tolist())


def unit(vectors: Array) -> Array:
    """Normalise along the last axis. A zero vector stays zero."""
    result: Array = vectors / np.maximum(lengths(vectors), TINY)
    return result


def cross(a: Array, b: Array) -> Array:
    """The cross product of two single vectors, for which `np.cross` spends most of its time on set-up."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return vec(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def crosses(a: Array, b: Array) -> Array:
    """As `np.cross`, which is slow on small arrays."""
    product: Array = a.take(NEXT, -1) * b.take(LAST, -1) - a.take(LAST, -1) * b.take(NEXT, -1)
    return product


def lengths(vectors: Array) -> Array:
    """Along the last axis, which is kept. It is several times as fast as `np.linalg.norm`."""
    squares: Array = np.einsum("...i,...i->...", vectors, vectors)
    return np.sqrt(squares[..., None])


def mirror_x(points: Array, side: int = -1) -> Array:
    """Reflect points or directions in the centre plane if `side` is negative."""
    return points * vec(-1, 1, 1) if side < 0 else points


def about_x(angle: float) -> Array:
    c, s = math.cos(angle), math.sin(angle)
    return np.array(((1, 0, 0), (0, c, -s), (0, s, c)))


def about_y(angle: float) -> Array:
    c, s = math.cos(angle), math.sin(angle)
    return np.array(((c, 0, s), (0, 1, 0), (-s, 0, c)))


def about_z(angle: float) -> Array:
    c, s = math.cos(angle), math.sin(angle)
    return np.array(((c, -s, 0), (s, c, 0), (0, 0, 1)))


def about_axis(axis: Array, angle: float) -> Array:
    x, y, z = axis
    skew = np.array(((0, -z, y), (z, 0, -x), (-y, x, 0)))
    rotation: Array = np.eye(3) + math.sin(angle) * skew + (1 - math.cos(angle)) * skew @ skew
    return rotation


def angle_between(a: Array, b: Array) -> float:
    return math.atan2(length(cross(a, b)), float(a @ b))


def wrap_angle(angle: float) -> float:
    return (angle + math.pi) % math.tau - math.pi


def frame_along(direction: Array, x_hint: Array) -> Array:
    """The frame with Y along `direction` and X as near to `x_hint` as it can be."""
    # In plain floats, because growing a body calls this hundreds of times.
    (a, b, c), (p, q, r) = direction.tolist(), x_hint.tolist()
    size = math.hypot(a, b, c)
    a, b, c = (a / size, b / size, c / size) if size > TINY else (0.0, 1.0, 0.0)
    u, v, w = q * c - r * b, r * a - p * c, p * b - q * a
    size = math.hypot(u, v, w)
    if size < 1e-6:
        return frame_along(vec(a, b, c), np.eye(3)[np.abs((a, b, c)).argmin()])
    u, v, w = u / size, v / size, w / size
    return np.array((b * w - c * v, a, u, c * u - a * w, b, v, a * v - b * u, c, w)).reshape(3, 3)


def turned_to(frame: Array, direction: Array) -> Array:
    """Point a frame's Y along `direction` by the shortest turn, which adds no twist."""
    axis = cross(frame[:, 1], direction)
    axis = unit(axis) if length(axis) > TINY else frame[:, 2]
    turned: Array = about_axis(axis, angle_between(frame[:, 1], direction)) @ frame
    return turned


def _hanging() -> Array:
    """A limb bone at zero swing, spread and roll: straight down, with its hinge (Z) across the body."""
    return np.array(((0.0, 0, 1), (-1, 0, 0), (0, -1, 0)))


@lru_cache(maxsize=512)
def limb_frame(swing: float, spread: float, roll: float) -> Array:
    """From hanging straight down: swing forwards, spread outwards, and roll about the bone. It is read-only."""
    frame: Array = about_y(-spread) @ about_x(swing) @ _hanging() @ about_y(roll)
    frame.flags.writeable = False
    return frame


def limb_angles(frame: Array) -> tuple[float, float, float]:
    """The inverse of `limb_frame`. Of its two answers, this is the one with less roll."""
    x, y, z = frame[:, 1]
    swing = math.atan2(y, math.hypot(x, z))
    spread = math.atan2(x, -z) if math.hypot(x, z) > 1e-9 else 0.0
    rest = limb_frame(swing, spread, 0).T @ frame
    roll = math.atan2(rest[0, 2], rest[0, 0])
    if abs(roll) > math.pi / 2:
        return wrap_angle(math.pi - swing), wrap_angle(spread + math.pi), wrap_angle(roll + math.pi)
    return swing, spread, roll


def quaternions(rotations: Array) -> Array:
    """(n, 3, 3) rotations as (n, 4) unit quaternions, x y z w."""
    m = rotations
    trace = m[:, 0, 0] + m[:, 1, 1] + m[:, 2, 2]
    # Row k of this symmetric matrix is the quaternion times 4 q[k]. The longest row is the most exact.
    products = np.empty((len(m), 4, 4))
    products[:, :3, :3] = m + m.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    products[:, 3, :3] = products[:, :3, 3] = m[:, (2, 0, 1), (1, 2, 0)] - m[:, (1, 2, 0), (2, 0, 1)]
    products[:, 3, 3] = 1 + trace
    return unit(products[np.arange(len(m)), np.einsum("nii->ni", products).argmax(1)])


def dual_quaternions(rotations: Array, translations: Array) -> Array:
    """The motions `p -> rotation @ p + translation` as (n, 2, 4): the real part, then the dual part."""
    real = quaternions(rotations)
    dual = np.empty_like(real)
    dual[:, :3] = real[:, 3:] * translations + crosses(translations, real[:, :3])
    dual[:, 3] = -(translations * real[:, :3]).sum(1)
    return np.stack([real, dual / 2], axis=1)


def rigid_motions(motions: Array) -> tuple[Array, Array]:
    """The inverse of `dual_quaternions`. They need not be of unit length."""
    real, dual = (motions / np.linalg.norm(motions[:, :1], axis=2, keepdims=True)).transpose(1, 0, 2)
    axis, w = real[:, :3], real[:, 3:]
    skew = crosses(np.eye(3), axis[:, None])
    rotations = np.eye(3) + 2 * w[..., None] * skew + 2 * skew @ skew
    return rotations, 2 * (w * dual[:, :3] - dual[:, 3:] * axis + crosses(axis, dual[:, :3]))


def smoothstep(low: float, high: float, value: Array) -> Array:
    t = np.clip((value - low) / (high - low), 0, 1)
    eased: Array = t * t * (3 - 2 * t)
    return eased


@lru_cache(maxsize=512)
def heading_frame(heading: float, pitch: float, roll: float = 0.0) -> Array:
    """From facing straight ahead: turn outwards, pitch upwards, and roll about the length. It is read-only."""
    frame: Array = about_z(-heading) @ about_x(pitch) @ about_y(roll)
    frame.flags.writeable = False
    return frame


def heading_angles(frame: Array) -> tuple[float, float, float]:
    """The inverse of `heading_frame`. On the centre plane, it keeps the heading at zero."""
    x, y, z = frame[:, 1]
    heading = 0.0 if abs(x) < 1e-7 else math.atan2(x, y)
    pitch = math.atan2(z, math.hypot(x, y) if heading else y)
    rest = heading_frame(heading, pitch).T @ frame
    return heading, pitch, math.atan2(rest[0, 2], rest[0, 0])
