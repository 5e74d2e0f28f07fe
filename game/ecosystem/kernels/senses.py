"""What an animal finds when it looks for food, prey, a mate, kin or a threat."""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.camouflage import visibility
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.grazing import is_slow, next_patch, probe_patches
from game.ecosystem.kernels.kinship import can_interbreed
from game.ecosystem.kernels.places import can_reach, distance
from game.ecosystem.kernels.reach import CARCASS_TOP, crown_share, fruit_in_reach, reaches_down_to
from game.ecosystem.kernels.spatial_index import AWAY, ROW, SIDE, SpatialIndex, enlist, make_index, nearest
from oe.control.gesture.kinds import SLEEPING
from oe.core import compiler
from oe.core.arrays import Array, Table
from oe.core.elements import LAND, WATER
from oe.core.vectors import Row, Vec
from oe.physiology.components import MEAT, VEGETATION
from oe.physiology.rates import DAY

# The groups of the spatial index: one of carcasses, one of plants worth eating, and then five for each species.
CARCASSES, RIPE, LIVING, SIRES, DAMS, QUEENS, GAMETES = range(7)
GROUPS_EACH = 5
KIND, X, Y, Z = range(2, 6)  # A finding has these after AWAY, which is from the target's skin, and ROW.
FEW = 4  # How many of the nearest an animal chooses among.
SKIN = 0.4  # From an animal's centre, in its size.
WORTH_A_BITE, WORTH_PICKING = 0.3, 0.1  # The least leaves and fruit that draw an animal, against a plant's full leaves.
FINISHING = 0.15  # An animal stays at its plant until only this share of that much is left.
LEAST_WHIM = 0.2  # A plant's appeal is multiplied by this plus a random number, or a herd would all make for one bush.
TRAVEL_COST, AT_HAND = 3, 2  # A walk to food burns this many times the resting rate, beyond this many body sizes.
THORN_DELAY = 6.0  # Thorns of 1 add this many times the usual to the time that a mouthful takes.
SICKENED = 0.4  # With this much poison in it, an animal leaves poisonous plants alone.
PACKET_APPEAL = 0.5  # A sperm packet counts as this much of its distance.
FULL_MEAL = 0.3  # Prey of less than this share of a hunter's mass is worth less of a chase.
HUNTING_HUNGER = 0.2  # A hunter that is less hungry is no threat, unless it is on the hunt.
FARTHEST_FELT = 0.7  # The farthest that wild food seems, against the senses' range.
FORAGE_PENALTY = 0.5  # body sizes, added to the distance of turf so that other food is preferred


class Surroundings(NamedTuple):
    animals: Table
    body_types: Table
    plants: Table
    plant_types: Table
    gametes: Table
    ground: GroundGrids
    spatial: SpatialIndex
    found: Array  # Room for `nearest` to fill.


@kernel
def group_of(kind: int, species: int) -> int:
    """A species' group in the spatial index, for one of LIVING, SIRES, DAMS, QUEENS and GAMETES."""
    return kind + GROUPS_EACH * species


@compiler.kernel
def index_of(animals: Table, body_types: Table, plants: Table, plant_types: Table, gametes: Table) -> SpatialIndex:
    listed, count = np.empty((4 * len(animals) + len(plants) + len(gametes), 4)), 0  # An animal is in up to 4 groups.
    for row, animal in enumerate(animals):
        body = body_types[animal.body_type]
        count = enlist(
            listed, count, animal.place, row, CARCASSES if animal.death else group_of(LIVING, animal.species)
        )
        if animal.can_breed and body.male:
            count = enlist(listed, count, animal.place, row, group_of(SIRES, animal.species))
        if animal.can_breed and body.female:
            count = enlist(listed, count, animal.place, row, group_of(DAMS, animal.species))
        if body.female and animal.stature >= 1 and not animal.death:
            count = enlist(listed, count, animal.place, row, group_of(QUEENS, animal.species))
    for row, gamete in enumerate(gametes):
        count = enlist(listed, count, gamete.place, row, group_of(GAMETES, gamete.species))
    for row, plant in enumerate(plants):
        kind = plant_types[plant.species]
        edible = plant.leaves > WORTH_A_BITE or (kind.fruits and plant.fruit > WORTH_PICKING * plant.food)
        if edible and plant.grown > 2 * rates.SEEDLING:
            count = enlist(listed, count, plant.place, row, RIPE)
    return make_index(listed[:count], group_of(LIVING, len(plant_types)))


