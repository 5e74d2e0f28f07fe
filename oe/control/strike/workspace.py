"""Where a weapon can get to, within the stops of its joints."""

import numpy as np

from oe.body.components import AXES, LINKS
from oe.control.components import HABITS
from oe.core.arrays import Array, Table
from oe.core.world import World

SAMPLES = 96
SCATTER = 0.7  # How far a joint may depart from the bend of its whole chain, in its own range.


def workspace(world: World, weapon: Table) -> Array:
    """(SAMPLES, 3): places for a weapon's point while its base keeps still, at rest. The first is its stance."""
    links, axes, habits, rng = world[LINKS], world[AXES], world[HABITS], np.random.default_rng(0)
    bends = rng.normal(size=(SAMPLES, 3))  # Joints that bent at random would mostly cancel each other.
    bends *= np.sqrt(rng.random((SAMPLES, 1))) * 1.3 / np.linalg.norm(bends, axis=1, keepdims=True)
    points = np.tile(weapon["point"], (SAMPLES, 1))
    for link, sign in joints_between(links, int(weapon["link"]), int(weapon["base"])):
        for row in np.flatnonzero(axes["link"] == link)[::-sign]:
            way, habit = links["frame"][link, :, axes["number"][row]], habits[row]
            shares = (sign * bends @ way + SCATTER * rng.uniform(-1, 1, SAMPLES)).clip(-1, 1)
            angles = np.where(shares > 0, habit["high"], -habit["low"]) * shares
            angles[0] = habit["stance"]
            points = links["pivot"][link] + _turned(points - links["pivot"][link], way, sign * angles[:, None])
    return points


def joints_between(links: Table, link: int, base: int) -> list[tuple[int, int]]:
    """The jointed links from a link to its base, each with -1 if its joint turns that link backwards, or else 1."""
    if link == base:
        return []
    if link > base:
        return [(link, 1), *joints_between(links, int(links["parent"][link]), base)]
    return [*joints_between(links, link, int(links["parent"][base])), (base, -1)]


def _turned(arms: Array, way: Array, angles: Array) -> Array:
    along = np.outer(arms @ way, way)
    turned: Array = along + (arms - along) * np.cos(angles) + np.cross(way, arms) * np.sin(angles)
    return turned
