"""All that a `.glb` or a `.bam` holds, made with no OpenGL."""

from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array
from oe.export.atlas import unwrapped
from oe.export.skeleton import Clip, Skeleton, above_floor, bones_to_keep, reduced
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.simplified import LodModel

RESTING_ON = ("skin", "outer", "models")  # The meshes that must be above the floor. Fur and leaves bend.


class ExportedModel(NamedTuple):
    lod_model: LodModel
    skin: tuple[Mesh, Array] | None  # unwrapped
    skeleton: Skeleton | None  # A rooted plant has none.
    bone_rows: Array  # For each bone that the meshes name, its row of `skeleton`.
    clips: list[Clip]
    lift: float = 0.0  # How far the pose at rest is raised, if it was sculpted partly under the floor.


def make_model(lod_model: LodModel, clips: list[Clip], most_bones: int | None = None) -> ExportedModel:
    """`most_bones` counts the root bone, which the file adds above the skeleton."""
    meshes = lod_model.levels[0]
    skin = unwrapped(meshes["skin"]) if len(meshes["skin"].triangles) else None
    if lod_model.blueprint.is_rooted:
        return ExportedModel(lod_model, skin, None, np.zeros(0), [])
    skeleton = Skeleton.of(lod_model.blueprint, lod_model.world)
    vertices, rows = joined(meshes[name] for name in RESTING_ON).vertices, np.arange(len(skeleton.names))
    if most_bones and most_bones <= len(rows):
        owners = bones_to_keep(skeleton, clips, joined(meshes.values()).vertices, most_bones - 1)
        skeleton, kept, rows = reduced(skeleton, owners)
        clips = [clip._replace(poses=clip.poses[:, kept]) for clip in clips]
        vertices["bones"] = rows[vertices["bones"].astype(np.intp) * (vertices["weights"] > 0)]
    vertices["bones"] *= vertices["weights"] > 0
    clips = [above_floor(clip, skeleton, vertices) for clip in clips]
    return ExportedModel(lod_model, skin, skeleton, rows, clips, max(-float(vertices["vertex"][:, 2].min()), 0.0))
