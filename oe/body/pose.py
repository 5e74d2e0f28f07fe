"""How every drawn bone has moved from rest, given where the rig's links are."""

import math

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BONES
from oe.body.flight import arm_bones, shoulders
from oe.body.growth.legs import bone_spans, palms_of
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_y, about_z, cross, crosses, dual_quaternions, unit, vec

GRIP = 0.9  # radians at each joint of a digit, if its range allows
ELBOW_RISE, HAND_DROOP = 0.3, 0.95  # radians, in a wing that is half furled


def add_grip(world: World) -> None:
    """Set the angle by which each digit folds, towards its wider stop. Digits have no links, so a grip is a pose."""
    bones, (low, high) = world[BONES], bone_spans(world)[:, 2].T
    palms = palms_of(bones)
    digits = (palms != NO_ROW) & (palms != np.arange(len(bones))) & bones["grasps"][palms]
    bones["fold"][digits] = np.where(high > -low, np.minimum(high, GRIP), np.maximum(low, -GRIP))[digits]


def add_wing_flex(world: World) -> None:
    """As a wing furls on the upstroke, its elbow leads and its hand hangs from the wrist."""
    bones = world[BONES]
    for shoulder in shoulders(world):
        arm, lowering = arm_bones(world, shoulder), unit(cross(bones["frame"][shoulder, :, 1], vec(0, 0, -1)))
        if len(arm) > 1:
            bones["flex"][arm[0]], bones["flex"][arm[min(len(arm) - 1, 2)]] = (
                -ELBOW_RISE * lowering,
                HAND_DROOP * lowering,
            )


def bone_motions(bones: Table, links: Table, poses: Array, grips: Array) -> Array:
    """Each bone's motion from rest, as (bones, 2, 4) dual quaternions. `poses` is by link, and `grips` by entity."""
    rotations = poses[:, :3, :3].transpose(0, 2, 1)
    motions = dual_quaternions(rotations, poses[:, 3, :3] - (rotations @ links["centre"][:, :, None])[:, :, 0])
    own, partner = motions[bones["link"]], motions[bones["partner"]]
    partner *= np.where((own[:, 0] * partner[:, 0]).sum(1) < 0, -1, 1)[:, None, None]
    blended: Array = own + (partner - own) * bones["lean"][:, None, None]
    furls = links["furl"][bones["link"]]
    amounts = np.where(np.isin(bones["role"], (Role.WING.value, Role.SPINE.value)), furls, grips[bones["entity"]])
    moved = after(blended, _folds(bones, amounts)) if (bones["fold"] * amounts).any() else blended
    return pinched(moved, bones["pinch"] * furls)


def pinched(motions: Array, depths: Array | float) -> Array:
    """The same motions, marked with the metres by which the skin's shader draws each bone's skin in.

    The two halves of a rigid motion are at right angles, so their dot product is free to carry one more number.
    """
    real, marked = motions[:, 0], motions.copy()
    marked[:, 1] += real * ((depths - (real * motions[:, 1]).sum(1)) / (real * real).sum(1))[:, None]
    return marked


def wing_motions(world: World, furl: float, flap: float, sweep: float) -> Array:
    """Bone motions for a preview with no rig: wings furled by a share, and turned up and forwards by radians."""
    bones, roots = world[BONES], np.full(len(world[BONES]), NO_ROW)
    turns = np.tile(np.eye(3), (len(bones), 1, 1))
    for row in np.flatnonzero(bones["role"] == Role.WING.value):
        above, (x, _, z) = roots[bones["parent"][row]], bones["frame"][row, :, 1]
        roots[row], side = row if above == NO_ROW else above, np.sign(x)
        level = math.atan2(z, abs(x)) * furl
        turns[row] = about_z(side * sweep) @ about_y(side * (level - flap)) if above == NO_ROW else turns[above]
    pivots = bones["start"][roots]
    beat = dual_quaternions(turns, pivots - (turns @ pivots[..., None])[..., 0])
    return after(beat, _folds(bones, furl * (roots != NO_ROW)))


def _folds(bones: Table, amounts: Array) -> Array:
    """The motions of folding: each bone turns about its own start, and then with each folding bone above it."""
    angles, folding = bones["fold"] * amounts, (bones["fold"] != 0) | (bones["role"] == Role.WING.value)
    turns = _turns(bones["frame"][:, :, 2] * angles[:, None], bones["start"])
    if len(flexed := np.flatnonzero(bones["flex"].any(1) & (amounts < 1))):
        flexes = bones["flex"][flexed] * np.sin(np.pi * amounts[flexed, None])
        turns[flexed] = after(_turns(flexes, bones["start"][flexed]), turns[flexed])
    rows = np.arange(1, len(bones))[bones["parent"][1:] != NO_ROW]
    folds, above = turns.copy(), bones["parent"][rows]
    while (going := folding[above]).any():
        rows, above = rows[going], above[going]
        folds[rows], above = after(turns[above], folds[rows]), bones["parent"][above]
    return folds


def _turns(rotations: Array, pivots: Array) -> Array:
    """Dual quaternions from rotation vectors, and the points that they turn about."""
    angles, turns = np.linalg.norm(rotations, axis=1), np.zeros((len(rotations), 2, 4))
    axes = rotations * np.sinc(angles / math.tau)[:, None] / 2
    turns[:, 0, :3], turns[:, 0, 3], turns[:, 1, :3] = axes, np.cos(angles / 2), crosses(pivots, axes)
    return turns


def after(second: Array, first: Array) -> Array:
    real = _times(second[:, 0], first[:, 0])
    return np.stack([real, _times(second[:, 0], first[:, 1]) + _times(second[:, 1], first[:, 0])], axis=1)


def _times(a: Array, b: Array) -> Array:
    vector = a[:, 3:] * b[:, :3] + b[:, 3:] * a[:, :3] + crosses(a[:, :3], b[:, :3])
    return np.column_stack([vector, a[:, 3] * b[:, 3] - (a[:, :3] * b[:, :3]).sum(1)])
