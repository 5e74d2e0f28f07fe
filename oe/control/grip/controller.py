"""What a creature does with its grips at each tick: climbing, hanging, fetching a thing, or nothing.

While it climbs, hangs or stoops its mode is GRIPPING, and the other controllers leave its joints alone.
"""

import math

import numpy as np

from oe.control.components import CRAWLING, GRIPPING, WALKING
from oe.control.grip.climbing import climb, keep_clear
from oe.control.grip.limbs import Body, body_axes, grip_point, let_go
from oe.control.grip.reaching import EASING_IN, LOWERING, bough_for, can_hang_by, fetch, hang, keep_footing
from oe.control.grip.surfaces import Surroundings, nearest_surface
from oe.control.grip.tables import (
    APPROACH,
    CLIMB,
    FETCH,
    FEWEST_LIMBS,
    FREE,
    HANG,
    IDLE,
    NO_MISHAP,
    ON_BOUGH,
    ON_SURFACE,
    ON_THING,
    OUT_OF_REACH,
    RISE,
    SLIPPED,
    STANDING,
)
from oe.control.grip.tuning import Tuning
from oe.control.grip.whole_body import Problem, ask_rate, ask_trunk_to_stay, new_problem, solve_rates
from oe.control.ground import FLOOR, ground_height, ground_layer
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.control.walk.reach import GENTLE_TICK, MOST_GIVE, drive
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, clamp, dot, minus, norm, of, plus, store

# Times are in sqrt(reach / g), and lengths in reaches.
# The cosines of slopes: it climbs one that is steeper than the first, and walks on the second.
STEEP, GENTLE = 0.935, 0.95
NEAR = 1.0  # It starts to climb when steep ground is this near to its nose.
SETTLING = 0.6  # seconds on its feet before it climbs again
# It gives up after this long with no hold, and stands up after this on the level.
LONGEST_UNHELD, LEVEL_ENOUGH = 1.5, 5.0
LONGEST_REACH, RISING = 30.0, 8.0  # times
SAFE_SLOPE = 0.5  # radians. On a gentler one it stands up, rather than let go.
STUMBLING, ROLLED = 0.2, 0.7  # in reaches, and as a sine
UNCHANGED = -1
# The torque of a limb that it hangs by, in its weight times its reach, and more at first.
LIMP_ARM, BRAKING = 0.03, 0.6


@system
def use_grips(
    movers: Movers,
    entity: int,
    grippers: Table,
    grips: Table,
    links: Table,
    axes: Table,
    habits: Table,
    steps: Table,
    colliders: Table,
    solids: Table,
    wood: Table,
    mediums: Table,
    layers: Array,
    tuning: Tuning,
    skin: float,
    dt: float,
) -> None:
    """For one creature, with the solids and wood that are near it. `skin` is the ground's collision margin."""
    for gripper in grippers[entity : entity + 1]:
        mover, gravity = mover_at(movers, entity), mediums[0].felt_gravity
        own, tempo = grips[gripper.first_grip :][: gripper.grip_count], math.sqrt(gravity / gripper.reach)
        body = Body(gripper, own, links, axes, habits, tuning, tempo, dt)
        around = Surroundings(ground_layer(layers, mover, FLOOR), skin, solids, wood, 2 * gripper.reach)
        gripper.activity_time += tempo * dt
        _feel_holds(mover, body, around, mover.build.mass * gravity)
        gripping = mover.status.mode == GRIPPING
        activity = _next_activity(mover, body, around) if gripping else _activity_to_start(mover, body, around)
        if activity != UNCHANGED:
            _begin(mover, body, activity)
        if gripping and activity == IDLE:
            _note_perch(mover, steps, around)
        if gripper.activity in (CLIMB, HANG, FETCH, RISE):
            _move(mover, body, grips, colliders, around, mover.build.mass * gravity)