@kernel
def look(scene: Surroundings, row: int, sought: int, reach: float, state: Row, level: float, finding: Array) -> None:
    """Fill `finding` with the best of one of SOUGHT that is within reach of an animal, or with NOTHING."""
    animal, found = scene.animals[row], scene.found
    body, x, y = scene.body_types[animal.body_type], animal.place[0], animal.place[1]
    finding[AWAY], finding[KIND] = math.inf, c.NOTHING
    if sought == c.FOOD:
        _find_food(scene, animal, body, reach, state, level, finding)
    elif sought == c.MATE:
        for k in range(
            nearest(scene.spatial, group_of(GAMETES, animal.species), x, y, reach, found, 1) * animal.can_breed
        ):
            gamete = scene.gametes[int(found[k, ROW])]
            if gamete.method & body.female & c.DEPOSITED:
                _keep_nearer(finding, PACKET_APPEAL * found[k, AWAY], c.SPOT, 0, gamete.place)
        for group, methods in ((SIRES, body.female), (DAMS, body.male)):
            if methods and animal.can_breed:
                _find_animal(scene, row, sought, group_of(group, animal.species), reach, state, level, finding)
    elif sought in (c.KIN, c.QUEEN):
        group = LIVING if sought == c.KIN else QUEENS
        _find_animal(scene, row, sought, group_of(group, animal.species), reach, state, level, finding)
    else:
        for species in range(len(scene.plant_types)):
            if species != animal.species and scene.spatial.grids[group_of(LIVING, species), SIDE]:
                _find_animal(scene, row, sought, group_of(LIVING, species), reach, state, level, finding)


@kernel
def is_prey(hunter: Row, other: Row) -> bool:
    return bool(rates.SMALLEST_PREY * hunter.mass < other.mass < rates.LARGEST_PREY * hunter.mass)


@kernel
def browse(animal: Row, body: Row, plant: Row) -> float:
    """The joules of a plant's leaves that an animal can reach. A swimmer or a flyer reaches them all."""
    share = crown_share(animal, body, plant)
    return float(max(plant.leaves - 1 + share, 0.0) * plant.food * plant.grown**2)


@kernel
def palatability(plant: Row) -> float:
    """From 1 to 0: how fast a plant's leaves can be eaten, for its thorns."""
    return float(1 / (1 + THORN_DELAY * plant.thorns))


@kernel
def can_scavenge(animal: Row, body: Row, carcass: Row) -> bool:
    within = reaches_down_to(animal, body, CARCASS_TOP * carcass.stand_height)
    return bool(body.eats[MEAT] and within and (body.jawed or carcass.mass < rates.LARGEST_GULP * animal.mass))


@kernel
def _find_animal(
    scene: Surroundings, row: int, sought: int, group: int, reach: float, state: Row, level: float, finding: Array
) -> None:
    """Improve `finding` from one group. Among prey, the young, the wounded and the plain to see count as nearer."""
    animal, found = scene.animals[row], scene.found
    body, best, x, y = scene.body_types[animal.body_type], finding[AWAY], animal.place[0], animal.place[1]
    for k in range(nearest(scene.spatial, group, x, y, reach, found, FEW if sought in (c.PREY, c.MATE) else 2)):
        other = scene.animals[int(found[k, ROW])]
        theirs = scene.body_types[other.body_type]
        away = max(distance(animal.place, other.place) - SKIN * other.size, 0.0)
        suits, cost = other.id != animal.id, away
        if sought == c.PREY and not state.contest:
            seen = _how_plain(other, body, scene.ground, state)
            noticed = away < seen * reach or (animal.target_kind == c.ANIMAL and animal.target == found[k, ROW])
            worth = min(other.mass / (FULL_MEAL * animal.mass), 1.0)
            cost = away * other.stature**2 * other.health / (worth * seen**2)
            suits = cost < best and noticed and theirs.mortal and is_prey(animal, other) and not other.protected
            suits = suits and can_reach(animal, body, scene.ground, level, other.place)
        elif sought == c.THREAT:
            keen = other.hunger > HUNTING_HUNGER or other.action == c.BITE
            hunting = theirs.hunts and keen and (state.contest or is_prey(other, animal))
            suits = (other.id == animal.attacker or hunting) and other.gesture != SLEEPING
            if suits and other.stalking:
                away /= rates.STALKER_SEEN * _how_plain(other, body, scene.ground, state)
            cost = away = away * animal.boldness
        elif sought == c.MATE:
            suits = suits and bool((body.female & theirs.male | body.male & theirs.female) & ~c.SELF)
            suits = suits and cost < best and can_interbreed(animal.genes, other.genes, state)
            suits = suits and can_reach(animal, body, scene.ground, level, other.place)
        if suits and cost < best:
            best, finding[AWAY] = cost, math.inf
            _keep_nearer(finding, away, c.ANIMAL, found[k, ROW], other.place)


