"""The fruit, stones and small animals that lie about in the test drive: their shapes, and where they are."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from game.crater.models import DetailLevel, SceneryModel
from game.crater.rocks import rock
from oe.botany.shapes import PlantShape, ball, merged, rod
from oe.geometry.frames import about_x, about_z, vec
from oe.render.uploads import vertex_table
from oe.sim import LandscapeSimulation, Thing

COUNT = 18
SPANS = (0.35, 0.7)  # A thing's radius, against the largest that the creature can take,
USUAL_RADIUS = (0.015, 0.08)  # and the least and most of that largest, against the creature's size.
FIRST_RING, NEW_RING, FORGOTTEN = (2.2, 7.0), (9.0, 13.0), 14.0  # Distances from the creature, in its sizes.
STEEPEST = 0.7  # Nothing is put on ground that rises more steeply.
NOWHERE = 1e5  # metres east, where a thing waits until there is a place for it
DARK, LEAF = (0.08, 0.07, 0.06), (0.3, 0.55, 0.18)


def _fruit(peel: tuple[float, float, float]) -> PlantShape:
    stalk = rod(vec(0, 0, 0.8), vec(0.12, 0, 1.35), 0.06, (0.35, 0.24, 0.12))
    return merged([ball((0, 0, 0), (1, 1, 0.95), peel, 12), stalk, ball((0.42, 0, 1.15), (0.36, 0.18, 0.05), LEAF)])


def _melon() -> PlantShape:
    melon = ball((0, 0, 0), (1, 1.15, 1), LEAF, 20)
    stripes = np.cos(10 * np.arctan2(melon.points[:, 0], melon.points[:, 2]))[:, None] > 0
    return melon._replace(colours=np.where(stripes, (0.55, 0.72, 0.3), (0.14, 0.38, 0.15)))


def _eyes(x: float, y: float, z: float, radius: float) -> list[PlantShape]:
    return [ball((side * x, y, z), (radius,) * 3, DARK) for side in (1, -1)]


def _shell(colour: tuple[float, float, float], marks: tuple[float, float, float], size: float) -> list[PlantShape]:
    """A dome with a ring of round marks, and one on top."""
    ways = [vec(0, 0, 1), *(about_z(k * math.tau / 7) @ vec(0, 0.8, 0.6) for k in range(7))]
    spots = [ball(way * (0.92 - 0.75 * size) * (1, 1.15, 0.9) - (0, 0, 0.25), (size,) * 3, marks, 8) for way in ways]
    return [ball((0, 0, -0.25), (0.92, 1.06, 0.83), colour, 12), *spots]


def _ladybird() -> PlantShape:
    legs = [rod(vec(0, y, -0.6), vec(side * 1.15, 1.4 * y, -1), 0.06, DARK) for side in (1, -1) for y in (-0.5, 0, 0.5)]
    return merged([*_shell((0.85, 0.12, 0.08), DARK, 0.24), ball((0, 1, -0.45), (0.45, 0.4, 0.36), DARK, 8), *legs])


def _tortoise() -> PlantShape:
    skin = (0.62, 0.6, 0.38)
    legs = [ball((0.72 * x, 0.7 * y, -0.72), (0.24, 0.26, 0.3), skin, 8) for x in (1, -1) for y in (1, -1)]
    head = [ball((0, 1.25, -0.35), (0.26, 0.42, 0.25), skin, 8), *_eyes(0.19, 1.44, -0.26, 0.06)]
    return merged([*_shell((0.3, 0.22, 0.12), (0.66, 0.5, 0.24), 0.42), *legs, *head])


def _snail() -> PlantShape:
    skin, turns = (0.78, 0.72, 0.56), np.linspace(0, 1, 22).tolist()
    bands = ((0.72, 0.46, 0.2), (0.5, 0.28, 0.12))
    whorls = [
        ball(
            about_x(10 * t) @ vec(0, 0, -0.5 * (1 - t)) + (0, -0.1, 0.1), (0.52, *[0.46 - 0.3 * t] * 2), bands[k % 2], 8
        )
        for k, t in enumerate(turns)
    ]
    stalks = [rod(vec(0, 1.15, -0.5), vec(side * 0.25, 1.5, 0.1), 0.05, skin) for side in (1, -1)]
    body = [ball((0, 0, -0.78), (0.36, 1.4, 0.24), skin, 8), ball((0, 1.1, -0.58), (0.26, 0.32, 0.32), skin, 8)]
    return merged([*whorls, *body, *stalks, *_eyes(0.25, 1.5, 0.1, 0.08)])


class Kind(NamedTuple):
    largest: float  # radius in metres
    density: float  # kg/m3, of the ball round it
    shape: Callable[[], PlantShape] | None  # With a radius of 1. A stone has the boulders' shape.


FRUIT = {
    "berry": Kind(0.015, 950, lambda: _fruit((0.36, 0.16, 0.6))),
    "apple": Kind(0.06, 800, lambda: _fruit((0.86, 0.16, 0.1))),
    "melon": Kind(math.inf, 900, _melon),
}
STONES = {"pebble": Kind(0.025, 2200, None), "stone": Kind(math.inf, 2200, None)}
ANIMALS = {
    "ladybird": Kind(0.008, 500, _ladybird),
    "snail": Kind(0.035, 500, _snail),
    "tortoise": Kind(math.inf, 600, _tortoise),
}
KINDS = FRUIT | STONES | ANIMALS


@cache
def thing_model(name: str) -> SceneryModel:
    """With a radius of 1, about the origin."""
    if not (make := KINDS[name].shape):
        vertices, triangles = rock("boulder").levels[0]
        vertices["vertex"] = (vertices["vertex"] - vec(0, 0, 0.25)) * 1.3
        vertices["paint"][:, :3] += 0.1
        return SceneryModel([DetailLevel(vertices, triangles)], [], [])
    points, normals, colours, triangles = make()
    paint = np.column_stack([colours**2, np.zeros(len(points))])
    vertices = vertex_table(vertex=points, normal=normals, paint=paint, leaf=0 * points - 1)
    return SceneryModel([DetailLevel(vertices, triangles)], [], [])


class Litter:
    """Keeps some things round a creature, of sizes that suit it. Those left far behind are put somewhere ahead."""

    def __init__(self, simulation: LandscapeSimulation, entity: int, seed: int) -> None:
        self._simulation, self._entity, self._rng = simulation, entity, np.random.default_rng([seed, entity])
        self._size = float(simulation.movers.build["size"][entity])
        span = np.clip(simulation.gripping[entity].span / self._size, *USUAL_RADIUS)
        self._things: list[Thing] = []
        for k in range(COUNT):
            radius = float(self._size * span * self._rng.uniform(*SPANS))
            name, kind = next(pair for pair in (FRUIT, STONES, ANIMALS)[k % 3].items() if radius < pair[1].largest)
            thing = Thing(name, radius, kind.density * 4 / 3 * math.pi * radius**3, vec(NOWHERE, 0, 0))
            self._place(thing, (FIRST_RING[0], 3.0) if k < 3 else FIRST_RING, 0.7 if k < 3 else math.pi)
            self._things.append(thing)
        simulation.things += self._things

    def follow(self) -> None:
        centre = self._simulation.movers.now["centre"][self._entity, :2].tolist()
        for thing in self._things:
            far = math.dist(thing.position[:2].tolist(), centre) > FORGOTTEN * self._size
            if far and not any(gripping.has(thing) for gripping in self._simulation.gripping):
                self._place(thing, NEW_RING, math.pi / 2)
                return  # One a frame is enough.

    def _place(self, thing: Thing, ring: tuple[float, float], arc: float) -> None:
        now, land = self._simulation.movers.now[self._entity], self._simulation.land
        way = about_z(float(now["heading"]) + self._rng.uniform(-arc, arc))[:, 1]
        x, y, _ = now["centre"] + way * self._rng.uniform(*ring) * self._size
        here, east, north = land.ground.height_at(x + vec(0, thing.radius, 0), y + vec(0, 0, thing.radius))
        if math.hypot(east - here, north - here) < STEEPEST * thing.radius:
            thing.position = vec(x, y, 0)
            thing.put_down(land, self._simulation.conditions.water_level)
