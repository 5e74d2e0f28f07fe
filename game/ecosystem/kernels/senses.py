"""What an animal finds when it looks for food, prey, a mate, kin or a threat."""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import MOST_SPECIES, Ground
from game.ecosystem.kernels.index import Index, enlist, make_index, nearest
from game.ecosystem.kernels.places import OPEN, can_reach, floor_at, gap, going, patch_of
from game.ecosystem.kernels.rng import draw
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.vectors import Row
from oe.physiology.components import MEAT, PLANTS
from oe.physiology.rates import DAY

# The index has the first five groups for each species, and then one each of carcasses and of plants worth eating.
LIVING, SIRES, DAMS, QUEENS, PARCELS, CARCASSES = (k * MOST_SPECIES for k in range(6))
RIPE = CARCASSES + 1
AWAY, WHAT, ROW, X, Y, Z = range(6)  # A finding. It is AWAY from the skin of what it has found.
WORTH_GRAZING = 2.5e6  # J in a patch of turf or plankton. With less, it moves on.
FEW, WORTH_A_BITE, BEST_BROWSE = 4, 0.3, 1.4  # to choose among; of a plant's leaves; and its reach, in its own height


class Scene(NamedTuple):
    animals: Table
    forms: Table
    crops: Table
    sorts: Table
    parcels: Table
    ground: Ground
    lookup: Index
    found: Array  # Room for `nearest` to fill.


@kernel
def index_of(animals: Table, forms: Table, crops: Table, sorts: Table, parcels: Table) -> Index:
    listed, count = np.empty((4 * len(animals) + len(crops) + len(parcels), 4)), 0
    for row, animal in enumerate(animals):
        form = forms[animal.form]
        count = enlist(listed, count, animal.place, row, CARCASSES if animal.death else LIVING + animal.species)
        if animal.ready and form.male:
            count = enlist(listed, count, animal.place, row, SIRES + animal.species)
        if animal.ready and form.female:
            count = enlist(listed, count, animal.place, row, DAMS + animal.species)
        if form.female and animal.stature >= 1 and not animal.death:
            count = enlist(listed, count, animal.place, row, QUEENS + animal.species)
    for row, parcel in enumerate(parcels):
        count = enlist(listed, count, parcel.place, row, PARCELS + parcel.species)
    for row, crop in enumerate(crops):
        sort = sorts[crop.species]
        if crop.grown > 2 * rates.SEEDLING and (
            crop.leaves > WORTH_A_BITE or (sort.fruits and crop.fruit > 0.1 * sort.food)
        ):
            count = enlist(listed, count, crop.place, row, RIPE)
    return make_index(listed[:count], RIPE + 1)


@kernel
def look(scene: Scene, row: int, sought: int, reach: float, state: Row, level: float, finding: Array) -> None:
    animal, found = scene.animals[row], scene.found
    form, x, y = scene.forms[animal.form], animal.place[0], animal.place[1]
    finding[AWAY], finding[WHAT] = math.inf, c.NOTHING
    if sought == c.FOOD:
        _food(scene, animal, form, reach, state, level, finding)
    elif sought == c.MATE:
        for k in range(nearest(scene.lookup, PARCELS + animal.species, x, y, reach, found, 1) * animal.ready):
            parcel = scene.parcels[int(found[k, 1])]
            if parcel.method & form.female & c.DEPOSITED:
                _note(finding, 0.5 * found[k, 0], c.SPOT, 0, parcel.place)
        for group, ways in ((SIRES, form.female), (DAMS, form.male)):
            if ways and animal.ready:
                _among(scene, row, sought, group + animal.species, reach, state, level, finding)
    elif sought in (c.KIN, c.QUEEN):
        _among(
            scene, row, sought, (LIVING if sought == c.KIN else QUEENS) + animal.species, reach, state, level, finding
        )
    else:
        for species in range(len(scene.sorts)):
            if species != animal.species:
                _among(scene, row, sought, LIVING + species, reach, state, level, finding)


@kernel
def is_prey(hunter: Row, other: Row) -> bool:
    return bool(rates.SMALLEST_PREY * hunter.mass < other.mass < rates.LARGEST_PREY * hunter.mass)


@kernel
def browse(animal: Row, form: Row, crop: Row, sort: Row) -> float:
    """The leaves that it can reach, in joules. They grow on the upper two thirds of a plant. A swimmer reaches all."""
    reach = BEST_BROWSE * form.height * animal.stature / (crop.grown * sort.height)
    share = 1.0 if animal.way else min(max(1.5 * reach - 0.5, 0.0), 1.0)
    return float(max(crop.leaves - 1 + share, 0.0) * sort.food * crop.grown**2)


@kernel
def can_tear(animal: Row, form: Row, carcass: Row) -> bool:
    return bool(form.eats[MEAT] and (form.jawed or carcass.mass < rates.GULP * animal.mass))


@kernel
def wild_food(animal: Row, form: Row, ground: Ground, level: float, x: float, y: float) -> float:
    """Turf ashore, and plankton and small fry in water."""
    wet = floor_at(ground, x, y) < level
    suits = form.afloat and (form.eats[MEAT] or form.eats[PLANTS]) if wet else form.ashore and form.eats[PLANTS]
    return float(ground.forage[patch_of(ground, x, y)]) if suits else 0.0


