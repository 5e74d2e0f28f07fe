"""A picture of a simulation in the crater. The test drive and `oe drive --video` both draw through it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from panda3d.core import GraphicsOutput, LVecBase3f, NodePath, Quat

from game.crater.breathing import body_state
from game.crater.crater import Crater
from game.crater.expressions import FaceAnimator
from game.crater.garden import Garden
from game.crater.morsels import MorselView
from game.crater.scenery import SHADERS, Scenery
from game.crater.setup import Bed
from game.crater.sky import sky_of
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.sketch import Role
from oe.body.components import BONES, CONES, LINKS
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.control.mover import Mover
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import about_z, dual_quaternions, length, quaternions, vec
from oe.geometry.lathe import lathe, sphere_outline
from oe.geometry.mesh import Mesh
from oe.habitat.conditions import Conditions
from oe.mesh.coverings.cloth import Cloth, Weather
from oe.mesh.coverings.morphs import MOST_WOUNDS
from oe.mesh.coverings.outfit import FrameState, breeze
from oe.mesh.skin import FINE_TRIANGLES, make_skin
from oe.render.cameras import Orbit
from oe.render.canvas import EYE_MASK, SUN_MASK, Canvas
from oe.render.creature import CreatureView
from oe.render.layers import Style
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.studio import bounds
from oe.render.uploads import attach, make_geom, vertex_table
from oe.sim import LandscapeSimulation, gesturer_of, rigged

TREE_HEIGHT = 8.0  # metres
SHELTER = 0.7  # The share of the wind that hair and cloth feel.
FAT_STEP = 0.04  # A skin is raised again when its fatness has changed by this.
CLOSED_HAND = 0.7  # How far fingers close round a bough or a thing.
LEAST_SHARPNESS = 0.45
ORIGIN_STEP = 16.0  # metres. The ground's textures repeat within this.


class Actor(NamedTuple):
    """A creature that is ready to be simulated and drawn."""

    blueprint: Blueprint
    world: World
    skin: Mesh

    @staticmethod
    def prepare(blueprint: Blueprint, quality: Quality) -> "Actor":
        world = grow(blueprint) if blueprint.is_rooted else rigged(blueprint)
        return Actor(blueprint, world, make_skin(world, FINE_TRIANGLES // (3 if quality == Quality.LOW else 1)))

    @property
    def size(self) -> float:
        low, high = bounds(self.world)
        return length(high - low)


class Stage:
    def __init__(self, host: GraphicsOutput, size: tuple[int, int], quality: Quality, crater: Crater) -> None:
        self.canvas, self.crater = Canvas(host, size, quality, "OUTDOORS"), crater
        self.scenery, self._sky = Scenery(self.canvas, crater), lru_cache(maxsize=1)(sky_of)
        self.morsels = MorselView(self.scenery)
        self.actors: Sequence[Actor] = ()
        self._views: list[tuple[CreatureView, NodePath]] = []
        self.fatness: list[float] = []  # as drawn
        self.acting: list[FaceAnimator] = []
        self.wounds = np.zeros((0, MOST_WOUNDS, 4))  # of each actor, if any
        self.resolution_share = 1.0  # of what its quality asks for
        self.style, self.garden = Style.NATURAL, Garden(crater)
        self._last: tuple[LandscapeSimulation, float] | None = None  # What was drawn last, and at what time.

    @property
    def sharpness(self) -> float:
        """The share of the window's resolution at which it should be drawn."""
        return max(self.canvas.quality.preset.sharpness * self.resolution_share, LEAST_SHARPNESS)

    def shows(self, blueprints: Sequence[Blueprint]) -> bool:
        return [actor.blueprint for actor in self.actors] == list(blueprints)

    def cast(self, actors: Sequence[Actor]) -> None:
        """The same actors again keep their meshes."""
        if list(map(id, actors)) != list(map(id, self.actors)):
            for view, harness in self._views:
                view.root.remove_node()
                harness.remove_node()
            self.actors, self._views = actors, [(CreatureView(self.canvas), self._harness(actor)) for actor in actors]
        for actor, (view, _) in zip(actors, self._views, strict=True):
            view.show(actor.blueprint, actor.world, actor.skin, style=self.style)
        self.acting, self._last = [FaceAnimator(actor.blueprint.mood) for actor in actors], None
        self.fatness = [actor.blueprint.fatness for actor in actors]
        self.wounds = self.wounds[:0]
        self.scenery.dust.clear()
        self.scenery.things = ()
        self.morsels.show((), Orbit())

    def plant(self, beds: tuple[Bed, ...]) -> bool:
        """Whether that changed the garden."""
        if changed := self.garden.plant(beds):
            for stand, _ in self.scenery.planted:
                stand.root.remove_node()
            self.scenery.planted = [(self.scenery.add_stand(plot.model), plot) for plot in self.garden.plots]
        return changed

    def show_plant(self, place: Array | None, camera: Orbit, conditions: Conditions, time: float) -> None:
        """The one actor, which is rooted, standing at a place or else not shown."""
        origin, (view, harness), size = origin_near(camera), self._views[0], self.actors[0].size
        harness.hide()
        view.root.hide(EYE_MASK | SUN_MASK) if place is None else view.root.show(EYE_MASK | SUN_MASK)
        place = camera.target if place is None else place
        wind = breeze(conditions.wind_vector, bool(place[2] < conditions.water_level), time)
        view.pose(dual_quaternions(np.eye(3)[None], (place - origin)[None]), FrameState(breeze=wind))
        local_camera = replace(camera, target=camera.target - origin)
        self.surround(local_camera, origin, conditions, time, place + vec(0, 0, 0.3 * size), size, size, 0.4 * size)

    def cloths(self) -> list[tuple[int, Cloth]]:
        """By entity. Their particles are where they are in the crater."""
        outfits = (view.outfit for view, _ in self._views)
        return [(entity, outfit.cloth) for entity, outfit in enumerate(outfits) if outfit and outfit.cloth]

    def show(
        self, simulation: LandscapeSimulation, poses: Array, camera: Orbit, followed: int = 0, ahead: float = 0.0
    ) -> None:
        """`poses` is the links' `pose` column, or a blend of two that is `ahead` of the earlier by some seconds."""
        world, movers, conditions = simulation.world, simulation.movers, simulation.conditions
        origin, poses = origin_near(camera), poses.copy()
        poses[:, 3, :3] -= origin
        closed = [CLOSED_HAND * gripping.has_closed_hands for gripping in simulation.gripping]
        motions = bone_motions(world[BONES], world[LINKS], poses, np.maximum(movers.status["jaw"], closed))
        sky, time, (x, y, z) = self._sky(conditions.air, conditions.daylight), simulation.time + ahead, origin.tolist()
        going_on = self._last is not None and self._last[0] is simulation
        moment = FrameState(max(time - self._last[1], 0) if self._last and going_on else 0.0, origin=(x, y, z))
        self._last, camera = (simulation, time), replace(camera, target=camera.target - origin)
        if not going_on:
            self.scenery.dust.clear()
        self.scenery.dust.show(simulation, origin)
        for entity, (view, harness) in enumerate(self._views):
            mover, life = movers.of(entity), simulation.vitals[entity]
            if (self._fatten(entity, life) or not going_on) and view.outfit:
                view.outfit.reset()
            gesturer, held = gesturer_of(world, entity), simulation.tether.entity == entity
            face = self.acting[entity].expression(mover, life, gesturer, held, time, moment.seconds)
            way = about_z(mover.now["heading"] + 0.8 * mover.controls["turn"])[:, 1] * 5 * mover.build["size"]
            steered = mover.controls["forward"] or mover.controls["turn"]
            watching = mover.now["centre"] - origin + way if steered else camera.eye
            if gesturer is not None and gesturer["attending"]:
                watching = gesturer["attention"] - origin
            wet = bool(mover.now["wet"] > 0.5)
            sway = breeze(conditions.wind_vector * (not wet) - mover.now["velocity"], wet, time)
            own = moment._replace(expression=face, watching=watching, weather=_weather(simulation, mover), breeze=sway)
            view.pose(motions[world.rows_of(BONES, entity)], own)
            view.update_plates(camera)
            view.show_state(body_state(simulation, entity, time, self.wounds[entity : entity + 1]))
            sun, open_sky = self._light_at(movers.of(entity))
            view.root.set_shader_inputs(
                sun_colour=LVecBase3f(*sky.light.sun) * sun,
                sky_colour=LVecBase3f(*sky.light.sky) * open_sky,
                bounce_colour=LVecBase3f(*sky.light.bounce) * open_sky,
            )
            harness.show() if simulation.harness.on else harness.hide()
            trunk = poses[movers.build["trunk"][entity]]
            x, y, z, w = quaternions(trunk[None, :3, :3].transpose(0, 2, 1))[0]
            harness.set_pos_quat(LVecBase3f(*trunk[3, :3]), Quat(w, x, y, z))
            harness.set_shader_input("strain", float(simulation.harness.strain[entity]))
        size, centres = self.actors[followed].size, movers.now["centre"]
        company = np.linalg.norm(centres - centres[followed], axis=1)
        shadowed = size * (0.75 + math.ceil(company[company < 4 * size].max() / size))
        self.scenery.things = simulation.things
        self.garden.tick(moment.seconds, conditions)
        height = float(movers.build["stand_height"][followed])
        self.surround(camera, origin, conditions, simulation.time, centres[followed], shadowed, size, height)

    def surround(
        self,
        camera: Orbit,
        origin: Array,
        conditions: Conditions,
        time: float,
        centre: Array,
        shadowed: float,
        size: float,
        height: float,
    ) -> None:
        """The light, the lens and the scenery, round something of this size and height."""
        sky = self._sky(conditions.air, conditions.daylight)
        self.canvas.light(sky.light, centre - origin, shadowed)
        self.scenery.scale_detail(size, height)
        far = self.scenery.sight(camera.eye[2] + origin[2], conditions.water_level)
        self.canvas.look(camera, min(0.12 * camera.distance, 0.1 * size + 0.02), far)
        self.scenery.show(camera, origin, time, conditions, sky)

    def _fatten(self, entity: int, life: Table) -> bool:
        """Whether it had to be dressed again."""
        fatness = life["fat"] / life["fat_capacity"] if life["fat_capacity"] else None
        if fatness is not None and abs(fatness - self.fatness[entity]) > FAT_STEP:
            actor, self.fatness[entity] = self.actors[entity], fatness
            fattened = actor.blueprint.changed(fatness=fatness)
            self._views[entity][0].show(fattened, actor.world, actor.skin, style=self.style)
            return True
        return False

    def _light_at(self, mover: Mover) -> tuple[float, float]:
        """The shares of the sun's light and the sky's that reach a creature in a cave or under a tree."""
        x, y, z = mover.now["centre"].tolist()
        sun, sky = self.crater.maps.light_at(x, y)
        above = min(max((z - float(self.crater.land.tops.height_at(x, y))) / TREE_HEIGHT, 0), 1)
        on_roof = self.crater.land.ground.height_at(x, y) < self.crater.land.tops.height_at(x, y) < z
        return (1.0, 1.0) if on_roof else (sun + (1 - sun) * above**2, max(min(sky / 0.8, 1), 0.7))

    def _harness(self, actor: Actor) -> NodePath:
        """Two hoops round the trunk."""
        flesh = actor.world[CONES]
        trunk = flesh[actor.world[BONES]["role"][flesh["bone"]] == Role.SPINE.value]
        tube = sphere_outline(np.linspace(np.pi, -np.pi, 9)) * -0.035 + (0, 1)
        points, normals, triangles = lathe(tube, 40)
        path = self.canvas.scene.attach_new_node("harness")
        for offset in (-0.3, 0.3):
            attach(path, "hoop", make_geom(triangles, vertex_table(vertex=points + (0, offset, 0), normal=normals)))
        path.set_scale(1.55 * float((trunk["radii"].max(1) * np.maximum(trunk["squash"][:, 0], 1)).max()))
        path.set_shader(program("solid", "harness", self.canvas.quality, folder=SHADERS))
        path.set_two_sided(True)
        return path


def origin_near(camera: Orbit) -> Array:
    return np.round(camera.target / ORIGIN_STEP) * ORIGIN_STEP


def _weather(simulation: LandscapeSimulation, mover: Mover) -> Weather:
    conditions = simulation.conditions
    x, y, z = (SHELTER * conditions.wind_vector).tolist()
    air = conditions.air_density_at(float(mover.now["centre"][2]))
    return Weather(conditions.gravity, air, (x, y, z), conditions.water_level, simulation.land.ground.height_at)
