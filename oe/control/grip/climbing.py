"""Climbing: the trunk follows the surface at a steady height, while the limbs step one after another."""

import math

from oe.control.grip.limbs import Body, body_axes, caution, grip_point, most_stepping, move_limb, start_step, step_time
from oe.control.grip.surfaces import Surroundings, nearest_surface, smooth_normal
from oe.control.grip.tables import FREE, ON_BOUGH
from oe.control.grip.whole_body import Problem, ask_speed, ask_spin, ask_velocity, choose_point
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import carried, position
from oe.core.vectors import UP, ZERO, Vec, clamp, cross, dot, eased, minus, norm, of, plus, scaled, store, unit

EASING = 1.5  # of its pace, in sqrt(g / reach)
SLOWING = 0.3  # It comes to a stop over this many strides, as a limb trails.
ALIGNED, ALIGNING = 0.9, 2.0  # Within these radians of the fall line it turns onto it, at this gain.
FACING = 0.6  # The cosine of the angle between two surfaces that count as one.
STEEP = 0.6  # The sine of the gentlest slope whose fall line it keeps to.


@kernel
def climb(problem: Problem, mover: Mover, body: Body, around: Surroundings) -> None:
    gripper, tuning, asked = body.gripper, body.tuning, mover.delayed
    turn = asked.turn if asked.turn or not asked.forward else _alignment(mover, body, around)
    for k, wanted in enumerate((asked.sideways * 0.5, asked.forward, turn)):
        gripper.pace[k] = eased(gripper.pace[k], wanted, EASING * body.tempo * body.dt)
    gripper.caution = eased(gripper.caution, caution(mover, body), EASING * body.tempo * body.dt)
    trailing = start_step(mover, body, around)
    rounds = gripper.limb_count / most_stepping(mover, body)
    speed = tuning.stride * gripper.reach / ((rounds - 1) * step_time(mover, body))
    speed *= clamp(1 - (trailing - tuning.trailing) / SLOWING, 0.0, 1.0) * mover.energy.throttle_limit
    speed /= max(math.hypot(gripper.pace[0], gripper.pace[1]) + tuning.turning * math.fabs(gripper.pace[2]), 1.0)
    yaw_rate = gripper.pace[2] * tuning.turning * speed / max(mover.build.footprint, gripper.reach)
    base, normal, share = -1, UP, math.sqrt(4 / gripper.limb_count)
    for grip in body.grips:
        if grip.on == ON_BOUGH and not grip.climbs:  # It hangs by its tail, and twists that to face the trunk.
            count = choose_point(problem, mover, body.links, body.axes, grip.link, grip_point(body, grip))
            ask_velocity(problem, count, ZERO, tuning.holding_weight)
            ask_spin(problem, count, ZERO, tuning.attitude_weight)
        if not grip.climbs:
            continue
        root = carried(body.links[grip.base], of(grip.root))
        if grip.base != base:
            base = grip.base
            normal = _lean(problem, mover, body, around, base, position(body.links[base]), yaw_rate)
        store(grip.lean, normal)
        move_limb(problem, mover, body, grip, around)
        right, surface = body_axes(body, base)[0], nearest_surface(around, root)
        ahead = unit(cross(plus(normal, surface.normal, 2.0), right))
        velocity = scaled(plus(scaled(ahead, gripper.pace[1]), right, gripper.pace[0]), speed)
        velocity = plus(velocity, cross(normal, minus(root, of(mover.now.centre))), yaw_rate)
        too_low = clamp(grip.station[2] + grip.sole - surface.distance, -0.3 * grip.reach, 0.3 * grip.reach)
        velocity = plus(velocity, surface.normal, tuning.body_gain * body.tempo * too_low)
        count = choose_point(problem, mover, body.links, body.axes, base, root)
        ask_velocity(problem, count, velocity, tuning.travel_weight * share * (1 if grip.on != FREE else 0.7))
    _lean(problem, mover, body, around, gripper.head, carried(body.links[gripper.head], of(gripper.nose)), yaw_rate)


@kernel
def _lean(problem: Problem, mover: Mover, body: Body, around: Surroundings, link: int, at: Vec, yaw: float) -> Vec:
    """Turn a link's back to the surface's normal a little way on from `at`, and return that normal."""
    gripper, tuning = body.gripper, body.tuning
    right, ahead, back = body_axes(body, link)
    probe = plus(at, ahead, tuning.look_ahead * gripper.reach * clamp(2 * gripper.pace[1], -1.0, 1.0))
    probe = plus(at, minus(probe, at), clamp(nearest_surface(around, probe).distance / gripper.reach + 1, 0.0, 1.0))
    normal = smooth_normal(around, probe, right, ahead, tuning.smoothing * gripper.reach)
    spin = plus(scaled(cross(back, normal), tuning.body_gain * body.tempo), back, yaw)
    ask_spin(problem, choose_point(problem, mover, body.links, body.axes, link, at), spin, tuning.attitude_weight)
    return normal


@kernel
def _alignment(mover: Mover, body: Body, around: Surroundings) -> float:
    """The turn that takes a climber squarely onto a steep surface, and keeps it going straight up or down."""
    gripper, (right, ahead, back) = body.gripper, body_axes(body, mover.build.trunk)
    probe = plus(carried(body.links[gripper.head], of(gripper.nose)), ahead, 0.5 * gripper.reach)
    surface = nearest_surface(around, plus(probe, back, 0.5 * gripper.reach))
    if math.hypot(surface.normal[0], surface.normal[1]) < STEEP:
        return 0.0
    on_wood = norm(surface.grain) > 0
    uphill = plus(UP, surface.normal, -surface.normal[2])
    line = scaled(surface.grain, math.copysign(1.0, surface.grain[2])) if on_wood else unit(uphill)
    if dot(surface.normal, back) < FACING:  # It is not on that surface yet.
        line = plus(line, surface.normal, -math.copysign(2.0, -dot(surface.normal, ahead)))
    if dot(line, ahead) < -0.3:
        line = scaled(line, -1.0)
    astray = math.atan2(dot(line, right), dot(line, ahead))
    return clamp(-ALIGNING * astray, -1.0, 1.0) if on_wood or math.fabs(astray) < ALIGNED else 0.0


@kernel
def keep_clear(problem: Problem, mover: Mover, body: Body, colliders: Table, around: Surroundings) -> None:
    """Move the head, trunk, tail, elbows and knees away from a surface that they come near."""
    margin, first = body.tuning.clearance * body.gripper.reach, mover.build.first_collider
    for collider in colliders[first : first + mover.build.collider_count]:
        holds = False
        for grip in body.grips:
            holds |= grip.climbs and collider.link in (grip.link, grip.palm_link)
        for end in range(0 if holds else 2):
            point = carried(body.links[collider.link], of(collider.ends[end]))
            surface = nearest_surface(around, point)
            lacking = 1 - (surface.distance - collider.radii[end]) / (2 * margin)
            if lacking > 0:
                count = choose_point(problem, mover, body.links, body.axes, collider.link, point)
                speed = body.tuning.limb_gain * body.tempo * margin * min(2 * lacking - 1, 2.0)
                ask_speed(problem, count, surface.normal, speed, body.tuning.clearance_weight * min(lacking, 1.0) ** 2)
