"""A climber's limbs: which one steps next, where to, and when it has taken hold."""

import math
from typing import NamedTuple

from oe.control.grip.surfaces import Nearest, Surroundings, nearest_surface
from oe.control.grip.tables import FREE, ON_SURFACE, STANDING
from oe.control.grip.tuning import Tuning
from oe.control.grip.whole_body import Problem, ask_speed, ask_spin, ask_velocity, choose_point
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, turned
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, store, unit

EVEN = 0.95  # The cosine of the largest bend in a surface that counts as even.
STILL_SLACK, MOVING_SLACK = 0.55, 0.3  # A limb steps once it is this many strides from its next hold.
LONGEST_REACH, OVERSTRETCH = 0.92, 6.0  # A hold past this share of its straightened length costs this much more.
IMPATIENCE = 0.03  # Its need grows by this for each step's time that it has held on, so that a climb never jams.
EARLIEST_HOLD, OVERDUE = 0.7, 2.5  # Through a step. An overdue limb takes any hold, and lets the others step.
SECURE, PRECARIOUS = 5.0, 3.0  # What the holds of all its limbs bear, in body weights.
GIVING, LONGEST_WAIT = 0.05, 8.0  # A hold that is this many reaches out is waited for, until it is this many steps old.
PRESSING = 0.1  # After its step a limb aims this far into the surface, in reaches.


class Body(NamedTuple):
    """One creature's rows, and the numbers that every part of its climb needs."""

    gripper: Row
    grips: Table
    links: Table
    axes: Table
    habits: Table
    tuning: Tuning
    tempo: float  # sqrt(g / reach), in 1/s
    dt: float


@kernel
def body_axes(body: Body, link: int) -> tuple[Vec, Vec, Vec]:
    """The ways in which a link's right, ahead and back point now."""
    ahead, back = turned(body.links[link], of(body.gripper.ahead)), turned(body.links[link], of(body.gripper.back))
    return cross(ahead, back), ahead, back


@kernel
def grip_point(body: Body, grip: Row) -> Vec:
    return carried(body.links[grip.link], of(grip.point))


@kernel
def take_hold(grip: Row, on: int, point: Vec, surface: Nearest) -> None:
    grip.on, grip.bears = on, grip.on_bark if norm(surface.grain) else grip.on_rock
    store(grip.anchor, point)
    store(grip.normal, surface.normal)


@kernel
def let_go(grip: Row, point: Vec) -> None:
    grip.on, grip.bears, grip.progress = FREE, 0.0, 0.0
    store(grip.anchor, point)


@kernel
def next_hold(mover: Mover, body: Body, grip: Row, around: Surroundings, lead: float) -> tuple[Vec, Vec]:
    """Where a limb's point should take hold, `lead` strides along its way, and the surface's normal there."""
    right, ahead, back = body_axes(body, grip.base)
    root, pace = carried(body.links[grip.base], of(grip.root)), body.gripper.pace
    station = plus(plus(plus(root, right, grip.station[0]), ahead, grip.station[1]), back, -grip.station[2])
    turning = cross(back, minus(station, of(mover.now.centre)))
    way = plus(plus(scaled(right, pace[0]), ahead, pace[1]), unit(turning), pace[2] * body.tuning.turning)
    wanted = plus(station, way, lead * body.tuning.stride * body.gripper.reach / max(norm(way), 1.0))
    raised = plus(wanted, back, grip.station[2])  # From here, a wall ahead is nearer than the floor.
    best, normal, least = station, back, math.inf
    for tried in (wanted, plus(wanted, minus(root, wanted), 0.5), raised, plus(raised, way, 0.4 * grip.reach)):
        surface = nearest_surface(around, tried)
        hold = plus(tried, surface.normal, grip.sole - surface.distance)
        out = norm(minus(hold, root)) / grip.reach
        cost = norm(minus(hold, wanted)) / grip.reach + OVERSTRETCH * max(out - LONGEST_REACH, 0.0)
        cost -= body.tuning.keenness * dot(surface.normal, of(grip.lean))
        if cost < least:
            best, normal, least = hold, surface.normal, cost
    return best, normal


@kernel
def start_step(mover: Mover, body: Body, around: Surroundings) -> float:
    """Let go with the limb that most needs a new hold, if the rest can spare it.

    Returns how far behind its station the most trailing limb is, in strides.
    """
    gripper, stepping, holding = body.gripper, 0, 0
    for grip in body.grips:
        stepping += grip.climbs and grip.on == FREE and grip.progress < OVERDUE
        holding += grip.climbs and grip.on in (ON_SURFACE, STANDING)
        if grip.on == ON_SURFACE and grip.progress < LONGEST_WAIT:  # Nothing lets go while a hold is giving way.
            stepping += len(body.grips) * (
                norm(minus(grip_point(body, grip), of(grip.anchor))) > GIVING * gripper.reach
            )
    neediest, most, worst = -1, STILL_SLACK if norm(of(gripper.pace)) < 0.1 else MOVING_SLACK, 0.0
    for row, grip in enumerate(body.grips):
        if grip.climbs and grip.on == ON_SURFACE:
            hold, _ = next_hold(mover, body, grip, around, 0.5)
            need = norm(minus(hold, of(grip.anchor))) / (body.tuning.stride * gripper.reach)
            right, ahead, _ = body_axes(body, grip.base)
            offset = minus(carried(body.links[grip.base], of(grip.root)), of(grip.anchor))
            behind = (dot(offset, right) + grip.station[0]) * gripper.pace[0]
            behind += (dot(offset, ahead) + grip.station[1]) * gripper.pace[1]
            worst = max(worst, min(behind / (body.tuning.stride * gripper.reach), need - 0.3))
            need += IMPATIENCE * grip.progress * norm(of(gripper.pace))
            if need > most and grip.progress > 0.5 and not _neighbour_is_stepping(body, grip):
                neediest, most = row, need
    if neediest >= 0 and stepping < most_stepping(mover, body) and holding > gripper.limb_count // 2:
        let_go(body.grips[neediest], grip_point(body, body.grips[neediest]))
    return worst


