"""What water and air do to a body: buoyancy, drag, added mass, and lift on its fins. None of it adds energy."""

import math

from oe.control import foils
from oe.control.components import SWIMMING
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import column, position, turned
from oe.core.vectors import UP, ZERO, Row, Vec, add_to, clamp, cross, dot, minus, norm, of, plus, scaled, store, unit
from oe.habitat.conditions import WATER_DENSITY, WATER_VISCOSITY
from oe.habitat.kernels import air_density, water_surface, wind_at

CROSS_DRAG, BODY_LIFT = 1.0, 0.25  # Coefficients across a stretch of flesh: in crossflow, and with speed along it.
ADDED_MASS = 0.5  # of the water that flesh displaces, and of the cylinder round a fin's chord
STIFFEST = 1.2  # Drag may take this share of a link's speed in one tick. More would ring.
NEGLIGIBLE = 0.005  # of the weight. Air that pushes less is left out.
BLASIUS, TURBULENT_FRICTION = 1.33, 0.003  # Skin friction is BLASIUS / sqrt(Reynolds number), plus a floor.
ADDED_MASS_STEP = 0.1  # Bullet is told of a link's added mass when it has changed by this share of the whole.
STALL, foil = foils.STALL, kernel(foils.foil)


@kernel
def air_round(mover: Mover, medium: Row, thermals: Array) -> tuple[float, Vec]:
    """The density of the air at a creature's centre, and the wind there."""
    now = mover.now
    wind = plus(wind_at(medium, thermals, of(now.centre), now.height), UP, now.updraught)
    return air_density(medium, now.centre[2]), wind


@kernel
def skin_friction(density: float, viscosity: float, speed: float, size: float) -> float:
    return BLASIUS / math.sqrt(density * speed * size / viscosity + 1e-6) + TURBULENT_FRICTION


@system
def detect_fluids(movers: Movers, mediums: Table, dt: float) -> None:
    """Advance the medium's clock, and mark the creatures that water or air pushes enough to count."""
    medium = mediums[0]
    medium.time += dt
    for entity in range(len(movers.build)):
        build, now, crest = movers.build[entity], movers.now[entity], medium.water_level + medium.wave_height
        speed = norm(of(now.velocity)) + norm(of(medium.wind))
        pushed = medium.air_density * (speed * speed * build.area / 2 + build.volume * medium.gravity)
        by_water = now.centre[2] - build.size < crest and now.centre[2] - now.height < crest + build.size / 4
        now.feels_fluid = by_water or build.winged or now.wet > 0 or pushed > NEGLIGIBLE * build.mass * medium.gravity


@system
def apply_fluids(
    movers: Movers, links: Table, bulk: Table, surfaces: Table, mediums: Table, thermals: Array, dt: float
) -> None:
    medium = mediums[0]
    for entity in range(len(movers.build)):
        mover = mover_at(movers, entity)
        if not mover.now.feels_fluid:
            continue
        air, wind = air_round(mover, medium, thermals)
        mover.now.wet = 0.0
        for row in range(mover.build.first_link, mover.build.first_link + mover.build.link_count):
            link, level = links[row], medium.water_level
            if math.fabs(link.pose[3, 2] - level) < mover.build.size + medium.wave_height:
                level = water_surface(medium, position(link))
            _push_link(mover, link, row, bulk, surfaces, medium, level, air, wind, dt)


@kernel
def _push_link(
    mover: Mover,
    link: Row,
    row: int,
    bulk: Table,
    surfaces: Table,
    medium: Row,
    level: float,
    air: float,
    wind: Vec,
    dt: float,
) -> None:
    force, torque, righting = ZERO, ZERO, ZERO
    stiffness, carried, lifted = 0.0, 0.0, 0.0
    diving = mover.status.mode == SWIMMING and mover.swim.streamlined > 0.01
    for k in range(mover.build.first_bulk, mover.build.first_bulk + mover.build.bulk_count):
        piece = bulk[k]
        if piece.link == row:
            arm = turned(link, plus(minus(of(piece.centre), of(link.centre)), of(mover.swim.buoyancy_shift), 1.0))
            drag, damping, wet = _drag(link, piece, arm, level, air, medium.viscosity, wind, mover.build.length)
            force, torque = plus(force, drag, 1.0), plus(torque, cross(arm, drag), 1.0)
            stiffness += damping * mobility(link, arm)
            displaced = (air + (WATER_DENSITY - air) * wet) * piece.volume * (1 + mover.swim.volume_change)
            lifted, righting = lifted + displaced, plus(righting, (arm[1], -arm[0], 0.0), displaced)
            carried += ADDED_MASS * WATER_DENSITY * wet * piece.volume
            mover.now.wet += wet * piece.volume / mover.build.volume
    for k in range(mover.build.first_surface, mover.build.first_surface + mover.build.surface_count):
        surface = surfaces[k]
        # The air's push on a wing that beats is worked out with the wing. The water's is here, for one that dives.
        if surface.link == row and (not surface.flapped or diving):
            spread = 1 - link.furl if surface.flapped else 1.0
            centre = plus(of(link.pivot), minus(of(surface.centre), of(link.pivot)), spread)
            arm, area = turned(link, minus(centre, of(link.centre))), spread * spread
            wet = clamp(0.5 + (level - link.pose[3, 2] - arm[2]) / math.sqrt(surface.area), 0.0, 1.0)
            lift, damping = _lift(link, surface, arm, wet, 0.0 if surface.flapped else air, medium.viscosity, wind)
            force, torque = plus(force, lift, area), plus(torque, cross(arm, lift), area)
            stiffness += damping * area * mobility(link, arm)
            carried += ADDED_MASS * WATER_DENSITY * wet * surface.area * area * math.pi / 4 * surface.chord * spread
    share = min(STIFFEST / (stiffness * dt + 1e-12), 1.0)
    store(link.force, scaled(force, share))
    store(link.torque, plus(scaled(torque, share), righting, medium.gravity))
    _update_added_mass(link, carried, dt)
    add_to(link.force, UP, (lifted + link.carried) * medium.gravity)  # Bullet weighs the added mass too.


