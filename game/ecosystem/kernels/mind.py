"""Twice a second, each animal runs its behaviour map and picks an action."""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.family import living_row
from game.ecosystem.kernels.mating import court, lacks_territory
from game.ecosystem.kernels.physiology import breathe, update_body
from game.ecosystem.kernels.places import distance
from game.ecosystem.kernels.senses import FEW, KIND, LIVING, Surroundings, X, Y, Z, group_of, index_of, look
from game.ecosystem.kernels.spatial_index import AWAY, ROW, nearest
from game.ecosystem.kernels.warmth import balance_heat
from oe.blueprint.behaviour import MOST_INPUTS, MOST_NODES, MOST_TIMERS
from oe.core.arrays import Array, Table
from oe.core.compiler import system
from oe.core.elements import AIR
from oe.core.vectors import Row
from oe.physiology.rates import TIRING

FAINTEST, LAST_RESORT = 0.05, 0.01  # The signals of a thing at the limit of a sense, and of an action with no input.
NIGHT_SIGHT = 0.25  # The share of its range that an animal sees in the dark.
LEAST_RANGE, PERSONAL_SPACE = 2.0, 0.8  # in body sizes: of any search, and between kin
PLAYER_SEARCH, PLAYER_REACH = 3, 0.8  # in body sizes
SWERVING = 0.5  # radians: the scale of a wanderer's random turns
# The rows of an animal's findings: one for each of SOUGHT, one for its attacker, and then one for each timer.
ATTACKER, MEMORIES = len(c.SOUGHT), len(c.SOUGHT) + 1
NOT_LOOKED, NOWHERE = -1.0, 1e9  # A finding's distance before any search, and a timer's place when it has none.


@system
def think(
    animals: Table,
    body_types: Table,
    plants: Table,
    plant_types: Table,
    gametes: Table,
    ground: GroundGrids,
    states: Table,
    mediums: Table,
) -> None:
    state, medium = states[0], mediums[0]
    for animal in animals:
        if not animal.death:
            update_body(animal, body_types[animal.body_type], state)
            breathe(animal, state, medium)
            balance_heat(animal, body_types[animal.body_type], ground, state)
    index = index_of(animals, body_types, plants, plant_types, gametes)
    scene = Surroundings(animals, body_types, plants, plant_types, gametes, ground, index, np.zeros((FEW, 2)))
    findings = np.zeros((MEMORIES + MOST_TIMERS, Z + 1))
    signals, sources = np.zeros(MOST_NODES), np.zeros(MOST_NODES, np.int64)
    for row, animal in enumerate(animals):
        if not animal.death:
            animal.can_breed = animal.can_breed and not lacks_territory(scene, animal, state)
            for k in range(ATTACKER):
                findings[k, AWAY] = NOT_LOOKED
            if animal.driven:
                _target_for_player(scene, row, state, medium, findings[ATTACKER])
            else:
                _run_map(scene, row, state, medium, findings, signals, sources)
            _keep_apart(scene, row)
    court(scene, state, medium)


@kernel
def _run_map(
    scene: Surroundings, row: int, state: Row, medium: Row, findings: Array, signals: Array, sources: Array
) -> None:
    """Evaluate each node in order. A node gives a signal, and a source: the row of `findings` it is about, or -1."""
    animal = scene.animals[row]
    body, timer, strongest, chosen, flying = scene.body_types[animal.body_type], 0, 0.0, -1, False
    animal.active_nodes = 0
    for node in range(body.node_count):
        kind, setting = body.kinds[node], body.settings[node]
        wires, least, most, source, loudest = _gather_inputs(body.inputs, node, signals, sources)
        if kind < c.ABOVE:
            signal, source = _sense(scene, row, kind, int(setting), state, medium, findings)
        elif kind < c.HOLD:
            signal = _condition(kind, setting, least, most)
            source = loudest if kind in (c.ABOVE, c.BELOW, c.ANY) else source
        elif kind < c.WANDER:
            memory, on = animal.timers[timer], most if wires else 1.0
            signal, source = _timer(kind, setting, on, loudest, memory, findings, MEMORIES + timer)
            timer += 1
        else:
            signal, source = most if wires else LAST_RESORT * (kind in (c.WANDER, c.REST)), loudest
            flying |= kind == c.TAKE_OFF and signal > 0
            if signal > strongest and _is_possible(animal, kind, findings[source, KIND] if source >= 0 else c.NOTHING):
                strongest, chosen = signal, node
        signals[node], sources[node] = signal, source
        animal.active_nodes |= int(signal > 0) << node
    _choose(animal, body, chosen, findings, sources[chosen] if chosen >= 0 else -1, state)
    fit = not animal.winded if animal.aloft else animal.reserve > TIRING  # Or it would only hop.
    animal.aloft = flying and fit and animal.adult_speeds[AIR, c.CRUISING] > 0 and not animal.held


