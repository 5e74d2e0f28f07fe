"""Measuring a body's speeds and power in Bullet, and recording its gestures and one cycle of each of its gaits."""

import copy
import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.body.report import report
from oe.control.components import ACTUATORS, HABITS, STEPS
from oe.control.gesture.fitting import enliven
from oe.control.gesture.tables import GESTURERS
from oe.control.mover import Mover, mover_of
from oe.control.run.tables import RUNNERS, STRIDES
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, ELEMENTS, LAND, WATER
from oe.core.world import World
from oe.geometry.frames import vec, wrap_angle
from oe.habitat.conditions import DRY, EARTH_GRAVITY, Conditions
from oe.sim.controls import EASY_RUN
from oe.sim.gesturing import GestureState, gesture_state
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.episode import TICKS_A_SECOND, Episode
from oe.tasks.gesture_trials import GestureRecorder, RecordedGestures
from oe.tasks.scenarios import PracticeGround, straightened
from oe.tasks.strike_trials import RecordedStrikes, record_strikes

IDLE, CRUISE, JOG, SPRINT = range(4)  # The efforts of the last three are 0, EASY_RUN and 1, unless it then falls.
FRAMES = 12
SETTLING, LAP, TURNING, FALLING = 5.0, 9.0, 7.0, 9.0  # in sqrt(h / g)
LIMPING, TUMBLING = 5.0, 4  # To get into a limp; and of a death, the part that is kept frame by frame. Likewise.
CRAWLING_ENOUGH = 0.3  # A legless body that crawls at this share of its swimming speed has gestures on land.
RUN_UP = 10.0  # How much longer legs take to settle at full effort, in the same unit.
GAINING, MOST_LAPS = 1.04, 6  # It is not yet up to speed while a lap is this many times as fast as the last.
EASING_OFF, MOST_TRIES = 0.85, 3  # After a fall, it tries this share of the speed that it had reached.


class GaitFrame(NamedTuple):
    """A moment of a gait, from which a simulation can go on. Places are from the standing centre of mass."""

    poses: Array  # as the links' `pose` column
    speeds: Array  # as `BulletRig.speeds`
    mover: Mover
    steps: Table
    runner: Table
    strides: Table
    braced: Array
    furls: Array
    gesturing: GestureState | None


class RecordedGait(NamedTuple):
    speed: float  # m/s
    power: float  # W of work
    rate: float  # cycles a second
    frames: tuple[GaitFrame, ...]
    effort: float = 1.0  # The most that it may be asked for in this gait. Less than all, if more made it fall.


class LocomotionProfile(NamedTuple):
    gaits: tuple[tuple[RecordedGait, ...], ...]  # by LAND, WATER and AIR, and then by IDLE, CRUISE, JOG and SPRINT
    turning: tuple[float, ...]  # rad/s in each element
    dying: tuple[GaitFrame, ...]  # evenly spaced, from standing to lying still
    gestures: RecordedGestures[GaitFrame] | None = None  # A machine has none, and nor has a fish.
    limping: RecordedGait | None = None  # Its walk, as lame as can be.
    strikes: RecordedStrikes[GaitFrame] | None = None  # A body has these if it has gestures.

    @property
    def dead(self) -> GaitFrame:
        return self.dying[-1]


class ProfileJob(NamedTuple):
    body: Blueprint
    conditions: Conditions  # Only gravity and air count.

    @staticmethod
    def of(body: Blueprint, conditions: Conditions, winged: bool) -> "ProfileJob":
        return ProfileJob(body, DRY.changed(gravity=conditions.gravity, air=conditions.air if winged else DRY.air))


def measure_profile(job: ProfileJob) -> LocomotionProfile:
    world = rigged(job.body)
    return measure_gestures(job, world, measure_gaits(job, world))


