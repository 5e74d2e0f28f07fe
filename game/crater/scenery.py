"""The crater as nodes: ground, cave roofs, plants, grass, water, smoke, dust and sky."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from panda3d.core import (
    Geom,
    GeomNode,
    LODNode,
    LVecBase3f,
    NodePath,
    PTA_LVecBase3f,
    Shader,
    Texture,
    TransparencyAttrib,
)

from game.crater import meshes
from game.crater.crater import Crater
from game.crater.dust import Dust
from game.crater.eruptions import Eruption, Plumes
from game.crater.flora import KINDS, model
from game.crater.instancing import InstancedModel
from game.crater.models import SceneryModel
from game.crater.sky import Sky
from game.crater.things import thing_model
from oe.core.arrays import Array
from oe.geometry.frames import length
from oe.habitat.conditions import WAVES, Conditions
from oe.mesh.coverings.outfit import breeze
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.uploads import attach, make_texture, screen_triangle
from oe.sim import Thing

SHADERS = Path(__file__).with_name("shaders")
DETAIL_STEPS = ((1, 135.0), (2, 250.0), (4, 420.0), (8, 1e5))  # cells to a square, and the metres that it serves to
GRASS_REACH, GRASS_TUFTS, GRASS_HEIGHT = 9.0, 1200, 0.16  # At the lowest quality. Less round a small creature.
SIGHT_IN_AIR, SIGHT_IN_WATER = 7000.0, 130.0  # metres
PLANTED_SIGHT = 25.0  # A planted thing is drawn from this many of its heights away.
THING_SIGHT = 2000.0  # metres. Things are kept near the creature, so all are drawn.
TURF_LINE = 30.0  # metres. The rim is bare above this.
SMALL = 0.7  # metres. Under this, a creature gets a finer grain of ground.
CLEAREST_SIZE = 9.0  # metres. Water is drawn clearer round a larger creature, or it could not be seen whole.


class PlantedSpecies(Protocol):
    rows: Array  # as a Stand shows them
    height: float


class Scenery:
    def __init__(self, canvas: Canvas, crater: Crater) -> None:
        self._canvas, self._crater, self._detail = canvas, crater, canvas.quality.preset.detail
        self.root = root = canvas.scene.attach_new_node("scenery")
        terrain, ground = crater.terrain, crater.land.ground
        steep = ground.normals()[..., 2] < 0.86
        bare = (terrain.lava > 0.2) | (terrain.floor > TURF_LINE) | np.isfinite(terrain.ceiling) | steep
        root.set_shader_inputs(
            height_map=make_texture(terrain.floor.T[..., None].astype(np.float32)),
            turf_map=make_texture((~bare).T[..., None].astype(np.float32)),
            relief_map=make_texture(crater.maps.relief),
            noise_map=make_texture(crater.maps.noise, repeat=True, mipmaps=True),
            grid=(ground.cell, float(len(ground.heights))),
        )
        self._sky = screen_triangle(root, "sky")
        self._sky.set_bin("fixed", 0)  # After all that is opaque, so that it is shaded only where it shows.
        self._ground, self._roofs = self._add_tiles(), attach(root, "roofs", meshes.roofs(crater))
        self.stands = {name: self.add_stand(model(name), kind.aquatic) for name, kind in KINDS.items()}
        self.planted: list[tuple[InstancedModel, PlantedSpecies]] = []
        self.things: Sequence[Thing] = ()
        self._thing_models: dict[str, InstancedModel] = {}
        self._grass = attach(root, "grass", meshes.grass(round(GRASS_TUFTS * self._detail**2.6)), unbounded=True)
        self._grass.set_shader(self._shader("grass", "painted"))
        self._grass.set_two_sided(True)
        self._water = self._see_through("water", meshes.water(), self._shader("water", "water"), 0)
        self._smoke = self._see_through("smoke", meshes.smoke(crater), self._shader("motes", "motes", "SMOKE"), 1)
        self._specks = self._see_through("specks", meshes.specks(), self._shader("motes", "motes"), 2)
        self.dust = Dust(self._see_through("dust", None, self._shader("motes", "motes", "DUST"), 3))
        ash, fire = self._shader("plume", "motes"), self._shader("plume", "motes", "FIRE")
        self._plumes = Plumes(self._see_through("ash", None, ash, 4), self._see_through("fire", None, fire, 5))
        self.eruptions: Sequence[Eruption] = ()
        self._cover_map = Texture("cover")
        self._cover: Array = np.zeros(0)
        self.uncover_ground()

    def cover_ground(self, cover: Array, cell: float) -> None:
        """`cover` is a square grid, indexed [x, y], of three shares: new lava, its heat, and snow."""
        pixels = np.zeros((*cover.shape[:2], 4), np.uint8)
        pixels[..., :3] = 255 * cover.transpose(1, 0, 2).clip(0, 1)
        if not np.array_equal(pixels, self._cover):
            self._cover = pixels
            self.root.set_shader_inputs(
                cover_map=make_texture(pixels, into=self._cover_map), cover_width=cell * len(cover)
            )

    def uncover_ground(self) -> None:
        """Take away any new lava, snow and eruptions."""
        self.cover_ground(np.zeros((1, 1, 3)), 1.0)
        self.eruptions = ()

    def scale_detail(self, size: float, height: float) -> None:
        """Scale the fine detail of ground, grass and water to a creature's size and height."""
        switches = ("SMALL",) if size < SMALL else ()
        self._ground.set_shader(self._shader("ground", "ground", *switches))
        self._roofs.set_shader(self._shader("ground", "ground", "ROOF", *switches))
        self._murk = min(CLEAREST_SIZE / size, 1.0)
        self.root.set_shader_inputs(
            close_up=min(math.ldexp(1, round(math.log2(4 * size))), 0.5),
            grass_height=min(GRASS_HEIGHT, 0.65 * height),
            grass_reach=min(GRASS_REACH, 35 * height) * self._detail,
            speck_reach=3 * size,
        )

    def sight(self, eye_height: float, water_level: float) -> float:
        """How far anything can be seen, in metres."""
        return SIGHT_IN_WATER / self._murk if eye_height < water_level else SIGHT_IN_AIR

    def show(self, camera: Orbit, origin: Array, seconds: float, conditions: Conditions, sky: Sky) -> None:
        """Update the scenery for one frame. `camera` is measured from `origin`."""
        level, eye = conditions.water_level, camera.eye + origin
        self.root.set_pos(*-origin)
        # Software OpenGL runs both sides of a branch, so under water has shaders of its own.
        switches = ("UNDER",) if eye[2] < level else ()
        self._sky.set_shader(self._shader("screen", "sky", *switches))
        self._water.set_shader(self._shader("water", "water", *switches))
        self._water.set_bin("background" if switches else "fixed", 1)  # From below it hides all that is above.
        self._water.set_depth_write(bool(switches))
        near_grass = eye[2] - self._crater.land.ground.height_at(eye[0], eye[1]) < GRASS_REACH * self._detail
        self._canvas.scene.set_shader_inputs(
            water=(level - origin[2], self._murk),
            haze=(*sky.horizon * (0.8, 0.88, 1.0), sky.haze),
            water_glow=LVecBase3f(*sky.water_glow),
        )
        self.root.set_shader_inputs(
            origin=LVecBase3f(*origin),
            focus=LVecBase3f(*camera.target),
            seconds=seconds,
            wind=LVecBase3f(*conditions.wind_vector),
            air_breeze=breeze(conditions.wind_vector, False, seconds),
            water_breeze=breeze(0 * origin, True, seconds),
            zenith=LVecBase3f(*sky.zenith),
            horizon=LVecBase3f(*sky.horizon),
            cloudiness=sky.cloudiness,
            choppiness=0.6 + 4 * min(conditions.wave_height, 0.5),
            waves=PTA_LVecBase3f([LVecBase3f(x, y, share * conditions.wave_height) for x, y, share in WAVES]),
        )
        for path, shown in (
            (self._specks, eye[2] < level),
            (self._grass, near_grass),
            (self._smoke, eye[2] > level),
            (self._water, level > self._crater.terrain.floor[::8, ::8].min()),
        ):
            path.show() if shown else path.hide()
        self._plumes.show(self.eruptions, conditions.wind_vector, origin)
        self._cull_flora(camera, eye)

    def add_stand(self, shape: SceneryModel, aquatic: bool = False, varied: bool = False) -> InstancedModel:
        """The instances of one that is `varied` differ in their leaves, flowers and thorns, as `flora.vert` says."""
        switches = ("VARIED",) if varied else ()
        shaders = self._shader("flora", "flora", *switches), self._shader("flora", "flora", "NEAR", *switches)
        return InstancedModel(self.root, shape, shaders, aquatic)

    def _cull_flora(self, camera: Orbit, eye: Array) -> None:
        widest = math.atan(math.tan(camera.fov / 2) * length(np.array(self._canvas.size)) / self._canvas.size[1])
        view = eye, camera.frame[:, 1], math.cos(widest)
        for name, stand in self.stands.items():
            stand.show(self._crater.flora[name], *view, KINDS[name].seen_from, self._detail)
        for stand, plot in self.planted:
            stand.show(plot.rows, *view, PLANTED_SIGHT * (1 + plot.height), 2 * self._detail)
        for name in {thing.name for thing in self.things} - self._thing_models.keys():
            self._thing_models[name] = self.add_stand(thing_model(name))
        for name, stand in self._thing_models.items():
            rows = [
                (*thing.position, thing.radius, 2.4 * k) for k, thing in enumerate(self.things) if thing.name == name
            ]
            stand.show(np.reshape(rows, (-1, 5)), *view, THING_SIGHT, self._detail)

    def _shader(self, vertex: str, fragment: str, *switches: str) -> Shader:
        return program(vertex, fragment, self._canvas.quality, *self._canvas.defines, *switches, folder=SHADERS)

    def _see_through(self, name: str, geom: Geom | None, shader: Shader, order: int) -> "NodePath[GeomNode]":
        path = attach(self.root, name, geom, unbounded=True)
        path.set_shader(shader)
        path.set_transparency(TransparencyAttrib.M_alpha)
        path.set_two_sided(True)
        path.set_depth_write(False)
        path.set_bin("fixed", 1 + order)
        return path

    def _add_tiles(self) -> NodePath:
        tiles = self.root.attach_new_node("ground")
        starts = range(0, len(self._crater.terrain.floor) - 1, meshes.TILE_CELLS)
        for i, j in ((i, j) for i in starts for j in starts):
            levels, near = LODNode("tile"), 0.0
            tile = tiles.attach_new_node(levels)
            for step, far in DETAIL_STEPS:
                level, (land, bed) = tile.attach_new_node("level"), meshes.tile(self._crater.terrain, i, j, step)
                attach(level, "land", land)
                deep = attach(level, "bed", bed)
                if self._canvas.quality == Quality.LOW:
                    deep.set_shader(self._shader("ground", "bed"))
                levels.add_switch(far * self._detail, near)
                near = far * self._detail
            middle, ground = meshes.TILE_CELLS // 2, self._crater.land.ground
            x, y = ((k + middle) * ground.cell - ground.half_width for k in (i, j))
            levels.set_center((x, y, float(ground.heights[i + middle, j + middle])))
        return tiles
