"""Measuring how each gene changes a body: its anatomy from regrown bodies, and its speeds and costs in Bullet.

A slope is an elasticity: the change in a figure's logarithm for each unit of the logarithm of a gene.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from game.ecosystem.body_types import anatomy_row
from game.ecosystem.components import ANATOMY, BODY_TYPES
from game.ecosystem.genes.expression import working_genes
from game.ecosystem.genes.genome import GENES, IS_SHAPE, SIZE, SPREADS
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table
from oe.core.elements import ELEMENTS
from oe.physiology.vitals import living_body
from oe.tasks.gesture_trials import skeletal_reach

STEP = 2.0  # Each gene is moved by this many of its spreads.
SWIMMING_STEP = 1.0  # A swimmer's trials have little chance in them, and a longer step can change its whole stroke.
FIGURES = np.dtype([(name, float, BODY_TYPES.columns[name].shape) for name in ANATOMY])
SPEED, POWER = range(2)
GAIT_SLOPES = (len(GENES), 2, len(ELEMENTS), 3)  # Their shape: by gene, SPEED or POWER, element and pace.
FROUDE = (0.5, 3.5)  # The slopes of SPEED and of POWER on size, by Froude's rule.
# The genes that move enough of a body's weight or its limbs to be tried in Bullet.
GAIT_GENES = np.isin(
    GENES,
    (
        *("size", "legs", "front legs", "middle legs", "hind legs", "neck", "trunk", "girth", "tail", "head"),
        *("horns", "fins", "wings", "muscle", "fat"),
    ),
)
HADAMARD = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 4)[:, 1:]  # 16 trials, in which 15 genes go up and down
WILDEST = 2.5  # A trial's logarithm counts as no farther than this from the median, even if it did not move.
SHRINKAGE, OUTLYING, REFITS = 2.0, 1.5, 6  # The first is in median effects, and the second in median misses.
LARGEST_OFFSETS = np.array([0.5, 1.0])[:, None, None]  # of SPEED and of POWER, as logarithms


class GaitFit(NamedTuple):
    slopes: Array  # GAIT_SLOPES
    paces: Array  # The speeds and powers in the middle of the trials, which vary less by chance than any one does.


def anatomy_design(body: Blueprint) -> Array:
    """For each body to grow, how far the logarithm of each gene is moved: none in the first, and then one in each."""
    return np.vstack([np.zeros(len(GENES)), np.diag(STEP * SPREADS)[working_genes(body) & IS_SHAPE]])


def anatomies(bodies: list[Blueprint]) -> Table:
    """A row of FIGURES for each body. Its `highest_bite` is what its skeleton allows."""
    rows = np.zeros(len(bodies), FIGURES)
    for row, body in zip(rows, bodies, strict=True):
        systems = living_body(body)
        figures = anatomy_row(systems)[0]
        figures["highest_bite"] = skeletal_reach(systems.world, body) or figures["height"]
        for name in ANATOMY:
            row[name] = figures[name]
    return rows


def anatomy_slopes(design: Array, rows: Table) -> Table:
    """A row of FIGURES for each gene, which holds the slopes, from the `anatomies` of the design."""
    slopes, moved = np.zeros(len(GENES), FIGURES), design[1:].argmax(1)
    for name in ANATOMY:
        raised, middle = rows[name][1:], rows[name][0]
        logs = np.log((raised + 1e-30) / (middle + 1e-30)) * ((raised > 0) & (middle > 0))
        slopes[name][moved] = (logs.T / design[1:].max(1)).T
    return slopes


def gait_design(body: Blueprint, afloat: bool = False) -> Array:
    """For each trial, how far the logarithm of each gene is moved. All move at once, each independently of the rest."""
    tried = np.flatnonzero(working_genes(body) & GAIT_GENES)
    design = np.zeros((len(HADAMARD), len(GENES)))
    design[:, tried] = HADAMARD[:, : len(tried)] * (SWIMMING_STEP if afloat else STEP) * SPREADS[tried]
    return design


def fit_gaits(design: Array, paces: Array) -> GaitFit:
    """Fit the trials' speeds and powers. One stumble must spoil no slope, so the fit is made robust in two ways.

    Most genes do little, so most effects are noise, and each is shrunk by how near it is to that. And a trial that
    lies far from the fit is drawn in towards it, before fitting again.
    """
    moves, tried = (paces > 0).mean(0) > 0.5, np.flatnonzero(design[0])
    logs = np.log(np.maximum(paces, 1e-30))
    drawn_in = logs = logs.clip(*(np.median(logs, axis=0) + side * WILDEST for side in (-1, 1)))
    for _ in range(REFITS):
        effects = np.tensordot(HADAMARD.T, drawn_in, 1) / len(HADAMARD)
        noise = SHRINKAGE * np.median(np.abs(effects), axis=0)
        effects = (effects**3 / (effects**2 + noise**2 + 1e-30))[: len(tried)]
        fitted = np.tensordot(HADAMARD[:, : len(tried)], effects, 1)
        middle = np.median(logs - fitted, axis=0)
        limit = OUTLYING * np.median(np.abs(misses := logs - fitted - middle), axis=0)
        drawn_in = fitted + middle + misses.clip(-limit, limit)
    slopes = np.zeros(GAIT_SLOPES)
    slopes[tried] = effects / design[0, tried, None, None, None] * moves
    return GaitFit(slopes, np.exp(middle) * moves)


def offsets_to(paces: Array, row: Table) -> Array:
    """The logarithm of each of `paces` over that of one trial, which is in a row of BODY_TYPES. 0 if either is 0."""
    found = np.array([row["speeds"], row["powers"]])
    offsets = np.log((paces + 1e-30) / (found + 1e-30)) * ((paces > 0) & (found > 0))
    return np.asarray(offsets.clip(-LARGEST_OFFSETS, LARGEST_OFFSETS))


def froude_slopes() -> Array:
    """GAIT_SLOPES for a body whose own have yet to be measured."""
    slopes = np.zeros(GAIT_SLOPES)
    slopes[SIZE] = np.array(FROUDE)[:, None, None]
    return slopes
