"""Flying. The pilot works out the force and torque that it needs, finds the stroke for them, and beats its wings."""

import math

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.sketch import Role
from oe.body.flight import CRUISING_LIFT
from oe.habitat.conditions import CEILING, EARTH_AIR, EARTH_GRAVITY
from oe.motion.components import FLYING, REMEMBERED_TICKS, STROKE_FIELDS
from oe.motion.kernels.compiler import kernel, system
from oe.motion.kernels.fluid import STIFFEST, mobility
from oe.motion.kernels.leap import hold_feet
from oe.motion.kernels.medium import THIN_LAYER, air_density, wind_at
from oe.motion.kernels.reach import drive
from oe.motion.kernels.vectors import (
    UP,
    ZERO,
    Row,
    Vec,
    add_to,
    carried,
    clamp,
    cross,
    dot,
    minus,
    norm,
    of,
    on_heading,
    plus,
    position,
    scaled,
    store,
    turned,
    unit,
    unturned,
)
from oe.motion.kernels.wingbeat import (
    HIGHEST,
    Airflow,
    feathering,
    mean_push,
    refine_strokes,
    usual_stroke,
    wing_force,
    wing_pose,
)

GLIDE, SPRINT, BUZZING_CRUISE, BUZZING_SPRINT = 0.85, 1.5, 0.25, 0.65  # shares of the speed at which the wings cruise
HOVER_SPEED = 1.2  # The wings' peak speed in a hover, against that cruising speed.
BUZZING_EASE = 0.8  # A buzzing wing swings wider, and so more slowly.
QUICKEST_BEAT = 1.6  # against its cruising beat on Earth
HARDEST_TURN, CLIMB, DIVE = 0.8, 0.16, 0.3  # g, and two shares of the cruising speed
QUICKEST_WITS = 50.0  # hertz. Its gains go with its wingbeat, up to this.
FLARE_HEIGHT, FLARE_PITCH = 3.0, 0.7  # spans, and radians
STOWED_FLAP = -0.85  # radians below level
FIN = Role.FIN.value
VELOCITY, SPIN, RIGHT, AHEAD, FORCE, TORQUE = range(6)  # What it remembers.


@system
def fly(
    movers: Table,
    flights: Table,
    wings: Table,
    legs: Table,
    links: Table,
    axes: Table,
    habits: Table,
    mediums: Table,
    thermals: Array,
    dt: float,
) -> None:
    medium = mediums[0]
    for flight in flights:
        mover = movers[flight.entity]
        if mover.mode != FLYING:
            _stow(mover, flight, wings, links, axes, habits, dt)
            continue
        density, wind = air_density(medium, mover.centre[2]), wind_at(medium, thermals, of(mover.centre), mover.height)
        flow = _pilot(mover, flight, wings, links[mover.trunk], medium, density, wind, dt)
        flight.opened = 1.0
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):  # Tucked legs shift its weight.
            wing, link = wings[row], links[wings[row].link]
            shoulder = unturned(links[mover.trunk], minus(carried(link, of(link.pivot)), of(mover.centre)))
            add_to(wing.shoulder, minus(shoulder, of(wing.shoulder)), min(2 * flight.rate * dt, 1.0))
        _beat(mover, flight, wings, links, axes, habits, flow, medium.felt_gravity, dt)
        height = min(mover.height, mover.centre[2] - medium.water_level)
        lowered = clamp(2 - height / flight.span, 0.0, 1.0) * clamp(3 * flight.slowness - 1, 0.0, 1.0)
        hold_feet(mover, legs, links, axes, habits, lowered, math.sqrt(EARTH_GRAVITY / mover.hip_height), dt)


@kernel
def _recall(flight: Row, what: int, ago: int, ticks: int) -> Vec:
    """The mean of something over `ticks`, which ended `ago` ticks back."""
    end = max(flight.ticks - ago, 1)
    start = max(end - ticks, 0)
    sums = flight.memory
    return scaled(
        minus(of(sums[end % REMEMBERED_TICKS, what]), of(sums[start % REMEMBERED_TICKS, what])), 1 / (end - start)
    )


@kernel
def _remember(flight: Row, what: int, value: Vec) -> None:
    before = of(flight.memory[(flight.ticks - 1) % REMEMBERED_TICKS, what])
    store(flight.memory[flight.ticks % REMEMBERED_TICKS, what], plus(before, value, 1.0))


