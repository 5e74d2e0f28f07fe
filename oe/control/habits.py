"""What each joint does when nothing else needs it: its rest, its stops, and how it sways, wags and steers."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts.skeleton.joint_runs import TAIL_MOTIONS
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BODIES, BONES, LEGS, LINKS
from oe.body.reduction import hip_vertebrae, spine_count
from oe.control.components import BACK, FASTEST_JOINT, FLIGHTS, HABITS, NECK, TAIL, WING_TEMPO, WINGS
from oe.control.mover import BUILDS
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import cross, unit
from oe.habitat.conditions import EARTH_GRAVITY

STRAIGHTEST_KNEE, EASY_KNEE = 0.15, 0.45  # radians of bend
TWISTING_KNEE = 0.7  # A hinge this nearly along the thigh, as a cosine, swings the shin but cannot fold the leg.
STOP_MARGIN = 0.03  # radians that the controller keeps clear of a joint's stops
STEER = {TAIL: 0.16, BACK: 0.05, NECK: 0.16}  # radians at each joint, in a full turn
ARM_SWAY, ARM_DELAY = 0.3, 0.05  # radians, and strides
LONG_BACK_BEND = 1.5  # radians in a full turn, along all of a back that is far longer than its legs
WEAVE = 0.3  # radians either way, along all of a sprawler's back
SPRAWL = (0.25, 0.55)  # From an upright leg to a sprawling one: how far out its foot is, against its height.


class Wag(NamedTuple):
    """How a tail moves. Angles are radians at each of its joints in the rig."""

    sideways: float = 0.0
    vertical: float = 0.0
    rate: float = 1.0
    snap: int = 1
    lag: float = 0.3  # of the tip behind the root, in cycles
    driven: float = 0.0
    stride: float = 0.0
    counter: float = 0.0
    curl: float = 0.0


WAGS = {
    "balance": Wag(stride=0.06, counter=0.5),
    "sway": Wag(sideways=0.22, rate=0.7),
    "whip": Wag(sideways=0.6, rate=0.6, snap=7, lag=0.2),
    "curl": Wag(vertical=0.08, rate=0.4, curl=0.7),
    "propel sideways": Wag(sideways=0.38, rate=2.2, lag=0.5, driven=0.85),
    "propel up and down": Wag(vertical=0.3, rate=2.2, lag=0.5, driven=0.85),
}


def add_habits(world: World) -> None:
    bones, links, legs, axes = world[BONES], world[LINKS], world[LEGS], world[AXES]
    margin = np.minimum(STOP_MARGIN, (axes["high"] - axes["low"]) / 4)
    habits = world.add(HABITS, 0, len(axes), low=axes["low"] + margin, high=axes["high"] - margin)
    hips = bones["link"][hip_vertebrae(world)] if len(legs) else world[BODIES]["trunk"]
    in_leg, last_vertebra = np.isin(np.arange(len(axes)), legs["axes"]), spine_count(world) - 1
    for axis, habit, walks in zip(axes, habits, in_leg, strict=True):
        link = links[axis["link"]]
        turns_about, on_spine = link["frame"][:, axis["number"]], link["bone"] <= last_vertebra
        if on_spine or link["role"] == Role.HEAD:
            habit["stretch"] = TAIL if axis["link"] <= hips.min() else BACK if axis["link"] <= hips.max() else NECK
            habit["steer"] = STEER[habit["stretch"]] * turns_about[2] * (axis["number"] != 1)
        elif link["role"] == Role.LIMB and not walks and bones["role"][bones["parent"][link["bone"]]] != Role.LIMB:
            habit["sway"] = ARM_SWAY * (1 if len(legs) == 2 else 0.3) * turns_about[0] * np.sign(link["centre"][0])
            habit["delay"] = ARM_DELAY
        habit["gape"] = bones["gape"][link["bone"]] * (axis["number"] == 0)
        # The spine's bones run from the tail forwards, so there it is the bone behind a joint that the joint swings.
        swung = bones[link["bone"] - on_spine]
        if swung["wag"] and axis["number"] != 1:
            _wag(habit, swung, turns_about, -1 if on_spine else 1)
    for leg in legs:
        for row in leg["axes"][: leg["limb_axes"]]:
            _keep_knee_bent(world, axes[row], habits[row], leg)
    habits["rest"] = np.clip(habits["rest"], habits["low"], habits["high"])
    if len(legs):
        _bend_back(world)
        _steady_head(world)


def _bend_back(world: World) -> None:
    """A long back bends into turns, and that of a sprawler with four legs weaves with its stride."""
    axes, legs, habits = world[AXES], world[LEGS], world[HABITS]
    upward = world[LINKS]["frame"][axes["link"], 2, axes["number"]] * (axes["number"] != 1)
    back, drops = (habits["stretch"] == BACK) & (np.abs(upward) > 0.7), legs["hip"] - legs["support"]
    if not back.any():
        return
    height, each = drops[:, 2].mean(), upward[back] / back.sum()
    bend = LONG_BACK_BEND * np.clip((np.ptp(legs["hip"][:, 1]) / height - 1) / 8, 0, 1)
    habits["steer"][back] += bend * each
    if len(legs) == 4:
        sprawl = np.interp(np.abs(drops[:, 0]).mean() / height, SPRAWL, (0, 1))
        habits["sway"][back] = -WEAVE * sprawl * each
        for stretch, nearest in ((TAIL, slice(-1, None)), (NECK, slice(1))):  # These bend back, and stay on its track.
            root = np.flatnonzero((habits["stretch"] == stretch) & (np.abs(upward) > 0.7))[nearest]
            habits["sway"][root] = WEAVE / 2 * sprawl * upward[root]


def _steady_head(world: World) -> None:
    """Only the joint nearest to the head steadies it, since a whole neck's swing would rock the body."""
    axes, habits = world[AXES], world[HABITS]
    neck = habits["stretch"] == NECK
    if neck.any():
        habits["steadies"] = neck & (axes["link"] == axes["link"][neck].max())


