"""Animals keep their bodies' room. Each edges round a neighbour that is in its way, or waits behind it.

A far animal that has walked into another all the same, or into a stem, is put back beside it. Bullet parts near ones.
"""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import barrier_at, distance, floor_at
from oe.core import compiler
from oe.core.arrays import Array, Table
from oe.core.compiler import system
from oe.core.elements import LAND
from oe.core.vectors import Row, Vec, dot, minus, norm, plus, unit
from oe.geometry.encounters import nearest_shares, point_at

NEIGHBOURS, PASSES = 12, 6  # The most to its east that each animal is checked against, and the most times in a tick.
SPARE = 1.15  # Two are put this many times their radii apart, since a crowd presses them together again.
WARY = 2.2  # An animal goes no nearer to another once within this many times their radii.
UNHEEDED = 0.02  # Unless the other has less than this share of its mass.
CLOSE_QUARTERS = 0.5  # One that is after another keeps only this share of their lengths clear, so that it can reach.
TURNING = 0.02  # The throttle that one which must wait keeps, to turn on the spot.
STUCK = 0.35  # With less than this share of its way open, it stands.


@system
def keep_room(
    animals: Table, bodies: Table, plants: Table, plant_types: Table, ground: GroundGrids, states: Table, mediums: Table
) -> None:
    """Near animals and carcasses do not give way. Of two others, the lighter gives more."""
    level, ends, radii = mediums[0].water_level, np.zeros((2, 2, 3)), np.zeros((2, 2))
    pairs, count = _neighbours(animals, bodies), 0
    for k in range(len(pairs)):
        one, other = pairs[k, 0], pairs[k, 1]
        east, north = _overlap_of(animals, pairs[k], bodies, ends, radii, WARY)
        if east or north:
            pairs[count, 0], pairs[count, 1], count = one, other, count + 1
            if not states[0].contest:
                _edge_round(animals[one], animals[other], other, unit((east, north, 0.0)))
                _edge_round(animals[other], animals[one], one, unit((-east, -north, 0.0)))
    for animal in animals:
        if animal.target_kind == c.PLANT and animal.speed and _yields(animal):
            plant, body = plants[animal.target], bodies[animal.body_type]
            _keep_off_stem(animal, body, plant, plant_types[plant.species], ends, radii, ground, level)
    for _ in range(PASSES):
        pressed = 0  # Those that need no parting are dropped, unless another's parting has moved them.
        moved = np.zeros(len(animals), np.bool_)
        for k in range(count):
            if _part(animals, pairs[k], bodies, ends, radii, ground, level):
                moved[pairs[k, 0]] = moved[pairs[k, 1]] = True
        for k in range(count):
            if moved[pairs[k, 0]] or moved[pairs[k, 1]]:
                pairs[pressed, 0], pairs[pressed, 1], pressed = pairs[k, 0], pairs[k, 1], pressed + 1
        count = pressed


@kernel
def _yields(animal: Row) -> bool:
    return not (animal.near or animal.death)


@kernel
def _is_after(animal: Row, others_row: int) -> bool:
    """Whether an animal must touch another: to bite it, mate with it, eat it or bring it food."""
    is_target = animal.target_kind == c.ANIMAL and animal.target == others_row
    is_laden = animal.load[0] + animal.load[1] > 0
    return bool(is_target and animal.action != c.FLEE and (animal.action != c.FOLLOW or is_laden))


@compiler.kernel
def _neighbours(animals: Table, bodies: Table) -> Array:
    """The rows of each two that may touch, by a sweep from west to east."""
    circles = np.zeros((len(animals), 3))
    for row, animal in enumerate(animals):
        room = bodies[animal.body_type].room
        reach = (max(-room[0], room[1]) + WARY * room[2]) * animal.scale
        circles[row, 0], circles[row, 1], circles[row, 2] = animal.place[0] - reach, animal.place[1], reach
    rows = np.argsort(circles[:, 0])
    circles, pairs, count = circles[rows], np.zeros((NEIGHBOURS * len(animals), 2), np.int64), 0
    for k in range(len(rows)):
        west, y, reach, most = circles[k, 0], circles[k, 1], circles[k, 2], count + NEIGHBOURS
        for later in range(k + 1, len(rows)):
            if circles[later, 0] > west + 2 * reach or count == most:
                break
            across = circles[later, 0] + circles[later, 2] - west - reach
            if across**2 + (circles[later, 1] - y) ** 2 < (reach + circles[later, 2]) ** 2:
                pairs[count, 0], pairs[count, 1], count = rows[k], rows[later], count + 1
    return pairs[:count]


@kernel
def _outline(animal: Row, body: Row, share: float, ends: Array, radii: Array) -> None:
    """Fill in the capsule of an animal's room, with a share of its length."""
    for end in range(2):
        ahead = share * body.room[end] * animal.scale
        ends[end, 0] = animal.place[0] - ahead * math.sin(animal.heading)
        ends[end, 1] = animal.place[1] + ahead * math.cos(animal.heading)
        ends[end, 2], radii[end] = animal.place[2], body.room[2] * animal.scale


