"""The card's trials: short runs in Bullet with no assist, each of which gives a speed or a cause of failure."""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from statistics import mode
from typing import NamedTuple

import numpy as np

from oe.analysis.card import Card, breathes, is_hand_driven, report_card
from oe.analysis.sprint import RUNNING_LIMITS, Sprint, endurance, why_it_walks
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.gaits import GAIT_NAMES
from oe.body.components import BONES
from oe.checkup import causes
from oe.checkup.causes import Cause, Fault
from oe.checkup.hillside import Hillside
from oe.checkup.strain import StrainRecord
from oe.control.components import FLIGHTS, FLYING, GROUNDED, NO_LIMIT, SWIMMING, SWING
from oe.control.mover import mover_of
from oe.habitat.conditions import DRY, EARTH_GRAVITY, Conditions
from oe.physiology.vitals import living_body
from oe.sim.landscape import LandscapeSimulation
from oe.sim.simulation import BlewUpError
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import time_allowed
from oe.tasks.episode import TICKS_A_SECOND, Episode
from oe.tasks.scenarios import PracticeGround, Scenario, from_the_surface, straightened

COURSES = 3  # on the hillside, each with a seed of its own
# Durations, in sqrt(h / g). On land h is the height of the hips, and in water and air the body's size.
COURSE_TIME, STANDING_TIME, SPRINT_TIME, RISING_TIME, STAYING_UP, SWIM_TIME, FLIGHT_TIME = 200, 50, 45, 100, 8, 30, 40
TAKE_OFF_TIME = 32
BEST_STRETCH = 10  # Top speed is the best mean over this long, in the same unit: 3 s for hips 0.9 m high.
LEAST_STROKES = 20  # A slow swimmer is given these to get under way.
LEAST_HEADWAY = 10.0  # body lengths, in the time allowed for a course. Its first two waypoints take about 9.
GIANT_LENGTH, GIANT_HEADWAY = 30.0, 3.0  # metres, and the same for a longer body, whose waypoints are nearer
WALKING_ENDURANCE = 300.0  # seconds. One that would be spent sooner is said to tire.
MOST_CREEP = 0.5  # body sizes, in the standing trial
STEEPEST_SINKING = {"swim": 0.25, "fly": 0.05}  # height lost, against the distance covered
EASING_OFF, TIRED = 0.95, 0.6  # Reserves: below which a flyer begins to slow, and at which it has done so.
LEAST_KEPT = 0.45  # With less than this it has had to glide, or has nothing to spare for a climb.
CLIFF_HEIGHT = 75.0  # metres, as the crater's rim
ON_ITS_BELLY = 0.8  # the cosine of its lean


class Task(Enum):
    """What a trial asks of a body. The value ends a sentence: "It falls as it walks"."""

    WALK = "as it walks"
    STAND = "as it stands on a slope"
    SPRINT = "as it sprints"
    GET_UP = "as it gets up"
    CRAWL = "as it crawls"
    SWIM = "as it swims"
    FLY = "as it flies"
    TAKE_OFF = "as it takes off"
    DROP = "as it drops from a cliff"


IN_THE_AIR = (Task.FLY, Task.TAKE_OFF, Task.DROP)
WAYS = {Task.CRAWL: "crawl", Task.SWIM: "swim", **dict.fromkeys(IN_THE_AIR, "fly")}  # The rest are a walker's.
ON_THE_HILLSIDE = (Task.WALK, Task.CRAWL)
AFTER_WALKING = (Task.STAND, Task.SPRINT, Task.GET_UP)


class Outcome(NamedTuple):
    passed: bool  # One that passes may still have a cause for concern, such as a torn muscle.
    speed: float = 0.0  # m/s
    trouble: str = ""  # What went wrong, as a sentence.
    cause: Cause | None = None
    done: float = 1.0  # How near it came to passing, from 0 to 1.
    easy_speed: float = 0.0  # m/s on easy ground, if it failed on the hillside but not there
    sprint: Sprint | None = None

    @property
    def is_able(self) -> bool:
        """Whether the card may say that the creature can move this way."""
        return self.passed or self.easy_speed > 0


class Subject:
    """A body that is rigged for its trials."""

    def __init__(self, blueprint: Blueprint, conditions: Conditions) -> None:
        self.blueprint, self.conditions = blueprint, conditions.changed(water_level=DRY.water_level)
        self.systems = living_body(blueprint)
        self.world = self.systems.world
        self.mover, self.length = mover_of(self.world), body_length(self.world)
        self.level_ground = PracticeGround(self.conditions, bumps=0.0)
        self.steers = not (self.mover.build["planar"] or is_hand_driven(blueprint))

    @cached_property
    def card(self) -> Card:
        """Its report card, without trials."""
        return report_card(self.blueprint, self.conditions)

    @property
    def least_speed(self) -> float:
        headway = GIANT_HEADWAY if self.length > GIANT_LENGTH else LEAST_HEADWAY
        return headway * self.length / time_allowed(self.length)

    def seconds(self, beats: float, measure: str = "hip_height") -> float:
        return min(beats * math.sqrt(self.mover.build[measure] / EARTH_GRAVITY), time_allowed(self.length))


