"""Instanced drawing of many copies of one creature, each in its own pose."""

import numpy as np
from panda3d.core import NodePath, Texture

from oe.core.arrays import Array
from oe.mesh.coverings.paint import Paint
from oe.mesh.coverings.simplified import LodModel
from oe.render.canvas import SHADOW_TAG, SUN_MASK, Canvas
from oe.render.coats import CoatTextures
from oe.render.surfaces import GLOW, SURFACE_KINDS, set_faces, set_pictures, surface_program, upload_motions
from oe.render.uploads import attach, make_geom

MOST_INSTANCES = 4096  # at one level, which keeps the texture within any driver's limit


class CrowdView:
    def __init__(self, canvas: Canvas, lod_model: LodModel, tiles: Array, paint: Paint | None) -> None:
        self.root = canvas.casters.attach_new_node("crowd")
        coat_textures, plain = CoatTextures(self.root), (*canvas.defines, "CROWD")
        coat_textures.show_tiles(tiles)
        coat_textures.show_coat(lod_model.blueprint.coat, lod_model.world)
        coat_textures.show_paint(paint)
        set_pictures(self.root, lod_model.outlines, lod_model.materials)
        self.root.set_shader_input("breeze", (0.0, 0.0, 0.0, 0.0))
        self._levels: list[tuple[NodePath, Texture]] = []
        for meshes in lod_model.levels:
            level, motions = self.root.attach_new_node("level"), Texture("bones")
            for name, mesh in ((name, mesh) for name, mesh in meshes.items() if len(mesh.triangles)):
                geom = make_geom(mesh.triangles, mesh.vertices, np.zeros(len(mesh.vertices), GLOW))
                path = attach(level, name, geom, unbounded=True)
                path.set_shader(surface_program(name, canvas.quality, plain, coat_textures.defines))
                path.set_tag(SHADOW_TAG, "crowd")
                set_faces(path, name, lod_model.materials)
                if SURFACE_KINDS[name].two_sided or meshes is lod_model.levels[-1]:
                    path.hide(SUN_MASK)
            level.set_shader_input("bone_motions", motions)
            level.stash()
            self._levels.append((level, motions))

    def show(self, levels: Array, motions: Array, attitudes: Array, spots: Array) -> None:
        """Each array has a row for an instance: level of detail, bone motions, quaternion, and x, y, z, scale."""
        for k, (path, texture) in enumerate(self._levels):
            own = np.flatnonzero(levels == k)[:MOST_INSTANCES]
            path.unstash() if len(own) else path.stash()
            if len(own):
                rows = np.zeros((motions.shape[1] + 1, 1 << len(own).bit_length(), 2, 4), np.float32)
                rows[:-1, : len(own)] = motions[own].transpose(1, 0, 2, 3)
                rows[-1, : len(own), 0], rows[-1, : len(own), 1] = attitudes[own], spots[own]
                upload_motions(rows.reshape(len(rows), -1, 4), texture)
                path.set_instance_count(len(own))
