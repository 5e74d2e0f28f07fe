"""What a body needs to know of itself to get up: the axis that it rolls about, and which joints mirror which."""

import math

import numpy as np

from oe.body.components import AXES, BONES, COLLIDERS, LINKS
from oe.control.components import HABITS
from oe.control.mover import mover_of
from oe.core.world import NO_ROW, World


def add_righting(world: World) -> None:
    """For the one creature in a World, once it has its stance."""
    mover, links, axes, bones = mover_of(world), world[LINKS], world[AXES], world[BONES]
    central = bones[bones["side"] == 0]
    arms = central["centre"][:, 1:] - np.average(central["centre"][:, 1:], 0, central["mass"])
    spread = (central["mass"] * arms.T) @ arms
    rise = math.atan2(2 * spread[0, 1], spread[0, 0] - spread[1, 1]) / 2
    rise = rise + math.pi if rise < -math.pi / 4 else rise  # An upright body may lean back a little.
    mover.build["long_axis"] = 0, math.cos(rise), math.sin(rise)
    mover.build["first_collider"], mover.build["collider_count"] = 0, len(world[COLLIDERS])

    world[HABITS]["crouch"] = world[HABITS]["stance"]
    pivots, directions = links["pivot"][axes["link"]], links["frame"][axes["link"], :, axes["number"]]
    gaps = np.linalg.norm(pivots[:, None] * (-1, 1, 1) - pivots, axis=2)
    alike = (directions * (1, -1, -1)) @ directions.T  # A mirror image turns the same way about X only.
    parts = bones["part"][links["bone"][axes["link"]]]
    matches = (gaps < 1e-3 * mover.build["size"]) & (np.abs(alike) > 0.99) & (parts[:, None] == parts)
    for row, habit in enumerate(world[HABITS]):
        twin = int(matches[row].argmax())
        habit["twin"], habit["twin_sign"] = twin if matches[row, twin] else NO_ROW, np.sign(alike[row, twin])