def measure_gaits(job: ProfileJob, world: World) -> LocomotionProfile:
    """Record a body's gaits. Its speeds are 0 in an element where it cannot move, or where the physics blows up."""
    mover, can = mover_of(world), report(world, job.conditions).can
    resting = RecordedGait(0.0, 0.0, 0.0, (GaitRecorder(world, job.conditions, LAND).frame(),))
    able = (True, can.swim, bool(mover.build["winged"]) and can.fly)
    home = LAND if mover.build["leg_count"] or not can.swim else WATER
    gaits, turning = [(resting,) * 4] * 3, [0.0] * 3
    for element in (element for element in (LAND, WATER, AIR) if able[element]):
        try:
            recorder = GaitRecorder(world, job.conditions, element)
            idle = resting if element == AIR else recorder.idle()
            cruise, turning[element] = recorder.gait(0.0), recorder.turn()
            hurries = element == home or (element == LAND and can.crawl)
            hurried = _hurried(GaitRecorder(world, job.conditions, element), cruise) if hurries else (cruise, cruise)
            gaits[element] = (cruise if element == AIR else idle, cruise, *hurried)
        except BlewUpError:
            continue
    return LocomotionProfile(tuple(gaits), tuple(turning), resting.frames)


def measure_paces(job: ProfileJob) -> Array:
    """A body's speeds and then its powers, by element and then from CRUISE to SPRINT."""
    gaits = measure_gaits(job, rigged(job.body)).gaits
    return np.array([[(gait.speed, gait.power) for gait in paces[CRUISE:]] for paces in gaits]).transpose(2, 0, 1)


def measure_gestures(job: ProfileJob, world: World, profile: LocomotionProfile) -> LocomotionProfile:
    """Add a body's gestures, its limp and its death. One simulation serves for all, from the same standing start."""
    ashore = mover_of(world).build["leg_count"] or profile.gaits[LAND][CRUISE].speed > CRAWLING_ENOUGH * (
        profile.gaits[WATER][CRUISE].speed
    )
    world = enliven(copy.copy(world), job.body) if ashore else world
    try:
        recorder, gestures, limping = GaitRecorder(world, job.conditions, LAND), None, None
        if len(world[GESTURERS]):
            gestures = recorder.gestures()
            profile = profile._replace(strikes=record_strikes(recorder.simulation, recorder.frame))
            limping = recorder.limp(profile.gaits[LAND][CRUISE]) if recorder.is_on_foot else None
        return profile._replace(gestures=gestures, limping=limping, dying=recorder.collapse())
    except BlewUpError:
        return profile


def _hurried(recorder: "GaitRecorder", cruise: RecordedGait) -> tuple[RecordedGait, RecordedGait]:
    """The jog and the sprint. One that is no faster than the pace before is replaced by that pace."""

    def tried(effort: float, slower: RecordedGait) -> RecordedGait:
        if not (gait := recorder.held_gait(effort)):
            return slower._replace(effort=0.0 if slower is cruise else EASY_RUN)
        return gait if gait.speed > slower.speed else slower._replace(effort=gait.effort)

    if recorder.is_on_foot:
        jog = tried(EASY_RUN, cruise)
        return jog, tried(1.0, jog) if jog.effort == 1 else jog
    sprint = tried(1.0, cruise)  # Only legs change their gait, so the figures of any other jog lie between.
    speed, power, rate = (slow + (fast - slow) * EASY_RUN for slow, fast in zip(cruise[:3], sprint[:3], strict=True))
    return RecordedGait(speed, power, rate, cruise.frames), sprint


