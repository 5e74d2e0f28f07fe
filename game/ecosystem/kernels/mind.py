"""Twice a second, each animal runs its behaviour map and picks an action."""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import Ground
from game.ecosystem.kernels.index import nearest
from game.ecosystem.kernels.mating import court
from game.ecosystem.kernels.physiology import breathe, take_shape
from game.ecosystem.kernels.places import gap
from game.ecosystem.kernels.rng import draw
from game.ecosystem.kernels.senses import AWAY, FEW, LIVING, ROW, WHAT, Scene, X, Y, Z, index_of, look
from oe.blueprint.behaviour import MOST_INPUTS, MOST_NODES, MOST_TIMERS
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row

SECONDS = rates.TICK * rates.THINK_EVERY
FAINTEST, LAST_RESORT, NIGHT_SIGHT = 0.05, 0.01, 0.25  # signals, and the share of its range that it sees in the dark
FOE, MEMORIES = len(c.SOUGHT), len(c.SOUGHT) + 1  # The findings are one for each thing sought, these, and the timers'.
ELBOW_ROOM = 0.8  # sizes


@system
def think(
    animals: Table,
    forms: Table,
    crops: Table,
    sorts: Table,
    parcels: Table,
    ground: Ground,
    states: Table,
    mediums: Table,
) -> None:
    state, medium = states[0], mediums[0]
    for animal in animals:
        if not animal.death:
            take_shape(animal, forms[animal.form], state)
            breathe(animal, forms[animal.form], state, medium)
    index = index_of(animals, forms, crops, sorts, parcels)
    scene = Scene(animals, forms, crops, sorts, parcels, ground, index, np.zeros((FEW, 2)))
    findings = np.zeros((MEMORIES + MOST_TIMERS, 6))
    signals, sources = np.zeros(MOST_NODES), np.zeros(MOST_NODES, np.int64)
    for row, animal in enumerate(animals):
        if not animal.death:
            for k in range(FOE):
                findings[k, AWAY] = -1.0  # Not looked for yet.
            if animal.driven:
                _serve_player(scene, row, state, medium, findings[FOE])
            else:
                _run_map(scene, row, state, medium, findings, signals, sources)
            _make_room(scene, row)
    court(scene, state, medium)


@kernel
def _run_map(scene: Scene, row: int, state: Row, medium: Row, findings: Array, signals: Array, sources: Array) -> None:
    """Each node gives a signal, and passes on which finding that is about, or -1."""
    animal = scene.animals[row]
    form, timer, strongest, chosen, flying = scene.forms[animal.form], 0, 0.0, -1, False
    animal.lit = 0
    for node in range(form.node_count):
        kind, setting = form.kinds[node], form.settings[node]
        wires, least, most, about, loudest = _gather(form.inputs, node, signals, sources)
        if kind < c.ABOVE:
            signal, about = _sense(scene, row, kind, int(setting), state, medium, findings)
        elif kind < c.HOLD:
            signal, about = _test(kind, setting, least, most), loudest if kind in (c.ABOVE, c.BELOW, c.ANY) else about
        elif kind < c.WANDER:
            memory, on = animal.timers[timer], most if wires else 1.0
            signal, about = _time(kind, setting, on, loudest, memory, findings, MEMORIES + timer)
            timer += 1
        else:
            signal, about = most if wires else LAST_RESORT * (kind in (c.WANDER, c.REST)), loudest
            flying |= kind == c.TAKE_OFF and signal > 0
            if signal > strongest and _is_open(animal, kind, findings[about, WHAT] if about >= 0 else c.NOTHING):
                strongest, chosen = signal, node
        signals[node], sources[node] = signal, about
        animal.lit |= int(signal > 0) << node
    _choose(animal, form, chosen, findings, sources[chosen] if chosen >= 0 else -1, state)
    animal.aloft = flying and form.speeds[2, 0] > 0 and not animal.winded and not animal.held


@kernel
def _gather(inputs: Array, node: int, signals: Array, sources: Array) -> tuple[int, float, float, int, int]:
    """How many wires a node has, their weakest and strongest signals, and the first's and strongest's findings."""
    wires, least, most, first, loudest = 0, math.inf, 0.0, -1, -1
    for k in range(MOST_INPUTS):
        source = int(inputs[node, k])
        if source != -1:
            signal = signals[source] if source >= 0 else 0.0
            wires, least = wires + 1, min(least, signal)
            if signal > 0 and first < 0:
                first = sources[source]
            if signal > most:
                most, loudest = signal, sources[source]
    return wires, least, most, first, loudest


