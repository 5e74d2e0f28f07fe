"""Several times a second: breathing, eating, laying down fat, bearing weight, healing and dying."""

from oe.blueprint.sketch import FAT
from oe.control.components import FLYING, WALKING
from oe.control.ground import FLOOR, ROOF, ground_height, ground_layer
from oe.control.mover import Mover, Movers
from oe.control.rows import mover_at
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, carried, clamp, of
from oe.habitat.conditions import EARTH_GRAVITY, WATER_DENSITY
from oe.habitat.kernels import air_density, water_surface
from oe.physiology import rates
from oe.physiology.components import DROWNED, MEAT, POISONED, STARVED, SUFFOCATED, VEGETATION
from oe.physiology.kernels.effort import HELD_BREATH
from oe.physiology.rates import BREAKING, CAVE_LIGHT, DAY, EFFICIENCY, FAT_ENERGY

FAINT = 0.25  # With less of its oxygen than this, it weakens.
POISONING, CLEARING = 15.0, 90.0  # seconds for the worst air to kill, and for the usual filters to clear that
CLOGGING, HEALING = 4 * DAY, 5 * DAY  # for its own wastes to kill, and for an injury to mend
MEAL_SECONDS = 6.0
REWEIGHING = 0.002  # Its links are weighed again when its fat has changed by this share of its mass.
richness, in_series, foulness = kernel(rates.richness), kernel(rates.in_series), kernel(rates.foulness)
leaf_power = kernel(rates.leaf_power)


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
        mover = mover_at(movers, entity)
        life = vitals[mover.build.entity]
        work, life.worked = (mover.energy.work - life.worked) / EFFICIENCY, mover.energy.work
        _take_up(mover, life, breathers, links, medium, dt)
        _bask(mover, life, medium, layers)
        _bear_weight(mover, life, muscles, medium.gravity, dt)
        if life.death or not life.needy:
            life.fitness, life.feeding = 1.0, False
            continue
        wanted = life.basal * dt + (0.0 if life.supply > life.basal else HELD_BREATH * work)
        life.oxygen = min(life.oxygen + (life.supply * dt - wanted) / life.oxygen_capacity, 1.0)
        lived = life.clock * dt
        life.poison += lived / CLOGGING if not life.voids else -life.filtering * dt / CLEARING
        life.poison = max(life.poison, 0.0)
        _eat(mover, life, dt)
        life.eaten += life.harvest * lived
        burn(life, digest(life, lived) + life.harvest * lived, life.basal * lived + work)
        _reweigh(mover, life, depots, bones, links, bulk)
        for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
            own = muscles[row]
            own.torn, own.broken = max(own.torn - lived / HEALING, 0.0), max(own.broken - lived / HEALING, 0.0)

        starving = life.wasted / life.flesh_capacity
        life.fitness = clamp(life.oxygen / FAINT, 0.0, 1.0) * max(1 - life.poison**2, 0.0) * max(1 - starving**2, 0.0)
        if life.oxygen <= 0:
            life.oxygen, life.death = 0.0, DROWNED if life.submerged else SUFFOCATED
        elif life.poison >= 1 or starving >= 1:
            life.death = POISONED if life.poison >= 1 else STARVED


@kernel
def _take_up(mover: Mover, life: Row, breathers: Table, links: Table, medium: Row, dt: float) -> None:
    """Water holds the gases of the air over it."""
    to_blood, to_flesh, foul, served, life.submerged = 0.0, 0.0, 0.0, -1, False
    for row in range(life.first_breather, life.first_breather + life.breather_count):
        breather = breathers[row]
        point = carried(links[breather.link], of(breather.point))
        under = point[2] < water_surface(medium, point)
        life.submerged |= under and not breather.in_water
        if under == breather.in_water and breather.group != served:
            served, density = breather.group, air_density(medium, point[2])
            rich = richness(density * medium.oxygen, life.least_oxygen)
            to_blood, to_flesh = to_blood + rich * breather.to_blood, to_flesh + rich * breather.to_flesh
            foul = max(foul, foulness(density * medium.co2, density * medium.so2))
    life.supply, life.fouled = in_series(to_blood, life.circulation) + to_flesh, foul > 0
    life.submerged &= served < 0
    if life.needy and not life.death:
        life.poison += foul * life.poisoning * dt / POISONING