def run_trials(subject: Subject) -> dict[Task, Outcome]:
    """Run each trial that suits the body. Standing, sprinting and getting up follow only a walk that passes."""
    outcomes = run_land_trials(subject)
    outcomes[Task.SWIM] = run_trial(subject, Task.SWIM)
    if subject.mover.build["winged"]:
        outcomes |= {task: run_trial(subject, task) for task in (Task.FLY, Task.TAKE_OFF)}
    return outcomes


def run_land_trials(subject: Subject) -> dict[Task, Outcome]:
    first = Task.WALK if subject.mover.build["leg_count"] else Task.CRAWL
    outcomes = {first: retry_on_easy_ground(subject, first, run_trial(subject, first))}
    if first == Task.WALK and outcomes[first].passed and subject.steers:
        outcomes |= {task: run_trial(subject, task) for task in AFTER_WALKING}
    return outcomes


def retry_on_easy_ground(subject: Subject, task: Task, outcome: Outcome) -> Outcome:
    """The hillside is harder than most ground, so a body that fails there may still be able to walk or crawl."""
    if outcome.passed or task not in ON_THE_HILLSIDE or not subject.steers:
        return outcome
    easy = run_trial(subject, task, seeds=[0], easy=True)
    if not easy.passed:
        return outcome
    trouble = f"It can {WAYS.get(task, 'walk')} on easy ground, but on a rough slope {outcome.trouble.lower()}"
    return outcome._replace(trouble=trouble.replace(f" {task.value}", ""), easy_speed=easy.speed)


def run_trial(subject: Subject, task: Task, seeds: Sequence[int] = range(COURSES), easy: bool = False) -> Outcome:
    """A walk or a crawl follows one course for each of `seeds`, on the hillside or on `easy` ground."""
    try:
        if task in ON_THE_HILLSIDE:
            return _follow_courses(subject, task, Hillside(subject.conditions, easy), seeds)
        return _TRIALS[task](subject)
    except BlewUpError:
        spine = int(subject.world[BONES]["part"][0])
        cause = Cause(Fault.BLEW_UP, "This body is too extreme for the physics.", spine)
        return Outcome(False, 0.0, f"It flies apart {task.value}.", cause, 0.0)


class CheckupEpisode(Episode):
    """One body on one course. Where it cannot breathe, which the card says already, its needs are off."""

    def __init__(self, subject: Subject, task: Task, scenario: Scenario, effort: float = 0.0) -> None:
        simulation = LandscapeSimulation([(subject.world, scenario.course.start)], scenario.land, scenario.conditions)
        super().__init__(simulation, [scenario.course], effort, steered=task not in (Task.STAND, Task.GET_UP))
        self.task, self.way, self.strain = task, WAYS.get(task, "walk"), StrainRecord(subject.world, simulation)
        in_air, in_water = (breathes(subject.systems, scenario.conditions, wet) for wet in (False, True))
        simulation.set_needs(in_air or (in_water and task == Task.SWIM))

    def tick(self) -> None:
        super().tick()
        self.strain.record(1 / TICKS_A_SECOND)

    def go(self, seconds: float) -> float:
        """Run until the time is up or the body is down. Returns its speed towards its waypoints."""
        progress, seconds = self.pilot.progress, math.ceil(seconds * TICKS_A_SECOND) / TICKS_A_SECOND
        self.play(seconds)
        return (self.pilot.progress - progress) / seconds

    def tires_within(self, seconds: float) -> bool:
        """Whether the body's reserve would be gone within `seconds`, at the rate so far."""
        return bool((1 - self.mover.energy["reserve"]) * seconds > 0.9 * self.simulation.time)

    def fall_outcome(self, done: float) -> Outcome:
        if cause := causes.cause_of_death(self.strain):
            return Outcome(False, 0.0, f"It dies {self.task.value}.", cause, done)
        if self.way in ("walk", "crawl"):
            return Outcome(False, 0.0, f"It falls {self.task.value}.", causes.cause_of_fall(self.strain), done)
        return self.failure("It cannot stay in the air." if self.way == "fly" else "It cannot stay afloat.", done)

    def failure(self, trouble: str, done: float) -> Outcome:
        return Outcome(False, 0.0, trouble, causes.cause_of_slowness(self.strain, self.way), done)

    def success(self, speed: float = 0.0) -> Outcome:
        hurt = causes.injury(self.strain)
        if hurt is None:
            return Outcome(True, speed)
        return Outcome(hurt.fault == Fault.TORN_MUSCLE, speed, f"It is hurt {self.task.value}.", hurt, 0.9)


