"""At every tick: each animal carries out its action as far as it can, and gives its body orders."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.kernels.far import pace, travel
from game.ecosystem.kernels.interactions import attack, feed, hand_over
from game.ecosystem.kernels.physiology import fitness, live, tire
from game.ecosystem.kernels.places import BOUNDS, OPEN, ROUGH, TOO_WET, bearing, floor_at, gap, going, wrapped
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.elements import AIR, LAND, WATER
from oe.core.vectors import Row, clamp

WANTING = 0.25  # Food is brought to one that is hungrier than this.
REACH, COMPANY, AHEAD = 0.5, 3.0, 4.0  # in its own size: to touch, to keep beside another, and to where it steers
FORESIGHT = 5.0  # seconds
PIVOTING = 0.02  # The throttle with which it turns on the spot. With none it would not turn.
FACING = 1.0  # radians, within which it can bite
ALTITUDE, LOWEST_FLIGHT = 6.0, 14.0  # in its own size, and metres over those, which clears the trees
VEERS = (0.0, 0.5, -0.5, 1.0, -1.0, 1.6, -1.6, 2.3, -2.3)  # radians
SPARING, CREEPING = 0.8, 0.15  # of what it can keep up, when it is winded; and the least of its throttle


@system
def act(
    animals: Table, forms: Table, crops: Table, sorts: Table, ground: Ground, states: Table, mediums: Table
) -> None:
    state, level = states[0], mediums[0].water_level
    for animal in animals:
        form = forms[animal.form]
        if not animal.near:
            travel(animal, form, ground, level)
        if animal.death:
            animal.meat -= rates.MEAT_FOOD * animal.mass * rates.TICK / form.day / rates.ROTTING_DAYS
        else:
            tire(animal, form)
            if form.mortal and not state.contest:
                live(animal, form, state)
    for animal in animals:
        if not animal.death:
            form = forms[animal.form]
            heading, throttle = _pursue(animal, form, animals, forms, crops, sorts, ground, state, level)
            _set_course(animal, form, heading, throttle, ground, level, state.contest)


@kernel
def _pursue(
    animal: Row,
    form: Row,
    animals: Table,
    forms: Table,
    crops: Table,
    sorts: Table,
    ground: Ground,
    state: Row,
    level: float,
) -> tuple[float, float]:
    """Returns the heading that it wants, and its throttle."""
    action, reach, keen = animal.action, REACH * animal.size, animal.biting or not animal.driven
    animal.biting &= animal.driven
    if animal.hunger > rates.FED_ENOUGH:
        hand_over(animal, animal, form)
    if animal.aimed_at == c.NOTHING or action in (c.WANDER, c.REST, c.SURFACE):
        return animal.roaming, 0.0 if action == c.REST else 1.0
    other = animals[animal.target if animal.aimed_at == c.ANIMAL else 0]
    alive = animal.aimed_at == c.ANIMAL and not other.death
    if animal.aimed_at == c.ANIMAL:
        animal.spot[0], animal.spot[1], animal.spot[2] = other.place[0], other.place[1], other.place[2]
        reach += 0.3 * other.size
    elif animal.aimed_at == c.CROP:
        reach += 0.7 * sorts[crops[animal.target].species].radius * crops[animal.target].grown
    heading, away = bearing(animal.place, animal.spot), gap(animal.place, animal.spot)
    if animal.aimed_at != c.ANIMAL and animal.way != AIR:
        away = math.sqrt((animal.place[0] - animal.spot[0]) ** 2 + (animal.place[1] - animal.spot[1]) ** 2)
    if action == c.FLEE:
        return heading + math.pi, 1.0
    if action == c.FOLLOW and alive and not (animal.load.any() and other.hunger > WANTING):
        room = (away - reach) / (COMPANY * animal.size)
        swims_on = (other.speed > 0 and other.action != c.FOLLOW) or animal.way != LAND
        return (
            (heading, 1.0)
            if room > 1 + 4 * (abs(animal.elbow[0]) + abs(animal.elbow[1]))
            else (other.heading, 1.0 if swims_on else 0.0)
        )
    if away < reach and keen:
        animal.biting = action in (c.EAT, c.GRAB) or (
            action == c.BITE and (state.contest or animal.busy < 0.5 * rates.BITE_DAYS * form.day)
        )
        if alive and action == c.FOLLOW:
            hand_over(animal, other, forms[other.form])
        elif (
            alive
            and action in (c.BITE, c.GRAB)
            and not state.contest
            and abs(wrapped(heading - animal.heading)) < FACING
        ):
            attack(animal, form, other, forms[other.form])
        elif not alive and action in (c.EAT, c.GRAB) and animal.aimed_at != c.SPOT:
            feed(animal, form, animals, crops, sorts, ground, level)
    if state.contest:
        animal.biting |= action == c.BITE and away < 2 * reach and not animal.driven
        return heading, 1.0
    if animal.aimed_at == c.WILD_FOOD and away < reach:
        return animal.heading, 0.3 * (animal.way == WATER)
    if alive and action == c.BITE:
        if animal.way == LAND and away < reach and abs(wrapped(heading - animal.heading)) > FACING:
            return heading, PIVOTING  # If it went on, it would circle its prey for ever.
        return heading, clamp(3 * away / reach - 1.2, 0.2, 1.0)
    return heading, clamp(0.3 + (away - reach) / animal.size, 0.3, 1.0) if away > 0.85 * reach else 0.0


@kernel
def _set_course(
    animal: Row, form: Row, heading: float, throttle: float, ground: Ground, level: float, contest: bool
) -> None:
    x, y, z = animal.place[0], animal.place[1], animal.place[2]
    crowding = abs(animal.elbow[0]) + abs(animal.elbow[1])
    if crowding > (0.0 if throttle else 0.4):
        pull = 0.5 if throttle else 0.0
        heading = math.atan2(pull * math.sin(heading) - animal.elbow[0], pull * math.cos(heading) + animal.elbow[1])
        throttle = max(throttle, 0.3)
    flying = animal.way == AIR or animal.aloft
    here = OPEN if flying or contest else going(animal, form, ground, level, x, y)
    if x * x + y * y > (0.85 * BOUNDS) ** 2 or (animal.way == AIR and _heading_to_sea(animal, form, ground, level)):
        heading = animal.roaming = math.atan2(x, -y)
        throttle, animal.aloft = 1.0, animal.aloft or (animal.way == AIR and not animal.winded)
    elif here > ROUGH:  # Out of its element, it makes for higher or lower ground.
        east, north = (
            floor_at(ground, x + 9, y) - floor_at(ground, x - 9, y),
            floor_at(ground, x, y + 9) - floor_at(ground, x, y - 9),
        )
        heading, throttle = math.atan2(-east, north) + math.pi * (here != TOO_WET), 1.0
        animal.roaming = heading
    elif throttle and not (flying or contest or here):
        heading = _round_obstacles(animal, form, heading, ground, level)
    ahead = AHEAD * animal.size * (5 if flying else 1)
    animal.aim[0], animal.aim[1] = x - ahead * math.sin(heading), y + ahead * math.cos(heading)
    floor = floor_at(ground, animal.aim[0], animal.aim[1]) if animal.way else z
    if flying:
        animal.aim[2] = max(floor_at(ground, x, y), floor, level) + ALTITUDE * animal.size + LOWEST_FLIGHT
    elif animal.way == WATER:
        chasing = animal.aimed_at in (c.ANIMAL, c.CROP) and animal.action not in (c.FLEE, c.SURFACE)
        depth = animal.spot[2] if chasing else z if form.gills and animal.action != c.SURFACE else level + animal.size
        animal.aim[2] = min(max(depth, floor + animal.size), level + animal.size * (-0.7 if form.gills else 1))
    else:
        animal.aim[2] = z
    _ration(animal, form, 1.0 if animal.driven else throttle)


@kernel
def _heading_to_sea(animal: Row, form: Row, ground: Ground, level: float) -> bool:
    """Whether a flyer is over water, or would be before it could turn or land."""
    x, y, far = animal.place[0], animal.place[1], FORESIGHT * animal.speed
    east, north = x - far * math.sin(animal.heading), y + far * math.cos(animal.heading)
    return TOO_WET in (going(animal, form, ground, level, x, y), going(animal, form, ground, level, east, north))


@kernel
def _round_obstacles(animal: Row, form: Row, heading: float, ground: Ground, level: float) -> float:
    x, y, far = animal.place[0], animal.place[1], max(1.5 * animal.size, 0.3)
    if animal.aimed_at and animal.action not in (c.FLEE, c.WANDER):
        far = min(far, gap(animal.place, animal.spot))
    for veer in VEERS:
        way = heading + veer * animal.veer
        east, north = -far * math.sin(way), far * math.cos(way)
        if not (
            going(animal, form, ground, level, x + east, y + north)
            or going(animal, form, ground, level, x + east / 3, y + north / 3)
        ):
            animal.veer, animal.roaming = -animal.veer if veer < 0 else animal.veer, way if veer else animal.roaming
            return float(way)
    animal.roaming = heading + math.pi
    return float(animal.roaming)


@kernel
def _ration(animal: Row, form: Row, throttle: float) -> None:
    """Once it is winded, it goes only as fast as its breath pays for."""
    effort = animal.hurry if form.speeds[animal.way, 1] > form.speeds[animal.way, 0] else 0.0
    if animal.winded:
        walking, running = pace(animal, form.powers, 0.0, 3.5), pace(animal, form.powers, 1.0, 3.5)
        spare = SPARING * animal.sustained
        effort = min(effort, clamp((spare - walking) / (running - walking + 1e-30), 0.0, 1.0))
        throttle = min(throttle, max(spare / (walking + 1e-30), CREEPING))
    animal.effort, animal.throttle = effort, 0.0 if animal.held else throttle * fitness(animal)
