"""What evolution selects for, and the trials that score it. Nothing here meshes or draws."""

import copy
import math
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number, option
from oe.body.components import LINKS
from oe.control.mover import mover_of
from oe.control.wiring import add_movement
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.world import World
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import EARTH, EARTH_GRAVITY, LOWEST_WATER, Conditions
from oe.habitat.landscape import Landscape
from oe.physiology.rates import EFFICIENCY
from oe.search.mutation.breeding import without_skills
from oe.search.objective import OBJECTIVE_UNIT, Objective, Watcher, played
from oe.search.training.scoring import body_of
from oe.sim.placement import Placement
from oe.tasks.autopilot import Course
from oe.tasks.episode import TICKS_A_SECOND, Episode
from oe.tasks.scenarios import PracticeGround, Scenario

Goal = Literal["run", "swim", "fly", "jump", "climb", "economy"]
UNITS: dict[Goal, str] = {"run": "m/s", "swim": "m/s", "fly": "m/s", "jump": "m", "climb": "m/s", "economy": "m/kJ"}
ELEMENT_GOALS: dict[Element, Goal] = {"land": "run", "water": "swim", "air": "fly"}
# How a score grows with size alone, as a power of length. A larger or taller body than its ancestor is divided by that.
SCALING: dict[Goal, float] = {"run": 0.5, "swim": 1.0, "fly": 0.5, "jump": 1.1, "climb": 0.5, "economy": 0.5}
# A trial's length, in units of sqrt(h / g).
DURATIONS: dict[Goal, float] = {"run": 36, "swim": 18, "fly": 40, "jump": 18, "climb": 27, "economy": 27}
RUN_UP, FALLEN = 0.25, 0.2  # The share of a trial that does not count, and what is left of a score after a fall.
RUNNING_ROOM = 3.0  # Waypoints are this many times as far apart for a run, or the corners alone would set its speed.
TURNS, STEEPEST, GLIDE = 0.7, 0.9, 10.0  # radians in a course; the hill's slope; and what lost height costs a flyer


class EvolutionConfig(Record, frozen=True, kw_only=True):
    goal: Annotated[Goal, option("Goal", "What the fittest do best.")] = "run"
    population: Annotated[int, number("Population", "", 2, 1000, "How many offspring each generation has.")] = 32
    seed: Annotated[int, number("Seed", "", 0, 999_999, "The same seed gives the same run.")] = 0
    conditions: Conditions = EARTH
    dry_land: float = 15.0  # The height of the crater's highest ground. Water above it drowns every course.
    challenge: str = ""  # The id of an Objective, which then scores the run. The goal only says how it is shown.

    @property
    def unit(self) -> str:
        return OBJECTIVE_UNIT if self.challenge else UNITS[self.goal]

    def aimed_at(self, objective: Objective) -> Self:
        return self.changed(challenge=objective.id, goal=ELEMENT_GOALS[objective.element])

    @property
    def element(self) -> Element:
        return "water" if self.goal == "swim" else "air" if self.goal == "fly" else "land"


class AncestorSize(NamedTuple):
    """The ancestor's measurements. Courses are sized by these, so that all descendants meet the same ones."""

    size: float
    length: float
    hip_height: float
    mass: float

    @classmethod
    def of(cls, blueprint: Blueprint) -> Self:
        mover = mover_of(body_of(without_skills(blueprint)))
        return cls(*(float(mover.build[name]) for name in cls._fields))


