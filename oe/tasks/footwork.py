"""How a walker goes the last of the way to its foe, and stays where its best weapon reaches."""

import math

from oe.control.components import WALKING
from oe.control.strike.aiming import Approach
from oe.geometry.frames import vec, wrap_angle
from oe.sim.combat import Combat
from oe.sim.fighter import ESCAPING, Fighter
from oe.tasks.steering import Orders

CLOSE = 0.6  # Footwork begins this many of its body sizes from striking range.
FACING, PIVOTING = 0.7, 0.02  # More radians than this off its foe, it drops to this throttle, and so turns on the spot.
CLOSING_GAIN, PRESSING = 1.5, 0.35  # Its throttle for each hip height of gap, and the least while it lunges.
DRAGGING = 1.5  # It goes along with what it holds, by this throttle for each sqrt(g h), which is less than keeps up.
AHEAD = 4.0  # It steers for a point this many body sizes off.


def fight(combat: Combat, number: int, orders: Orders) -> Orders:
    """Pass on the part of a creature's orders that is about fighting. Returns those that its legs should follow."""
    if orders.limp:
        fighter = combat.order(number, 0, False)
    elif orders.keys:  # The player's animal strikes only while it is told to.
        eager = bool(orders.bite and orders.attacks)
        fighter = combat.order(number, orders.foe * eager, False, eager)
    else:
        fighter = combat.order(number, orders.foe, orders.attacks)
    if not fighter:
        return orders
    orders = orders._replace(crouch=max(orders.crouch, fighter.crouch), bite=orders.bite * (not fighter.foe))
    if orders.keys or not (fighter.attacks and fighter.approach) or fighter.rig.mover.status["mode"] != WALKING:
        return orders
    return _close_in(fighter, fighter.approach, orders)


def _close_in(fighter: Fighter, approach: Approach, orders: Orders) -> Orders:
    now, build = fighter.rig.mover.now, fighter.rig.mover.build
    if (approach.gap > CLOSE * build["size"] and not fighter.must_stoop) or not fighter.foe or not orders.throttle:
        return orders
    east, north, _ = (approach.target - now["centre"]).tolist()
    away, height = math.hypot(east, north) + 1e-9, float(build["hip_height"])
    x, y, z = (now["centre"] + vec(east, north, 0) * approach.facing * AHEAD * build["size"] / away).tolist()
    receding = fighter.foe.rig.mover.now["velocity"][:2] @ (east, north) / away * fighter.beat / height
    astray = abs(wrap_angle(math.atan2(-east * approach.facing, north * approach.facing) - now["heading"]))
    if receding > ESCAPING and approach.facing > 0 and astray < FACING and not fighter.grasp:
        return orders._replace(aim=(x, y, z), throttle=1.0)
    throttle = min(CLOSING_GAIN * approach.gap / height + 2 * receding, 1.0)
    if approach.gap < -approach.slack:
        throttle = -1.0 if math.cos(astray) > 0 else 1.0
    elif astray > FACING:
        throttle = PIVOTING
    elif fighter.grasp:
        throttle = min(max(DRAGGING * receding, 0.0), 1.0)
    else:
        throttle = max(throttle, PRESSING if fighter.is_striking else PIVOTING)
    return orders._replace(aim=(x, y, z), throttle=approach.facing * throttle, effort=0.0)