@system
def limit_torques(
    movers: Movers,
    entity: int,
    grippers: Table,
    grips: Table,
    links: Table,
    axes: Table,
    mediums: Table,
    tuning: Tuning,
) -> None:
    """A small body has far more strength than a climb needs, and a hanging one lets its weight stretch it out."""
    for gripper in grippers[entity : entity + 1]:
        mover = mover_at(movers, entity)
        build, own = mover.build, grips[gripper.first_grip :][: gripper.grip_count]
        if mover.status.mode != GRIPPING or gripper.activity in (FETCH, RISE):
            continue
        unit, dangling = build.mass * mediums[0].felt_gravity * gripper.reach, gripper.activity == HANG
        for grip in own:
            dangling &= grip.on not in (ON_SURFACE, STANDING)
        for axis in axes[build.first_axis : build.first_axis + build.axis_count]:
            most = tuning.limb_torque
            for grip in own:
                if grip.climbs and grip.on != STANDING and axis.link == grip.palm_link != grip.link:
                    most = tuning.ankle_torque
                if dangling and grip.on == ON_BOUGH and _is_in_limb(links, grip, axis.link):
                    most = LIMP_ARM + BRAKING * math.exp(-grip.progress / LOWERING)
            axis.torque_scale = min(axis.torque_scale, most * unit / (axis.strength + 1e-30))


@kernel
def _is_in_limb(links: Table, grip: Row, link: int) -> bool:
    """Whether a link's joint lies between a grip and the link that its limb hangs from."""
    outer, inner = grip.palm_link + 0, grip.base + 0
    while outer != inner and max(outer, inner) != link:
        if outer > inner:
            outer = links[outer].parent
        else:
            inner = links[inner].parent
    return bool(outer != inner)


@kernel
def _feel_holds(mover: Mover, body: Body, around: Surroundings, weight: float) -> None:
    """Lose the holds that have been dragged away, and notice the slope and any bough within reach."""
    gripper, held, steepest = body.gripper, False, 1.0
    gripper.bough_near = False
    for grip in body.grips:
        if grip.on in (ON_SURFACE, ON_BOUGH):
            point = grip_point(body, grip)
            if norm(minus(point, of(grip.anchor))) > body.tuning.torn_off * gripper.reach * (1 + (grip.on == ON_BOUGH)):
                let_go(grip, point)
                grip.progress, gripper.slips = 0.3, gripper.slips + 1
            else:
                steepest = min(steepest, grip.normal[2] if grip.on == ON_SURFACE else 0.0)
        held |= grip.on in (STANDING, ON_SURFACE, ON_BOUGH)
        if gripper.willing and len(around.wood) and can_hang_by(mover, body, grip, weight):
            gripper.bough_near |= bough_for(mover, body, grip, around)[1]
    gripper.steepness = math.acos(clamp(steepest, -1.0, 1.0))
    if (
        gripper.activity == CLIMB and gripper.steepness < SAFE_SLOPE
    ):  # It has tumbled, if it lies on level ground on its back.
        held &= body_axes(body, mover.build.trunk)[2][2] > -0.3
    gripper.unheld_time = 0.0 if held else gripper.unheld_time + body.tempo * body.dt


@kernel
def _activity_to_start(mover: Mover, body: Body, around: Surroundings) -> int:
    """For a body that another controller has."""
    gripper, status, asked = body.gripper, mover.status, mover.delayed
    on_foot = status.mode in (WALKING, CRAWLING) and not (status.fallen or mover.controls.limp or mover.walk.jump_time)
    ready = on_foot and status.mode_time > SETTLING
    if gripper.activity == FETCH and ready and status.mode == WALKING and not status.stepping:
        return FETCH
    if gripper.activity == FETCH and gripper.activity_time > LONGEST_REACH:
        gripper.mishap = OUT_OF_REACH
        return IDLE
    if gripper.activity != IDLE:
        return UNCHANGED if gripper.activity in (APPROACH, FETCH) else IDLE
    if ready and gripper.bough_near and asked.rise < 0:
        return HANG
    if gripper.willing and gripper.limb_count >= FEWEST_LIMBS:
        mover.walk.swerve = 0.0
        if ready and asked.forward > 0 and _is_steep_ahead(mover, body, around, STEEP):
            return CLIMB
    return UNCHANGED


