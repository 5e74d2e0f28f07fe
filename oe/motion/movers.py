"""Read from a rigged body all that the controllers need. The player sets up nothing."""

import math
from typing import NamedTuple

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.blueprint import Flap
from oe.blueprint.parts.systems import TAIL_MOTIONS
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BODIES, BONES, BULK, COLLIDERS, LEGS, LINKS, PADS, SURFACES
from oe.body.reduction import hip_vertebrae, spine_count
from oe.body.rig import body_scale
from oe.ecs.world import World
from oe.geometry.frames import about_x, cross, unit
from oe.motion import gaits, righting
from oe.motion.components import BACK, CRAWLING, HABITS, MOVERS, NECK, STEPS, TAIL, WALKING
from oe.motion.strokes import add_strokes
from oe.motion.wings import add_wings

LONGEST_STANCE = 0.965  # A standing leg is at most this straight, to leave room for a stride.
STRAIGHTEST_KNEE, EASY_KNEE = 0.15, 0.45  # radians of bend
STOP_MARGIN = 0.03  # radians that the controller keeps clear of a joint's stops
STEER = {TAIL: 0.16, BACK: 0.05, NECK: 0.16}  # radians at each joint, in a full turn
ARM_SWAY = 0.22  # radians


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


def add_mover(world: World, flap: Flap) -> None:
    """For the one creature in a World that has just been rigged."""
    links, legs, axes = world[LINKS], world[LEGS], world[AXES]
    centre = links["mass"] @ links["centre"] / links["mass"].sum()
    scale, body = body_scale(world), world[BODIES][0]
    moves = righting.BIPED if len(legs) == 2 else righting.MANY_LEGGED
    mover = world.add(
        MOVERS,
        0,
        1,
        trunk=world[BODIES]["trunk"],
        first_link=0,
        link_count=len(links),
        first_axis=0,
        axis_count=len(axes),
        first_leg=0,
        leg_count=len(legs),
        gaits=gaits.BIPED if len(legs) == 2 else gaits.MANY_LEGGED,
        rolls=(moves.from_side, moves.from_back),
        standing_up=moves.rise,
        first_oar=0,
        first_bulk=0,
        bulk_count=len(world[BULK]),
        first_surface=0,
        surface_count=len(world[SURFACES]),
        size=(body["high"] - body["low"]).max(),
        length=(body["high"] - body["low"])[1],
        area=world[BULK]["areas"][:, ::2].max(1).sum() + world[SURFACES]["area"].sum(),
        volume=body["volume"],
        mode=WALKING if len(legs) else CRAWLING,
        reserve=1,
        vigour=1,
        thrift=1,
        cornering=1,
        zeal=1,
        mass=links["mass"].sum(),
        hip_height=scale,
        leg_length=scale,
        footprint=scale,
        stand_height=_lying_height(world, centre),
        level=(0, 0, 1),
    )[0]
    if len(legs):
        _take_stance(world, mover, centre)
    _form_habits(world)
    add_strokes(world)
    add_wings(world, flap)


def _lying_height(world: World, centre: Array) -> float:
    """Of the centre of mass, for a body with no legs. A long one stretches out, whatever its pose."""
    colliders = world[COLLIDERS]
    posed = centre[2] - (colliders["ends"][:, :, 2] - colliders["radii"]).min()
    limbed = np.isin(world[LINKS]["role"], (Role.LIMB.value, Role.TENTACLE.value)).any()
    return float(posed if limbed else min(posed, 1.5 * colliders["radii"].max()))


def _take_stance(world: World, mover: Table, centre: Array) -> None:
    legs, scale = world[LEGS], float(mover["leg_length"])
    _, y, z = legs["support"].T
    # Legs of unequal length pitch the body until all their feet are down.
    pitch = math.atan(np.polyfit(y, z, 1)[0]) if np.ptp(y) > 0.3 * scale else 0.0
    mover["level"] = about_x(pitch)[:, 2]
    hips, tips, supports = ((legs[key] - centre) @ about_x(pitch) for key in ("hip", "tip", "support"))
    floor = supports[:, 2].mean()
    neutral = tips[:, :2] - np.clip(supports[:, :2].mean(0), -0.35 * scale, 0.35 * scale)
    world.add(STEPS, 0, len(legs), neutral=neutral)

    sideways = np.linalg.norm(neutral - hips[:, :2], axis=1)
    tallest = np.sqrt(np.maximum((LONGEST_STANCE * legs["reach"]) ** 2 - sideways**2, 0))
    too_tall = (hips[:, 2] - floor - legs["sole"] - tallest)[legs["root"] != legs["last"]]
    mover["hip_height"] = max((hips[:, 2] - floor).mean(), 0.2 * scale)
    mover["stand_height"] = -floor - np.clip(too_tall.max(initial=0), 0, 0.25 * mover["hip_height"])
    mover["footprint"] = np.linalg.norm(neutral, axis=1).max()
    pads = world[PADS][np.isin(world[PADS]["bone"], legs["foot"])]
    contacts = np.vstack([legs["support"], pads["start"]])
    mover["margin"] = np.clip(0.4 * np.ptp(contacts[:, :2], axis=0), 1e-6 * scale, 0.3 * scale)


def _form_habits(world: World) -> None:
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
            habit["sway"] = ARM_SWAY * turns_about[0] * np.sign(link["centre"][0])
        habit["gape"] = bones["gape"][link["bone"]] * (axis["number"] == 0)
        # The spine's bones run from the tail forwards, so there it is the bone behind a joint that the joint swings.
        swung = bones[link["bone"] - on_spine]
        if swung["wag"] and axis["number"] != 1:
            _wag(habit, swung, turns_about, -1 if on_spine else 1)
    for leg in legs:
        for row in leg["axes"][: leg["limb_axes"]]:
            _keep_knee_bent(world, axes[row], habits[row], leg)
    habits["rest"] = np.clip(habits["rest"], habits["low"], habits["high"])


def _wag(habit: Table, bone: Table, turns_about: Array, way: int) -> None:
    """`way` is -1 where turning the joint forwards swings the tail backwards."""
    wag, sideways = WAGS[TAIL_MOTIONS[bone["wag"] - 1]], abs(turns_about[2]) > abs(turns_about[0])
    habit["delay"], habit["wave_rate"], habit["snap"], habit["driven"] = (
        wag.lag * bone["wag_at"],
        wag.rate,
        wag.snap,
        wag.driven,
    )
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
    bend = math.atan2(hinge @ cross(thigh, shin), unit(thigh - hinge * (thigh @ hinge)) @ shin)
    folds = np.sign(bend) if abs(bend) > 0.05 else 1.0 if axis["high"] > -axis["low"] + 1e-6 else -1.0
    straightest = np.clip(folds * STRAIGHTEST_KNEE - bend, habit["low"], habit["high"])
    habit["low" if folds > 0 else "high"] = straightest
    habit["rest"] = folds * max(EASY_KNEE - abs(bend), 0)
