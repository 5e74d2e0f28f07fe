"""A challenge's props as part of the landscape: where each stands, and what of it is solid."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from game.challenges.definition import Prop
from oe.core.arrays import Array
from oe.geometry.frames import about_z, vec
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import FACINGS, Landscape, make_solids
from oe.mods.gltf import ImportedMesh

MOST_SOLIDS = 2000
WELD = 1e-5  # Vertices this near, against the mesh's size, are one point.
DECK_MARGIN = 2  # A walker takes a deck to go on for this many cells past its edge, or it would shy from the drop.


def pieces_of(mesh: ImportedMesh) -> list[Array]:
    """The points of each connected piece of a mesh."""
    _, welded = np.unique(np.round(mesh.points / (WELD * mesh.size.max())), axis=0, return_inverse=True)
    triangles, labels = welded[mesh.triangles], np.arange(welded.max() + 1)
    while np.ptp(corners := labels[triangles], axis=1).any():
        np.minimum.at(labels, corners.ravel(), corners.min(1).repeat(3))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    order = np.argsort(pieces := labels[welded])
    return np.split(mesh.points[order], np.flatnonzero(np.diff(pieces[order])) + 1)


def foot_of(prop: Prop, ground: Heightfield) -> Array:
    """Where the origin of a prop's mesh is."""
    return vec(prop.x, prop.y, float(ground.height_at(prop.x, prop.y)) + prop.z)


def with_props(land: Landscape, props: Sequence[Prop], meshes: Mapping[str, ImportedMesh]) -> Landscape:
    hulls, tops = [], land.tops.heights
    for prop in (prop for prop in props if prop.solid or prop.deck):
        mesh, turn, foot = meshes[prop.file], about_z(-math.radians(prop.heading)), foot_of(prop, land.ground)
        for points in pieces_of(mesh):
            outermost = ((points - points.mean(0)) / (np.ptp(points, axis=0) + 1e-9) @ FACINGS.T).argmax(0)
            hulls.append(points[outermost] * prop.scale @ turn.T + foot)
        if prop.deck:
            axis = np.arange(len(tops)) * land.tops.cell - land.tops.half_width
            local = (np.dstack(np.meshgrid(axis, axis, indexing="ij")) - foot[:2]) @ turn[:2, :2]
            low, high, margin = mesh.points.min(0), mesh.points.max(0), DECK_MARGIN * land.tops.cell
            under = ((local > low[:2] * prop.scale - margin) & (local < high[:2] * prop.scale + margin)).all(2)
            tops = np.where(under, np.maximum(tops, foot[2] + high[2] * prop.scale), tops)
    if not hulls:
        return land
    solids = np.concatenate([land.solids, make_solids(np.array(hulls))])
    return replace(land, tops=Heightfield(tops, land.tops.cell), solids=solids)
