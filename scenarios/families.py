"""Families in the sandbox, and pictures of them, for the tests, the benchmarks and the manual."""

from types import SimpleNamespace

import numpy as np

from game.crater.stage import Stage
from game.ecosystem.kernels.family import WEANED
from game.scenes.sandbox.model_store import ModelStore
from game.scenes.sandbox.picture import SandboxPicture
from oe.render.cameras import Orbit
from scenarios.worlds import empty_world, minded, world_of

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
    mothers = young["mother"]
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


def standing(name):
    """A world with one animal in it, which stands facing north with half its fat, and that animal's row."""
    world = world_of((minded(name, ("rest", (), {})), 1))
    world.advance(1)
    world.animals["heading"] = world.animals["previous"][:, 3] = 0
    world.animals["fat"] = 0.5 * world.animals["fat_capacity"]
    return world, world.animals[0]


class Photographer:
    """Draws sandboxes, with no app round them."""

    def __init__(self, host, size, quality):
        self._stage, self._size = Stage(host, size, quality, empty_world().crater), size
        self.picture = SandboxPicture(self._stage, ModelStore(SimpleNamespace(on=False), quality))

    def shoot(self, world, place, distance, yaw=np.pi / 2, pitch=-0.15):
        self.picture.show(world, 1.0, Orbit(np.array(place), distance, yaw, pitch, 0.7, self._size), distance / 3)
        return self._stage.canvas.snapshot()
