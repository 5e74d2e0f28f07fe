"""Reaching for a bough to hang from or a thing to pick up, and standing up again."""

import math

from oe.control.grip.limbs import Body, body_axes, grip_point, let_go, take_hold
from oe.control.grip.surfaces import Nearest, Surroundings, nearest_bough
from oe.control.grip.tables import FREE, ON_BOUGH, ON_SURFACE, ON_THING, STANDING, TAIL
from oe.control.grip.whole_body import Problem, ask_centre, ask_spin, ask_velocity, choose_point
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.transforms import carried, turned
from oe.core.vectors import UP, ZERO, Row, Vec, cross, minus, norm, of, plus, scaled

THINNEST_BOUGH = 0.006  # The radius of a bough that bears a kilogram, in metres. It goes as the cube root of the mass.
BOUGH_REACH, OUTWARDS = 1.25, 0.9  # In a limb's reaches: how far off a bough may be, and how far out it is sought.
REACHING_SPEED, REACHING_WEIGHT = 0.45, 1.5  # in sqrt(g reach)
CLOSING = 0.12  # A grip closes on what is this near, in reaches.
BALANCE_WEIGHT, LEVEL_WEIGHT = 6.0, 0.25


@kernel
def can_hang_by(mover: Mover, body: Body, grip: Row, weight: float) -> bool:
    """A tail that bears the body is used alone. Otherwise it hangs by whatever closes, in the front half of it."""
    for other in body.grips:
        if other.kind == TAIL and other.on_bark > weight:
            return bool(grip.kind == TAIL)
    if not (grip.climbs and grip.span):
        return False
    rank = 0
    for other in body.grips:
        ahead = minus(of(other.root), of(grip.root))
        rank += (
            other.climbs
            and other.span > 0
            and (ahead[1] * body.gripper.ahead[1] + ahead[2] * body.gripper.ahead[2]) > 1e-6
        )
    return rank < 2


@kernel
def bough_for(mover: Mover, body: Body, grip: Row, around: Surroundings) -> tuple[Vec, bool]:
    """Where a grip could take hold of a bough, well out from the trunk, and whether that is within its reach."""
    root, (_, _, back) = carried(body.links[grip.base], of(grip.root)), body_axes(body, grip.base)
    out, hold = back if body.gripper.steepness else UP, root
    for share in (1.0, 0.5, 0.0):
        sought = plus(root, out, share * OUTWARDS * grip.reach)
        bough = _bough_near(mover, around, sought)
        hold = plus(sought, bough.normal, -bough.distance)
        if norm(minus(hold, root)) < (BOUGH_REACH if not share else 1.0) * grip.reach:
            return hold, True
    return hold, False


@kernel
def _bough_near(mover: Mover, around: Surroundings, point: Vec) -> Nearest:
    return nearest_bough(around, point, THINNEST_BOUGH * mover.build.mass ** (1 / 3))


@kernel
def hang(problem: Problem, mover: Mover, body: Body, around: Surroundings, weight: float) -> None:
    """Reach for a bough. Once the grips on it bear the body, let go with the rest."""
    borne = 0.0
    for grip in body.grips:
        point = grip_point(body, grip)
        if grip.on in (FREE, ON_SURFACE, STANDING) and can_hang_by(mover, body, grip, weight):
            hold, within_reach = bough_for(mover, body, grip, around)
            bough = _bough_near(mover, around, point)
            if bough.distance < grip.sole + 0.5 * CLOSING * grip.reach:
                take_hold(grip, ON_BOUGH, point, bough)
            elif within_reach and (grip.on == FREE or _others_holding(body) > 2):
                let_go(grip, point)
                _reach(problem, mover, body, grip.link, point, hold)
        borne += grip.bears * (grip.on == ON_BOUGH)
    for grip in body.grips:
        if borne > weight and grip.on in (ON_SURFACE, STANDING):
            let_go(grip, grip_point(body, grip))
    keep_footing(problem, mover, body)


@kernel
def _others_holding(body: Body) -> int:
    count = 0
    for grip in body.grips:
        count += grip.on in (ON_SURFACE, STANDING)
    return count


@kernel
def fetch(problem: Problem, mover: Mover, body: Body, grip: Row) -> None:
    """Bring a grip to the thing at the gripper's goal, and close on it."""
    palm, goal = carried(body.links[grip.palm_link], of(grip.palm)), of(body.gripper.goal)
    if norm(minus(goal, palm)) < body.gripper.goal_radius + max(0.5 * grip.span, CLOSING * grip.reach):
        grip.on, grip.bears = ON_THING, grip.on_thing
    else:
        _reach(problem, mover, body, grip.palm_link, palm, plus(goal, UP, body.gripper.goal_radius))


@kernel
def _reach(problem: Problem, mover: Mover, body: Body, link: int, point: Vec, goal: Vec) -> None:
    way, reach = minus(goal, point), body.gripper.reach
    speed = REACHING_SPEED * body.tempo * reach * min(body.gripper.activity_time / 2, 1.0)
    velocity = scaled(way, speed / max(norm(way), 0.3 * reach))
    ask_velocity(problem, choose_point(problem, mover, body.links, body.axes, link, point), velocity, REACHING_WEIGHT)


@kernel
def keep_footing(problem: Problem, mover: Mover, body: Body) -> None:
    """Keep every hold still. A body that only stands also keeps its weight over its feet, and its trunk level."""
    middle, feet, gain = ZERO, 0, body.tuning.body_gain * body.tempo
    for grip in body.grips:
        if grip.on in (STANDING, ON_SURFACE):
            point = grip_point(body, grip)
            count = choose_point(problem, mover, body.links, body.axes, grip.link, point)
            ask_velocity(problem, count, ZERO, body.tuning.holding_weight)
            if grip.palm_link != grip.link:
                count = choose_point(problem, mover, body.links, body.axes, grip.palm_link, point)
                flat = grip.on == STANDING and mover.build.leg_count == 2
                ask_spin(problem, count, ZERO, body.tuning.holding_weight / 2 if flat else body.tuning.sole_weight)
        if grip.on == STANDING:
            middle, feet = plus(middle, carried(body.links[grip.palm_link], of(grip.support)), 1.0), feet + 1
    if feet:
        astray = minus(scaled(middle, 1 / feet), of(mover.now.centre))
        weight = BALANCE_WEIGHT if feet <= 2 else BALANCE_WEIGHT / 8
        ask_centre(problem, mover, body.links, body.axes, scaled(astray, gain), weight)
        trunk = mover.build.trunk
        tipped = cross(turned(body.links[trunk], of(mover.build.stance_up)), UP)
        count = choose_point(problem, mover, body.links, body.axes, trunk, of(mover.now.centre))
        ask_spin(problem, count, scaled(tipped, 0.5 * gain / math.sqrt(2)), LEVEL_WEIGHT)
