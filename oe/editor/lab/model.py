"""The motion lab's model, which needs no window: the simulation, the playhead and the selection."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Actuator, JointAxis, Lane, Movement
from oe.body.components import AXES, BODIES, BONES, LEGS, LINKS
from oe.body.growth.legs import limb_path
from oe.control.components import ACTUATORS
from oe.control.cycles import key_angle
from oe.control.wiring import axis_row, joint_axes, usual_spring
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.world import NO_ROW, World
from oe.editor.model.workbench import Workbench
from oe.geometry.frames import length, vec
from oe.render.cameras import Orbit
from oe.sim.placement import posed
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.experiment import Experiment

SPEEDS = (1.0, 0.5, 0.25, 0.1)
LONGEST_FRAME, MOST_TICKS = 0.2, 90  # seconds, and ticks in a frame
FOLLOW_RATE = 6.0  # How fast the camera catches up, a second.
POSE_LIFT = 0.12  # While it is posed it is lifted this many body sizes, so that its feet clear the floor.
SIDES, LEG_JOINTS = {1: "right ", -1: "left ", 0: ""}, ("hip", "knee", "hock", "fetlock")


class Row(NamedTuple):
    actuator: int
    lane: Lane = "keys"


class LabModel:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.run = bench, Experiment(bench.blueprint)
        self.playing, self.speed, self.playhead = True, SPEEDS[0], 0.0
        self.posing = False  # Whether the view shows the keys' pose at the playhead, in place of the run.
        self.row: Row | None = None
        self.key: int | None = None  # Of that row's keys.
        self.bone: int | None = None  # The one that was last clicked, or that the row's actuator turns.
        self.prop: int | None = None
        self.ghost: Experiment | None = None
        self._clipboard: tuple[Actuator, Lane] | None = None
        self.axis_of = lru_cache(maxsize=512)(axis_row)
        centre = self.run.mover.now["centre"].copy()
        self.camera = Orbit(centre, 3.3 * self.run.size, math.radians(105), math.radians(-13))
        if self.movement.planar:
            self.camera.yaw = math.pi / 2

    @property
    def movement(self) -> Movement:
        return self.bench.blueprint.movement

    @property
    def actuator(self) -> Actuator | None:
        return self.movement.actuator(self.row.actuator) if self.row else None

    @property
    def rows(self) -> list[Row]:
        lanes: tuple[Lane, Lane] = ("keys", "switched")
        return [Row(a.id, lane) for a in self.movement.actuators for lane in lanes[: 1 + a.switches]]

    @property
    def cycle(self) -> float:
        """The longest of the actuators' cycles, in seconds."""
        return max((actuator.cycle for actuator in self.movement.actuators), default=1.0)

    def tick(self, seconds: float, waiting: bool = False) -> float:
        """Advance the simulation and the camera. Returns the simulated seconds."""
        self._follow_edits()
        ran = min(seconds * self.speed, LONGEST_FRAME, MOST_TICKS * self.run.tick) * (self.playing and not waiting)
        before = self.run.mover.now["centre"].copy()
        self._advance(ran)
        aim = self.poses[self.run.mover.build["trunk"], 3, :3] if self.posing else self.run.mover.now["centre"].copy()
        if self.ghost and not self.posing:  # It follows the pair, as far as it can without losing its own.
            apart = self.ghost.mover.now["centre"] - aim
            aim = aim + apart / 2 * min(1.4 * self.run.size / (length(apart) + 1e-12), 1)
        coasted = self.camera.target + (self.run.mover.now["centre"] - before) * vec(1, 1, 0) * bool(self.run.time)
        ease = 1 - math.exp(-FOLLOW_RATE * seconds / math.sqrt(min(self.run.size, 1)))
        self.camera.target = coasted + (aim - coasted) * ease
        return ran

    def play(self) -> None:
        self.playing, self.posing = not self.playing, False

    def step(self) -> None:
        self.playing = self.posing = False
        self._advance(self.run.tick)

    def reset(self) -> None:
        pace, self.run = self.run.pace, Experiment(self.bench.blueprint)
        self.run.pace, self.playhead, self.camera.target = pace, 0.0, self.run.mover.now["centre"].copy()
        self.race(self.ghost.blueprint if self.ghost else None)

    def race(self, rival: Blueprint | None) -> None:
        """Run `rival` as a ghost beside the creature, or remove the ghost."""
        self.ghost = Experiment(rival, aside=-0.7 * self.run.size) if rival else None

    def scrub(self, time: float) -> None:
        self.playing, self.posing, self.playhead = False, True, min(max(time, 0), self.cycle * (1 - 1e-6))

    def choose(self, row: Row, key: int | None = None) -> None:
        self.row, self.key, self.prop = row, key, None
        if self.actuator and (axis := self.axis_of(self.run.body, self.actuator.joint)) != NO_ROW:
            self.bone = int(self.run.body[LINKS]["bone"][self.run.body[AXES]["link"][axis]])

    def choose_bone(self, bone: int) -> None:
        world = self.run.world
        own = world[ACTUATORS]["number"][world[AXES]["link"][world[ACTUATORS]["axis"]] == world[BONES]["link"][bone]]
        if self.row is None or self.row.actuator not in own:
            self.row, self.key = Row(int(own[0])) if len(own) else None, None
        self.bone, self.prop = bone, None

    def add_actuator(self, joint: JointAxis) -> None:
        def add(blueprint: Blueprint) -> Blueprint:
            world = rigged(movement_edits.add_actuator(blueprint, joint, 1.0)[0], moving=False)
            if (axis := axis_row(world, joint)) == NO_ROW:
                raise InputError("That joint cannot turn that way" + " in its plane" * blueprint.movement.planar + ".")
            edited, number = movement_edits.add_actuator(blueprint, joint_axes(world)[axis], usual_spring(world, axis))
            self.row, self.key = Row(number), None
            return edited

        self.bench.apply(add)

    def copy(self) -> None:
        if self.row and self.actuator:
            self._clipboard = self.actuator, self.row.lane

    @property
    def can_paste(self) -> bool:
        return bool(self._clipboard and self.actuator)

    def paste(self) -> None:
        if (row := self.row) and (copied := self._clipboard):
            self.bench.apply(lambda b: movement_edits.paste_keys(b, *row, *copied))

    def delete(self) -> None:
        """Delete the selected prop, or else the selected key, or else the selected actuator."""
        row, key, prop, self.key, self.prop = self.row, self.key, self.prop, None, None
        if prop is not None:
            self.bench.apply(lambda b: movement_edits.remove_prop(b, prop))
        elif row and key is not None:
            kept = [own for k, own in enumerate(movement_edits.keys_of(self.bench.blueprint, *row)) if k != key]
            self.bench.apply(lambda b: movement_edits.set_keys(b, *row, kept))
        elif row:
            self.bench.apply(lambda b: movement_edits.remove_actuators(b, [row.actuator]))

    def keyed_angles(self) -> Array:
        """The angle that the keys give each joint axis at the playhead."""
        angles, axes = np.zeros(len(self.run.world[AXES])), self.run.world[AXES]
        for own in self.run.world[ACTUATORS]:
            lane = int(self.row == Row(own["number"], "switched"))
            angle = key_angle(own["keys"][lane], own["counts"][lane], own["cycle"], own["smooth"], self.playhead + 1e-6)
            angles[own["axis"]] = angle * axes["sense"][own["axis"]]
        return angles.clip(axes["low"], axes["high"])

    def poses_at(self, angles: Array) -> Array:
        """Each link's pose at these joint angles, with the trunk level and where the simulation has taken it."""
        (turns, places), trunk, now = posed(self.run.body, angles), self.run.mover.build["trunk"], self.run.world[LINKS]
        at, floor = now["pose"][trunk, 3, :3].copy(), self.run.body[BODIES]["low"][0, 2]
        at[2] = max(at[2] * bool(self.run.start.z), now["centre"][trunk, 2] - floor + POSE_LIFT * self.run.size)
        poses = np.tile(np.eye(4), (len(turns), 1, 1))
        poses[:, :3, :3], poses[:, 3, :3] = turns.transpose(0, 2, 1), places - places[trunk] + at
        return poses

    @property
    def poses(self) -> Array:
        return self.poses_at(self.keyed_angles()) if self.posing else self.run.world[LINKS]["pose"]

    def name_of(self, joint: JointAxis) -> str:
        world, axis = self.run.body, self.axis_of(self.run.body, joint)
        if axis == NO_ROW:
            return "Lost joint"
        link = world[AXES]["link"][axis]
        several = (world[LINKS]["bone"][world[AXES]["link"]] == world[LINKS]["bone"][link]).sum() > 1
        name = _bone_name(self.run.blueprint, world, int(world[LINKS]["bone"][link]))
        return f"{name} {joint.axis.upper()}" if several else name

    def _follow_edits(self) -> None:
        """Rebuild the simulation after an edit or an undo, and drop any selection that no longer exists."""
        if (blueprint := self.bench.blueprint) != self.run.blueprint:
            pace, previous = self.run.pace, self.run if self.run.time else None
            self.run = Experiment(blueprint, after=previous)
            self.run.pace = pace
        if self.row not in self.rows:
            self.row = self.key = None
        if self.row and (self.key or 0) >= len(movement_edits.keys_of(blueprint, *self.row)):
            self.key = None
        self.prop = self.prop if (self.prop or 0) < len(self.movement.lab.props) else None
        self.bone = self.bone if (self.bone or 0) < len(self.run.body[BONES]) else None

    def _advance(self, seconds: float) -> None:
        try:
            self.run.advance(seconds)
            if self.ghost:
                self.ghost.pace = self.run.pace
                self.ghost.advance(seconds)
        except BlewUpError as error:
            self.bench.notify(f"{error} It has been reset.")
            self.reset()
            self.playing = False
        if seconds and len(actuators := self.run.world[ACTUATORS]):
            self.playhead = float(actuators["time"][actuators["cycle"].argmax()] % actuators["cycle"].max())


def _bone_name(blueprint: Blueprint, world: World, row: int) -> str:
    bone, legs = world[BONES][row], world[LEGS]
    for leg in legs:
        path, pairs = limb_path(world, int(leg["last"])), legs["rank"].max() + 1
        which = ("", ("fore ", "hind ")[min(leg["rank"], 1)], f"leg {leg['rank'] + 1} ")[min(pairs, 3) - 1]
        if row in path[: len(LEG_JOINTS)] or row == leg["foot"]:
            return f"{SIDES[bone['side']]}{which}{LEG_JOINTS[path.index(row)] if row in path else 'ankle'}".capitalize()
    own = np.flatnonzero((world[BONES]["part"] == bone["part"]) & (world[BONES]["copy"] == bone["copy"]))
    number = f"{bone['part']}" if len(own) == 1 else f"{bone['part']}.{row - own[0]}"
    return f"{SIDES[bone['side']]}{blueprint.part(int(bone['part'])).label} {number}".capitalize()
