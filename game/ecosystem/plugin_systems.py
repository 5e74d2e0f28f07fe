"""Running the senses and systems of plug-ins over the living animals."""

from functools import partial

import numpy as np

from game.ecosystem import rates
from oe.blueprint.behaviour import MOST_PLUGGED
from oe.core.arrays import Array, Table
from oe.plugins import Columns, load_plugins

READ = ("id", "species", "caste", "place", "heading", "speed", "mass", "age", "hunger")
WRITTEN = ("health", "pain", "poison")  # Each is from 0 to 1.


def run_plugins(animals: Table, time: float) -> None:
    """Run every plug-in's systems and then its senses, on copies of the columns. Call this just before `think`."""
    plugins = load_plugins()
    if not plugins.found or not len(rows := np.flatnonzero(animals["death"] == 0)):
        return

    def columns() -> Columns:
        return {name: animals[name][rows] for name in (*READ, *WRITTEN)} | {"time": time}

    def sense(slot: int, name: str) -> None:
        animals["plugin_senses"][rows, slot] = _shares(plugins.senses[name](columns()))

    def run(name: str) -> None:
        for system in plugins.found[name].systems:
            system(own := columns(), rates.THINK_SECONDS)
            for column in WRITTEN:
                animals[column][rows] = _shares(own[column])

    for name in plugins.found:
        plugins.call(name, partial(run, name))
    for slot, name in enumerate(list(plugins.senses)[:MOST_PLUGGED]):
        plugins.call(name, partial(sense, slot, name))
    # One at 0 would heal a little before `live` looked, and survive.
    animals["health"][rows] = np.where(animals["health"][rows] > 0, animals["health"][rows], -1)


def _shares(values: object) -> Array:
    shares: Array = np.nan_to_num(np.asarray(values, float)).clip(0, 1)
    return shares
