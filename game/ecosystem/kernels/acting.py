"""At every tick: each animal carries out its action as far as it can, and gives its body orders."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.far_motion import SPEED_SCALING, at_effort, travel
from game.ecosystem.kernels.fighting import STALKING_PACE, attack, is_stalking, recover
from game.ecosystem.kernels.interactions import feed, hand_over
from game.ecosystem.kernels.physiology import live
from game.ecosystem.kernels.places import BOUNDS, OPEN, ROUGH, TOO_WET, barrier_at, bearing, distance, floor_at, wrapped
from oe.core.arrays import Table
from oe.core.compiler import system
from oe.core.elements import AIR, LAND, WATER
from oe.core.vectors import Row, clamp
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.kernels import metabolism

WANTING = 0.25  # Food is brought to an animal whose hunger is above this.
REACH, COMPANY, AHEAD = 0.5, 3.0, 4.0  # in body sizes: to touch, to keep beside another, and to the point steered for
ANIMAL_MARGIN, PLANT_MARGIN = 0.3, 0.7  # Reach grows by this much of a target's size, or of its crown's radius.
CROWD_PATIENCE = 4  # A crowded follower lets the gap grow by this many COMPANY for each unit of separation.
CIRCLING = 8.0  # A swimmer slows to turn to food that is within this many times its reach.
FACING, JAWS_OPENING = 1.0, 0.5  # It bites within this many radians, and gapes for this share of the time between.
# Throttles: to turn on the spot, which takes more than none; to close in; and to keep on prey.
PIVOTING, APPROACHING, HARRYING = 0.02, 0.3, 0.2
CHASE_GAIN, CHASE_OFFSET = 3, 1.2  # A hunter's throttle is the gain times the distance in reaches, less the offset.
ARRIVED = 0.85  # It stops within this share of its reach.
JOSTLED = 0.4  # The separation that moves a standing animal.
COURSE_WEIGHT = 0.5  # A moving animal's own course, in units of separation.
TURN_BACK = 0.85  # of BOUNDS
SLOPE_SPAN = 9  # metres each way, over which a stranded animal feels the slope
FORESIGHT, FLIGHT_LOOKAHEAD = 5.0, 5  # A flyer looks this many seconds ahead for water, and steers this many AHEAD.
ALTITUDE, LOWEST_FLIGHT = 6.0, 14.0  # It flies this many body sizes up, plus this many metres, which clears the trees.
DIVE, CLIMB_SHARE = 2.5, 0.3  # A diver roams this many body sizes down, and rises at this share of its speed.
GILL_DEPTH = 0.7  # An animal with gills keeps this many body sizes under the surface.
FEELER, LEAST_FEELER = 1.5, 0.3  # How far ahead obstacles are felt for: in body sizes, and at least in metres.
FEELER_SECONDS = 0.7  # On land, it also feels as far ahead as it runs in this time.
CLOSING = 0.65  # A runner brakes so as to reach its target at this speed, a brisk walk, in sqrt(g h).
# A hunter charges until it is this many body sizes from reaching its prey, while that is within this many radians.
POUNCE, ON_LINE = 0.3, 0.5
VEERS = (0.0, 0.5, -0.5, 1.0, -1.0, 1.6, -1.6, 2.3, -2.3)  # The radians off course that it tries, in order.
TIRED_PACE, WOUNDED_PACE = 0.4, 0.3  # The least throttle that tiredness leaves, as in the walker, and that wounds do.


@system
def act(
    animals: Table, bodies: Table, plants: Table, plant_types: Table, ground: GroundGrids, states: Table, mediums: Table
) -> None:
    """`bodies` is the table of BODY_TYPES."""
    state, level = states[0], mediums[0].water_level
    for animal in animals:
        body = bodies[animal.body_type]
        if not animal.near:
            travel(animal, body, ground, level)
        if animal.death:
            animal.meat -= rates.MEAT_ENERGY * animal.mass * rates.TICK / body.day_length / rates.ROTTING_DAYS
        else:
            live(animal, body, state)
            recover(animal)
    for animal in animals:
        if not animal.death:
            animal.stalking = is_stalking(animal, animals, state)
            heading, throttle = _pursue(animal, animals, bodies, plants, plant_types, ground, state, level)
            _set_course(animal, bodies[animal.body_type], heading, throttle, ground, level, state.contest)
            _brake_for_target(animal, animals)


@kernel
def _pursue(
    animal: Row,
    animals: Table,
    bodies: Table,
    plants: Table,
    plant_types: Table,
    ground: GroundGrids,
    state: Row,
    level: float,
) -> tuple[float, float]:
    """Act on the target if it is within reach. Returns the heading and the throttle that the action calls for."""
    body, action, target = bodies[animal.body_type], animal.action, animal.target_place
    reach, willing = REACH * animal.size, animal.biting or not animal.driven
    animal.biting &= animal.driven
    if animal.hunger > rates.FED_ENOUGH:
        hand_over(animal, animal, body)
    if animal.target_kind == c.NOTHING or action in (c.WANDER, c.REST, c.SURFACE):
        return animal.wander_heading, 0.0 if action == c.REST else 1.0
    other = animals[animal.target if animal.target_kind == c.ANIMAL else 0]
    alive = animal.target_kind == c.ANIMAL and not other.death
    if animal.target_kind == c.ANIMAL:
        target[0], target[1], target[2] = other.place[0], other.place[1], other.place[2]
        reach += ANIMAL_MARGIN * other.size
    elif animal.target_kind == c.PLANT:
        reach += PLANT_MARGIN * plant_types[plants[animal.target].species].radius * plants[animal.target].grown
    heading, away = bearing(animal.place, target), distance(animal.place, target)
    if animal.target_kind != c.ANIMAL and animal.element != AIR:
        away = math.sqrt((animal.place[0] - target[0]) ** 2 + (animal.place[1] - target[1]) ** 2)
    if action == c.FLEE:
        return heading + math.pi, 1.0
    if action == c.FOLLOW and alive and not (animal.load[0] + animal.load[1] > 0 and other.hunger > WANTING):
        if (away - reach) / (COMPANY * animal.size) > 1 + CROWD_PATIENCE * _crowding(animal):
            return heading, 1.0
        keeps_moving = (other.speed > 0 and other.action != c.FOLLOW) or animal.element != LAND
        return other.heading, 1.0 if keeps_moving else 0.0
    facing = abs(wrapped(heading - animal.heading)) < FACING
    if away < reach and willing:
        bite_due = state.contest or animal.cooldown < JAWS_OPENING * rates.BITE_DAYS * body.day_length
        animal.biting = action in (c.EAT, c.GRAB) or (action == c.BITE and bite_due)
        if alive and action == c.FOLLOW:
            hand_over(animal, other, bodies[other.body_type])
        elif alive and action in (c.BITE, c.GRAB) and not state.contest and facing:
            attack(animal, body, other, bodies[other.body_type], state)
        elif not alive and action in (c.EAT, c.GRAB) and animal.target_kind != c.SPOT:
            feed(animal, body, animals, plants, plant_types, ground, level)
    if state.contest:
        animal.biting |= action == c.BITE and away < 2 * reach and not animal.driven
        return heading, 1.0
    if animal.target_kind == c.WILD_FOOD and away < reach:
        return animal.heading, APPROACHING * (animal.element == WATER)
    if alive and action == c.BITE:
        if animal.element == LAND and away < reach and not facing:
            return heading, PIVOTING  # If it went on, it would circle its prey for ever.
        return heading, clamp(CHASE_GAIN * away / reach - CHASE_OFFSET, HARRYING, 1.0)
    if animal.element == WATER and not (alive or facing) and action in (c.EAT, c.GRAB) and away < CIRCLING * reach:
        return heading, PIVOTING  # As above: at speed it turns too wide ever to reach its food.
    throttle = clamp(APPROACHING + (away - reach) / animal.size, APPROACHING, 1.0)
    return heading, throttle if away > ARRIVED * reach else 0.0


@kernel
def _crowding(animal: Row) -> float:
    return float(abs(animal.separation[0]) + abs(animal.separation[1]))


@kernel
def _set_course(
    animal: Row, body: Row, heading: float, throttle: float, ground: GroundGrids, level: float, contest: bool
) -> None:
    """Bend a wanted heading round kin, obstacles, the wrong element and the crater's rim, and write the orders."""
    x, y, z = animal.place[0], animal.place[1], animal.place[2]
    if _crowding(animal) > (0.0 if throttle else JOSTLED):
        pull, east, north = COURSE_WEIGHT if throttle else 0.0, animal.separation[0], animal.separation[1]
        heading = math.atan2(pull * math.sin(heading) - east, pull * math.cos(heading) + north)
        throttle = max(throttle, APPROACHING)
    in_air = animal.element == AIR
    flying = in_air or animal.aloft
    here = OPEN if flying or contest else barrier_at(animal, body, ground, level, x, y)
    if x * x + y * y > (TURN_BACK * BOUNDS) ** 2 or (in_air and _heading_to_sea(animal, body, ground, level)):
        heading = animal.wander_heading = math.atan2(x, -y)
        throttle, animal.aloft = 1.0, animal.aloft or (in_air and not animal.winded)
    elif here > ROUGH:  # Out of its element, it makes for higher or lower ground.
        east = floor_at(ground, x + SLOPE_SPAN, y) - floor_at(ground, x - SLOPE_SPAN, y)
        north = floor_at(ground, x, y + SLOPE_SPAN) - floor_at(ground, x, y - SLOPE_SPAN)
        heading, throttle = math.atan2(-east, north) + math.pi * (here != TOO_WET), 1.0
        animal.wander_heading = heading
    elif throttle and not (flying or contest or here):
        heading = _round_obstacles(animal, body, heading, ground, level)
    ahead = AHEAD * animal.size * (FLIGHT_LOOKAHEAD if flying else 1)
    animal.aim[0], animal.aim[1] = x - ahead * math.sin(heading), y + ahead * math.cos(heading)
    floor = z if animal.element == LAND else floor_at(ground, animal.aim[0], animal.aim[1])
    if flying:
        animal.aim[2] = max(floor_at(ground, x, y), floor, level) + ALTITUDE * animal.size + LOWEST_FLIGHT
    elif animal.element == WATER:
        surfacing = animal.action == c.SURFACE or _needs_air(animal, body, level)
        chasing = animal.target_kind in (c.ANIMAL, c.PLANT) and animal.action != c.FLEE and not surfacing
        wanted = (
            level + animal.size if surfacing or not body.afloat else z if body.gills else level - DIVE * animal.size
        )
        wanted = animal.target_place[2] if chasing else wanted
        animal.aim[2] = min(max(wanted, floor + animal.size), level + animal.size * (-GILL_DEPTH if body.gills else 1))
        if _needs_air(animal, body, level) and animal.submerged:
            throttle = 1.0  # It swims up, even from a rest.
    else:
        animal.aim[2] = z
    _limit_pace(animal, 1.0 if animal.driven else throttle)


