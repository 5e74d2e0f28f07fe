"""One creature running in the lab. It can be changed as it runs, and keeps a record for the plots."""

import copy
import math
from collections import deque
from typing import Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.gaits import GAIT_NAMES
from oe.body.components import AXES, BONES, LINKS
from oe.control.components import ACTUATORS, HABITS, STEPS
from oe.control.mover import BUILDS, KINEMATICS, Mover
from oe.control.run.tables import EARLIER_POSES
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import vec
from oe.habitat.conditions import DRY, EARTH_GRAVITY, Conditions
from oe.physics.props import Balls, furnished
from oe.physiology.components import VITALS
from oe.sim.creature import gait_of
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from oe.tasks.autopilot import Autopilot, Course
from oe.tasks.footfalls import FootfallRecord
from oe.tasks.gait_choice import jogging_effort
from oe.tasks.scenarios import flooded, start_height

Pace = Literal["stand", "walk", "run", "sprint", "chase"]
SAMPLES, SAMPLE_RATE = 360, 14  # How many the record keeps, and how many are taken in each sqrt(h / g).
ROAMING, ROAMING_RATE = 4.0, 0.022  # The target's range in body sizes, and its radians for each sqrt(size / g).
JUMP_EVERY = 2.0  # seconds, for a body of 1 m


class Sample(NamedTuple):
    time: float
    actuators: dict[int, tuple[float, float, float]]  # by id: the wanted angle, the actual one, and the torque


