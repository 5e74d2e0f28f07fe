"""A creature's nodes. The skin is posed on the GPU, from a texture that holds each bone's motion."""

from collections.abc import Mapping

import numpy as np
from panda3d.core import SamplerState, Texture, TransparencyAttrib

from oe.arrays import Array
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.blueprint.parameters import rgb
from oe.blueprint.parts.organs import System
from oe.body.components import BONES, CONES
from oe.body.mesh import Mesh
from oe.ecs.world import World
from oe.view.canvas import SUN_MASK, Canvas
from oe.view.layers import Layer
from oe.view.peel import Peeled, peel
from oe.view.programs import program
from oe.view.uploads import attach, make_geom, make_texture

FADED = -1.0  # The glow of a part that is drawn translucent.
GLOW = np.dtype([("glow", np.float32, (1,))])


class CreatureView:
    def __init__(self, canvas: Canvas) -> None:
        self.root = canvas.casters.attach_new_node("creature")
        self._quality, self._switches, self._motions = canvas.quality, canvas.switches, Texture("bones")
        self._paths = {name: attach(self.root, name, unbounded=True) for name in ("skin", "outer", "inner")}
        # Whatever the skin's own shader leaves out is drawn by this, as glass.
        self._veil = self.root.attach_new_node("veil")
        self._veil.set_shader(program("creature", "glass", canvas.quality), 1)
        self._veil.set_transparency(TransparencyAttrib.M_alpha)
        self._veil.set_depth_write(False)
        self._veil.hide(SUN_MASK)
        self._meshes: dict[str, Mesh] = {}
        self._world = World()
        self._glows: Mapping[int, float] = {}
        self._layer, self._coat = Layer.SKIN, Coat()
        self.root.set_shader_input("bone_motions", self._motions)

    def show(
        self, blueprint: Blueprint, world: World, skin: Mesh, layer: Layer = Layer.SKIN, focus: System | None = None
    ) -> None:
        """Show the one creature in `world`, at rest."""
        self.show_meshes(world, peel(blueprint, world, skin, layer, focus), blueprint.coat, layer)

    def show_meshes(self, world: World, meshes: Peeled, coat: Coat, layer: Layer) -> None:
        self._world, self._layer, self._meshes = world, layer, meshes._asdict()
        for name, mesh in self._meshes.items():
            node = self._paths[name].node()
            node.remove_all_geoms()
            if len(mesh.triangles):
                node.add_geom(make_geom(mesh.triangles, mesh.vertices, self._glow_of(name)))
        self._coat = coat
        self._dress()
        rest = np.zeros((len(world[BONES]), 2, 4))
        rest[:, 0, 3] = 1
        self.pose(rest)

    def pose(self, motions: Array) -> None:
        """`motions` is one dual quaternion for each bone."""
        make_texture(motions.astype(np.float32), into=self._motions)
        self._motions.set_minfilter(SamplerState.FT_nearest)

    def light_up(self, glows: Mapping[int, float]) -> None:
        """How much each part glows, by id: 1 is a ghost, and less is a highlight."""
        if glows != self._glows:
            self._glows = glows
            for name, path in self._paths.items():
                if path.node().get_num_geoms():
                    vertices = path.node().modify_geom(0).modify_vertex_data()
                    vertices.modify_array_handle(1).set_data(self._glow_of(name).tobytes())
            self._dress()

    def _glow_of(self, name: str) -> Array:
        vertices, bone_parts = self._meshes[name].vertices, self._world[BONES]["part"]
        glow = np.zeros(len(vertices), np.float32)
        by_bone = np.array([self._glows.get(part, 0) for part in bone_parts.tolist()], np.float32)
        for part, amount in self._glows.items():
            if name != "skin" or part not in bone_parts:
                glow[vertices["mark"][:, 0] == np.float32(part)] = amount
        if name == "skin" and by_bone.any():  # By the bones' weights, which fades it out over a joint.
            glow = np.where(glow != 0, glow, (by_bone[vertices["bones"].astype(np.intp)] * vertices["weights"]).sum(1))
        return glow.view(GLOW)

    def _dress(self) -> None:
        skin, coat, see_through = self._paths["skin"], self._coat, self._layer != Layer.SKIN
        fading = ("FADING",) if FADED in self._glows.values() else ()
        self.root.set_shader(program("creature", "fitting", self._quality, *self._switches, *fading))
        skin.set_shader(program("creature", "skin", self._quality, coat.pattern.upper(), *self._switches, *fading))
        skin.hide() if see_through else skin.show()
        self._veil.get_children().detach()
        self._veil.set_shader_input("all_glass", float(see_through))
        for name in ("skin", "outer") if fading else ("skin",) if see_through else ():
            attach(self._veil, name, unbounded=True).node().add_geoms_from(self._paths[name].node())
        flesh = self._world[CONES]
        extent = flesh["length"][flesh["lobe"] == 0].sum() + flesh["radii"].max()
        self._paths["inner"].set_shader(program("creature", "tissue", self._quality, *fading))
        self._paths["inner"].set_shader_input("repeats", float(22 / flesh["radii"].max()))
        skin.set_shader_inputs(
            back=rgb(coat.back),
            belly=rgb(coat.belly),
            marks=rgb(coat.marks),
            scales=coat.scales,
            repeats=float(coat.repeats / extent),
        )
