"""What the skin's shader needs at each vertex: paleness, place along the body, shade, and the mouth."""

import numpy as np

from oe.core.arrays import Array, Table
from oe.geometry import cones
from oe.geometry.frames import smoothstep
from oe.mesh.field import Field

SMILE = 0.6  # How far a mouth's corners turn up, in the jaw's radii.
SHADE_RADIUS = 0.2  # Creases darken within this share of the thickest flesh's radius.


def line_mouth(vertices: Table, jaw: Table, opposite: Table) -> None:
    """Mark the skin that a closed jaw hides, or that hides in the skull, as the inside of the mouth."""
    local = (vertices["vertex"] - jaw["start"]) @ jaw["frame"]
    depth = float(jaw["radii"][0] * jaw["squash"].min())
    reach = jaw["length"] + jaw["radii"].max() * max(2.0, 1.5 * jaw["squash"].max())
    near = np.flatnonzero(np.abs(local).max(1) < reach)
    close = np.linalg.norm(opposite["start"] - jaw["start"], axis=1) < 2 * reach + opposite["radii"].max(1)
    if len(near) and close.any():
        away = cones.distances(opposite[close], vertices["vertex"][near]).min(0) / depth
        fresh = (vertices["mark"][near, 1] == 0) | (away < vertices["paint"][near, 3])
        near, away = near[fresh], away[fresh]
        vertices["paint"][near, 3] = away
        vertices["mark"][near, 1] = -smoothstep(0.0, 0.25, local[near, 1] / max(jaw["length"], 1e-9)) * (away < 1)


def mark_seam(vertices: Table, own: Table, parent: Table, near: Array) -> None:
    points, cone = vertices["vertex"][near], own[0]
    to_own, to_parent = cones.distances(own, points).min(0), cones.distances(parent, points).min(0)
    along = (points - cone["start"]) @ cone["frame"][:, 1] / max(cone["length"], 1e-9)
    width = cone["radii"].mean()
    vertices["paint"][near, 3] = (to_own - to_parent) / width - SMILE * (1 - np.clip(along, 0, 1)) ** 3
    vertices["mark"][near, 1] = smoothstep(0.1, 0.3, along) * (np.maximum(to_own, to_parent) < 0.6 * width)


def paint_coat(vertices: Table, bones: Table) -> None:
    """Blend each bone's pale side and its distance along the skeleton, so that markings flow over joints."""
    axes = bones["frame"][:, :, 1]
    start_along = bones["along"] - (bones["start"] * axes).sum(1)
    per_bone = np.column_stack([bones["belly"], axes, start_along]).astype(np.float32)
    blended = (vertices["weights"][:, None, :] @ per_bone.take(vertices["bones"].astype(np.intp), axis=0))[:, 0]
    vertices["paint"][:, 0] = np.einsum("ni,ni->n", blended[:, :3], vertices["normal"])
    vertices["paint"][:, 2] = np.einsum("ni,ni->n", blended[:, 3:6], vertices["vertex"]) + blended[:, 6]


def openness(field: Field, points: Array, normals: Array, thickest: float) -> Array:
    """Ambient occlusion: 1 in the open and less in creases, from a blurred copy of the body just off the skin."""
    stride = max(1, round(SHADE_RADIUS * thickest / field.cell))
    solid = np.clip(0.5 - field.values[::stride, ::stride, ::stride] / np.float32(2 * field.cell), 0, 1)
    solid = np.pad(solid, 4)
    for axis in (0, 1, 2, 0, 1, 2):
        view = solid.swapaxes(0, axis)
        view[1:-1] = (view[:-2] + view[1:-1] + view[2:]) * np.float32(1 / 3)
    place = points / stride + 4 + normals * 1.5
    corner = place.astype(np.intp)
    index, flat = np.ravel_multi_index(tuple(corner.T), solid.shape, mode="clip"), solid.ravel()
    steps = (np.indices((2, 2, 2)).T @ (np.array(solid.strides) // solid.itemsize)).T
    samples = flat.take(index + steps[..., None], mode="clip")
    for share in (place - corner).T.astype(np.float32):
        samples = samples[0] + (samples[1] - samples[0]) * share
    opened: Array = np.clip(1.2 - 2.0 * samples, 0.2, 1)
    return opened
