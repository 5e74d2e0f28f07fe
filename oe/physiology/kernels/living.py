"""Several times a second: what a body in Bullet breathes, eats and bears, for its metabolism to act on."""

import math

from oe.blueprint.sketch import FAT
from oe.control.components import SWIMMING, WALKING
from oe.control.ground import FLOOR, ROOF, ground_height, ground_layer
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, of
from oe.habitat.conditions import EARTH_GRAVITY, WATER_DENSITY
from oe.habitat.kernels import air_density, water_surface
from oe.physiology.components import MEAT
from oe.physiology.kernels import metabolism
from oe.physiology.kernels.feeding import swallow
from oe.physiology.rates import BREAKING, CAVE_LIGHT, EFFICIENCY, FAT_ENERGY

STANDING_HEIGHT = 1.1  # Below this many standing heights, its legs bear a body.
SWIMMING_WET = 0.5  # With more of it under water, a body feeds on small animals.
CLIMB_SPEED = 0.15  # The speed at which a diver counts on coming up, in sqrt(g size).
LOAD_EASING = 5  # 1/s: how fast the load on bones follows a shock
REWEIGHING = 0.002  # Links are weighed again when the fat has changed by this share of the body's mass.
MOST_LOST = 0.5  # of a link's mass, at one weighing


@system
def live(
    movers: Movers,
    vitals: Table,
    breathers: Table,
    muscles: Table,
    depots: Table,
    bones: Table,
    links: Table,
    bulk: Table,
    mediums: Table,
    layers: Array,
    dt: float,
) -> None:
    medium = mediums[0]
    for entity in range(len(movers.build)):
        mover, life = mover_at(movers, entity), vitals[entity]
        work, life.last_work = (mover.energy.work - life.last_work) / EFFICIENCY, mover.energy.work
        _bask(mover, life, medium, layers)
        _breathe(life, breathers, links, medium)
        _bear_weight(mover, life, muscles, medium.gravity, dt)
        if life.death or not life.needy:
            life.condition, life.feeding, mover.swim.short_of_air = 1.0, False, False
            continue
        _feel_breath(mover, life, medium)
        _eat(mover, life, dt)
        metabolism.metabolise(life, work, work, dt)
        _reweigh(mover.build, life, depots, bones, links, bulk)
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            own = muscles[row]
            own.torn, own.broken = metabolism.healed(life, own.torn, dt), metabolism.healed(life, own.broken, dt)


@kernel
def _breathe(life: Row, breathers: Table, links: Table, medium: Row) -> None:
    """Add up the oxygen from each gill that is in water and each lung that has air. Water holds the air's gases."""
    to_blood, to_flesh, served, life.toxicity, life.submerged = 0.0, 0.0, -1, 0.0, False
    for row in range(life.first_breather, life.first_breather + life.breather_count):
        breather = breathers[row]
        point = carried(links[breather.link], of(breather.point))
        under = point[2] < water_surface(medium, point)
        life.submerged |= under and not breather.in_water
        if under == breather.in_water and breather.group != served:
            served, density = breather.group, air_density(medium, point[2])
            uptake = metabolism.oxygen_uptake(density * medium.oxygen, life.least_oxygen)
            to_blood, to_flesh = to_blood + uptake * breather.to_blood, to_flesh + uptake * breather.to_flesh
            life.toxicity = max(life.toxicity, metabolism.toxicity(density * medium.co2, density * medium.so2))
    life.submerged &= served < 0
    metabolism.breathe(life, to_blood, to_flesh)


@kernel
def _feel_breath(mover: Mover, life: Row, medium: Row) -> None:
    depth = max(medium.water_level - mover.now.centre[2], 0.0)
    climb_time = depth / (CLIMB_SPEED * math.sqrt(EARTH_GRAVITY * mover.build.size))
    short = metabolism.is_short_of_air(life, mover.energy, mover.swim.short_of_air, climb_time)
    mover.swim.short_of_air = short and mover.status.mode == SWIMMING


@kernel
def _bask(mover: Mover, life: Row, medium: Row, layers: Array) -> None:
    x, y, z = of(mover.now.centre)
    floor, roof = ground_layer(layers, mover, FLOOR), ground_layer(layers, mover, ROOF)
    roofed = ground_height(floor, x, y) < ground_height(roof, x, y) > z
    light, co2 = medium.daylight * (CAVE_LIGHT if roofed else 1.0), air_density(medium, z) * medium.co2
    metabolism.photosynthesise(life, light, medium.water_level - z, co2)


@kernel
def _bear_weight(mover: Mover, life: Row, muscles: Table, gravity: float, dt: float) -> None:
    """Load the legs with the weight that water does not bear, and with any landing. An overloaded one breaks."""
    shock, life.last_climb = (mover.now.velocity[2] - life.last_climb) / dt, mover.now.velocity[2]
    upright = mover.status.mode == WALKING and not (mover.status.fallen or mover.controls.limp)
    standing = upright and mover.now.height < STANDING_HEIGHT * mover.build.stand_height
    buoyed = mover.now.wet * mover.build.volume * WATER_DENSITY / mover.build.mass
    load = max(gravity * (1 - buoyed) + shock, 0.0) / EARTH_GRAVITY if standing and life.ticks else 0.0
    life.bone_load += (load - life.bone_load) * min(LOAD_EASING * dt, 1.0)
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        if life.needy and muscles[row].bone_stress * life.bone_load > BREAKING:
            muscles[row].broken = 1.0


@kernel
def _eat(mover: Mover, life: Row, dt: float) -> None:
    """In water, open jaws fill the gut with small animals. On land the mouth must reach food: see `feeding`."""
    in_water = mover.now.wet > SWIMMING_WET
    life.feeding = mover.controls.bite > 0 and not mover.controls.limp and in_water and life.gut_capacity > 0
    if life.feeding:
        swallow(life, MEAT, dt)


@kernel
def _reweigh(build: Row, life: Row, depots: Table, bones: Table, links: Table, bulk: Table) -> None:
    """Share the fat that was gained or lost among the links that carry the depots."""
    gained = (life.fat - life.fat_carried) / FAT_ENERGY
    if abs(gained) < REWEIGHING * build.mass:
        return
    life.fat_carried, life.reweighed = life.fat, True
    for row in range(life.first_depot, life.first_depot + life.depot_count):
        depot = depots[row]
        number, share = bones[depot.bone].link, 0.0 if depot.brood else depot.capacity * FAT_ENERGY / life.fat_capacity
        link = links[number]
        mass = max(gained * share, -MOST_LOST * link.mass)
        link.inertia[:] *= 1 + mass / link.mass
        link.mass, build.mass, build.volume = link.mass + mass, build.mass + mass, build.volume + mass / FAT
        displaced = 0.0
        for k in range(build.first_bulk, build.first_bulk + build.bulk_count):
            displaced += bulk[k].volume * (bulk[k].link == number)
        for k in range(build.first_bulk, build.first_bulk + build.bulk_count):
            bulk[k].volume *= 1 + (bulk[k].link == number) * mass / FAT / displaced
