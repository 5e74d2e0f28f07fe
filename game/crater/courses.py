"""Starting places and courses, in the crater or on the level: on land, in the sea and in the air."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from game.crater.crater import Crater, Place, load_crater
from game.crater.terrain import CELL, ISLAND_RADIUS, ISLAND_TOP, RIM_RADIUS
from oe.body.components import BODIES, SURFACES
from oe.body.flight import wing_span
from oe.body.report import report
from oe.control.mover import BUILDS, mover_of
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.world import World
from oe.geometry.frames import about_z, vec
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import EARTH, Conditions
from oe.habitat.landscape import Landscape
from oe.sim import LandscapeSimulation, Placement
from oe.tasks.autopilot import Course, body_length
from oe.tasks.course_trial import CourseTrial
from oe.tasks.scenarios import Scenario, flooded, from_the_surface, start_height

WAYPOINTS, TRAINING_WAYPOINTS, TRIES, START_TRIES = 60, 24, 30, 3000
SPACING, GIANT_SPACING, GIANT_LENGTH = 5.0, 2.0, 30.0  # body lengths, body lengths, metres
AIR_SPACING, AIR_REACH = 100.0, 2.0  # wingspans
SHARPEST_TURN = math.pi / 2
STEEPEST = {"land": 0.0, "water": 0.2, "air": 0.04}  # The most that a leg of a course climbs or dives.
DRY, CLIFF = 0.3, 0.4  # Land is this many metres above the water, and no steeper than this.
CRUISING_HEIGHT, OVER_THE_RIM = 35.0, 140.0  # metres
REEF_SIZE = 5.0  # metres. A larger swimmer starts in deep water.
STRAIGHT_LENGTH = 1e6  # metres to the target of a straight course
Fit = Callable[[Array], bool]


def own_element(creature: World, conditions: Conditions) -> Element:
    """Where a creature starts by default: air if winged, sea if it is finned or cannot move on land, else land."""
    mover, can = mover_of(creature), report(creature).can
    if mover.build["winged"]:
        return "air"
    aquatic = not mover.build["leg_count"] and (len(creature[SURFACES]) > 0 or not can.crawl) and can.swim
    return "water" if (aquatic and conditions.water_level > -30) or conditions.water_level > ISLAND_TOP else "land"


def first_place(creature: World, start: Element | None, conditions: Conditions) -> str:
    """The name of the place where a drive starts. A flyer with legs starts on land, so that the player takes off."""
    mover = mover_of(creature)
    start = start or ("land" if mover.build["leg_count"] else own_element(creature, conditions))
    in_water = "The deep" if mover.build["size"] > REEF_SIZE else "Reef"
    return {"land": "Meadow", "water": in_water, "air": "Thermal"}[start]


def line_up(
    creatures: Sequence[World], places: Sequence[Place], land: Landscape, conditions: Conditions
) -> list[Placement]:
    """Put each creature at its place, on the ground, in the water or aloft. Any that share a place line up."""
    found, taken = [], dict.fromkeys(places, 0.0)
    for creature, place in zip(creatures, places, strict=True):
        mover = mover_of(creature)
        aside = taken[place] and taken[place] + 0.4 * float(mover.build["size"])
        taken[place] = aside + 0.4 * float(mover.build["size"])
        x, y = place.x - aside * math.cos(place.heading), place.y - aside * math.sin(place.heading)
        floor, level, z = float(land.ground.height_at(x, y)), conditions.water_level, None
        if place.aloft:
            z = max(floor, level) + CRUISING_HEIGHT + 2 * float(mover.build["size"]) if mover.build["winged"] else None
        if z is None and level - floor > 1.2 * mover.build["stand_height"]:
            size = float(mover.build["size"])
            z = max((floor + level) / 2, level - 1 - 2 * size) if level < ISLAND_TOP + 5 else floor + 2 + size / 2
        found.append(Placement(x, y, place.heading, z=z))
    return found


def crater_trial(
    creatures: list[World],
    seed: int,
    effort: float = 0.0,
    start: Element | None = None,
    conditions: Conditions = EARTH,
    crater: Crater | None = None,
    refinement: int = 1,
) -> CourseTrial:
    """An autopilot trial in the crater. Creature k runs the course of `seed + k`, by default in its own element."""
    land = (crater or load_crater()).land
    courses = [
        pick_course(land, conditions, creature, start or own_element(creature, conditions), seed + k)
        for k, creature in enumerate(creatures)
    ]
    placed = [(creature, course.start) for creature, course in zip(creatures, courses, strict=True)]
    return CourseTrial(LandscapeSimulation(placed, land, conditions, refinement), courses, effort)


def straight_trial(
    creatures: list[World],
    seed: int,
    effort: float = 0.0,
    start: Element | None = None,
    conditions: Conditions = EARTH,
    take_off: bool = False,
) -> CourseTrial:
    """An autopilot trial northwards over level ground that has no end, which is flooded for swimmers."""
    elements = [start or own_element(creature, conditions) for creature in creatures]
    if "water" in elements and set(elements) != {"water"}:
        raise InputError("A straight course is either dry or flooded. Drive swimmers by themselves, or give --start.")
    size, courses = max(float(mover_of(creature).build["size"]) for creature in creatures), []
    for k, (creature, element) in enumerate(zip(creatures, elements, strict=True)):
        (x, y), z = np.random.default_rng(seed + k).uniform(0, CELL, 2), start_height(size, element)
        courses.append(Course(Placement(x, y, z=z), vec(x, STRAIGHT_LENGTH, z or 0)[None], body_length(creature)))
    conditions = flooded(conditions, size, elements[0])
    if take_off:
        courses = [from_the_surface(course, size, conditions.water_level) for course in courses]
    land = Landscape.bare(Heightfield(np.zeros((3, 3)), CELL))  # The heights at its edges go on for ever.
    placed = [(creature, course.start) for creature, course in zip(creatures, courses, strict=True)]
    return CourseTrial(LandscapeSimulation(placed, land, conditions), courses, effort)


@dataclass(frozen=True)
class CraterScenarios:
    seed: int = 0
    conditions: Conditions = EARTH

    def __call__(self, creature: World, element: Element, seed: int, /) -> Scenario:
        land, conditions = load_crater(self.seed).land, self.conditions
        if element == "water" and conditions.water_level < EARTH.water_level:
            conditions = conditions.changed(water_level=EARTH.water_level)
        return Scenario(land, conditions, pick_course(land, conditions, creature, element, seed, TRAINING_WAYPOINTS))


def pick_course(
    land: Landscape,
    conditions: Conditions,
    creature: World,
    start: Element,
    seed: int,
    count: int = WAYPOINTS,
    apart: float = 0,
) -> Course:
    """A random course: a starting spot that suits `start`, and waypoints with a clear way between where possible.

    They are `apart` metres from each other, or by default a few body lengths.
    """
    rng, length, span = np.random.default_rng(seed), body_length(creature), wing_span(creature)
    spacing, radius = apart or length * (GIANT_SPACING if length > GIANT_LENGTH else SPACING), length
    size = creature[BODIES]["high"][0] - creature[BODIES]["low"][0]
    planar = bool(creature[BUILDS]["planar"][0])  # It cannot turn, so its course runs north or south.
    lowest, level = -math.inf, conditions.water_level
    if start == "air":
        spacing, radius = max(spacing, AIR_SPACING * span), max(length, AIR_REACH * span)
        lowest = max(level + CRUISING_HEIGHT, OVER_THE_RIM if spacing > ISLAND_RADIUS else ISLAND_TOP + CRUISING_HEIGHT)
    fits = _fit(land, level, start, size, lowest)

    def leg(point: Array, heading: float, slope: float, reach: float = 1.0) -> Array:
        """Points along one leg of a course, close enough together that no rock lies between two."""
        way = vec(-math.sin(heading), math.cos(heading), slope) * spacing * reach
        points: Array = point + np.linspace(0, 1, min(int(spacing * reach) + 2, 60))[:, None] * way
        if start == "land":
            points[:, 2] = land.ground.height_at(points[:, 0], points[:, 1])
        return points

    spot = None
    for _ in range(START_TRIES):
        x, y = rng.uniform(-1, 1, 2) * (RIM_RADIUS - 100 if start == "water" else ISLAND_RADIUS)
        floor, heading = float(land.ground.height_at(x, y)), rng.uniform(-math.pi, math.pi)
        heading = math.pi * round(heading / math.pi) if planar else heading
        here = vec(x, y, {"land": floor, "water": floor + (level - floor) * rng.random(), "air": lowest}[start])
        if math.hypot(x, y) < (RIM_RADIUS - 100 if start == "water" else ISLAND_RADIUS) and fits(here[None]):
            spot = here, heading
            if fits(leg(here, heading, 0)):
                break
    if spot is None and start == "water":
        raise InputError(f"With the water at {level:g} m, nowhere is deep enough for a body {size[2]:.3g} m high.")
    point, heading = spot or (vec(0, 0, float(land.ground.height_at(0.0, 0.0))), 0.0)
    height = _clear_of_the_bed(land, level, point, heading, size) if start == "water" else point[2]
    placement, points = Placement(point[0], point[1], heading, z=None if start == "land" else height), []
    for _ in range(count):
        turns, slopes = rng.uniform(-1, 1, (2, TRIES)) * np.array([[SHARPEST_TURN], [STEEPEST[start]]])
        slopes = np.maximum(slopes, (lowest - point[2]) / spacing + 1e-9)
        tries = [(heading + turn, slope) for turn, slope in zip(turns, slopes, strict=True)]
        tries += [(heading + turn, 0.0) for turn in np.linspace(-1, 1, TRIES + 1) * SHARPEST_TURN]
        tries = [(heading, slope) for _, slope in tries] if planar else tries
        inland = min(tries, key=lambda way: math.dist(point[:2] / spacing, (math.sin(way[0]), -math.cos(way[0]))))
        # There should be room to overshoot, and somewhere to go next.
        clear = (way for reach in (1.6, 1.0) for way in tries if fits(leg(point, *way, reach)))
        heading, slope = next(clear, (inland[0], 0.0))
        points.append(point := leg(point, heading, slope)[-1])
    return Course(placement, np.array(points), radius)


def _clear_of_the_bed(land: Landscape, level: float, point: Array, heading: float, size: Array) -> float:
    """A swimmer's height at `point`, raised so that no fin starts inside a slope, if the water is deep enough."""
    corners = np.array([(x, y, 0) for x in (-0.5, 0.5) for y in (-0.7, 0.7)]) * size @ about_z(heading).T + point
    clear = land.ground.height_at(corners[:, 0], corners[:, 1]).max() + 0.5 * size[2]
    return float(clear if point[2] < clear < level - size[2] else point[2])


