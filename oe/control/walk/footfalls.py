"""Fitting the usual gaits to one body: the order of its feet, its stride, its rhythm, and which way it goes best."""

import math

import numpy as np

from oe.body.components import LEGS, LINKS
from oe.control.components import STEPS
from oe.control.mover import mover_of
from oe.control.walks import Gait, walk_for
from oe.core.arrays import Array
from oe.core.world import World

FULL_STRIDE = 0.33  # How far a foot goes each way from its place at a walk, in leg lengths.
LEAST_STRIDE = 0.35  # The shortest stride that it will take, against that.
SHORT_LEG_STRETCH, LOW_BODY_STRIDE = 1.2, 1.25  # Caps on a stride's length: in shortest legs, and in standing heights.
ENOUGH_ROOM = 0.9  # With room for this share of a full stride, it takes a full one.
# Fitted to random bodies. A biped's straddle is the spread of its feet against its height.
USUAL_STRADDLE, WIDEST_STRADDLE, STRADDLE_CADENCE, BIPED_INERTIA_EXPONENT = 0.35, 1.5, 0.45, 0.75
TALLNESS, TALL_EXPONENT, EASY_INERTIA = (0.6, 2.7), 0.16, 1.3  # The same with more legs. Tallness is in stride lengths.
SIDLING = 1.5  # It goes sideways if its feet have this many times the room that way.
CADENCE, TURN, STEER = map(Gait._fields.index, ("cadence", "turn", "steer"))


def stride_length(world: World) -> float:
    """The length of leg that sets its stride and its rhythm. Short legs must keep up with long ones."""
    legs, mover = world[LEGS], mover_of(world)
    length = min(mover.build["leg_length"], SHORT_LEG_STRETCH * legs["reach"].min())
    return float(min(length, LOW_BODY_STRIDE * mover.build["stand_height"]) if len(legs) < 4 else length)


def fit_gaits(world: World, rooms: Array) -> None:
    """`rooms` is how far each foot can step from its place, to the side and ahead, up to a full stride."""
    legs, steps = world[LEGS], world[STEPS]
    steps["offset"], steps["rank"] = walk_for(legs).footfalls(legs)
    _fit_stride(world, rooms)
    _fit_rhythm(world)


def _fit_stride(world: World, rooms: Array) -> None:
    mover, pairs = mover_of(world), world[LEGS]["rank"].max() + 1
    (sideways, ahead), (width, spread) = np.median(rooms, axis=0), mover.build["spread"]
    if pairs > 2 and width > spread:  # Neighbours step against each other, and must not meet.
        ahead = min(ahead, spread / (pairs - 1) / 2)
    mover.build["sidles"] = len(rooms) > 3 and sideways > SIDLING * ahead
    mover.build["stride_length"] = stride_length(world)
    room = np.percentile(rooms[:, 0 if mover.build["sidles"] else 1], 25) / (FULL_STRIDE * mover.build["stride_length"])
    mover.build["stride_share"] = np.clip(room / ENOUGH_ROOM, LEAST_STRIDE, 1)


def _fit_rhythm(world: World) -> None:
    """A body steps faster if it would topple sooner between steps, and turns more slowly if it is hard to spin."""
    mover, links, steps = mover_of(world), world[LINKS], world[STEPS]
    walk, height, (width, spread) = mover.build["gaits"][0], mover.build["stand_height"], mover.build["spread"]
    arms = (links["centre"] - np.average(links["centre"], 0, links["mass"]))[:, :2]
    gyration = math.sqrt((links["mass"] @ (arms**2).sum(1) + links["inertia"][:, 2].sum()) / mover.build["mass"])
    inertia = max(2 * gyration / max(mover.build["hip_height"], mover.build["footprint"]), 1)
    if len(steps) == 2:
        straddle = np.clip(width / height - USUAL_STRADDLE, 0, WIDEST_STRADDLE)
        walk[CADENCE] *= math.exp(STRADDLE_CADENCE * straddle)
        walk[TURN] *= inertia**-BIPED_INERTIA_EXPONENT
    else:
        soles = steps["neutral"][:, 1] + (steps["heel"][:, 1] + steps["toe"][:, 1]) / 2
        off_centre = min(abs(soles.mean()) / (spread / 2 + 1e-30), 1)
        tallness = np.clip(height / mover.build["stride_length"], *TALLNESS)
        walk[CADENCE] *= (tallness * math.exp(off_centre)) ** TALL_EXPONENT
        walk[[TURN, STEER]] *= min(EASY_INERTIA / inertia, 1)
