"""Swinging a weapon at a place, by the joints of its neck, limb or tail."""

import math

from oe.control.chains import reach_towards
from oe.control.mover import Movers
from oe.control.rows import mover_at
from oe.control.walk.controller import PLANTED_BITS
from oe.core.arrays import Table
from oe.core.compiler import system
from oe.core.vectors import Vec, of


@system
def swing(
    movers: Movers,
    weapons: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    dt: float,
    row: int,
    place: Vec,
    gain: float,
) -> None:
    """Runs after the other controllers. `row` is the weapon's, and `gain` is in sqrt(g / h)."""
    if row < len(weapons):
        weapon = weapons[row]
        mover = mover_at(movers, weapon.entity)
        tempo, point = math.sqrt(mediums[0].felt_gravity / mover.build.hip_height), of(weapon.tip)
        reach_towards(mover, links, axes, habits, weapon.base, weapon.link, point, place, gain * tempo, tempo, dt)
        foot = weapon.leg - mover.build.first_leg
        if 0 <= foot < PLANTED_BITS:
            mover.walk.planted &= ~(1 << foot)