class Experiment:
    def __init__(
        self,
        blueprint: Blueprint,
        aside: float = 0.0,
        after: "Experiment | None" = None,
        climate: Conditions = DRY,
        scale: float = 0.0,
    ) -> None:
        """It starts `aside` metres to the right, or goes on from `after` if that has the same links.

        Water and air are laid out for a body of size `scale`, or else for its own.
        """
        self.blueprint, self.body, lab = blueprint, rigged(blueprint), blueprint.movement.lab
        world = _loaded(self.body, blueprint)
        self.size, mass = float(world[BUILDS]["size"][0]), float(world[BUILDS]["mass"][0])
        self.start = Placement(aside, z=start_height(scale or self.size, lab.element))
        self._origin, conditions = vec(aside, 0, self.start.z or 0), flooded(climate, scale or self.size, lab.element)
        after = after if after and after.can_continue(self) else None
        if after:
            _carry_over(after.simulation.world, world)
        placed, land = [(world, None if after else self.start)], furnished(lab.props, self.size)
        conditions = conditions.changed(gravity=lab.gravity)
        self.simulation: LandscapeSimulation = LandscapeSimulation(placed, land, conditions)
        self.simulation.set_needs(False)
        (patch,) = self.simulation.patches
        patch.sight = math.inf  # A ball may be anywhere.
        patch.lay()
        self.balls, self.record = Balls(patch, lab.props, self.size, mass), deque[Sample](maxlen=SAMPLES)
        self.footfalls = FootfallRecord(self.simulation)
        self.pace: Pace = "walk"
        self.jumping = False
        self.held_target: Array | None = None  # Where the player has put the target.
        self._pilot = Autopilot(self.mover, Course(self.start, np.zeros((1, 3)), 0.0), 0.0)
        self.tick = self.simulation.tick
        self.simulation.add_system("decide", self._steer_and_sample, self.tick)
        time_scale = math.sqrt(self.mover.build["hip_height"] / EARTH_GRAVITY)
        self.sampling = self.tick * max(round(time_scale / SAMPLE_RATE / self.tick), 1)
        if after:
            self._take_over(after)

    @property
    def world(self) -> World:
        return self.simulation.world

    @property
    def mover(self) -> Mover:
        mover: Mover = self.simulation.movers.of(0)
        return mover

    @property
    def time(self) -> float:
        return float(self.simulation.medium["time"][0])

    @property
    def effort(self) -> float:
        return jogging_effort(self.mover) if self.pace == "run" else float(self.pace == "sprint")

    @property
    def is_stepping(self) -> bool:
        return gait_of(self.mover) in GAIT_NAMES

    @property
    def travelled(self) -> float:
        return math.dist(self.mover.now["centre"][:2], self._origin[:2])

    @property
    def target(self) -> Array:
        """The point that the creature steers for. In a chase it roams round the start, and otherwise is far ahead."""
        if self.pace != "chase":
            return vec(self._origin[0], self.mover.now["centre"][1] + 30 * self.size, self._origin[2])
        reach = ROAMING * self.size * (25 if self.blueprint.movement.lab.element == "air" else 1)
        turn = ROAMING_RATE * self.time * math.sqrt(EARTH_GRAVITY / self.size) * 2
        roaming = vec(0.7 * math.sin(2 * turn) * ~self.mover.build["planar"], math.cos(turn), 0) * reach
        place = self._origin + roaming if self.held_target is None else self.held_target
        return vec(place[0], place[1], self.start.z or float(self.mover.build["stand_height"]))

    def can_continue(self, other: "Experiment") -> bool:
        """Whether this can go on from the other's state: the rig, the plane and the element are the same."""
        return self._layout() == other._layout()

    def _layout(self) -> tuple[object, ...]:
        body, movement = self.body, self.blueprint.movement
        rig = body[LINKS]["bone"].tolist(), body[AXES]["link"].tolist(), len(body[STEPS])
        return rig, movement.planar, movement.lab.element

    def advance(self, seconds: float) -> None:
        self.simulation.update(seconds)

    def _steer_and_sample(self) -> None:
        if not self.record or self.time - self.record[-1].time > self.sampling - self.tick / 2:
            self._steer()
            self._sample()

    def _steer(self) -> None:
        self._pilot.course.waypoints[0], self._pilot.effort = self.target, self.effort
        self._pilot.steer()
        if self.pace == "stand":
            controls = self.mover.controls
            controls["forward"] = controls["turn"] = controls["has_target"] = 0
            controls["rise"] = self.jumping and self.time / math.sqrt(self.size) % JUMP_EVERY > 0.8 * JUMP_EVERY

    def _sample(self) -> None:
        actuators = self.world[ACTUATORS]
        axes = self.world[AXES][actuators["axis"]]
        angles, torques = axes["sense"] * axes["angle"], axes["sense"] * axes["impulse"] / self.simulation.substep
        rows = zip(actuators["target"].tolist(), angles.tolist(), torques.tolist(), strict=True)
        self.record.append(Sample(self.time, dict(zip(actuators["number"].tolist(), rows, strict=True))))

    def _take_over(self, old: "Experiment") -> None:
        self.simulation.rigs[0].set_speeds(old.simulation.rigs[0].speeds())
        self.balls.take_over(old.balls)
        self.simulation.medium["time"] = old.time
        self.record, self.pace, self.held_target = old.record, old.pace, old.held_target
        self.footfalls.samples = old.footfalls.samples
        before = {int(row["number"]): row for row in old.world[ACTUATORS]}
        for row in self.world[ACTUATORS]:
            like = before.get(int(row["number"]), next(iter(before.values()), None))
            row["time"] = old.time if like is None else like["time"] / like["cycle"] * row["cycle"]


def _loaded(body: World, blueprint: Blueprint) -> World:
    """A copy of the body with the lab's loads on. A load adds to a link's weight, and nothing to its strength."""
    world = copy.copy(body)
    bones, links = world[BONES], world[LINKS]
    for load in blueprint.movement.lab.loads:
        if len(own := bones["link"][(bones["part"] == load.part) & (bones["copy"] == load.copy)]):
            link = links[own[len(own) // 2]]
            link["inertia"] *= 1 + load.mass / link["mass"]
            link["mass"] += load.mass
    world[BUILDS]["mass"] = links["mass"].sum()
    return world


def _carry_over(old: World, new: World) -> None:
    new[KINEMATICS][:], new[EARLIER_POSES][:] = old[KINEMATICS], old[EARLIER_POSES]
    for component in old:
        if component.state and len(old[component]) == len(new[component]):
            new[component][component.state] = old[component][component.state]
    new[HABITS]["braced"], new[VITALS]["orders"] = old[HABITS]["braced"], old[VITALS]["orders"]
    poses, moved = old[LINKS]["pose"].copy(), new[LINKS]["centre"] - old[LINKS]["centre"]
    poses[:, 3, :3] += (moved[:, None] @ poses[:, :3, :3])[:, 0]
    new[LINKS]["pose"], new[LINKS]["furl"] = poses, old[LINKS]["furl"]
