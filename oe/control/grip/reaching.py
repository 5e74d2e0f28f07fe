"""Reaching for a bough to hang from or a thing to pick up, and standing up again."""

import math

from oe.control.grip.limbs import Body, body_axes, grip_point, let_go, move_limb, take_hold
from oe.control.grip.surfaces import Nearest, Surroundings, nearest_bough, nearest_surface
from oe.control.grip.tables import FETCH, FREE, ON_BOUGH, ON_SURFACE, ON_THING, STANDING, TAIL
from oe.control.grip.whole_body import (
    Problem,
    ask_centre,
    ask_speed,
    ask_spin,
    ask_spin_about,
    ask_trunk_to_stay,
    ask_velocity,
    choose_point,
)
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.transforms import carried, on_heading, turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, minus, norm, of, plus, scaled, unit

THINNEST_BOUGH = 0.006  # The radius of a bough that bears a kilogram, in metres. It goes as the cube root of the mass.
BOUGH_REACH, OUTWARDS = 1.25, 0.9  # In a limb's reaches: how far off a bough may be, and how far out it is sought.
REACHING_WEIGHT = 1.5
CLOSING = 0.12  # A grip closes on what is this near, in reaches.
EASING_IN, LOWERING = 2.5, 7.0  # The times that it takes to start a reach, and to lower itself, in sqrt(reach / g).
LIFTED = 0.3  # It keeps a hanging foot this many reaches off the ground.
STRETCHED, TUCKED = 0.93, 0.6  # In reaches: a limb lets go at the first, and a hanging leg draws in to the second.


@kernel
def can_hang_by(mover: Mover, body: Body, grip: Row, weight: float) -> bool:
    """A tail that bears the body is used alone. Otherwise it hangs by whatever closes, in the front half of it."""
    for other in body.grips:
        if other.kind == TAIL and other.on_bark > weight:
            return bool(grip.kind == TAIL)
    rank = 0
    for other in body.grips:
        rank += _closes_on_wood(other) and other.root[1] > grip.root[1] + 1e-6 * grip.reach
    return _closes_on_wood(grip) and rank < 2


@kernel
def _closes_on_wood(grip: Row) -> bool:
    """A biped's foot is left out, since it cannot be lifted to a bough."""
    return bool(grip.span > 0 and grip.on_bark > 0 and grip.kind != TAIL and (grip.climbs or grip.leg < 0))


@kernel
def bough_for(mover: Mover, body: Body, grip: Row, around: Surroundings) -> tuple[Vec, bool]:
    """Where a grip could take hold of a bough, well out from the trunk, and whether that is within its reach."""
    root, (_, _, back) = carried(body.links[grip.base], of(grip.root)), body_axes(body, grip.base)
    out, hold = unit(plus(UP, back, math.sin(body.gripper.steepness))), root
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
    """Reach for a bough. Once the grips on it bear the body, lower the body and let go with the rest."""
    borne, under, held_for = 0.0, ZERO, 0.0
    for grip in body.grips:
        if grip.on == ON_BOUGH:
            grip.progress += body.tempo * body.dt
            borne, held_for = borne + grip.bears, max(held_for, grip.progress)
            under = plus(of(grip.anchor), UP, -grip.reach - 0.5 * body.gripper.reach)
    for grip in body.grips:
        point, root = grip_point(body, grip), carried(body.links[grip.base], of(grip.root))
        stretch = norm(minus(point, root)) / grip.reach
        if grip.on != ON_BOUGH and can_hang_by(mover, body, grip, weight):
            _reach_for_bough(problem, mover, body, grip, around)
        if borne < weight:
            if grip.on == FREE and grip.climbs and not can_hang_by(mover, body, grip, weight):
                move_limb(problem, mover, body, grip, around)
        elif grip.on == STANDING or (grip.on == ON_SURFACE and (stretch > STRETCHED or held_for > LOWERING)):
            let_go(grip, point)
        elif grip.on == FREE and grip.leg >= 0:  # It draws its legs in.
            count = choose_point(problem, mover, body.links, body.axes, grip.link, point)
            ask_speed(problem, count, unit(minus(point, root)), (TUCKED - stretch) * grip.reach * body.tempo, 0.3)
            surface = nearest_surface(around, point)
            too_low = LIFTED * grip.reach + grip.sole - surface.distance
            if too_low > 0 and surface.normal[2] > 0.5:
                ask_speed(problem, count, UP, too_low * body.tempo, 1.0)
    if _holding(body):
        keep_footing(problem, mover, body, around)
        if borne > weight:
            _reach(problem, mover, body, mover.build.trunk, of(mover.now.centre), under)
    else:  # The trunk is not to be moved, so that only the limbs are asked to.
        ask_trunk_to_stay(problem)


