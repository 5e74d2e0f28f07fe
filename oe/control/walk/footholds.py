"""Choosing a foothold among rocks, and measuring what a foot must clear on its way there."""

import math

from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.control.walk.avoidance import walking_direction
from oe.control.walk.intent import Intent
from oe.control.walk.rocks import rock_top
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import Row, Vec, clamp, minus, of, plus

HIGHEST_STEP, LONGEST_DODGE, SHIN_ROOM = 0.5, 0.25, 0.16  # In hip heights. The last is what a leg needs before a rock.
BIPED_DODGE = 0.4  # With under four legs it needs its footholds for balance, and moves them only this share as far.
LOOK_AHEAD, LOOK_AROUND, ROUGHEST = 0.6, 0.4, 0.25  # In hip heights: where a foot feels for rocks, and the tallest.
LARGEST_PAD, FOOT_ROOM, BLOCKING = 0.15, 0.02, 0.03  # In hip heights. A rock that much above a foot blocks the foot.
CHOOSES_UNTIL, BLOCKED_UNTIL = 0.7, 0.6  # shares of a swing
SAMPLES = 4  # Footholds tried to each side of the usual one, and stretches of the foot's path that are felt.
EDGE_COST, HEIGHT_COST, DODGE_COST = 2.0, 0.5, 0.3  # for each metre, against that of a rock before the shin
STALLED = 0.1  # A walker this slow among rocks, in sqrt(g h), drops its care and pushes on. At twice that it takes all.
SMOOTHING = 0.2  # Roughness fades at this share of the rate at which it grows.


@kernel
def time_left(step: Row, intent: Intent) -> float:
    """Seconds until the foot lands, or until it lifts."""
    return float((1 - step.progress) * (1 - intent.gait.duty if step.swinging else intent.gait.duty) / intent.cadence)


@kernel
def _rock_height(mover: Mover, step: Row, obstacles: Table, ground: HeightGrid, at: Vec, margin: float) -> float:
    """How far the rock near a point stands over the ground, or 0."""
    floor = ground_height(ground, at[0], at[1])
    ceiling = floor + step.left_from + HIGHEST_STEP * mover.build.hip_height
    return max(rock_top(mover, obstacles, at[0], at[1], margin, ceiling) - floor, 0.0)


@kernel
def feel_roughness(mover: Mover, steps: Table, obstacles: Table, ground: HeightGrid, tempo: float, dt: float) -> None:
    """Ease `roughness` towards the height of the rocks at the feet. A biped keeps its usual gait, so has none."""
    build, h, highest = mover.build, mover.build.hip_height, 0.0
    if mover.now.obstacle_count and build.leg_count > 2:
        way = walking_direction(mover)
        for step in steps[build.first_leg : build.first_leg + build.leg_count]:
            ahead = plus(of(step.tip), way, LOOK_AHEAD * h)
            highest = max(highest, step.perch, _rock_height(mover, step, obstacles, ground, ahead, LOOK_AROUND * h))
    wanted = min(highest / (ROUGHEST * h), 1.0) * (1 - mover.walk.effort)
    wanted *= clamp(mover.walk.ground_speed / (STALLED * tempo * h) - 1, 0.0, 1.0)
    mover.walk.roughness += clamp(wanted - mover.walk.roughness, -SMOOTHING * tempo * dt, tempo * dt)


@kernel
def choose_foothold(mover: Mover, step: Row, intent: Intent, landing: Vec, obstacles: Table, ground: HeightGrid) -> Vec:
    """Move a foothold off any rock's edge, and measure what the foot must clear on its way there."""
    h, way = mover.build.hip_height, on_heading(mover.now.heading, 0.0, 1.0)
    sole = on_heading(mover.now.heading + mover.walk.sidling, 0.0, (step.heel[1] + step.toe[1]) / 2)
    size = (step.toe[1] - step.heel[1]) / 2 + min(step.pads[1], LARGEST_PAD * h) + FOOT_ROOM * h
    tip = plus(plus(of(mover.now.centre), landing, 1.0), of(mover.now.velocity), time_left(step, intent))
    spot = plus(tip, sole, 1.0)
    if step.progress < CHOOSES_UNTIL:
        best, chosen, most = math.inf, 0.0, LONGEST_DODGE * h * (BIPED_DODGE if mover.build.leg_count < 4 else 1.0)
        for k in range(-SAMPLES, SAMPLES + 1):
            at = plus(spot, way, most * k / SAMPLES)
            under = _rock_height(mover, step, obstacles, ground, at, 0.0)
            edge = _rock_height(mover, step, obstacles, ground, at, size) - under
            for end in (-size, size):
                edge = max(edge, under - _rock_height(mover, step, obstacles, ground, plus(at, way, end), 0.0))
            wall = _rock_height(mover, step, obstacles, ground, plus(at, way, SHIN_ROOM * h), size) - under
            cost = EDGE_COST * edge + max(wall, 0.0) + HEIGHT_COST * under + DODGE_COST * most * abs(k) / SAMPLES
            cost += DODGE_COST * math.fabs(most * k / SAMPLES - step.dodge)
            if cost < best:
                best, chosen = cost, most * k / SAMPLES
        step.dodge = chosen
    spot = plus(spot, way, step.dodge)
    step.lands_on = _rock_height(mover, step, obstacles, ground, spot, 0.5 * size)
    start = plus(of(step.tip), sole, 1.0)
    for k in range(SAMPLES + 1):
        at = plus(start, minus(spot, start), k / SAMPLES)
        step.hurdle = max(step.hurdle, _rock_height(mover, step, obstacles, ground, at, size))
    if step.progress < BLOCKED_UNTIL:  # Pressed against a rock, the foot could not rise.
        step.blocked = _rock_height(mover, step, obstacles, ground, start, size) > step.altitude + BLOCKING * h
    return plus(landing, way, step.dodge)