class GaitRecorder:
    """Runs one body by itself, on the level, in one element."""

    def __init__(self, world: World, conditions: Conditions, element: int) -> None:
        scenario = PracticeGround(conditions, bumps=0.0)(world, ELEMENTS[element], 0)
        self._episode = Episode.solo(world, scenario._replace(course=straightened(scenario.course)), steered=False)
        self.simulation, self._pilot, self._element = self._episode.simulation, self._episode.pilot, element
        self.simulation.set_needs(False)
        self.mover = mover = self._episode.mover
        stride = mover.build["hip_height"] if mover.build["leg_count"] and element != AIR else mover.build["size"]
        self._time_scale = math.sqrt(stride / EARTH_GRAVITY)
        self.is_on_foot = bool(mover.build["leg_count"]) and element == LAND
        self._stand_height = float(mover.build["stand_height"])  # A crouch lowers the build's own.
        self._fastest = 0.0  # m/s, in the last `measure`
        self._filmed: dict[float, GaitFrame] | None = None  # by time, while it is filming
        self.simulation.add_system("read back", self._keep_frame)

    def frame(self) -> GaitFrame:
        world, mover = self.simulation.world, self.mover
        poses, (x, y, z) = world[LINKS]["pose"].copy(), mover.now["centre"]
        poses[:, 3, :3] -= vec(x, y, self._stand_height if self._element == LAND else z)
        tables = world[STEPS], world[RUNNERS], world[STRIDES], world[HABITS]["braced"], world[LINKS]["furl"]
        copies = (table.copy() for table in tables)
        speeds, rows = self.simulation.rigs[0].speeds(), self.simulation.movers.copy().of(0)
        steps, runner, strides, braced, furls = copies
        return GaitFrame(poses, speeds, rows, steps, runner, strides, braced, furls, gesture_state(world))

    def idle(self) -> RecordedGait:
        self._episode.coast(3 * self._time_scale)
        return RecordedGait(0.0, 0.0, 0.0, (self.frame(),))

    def gestures(self) -> RecordedGestures[GaitFrame]:
        """For a body that has been enlivened."""
        return GestureRecorder(self._episode, self.frame).record()

    def limp(self, walk: RecordedGait) -> RecordedGait | None:
        """For a body that has been enlivened, and is left as it was. One that falls has no limp to record."""
        creature = self.simulation.creatures[0]
        before = creature.get_state()
        if not walk.rate:
            return None
        self.simulation.world[GESTURERS]["lameness"], self.mover.controls["forward"] = 1, 1
        self._episode.coast(LIMPING * self._time_scale)
        frames, fell = self._cycle(1 / walk.rate), self.mover.status["fallen"]
        creature.set_state(before)
        return None if fell else walk._replace(frames=frames)

    def collapse(self) -> tuple[GaitFrame, ...]:
        """A body's fall as it dies. The trunk is tipped over, since a limp walker would only sit down."""
        mover, frames = self.mover, [self.frame()]
        mover.controls["limp"] = True
        for _ in range(round(self._time_scale * TICKS_A_SECOND) + 1):
            push = 0.5 * mover.build["mass"] * EARTH_GRAVITY * mover.build["hip_height"] / TICKS_A_SECOND
            self.simulation.rigs[0].twist_trunk(vec(0, push * bool(mover.build["leg_count"]), 0))
            self._episode.coast(1 / TICKS_A_SECOND)
        for _ in range(TUMBLING):
            frames.append(self.frame())
            self._episode.coast(self._time_scale)
        self._episode.coast((FALLING - TUMBLING) * self._time_scale)
        return (*frames, self.frame())

    def gait(self, effort: float) -> RecordedGait:
        """Measure the gait at this effort, and record one cycle, from the start of a stride."""
        speed, power, period = self.measure(effort)
        return RecordedGait(speed, power, 1 / period, self._cycle(period))

    def held_gait(self, effort: float) -> RecordedGait | None:
        """As `gait`, but a runner that falls starts again a little slower. None if it never keeps its feet."""
        creature, asked = self.simulation.creatures[0], effort
        start = creature.get_state()
        for _ in range(MOST_TRIES if self.is_on_foot else 1):
            gait = self.gait(effort)
            if not self.mover.status["falls"]:
                return gait if effort == asked else gait._replace(effort=effort)
            effort = self._pilot.effort_for(EASING_OFF * self._fastest) if self.is_on_foot else effort
            creature.set_state(start)
        return None

    def _cycle(self, period: float) -> tuple[GaitFrame, ...]:
        frames = self.film(period, FRAMES)[:-1]
        first = min(range(FRAMES), key=lambda k: (frames[k].mover.status["phase"] + 0.5 / FRAMES) % 1)
        return (*frames[first:], *frames[:first])

    def measure(self, effort: float) -> tuple[float, float, float]:
        """Bring it up to speed at this effort. Returns its speed, its power, and the seconds that a cycle now takes."""
        mover, simulation, self._pilot.effort, self._fastest = self.mover, self.simulation, effort, 0.0
        self._go((SETTLING + RUN_UP * effort * self.is_on_foot) * self._time_scale)
        laps = [self._lap(), self._lap()]
        while len(laps) < MOST_LAPS and laps[-1][1] > GAINING * max(laps[-2][1], 0) and not mover.status["falls"]:
            laps.append(self._lap())
        seconds, metres, work, cycles = (laps[-2] + laps[-1]).tolist()
        speed, power, cycles = max(metres, 0) / seconds, work / seconds, abs(cycles)
        if len(keyed := simulation.world[ACTUATORS]["cycle"]):
            return speed, power, float(keyed.max())
        return speed, power, float(1 / mover.walk["cadence"] if mover.status["running"] else seconds / max(cycles, 0.5))

    def _lap(self) -> Array:
        """Go on for a LAP. Returns the seconds, metres, joules of work and cycles that it took."""

        def readings() -> Array:
            mover = self.mover
            return np.array([self.simulation.time, self._pilot.progress, mover.energy["work"], mover.status["phase"]])

        before = readings()
        self._go(LAP * self._time_scale)
        return np.asarray(readings() - before)

    def film(self, seconds: float, count: int) -> list[GaitFrame]:
        """Record evenly spaced frames with the controls as they are. The last is `seconds` after the first."""
        self._filmed = {}
        self._keep_frame()
        self._episode.coast(seconds + self.simulation.tick)
        (times, frames), self._filmed = zip(*self._filmed.items(), strict=True), None
        places = np.interp(times[0] + np.linspace(0, seconds, count + 1), times, np.arange(len(times)))
        return [_between(frames[math.floor(place)], frames[math.ceil(place)], place % 1) for place in places]

    def _keep_frame(self) -> None:
        """The medium's clock moves on once a tick, so the last frame kept at each of its times is from a tick's end."""
        if self._filmed is not None:
            self._filmed[float(self.simulation.medium["time"][0])] = self.frame()

    def turn(self) -> float:
        mover, began, turned = self.mover, self.simulation.time, 0.0
        mover.controls["turn"], mover.controls["has_target"] = 1, False
        mover.controls["forward"] = 0.6 if self.is_on_foot else 1
        while self.simulation.time - began < TURNING * self._time_scale:
            heading = float(mover.now["heading"])
            self._episode.coast(self._time_scale / 2)
            turned += wrap_angle(float(mover.now["heading"]) - heading)
        return max(turned, 0) / (self.simulation.time - began)

    def _go(self, seconds: float) -> None:
        self._episode.steered = True
        self._episode.steer()
        for _ in self._episode.ticks(seconds + 1 / TICKS_A_SECOND, until_down=False):
            if self.is_on_foot:  # A run is recorded fresh, however long it takes to reach its speed.
                self.mover.energy["reserve"] = 1
                self._fastest = max(self._fastest, math.hypot(*self.mover.now["velocity"][:2].tolist()))
            if self._pilot.effort and self.mover.status["falls"]:
                return


def _between(earlier: GaitFrame, later: GaitFrame, share: float) -> GaitFrame:
    """The nearer of two frames, with its links' poses blended from both."""
    poses = earlier.poses + (later.poses - earlier.poses) * share
    left, _, right = np.linalg.svd(poses[:, :3, :3])  # A blend of two rotations is not quite one.
    poses[:, :3, :3] = left @ right
    return (earlier if share < 0.5 else later)._replace(poses=poses)