@kernel
def _next_activity(mover: Mover, body: Body, around: Surroundings) -> int:
    """For a body that is GRIPPING."""
    gripper, asked, activity, on = body.gripper, mover.delayed, body.gripper.activity, _counts(body)
    jumps_off = activity in (CLIMB, HANG) and (asked.rise > 0 or not gripper.willing) and gripper.steepness > SAFE_SLOPE
    overdue = gripper.activity_time > LONGEST_REACH
    if mover.controls.limp or jumps_off or gripper.unheld_time > LONGEST_UNHELD:
        gripper.mishap = SLIPPED if gripper.unheld_time else NO_MISHAP
        return IDLE
    if activity == CLIMB:
        level = math.cos(gripper.steepness) > GENTLE and not _is_steep_ahead(mover, body, around, GENTLE)
        gripper.level_time = gripper.level_time + body.tempo * body.dt if level else 0.0
        if gripper.level_time > LEVEL_ENOUGH or not gripper.willing:
            return RISE
        return HANG if gripper.bough_near and asked.rise < 0 else UNCHANGED
    if activity == HANG:
        gives_up = not on[ON_BOUGH] and (overdue or not gripper.willing)
        gripper.mishap = OUT_OF_REACH if gives_up else NO_MISHAP
        if gives_up or (asked.forward > 0 and asked.rise >= 0 and gripper.limb_count >= FEWEST_LIMBS):
            return RISE if on[STANDING] else CLIMB
        return UNCHANGED
    if on[STANDING] and _is_toppling(mover, body):  # The walker can step, or get up.
        gripper.mishap = OUT_OF_REACH if activity == FETCH else gripper.mishap
        return IDLE
    if activity == FETCH:
        gripper.mishap = OUT_OF_REACH if overdue else NO_MISHAP
        return RISE if on[ON_THING] or overdue else UNCHANGED
    return UNCHANGED if activity == RISE and gripper.activity_time < RISING else IDLE


@kernel
def _is_toppling(mover: Mover, body: Body) -> bool:
    """Whether it has rolled, or is a biped whose weight is heading beyond its feet."""
    going = plus(of(mover.now.centre), of(mover.now.velocity), 1 / body.tempo)
    for grip in body.grips:
        if grip.on == STANDING:
            going = plus(going, carried(body.links[grip.palm_link], of(grip.support)), -0.5)
    stumbling = mover.build.leg_count == 2 and math.hypot(going[0], going[1]) > STUMBLING * body.gripper.reach
    return bool((stumbling and body.gripper.activity == RISE) or math.fabs(mover.now.right[2]) > ROLLED)


@kernel
def _counts(body: Body) -> Array:
    """How many grips are FREE, STANDING, and so on."""
    counts = np.zeros(ON_THING + 1, np.int64)
    for grip in body.grips:
        counts[grip.on] += 1
    return counts


@kernel
def _is_steep_ahead(mover: Mover, body: Body, around: Surroundings, gentlest: float) -> bool:
    """Whether there is a wall, a trunk or a bank just before its nose, or a drop under it."""
    gripper, (_, ahead, _) = body.gripper, body_axes(body, mover.build.trunk)
    nose = carried(body.links[gripper.head], of(gripper.nose))
    for share in (0.3, 0.65, 1.0):
        surface = nearest_surface(around, plus(nose, ahead, share * NEAR * gripper.reach))
        within = 0.3 if surface.normal[2] < 0.5 and dot(surface.normal, ahead) < 0 else 2.0  # A wall must be close.
        if surface.normal[2] < gentlest and surface.distance < within * gripper.reach:
            return True
    return False


@kernel
def _begin(mover: Mover, body: Body, activity: int) -> None:
    """Start an activity, taking the body over from the other controllers or handing it back."""
    gripper, status, walk = body.gripper, mover.status, mover.walk
    was_gripping = status.mode == GRIPPING
    gripper.activity, gripper.activity_time, gripper.level_time, gripper.unheld_time = activity, 0.0, 0.0, 0.0
    for grip in body.grips:
        if grip.on == ON_THING:
            continue
        point = grip_point(body, grip)
        if grip.leg >= 0 and (activity == RISE or (activity in (FETCH, HANG) and not was_gripping)):
            grip.on, grip.bears = STANDING, 0.0
        elif activity in (IDLE, RISE) or not was_gripping:
            let_go(grip, point)
            grip.progress = 1.0
        elif activity == CLIMB and grip.on == FREE:
            let_go(grip, point)
    if activity == IDLE and was_gripping:
        status.mode, status.mode_time, status.stepping = WALKING if mover.build.leg_count else CRAWLING, 0.0, False
        walk.target_heading, walk.recovery = mover.now.heading, 0.5
    elif activity != IDLE and not was_gripping:
        status.mode, status.mode_time, status.stepping, status.running = GRIPPING, 0.0, True, False
        walk.target_velocity[0] = walk.target_velocity[1] = walk.turn_rate = walk.effort = walk.settled = 0.0
        walk.sidling = walk.rock_height = walk.dragging = mover.energy.exertion = 0.0
        gripper.mishap, walk.planted = NO_MISHAP, 0
        store(gripper.pace, (0.0, 0.0, 0.0))
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            body.habits[row].braced = body.axes[row].angle