@kernel
def _gather_inputs(inputs: Array, node: int, signals: Array, sources: Array) -> tuple[int, float, float, int, int]:
    """A node's number of wires, their weakest and strongest signals, and the sources of the first and the strongest."""
    wires, least, most, first, loudest = 0, math.inf, 0.0, -1, -1
    for k in range(MOST_INPUTS):
        earlier = int(inputs[node, k])
        if earlier != c.NO_WIRE:
            signal = 0.0 if earlier == c.ALWAYS_OFF else signals[earlier]
            wires, least = wires + 1, min(least, signal)
            if signal > 0 and first < 0:
                first = sources[earlier]
            if signal > most:
                most, loudest = signal, sources[earlier]
    return wires, least, most, first, loudest


@kernel
def _sense(
    scene: Surroundings, row: int, kind: int, sought: int, state: Row, medium: Row, findings: Array
) -> tuple[float, int]:
    """The signal and the source of a sense node."""
    animal, animals = scene.animals[row], scene.animals
    if kind == c.PLUGIN_SENSE:
        return animal.plugin_senses[sought], -1
    if kind == c.HUNGER:
        return 1.0 if state.contest else animal.hunger, -1
    if kind == c.BREATH:
        return 1 - animal.oxygen, -1
    if kind == c.PAIN:
        foe = living_row(animals, animal.attacker) if animal.pain else -1
        if foe < 0:
            return animal.pain, -1
        place, finding = animals[foe].place, findings[ATTACKER]
        finding[KIND], finding[ROW], finding[X], finding[Y], finding[Z] = c.ANIMAL, foe, place[0], place[1], place[2]
        return animal.pain, ATTACKER
    ranges = scene.body_types[animal.body_type].ranges
    sight, smell = ranges[c.SIGHT] * (NIGHT_SIGHT + (1 - NIGHT_SIGHT) * math.sqrt(medium.daylight)), ranges[c.SMELL]
    sought = c.KIN if kind == c.NEAR_KIN else c.THREAT if kind == c.NEAR_THREAT else sought
    own = sight if kind == c.SIGHT else smell if kind == c.SMELL else max(sight, smell)
    unit = scene.body_types[animal.body_type].size * (rates.CALLING if sought in (c.MATE, c.QUEEN) else 1.0)
    if state.contest:  # Nothing in the ring is out of range.
        for rival in scene.body_types:
            unit = max(unit, distance(animal.place, animal.beacon) + rival.size)
    if findings[sought, AWAY] == NOT_LOOKED:
        look(scene, row, sought, max(sight, smell, LEAST_RANGE) * unit, state, medium.water_level, findings[sought])
    nearness = 1 - findings[sought, AWAY] / (ranges[c.TOUCH] * animal.size if kind == c.TOUCH else own * unit)
    return (1.0 if kind == c.TOUCH else max(nearness, FAINTEST), sought) if nearness > 0 else (0.0, -1)


@kernel
def _condition(kind: int, setting: float, least: float, most: float) -> float:
    """The signal of a condition or a priority node, from its weakest and strongest inputs."""
    if kind == c.ABOVE:
        return most * (most > setting)
    if kind == c.BELOW:
        return 1.0 * (0 < most < setting)
    if kind == c.ALL:
        return least if most else 0.0
    if kind == c.ANY:
        return most
    return 1.0 * (most == 0) if kind == c.NOT else setting * (least > 0)