@kernel
def _bask(mover: Mover, life: Row, medium: Row, layers: Array) -> None:
    x, y, z = of(mover.now.centre)
    floor, roof = ground_layer(layers, mover, FLOOR), ground_layer(layers, mover, ROOF)
    roofed = ground_height(floor, x, y) < ground_height(roof, x, y) > z
    light, co2 = medium.daylight * (CAVE_LIGHT if roofed else 1.0), air_density(medium, z) * medium.co2
    life.harvest = max(life.lit_area * leaf_power(light, medium.water_level - z, co2) - life.plant_upkeep, 0.0)
    life.supply += life.harvest


@kernel
def _bear_weight(mover: Mover, life: Row, muscles: Table, gravity: float, dt: float) -> None:
    """Its legs bear what water does not, and the shock of a landing."""
    shock, life.rising = (mover.now.velocity[2] - life.rising) / dt, mover.now.velocity[2]
    standing = (
        mover.status.mode == WALKING
        and not (mover.status.fallen or mover.controls.limp)
        and mover.now.height < 1.1 * mover.build.stand_height
    )
    buoyed = mover.now.wet * mover.build.volume * WATER_DENSITY / mover.build.mass
    load = max(gravity * (1 - buoyed) + shock, 0.0) / EARTH_GRAVITY if standing and life.ticks else 0.0
    life.bone_load += (load - life.bone_load) * min(5 * dt, 1.0)
    for row in range(mover.build.first_axis, mover.build.first_axis + mover.build.axis_count):
        if life.needy and muscles[row].bone_stress * life.bone_load > BREAKING:
            muscles[row].broken = 1.0


@kernel
def _eat(mover: Mover, life: Row, dt: float) -> None:
    """It grazes on land, and finds small animals in water."""
    within_reach = mover.now.wet > 0.5 or (
        mover.status.mode != FLYING and mover.now.height < 1.5 * mover.build.stand_height
    )
    mouthful = min(life.gut_capacity * dt / MEAL_SECONDS, life.gut_capacity - life.gut[VEGETATION] - life.gut[MEAT])
    life.feeding = mover.controls.bite > 0 and not mover.controls.limp and within_reach and life.gut_capacity > 0
    if life.feeding and mouthful > 0:
        life.gut[MEAT if mover.now.wet > 0.5 else VEGETATION] += mouthful
        life.eaten += mouthful


@kernel
def digest(life: Row, lived: float) -> float:
    """Returns what is absorbed."""
    share, absorbed = min(life.digestion * lived / (life.gut[VEGETATION] + life.gut[MEAT] + 1e-30), 1.0), 0.0
    for kind in (VEGETATION, MEAT):
        passed = share * life.gut[kind]
        life.gut[kind] -= passed
        life.excreted += passed * (1 - life.yields[kind])
        absorbed += passed * life.yields[kind]
    return absorbed


@kernel
def burn(life: Row, absorbed: float, spent: float) -> None:
    """A surplus goes to wasted flesh, sugar and fat in turn, and the rest is lost. Sugar is the first to be burnt."""
    life.spent += spent
    left = absorbed - spent
    mended = clamp(left, 0.0, life.wasted)
    sweet = clamp(left - mended, -life.sugar, life.sugar_capacity - life.sugar)
    fat = clamp(left - mended - sweet, -life.fat, life.fat_capacity - life.fat)
    left -= mended + sweet + fat
    life.sugar, life.fat = life.sugar + sweet, life.fat + fat
    life.wasted += max(-left, 0.0) - mended
    life.excreted += max(left, 0.0)


@kernel
def _reweigh(mover: Mover, life: Row, depots: Table, bones: Table, links: Table, bulk: Table) -> None:
    gained = (life.fat - life.fat_carried) / FAT_ENERGY
    if abs(gained) < REWEIGHING * mover.build.mass:
        return
    life.fat_carried, life.reweighed = life.fat, True
    for row in range(life.first_depot, life.first_depot + life.depot_count):
        depot = depots[row]
        number, share = bones[depot.bone].link, 0.0 if depot.brood else depot.capacity * FAT_ENERGY / life.fat_capacity
        link = links[number]
        mass = max(gained * share, -0.5 * link.mass)
        link.inertia[:] *= 1 + mass / link.mass
        link.mass, mover.build.mass, mover.build.volume = (
            link.mass + mass,
            mover.build.mass + mass,
            mover.build.volume + mass / FAT,
        )
        displaced = 0.0
        for k in range(mover.build.first_bulk, mover.build.first_bulk + mover.build.bulk_count):
            displaced += bulk[k].volume * (bulk[k].link == number)
        for k in range(mover.build.first_bulk, mover.build.first_bulk + mover.build.bulk_count):
            bulk[k].volume *= 1 + (bulk[k].link == number) * mass / FAT / displaced