def _fit(land: Landscape, level: float, start: Element, size: Array, lowest: float) -> Fit:
    """A test of whether points along a way suit a body of this size."""
    ground, room = land.ground, 0.6 * float(size[:2].max()) + 0.5

    def unobstructed(points: Array) -> bool:
        middle = (points[0] + points[-1]) / 2
        solids = land.solids_near(middle, math.dist(middle, points[0]) + room + size[2])
        solids = solids[solids["radius"] > 0.1 * size[2]]
        corners = solids["points"]
        middles = points[:, None] + vec(0, 0, size[2] / 2 * (start == "land"))
        gaps = np.abs(middles - solids["centre"]) - np.abs(corners).max(1, initial=0)
        return not (gaps < (room, room, size[2])).all(2).any()

    def fits(points: Array) -> bool:
        x, y, z = points.T
        floor, out = ground.height_at(x, y), np.hypot(x, y).max()
        if start == "air":
            return bool(out < RIM_RADIUS - 110 or (lowest >= OVER_THE_RIM and out < ground.half_width))
        if start == "water":
            margin = 0.7 * size[2] + 0.1 * size[1]
            submerged = ((floor + margin < z) & (z < level - margin)).all()
            return bool(submerged and out < RIM_RADIUS) and unobstructed(points)
        step = max(ground.cell, room)
        rises = [ground.height_at(x + a, y + b) - floor for a, b in ((step, 0), (-step, 0), (0, step), (0, -step))]
        dry = floor.min() > level + DRY or level > ISLAND_TOP
        return bool(dry and np.abs(rises).max() < CLIFF * step and out < 1.3 * ISLAND_RADIUS) and unobstructed(points)

    return fits