@kernel
def _overlap(ends: Array, radii: Array, height: float, heading: float, spare: float) -> tuple[float, float]:
    """How far east and north the first of two level capsules must move to clear the second, which is `height` below."""
    ends[1, 0, 2] = ends[1, 1, 2] = ends[0, 0, 2]
    s, t = nearest_shares(ends[0], radii[0], ends[1], radii[1])
    apart = minus(point_at(ends[0], s), point_at(ends[1], t))
    lacking = math.sqrt(max((spare * (radii[0, 0] + radii[1, 0])) ** 2 - height**2, 0.0)) - norm(apart)
    if lacking <= 0:
        return 0.0, 0.0
    if norm(apart) < 1e-3 * radii[0, 0]:  # Their axes cross, so they part by their middles, or else sideways.
        x, y, _ = minus(point_at(ends[0], 0.5), point_at(ends[1], 0.5))
        apart = (x + 1e-6 * math.cos(heading), y + 1e-6 * math.sin(heading), 0.0)
    return apart[0] * lacking / norm(apart), apart[1] * lacking / norm(apart)


@kernel
def _overlap_of(
    animals: Table, rows: Array, bodies: Table, ends: Array, radii: Array, spare: float
) -> tuple[float, float]:
    """On land a tall animal's legs take up the room beneath it, so only swimmers and flyers pass over each other."""
    one, other = animals[rows[0]], animals[rows[1]]
    share = CLOSE_QUARTERS if _is_after(one, rows[1]) or _is_after(other, rows[0]) else 1.0
    _outline(one, bodies[one.body_type], share, ends[0], radii[0])
    _outline(other, bodies[other.body_type], share, ends[1], radii[1])
    height = 0.0 if one.element == other.element == LAND else one.place[2] - other.place[2]
    return _overlap(ends, radii, height, one.heading, spare)


@kernel
def _edge_round(animal: Row, other: Row, others_row: int, away: Vec) -> None:
    """Take from a walker's aim and its throttle the part that leads into a neighbour, unless that is its target."""
    if animal.death or animal.driven or animal.element != LAND or animal.throttle <= TURNING:
        return
    if _is_after(animal, others_row) or other.mass < UNHEEDED * animal.mass:
        return
    aim = (animal.aim[0] - animal.place[0], animal.aim[1] - animal.place[1], 0.0)
    if dot(aim, away) < 0:
        aside = plus(aim, away, -dot(aim, away))
        animal.aim[0], animal.aim[1] = animal.place[0] + aside[0], animal.place[1] + aside[1]
        is_ahead = math.cos(animal.heading) * away[1] - math.sin(animal.heading) * away[0] < -STUCK
        if animal.action not in (c.FLEE, c.BITE, c.BREED):
            is_open = norm(aside) > STUCK * norm(aim)
            animal.throttle = is_open * (TURNING if is_ahead else animal.throttle * norm(aside) / norm(aim))


@kernel
def _part(
    animals: Table, rows: Array, bodies: Table, ends: Array, radii: Array, ground: GroundGrids, level: float
) -> bool:
    one, other = animals[rows[0]], animals[rows[1]]
    if not (_yields(one) or _yields(other)):
        return False
    east, north = _overlap_of(animals, rows, bodies, ends, radii, SPARE)
    if not (east or north):
        return False
    share = other.mass / (one.mass + other.mass) if _yields(one) and _yields(other) else 1.0 * _yields(one)
    _shift(one, bodies[one.body_type], east * share, north * share, ground, level)
    _shift(other, bodies[other.body_type], east * (share - 1), north * (share - 1), ground, level)
    return True


@kernel
def _keep_off_stem(
    animal: Row, body: Row, plant: Row, kind: Row, ends: Array, radii: Array, ground: GroundGrids, level: float
) -> None:
    is_beside = kind.stem > 0 and distance(animal.place, plant.place) < animal.size + kind.stem
    if is_beside and animal.place[2] - animal.stand_height < plant.place[2] + plant.height * plant.grown:
        _outline(animal, body, 1.0, ends[0], radii[0])
        for end in range(2):
            ends[1, end, 0], ends[1, end, 1], radii[1, end] = plant.place[0], plant.place[1], kind.stem * plant.grown
        east, north = _overlap(ends, radii, 0.0, animal.heading, SPARE)
        _shift(animal, body, east, north, ground, level)


@kernel
def _shift(animal: Row, body: Row, east: float, north: float, ground: GroundGrids, level: float) -> None:
    """No animal is pushed where it could not go by itself."""
    x, y = animal.place[0], animal.place[1]
    if not (east or north):
        return
    if not barrier_at(animal, body, ground, level, x + east, y + north) or barrier_at(
        animal, body, ground, level, x, y
    ):
        rise = floor_at(ground, x + east, y + north) - floor_at(ground, x, y) if animal.element == LAND else 0.0
        animal.place[0], animal.place[1], animal.place[2] = x + east, y + north, animal.place[2] + rise
