"""Run by `test_extending.py`, against the copy of `oe` that has the whisker sensor."""

import json
import sys

import numba

import oe
from oe.blueprint.edits import link_edits, placing
from oe.blueprint.parameters import parameters
from oe.blueprint.parts import Sensor
from oe.body.components import SENSORS
from oe.body.grow import grow
from oe.control.sensors import reading


def use_whisker(path):
    blueprint, whisker = placing.graft(link_edits.new_blocks(), [Sensor(id=1, sense="whisker", reach=2.0)], 1)
    oe.save(blueprint, path)
    loaded = oe.load(path)
    row, read = grow(loaded)[SENSORS][0], numba.njit(lambda *arguments: reading(*arguments))
    return {
        "offered": "whisker" in parameters(Sensor)["sense"].choices,
        "hidden": loaded.part(whisker).unused,
        "readings": [read(row["sense"], distance, row["reach"], row["field"]) for distance in (0.0, 0.5, 3.0)],
    }


if __name__ == "__main__":
    print(json.dumps(use_whisker(sys.argv[1])))
