"""The rise and fall of an animal's flanks, as it is drawn. It keeps time with the head and the jaws."""

import numpy as np

from oe.control.gesture import rhythms
from oe.control.gesture.measures import FRESH, SPENT
from oe.core.arrays import Array, Table
from oe.mesh.coverings.morphs import BODY_STATE
from oe.sim import LandscapeSimulation, gesturer_of

EASY_DEPTH = 0.35  # of a breath at rest, against a heaving one


def flank_swell(moments: Array | float, panting: Array | float) -> Array:
    """From -1 to 1, at a time in the body's own moments. `panting` is from 0, at rest, to 1."""
    return np.asarray(rhythms.breath(moments, panting) * (EASY_DEPTH + (1 - EASY_DEPTH) * panting))


def panting_of(simulation: LandscapeSimulation, entity: int) -> float:
    return float(np.clip((FRESH - simulation.movers.energy["reserve"][entity]) / (FRESH - SPENT), 0, 1))


def body_state(simulation: LandscapeSimulation, entity: int, time: float, wounds: Array) -> Table:
    """One row of BODY_STATE for a creature in a simulation. `wounds` has one row, or none."""
    state, gesturer = np.zeros(1, BODY_STATE), gesturer_of(simulation.world, entity)
    if not simulation.vitals["death"][entity]:
        moment = rhythms.moment_of(simulation.movers.build["stand_height"][entity])
        moments = time / moment if gesturer is None else gesturer["clock"]
        state["breath"] = flank_swell(moments, panting_of(simulation, entity))
    state["wounds"][: len(wounds)] = wounds
    return state