@kernel
def _note_perch(mover: Mover, steps: Table, around: Surroundings) -> None:
    """Tell the walker how high a solid it has climbed onto, or it would kick out for the ground far below."""
    (x, y, z), build = of(mover.now.centre), mover.build
    under = nearest_surface(around, (x, y, z))
    perch = z - under.distance - ground_height(around.ground, x, y)
    if under.normal[2] > GENTLE and perch > build.stand_height:
        mover.walk.rock_height = perch
        for step in steps[build.first_leg : build.first_leg + build.leg_count]:
            step.perch = step.left_from = step.lands_on = perch


@kernel
def _move(mover: Mover, body: Body, grips: Table, colliders: Table, around: Surroundings, weight: float) -> None:
    gripper, build, tuning = body.gripper, mover.build, body.tuning
    problem, whole_body = new_problem(mover, body.axes, gripper.reach), mover.status.mode == GRIPPING
    if gripper.activity == CLIMB:
        climb(problem, mover, body, around)
        _leave_bough(body)
    elif gripper.activity == HANG:
        hang(problem, mover, body, around, weight)
    else:
        keep_footing(problem, mover, body, around)
    if gripper.activity == FETCH and (whole_body or mover.status.mode != WALKING):
        fetch(problem, mover, body, grips[gripper.fetcher])
    if gripper.activity == CLIMB or _counts(body)[ON_SURFACE]:
        keep_clear(problem, mover, body, colliders, around)
    _ask_posture(problem, mover, body)
    if not whole_body:  # Another controller has the body, and only the limb that fetches is taken from it.
        ask_trunk_to_stay(problem)
    rates = solve_rates(problem, mover, body.axes, body.habits, body.tempo, body.dt)
    bracing = min(tuning.bracing_gain * body.tempo, GENTLE_TICK / body.dt) * whole_body
    for k in range(build.axis_count):
        axis, habit = body.axes[build.first_axis + k], body.habits[build.first_axis + k]
        if whole_body or (mover.status.mode != WALKING and _is_in_limb(body.links, grips[gripper.fetcher], axis.link)):
            give = clamp(habit.braced - axis.angle, -MOST_GIVE, MOST_GIVE)  # Loaded motors slip a little at each step.
            habit.braced = axis.angle + give + rates[k] * body.dt
            drive(axis, habit, rates[k] + bracing * give, body.tempo, body.dt)
    if whole_body:
        mover.status.phase += norm(of(gripper.pace)) * body.tempo * body.dt / (4 * tuning.swing_time)


@kernel
def _leave_bough(body: Body) -> None:
    """Once the other limbs are back on the trunk, let go of the bough, one grip at a time."""
    stepping = 0
    for grip in body.grips:
        stepping += grip.climbs and grip.on == FREE
    for grip in body.grips:
        if grip.on == ON_BOUGH and stepping <= (not grip.climbs):
            let_go(grip, grip_point(body, grip))
            return


@kernel
def _ask_posture(problem: Problem, mover: Mover, body: Body) -> None:
    """Spare freedom drifts back to the usual pose. The back does so most firmly."""
    activity, tuning, first = body.gripper.activity, body.tuning, mover.build.first_axis
    gain = tuning.posture_gain * body.tempo * (0.3 if activity == FETCH else 1.0)
    if activity == RISE:
        gain = tuning.rising_gain * body.tempo * min(body.gripper.activity_time / EASING_IN, 2.0)
    for k in range(mover.build.axis_count):
        axis, habit = body.axes[first + k], body.habits[first + k]
        usual = habit.stance if activity in (FETCH, RISE) and mover.build.leg_count else habit.rest
        for grip in body.grips:
            if activity == HANG and grip.on == ON_BOUGH and _is_in_limb(body.links, grip, axis.link):
                usual = habit.braced = axis.angle  # Only its weight straightens a limb that it hangs by.
        weight = tuning.spine_weight if habit.stretch else tuning.limb_weight
        ask_rate(problem, k, gain * (usual - axis.angle), 0.5 if activity == RISE else weight)
