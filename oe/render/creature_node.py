"""A creature as an ordinary node of somebody else's scene graph."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, cast

import numpy as np
import panda3d.core as p3d

from oe.blueprint.blueprint import Blueprint, Mood, without_loose_links
from oe.blueprint.movement import Movement
from oe.body.components import BODIES, BONES, LINKS
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.core.world import World
from oe.geometry.frames import length, rigid_motions
from oe.geometry.mesh import VERTEX
from oe.mesh.coverings.cloth import Weather
from oe.mesh.coverings.face import EXPRESSIONS, Expression, blinking
from oe.mesh.coverings.outfit import FrameState, Outfit, breeze
from oe.mesh.coverings.simplified import make_lod_model
from oe.mesh.skin import FINE_TRIANGLES, make_skin
from oe.mods.catalogue import Catalogue, load_catalogue
from oe.render.coats import CoatTextures
from oe.render.quality import Quality
from oe.render.surfaces import (
    GLOW,
    SURFACE_KINDS,
    set_faces,
    set_pictures,
    surface_program,
    upload_motions,
    upload_vertices,
)
from oe.render.uploads import attach, make_geom

CACHED_MODELS = 8  # Creatures made from one blueprint share meshes and textures, which are kept for this many.
CULLING_MARGIN = 0.1  # of the body's size, for plants that sway and skin that bulges at joints
CLOTH_STRIDE = 5  # One vertex of cloth in this many counts towards the bounds.
TELEPORT_SPEED = 200.0  # m/s. A faster move is a jump from place to place, which cloth does not feel.
EASING = 9.0  # How fast the face follows a change of mood, a second.
NO_FOG = -1
HOST_PRIORITY = -1  # A shader input with this priority yields to one that the host sets on any node above.
SHADER_OVERRIDE = 1  # That of simplepbr's shadow shader, which could not pose the skin.
HOSTED_VERTEX = np.dtype([("rest_vertex" if name == "vertex" else name, VERTEX[name]) for name in VERTEX.names or ()])
DIRECTIONS = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)], np.float32)


class _Model(NamedTuple):
    """What creatures with one blueprint share."""

    outfit: Outfit | None  # None if the face, cloth and webs are fixed to the skeleton.
    root: p3d.NodePath  # with a child for each surface, and the textures as shader inputs
    coat_defines: tuple[str, ...]
    bones: Array  # those that pull some vertex hardest
    extremes: Array  # (bones, directions, 3): for each, the farthest such vertex in each of `DIRECTIONS`


class CreatureNode:
    """Draws one creature under any parent, with that parent's transform, lights, fog and colour scale.

    `root` moves with the creature's trunk. Making one needs no window and changes no configuration.
    """

    def __init__(self, blueprint: Blueprint, world: World, quality: str = "high") -> None:
        """`world` holds this one creature, rigged. It is only read.

        A `quality` of "medium" has a third of the skin's triangles. "low" also fixes the face, cloth and webs to the
        skeleton, which makes `update` much quicker, for crowds.
        """
        if quality not in tuple(Quality):
            raise InputError(f"The quality must be low, medium or high, not {quality!r}.")
        self._quality, self._mood = Quality(quality), blueprint.mood
        looks = without_loose_links(blueprint).changed(movement=Movement())
        self._model = _model_of(looks, self._quality, load_catalogue())
        self._outfit = self._model.outfit and self._model.outfit.copy()
        self._bones, self._links, body = world[BONES].copy(), world[LINKS].copy(), world[BODIES][0]
        self._trunk, self._size = int(body["trunk"]), length(body["high"] - body["low"])
        self._face, self._time = np.array(EXPRESSIONS[self._mood]), 0.0
        self._position: Array | None = None

        node = p3d.ModelNode(blueprint.name)
        node.set_preserve_transform(p3d.ModelNode.PT_no_touch)  # Flattening the scene must not bake the pose in.
        self.root: p3d.NodePath = p3d.NodePath(node)
        self._path = p3d.NodePath(self.root)  # The host's `root.remove_node()` empties that handle, but not this one.
        self._surfaces = self._model.root.copy_to(self._path)
        self._surfaces.node().set_final(True)
        self._garments = cast("p3d.NodePath[p3d.GeomNode]", self._surfaces.find("garments"))
        cloth = len(self._outfit.garments.vertices[::CLOTH_STRIDE]) if self._outfit else 0
        self._outline = attach(self._path, "bounds", _points(self._model.extremes[..., 0].size + cloth))
        self._outline.set_collide_mask(p3d.CollideMask.all_off())
        self._outline.hide()

        self._motions, self._breeze = p3d.Texture("bones"), p3d.PTA_LVecBase4f.empty_array(1)
        self._fog_mode = p3d.PTA_float.empty_array(1)
        self._surfaces.set_shader_inputs(bone_motions=self._motions, breeze=self._breeze, fog_mode=self._fog_mode)
        self._surfaces.set_attrib(self._surfaces.get_attrib(p3d.ShaderAttrib), SHADER_OVERRIDE)
        self._shadow_maps: bool | None = None
        rest = np.tile(np.eye(4), (len(self._links), 1, 1))
        rest[:, 3, :3] = self._links["centre"]
        self.update(rest, 0.0)
        self.teleport()

    @property
    def is_attached(self) -> bool:
        """Whether it has a parent. Once the host has removed it, it need not be updated."""
        return self._path.has_parent()

    def update(
        self,
        poses: Array,
        seconds: float,
        *,
        weather: Weather | None = None,
        furls: Array | None = None,
        biting: float = 0.0,
        mood: Mood | None = None,
        watching: Array | None = None,
    ) -> None:
        """Pose the creature, and move its cloth, webs, plants and face on by `seconds`.

        Args:
            poses: (links, 4, 4), the creature's rows of `LINKS["pose"]`, in metres in the parent's space.
            seconds: Since the last update.
            weather: Gravity, air, wind, water level and ground, as cloth feels them. Earth's, and calm, by default.
            furls: The creature's rows of `LINKS["furl"]`. Without them, wings never fold.
            biting: From 0 to 1. It closes the jaws and the fingers.
            mood: What the face shows, in place of the blueprint's own mood.
            watching: A point in the parent's space that the eyes turn to.
        """
        if poses.shape != (len(self._links), 4, 4):
            raise InputError(f"This creature needs poses of shape ({len(self._links)}, 4, 4), not {poses.shape}.")
        weather, poses = weather or Weather(), poses.astype(float)
        position = poses[self._trunk, 3, :3].copy()
        poses[:, 3, :3] -= position  # The GPU's float32 then has all its digits for the body, wherever that is.
        moved = np.zeros(3) if self._position is None else position - self._position
        if length(moved) > TELEPORT_SPEED * seconds + CULLING_MARGIN * self._size:
            self.teleport()
            moved *= 0
        self._position, self._time = position, self._time + seconds
        if furls is not None:
            self._links["furl"] = furls

        self._face += (np.array(EXPRESSIONS[mood or self._mood]) - self._face) * (1 - np.exp(-EASING * seconds))
        face = Expression(*self._face.tolist())
        face = blinking(face._replace(jaw=face.jaw * (1 - biting)), self._time)
        wet = bool(position[2] < weather.water_level)
        flow = np.array(weather.wind) * (not wet) - (moved / seconds if seconds else 0)
        x, y, z = position.tolist()
        frame_state = FrameState(
            seconds, face, None if watching is None else watching - position, weather, origin=(x, y, z)
        )
        motions = bone_motions(self._bones, self._links, poses, np.array([biting]))
        if self._outfit:
            motions = self._outfit.move(motions, frame_state)
            if self._outfit.cloth:
                upload_vertices(self._outfit.garments, self._garments.node())

        upload_motions(motions, self._motions)
        self._breeze[0] = breeze(flow, wet, self._time)
        self._path.set_pos(x, y, z)
        self._fit_bounds(motions)
        self.read_scene()

    def teleport(self) -> None:
        """Hang cloth afresh at the next update, as the creature will be elsewhere without having moved there."""
        self._position = None
        if self._outfit:
            self._outfit.reset()

    def read_scene(self) -> None:
        """Note what a shader cannot ask Panda3D: the kind of fog, and of lights. `update` calls this."""
        state = self._path.get_net_state()
        fogging, lighting = state.get_attrib(p3d.FogAttrib), state.get_attrib(p3d.LightAttrib)
        fog = fogging.get_fog() if isinstance(fogging, p3d.FogAttrib) else None
        self._fog_mode[0] = fog.get_mode() if fog else NO_FOG
        lights = [path.node() for path in lighting.on_lights] if isinstance(lighting, p3d.LightAttrib) else []
        casters = [light for light in lights if isinstance(light, p3d.LightLensNode) and light.is_shadow_caster()]
        # A point light's shadow map is a cube, which the shader's flat samplers would refuse with an error.
        shadow_maps = bool(casters) and not any(isinstance(light, p3d.PointLight) for light in casters)
        if shadow_maps != self._shadow_maps:
            self._shadow_maps, defines = shadow_maps, ("HOSTED", "SHADOW_MAPS") if shadow_maps else ("HOSTED",)
            for path in self._surfaces.get_children():
                shader = surface_program(path.name, self._quality, defines, self._model.coat_defines)
                path.set_attrib(p3d.ShaderAttrib.make(shader), SHADER_OVERRIDE)

    def destroy(self) -> None:
        """Take it out of the scene. Calling this again does nothing."""
        self._path.detach_node()
        self._path.get_children().detach()
        self.root.remove_node()

    def _fit_bounds(self, motions: Array) -> None:
        """The skin is posed on the GPU, so a hidden cloud of its outermost points stands in for it on the CPU."""
        rotations, shifts = rigid_motions(motions[self._model.bones])
        points = (self._model.extremes @ rotations.transpose(0, 2, 1) + shifts[:, None]).reshape(-1, 3)
        if self._outfit and self._outfit.cloth:
            points = np.vstack([points, self._outfit.garments.vertices["vertex"][::CLOTH_STRIDE]])
        columns = np.ascontiguousarray(points.T, np.float32)
        vertices = self._outline.node().modify_geom(0).modify_vertex_data()
        vertices.modify_array_handle(0).set_data(columns.T.tobytes())
        margin = CULLING_MARGIN * self._size
        low, high = p3d.LPoint3f(*columns.min(1) - margin), p3d.LPoint3f(*columns.max(1) + margin)
        self._surfaces.node().set_bounds(p3d.BoundingBox(low, high))


@lru_cache(CACHED_MODELS)
def _model_of(blueprint: Blueprint, quality: Quality, catalogue: Catalogue) -> _Model:
    """`catalogue` is only part of the cache's key, since mods' meshes come from it."""
    world, root = grow(blueprint), p3d.NodePath("surfaces")
    triangles, outfit = FINE_TRIANGLES // (1 if quality == Quality.HIGH else 3), None
    if quality == Quality.LOW:
        lod_model = make_lod_model(blueprint, world, triangles)
        meshes, outlines, materials = lod_model.levels[0], lod_model.outlines, lod_model.materials
    else:
        outfit = Outfit(blueprint, world, make_skin(world, triangles))
        meshes = {name: getattr(outfit, name) for name in SURFACE_KINDS}
        outlines, materials = outfit.outlines, outfit.materials
    set_pictures(root, outlines, materials)
    meshes = {name: mesh for name, mesh in meshes.items() if len(mesh.triangles)}
    for name, mesh in meshes.items():
        geom = make_geom(mesh.triangles, mesh.vertices.view(HOSTED_VERTEX), np.zeros(len(mesh.vertices), GLOW))
        # Sorting for transparency drops a Geom with no bounds.
        geom.set_bounds(p3d.BoundingBox(p3d.LPoint3f(0), p3d.LPoint3f(0)))
        path = attach(root, name, geom)
        path.set_collide_mask(p3d.CollideMask.all_off())
        set_faces(path, name, materials)
    coat_textures = CoatTextures(root)
    coat_textures.show(blueprint, world)
    linear_output = float(p3d.ConfigVariableBool("framebuffer-srgb").value)
    root.set_shader_input("oe_linear_output", linear_output, priority=HOST_PRIORITY)
    root.set_shader_input("max_reflection_lod", -1.0, priority=HOST_PRIORITY)
    root.set_shader_input("sh_coeffs", p3d.PTA_LVecBase3f([p3d.LVecBase3f(0)] * 9), priority=HOST_PRIORITY)
    vertices = np.concatenate([mesh.vertices for name, mesh in meshes.items() if name != "garments"])
    return _Model(outfit, root, coat_textures.defines, *_extremes(vertices))


def _extremes(vertices: Table) -> tuple[Array, Array]:
    """The `bones` and `extremes` of a `_Model`."""
    owners = vertices["bones"][np.arange(len(vertices)), vertices["weights"].argmax(1)].astype(np.intp)
    bones = np.unique(owners)
    groups = (vertices["vertex"][owners == bone] for bone in bones)
    return bones, np.array([points[(points @ DIRECTIONS.T).argmax(0)] for points in groups], float)


def _points(count: int) -> p3d.Geom:
    vertices = p3d.GeomVertexData("", p3d.GeomVertexFormat.get_v3(), p3d.Geom.UH_dynamic)
    vertices.set_num_rows(count)
    geom, primitive = p3d.Geom(vertices), p3d.GeomPoints(p3d.Geom.UH_static)
    primitive.add_next_vertices(count)
    geom.add_primitive(primitive)
    return geom