@kernel
def _timer(
    kind: int, seconds: float, signal: float, source: int, memory: Array, findings: Array, own: int
) -> tuple[float, int]:
    """The signal and the source of a timer node. `memory` is its time and place, and `own` its row of `findings`."""
    if kind != c.HOLD:
        memory[0] = memory[0] + rates.THINK_SECONDS if signal else 0.0
        return signal * (memory[0] > seconds if kind == c.AFTER else memory[0] % (2 * seconds) >= seconds), source
    if signal:
        memory[0], memory[1] = seconds, NOWHERE
        if source >= 0:
            memory[1], memory[2], memory[3] = findings[source, X], findings[source, Y], findings[source, Z]
        return signal, source
    memory[0] = max(memory[0] - rates.THINK_SECONDS, 0.0)
    findings[own, KIND], findings[own, X], findings[own, Y], findings[own, Z] = c.SPOT, memory[1], memory[2], memory[3]
    return min(memory[0], 1.0), own if memory[1] < NOWHERE else -1


@kernel
def _is_possible(animal: Row, action: int, target_kind: float) -> bool:
    """Whether an action can be chosen. One that is done, or has nothing to aim at, gives way to the next."""
    if action == c.GRAB and animal.load[0] + animal.load[1] > 0:
        return False
    return action in (c.WANDER, c.REST, c.SURFACE) or (action != c.TAKE_OFF and target_kind != c.NOTHING)


@kernel
def _choose(animal: Row, body: Row, node: int, findings: Array, source: int, state: Row) -> None:
    """Adopt a node's action, or with -1 rest, and take its source as the target."""
    animal.chosen_node, animal.action = node, body.kinds[node] if node >= 0 else c.REST
    animal.hurry, animal.target_kind = body.settings[node] if node >= 0 else 0.0, c.NOTHING
    if source >= 0:
        _set_target(animal, findings[source])
    swerve = (rng.draw(state, animal.id, rng.SWERVE) - 0.5) * math.sqrt(2 * rates.DAY_SECONDS / body.day_length)
    swerve *= SWERVING * (not state.contest)
    animal.wander_heading = animal.wander_heading + swerve if animal.action == c.WANDER else animal.heading


@kernel
def _set_target(animal: Row, finding: Array) -> None:
    animal.target_kind, animal.target = int(finding[KIND]), int(finding[ROW])
    animal.target_place[0], animal.target_place[1], animal.target_place[2] = finding[X], finding[Y], finding[Z]


@kernel
def _keep_apart(scene: Surroundings, row: int) -> None:
    """Set an animal's `separation` from the kin that are too close, other than its target."""
    animal, found, east, north = scene.animals[row], scene.found, 0.0, 0.0
    x, y, space = animal.place[0], animal.place[1], PERSONAL_SPACE * animal.size
    for k in range(nearest(scene.spatial, group_of(LIVING, animal.species), x, y, space, found, FEW)):
        other = scene.animals[int(found[k, ROW])]
        wanted = animal.target_kind == c.ANIMAL and animal.target == found[k, ROW]
        push = max(1 - distance(animal.place, other.place) / space, 0.0) / (found[k, AWAY] + 1e-9) * (not wanted)
        east, north = east + push * (x - other.place[0]), north + push * (y - other.place[1])
    animal.separation[0], animal.separation[1] = east, north


@kernel
def _target_for_player(scene: Surroundings, row: int, state: Row, medium: Row, finding: Array) -> None:
    """Give the player's animal, in place of its map, whatever target is within its reach."""
    animal = scene.animals[row]
    animal.chosen_node, animal.action, animal.target_kind, animal.active_nodes = -1, c.REST, c.NOTHING, 0
    for sought, action in ((c.STRANGER, c.BITE), (c.FOOD, c.EAT), (c.MATE, c.BREED)):
        look(scene, row, sought, PLAYER_SEARCH * animal.size, state, medium.water_level, finding)
        if finding[AWAY] < PLAYER_REACH * animal.size and not (finding[KIND] == c.WILD_FOOD and animal.target_kind):
            animal.action = action
            _set_target(animal, finding)