@kernel
def _neighbour_is_stepping(body: Body, grip: Row) -> bool:
    """Whether the limb across from this one, or the next on its own side, is in the air."""
    across, beside, across_steps, beside_steps = math.inf, math.inf, False, False
    for other in body.grips:
        gap, steps = norm(minus(of(other.root), of(grip.root))), other.on == FREE and other.progress < OVERDUE
        if other.climbs and other.root[0] * grip.root[0] < 0:
            if gap < across:
                across, across_steps = gap, steps
        elif other.climbs and 0 < gap < beside:
            beside, beside_steps = gap, steps
    return across_steps or beside_steps


@kernel
def most_stepping(mover: Mover, body: Body) -> int:
    """How many limbs may be in the air: half, on an even surface and with grip to spare, or else fewer."""
    weakest, evenness = math.inf, 1.0
    for grip in body.grips:
        if grip.climbs:
            weakest = min(weakest, grip.bears if grip.on == ON_SURFACE else math.inf)
            evenness = min(evenness, dot(of(grip.lean), of(body.grips[0].lean)))
    half, weight = body.gripper.limb_count // 2, mover.build.mass * body.tempo**2 * body.gripper.reach
    if evenness > EVEN and weakest * half > body.tuning.pairing * weight:
        return int(half)
    return int(max(body.gripper.limb_count // (3 if body.gripper.caution < 0.5 else 4), 1))


@kernel
def caution(mover: Mover, body: Body) -> float:
    """From 0 to 1, as what its holds bear falls from SECURE to PRECARIOUS."""
    borne, held = 0.0, 0
    for grip in body.grips:
        if grip.on == ON_SURFACE:
            borne, held = borne + grip.bears, held + 1
    weights = borne / max(held, 1) * body.gripper.limb_count / (mover.build.mass * body.tempo**2 * body.gripper.reach)
    return clamp((SECURE - weights) / (SECURE - PRECARIOUS), 0.0, 1.0)


@kernel
def step_time(mover: Mover, body: Body) -> float:
    usual = body.tuning.swing_time / body.tempo * (1 + body.tuning.care * body.gripper.caution)
    return float(usual / (1 + body.tuning.hurry * mover.controls.effort))


@kernel
def move_limb(problem: Problem, mover: Mover, body: Body, grip: Row, around: Surroundings) -> None:
    """Keep a limb that holds on still, or carry a free one in an arc to its next hold."""
    tuning, point, duration = body.tuning, grip_point(body, grip), step_time(mover, body)
    grip.progress += body.dt / duration
    surface = nearest_surface(around, point)
    landing = grip.progress > EARLIEST_HOLD and surface.distance - grip.sole < tuning.touching * body.gripper.reach
    if grip.on == FREE and landing:
        take_hold(grip, ON_SURFACE, point, surface)
        grip.progress = 0.0
    count, normal = choose_point(problem, mover, body.links, body.axes, grip.link, point), of(grip.normal)
    if grip.on != FREE:
        ask_velocity(problem, count, ZERO, tuning.holding_weight)
    else:
        hold, normal = next_hold(mover, body, grip, around, 0.5 if grip.progress < OVERDUE else 0.0)
        share, chord = min(grip.progress, 1.0), minus(hold, of(grip.anchor))
        angle, gain = math.pi * share, min(tuning.limb_gain * body.tempo, 0.5 / body.dt)
        height = (tuning.lift * math.sin(angle) - PRESSING * clamp(grip.progress - 1, 0.0, 1.0)) * grip.reach
        target = plus(plus(of(grip.anchor), chord, 0.5 - 0.5 * math.cos(angle)), normal, height)
        velocity = scaled(chord, 0.5 * math.pi * math.sin(angle) / duration)
        velocity = plus(velocity, normal, tuning.lift * grip.reach * math.pi * math.cos(angle) / duration * (share < 1))
        error = minus(target, point)
        velocity = plus(velocity, error, gain * min(0.25 * grip.reach / (norm(error) + 1e-30), 1.0))
        ask_velocity(problem, count, velocity, tuning.stepping_weight / 3)
        ask_speed(problem, count, normal, dot(velocity, normal), tuning.stepping_weight)
    if grip.palm_link != grip.link:
        sole_up = turned(body.links[grip.palm_link], UP if grip.leg >= 0 else of(body.gripper.back))
        count = choose_point(problem, mover, body.links, body.axes, grip.palm_link, point)
        ask_spin(problem, count, scaled(cross(sole_up, normal), tuning.limb_gain * body.tempo), tuning.sole_weight)
