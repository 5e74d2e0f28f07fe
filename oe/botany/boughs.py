"""Growing branches, a whole generation of twigs at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts import Bough
from oe.botany.shoots import GOLDEN, UP, GrowthSites, Instances, Tubes, grow_shoots, instances_at, phyllotaxis, sites_on
from oe.core.arrays import Array
from oe.geometry.frames import unit

MOST_TWIGS, MOST_LEAVES, MOST_BLOOMS = 12_000, 40_000, 1_500  # for one organism


class Habit(NamedTuple):
    girth: float  # against its length
    gnarl: float
    droop: float  # at a setting of 0
    sway: float  # How far its tip sways, against its length.
    shrink: float  # A twig's length, against its parent's.
    rings: int
    bare: float  # The share of it that has no twigs or leaves.


HABITS = {
    "woody": Habit(girth=0.021, gnarl=0.55, droop=0.0, sway=0.08, shrink=0.5, rings=6, bare=0.25),
    "grassy": Habit(girth=0.007, gnarl=0.12, droop=0.15, sway=0.25, shrink=0.42, rings=7, bare=0.15),
    "frond": Habit(girth=0.008, gnarl=0.05, droop=1.1, sway=0.16, shrink=0.26, rings=8, bare=0.14),
    "vine": Habit(girth=0.005, gnarl=0.9, droop=5.0, sway=0.22, shrink=0.4, rings=12, bare=0.08),
}


@dataclass
class Budget:
    """What an organism may still grow. Runaway branching stops when it is spent."""

    twigs: int = MOST_TWIGS
    leaves: int = MOST_LEAVES
    blooms: int = MOST_BLOOMS
    stopped: bool = False  # Whether something has been cut short, since this was last cleared.

    def take(self, what: str, wanted: int) -> int:
        granted: int = min(wanted, getattr(self, what))
        setattr(self, what, getattr(self, what) - granted)
        self.stopped |= granted < wanted
        return granted


class Branching(NamedTuple):
    tubes: list[Tubes]
    leaves: Instances
    tips: GrowthSites


def grow_boughs(
    bough: Bough, seats: GrowthSites, tilts: Array, floor: float, budget: Budget, rng: np.random.Generator
) -> Branching:
    """Grow a bough's twigs and leaves from the given sites. Nothing hangs below the height `floor`."""
    habit, flat, soft = HABITS[bough.habit], bough.habit == "frond", 1 - bough.firmness
    droop = (
        habit.droop * (1 + bough.droop) + (3 if bough.droop > 0 else 1.6) * bough.droop + 1.5 * max(soft - 1, 0) ** 2
    )
    kept = slice(budget.take("twigs", len(tilts)))
    seats, ways, grown = seats.only(kept), seats.ways(tilts)[kept], list[tuple[Tubes, Array]]()
    for level in range(bough.forks + 1):
        lengths, rings = bough.length * seats.scales, max(habit.rings - 2 * level, 3 + 3 * (bough.habit == "vine"))
        points = grow_shoots(seats, ways, lengths, rings, droop * (0.3 if flat and level else 1), habit.gnarl, rng)
        points[..., 2], along = np.maximum(points[..., 2], floor + 0.01 * lengths[:, None]), np.linspace(0, 1, rings)
        girths = np.minimum(habit.girth * bough.thickness * lengths, 0.8 * seats.girths)[:, None]
        girths = girths * (1 - along * 0.8 / max(bough.thickness / 1.5, 1))
        sways = seats.sways[:, None] + habit.sway * soft**2 * lengths[:, None] * along**2
        tubes = Tubes(points, girths, sways, seats.anchors, bough.tint)
        grown.append((tubes, seats.scales))
        each = bough.twigs * (1 + flat)
        if level == bough.forks or not len(points):
            break
        if len(points) * each > budget.twigs:
            budget.stopped = True
            break
        budget.take("twigs", len(points) * each)
        shares, turns = _spaced(bough, each, len(points), rng)
        seats = sites_on(tubes, shares, turns, seats.scales)
        profile = _feathered(shares) if flat else (1.15 - 0.45 * shares) * (0.8 + 0.3 * rng.random(shares.shape))
        seats = seats._replace(scales=seats.scales * habit.shrink * profile.ravel())
        ways = seats.ways(1.25 if flat else (0.95 - 0.55 * shares**3).ravel())
    leaves = _leaves(bough, *grown[-1], budget, rng)
    tips = sites_on(grown[-1][0], np.ones(1), np.zeros(1), grown[-1][1])
    return Branching([tubes for tubes, _ in grown], leaves, tips)


def _spaced(bough: Bough, each: int, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The place along and the angle round each shoot, as (count, each), for its twigs or leaves. Fronds pair them."""
    bare, flat = HABITS[bough.habit].bare, bough.habit == "frond"
    shares, turns = phyllotaxis("opposite" if flat or bough.layout == "opposite" else "alternate", each, rng)
    shares = bare + (1 - bare) * shares / shares.max(initial=1e-9) + np.zeros((count, 1))
    if flat:
        return shares, np.pi * (np.arange(each) % 2) + 0 * shares
    return shares * (1 - 0.1 * rng.random(shares.shape)), turns + GOLDEN * np.arange(count)[:, None]


def _feathered(shares: Array) -> Array:
    profile: Array = 0.3 + 0.7 * np.sin(np.pi * shares**0.75) ** 2
    return profile


def _leaves(bough: Bough, twigs: Tubes, scales: Array, budget: Budget, rng: np.random.Generator) -> Instances:
    count, flat = len(scales), bough.habit == "frond"
    wanted = bough.leaves * (1 + flat)
    each = budget.take("leaves", count * wanted) // max(count, 1)
    if not each * count:
        return Instances(np.zeros((0, 3)), np.zeros((0, 3, 3)), np.zeros(0), np.zeros(0), np.zeros(0, int))
    shares, turns = _spaced(bough, each, count, rng)
    seats, jolts = sites_on(twigs, shares, turns, scales), rng.random((3, count * each, 3)) - 0.5
    if flat:
        ways = seats.ways(1.25 - 0.8 * shares.ravel() ** 4) + 0.12 * jolts[0]
        faces = unit(np.cross(seats.axes, seats.radials)) * np.cos(turns).reshape(-1, 1) * -1
        faces *= np.sign(faces[:, 2:] + 1e-9)
        return instances_at(
            seats, ways, faces, bough.leaf_size * _feathered(shares).ravel() * (seats.scales / scales.max()) ** 0.6
        )
    ways = seats.ways(1.05 - 0.6 * shares.ravel() ** 4) + 0.5 * jolts[0] - UP * 0.15
    return instances_at(seats, ways, UP + 1.3 * jolts[1], bough.leaf_size * (0.9 + 0.35 * jolts[2, :, 0]))