@kernel
def _sense(
    scene: Scene, row: int, kind: int, sought: int, state: Row, medium: Row, findings: Array
) -> tuple[float, int]:
    animal = scene.animals[row]
    if kind == c.PLUGGED:
        return animal.plugged[sought], -1
    if kind == c.HUNGER:
        return 1.0 if state.contest else animal.hunger, -1
    if kind == c.BREATH:
        return 1 - animal.oxygen, -1
    if kind == c.PAIN:
        foe = np.searchsorted(scene.animals["id"], animal.foe) if animal.pain else len(scene.animals)
        if foe == len(scene.animals) or scene.animals[foe].id != animal.foe or scene.animals[foe].death:
            return animal.pain, -1
        place, finding = scene.animals[foe].place, findings[FOE]
        finding[WHAT], finding[ROW], finding[X], finding[Y], finding[Z] = c.ANIMAL, foe, place[0], place[1], place[2]
        return animal.pain, FOE
    ranges = scene.forms[animal.form].ranges
    sight, smell = ranges[c.SIGHT] * (NIGHT_SIGHT + (1 - NIGHT_SIGHT) * math.sqrt(medium.daylight)), ranges[c.SMELL]
    sought = c.KIN if kind == c.NEAR_KIN else c.THREAT if kind == c.NEAR_THREAT else sought
    own = sight if kind == c.SIGHT else smell if kind == c.SMELL else max(sight, smell)
    unit = scene.forms[animal.form].size * (rates.CALLING if sought in (c.MATE, c.QUEEN) else 1.0)
    if state.contest:  # Nothing in the ring is out of range.
        unit = max(unit, gap(animal.place, animal.beacon) + scene.forms["size"].max())
    if findings[sought, AWAY] < 0:
        look(scene, row, sought, max(sight, smell, 2.0) * unit, state, medium.water_level, findings[sought])
    nearness = 1 - findings[sought, AWAY] / (ranges[c.TOUCH] * animal.size if kind == c.TOUCH else own * unit)
    return (1.0 if kind == c.TOUCH else max(nearness, FAINTEST), sought) if nearness > 0 else (0.0, -1)


@kernel
def _test(kind: int, setting: float, least: float, most: float) -> float:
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
def _time(
    kind: int, seconds: float, signal: float, about: int, memory: Array, findings: Array, own: int
) -> tuple[float, int]:
    if kind != c.HOLD:
        memory[0] = memory[0] + SECONDS if signal else 0.0
        return signal * (memory[0] > seconds if kind == c.AFTER else memory[0] % (2 * seconds) >= seconds), about
    if signal:
        memory[0], memory[1] = seconds, 0.0 if about >= 0 else 1e9
        for k in range(3 * (about >= 0)):
            memory[1 + k] = findings[about, X + k]
        return signal, about
    memory[0] = max(memory[0] - SECONDS, 0.0)
    findings[own, WHAT], findings[own, X], findings[own, Y], findings[own, Z] = c.SPOT, memory[1], memory[2], memory[3]
    return min(memory[0], 1.0), own if memory[1] < 1e9 else -1


@kernel
def _is_open(animal: Row, action: int, what: float) -> bool:
    """An action gives way to the next when it is done, or has nothing to aim at."""
    if action == c.GRAB and animal.load[0] + animal.load[1] > 0:
        return False
    return action in (c.WANDER, c.REST, c.SURFACE) or (action != c.TAKE_OFF and what != c.NOTHING)


@kernel
def _choose(animal: Row, form: Row, node: int, findings: Array, about: int, state: Row) -> None:
    animal.chosen, animal.action = node, form.kinds[node] if node >= 0 else c.REST
    animal.hurry, animal.aimed_at = form.settings[node] if node >= 0 else 0.0, c.NOTHING
    if about >= 0:
        animal.aimed_at, animal.target = int(findings[about, WHAT]), int(findings[about, ROW])
        for k in range(3):
            animal.spot[k] = findings[about, X + k]
    swerve = (draw(state, animal.id, 2) - 0.5) * math.sqrt(2 * rates.DAY_SECONDS / form.day) * (not state.contest)
    animal.roaming = animal.roaming + 0.5 * swerve if animal.action == c.WANDER else animal.heading


@kernel
def _make_room(scene: Scene, row: int) -> None:
    """It keeps clear of its kin, but for a mate or one that it is feeding."""
    animal, found, east, north = scene.animals[row], scene.found, 0.0, 0.0
    x, y, room = animal.place[0], animal.place[1], ELBOW_ROOM * animal.size
    for k in range(nearest(scene.lookup, LIVING + animal.species, x, y, room, found, FEW)):
        other = scene.animals[int(found[k, 1])]
        wanted = animal.aimed_at == c.ANIMAL and animal.target == found[k, 1]
        push = max(1 - gap(animal.place, other.place) / room, 0.0) / (found[k, 0] + 1e-9) * (not wanted)
        east, north = east + push * (x - other.place[0]), north + push * (y - other.place[1])
    animal.elbow[0], animal.elbow[1] = east, north


@kernel
def _serve_player(scene: Scene, row: int, state: Row, medium: Row, finding: Array) -> None:
    """The player's creature takes as its target whatever is within its reach."""
    animal = scene.animals[row]
    animal.chosen, animal.action, animal.aimed_at, animal.lit = -1, c.REST, c.NOTHING, 0
    for sought, action in ((c.STRANGER, c.BITE), (c.FOOD, c.EAT), (c.MATE, c.BREED)):
        look(scene, row, sought, 3 * animal.size, state, medium.water_level, finding)
        if finding[AWAY] < 0.8 * animal.size and not (finding[WHAT] == c.WILD_FOOD and animal.aimed_at):
            animal.action, animal.aimed_at, animal.target = action, int(finding[WHAT]), int(finding[ROW])
            animal.spot[0], animal.spot[1], animal.spot[2] = finding[X], finding[Y], finding[Z]
