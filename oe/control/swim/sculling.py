"""A stroke for a flipper that cannot turn its edge to the flow, and so cannot fly.

What such a flipper can do depends on how it was set and on its stops. A short search finds the stroke that carries
the body farthest, with the same lift and drag that the water will give.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from oe.body.components import AXES, BODIES, BULK, LINKS, SURFACES
from oe.control.components import HABITS
from oe.control.foils import STALL, foil
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import crosses

MOMENTS = 12  # in a stroke
FIRST_TRIES, STARTS, ROUNDS, TRIES, ELITES = 800, 14, 36, 28, 6
FIRST_SPREAD, SPREAD_EASING = 0.15, 0.3
SKIN_FRICTION, DRAG_MARGIN = 0.006, 1.5  # The second allows for limbs, and for the body's own rocking.
RATES = (0.15, 3.0)  # The least and most strokes while the body goes one flipper's length.
STARTING, STARTING_THRUST = 0.3, 0.3  # At this share of the speed it must give this share of the thrust, to get going.
WIDEST_SWING = 0.9  # radians
TIP = 1.35  # Its outer part is this many times as far out as where its force acts.
CLEARANCE = 0.12  # Its tip keeps this share of its length farther from the body's axis than its shoulder is.
# The weights on the logarithms of work, of missing thrust, and of lift and pitching. That of the stroke's rate has 1.
WORK_COST, SHORTFALL_COST, LIFT_COST = 0.2, 6.0, 0.25
OVERLAP_COST = 10.0  # for each of its lengths that it lacks of CLEARANCE
HURRY = 0.8  # At the most, the stroke runs this much faster in one half than on average, and slower in the other.
NUDGE, RUDDER_DAMPING = 0.15, 0.02  # For the slopes from which it learns to steer, and their least squares.
RUDDERS = (0.2, 0.16, 0.06)  # The radians by which its stroke changes, in a full pitch, roll and yaw.
# The numbers of a stroke that is being tried. The last two are its rate at 1 m/s, and its `hurry`.
MIDDLES, SWINGS, LAGS, HERTZ, HASTE = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10


class _Flipper(NamedTuple):
    """A flipper in the axes in which its body swims."""

    turns: Array  # (3, 3): the directions of its joint's axes, as rows
    stops: Array  # (3, 2), both 0 past the joint's last axis
    shoulder: Array  # from the centre of mass
    arm: Array  # from the shoulder to where its force acts
    normal: Array
    area: float
    aspect: float
    reach: float  # from the shoulder to its tip


class _Push(NamedTuple):
    """The means over each of several strokes at 1 m/s, divided by the dynamic pressure."""

    force: Array
    torque: Array
    work: Array


class Scull(NamedTuple):
    stroke: Array  # (3, 3): the middle, swing and lag of each of the joint's axes
    rudders: Array  # (3, 2, 3): to pitch, roll and yaw, the changes in each middle and swing
    hurry: float  # How much faster than on average it runs at the start of its cycle.
    stride: float  # metres that the body goes in each stroke, or 0 if the stroke cannot overcome its drag


def directions(world: World, rows: Array) -> Array:
    """The direction of each of these axes at rest, as rows."""
    axes = world[AXES][rows]
    found: Array = world[LINKS]["frame"][axes["link"], :, axes["number"]]
    return found


def find_scull(world: World, row: Table, to_swim: Array, flippers: int) -> Scull:
    """For a row of FLIPPERS on the right, which is one of so many `flippers`."""
    flipper, bulk = _describe(world, row, to_swim), world[BULK]
    drag = DRAG_MARGIN * bulk["areas"][:, 1] @ (bulk["form"] + SKIN_FRICTION) / flippers
    (low, high), (slowest, quickest) = flipper.stops.T, np.array(RATES) / flipper.reach
    least = np.array([*low, 0, 0, 0, -1, -1, -1, slowest, 0])
    most = np.array([*high, *np.minimum((high - low) / 2, WIDEST_SWING), 1, 1, 1, quickest, HURRY])
    best = _cheapest(partial(_costs, flipper, drag=drag), least, most)[None]
    thrust = _push(flipper, *_posed(flipper, best[:1]), best[:1, HERTZ]).force[0, 1]
    stride = float(thrust > drag / DRAG_MARGIN) / best[0, HERTZ]
    return Scull(best[0, :HERTZ].reshape(3, 3), _rudders(flipper, best[0]), best[0, HASTE], stride)


def _cheapest(costs_of: Callable[[Array], Array], least: Array, most: Array) -> Array:
    """The cross-entropy method, from each of the best of many random starts, since good strokes are far apart."""
    rng, size = np.random.default_rng(0), len(least)
    tries = rng.uniform(least, most, (FIRST_TRIES, size))
    means, spreads = tries[np.argsort(costs_of(tries))[:STARTS]], np.tile(FIRST_SPREAD * (most - least), (STARTS, 1))
    for step in range(ROUNDS):
        tries = (means[:, None] + spreads[:, None] * rng.normal(size=(len(means), TRIES, size))).clip(least, most)
        tries[:, 0] = means
        costs = costs_of(tries.reshape(-1, size)).reshape(len(means), TRIES)
        elites = np.take_along_axis(tries, np.argsort(costs)[:, :ELITES, None], 1)
        spreads += SPREAD_EASING * (np.sqrt(((elites - means[:, None]) ** 2).mean(1)) - spreads)
        going_on = np.argsort(costs.min(1))[: max(round(STARTS * (1 - step / ROUNDS) ** 2), 1)]
        means, spreads = elites.mean(1)[going_on], spreads[going_on]
    best: Array = elites[going_on[0], 0]
    return best


def _rudders(flipper: _Flipper, stroke: Array) -> Array:
    """The least changes that turn the body about one axis only. Those that pitch it leave its thrust as it was."""
    nudges = NUDGE * np.eye(len(stroke))[:6]
    push = _push(flipper, *_posed(flipper, stroke + np.concatenate([nudges, -nudges])), np.full(12, stroke[HERTZ]))
    effects = np.column_stack([push.torque / flipper.reach, push.force[:, 1]])
    slopes, changes = effects[:6] - effects[6:], []
    for pair in (slopes[:, (0, 3)], slopes[:, 1:3]):  # Both flippers change alike to pitch, and oppositely otherwise.
        changes.append(pair @ np.linalg.pinv(pair.T @ pair + RUDDER_DAMPING * np.eye(2) * (pair**2).sum()))
    rudders = np.column_stack([changes[0][:, 0], changes[1]])
    scaled: Array = rudders * RUDDERS / (np.abs(rudders).max(0) + 1e-30)
    return scaled.T.reshape(3, 2, 3)


def _describe(world: World, row: Table, to_swim: Array) -> _Flipper:
    link, own = world[LINKS][row["link"]], np.arange(int(row["axis_count"])) + row["first_axis"]
    strips, stops = world[SURFACES][world[SURFACES]["link"] == row["link"]], np.zeros((3, 2))
    stops[: len(own)] = np.column_stack([world[HABITS][end][own] for end in ("low", "high")])
    arms = strips["centre"] - link["pivot"]
    arm = np.average(arms, 0, strips["area"] * np.linalg.norm(arms, axis=1))  # Its outer part moves most water.
    vectors = np.array((link["pivot"] - world[BODIES]["centre"][0], arm, strips["normal"][0])) @ to_swim.T
    sizes = strips["area"].sum(), strips["aspect"][0], TIP * float(np.linalg.norm(arm))
    return _Flipper(
        np.resize(directions(world, own), (3, 3)) @ to_swim.T, stops, vectors[0], vectors[1], vectors[2], *sizes
    )


def _costs(flipper: _Flipper, strokes: Array, drag: float) -> Array:
    (arms, normals), hertz = _posed(flipper, strokes), strokes[:, HERTZ]
    cruising, starting = _push(flipper, arms, normals, hertz), _push(flipper, arms, normals, hertz / STARTING)
    shortfall = np.maximum(drag - cruising.force[:, 1], 0)
    shortfall += np.maximum(STARTING_THRUST * drag - STARTING**2 * starting.force[:, 1], 0)
    lift = np.abs(cruising.force[:, 2]) + np.abs(cruising.torque[:, 0]) / flipper.reach
    tips = (TIP * arms + flipper.shoulder)[..., ::2]
    outside = np.linalg.norm(tips, axis=2).min(1) - np.linalg.norm(flipper.shoulder[::2])
    overlap = np.maximum(CLEARANCE - outside / flipper.reach, 0)
    costs: Array = np.log(hertz) + WORK_COST * np.log(drag + cruising.work) + OVERLAP_COST * overlap
    return costs + SHORTFALL_COST * np.log1p(shortfall / drag) + LIFT_COST * np.log1p(lift / drag)


def _posed(flipper: _Flipper, strokes: Array) -> tuple[Array, Array]:
    """Its arm and its normal through each stroke, each as (strokes, MOMENTS, 3)."""
    turns = 2 * np.pi * np.arange(MOMENTS)[:, None] / MOMENTS
    turns = turns + strokes[:, HASTE, None, None] * np.sin(turns) - 2 * np.pi * strokes[:, None, LAGS]
    angles = strokes[:, None, MIDDLES] + strokes[:, None, SWINGS] * np.sin(turns)
    angles, vectors = angles.clip(*flipper.stops.T), np.array((flipper.arm, flipper.normal))
    for k in (2, 1, 0):  # Rodrigues' formula, for the innermost axis first.
        about, angle = flipper.turns[k], angles[:, :, k, None, None]
        along = (vectors @ about)[..., None] * about
        vectors = along + (vectors - along) * np.cos(angle) + vectors @ np.cross(about, np.eye(3)) * np.sin(angle)
    return vectors[:, :, 0], vectors[:, :, 1]


def _push(flipper: _Flipper, arms: Array, normals: Array, hertz: Array) -> _Push:
    moving = (np.roll(arms, -1, 1) - np.roll(arms, 1, 1)) * (MOMENTS / 2 * hertz[:, None, None])
    flow = moving + (0, 1, 0)
    speeds = np.sqrt(np.einsum("...i,...i", flow, flow))[..., None]
    ways = flow / speeds
    sines = -np.einsum("...i,...i", ways, normals)[..., None].clip(-0.999, 0.999)
    lift, drag = foil(np.arcsin(sines), flipper.aspect, STALL)
    forces = (normals + ways * sines) * (lift / np.sqrt(1 - sines**2)) - ways * (drag + 2 * SKIN_FRICTION)
    forces *= speeds**2 * flipper.area
    work = np.maximum(-np.einsum("smi,smi->sm", forces, moving), 0).mean(1)
    return _Push(forces.mean(1), crosses(arms + flipper.shoulder, forces).mean(1), work)