@kernel
def _needs_air(animal: Row, body: Row, level: float) -> bool:
    """Whether a diver must come up, or has come up and has yet to get its breath back."""
    if body.gills or not body.afloat:
        return False
    climb_time = max(level - animal.place[2], 0.0) / (CLIMB_SHARE * animal.adult_speeds[WATER, c.CRUISING] + 1e-9)
    is_rising = animal.aim[2] > level and animal.oxygen < metabolism.BREATH_BACK
    return metabolism.is_short_of_air(animal, animal, is_rising or not animal.submerged, climb_time)


@kernel
def _heading_to_sea(animal: Row, body: Row, ground: GroundGrids, level: float) -> bool:
    """Whether a flyer is over water, or would be before it could turn or land."""
    x, y, far = animal.place[0], animal.place[1], FORESIGHT * animal.speed
    east, north = x - far * math.sin(animal.heading), y + far * math.cos(animal.heading)
    ahead = barrier_at(animal, body, ground, level, east, north)
    return TOO_WET in (barrier_at(animal, body, ground, level, x, y), ahead)


@kernel
def _round_obstacles(animal: Row, body: Row, heading: float, ground: GroundGrids, level: float) -> float:
    """The first open heading among VEERS, starting on the side that last worked. With none, the animal turns back."""
    x, y, far = animal.place[0], animal.place[1], max(FEELER * animal.size, LEAST_FEELER)
    far = max(far, FEELER_SECONDS * animal.speed * (animal.element == LAND))
    if animal.target_kind and animal.action not in (c.FLEE, c.WANDER):
        far = min(far, distance(animal.place, animal.target_place))
    for veer in VEERS:
        tried = heading + veer * animal.veer_side
        east, north = -far * math.sin(tried), far * math.cos(tried)
        blocked = barrier_at(animal, body, ground, level, x + east, y + north)
        if not (blocked or barrier_at(animal, body, ground, level, x + east / 3, y + north / 3)):
            animal.veer_side = -animal.veer_side if veer < 0 else animal.veer_side
            animal.wander_heading = tried if veer else animal.wander_heading
            return float(tried)
    animal.wander_heading = heading + math.pi
    return float(animal.wander_heading)