@kernel
def _keep_time(mover: Row, flight: Row, medium: Row, density: float, airspeed: float) -> None:
    """Set the cruising speed and the wingbeat for this air."""
    density = max(density, 1e-3)
    flight.cruise = math.sqrt(2 * mover.mass * medium.felt_gravity / (density * flight.area * CRUISING_LIFT))
    flight.slowness = clamp(1.15 - 1.35 * airspeed / flight.cruise, 0.0, 1.0)
    cruising = flight.beat * math.sqrt(medium.felt_gravity / EARTH_GRAVITY) * (EARTH_AIR / density) ** (3 / 8)
    hovering = HOVER_SPEED * flight.cruise / (2 * math.pi * flight.radius)
    if flight.buzzes:
        flight.rate = BUZZING_EASE * hovering
    else:
        hurry = max(1.0, airspeed / flight.cruise) * (1 + 0.1 * max(mover.rise, 0.0))
        flight.rate = min(
            cruising * hurry + max(hovering - cruising, 0.0) * min(1.5 * flight.slowness, 1.0),
            QUICKEST_BEAT * flight.beat,
        )


@kernel
def _pilot(
    mover: Row, flight: Row, wings: Table, trunk: Row, medium: Row, density: float, wind: Vec, dt: float
) -> Airflow:
    starting, (attitude, spinning, learning, restroking, elevator) = flight.ticks == 0, flight.gains[:5]
    if starting:
        flight.memory[0], flight.surprise[:], flight.gliding = 0.0, 0.0, 0.0
        mover.phase = math.floor(mover.phase)
    flight.ticks += 1
    _remember(flight, VELOCITY, of(mover.velocity))
    _remember(flight, SPIN, of(trunk.spin))
    _remember(flight, RIGHT, turned(trunk, (1.0, 0.0, 0.0)))
    _remember(flight, AHEAD, turned(trunk, (0.0, 1.0, 0.0)))
    _remember(flight, FORCE, of(flight.expected[:3]))
    _remember(flight, TORQUE, of(flight.expected[3:]))
    beat = 1 if flight.buzzes or starting else int(clamp(1 / (flight.rate * dt) + 0.5, 1, REMEMBERED_TICKS // 2 - 1))
    velocity, spin = _recall(flight, VELOCITY, 0, beat), _recall(flight, SPIN, 0, beat)
    right, ahead = _recall(flight, RIGHT, 0, beat), _recall(flight, AHEAD, 0, beat)
    right = unit(plus(right, cross(spin, right), (beat - 1) * dt / 2))
    up = unit(cross(right, plus(ahead, cross(spin, ahead), (beat - 1) * dt / 2)))
    speeding = ZERO
    if flight.ticks > 2 * beat + 2:
        speeding = scaled(minus(velocity, _recall(flight, VELOCITY, beat, beat)), 1 / (beat * dt))
    velocity = plus(velocity, speeding, (beat - 1) * dt / 2)
    ahead, through_air = cross(up, right), minus(velocity, wind)
    _keep_time(mover, flight, medium, density, norm(through_air))
    wits = min(flight.rate, QUICKEST_WITS, 0.1 / dt)

    if flight.ticks > 2 * beat + 2 and mover.height > 1.2 * mover.stand_height:
        force = _inside(scaled(plus(speeding, UP, medium.gravity), mover.mass), right, ahead, up)
        turning = _inside(scaled(minus(spin, _recall(flight, SPIN, beat, beat)), 1 / (beat * dt)), right, ahead, up)
        meant, twisted = _recall(flight, FORCE, beat // 2, beat), _recall(flight, TORQUE, beat // 2, beat)
        for k in range(3):
            flight.surprise[k] += (force[k] - meant[k] - flight.surprise[k]) * learning * wits * dt
            flight.surprise[3 + k] += (
                (flight.inertia[k] * turning[k] - twisted[k] - flight.surprise[3 + k]) * learning * wits * dt
            )

    push, facing, pitch = _intend(
        mover, flight, medium, velocity, through_air, math.atan2(right[1], right[0]), wits, dt
    )
    wanted_ahead = plus(scaled(facing, math.cos(pitch)), UP, math.sin(pitch))
    wanted_right = unit(cross(facing, plus(push, UP, max(0.6 * medium.felt_gravity - push[2], 0.0))))
    wanted_up = unit(cross(wanted_right, wanted_ahead))
    wanted_ahead = cross(wanted_up, wanted_right)
    off = plus(plus(cross(right, wanted_right), cross(ahead, wanted_ahead), 1.0), cross(up, wanted_up), 1.0)
    wanted_spin = plus(scaled(off, attitude * wits / 2), UP, mover.turning)

    force = _inside(scaled(push, mover.mass), right, ahead, up)
    spin_error = _inside(minus(wanted_spin, spin), right, ahead, up)
    wanted, tolerance, weight = np.zeros(6), np.zeros(6), mover.mass * medium.felt_gravity
    for k in range(3):
        wanted[k] = force[k] - flight.surprise[k]
        wanted[3 + k] = flight.inertia[k] * spinning * wits * spin_error[k] - flight.surprise[3 + k]
        tolerance[k] = weight * (0.5, 0.08 + flight.gliding, 0.04)[k]
        tolerance[3 + k] = weight * flight.radius * (0.007, 0.01, 0.01)[k]
    inflow = _inside(minus(through_air, of(flight.downwash)), right, ahead, up)
    flow = Airflow(
        inflow,
        _inside(wanted_spin, right, ahead, up),
        density,
        medium.viscosity,
        2 * math.pi * flight.rate,
        flight.slowness,
    )
    widest = HIGHEST[0] * (1 - flight.gliding) * min(2.5 * mover.vigour, 1.0)
    if starting:
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
            for k in range(STROKE_FIELDS):
                wings[row].stroke[k] = usual_stroke(flight, k)
    # Until it has felt a whole beat, it cannot tell the beat's own shaking from an error.
    share = 0.5 if starting else min(restroking * wits * dt, 0.6) * clamp(2 * flight.ticks / beat - 1, 0.0, 1.0)
    wanted[3:] *= not starting
    for _ in range(8 if starting else 1):
        refine_strokes(flight, wings, flow, wanted, tolerance, widest, share)
    store(flight.attitude[0], right)
    store(flight.attitude[1], ahead)
    mover.steering[0] = clamp(elevator * spin_error[0] / wits, -1.0, 1.0)
    return flow


@kernel
def _inside(vector: Vec, right: Vec, ahead: Vec, up: Vec) -> Vec:
    return (dot(vector, right), dot(vector, ahead), dot(vector, up))


@kernel
def _intend(
    mover: Row, flight: Row, medium: Row, velocity: Vec, through_air: Vec, heading: float, wits: float, dt: float
) -> tuple[Vec, Vec, float]:
    """From the controls: the push that the wings should give each kilogram, the way to face, and the pitch."""
    speeding, climbing, hover_pitch = flight.gains[5:8]
    gravity, cruise, airspeed = medium.felt_gravity, flight.cruise, norm(through_air)
    slow, fast = (BUZZING_CRUISE, BUZZING_SPRINT) if flight.buzzes else (1.0, SPRINT)
    top = cruise * (slow + (fast - slow) * mover.effort * mover.vigour)
    height = min(mover.height - mover.stand_height, mover.centre[2] - medium.water_level)
    pace = math.sqrt(gravity * mover.hip_height)
    # To land it sinks only as it slows, so that it touches at a walking pace.
    overhead = height - min(0.25 * max(math.hypot(velocity[0], velocity[1]) - 0.5 * pace, 0.0), 2 * flight.span)
    landing = mover.rise < 0 and overhead < FLARE_HEIGHT * flight.span + 3 * airspeed / wits
    hangs = flight.buzzes or flight.slowness > 0.6  # With no throttle it hovers, rather than glides.
    idle = not (hangs or mover.forward or mover.rise > 0 or landing)
    flight.gliding += (idle - flight.gliding) * min(0.7 * wits * dt, 1.0)
    speed = top * (
        mover.forward if flight.buzzes else 1.0 if mover.forward > 0 else 0.0 if mover.forward or hangs else GLIDE
    )
    mover.climb_rate = top * 0.6 if flight.buzzes else CLIMB * cruise
    climb = mover.rise * (mover.climb_rate if mover.rise > 0 or flight.buzzes else DIVE * cruise)
    if landing:
        speed, climb = 0.0, clamp(-0.3 * pace - 0.1 * wits * overhead, climb, mover.climb_rate)
    climb = min(climb, (CEILING - THIN_LAYER - mover.centre[2]) / 4)
    # With no power to spare, it trades height for speed.
    coasting = through_air[2] - velocity[2]
    coasting = (
        airspeed * clamp(airspeed / cruise - GLIDE * (1 + 0.6 * max(-mover.rise, 0.0)) - 0.1, -0.5, 0.25) - coasting
    )
    spent = 0.0 if flight.buzzes or landing else max(flight.gliding, 1 - mover.vigour)
    climb += ((coasting if idle else min(coasting, climb)) - climb) * spent

    hovering = clamp(1 - airspeed / (0.45 * cruise), 0.0, 1.0) if not flight.buzzes else 1.0
    aside, onward, _ = on_heading(-heading, through_air[0], through_air[1])
    over_ground = on_heading(-heading, velocity[0], velocity[1])
    aside, onward = aside + (over_ground[0] - aside) * hovering, onward + (over_ground[1] - onward) * hovering
    mover.turn_rate = min(HARDEST_TURN * gravity / (math.fabs(onward) + 1e-9), 0.15 * wits, 6.0)
    mover.turning += (mover.turn * mover.turn_rate - mover.turning) * min(0.4 * wits * dt, 1.0)
    astray = clamp(math.sin(mover.facing + mover.turning * dt - heading), -0.4, 0.4) * (hovering > 0)
    mover.facing = heading + math.asin(astray)
    slip = math.atan2(-aside, math.fabs(onward) + 1e-9) * (1 - hovering) + astray * hovering
    sideways = -onward * mover.turning + hovering * speeding * wits * (mover.sideways * 0.3 * top - aside)
    forwards = clamp(
        speeding * wits * (speed - onward) * (1 + landing),
        -(0.3 + 0.25 * flight.slowness) * gravity,
        (0.25 + 0.3 * flight.slowness) * gravity,
    )
    forwards = mover.wanted[1] = mover.wanted[1] + (forwards - mover.wanted[1]) * min(0.6 * wits * dt, 1.0)
    upwards = medium.gravity + clamp(climbing * wits * (climb - velocity[2]), -0.6 * gravity, 0.6 * gravity)
    push = plus(on_heading(heading + slip, clamp(sideways, -gravity, gravity), forwards), UP, upwards)
    path = math.atan2(through_air[2], max(math.fabs(onward), 0.5 * cruise)) * (1 - flight.slowness)
    upright = clamp(0.35 + height / flight.span, 0.35, 1.0)  # Its feet should be under it when they touch.
    flare = FLARE_PITCH * clamp(-forwards / (0.3 * gravity), 0.0, 1.0) * (speed == 0)  # Its belly and tail are brakes.
    pitch = (
        path
        + 0.08
        + (flight.slowness * (hover_pitch - 0.6 * forwards / gravity) + (1 - flight.slowness) * flare) * upright
    )
    return push, on_heading(heading + slip, 0.0, 1.0), pitch


@kernel
def _beat(
    mover: Row,
    flight: Row,
    wings: Table,
    links: Table,
    axes: Table,
    habits: Table,
    flow: Airflow,
    gravity: float,
    dt: float,
) -> None:
    """A buzzing wing's motors only hold it out. Its stroke is shown by furling it."""
    mover.phase += flight.rate * dt
    mover.stepping = flight.gliding < 0.5
    (damping, stiffness, follow), lever = flight.gains[8:], mover.mass * gravity * flight.radius
    for row in range(mover.first_axis, mover.first_axis + mover.axis_count):
        axis, habit = axes[row], habits[row]
        if links[axis.link].role == FIN or habit.stretch:  # Its tail is an elevator, and its spine stays straight.
            target = habit.rudder[0] * mover.steering[0] * (not habit.stretch)
            drive(axis, habit, 0.5 / dt * (target - axis.angle), flight.rate, dt)
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing = wings[row]
        angles, furl = wing_pose(
            wing, wing.stroke, feathering(wing, wing.stroke, flow), flow.slowness, 2 * math.pi * mover.phase
        )
        if flight.buzzes:
            angles, furl = (wing.level + 0.2, 0.0, 0.0), 0.15 + 0.55 * math.sin(2 * math.pi * mover.phase)
        else:  # The body nods with each beat, and the wing is swept and turned against that at once.
            chest = turned(links[links[wing.link].parent], (0.0, 1.0, 0.0))
            nod = dot(cross(of(flight.attitude[1]), chest), of(flight.attitude[0]))
            nodding = dot(of(links[mover.trunk].spin), of(flight.attitude[0])) - flow.spin[0]
            steadying = flight.inertia[0] * flow.beat * (damping * nodding + stiffness * flow.beat * nod) / lever
            angles = (angles[0], angles[1] - clamp(steadying, -0.3, 0.3), angles[2] - follow * nod)
        links[wing.link].furl = furl
        _turn_wing(wing, axes, habits, angles, 0.3 / dt if flight.buzzes else 0.9 / dt, 3 * flight.rate, dt)


@kernel
def _stow(mover: Row, flight: Row, wings: Table, links: Table, axes: Table, habits: Table, dt: float) -> None:
    pace = min(flight.beat, 12.0)
    flight.ticks, opening = 0, mover.leap > 0 or (mover.rise > 0 and not mover.leg_count and mover.wet < 0.9)
    flight.opened = clamp(flight.opened + (1.3 if opening else -0.4) * pace * dt, 0.0, 1.0)
    for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
        wing, shut = wings[row], 1 - flight.opened
        links[wing.link].furl = shut
        stowed = (wing.level + (0.1 if flight.buzzes else STOWED_FLAP), 0.0, 0.0)
        raised = wing_pose(wing, flight.strokes[1], (0.0, 1.2), 1.0, 0.0)[0]
        angles = stowed if flight.buzzes else plus(raised, minus(stowed, raised), shut * shut)
        _turn_wing(wing, axes, habits, angles, min(5 * pace, 0.5 / dt), pace, dt)


@kernel
def _turn_wing(wing: Row, axes: Table, habits: Table, angles: Vec, gain: float, tempo: float, dt: float) -> None:
    # Bullet's outer motors turn their axes faster as the middle one leaves zero.
    squeeze = math.cos(axes[wing.axes[1]].angle) if wing.axes[1] >= 0 else 1.0
    for k in range(3):
        row = wing.axes[k]
        if row >= 0:
            drive(axes[row], habits[row], gain * (wing.signs[k] * angles[k] - axes[row].angle), tempo, dt)
            axes[row].command *= 1.0 if k == 1 else squeeze


@system
def lift(movers: Table, flights: Table, wings: Table, links: Table, mediums: Table, thermals: Array, dt: float) -> None:
    """The air's push on wings that beat, as they really move. For a buzzing wing, its mean over the stroke."""
    medium, pushed = mediums[0], np.zeros(6)
    for flight in flights:
        mover, total = movers[flight.entity], ZERO
        density, wind = air_density(medium, mover.centre[2]), wind_at(medium, thermals, of(mover.centre), mover.height)
        air = plus(wind, of(flight.downwash), 1.0)
        for row in range(flight.first_wing, flight.first_wing + flight.wing_count):
            wing, link, trunk = wings[row], links[wings[row].link], links[mover.trunk]
            if not flight.buzzes:
                arm = minus(carried(link, of(link.pivot)), position(link))
                velocity = minus(plus(of(link.velocity), cross(of(link.spin), arm), 1.0), air)
                out, ahead, up = (
                    turned(link, of(wing.outward)),
                    turned(link, of(wing.forward)),
                    turned(link, of(wing.upward)),
                )
                force, torque = wing_force(
                    wing,
                    velocity,
                    of(link.spin),
                    out,
                    ahead,
                    up,
                    link.furl,
                    Airflow(ZERO, ZERO, density, medium.viscosity, 0.0, flight.slowness),
                )
                speed = norm(plus(velocity, cross(of(link.spin), out), wing.radius))
                stiffness = (
                    math.pi
                    * density
                    * speed
                    * flight.area
                    / flight.wing_count
                    * mobility(link, scaled(out, wing.radius / 2))
                )
                share = min(2 * STIFFEST / (stiffness * dt + 1e-12), 1.0)
                add_to(link.force, force, share)
                add_to(link.torque, plus(torque, cross(arm, force), 1.0), share)
            elif mover.mode == FLYING:
                velocity, spin = unturned(trunk, minus(of(mover.velocity), air)), unturned(trunk, of(trunk.spin))
                flow = Airflow(velocity, spin, density, medium.viscosity, 2 * math.pi * flight.rate, flight.slowness)
                power = mean_push(wing, wing.stroke, flow, pushed)
                mover.power, mover.work = mover.power + power, mover.work + power * dt
                force, arm = turned(trunk, of(pushed[:3])), minus(of(mover.centre), position(trunk))
                add_to(trunk.force, force, 1.0)
                add_to(trunk.torque, plus(turned(trunk, of(pushed[3:])), cross(arm, force), 1.0), 1.0)
            else:
                force = ZERO
            total = plus(total, force, 1.0)
        # By momentum, a hover drives the air down. At speed, the foil's induced drag already counts that.
        add_to(flight.lift, minus(total, of(flight.lift)), min(0.5 * min(flight.beat, QUICKEST_WITS) * dt, 1.0))
        driven = math.sqrt(norm(of(flight.lift)) / (2 * density * 0.5 * flight.span**2 + 1e-12))
        store(flight.downwash, scaled(unit(of(flight.lift)), -driven * flight.slowness**2 * (density > 0)))