class GoalTrial:
    """A Trial of one of OE's own goals."""

    def __init__(
        self,
        blueprint: Blueprint,
        config: EvolutionConfig,
        ancestor_size: AncestorSize,
        course: int,
        refinement: int = 1,
    ) -> None:
        self.body, self._config, self._ancestor_size = body_of(without_skills(blueprint)), config, ancestor_size
        world: World = copy.copy(self.body)
        add_movement(world, blueprint.movement)
        scenario = make_scenario(config, ancestor_size, blueprint.movement.planar, course)
        self._episode = episode = Episode.solo(world, scenario, float(config.goal != "economy"), refinement=refinement)
        self.simulation = episode.simulation
        self.mover = episode.mover
        self._life = episode.vitals
        self.pilot = episode.pilot
        duration = DURATIONS[config.goal] * math.sqrt(ancestor_size.hip_height / EARTH_GRAVITY)
        self.ticks = max(round(duration * TICKS_A_SECOND), 8)
        self.ticks_done, self._marked, self._highest = 0, self._readings(), 0.0
        self._prompt_jump()

    @property
    def has_fallen(self) -> bool:
        return self._episode.is_down

    @property
    def is_over(self) -> bool:
        return self.ticks_done >= self.ticks or self.has_fallen

    def tick(self) -> None:
        self._episode.tick()
        self.ticks_done += 1
        self._prompt_jump()
        if self.ticks_done <= RUN_UP * self.ticks:
            self._marked = self._readings()
        elif self._config.goal == "jump":  # Neither rearing up nor tucking its legs in is a jump.
            self._highest = max(self._highest, (self._readings() - self._marked)[1:3].min())

    @property
    def score(self) -> float:
        goal, mover, ancestor_size = self._config.goal, self.mover, self._ancestor_size
        way, rise, _, work = (self._readings() - self._marked).tolist()
        seconds = (self.ticks - int(RUN_UP * self.ticks)) / TICKS_A_SECOND
        toppled = float(mover.build["size"]) * self.has_fallen  # So far, falling over could have taken it.
        heavier, speed = float(mover.build["mass"]) / ancestor_size.mass, max(way - toppled, 0) / seconds
        value = {
            "fly": speed * math.exp(GLIDE * min(rise, 0) / (abs(way) + 1e-9)),
            "jump": self._highest * (not self.has_fallen),
            "climb": max(rise - toppled, 0) / seconds,
            "economy": 1e3 * speed / (self._life["basal"] + work / EFFICIENCY / seconds) * min(heavier, 1),
        }.get(goal, speed)
        taller = float(mover.build["hip_height"]) / ancestor_size.hip_height if self._config.element == "land" else 1.0
        return float(value * FALLEN**self.has_fallen / max(1, taller, heavier ** (1 / 3)) ** SCALING[goal])

    def _readings(self) -> np.ndarray:
        lowest = self.simulation.world[LINKS]["pose"][:, 3, 2].min()
        return np.array((self.pilot.progress, self.mover.now["centre"][2], lowest, self.mover.energy["work"]))

    def _prompt_jump(self) -> None:
        if self._config.goal == "jump":
            self.mover.controls["forward"] = self.mover.controls["turn"] = 0
            self.mover.controls["rise"] = self.ticks_done >= RUN_UP * self.ticks and (
                self.ticks_done < 0.4 * self.ticks
            )


def score(
    blueprint: Blueprint,
    config: EvolutionConfig,
    ancestor_size: AncestorSize,
    course: int,
    refinement: int = 1,
    watch: Watcher | None = None,
) -> float:
    return played(GoalTrial(blueprint, config, ancestor_size, course, refinement), watch)


@lru_cache(maxsize=8)
def make_scenario(config: EvolutionConfig, ancestor_size: AncestorSize, planar: bool, course: int) -> Scenario:
    """Open, rolling ground under the crater's air and gravity. Its floor is the island's top, or the bed of the sea."""
    ground = PracticeGround(config.conditions, TURNS)
    found = ground.make_scenario(ancestor_size.size, ancestor_size.length, planar, config.element, course)
    level = config.conditions.water_level
    if config.goal == "swim":
        depth = min(level - LOWEST_WATER, found.conditions.water_level)
        if depth < 2 * ancestor_size.hip_height + 0.1 * ancestor_size.size:
            raise InputError(f"With the water at {level:g} m, the crater is too dry to swim in.")
        way = found.course._replace(start=found.course.start._replace(z=depth / 2))
        way = way._replace(waypoints=way.waypoints * (1, 1, 0) + (0, 0, depth / 2))
        return Scenario(found.land, config.conditions.changed(water_level=depth), way)
    drowned = level > config.dry_land and config.element == "land"
    water_level = level - config.dry_land if drowned else LOWEST_WATER
    found = found._replace(conditions=config.conditions.changed(water_level=water_level))
    if config.goal == "run":
        start, waypoints = (*found.course.start[:2], 0), found.course.waypoints
        found = found._replace(course=found.course._replace(waypoints=start + (waypoints - start) * RUNNING_ROOM))
    return _hill(found, ancestor_size.size) if config.goal == "climb" else found


def _hill(level: Scenario, size: float) -> Scenario:
    """The level course turned into a hill that steepens from the start, so that each body climbs as high as it can."""
    ground, start = level.land.ground, level.course.start
    ahead = np.maximum((np.arange(len(ground.heights)) - len(ground.heights) // 2) * ground.cell - start.y, 0)
    rise = np.cumsum(STEEPEST * (1 - np.exp(-ahead / (8 * size)))) * ground.cell
    way = Course(Placement(start.x, start.y), np.array([(start.x, start.y + 100 * size, 0.0)]), size)
    return Scenario(Landscape.bare(Heightfield(ground.heights + rise, ground.cell)), level.conditions, way)