@kernel
def _among(
    scene: Scene, row: int, sought: int, group: int, reach: float, state: Row, level: float, finding: Array
) -> None:
    animal, found = scene.animals[row], scene.found
    form, best = scene.forms[animal.form], finding[AWAY]
    for k in range(
        nearest(scene.lookup, group, animal.place[0], animal.place[1], reach, found, FEW if sought == c.PREY else 2)
    ):
        other = scene.animals[int(found[k, 1])]
        theirs, away = scene.forms[other.form], max(gap(animal.place, other.place) - 0.4 * other.size, 0.0)
        suits, worth = other.id != animal.id, away
        if sought == c.PREY and not state.contest:
            within = can_reach(animal, form, scene.ground, level, other.place)
            suits, worth = theirs.mortal and within and is_prey(animal, other), away * other.stature**2 * other.health
        elif sought == c.THREAT:
            suits = other.id == animal.foe or (
                theirs.hunts and other.hunger > 0.2 and (state.contest or is_prey(other, animal))
            )
        elif sought == c.MATE:
            suits = suits and bool((form.female & theirs.male | form.male & theirs.female) & ~c.SELF)
            suits = suits and can_reach(animal, form, scene.ground, level, other.place)
        if suits and worth < best:
            best, finding[AWAY] = worth, math.inf
            _note(finding, away, c.ANIMAL, found[k, 1], other.place)


@kernel
def _food(scene: Scene, animal: Row, form: Row, reach: float, state: Row, level: float, finding: Array) -> None:
    found, ground, x, y = scene.found, scene.ground, animal.place[0], animal.place[1]
    if state.beacons:
        _note(finding, min(gap(animal.place, animal.beacon), 0.7 * reach), c.SPOT, 0, animal.beacon)
        return
    for k in range(nearest(scene.lookup, CARCASSES, x, y, reach, found, FEW) if form.eats[MEAT] else 0):
        carcass = scene.animals[int(found[k, 1])]
        fare = (
            3
            * animal.basal
            * DAY
            / form.day
            * max(found[k, 0] - 2 * animal.size, 0.0)
            / (form.speeds[animal.way, 0] + 1e-9)
        )
        if (
            carcass.meat > fare
            and can_tear(animal, form, carcass)
            and can_reach(animal, form, ground, level, carcass.place)
        ):
            _note(finding, max(found[k, 0] - 0.4 * carcass.size, 0.0), c.ANIMAL, found[k, 1], carcass.place)
    if animal.aimed_at == c.CROP and _appeal(scene, animal, form, animal.target, 0.15, level):
        chosen = animal.target  # It finishes what it has begun.
    else:
        chosen, best = -1, 0.0
        for k in range(nearest(scene.lookup, RIPE, x, y, min(reach, finding[AWAY]), found, FEW) * form.eats[PLANTS]):
            whim = 0.2 + draw(state, animal.id, 10 + k)  # Or a herd would all make for one bush.
            appeal = whim * _appeal(scene, animal, form, int(found[k, 1]), 1.0, level) / (found[k, 0] + animal.size)
            if appeal > best:
                chosen, best = int(found[k, 1]), appeal
    if chosen >= 0:
        crop = scene.crops[chosen]
        away = gap(animal.place, crop.place) - scene.sorts[crop.species].radius * crop.grown
        _note(finding, max(away, 0.0), c.CROP, chosen, crop.place)
    if finding[AWAY] < 2 * animal.size or not (form.eats[PLANTS] or form.afloat):
        return
    turn = math.tau * draw(state, animal.id, 1)
    for k in range(9):
        away = max(rates.FORAGE_CELL, 0.3 * reach * (1 + k // 5)) if k else 0.0
        way = animal.heading + (turn + 1.57 * k if k > 1 else 0.0)
        at = (x - away * math.sin(way), y + away * math.cos(way), animal.place[2])
        if (
            wild_food(animal, form, ground, level, at[0], at[1]) > WORTH_GRAZING
            and going(animal, form, ground, level, at[0], at[1]) == OPEN
        ):
            _note(finding, min(away, 0.7 * reach) + 0.5 * animal.size, c.WILD_FOOD, 0, at)
            return


@kernel
def _appeal(scene: Scene, animal: Row, form: Row, row: int, fussiness: float, level: float) -> float:
    """What it could get from a plant, or 0 if that is too little or out of its element."""
    crop = scene.crops[row]
    sort = scene.sorts[crop.species]
    food = browse(animal, form, crop, sort) + sort.fruits * crop.fruit
    enough = food > fussiness * min(WORTH_A_BITE * sort.food * crop.grown**2, DAY * animal.basal)
    return float(food) if enough and can_reach(animal, form, scene.ground, level, crop.place) else 0.0


@kernel
def _note(finding: Array, away: float, what: int, row: float, place: Array | tuple[float, float, float]) -> None:
    if away < finding[AWAY]:
        finding[AWAY], finding[WHAT], finding[ROW] = away, what, row
        finding[X], finding[Y], finding[Z] = place[0], place[1], place[2]