@kernel
def _limit_pace(animal: Row, throttle: float) -> None:
    """Write the effort and the throttle that an animal's stamina and wounds allow. One that is winded stops."""
    sprints = animal.adult_speeds[animal.element, c.SPRINTING] > animal.adult_speeds[animal.element, c.CRUISING]
    animal.effort = animal.hurry * animal.throttle_limit if sprints else 0.0
    if animal.stalking:
        animal.effort, throttle = 0.0, throttle * STALKING_PACE
    throttle *= max(animal.throttle_limit, TIRED_PACE) * (WOUNDED_PACE + (1 - WOUNDED_PACE) * animal.health)
    animal.throttle = 0.0 if animal.held or animal.winded else throttle


@kernel
def _brake_for_target(animal: Row, animals: Table) -> None:
    """Ease a runner's effort as it nears its target, which it would otherwise overshoot by several lengths."""
    if (
        animal.element != LAND
        or animal.driven
        or animal.target_kind == c.NOTHING
        or animal.action in (c.FLEE, c.WANDER)
    ):
        return
    gap, receding = distance(animal.place, animal.target_place) - REACH * animal.size, 0.0
    if animal.target_kind == c.ANIMAL:
        other = animals[animal.target]
        gap -= ANIMAL_MARGIN * other.size
        receding = max(other.speed * math.cos(other.heading - bearing(animal.place, other.place)), 0.0)
        astray = abs(wrapped(bearing(animal.place, other.place) - animal.heading))
        if animal.action == c.BITE and not other.death and gap > POUNCE * animal.size and astray < ON_LINE:
            return  # Prey will bolt, so a hunter needs all the speed that it can gather.
    fastest = receding + math.sqrt(CLOSING**2 * EARTH_GRAVITY * animal.stand_height + rates.GRIP * max(gap, 0.0))
    slow, fast = (
        at_effort(animal, animal.adult_speeds, 0.0, SPEED_SCALING),
        at_effort(animal, animal.adult_speeds, 1.0, SPEED_SCALING),
    )
    animal.effort = min(animal.effort, max(fastest - slow, 0.0) / (fast - slow + 1e-9))
