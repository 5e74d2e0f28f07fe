"""A creature on one of OE's canvases, with anatomy layers and highlights. Its skin is posed on the GPU."""

import math
from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from panda3d.core import DepthTestAttrib, Texture, TransparencyAttrib

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import System
from oe.body.components import BONES, CONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import rigid_motions
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.face import EXPRESSIONS
from oe.mesh.coverings.morphs import BODY_STATE, MORPH, Morphs
from oe.mesh.coverings.outfit import NO_MOTION, FrameState, Outfit, outfit_key
from oe.mesh.coverings.plates import Plating, Viewpoint
from oe.mesh.guide_binding import BINDING
from oe.render.cameras import Orbit
from oe.render.canvas import SHADOW_TAG, SUN_MASK, Canvas
from oe.render.coats import CoatTextures
from oe.render.layer_meshes import make_layer_meshes, meshes_by_name
from oe.render.layers import Layer, Style
from oe.render.programs import program
from oe.render.surfaces import (
    GLOW,
    SURFACE_KINDS,
    set_faces,
    set_pictures,
    surface_program,
    upload_motions,
    upload_states,
    upload_vertices,
)
from oe.render.uploads import attach, make_geom

FADED = -1.0  # The glow of a part that is drawn translucent.
DEFORMED = "DEFORMED"  # The define of a canvas on which meshes follow their guides.
OUTDOORS = "OUTDOORS"  # The define of the crater's canvas, on which bodies show their state.
ANY_COAT = "ANY_COAT"  # The define of a canvas that shows many coats, once each.
AT_REST = FrameState()
NODES = (*SURFACE_KINDS, "inner", "plates", "shading")  # One draw call each, if it has anything.


