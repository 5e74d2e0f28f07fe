"""How a runner carries its back, neck, tail and arms. `oe.control.carriage` moves them so."""

import math

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, LEGS, LINKS
from oe.control.components import BACK, HABITS, NECK, TAIL
from oe.control.run.tables import STRIDES
from oe.control.walk.posture import PITCHING
from oe.core.arrays import Array
from oe.core.world import World

# Angles are radians, along the whole of a back, neck or tail. Delays are strides.
BACK_FLEX, FLEX_RANGE = 0.22, 0.3  # The most each way, and the share of its joints' range that it uses.
ARCHED_AT = 0.15  # The back is most arched this long after the hind feet land.
NECK_STRETCH, NECK_NOD, NOD_DELAY = 0.2, 0.12, 0.1
TAIL_LIFT, TAIL_BEAT, BEAT_DELAY = 0.25, 0.3, 0.1
ARM_PUMP, TAIL_PUMP, ARM_DELAY, ELBOW = 1.8, 1.2, -0.08, 1.5  # The pumps are against the sway of a walk.


def add_carriage(world: World) -> None:
    links, axes, habits, legs = world[LINKS], world[AXES], world[HABITS], world[LEGS]
    across = links["frame"][axes["link"], 0, axes["number"]]
    hind_landing = float(world[STRIDES]["lands"][-2:, 1].mean())
    for stretch, lift, size, delay in (
        (BACK, 0.0, BACK_FLEX, ARCHED_AT),
        (NECK, -NECK_STRETCH, NECK_NOD, NOD_DELAY),
        (TAIL, TAIL_LIFT, TAIL_BEAT, BEAT_DELAY),
    ):
        rows = np.flatnonzero((habits["stretch"] == stretch) & (np.abs(across) > PITCHING))
        own, raising = habits[rows], np.sign(across[rows]) / max(len(rows), 1)
        most = FLEX_RANGE * (own["high"] - own["low"])
        habits["running"][rows] = lift * raising
        habits["flex"][rows, 0] = np.clip(size * raising, -most, most)
        habits["flex"][rows, 1] = hind_landing + 0.25 + delay  # Lowest at the delay, and highest half a stride on.
    _steady_head(world, across)
    in_limb = (links["role"][axes["link"]] == Role.LIMB.value) & (axes["leg"] < 0)
    habits["pump"][:, 0] = habits["sway"] * np.where(in_limb, ARM_PUMP, TAIL_PUMP)
    habits["pump"][:, 1] = habits["delay"] + ARM_DELAY * in_limb
    for row in np.flatnonzero(in_limb & (np.abs(across) > PITCHING)) if len(legs) == 2 else ():
        _bend_elbow(world, int(row), float(across[row]))


def _steady_head(world: World, across: Array) -> None:
    """The head undoes the nod of the neck, and the front half of the back's flexing. Swings add as complex numbers."""
    habits = world[HABITS]
    head = (habits["steadies"] > 0) & (np.abs(across) > PITCHING)
    shares = np.select([head, habits["stretch"] == NECK, habits["stretch"] == BACK], [0, 1, 0.5]) * np.sign(across)
    nod = (shares * habits["flex"][:, 0]) @ np.exp(1j * math.tau * habits["flex"][:, 1])
    habits["flex"][head, 0], habits["flex"][head, 1] = -abs(nod) * np.sign(across[head]), np.angle(nod) / math.tau


def _bend_elbow(world: World, row: int, across: float) -> None:
    """An arm that hangs down swings faster with its second joint bent forwards."""
    links, habit = world[LINKS], world[HABITS][row]
    forearm = links[world[AXES]["link"][row]]
    upper = links[forearm["parent"]]
    if upper["role"] == Role.LIMB and links["role"][upper["parent"]] != Role.LIMB and upper["along"][2] < 0:
        raised = math.atan2(forearm["along"][1], -forearm["along"][2])
        bend = habit["stance"] + math.copysign(max(ELBOW - raised, 0), across)
        habit["running"] = np.clip(bend, habit["low"], habit["high"]) - habit["stance"]