@kernel
def _reach_for_bough(problem: Problem, mover: Mover, body: Body, grip: Row, around: Surroundings) -> None:
    point = grip_point(body, grip)
    hold, within_reach = bough_for(mover, body, grip, around)
    bough = _bough_near(mover, around, point)
    if bough.distance < grip.sole + 0.5 * CLOSING * grip.reach:
        take_hold(grip, ON_BOUGH, point, bough)
        grip.progress = 0.0
    elif within_reach and (grip.on == FREE or _holding(body) > 2):
        let_go(grip, point)
        _reach(problem, mover, body, grip.link, point, hold)


@kernel
def _holding(body: Body) -> int:
    """How many limbs are on a surface."""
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
    speed = body.tuning.reaching * body.tempo * reach * min(body.gripper.activity_time / EASING_IN, 1.0)
    velocity = scaled(way, speed / max(norm(way), 0.3 * reach))
    weight = REACHING_WEIGHT * (1 + body.tuning.straining * body.gripper.activity_time)
    ask_velocity(problem, choose_point(problem, mover, body.links, body.axes, link, point), velocity, weight)


@kernel
def keep_footing(problem: Problem, mover: Mover, body: Body, around: Surroundings) -> None:
    """Keep every hold still, and standing feet flat. A body that only stands also keeps its weight over its feet."""
    tuning, biped = body.tuning, mover.build.leg_count == 2
    middle, feet, gain = ZERO, 0, tuning.balance_gain * body.tempo
    for grip in body.grips:
        if grip.on in (STANDING, ON_SURFACE, ON_BOUGH):
            point = grip_point(body, grip)
            surface, stands = nearest_surface(around, point), grip.on == STANDING
            sinking = gain * clamp(surface.distance - grip.sole, 0.0, 0.2 * grip.reach) * stands
            count = choose_point(problem, mover, body.links, body.axes, grip.link, point)
            ask_velocity(problem, count, scaled(surface.normal, -sinking), tuning.holding_weight)
            if grip.palm_link != grip.link:
                tilt = cross(turned(body.links[grip.palm_link], UP), surface.normal)
                count = choose_point(problem, mover, body.links, body.axes, grip.palm_link, point)
                firmness = tuning.holding_weight / 2 if stands and biped else tuning.sole_weight
                ask_spin(problem, count, scaled(tilt, tuning.flattening * gain * stands), firmness)
            if stands:
                middle, feet = plus(middle, carried(body.links[grip.palm_link], of(grip.support)), 1.0), feet + 1
    if feet:
        astray = minus(scaled(middle, 1 / feet), of(mover.now.centre))
        astray = plus(astray, of(mover.now.velocity), -tuning.anticipation / body.tempo)
        along = tuning.balance_weight if biped else tuning.centring
        ask_centre(problem, mover, body.links, body.axes, scaled(astray, gain), tuning.balance_weight, along)
        trunk, upwards = mover.build.trunk, UP
        if biped and body.gripper.activity == FETCH:  # It bows, rather than squat on its toes.
            bow = tuning.bowing * min(body.gripper.activity_time / EASING_IN / 2, 1.0)
            upwards = plus(scaled(UP, math.cos(bow)), on_heading(mover.now.heading, 0.0, 1.0), math.sin(bow))
        tipped = cross(turned(body.links[trunk], of(mover.build.stance_up)), upwards)
        count = choose_point(problem, mover, body.links, body.axes, trunk, of(mover.now.centre))
        ask_spin(problem, count, scaled(tipped, 0.3 * gain), tuning.level_weight if biped else tuning.level_weight / 3)
        ask_spin_about(
            problem, count, on_heading(mover.now.heading, 0.0, 1.0), scaled(tipped, gain), tuning.roll_weight
        )
