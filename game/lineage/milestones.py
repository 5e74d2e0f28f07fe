"""The milestones of a line, and which of them the player's animal has reached just now."""

import math
from typing import Literal

import numpy as np

from game.crater.terrain import RIM_RADIUS
from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Table
from oe.core.elements import AIR, LAND, WATER

Milestone = Literal["ashore", "outgrown", "flight", "rim", "eruption"]
MILESTONES: dict[Milestone, tuple[str, str]] = {  # Each one's title, and how to reach it.
    "ashore": ("Leave the water", "Grow lungs, a nostril and legs, and walk up the beach."),
    "outgrown": ("Outgrow your hunter", "Grow to two and a half times its weight, and it will leave you alone."),
    "flight": ("Fly", "Grow wings, with the heart and lungs to beat them, and take off."),
    "rim": ("Reach the rim", "Cross the lake, and then climb or fly to the top of the crater's wall."),
    "eruption": ("Outlast an eruption", "The ground breaks open in every third generation. Get out of the ring."),
}
ALOFT = 3.0  # A flight counts from this many body sizes up.
RIM_WIDTH = 25.0  # metres


def reached_by(sandbox: Sandbox, animal: Table) -> list[Milestone]:
    """Of those that depend only on where it is and what it is."""
    (x, y, z), level = animal["place"].tolist(), sandbox.setup.conditions.water_level
    floor, body = float(sandbox.crater.land.ground.height_at(x, y)), sandbox.registry.body_types[animal["body_type"]]
    hunters = hunters_near(sandbox, animal)["adult_mass"]
    reached: dict[Milestone, bool] = {
        "ashore": animal["element"] == LAND and floor > level and body["ashore"],
        "outgrown": len(hunters) > 0 and animal["mass"] > rates.LARGEST_PREY * np.median(hunters),
        "flight": animal["element"] == AIR and z - max(floor, level) > ALOFT * animal["size"],
        "rim": math.hypot(x, y) > RIM_RADIUS - RIM_WIDTH,
    }
    return [milestone for milestone, is_reached in reached.items() if is_reached]


def hunters_near(sandbox: Sandbox, animal: Table) -> Table:
    """The living hunters of other species that share its element."""
    others = sandbox.living
    bodies = sandbox.registry.body_types[others["body_type"]]
    there = bodies["afloat" if animal["element"] == WATER else "ashore"]
    hunters: Table = others[bodies["hunts"] & there & (others["species"] != animal["species"])]
    return hunters