@kernel
def _how_plain(animal: Row, onlooker: Row, ground: GroundGrids, state: Row) -> float:
    """How far off an animal is noticed, against the usual. Its coat hides it only on land, and only from eyes."""
    if animal.element != LAND or not onlooker.ranges[c.SIGHT]:
        return 1.0
    return visibility(animal.coat, ground, state, animal.place[0], animal.place[1])


@kernel
def _find_food(
    scene: Surroundings, animal: Row, body: Row, reach: float, state: Row, level: float, finding: Array
) -> None:
    """Look among carcasses, then plants, and if none is at hand, for wild food."""
    found, ground, x, y = scene.found, scene.ground, animal.place[0], animal.place[1]
    if state.beacons:
        away = min(distance(animal.place, animal.beacon), FARTHEST_FELT * reach)
        _keep_nearer(finding, away, c.SPOT, 0, animal.beacon)
        return
    scavenges = body.eats[MEAT] > 0 and not state.contest
    for k in range(nearest(scene.spatial, CARCASSES, x, y, reach, found, FEW) if scavenges else 0):
        carcass, walk = scene.animals[int(found[k, ROW])], max(found[k, AWAY] - AT_HAND * animal.size, 0.0)
        speed = animal.adult_speeds[animal.element, c.CRUISING] + 1e-9
        worthwhile = carcass.meat > TRAVEL_COST * animal.basal * DAY * (
            walk / speed / body.day_length + rates.MEAL_DAYS
        )
        if worthwhile and can_scavenge(animal, body, carcass) and can_reach(animal, body, ground, level, carcass.place):
            gap = max(found[k, AWAY] - SKIN * carcass.size, 0.0)
            _keep_nearer(finding, gap, c.ANIMAL, found[k, ROW], carcass.place)
    if animal.target_kind == c.PLANT and _plant_food(scene, animal, body, animal.target, FINISHING, level):
        chosen = animal.target
    else:
        chosen, best, within = -1, 0.0, min(reach, finding[AWAY])
        for k in range(nearest(scene.spatial, RIPE, x, y, within, found, FEW) * body.eats[VEGETATION]):
            whim = LEAST_WHIM + rng.draw(state, animal.id, rng.PLANT_CHOICE + k)
            plant = scene.plants[int(found[k, ROW])]
            food = _plant_food(scene, animal, body, int(found[k, ROW]), 1.0, level)
            whim *= visibility(plant.colour, ground, state, plant.place[0], plant.place[1])
            appeal = whim * food * palatability(plant) / (found[k, AWAY] + animal.size)
            if appeal > best:
                chosen, best = int(found[k, ROW]), appeal
    if chosen >= 0:
        plant = scene.plants[chosen]
        away = distance(animal.place, plant.place)
        if animal.driven and animal.element == WATER:  # The player eats weed from above, as other swimmers do.
            away = math.hypot(plant.place[0] - x, plant.place[1] - y)
        away -= scene.plant_types[plant.species].radius * plant.grown
        _keep_nearer(finding, max(away, 0.0), c.PLANT, chosen, plant.place)
    if finding[AWAY] < AT_HAND * animal.size or not (body.eats[VEGETATION] or body.afloat):
        return
    if animal.element == LAND and is_slow(body):
        away, at = next_patch(animal, body, ground, level)
    else:
        away, at = probe_patches(animal, body, ground, reach, state, level)
    if away < math.inf:
        _keep_nearer(finding, min(away, FARTHEST_FELT * reach) + FORAGE_PENALTY * animal.size, c.WILD_FOOD, 0, at)


@kernel
def _plant_food(scene: Surroundings, animal: Row, body: Row, row: int, fussiness: float, level: float) -> float:
    """The joules that an animal could get from a plant, or 0 if that is too little or out of its reach."""
    plant = scene.plants[row]
    kind = scene.plant_types[plant.species]
    if plant.poison and animal.poison > SICKENED:
        return 0.0
    food = browse(animal, body, plant) + fruit_in_reach(animal, body, plant, kind)
    enough = food > fussiness * min(WORTH_A_BITE * plant.food * plant.grown**2, DAY * animal.basal)
    return float(food) if enough and can_reach(animal, body, scene.ground, level, plant.place) else 0.0


@kernel
def _keep_nearer(finding: Array, away: float, kind: int, row: float, place: Array | Vec) -> None:
    if away < finding[AWAY]:
        finding[AWAY], finding[KIND], finding[ROW] = away, kind, row
        finding[X], finding[Y], finding[Z] = place[0], place[1], place[2]
