"""Between the sandbox's animals and fights in Bullet: figures from anatomy, orders going out, and wounds coming in."""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem.components import MARK_SITES
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry import cones
from oe.physiology.weapons import best_blows, strongest_hold
from oe.sim import Wound
from oe.tasks.shared_simulation import PoolReport
from oe.tasks.steering import Orders
from oe.tasks.strike_trials import STALKING_CROUCH

STOUT = 0.5  # Far wounds fall on flesh that has at least this share of the trunk's greatest radius.
RISE = 0.45  # They are this many radians above its flank.
ENGAGED = 1.5  # Two animals are at grips within this many times the sum of their sizes.


def with_foe(orders: Orders, animals: Table, row: int) -> Orders:
    """An animal's orders, with the prey that it goes for, or else the attacker that it defends itself from."""
    animal, foe = animals[row], None
    if animal["stalking"]:
        return orders._replace(crouch=STALKING_CROUCH)
    if animal["driven"] and animal["action"] != c.BITE:  # The key that strikes also eats and mates.
        return orders._replace(attacks=bool(animal["action"] == c.REST))
    if animal["target_kind"] == c.ANIMAL and animal["action"] in (c.BITE, c.FLEE):
        foe = animals[animal["target"]]
    elif animal["pain"] and (at := int(animals["id"].searchsorted(animal["attacker"]))) < len(animals):
        foe = animals[at] if animals["id"][at] == animal["attacker"] else None
    if (
        foe is None
        or foe["death"]
        or math.dist(foe["place"], animal["place"]) > ENGAGED * (foe["size"] + animal["size"])
    ):
        return orders
    return orders._replace(foe=int(foe["id"]), attacks=bool(animal["action"] == c.BITE))


def apply_wounds(animals: Table, body_types: Table, row: int, report: PoolReport, scale: float) -> None:
    """Copy what others have done to a near animal into its row."""
    animals["seized"][row] = report.seized
    for hit in report.wounds:
        if body_types["mortal"][animals["body_type"][row]]:
            suffer(animals, body_types, row, hit, scale)


def suffer(animals: Table, body_types: Table, row: int, hit: Wound, scale: float = 1.0) -> None:
    """Apply a wound from Bullet to an animal whose rig has this scale."""
    from game.ecosystem.kernels.fighting import wound

    x, y, z = (hit.point / scale).tolist()
    wound(animals, body_types, row, hit.share, (x, y, z), hit.striker)


def fighting_figures(world: World) -> tuple[float, list[float], Array]:
    """A rigged body's `grip`, `blows` and `mark_sites`, as BODY_TYPES has them."""
    return strongest_hold(world), best_blows(world), _mark_sites(world)


def _mark_sites(world: World) -> Array:
    """For each way round the body, a point of the trunk's skin that faces that way."""
    flesh, middle = world[CONES], world[BODIES]["centre"][0]
    if not len(flesh):
        return np.tile(middle, (MARK_SITES, 1))
    on_spine = world[BONES]["role"][flesh["bone"]] == Role.SPINE.value
    flesh = flesh[on_spine] if on_spine.any() else flesh
    flesh = flesh[flesh["radii"].mean(1) >= STOUT * flesh["radii"].mean(1).max()]
    centres, sites = cones.ends(flesh).mean(1), []
    for turn in np.arange(MARK_SITES) * math.tau / MARK_SITES:
        wanted = np.interp(math.cos(turn), (-1, 1), (centres[:, 1].min(), centres[:, 1].max()))
        row = int(np.abs(centres[:, 1] - wanted).argmin())
        own, side = flesh[row], math.copysign(math.cos(RISE), math.sin(turn))
        across, up = own["frame"][:, 0] * np.sign(own["frame"][0, 0]), own["frame"][:, 2]
        outward = across * side * own["squash"][0] + up * math.copysign(math.sin(RISE), up[2]) * own["squash"][1]
        sites.append(centres[row] + outward * own["radii"].mean())
    return np.array(sites)
