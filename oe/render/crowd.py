"""Any number of one creature, each in a pose of its own, in a few draw calls."""

import numpy as np
from panda3d.core import NodePath, SamplerState, Texture

from oe.blueprint.parts.foliage import OVAL
from oe.core.arrays import Array
from oe.mesh.coverings.plants import leaf_picture
from oe.mesh.coverings.simplified import Likeness
from oe.render.canvas import SHADOW_TAG, SUN_MASK, Canvas
from oe.render.coats import Colouring
from oe.render.creature import GLOW
from oe.render.programs import program
from oe.render.uploads import attach, make_geom, make_model_pictures, make_texture, make_texture_array

MOST_INSTANCES = 4096  # at one level, which keeps the texture within any driver's limit


class CrowdView:
    def __init__(self, canvas: Canvas, likeness: Likeness) -> None:
        self.root, leaves = canvas.casters.attach_new_node("crowd"), Texture("leaves")
        colouring, plain = Colouring(self.root), (*canvas.switches, "CROWD")
        colouring.show(likeness.blueprint, likeness.world)
        make_texture_array(np.stack([leaf_picture(outline) for outline in likeness.outlines or [OVAL]]), leaves)
        make_model_pictures(likeness.pictures, pictures := Texture("models"))
        self.root.set_shader_inputs(model_pictures=pictures, leaf_pictures=leaves, breeze=(0.0, 0.0, 0.0, 0.0))
        coat = colouring.switches
        shaders = {
            "skin": ("creature", "skin", *coat),
            "fur": ("creature", "skin", *coat, "FUR", "ONE_COLOUR"),
            "outer": ("creature", "fitting", *coat[1:]),
            "models": ("creature", "fitting", *coat[1:], "TEXTURED"),
            "wood": ("plant", "plant", *coat[1:]),
            "leaves": ("plant", "plant", *coat[1:], "LEAVES"),
        }
        self._levels: list[tuple[NodePath, Texture]] = []
        for meshes in likeness.levels:
            level, motions = self.root.attach_new_node("level"), Texture("bones")
            for name, mesh in ((name, mesh) for name, mesh in meshes.items() if len(mesh.triangles)):
                geom, (vertex, fragment, *switches) = (
                    make_geom(mesh.triangles, mesh.vertices, np.zeros(len(mesh.vertices), GLOW)),
                    shaders[name],
                )
                path = attach(level, name, geom, unbounded=True)
                path.set_shader(program(vertex, fragment, canvas.quality, *plain, *switches))
                path.set_tag(SHADOW_TAG, "crowd")
                if name not in ("skin", "outer"):
                    path.set_two_sided(True)
                if name not in ("skin", "outer") or meshes is likeness.levels[-1]:
                    path.hide(SUN_MASK)
            level.set_shader_input("bone_motions", motions)
            level.stash()
            self._levels.append((level, motions))

    def show(self, levels: Array, motions: Array, attitudes: Array, spots: Array) -> None:
        """For each instance: its level, its bones' motions, a quaternion, and its place with its scale."""
        for k, (path, texture) in enumerate(self._levels):
            own = np.flatnonzero(levels == k)[:MOST_INSTANCES]
            path.unstash() if len(own) else path.stash()
            if len(own):
                rows = np.zeros((motions.shape[1] + 1, 1 << len(own).bit_length(), 2, 4), np.float32)
                rows[:-1, : len(own)] = motions[own].transpose(1, 0, 2, 3)
                rows[-1, : len(own), 0], rows[-1, : len(own), 1] = attitudes[own], spots[own]
                make_texture(rows.reshape(len(rows), -1, 4), into=texture).set_minfilter(SamplerState.FT_nearest)
                path.set_instance_count(len(own))