class CreatureView:
    def __init__(self, canvas: Canvas) -> None:
        self.root = canvas.casters.attach_new_node("creature")
        self._quality, self._defines, self._motions = canvas.quality, canvas.defines, Texture("bones")
        self._paths = {name: attach(self.root, name, unbounded=True) for name in NODES}
        # Parts that the skin's shader discards are drawn under this node, as glass.
        self._glass = self.root.attach_new_node("glass")
        self._glass.set_shader(program("creature", "glass", canvas.quality, *canvas.defines), 1)
        for path in (self._glass, self._paths["shading"]):
            path.set_transparency(TransparencyAttrib.M_alpha)
            path.set_depth_write(False)
        for path in (self._glass, self._paths["shading"], self._paths["fur"]):
            path.hide(SUN_MASK)
        self._paths["shading"].set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_equal))
        for name in ("wood", "leaves", "models"):
            self._paths[name].set_tag(SHADOW_TAG, name)
        self._meshes: dict[str, Mesh] = {}
        self._world, self._layer, self.coat = World(), Layer.SKIN, CoatTextures(self.root, ANY_COAT in canvas.defines)
        self._glows: Mapping[int, float] = {}
        self._bone_glows: Mapping[int, float] = {}
        self._built: tuple[object, ...] = ()
        self._skin: Mesh | None = None
        self.outfit: Outfit | None = None
        self._plating: Plating | None = None
        self._skeleton = NO_MOTION
        self._bindings: Mapping[str, Table] = {}
        self._guide_motions = Texture("guides")
        self.root.set_shader_inputs(bone_motions=self._motions, guide_motions=self._guide_motions)
        self._morphs: Morphs | None = None
        self._state = Texture("state")
        self.root.set_shader_input("body_states", self._state)
        self.show_state(np.zeros(1, BODY_STATE))

    @property
    def style(self) -> Style:
        return Style.PLATED if self._plating else Style.NATURAL

    def show(
        self,
        blueprint: Blueprint,
        world: World,
        skin: Mesh,
        layer: Layer = Layer.SKIN,
        focus: System | None = None,
        style: Style = Style.NATURAL,
    ) -> None:
        """Show the one creature in `world`, at rest. A change of colour alone keeps its meshes."""
        built = (outfit_key(blueprint, world), layer, focus, style)
        if built != self._built or skin is not self._skin:
            outfit = Outfit(blueprint, world, skin, style == Style.PLATED) if layer == Layer.SKIN else None
            meshes = meshes_by_name(outfit or make_layer_meshes(blueprint, world, skin, layer, focus))
            self._morphs = Morphs(blueprint, world) if OUTDOORS in self._defines else None
            self.show_meshes(world, meshes, layer, style, outfit)
            self._built, self._skin = built, skin
        self.coat.show(blueprint, world)
        self.set_shaders()
        self.pose(NO_MOTION.repeat(len(world[BONES]), axis=0), FrameState(expression=EXPRESSIONS[blueprint.mood]))

    def show_meshes(
        self,
        world: World,
        meshes: Mapping[str, Mesh],
        layer: Layer,
        style: Style,
        outfit: Outfit | None,
        bindings: Mapping[str, Table] = MappingProxyType({}),
    ) -> None:
        """Show meshes that are ready made. The caller then sets the `coat`, the shaders and the pose."""
        self.outfit, self._bindings, self._built = outfit, bindings, ()
        self._plating = Plating(world, outfit.still_bone) if outfit and style == Style.PLATED else None
        outlines, materials = (outfit.outlines, outfit.materials) if outfit else ((), ())
        set_pictures(self.root, outlines, materials)
        for name in SURFACE_KINDS:
            set_faces(self._paths[name], name, materials)
        self._upload_all(world, layer, meshes)

    def deform(self, motions: Array | None, world: World) -> None:
        """On a DEFORMED canvas, move the meshes by their guides' motions. Plates are laid afresh on `world`."""
        texels = np.zeros((1, 1, 4)) if motions is None else motions.reshape(-1, 8, 4)
        upload_motions(texels, self._guide_motions)
        if self._plating and self.outfit:
            self._plating = Plating(world, self.outfit.still_bone)

    def pose(self, skeleton: Array, frame_state: FrameState = AT_REST) -> None:
        """`skeleton` is one dual quaternion for each bone."""
        self._skeleton, motions = skeleton, self.outfit.move(skeleton, frame_state) if self.outfit else skeleton
        upload_motions(motions, self._motions)
        self.root.set_shader_input("breeze", frame_state.breeze)
        if self.outfit and self.outfit.cloth:
            upload_vertices(self.outfit.garments, self._paths["garments"].node())

    def show_state(self, state: Table) -> None:
        """On an OUTDOORS canvas, show the breath and the wounds of one row of BODY_STATE."""
        upload_states(state, self._state)

    def update_plates(self, camera: Orbit) -> None:
        """In the plated style, rebuild the plates for this camera and the present pose."""
        if self._plating:
            view = Viewpoint(camera.eye, camera.frame, math.tan(camera.fov / 2))
            self._upload("plates", self._plating.plates(*rigid_motions(self._skeleton), view))
            self._paths["shading"].node().remove_all_geoms()
            self._paths["shading"].node().add_geoms_from(self._paths["plates"].node())

    def highlight_parts(self, glows: Mapping[int, float]) -> None:
        """Set how much each part glows, by id: 1 is a ghost, and less is a highlight."""
        if glows != self._glows:
            self._glows = glows
            self._upload_glows()

    def highlight_bones(self, glows: Mapping[int, float]) -> None:
        """Set how much each bone glows, by row. Unlike `highlight_parts`, this can light one copy of a part."""
        if glows != self._bone_glows:
            self._bone_glows = glows
            self._upload_glows()

    def _upload_glows(self) -> None:
        for name, mesh in self._meshes.items():
            if len(mesh.triangles):
                vertices = self._paths[name].node().modify_geom(0).modify_vertex_data()
                vertices.modify_array_handle(1).set_data(self._glow_of(name).tobytes())
        self.set_shaders()

    def _upload_all(self, world: World, layer: Layer, meshes: Mapping[str, Mesh]) -> None:
        self._world, self._layer = world, layer
        for name in NODES:
            self._upload(name, meshes.get(name, joined([])))

    def _upload(self, name: str, mesh: Mesh) -> None:
        self._meshes[name], node = mesh, self._paths[name].node()
        node.remove_all_geoms()
        if len(mesh.triangles):
            tables = [mesh.vertices, self._glow_of(name)]
            if DEFORMED in self._defines:
                tables.append(self._bindings[name] if name in self._bindings else np.zeros(len(mesh.vertices), BINDING))
            if self._morphs:
                breathes = name in ("skin", "fur", "outer")
                tables.append(self._morphs.of(mesh, growing=False) if breathes else np.zeros(len(mesh.vertices), MORPH))
            node.add_geom(make_geom(mesh.triangles, *tables))

    def _glow_of(self, name: str) -> Array:
        vertices, bone_parts = self._meshes[name].vertices, self._world[BONES]["part"]
        glow, fleshy = np.zeros(len(vertices), np.float32), name in ("skin", "fur")
        by_bone = np.array([*(self._glows.get(part, 0) for part in bone_parts.tolist()), 0], np.float32)
        for part, amount in self._glows.items():
            if not fleshy or part not in bone_parts:
                glow[vertices["mark"][:, 0] == np.float32(part)] = amount
        if fleshy and by_bone.any():  # By the bones' weights, which fades it out over a joint.
            pulled = by_bone.take(vertices["bones"].astype(np.intp), mode="clip")
            glow = np.where(glow != 0, glow, np.einsum("ni,ni->n", pulled, vertices["weights"]))
        for bone, amount in self._bone_glows.items():
            glow += amount * ((vertices["bones"] == bone) * vertices["weights"]).sum(1)
        return glow.view(GLOW)

    def set_shaders(self) -> None:
        paths, quality, see_through = self._paths, self._quality, self._layer != Layer.SKIN
        fading = ("FADING",) if FADED in self._glows.values() else ()
        plain, coat = (*self._defines, *fading, *("PLATED",) * bool(self._plating)), self.coat.defines
        for name in SURFACE_KINDS:
            paths[name].set_shader(surface_program(name, quality, plain, coat))
        paths["plates"].set_shader(program("creature", "plate", quality, *plain, *coat, "ONE_COLOUR"))
        paths["shading"].set_shader(program("creature", "plate", quality, *plain, "LAYERS", "SHADING"))
        paths["inner"].set_shader(program("creature", "tissue", quality, *self._defines, *fading))
        paths["inner"].set_shader_input("repeats", float(22 / self._world[CONES]["radii"].max()))
        paths["skin"].hide() if see_through else paths["skin"].show()
        self._glass.get_children().detach()
        self._glass.set_shader_input("all_glass", float(see_through))
        for name in ("skin", "outer") if fading else ("skin",) if see_through else ():
            attach(self._glass, name, unbounded=True).node().add_geoms_from(paths[name].node())
