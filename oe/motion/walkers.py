"""Read from a rigged body all that the walking controller needs. The player sets up nothing."""

import math

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BODIES, BONES, LEGS, LINKS, PADS
from oe.body.rig import body_scale
from oe.ecs.world import World
from oe.geometry.frames import about_x, cross, unit
from oe.motion import gaits, righting
from oe.motion.components import BACK, HABITS, NECK, STEPS, TAIL, WALKERS

LONGEST_STANCE = 0.92  # A standing leg is at most this straight, to leave room for a stride.
STRAIGHTEST_KNEE, EASY_KNEE = 0.2, 0.6  # radians of bend
STOP_MARGIN = 0.03  # radians that the controller keeps clear of a joint's stops
STEER = {TAIL: 0.16, BACK: 0.05, NECK: 0.16}  # radians at each joint, in a full turn
TAIL_SWAY, ARM_SWAY = 0.07, 0.18  # radians


def add_walker(world: World) -> None:
    """For the one creature in a World that has just been rigged."""
    links, legs, axes = world[LINKS], world[LEGS], world[AXES]
    centre = links["mass"] @ links["centre"] / links["mass"].sum()
    scale = body_scale(world)
    moves = righting.BIPED if len(legs) == 2 else righting.MANY_LEGGED
    walker = world.add(
        WALKERS,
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
        rise=moves.rise,
        mass=links["mass"].sum(),
        hip_height=scale,
        leg_length=scale,
        footprint=scale,
        level=(0, 0, 1),
    )[0]
    if len(legs):
        _take_stance(world, walker, centre)
    _form_habits(world)


def _take_stance(world: World, walker: Table, centre: Array) -> None:
    legs, scale = world[LEGS], float(walker["leg_length"])
    _, y, z = legs["support"].T
    # Legs of unequal length pitch the body until all their feet are down.
    pitch = math.atan(np.polyfit(y, z, 1)[0]) if np.ptp(y) > 0.3 * scale else 0.0
    walker["level"] = about_x(pitch)[:, 2]
    hips, tips, supports = ((legs[key] - centre) @ about_x(pitch) for key in ("hip", "tip", "support"))
    floor = supports[:, 2].mean()
    neutral = tips[:, :2] - np.clip(supports[:, :2].mean(0), -0.35 * scale, 0.35 * scale)
    world.add(STEPS, 0, len(legs), neutral=neutral)

    sideways = np.linalg.norm(neutral - hips[:, :2], axis=1)
    tallest = np.sqrt(np.maximum((LONGEST_STANCE * legs["reach"]) ** 2 - sideways**2, 0))
    too_tall = (hips[:, 2] - floor - legs["sole"] - tallest)[legs["root"] != legs["last"]]
    walker["hip_height"] = max((hips[:, 2] - floor).mean(), 0.2 * scale)
    walker["stand_height"] = -floor - np.clip(too_tall.max(initial=0), 0, 0.25 * walker["hip_height"])
    walker["footprint"] = np.linalg.norm(neutral, axis=1).max()
    pads = world[PADS][np.isin(world[PADS]["bone"], legs["foot"])]
    contacts = np.vstack([legs["support"], pads["start"]])
    walker["margin"] = np.clip(0.4 * np.ptp(contacts[:, :2], axis=0), 1e-6 * scale, 0.3 * scale)


def _form_habits(world: World) -> None:
    bones, links, legs, axes = world[BONES], world[LINKS], world[LEGS], world[AXES]
    margin = np.minimum(STOP_MARGIN, (axes["high"] - axes["low"]) / 4)
    habits = world.add(HABITS, 0, len(axes), low=axes["low"] + margin, high=axes["high"] - margin)
    hips = bones["link"][bones["parent"][legs["root"]]] if len(legs) else world[BODIES]["trunk"]
    in_leg = np.isin(np.arange(len(axes)), legs["axes"])
    for axis, habit, walks in zip(axes, habits, in_leg, strict=True):
        link = links[axis["link"]]
        turns_about = link["frame"][:, axis["number"]]
        if link["role"] in (Role.SPINE, Role.HEAD):
            stretch = habit["stretch"] = (
                TAIL if axis["link"] <= hips.min() else BACK if axis["link"] <= hips.max() else NECK
            )
            if axis["number"] == 2:
                habit["steer"] = STEER[stretch] * turns_about[2]
                habit["sway"], habit["delay"] = TAIL_SWAY * (stretch == TAIL), -0.15 * axis["link"]
        elif link["role"] == Role.LIMB and not walks:
            habit["sway"] = ARM_SWAY * turns_about[0] * np.sign(link["centre"][0])
    for leg in legs:
        for row in leg["axes"][: leg["limb_axes"]]:
            _keep_knee_bent(world, axes[row], habits[row], leg)
    habits["rest"] = np.clip(habits["rest"], habits["low"], habits["high"])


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
