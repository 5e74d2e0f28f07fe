"""Families in the sandbox, for the tests and the benchmarks."""

import numpy as np

from game.ecosystem.kernels.family import WEANED

CLOSE = 3.0  # of the parent's lengths


def until(world, done, seconds=400):
    """Runs the world until `done` holds of it."""
    while not done(world):
        assert world.time < seconds, "it never happened"
        world.advance(0.5)
    return world


def gaps_to_mothers(world):
    """How far each young animal is from its living mother, in her lengths."""
    living = world.living
    young = living[living["stature"] < WEANED]
    mothers = world.records.lineage["mother"][young["id"] - 1]
    rows = living["id"].searchsorted(mothers).clip(0, len(living) - 1)
    gaps = np.linalg.norm(young["place"] - living["place"][rows], axis=1) / living["size"][rows]
    return gaps[living["id"][rows] == mothers]


def keeping_up(world, seconds):
    """The share of their time that the young spend CLOSE to their mothers, and their median distance."""
    gaps = []
    for _ in range(round(seconds / 2)):
        world.advance(2)
        gaps.extend(gaps_to_mothers(world))
    return float(np.mean(np.less(gaps, CLOSE))), float(np.median(gaps))