@kernel
def mobility(link: Row, arm: Vec) -> float:
    """How much a unit impulse at `arm` may change the speed there."""
    inertia = (link.inertia[0] + link.inertia[1] + link.inertia[2]) / 3
    return float((1 + dot(arm, arm) * link.mass / inertia / 2) / (link.mass + link.carried))


@kernel
def _update_added_mass(link: Row, carried: float, dt: float) -> None:
    """Update a link's added mass. Water that a link takes along must first be brought up to its speed."""
    if math.fabs(carried - link.carried) > ADDED_MASS_STEP * (link.mass + link.carried) or not carried:
        add_to(link.force, of(link.velocity), -max(carried - link.carried, 0.0) / dt)
        link.carried = carried


@kernel
def _flow(link: Row, arm: Vec, wet: float, wind: Vec) -> Vec:
    """The velocity of a point through the fluid round it."""
    return plus(plus(of(link.velocity), cross(of(link.spin), arm), 1.0), wind, 0.0 if wet else -1.0)


@kernel
def _drag(
    link: Row, piece: Row, arm: Vec, surface_z: float, air: float, air_viscosity: float, wind: Vec, length: float
) -> tuple[Vec, float, float]:
    """The force on a stretch of flesh, how fast that grows with speed, and how much of it is under water."""
    x, y = turned(link, column(piece.frame, 0)), turned(link, column(piece.frame, 1))
    z = turned(link, column(piece.frame, 2))
    half = piece.half_size
    depth = math.hypot(x[2] * half[0], z[2] * half[2]) + math.fabs(y[2]) * half[1]
    wet = clamp(0.5 + (surface_z - link.pose[3, 2] - arm[2]) / (2 * depth), 0.0, 1.0)
    density, viscosity = air + (WATER_DENSITY - air) * wet, air_viscosity + (WATER_VISCOSITY - air_viscosity) * wet
    flow = _flow(link, arm, wet, wind)
    side, along, top, speed = dot(flow, x), dot(flow, y), dot(flow, z), norm(flow)
    rubbing = density / 2 * piece.areas[1] * speed * (piece.form + skin_friction(density, viscosity, speed, length))
    across = density / 2 * (CROSS_DRAG * math.hypot(side, top) + BODY_LIFT * math.fabs(along))
    drag = plus(plus(scaled(flow, -rubbing), x, -across * piece.areas[0] * side), z, -across * piece.areas[2] * top)
    return drag, rubbing + 1.5 * across * max(piece.areas[0], piece.areas[2]), wet


@kernel
def _lift(
    link: Row, surface: Row, arm: Vec, wet: float, air: float, air_viscosity: float, wind: Vec
) -> tuple[Vec, float]:
    """The force on a fin, and how fast that grows with speed across it."""
    density, viscosity = air + (WATER_DENSITY - air) * wet, air_viscosity + (WATER_VISCOSITY - air_viscosity) * wet
    flow, normal = _flow(link, arm, wet, wind), turned(link, of(surface.normal))
    speed, way = norm(flow), unit(flow)
    sine = clamp(-dot(way, normal), -1.0, 1.0)
    lift, drag = foil(math.asin(sine), surface.aspect, STALL)
    drag += 2 * skin_friction(density, viscosity, speed, surface.chord)
    pressure = density / 2 * surface.area * speed
    force = scaled(plus(scaled(unit(plus(normal, way, sine)), lift), way, -drag), pressure * speed)
    return force, pressure * (math.hypot(lift, drag) / (math.fabs(sine) + 0.02) + 0.5)