def _follow_courses(subject: Subject, task: Task, hillside: Hillside, seeds: Sequence[int]) -> Outcome:
    """A body that the autopilot cannot steer goes straight ahead on the level instead."""
    scenario_for = hillside if subject.steers else subject.level_ground
    seconds, outcomes = subject.seconds(COURSE_TIME), list[Outcome]()
    for seed in seeds if subject.steers else [0]:
        run = CheckupEpisode(subject, task, scenario_for(subject.world, "land", seed))
        speed = run.go(seconds)
        if run.is_down:
            return run.fall_outcome((len(outcomes) + run.simulation.time / seconds) / len(seeds))
        if speed < subject.least_speed:
            done = (len(outcomes) + max(speed, 0) / subject.least_speed) / len(seeds)
            return run.failure(f"It barely gets anywhere {task.value}.", done)
        outcome = run.success(speed)
        if not outcome.cause and run.tires_within(WALKING_ENDURANCE):
            outcome = Outcome(True, speed, f"It tires out {task.value}.", causes.cause_of_tiring(run.strain), 0.9)
        outcomes.append(outcome)
    worst = min(outcomes, key=lambda outcome: (outcome.passed, outcome.done))
    return worst._replace(speed=sum(outcome.speed for outcome in outcomes) / len(outcomes))


def _stand(subject: Subject) -> Outcome:
    run = CheckupEpisode(subject, Task.STAND, Hillside(subject.conditions)(subject.world, "land", 0))
    start, seconds = run.mover.now["centre"][:2].copy(), subject.seconds(STANDING_TIME)
    run.go(seconds)
    if run.is_down:
        return run.fall_outcome(run.simulation.time / seconds / 2)
    creep = math.dist(start, run.mover.now["centre"][:2]) / (MOST_CREEP * run.mover.build["size"])
    if creep > 1:
        cause = causes.cause_of_creeping(run.strain)
        return Outcome(False, 0.0, "It cannot stand still on a slope.", cause, 0.5 + 0.5 / creep)
    return run.success()


def _sprint(subject: Subject) -> Outcome:
    run = CheckupEpisode(subject, Task.SPRINT, subject.level_ground(subject.world, "land", 0), effort=1.0)
    seconds, mover = subject.seconds(SPRINT_TIME), run.mover
    readings = [(run.pilot.progress, float(mover.energy["work"]), mover.status.copy()) for _ in run.ticks(seconds)]
    if run.is_down:
        return run.fall_outcome(run.time / seconds)
    places, works, states = map(np.array, zip(*readings, strict=True))
    span = max(round(len(places) * BEST_STRETCH / SPRINT_TIME), 1)
    first = int(np.argmax(places[span:] - places[:-span]))
    speed, power = (float(of[first + span] - of[first]) * len(of) / span / run.time for of in (places, works))
    best = states[first : first + span + 1]
    if best["running"].any():
        # With no strain felt, it has reached the most that it asks of its legs, which their swing sets.
        limit = RUNNING_LIMITS[mode(best["limit"][best["limit"] != NO_LIMIT].tolist() or [SWING])]
    else:
        limit = why_it_walks(subject.world, subject.blueprint.movement)
    lasts = endurance(subject.world, power, float(mover.energy["sustained"]))
    sprint = Sprint(speed, lasts, GAIT_NAMES[mode(best["gait"].tolist())], limit, measured=True)
    return run.success(speed)._replace(sprint=sprint)


def _get_up(subject: Subject) -> Outcome:
    scenario = subject.level_ground(subject.world, "land", 0)
    on_its_side = scenario.course._replace(start=scenario.course.start._replace(roll=math.pi / 2))
    run, fell_at, upright = CheckupEpisode(subject, Task.GET_UP, scenario._replace(course=on_its_side)), 0.0, 0.0
    while run.simulation.time - fell_at < subject.seconds(STAYING_UP):
        run.tick()
        upright = max(upright, float(run.mover.now["up"][2]))
        if run.mover.status["fallen"]:
            fell_at = run.simulation.time
        if fell_at > subject.seconds(RISING_TIME):
            cause = causes.cause_of_staying_down(run.strain, upright > ON_ITS_BELLY)
            return Outcome(False, 0.0, "Once it is down, it cannot get up.", cause, upright / 2)
    return run.success()


