"""Instanced drawing of many copies of one creature, each in its own pose and state."""

from collections.abc import Mapping, Sequence

import numpy as np
from panda3d.core import NodePath, PTA_float, Shader, Texture

from oe.blueprint.coat import MAX_LAYERS
from oe.core.arrays import Array, Table
from oe.geometry.mesh import Mesh
from oe.mesh.coverings.morphs import MORPH
from oe.mesh.coverings.paint import Paint
from oe.mesh.coverings.simplified import LodModel
from oe.mesh.coverings.variation import Variation
from oe.render.canvas import SHADOW_TAG, SUN_MASK, Canvas
from oe.render.coats import CoatTextures
from oe.render.surfaces import (
    GLOW,
    SURFACE_KINDS,
    set_faces,
    set_pictures,
    surface_program,
    upload_motions,
    upload_states,
)
from oe.render.uploads import attach, make_geom, make_texture

MOST_INSTANCES = 4095  # of one batch, which keeps its textures within any driver's limit


class Batch:
    """Meshes that are drawn together, once for each instance."""

    def __init__(self, parent: NodePath) -> None:
        self._path, self._motions, self._states = parent.attach_new_node("batch"), Texture("bones"), Texture("states")
        self._weights = make_texture(np.zeros((1, 1, 1), np.float32))
        self._path.set_shader_inputs(bone_motions=self._motions, body_states=self._states, shape_weights=self._weights)
        self._path.stash()
        self._pelt: NodePath | None = None

    def add(
        self, name: str, mesh: Mesh, shader: Shader, morphs: Table | None = None, variation: Variation | None = None
    ) -> NodePath:
        count = len(mesh.vertices)
        tables = mesh.vertices, np.zeros(count, GLOW), np.zeros(count, MORPH) if morphs is None else morphs
        variation = variation or Variation.of(np.zeros((count, 0, 3)), np.zeros(count))
        path = attach(self._path, name, make_geom(mesh.triangles, *tables, variation.vertices), unbounded=True)
        path.set_shader_input("shape_offsets", make_texture(variation.offsets))
        path.set_shader(shader)
        path.set_tag(SHADOW_TAG, "crowd")
        if name == "pelt":
            self._pelt = path
        return path

    def show(
        self,
        motions: Array,
        attitudes: Array,
        spots: Array,
        states: Table,
        weights: Array | None = None,
        furred: int = 0,
    ) -> None:
        """Each array has a row for an instance: bone motions, quaternion, x, y, z and scale, BODY_STATE, and the
        weights of the morph targets. Only the first `furred` instances have their pelts drawn.
        """
        count = min(len(spots), MOST_INSTANCES)
        self._path.unstash() if count else self._path.stash()
        if count:
            rows = np.zeros((motions.shape[1] + 1, 1 << count.bit_length(), 2, 4), np.float32)
            rows[:-1, :count] = motions[:count].transpose(1, 0, 2, 3)
            rows[-1, :count, 0], rows[-1, :count, 1] = attitudes[:count], spots[:count]
            upload_motions(rows.reshape(len(rows), -1, 4), self._motions)
            upload_states(np.resize(states[:count], rows.shape[1]), self._states)
            if weights is not None:
                padded = np.resize(weights[:count].astype(np.float32), (rows.shape[1], weights.shape[1], 1))
                upload_motions(padded, self._weights)
            self._path.set_instance_count(count)
            if self._pelt:
                self._pelt.unstash() if furred else self._pelt.stash()
                self._pelt.set_instance_count(min(furred, count))


class CrowdView:
    def __init__(
        self,
        canvas: Canvas,
        lod_model: LodModel,
        tiles: Array,
        paint: Paint | None,
        variations: Sequence[Mapping[str, Variation]],
        markings: Sequence[bool],
    ) -> None:
        """The model must be `alive`. Its first level takes the face's motions too.

        `variations` has one for each mesh of each level, and `markings` says which of the coat's layers are markings.
        """
        self.root = canvas.casters.attach_new_node("crowd")
        coat_textures, plain = CoatTextures(self.root), (*canvas.defines, "CROWD")
        coat_textures.show_tiles(tiles)
        coat_textures.show_coat(lod_model.blueprint.coat, lod_model.world)
        coat_textures.show_paint(paint)
        set_pictures(self.root, lod_model.outlines, lod_model.materials)
        self.root.set_shader_input("breeze", (0.0, 0.0, 0.0, 0.0))
        self.root.set_shader_input("coat_markings", PTA_float([*markings] + [False] * (MAX_LAYERS - len(markings))))
        self.levels = [Batch(self.root) for _ in lod_model.levels]
        for level, meshes, morphs, varied in zip(
            self.levels, lod_model.levels, lod_model.morphs, variations, strict=True
        ):
            for name, mesh in ((name, mesh) for name, mesh in meshes.items() if len(mesh.triangles)):
                kind = "fur" if name == "pelt" else name
                shader = surface_program(kind, canvas.quality, plain, coat_textures.defines)
                path = level.add(name, mesh, shader, morphs[name], varied[name])
                set_faces(path, kind, lod_model.materials)
                if SURFACE_KINDS[kind].two_sided or meshes is lod_model.levels[-1]:
                    path.hide(SUN_MASK)
