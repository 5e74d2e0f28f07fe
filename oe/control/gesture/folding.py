"""How a body with many legs folds them to lie on its belly: each foot slides to where its leg can lie flat."""

import math

import numpy as np

from oe.body.components import AXES, LEGS
from oe.control.components import STEPS
from oe.control.mover import BUILDS
from oe.control.walk.leg_kinematics import LegChains
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import about_x

# The slides that are tried, in the leg's length.
OUTWARDS, FORWARDS = np.array((0.12, 0.3)), np.array((0, 0.15, 0.3, 0.45, 0.6, 0.75, -0.2, -0.4, -0.6))
HIND_ROOM = 0.45  # A hind foot keeps this share of its way behind the weight, or the rising body would tip back.
SLIDING_COST, BACKWARDS_COST = 0.06, 0.1  # A slide of a leg's length is as bad as holding the belly up by these.


def folded_angles(world: World, belly: float) -> Array:
    """Each leg axis's angle with the body let down by `belly` metres, for the one creature in a World."""
    legs, steps, build = world[LEGS], world[STEPS], world[BUILDS][0]
    to_level, chains = about_x(math.atan2(*build["stance_up"][1:])), LegChains(world)
    outwards, forwards = (grid.reshape(-1, 1) for grid in np.meshgrid(OUTWARDS, FORWARDS))
    hip_heights = build["stand_height"] + steps["hip_offset"][:, 2] - belly
    right = steps["neutral"][:, 0] - steps["hip_offset"][:, 0] + outwards * legs["side"] * legs["reach"]
    ahead = steps["neutral"][:, 1] - steps["hip_offset"][:, 1] + forwards * legs["reach"]
    to_feet = np.stack([right, ahead, np.broadcast_to(legs["sole"] - hip_heights, right.shape)], axis=-1)
    reached = chains.reaching(legs["hip"] + to_feet @ to_level)

    # A knee or a foot that would be under the ground props the body up.
    joints = np.concatenate([reached.pivots, reached.tip[..., None, :]], axis=-2) - legs["hip"][:, None]
    used = np.column_stack([chains.used, np.ones(len(legs), bool)])
    propping = np.maximum(legs["sole"] - hip_heights - np.where(used, joints @ to_level[2], 0).min(-1), 0)
    costs = (
        propping / legs["reach"] + SLIDING_COST * np.hypot(outwards, forwards) + BACKWARDS_COST * (-forwards).clip(0)
    )
    costs[(forwards < 0) & (steps["neutral"][:, 1] > 0)] = np.inf  # It could not rise on forefeet that lay behind it.
    is_hind, behind = steps["neutral"][:, 1] < 0, steps["neutral"][:, 1] + forwards * legs["reach"]
    costs[is_hind & (forwards > 0) & (behind > HIND_ROOM * steps["neutral"][:, 1])] = np.inf
    best, angles = (costs.argmin(0), np.arange(len(legs))), np.zeros(len(world[AXES]))
    angles[chains.rows[chains.used]] = reached.angles[best][chains.used]
    ankles = LegChains(world, ankles=True)
    angles[ankles.rows[ankles.used]] = ankles.turning(reached.turn[best].swapaxes(1, 2) @ to_level.T).angles[
        ankles.used
    ]
    return angles
