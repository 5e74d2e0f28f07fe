"""Scoring one movement over one course. This is the work that training hands to other processes."""

import copy
import math
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Movement
from oe.control.mover import BUILDS
from oe.control.wiring import add_movement
from oe.core.elements import Element
from oe.core.world import World
from oe.geometry.frames import vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.rates import EFFICIENCY
from oe.search.objective import Objective, played
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.episode import TICKS_A_SECOND, Episode
from oe.tasks.scenarios import Scenario, ScenarioSource, slalom, straightened

Layout = Literal["course", "straight", "slalom"]
SHOVE_EVERY = 5.0  # in sqrt(h / g)


class EpisodeSpec(NamedTuple):
    body: Blueprint  # It is rigged once in each process, and `movement` is tried on that.
    movement: Movement
    scenario_for: ScenarioSource
    element: Element
    layout: Layout
    seed: int
    effort: float
    seconds: float
    shoving: float = 0.0  # It is shoved from all sides, ever harder, up to this in sqrt(g h) of speed.
    objective: Objective | None = None  # If there is one, its trial is run instead, and its score is the `speed`.


class EpisodeScore(NamedTuple):
    speed: float = 0.0  # m/s towards its waypoints, over all the time allowed. A fall ends the run.
    power: float = 0.0  # W of food, at rest and in work
    fell: bool = True
    lasted: float = 0.0  # The share of the time before that.
    waypoints: int = 0
    lean: float = 0.0  # The furthest that it tipped, in radians.


def score_episode(spec: EpisodeSpec) -> EpisodeScore:
    if spec.objective:
        trial = spec.objective.trial(spec.body.changed(movement=spec.movement), spec.seed)
        score = played(trial)
        return EpisodeScore(score, fell=trial.has_fallen, lasted=trial.simulation.time / spec.seconds)
    world = copy.copy(body_of(spec.body))
    add_movement(world, spec.movement)
    scenario = _scenario(spec.body, spec.scenario_for, spec.element, spec.layout, spec.seed)
    episode = Episode.solo(world, scenario, spec.effort)
    mover, ticks = episode.mover, max(round(spec.seconds * TICKS_A_SECOND), 1)
    time_scale, rng = math.sqrt(mover.build["hip_height"] / EARTH_GRAVITY), np.random.default_rng(spec.seed)
    pause, upright = math.ceil(SHOVE_EVERY * time_scale * TICKS_A_SECOND), 1.0
    try:
        for tick in episode.ticks(spec.seconds):
            upright = min(upright, float(mover.now["up"][2]))
            if spec.shoving and tick % pause == pause - 1:
                turn, speed = rng.random() * math.tau, spec.shoving * tick / ticks * EARTH_GRAVITY * time_scale
                push = vec(math.cos(turn), math.sin(turn), 0) * speed * mover.build["mass"]
                episode.simulation.rigs[0].tug(int(mover.build["trunk"]), push, np.zeros(3))
    except BlewUpError:
        return EpisodeScore()
    power, pilot = episode.vitals["basal"] + mover.energy["work"] / EFFICIENCY / episode.time, episode.pilot
    lasted, lean = min(episode.time / spec.seconds, 1), math.acos(max(upright, 0))
    return EpisodeScore(pilot.progress / spec.seconds, float(power), episode.is_down, lasted, pilot.reached, lean)


@lru_cache(maxsize=8)
def body_of(blueprint: Blueprint) -> World:
    world = rigged(blueprint, moving=False)
    world[BUILDS]["planar"] = blueprint.movement.planar
    return world


@lru_cache(maxsize=32)
def _scenario(body: Blueprint, scenario_for: ScenarioSource, element: Element, layout: Layout, seed: int) -> Scenario:
    scenario = scenario_for(body_of(body), element, seed)
    if layout == "slalom":
        return scenario._replace(course=slalom(scenario.course, body.movement.planar, seed))
    return scenario._replace(course=straightened(scenario.course)) if layout == "straight" else scenario