def _wag(habit: Table, bone: Table, turns_about: Array, way: int) -> None:
    """`way` is -1 where turning the joint forwards swings the tail backwards."""
    wag, sideways = WAGS[TAIL_MOTIONS[bone["wag"] - 1]], abs(turns_about[2]) > abs(turns_about[0])
    habit["delay"] = wag.lag * bone["wag_at"]
    habit["wave_rate"], habit["snap"], habit["driven"] = wag.rate, wag.snap, wag.driven
    habit["wave"] = (wag.sideways if sideways else wag.vertical) * (0.6 + 0.8 * bone["wag_at"])
    habit["sway"], habit["counter"] = wag.stride * sideways, way * wag.counter
    habit["rest"] = 0.0 if sideways else -way * np.sign(turns_about[0]) * wag.curl * (0.4 + bone["wag_at"])


def _keep_knee_bent(world: World, axis: Table, habit: Table, leg: Table) -> None:
    """A straight knee cannot shorten its leg, and one that snaps through bends the wrong way."""
    bones = world[BONES]
    own = np.flatnonzero(bones["link"] == axis["link"])
    if not len(own) or own[0] == leg["root"] or axis["number"] != 2:
        return
    below, above = bones[own[0]], bones[bones["parent"][own[0]]]
    if below["part"] == above["part"]:
        return
    hinge, thigh, shin = below["frame"][:, 2], above["frame"][:, 1], below["frame"][:, 1]
    if abs(hinge @ thigh) > TWISTING_KNEE:
        return
    bend = math.atan2(hinge @ cross(thigh, shin), unit(thigh - hinge * (thigh @ hinge)) @ shin)
    folds = np.sign(bend) if abs(bend) > 0.05 else 1.0 if axis["high"] > -axis["low"] + 1e-6 else -1.0
    straightest = np.clip(folds * STRAIGHTEST_KNEE - bend, habit["low"], habit["high"])
    habit["low" if folds > 0 else "high"] = straightest
    habit["rest"] = folds * max(EASY_KNEE - abs(bend), 0)


def top_rates(world: World) -> Array:
    """The fastest that each motor of the one creature in a World can turn, in rad/s."""
    axes = world[AXES]
    tempos = np.full(len(axes), math.sqrt(EARTH_GRAVITY / world[BUILDS]["hip_height"][0]))
    for flight in world[FLIGHTS][~world[FLIGHTS]["buzzes"]]:
        tempos[np.isin(np.arange(len(axes)), world[WINGS]["axes"])] = WING_TEMPO * flight["wingbeat"]
    return np.array(FASTEST_JOINT * tempos * axes["quickness"])