def _swim(subject: Subject) -> Outcome:
    """Swim straight ahead, at the surface if the body needs air and is no diver."""
    scenario = subject.level_ground(subject.world, "water", 0)
    if not (subject.systems.is_diver or breathes(subject.systems, subject.conditions, wet=True)):
        start = scenario.course.start._replace(z=scenario.conditions.water_level - 0.1 * subject.mover.build["size"])
        scenario = scenario._replace(course=scenario.course._replace(start=start))
    run = CheckupEpisode(subject, Task.SWIM, scenario._replace(course=straightened(scenario.course)))
    strokes = min(LEAST_STROKES / max(subject.mover.build["stroke_rate"], 1e-9), time_allowed(subject.length))
    speed, sinks = _cruise(run, max(subject.seconds(SWIM_TIME, "size"), float(strokes)))
    if run.is_down:
        return run.fall_outcome(0.0)
    if sinks or run.mover.status["mode"] != SWIMMING:
        return run.failure("It sinks.", 0.0)
    if speed < subject.least_speed:
        return run.failure("It barely gets anywhere as it swims.", max(speed, 0) / subject.least_speed)
    return run.success(speed)


def _fly(subject: Subject) -> Outcome:
    scenario, seconds = subject.level_ground(subject.world, "air", 0), subject.seconds(FLIGHT_TIME, "size")
    run = CheckupEpisode(subject, Task.FLY, scenario._replace(course=straightened(scenario.course)))
    speed, sinks = _cruise(run, seconds)
    if run.is_down:
        return run.fall_outcome(run.simulation.time / seconds / 2)
    done = 0.5 + max(float(run.mover.energy["reserve"]), 0) / 2
    if run.mover.energy["reserve"] < EASING_OFF and _tires_at_its_thriftiest(run, seconds):
        cause = causes.cause_in_build(run.strain, "fly") or causes.cause_of_tiring(run.strain)
        return Outcome(False, 0.0, "It is soon spent in the air.", cause, done)
    if sinks or speed < subject.least_speed:
        return run.failure("It cannot stay in the air.", done / 2)
    return run.success(speed)


def _tires_at_its_thriftiest(run: CheckupEpisode, seconds: float) -> bool:
    """A tired flyer slows to the speed that takes the least power. Whether its reserve still falls then."""
    energy = run.mover.energy
    energy["reserve"] = TIRED
    reserves = [float(energy["reserve"]) for _ in run.ticks(seconds)]
    return run.is_down or min(reserves) < LEAST_KEPT or reserves[-1] < reserves[len(reserves) // 2]


def _take_off(subject: Subject) -> Outcome:
    scenario = subject.level_ground(subject.world, "land", 0)
    course = from_the_surface(straightened(scenario.course), subject.mover.build["size"])
    run = CheckupEpisode(subject, Task.TAKE_OFF, scenario._replace(course=course))
    return _get_under_way(run, subject, "It cannot take off from level ground.")


def _drop(subject: Subject) -> Outcome:
    """Start from rest in the air, as after a step off a cliff."""
    scenario = subject.level_ground(subject.world, "air", 0)
    start = scenario.course.start._replace(z=CLIFF_HEIGHT, launched=False)
    course = straightened(scenario.course._replace(start=start))
    return _get_under_way(CheckupEpisode(subject, Task.DROP, scenario._replace(course=course)), subject, "It falls.")


def _get_under_way(run: CheckupEpisode, subject: Subject, trouble: str) -> Outcome:
    """A pass is to be in the air and up to speed at the end, with no fall and no second try."""
    flight, fastest = run.simulation.world[FLIGHTS][0], 0.0
    seconds = TAKE_OFF_TIME * math.sqrt(subject.mover.build["size"] / run.simulation.medium["felt_gravity"][0])
    for _ in run.ticks(seconds):
        fastest = max(fastest, math.hypot(*run.mover.now["velocity"]) / (flight["cruise"] + 1e-9))
        if flight["stopping"]:
            break
    aloft = run.mover.status["mode"] == FLYING and run.mover.status["take_off"] == GROUNDED
    if aloft and not run.is_down and (flight["buzzes"] or flight["slowness"] < 0.5):
        return run.success()
    cause = causes.cause_in_build(run.strain, "fly") or causes.cause_of_staying_grounded(run.strain)
    return Outcome(False, 0.0, trouble, cause, min(fastest, 0.9))


def _cruise(run: CheckupEpisode, seconds: float) -> tuple[float, bool]:
    """The body's speed in the second half of the time, and whether it was losing height."""
    run.go(seconds / 2)
    height = float(run.mover.now["centre"][2])
    speed = run.go(seconds / 2)
    lost = height - run.mover.now["centre"][2]
    return speed, bool(lost > max(STEEPEST_SINKING[run.way] * speed * seconds / 2, run.mover.build["size"] / 2))


_TRIALS: dict[Task, Callable[[Subject], Outcome]] = {
    Task.STAND: _stand,
    Task.SPRINT: _sprint,
    Task.GET_UP: _get_up,
    Task.SWIM: _swim,
    Task.FLY: _fly,
    Task.TAKE_OFF: _take_off,
    Task.DROP: _drop,
}
