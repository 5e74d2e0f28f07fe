"""Hunts and fights that Bullet does not decide: stalking, biting, holding, hitting back, and the marks they leave."""

import math

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.far_motion import SPEED_SCALING, at_effort
from game.ecosystem.kernels.physiology import die
from game.ecosystem.kernels.places import bearing, distance
from oe.core.arrays import Table
from oe.core.compiler import system
from oe.core.elements import LAND
from oe.core.vectors import Row, Vec, clamp, of
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.kernels import metabolism
from oe.physiology.weapons import TOUGHNESS

STALKS_FROM, STALKS_UNTIL = 7.0, 2.4  # From its prey's centre, in its own sizes.
STALKING_PACE = 0.7  # of a walk
CHARGING = 1.3  # A hunter that goes this many times as fast as it walks has broken cover.
TACKLED = 0.4  # The share of its speed that a hunter and its prey each keep at a bite.
GRIP_DAYS = 0.03  # How long a grab lasts unless it is kept up.
PULL = 0.5  # What a whole animal can pull with in a struggle, against its weight.
HITS_BACK = 0.4  # The chance that a whole animal answers a bite with a blow that lands.
CROUCHING = 2.0  # How fast a stalker gets down and up, in shares of its crouch a second.
FAINTEST_MARK, MARK_DEPTH = 0.3, 3.0  # A fresh mark's least severity, and how much it gains for all of the health.
UNMARKED = 0.005  # A blow that takes a smaller share of the health leaves no mark.
SEVERITY = 3  # Its place in a mark, after the point.
ONE_MARK = 0.06  # Wounds within this many body sizes of each other make one mark.


@kernel
def is_stalking(animal: Row, animals: Table, state: Row) -> bool:
    """A hunter on land creeps up on prey that has not noticed it, and is not walking away."""
    if animal.action != c.BITE or animal.target_kind != c.ANIMAL or animal.element != LAND:
        return False
    prey, walk = animals[animal.target], at_effort(animal, animal.adult_speeds, 0.0, SPEED_SCALING)
    if state.contest or animal.driven or animal.aloft or prey.death or prey.action in (c.FLEE, c.BITE):
        return False
    receding = prey.speed * math.cos(prey.heading - bearing(animal.place, prey.place))
    in_range = STALKS_UNTIL < distance(animal.place, prey.place) / animal.size < STALKS_FROM
    return bool(in_range and receding < STALKING_PACE * walk / 2 and animal.speed < CHARGING * walk)


@kernel
def attack(animal: Row, body: Row, victim: Row, victims_body: Row, state: Row) -> None:
    """Grab or bite a living animal. A bite hangs on until the next is due, unless the victim tears free."""
    can_hold = victim.mass < rates.HEAVIEST_HELD * animal.mass
    if animal.action == c.GRAB:
        victim.held = GRIP_DAYS * body.day_length if can_hold else victim.held
    elif not (animal.cooldown or (animal.near and victim.near)):  # Between two near ones, only contacts hurt.
        animal.cooldown = rates.BITE_DAYS * body.day_length
        animal.strike_time, animal.kicking = rates.STRIKE_DAYS * body.day_length, False
        breaks_free = rng.draw(state, victim.id, rng.BREAKING_FREE) < escape_chance(animal, victim)
        if can_hold and animal.element == LAND and not breaks_free:  # Each drags the other to a stop.
            victim.held = max(victim.held, animal.cooldown)
            animal.speed, victim.speed = TACKLED * animal.speed, TACKLED * victim.speed
        _land(animal, animal.adult_bite * animal.stature**3, victim, victims_body)
        if not (victim.death or victim.driven or victim.action == c.BITE):
            _hit_back(victim, victims_body, animal, body, state)


@kernel
def escape_chance(hunter: Row, prey: Row) -> float:
    """That prey tears free of one bite: its pull against the hunter's grip."""
    pull = PULL * prey.mass * EARTH_GRAVITY * prey.health
    return float(pull**2 / (pull**2 + (hunter.adult_grip * hunter.stature**2) ** 2 + 1e-30))


@kernel
def _hit_back(animal: Row, body: Row, foe: Row, foes_body: Row, state: Row) -> None:
    """Strike with the best weapon at the end of the body that the foe is at."""
    behind = math.cos(bearing(animal.place, foe.place) - animal.heading) < 0
    blow = animal.adult_blows[1 if behind else 0] * animal.stature**3
    if blow:
        animal.strike_time, animal.kicking = rates.STRIKE_DAYS * body.day_length, behind
        if rng.draw(state, animal.id, rng.HITTING_BACK) < HITS_BACK * animal.health:
            _land(animal, blow, foe, foes_body)


@kernel
def _land(striker: Row, joules: float, victim: Row, victims_body: Row) -> None:
    """Wound the side of the victim that the striker is at."""
    clockwise = (victim.heading - bearing(victim.place, striker.place)) / math.tau
    site = victims_body.mark_sites[round(clockwise * c.MARK_SITES) % c.MARK_SITES]
    if victims_body.mortal:
        _wound(victim, victims_body, joules / (TOUGHNESS * victim.mass), of(site), striker.id)


@system
def wound(animals: Table, bodies: Table, row: int, share: float, point: Vec, attacker: int) -> None:
    """Take a share of an animal's health, and mark a point of its adult body at rest."""
    _wound(animals[row], bodies[animals[row].body_type], share, point, attacker)


@kernel
def _wound(victim: Row, body: Row, share: float, point: Vec, attacker: int) -> None:
    if not (victim.death or victim.protected):
        victim.health = max(victim.health - share, 0.0)
        victim.pain, victim.attacker = 1.0, attacker
        if share > UNMARKED:
            _mark(victim, body, min(FAINTEST_MARK + MARK_DEPTH * share, 1.0), point)
        if not victim.health:
            victim.held, victim.stalking, victim.strike_time = 0.0, False, 0.0
            die(victim, c.KILLED)


@kernel
def _mark(animal: Row, body: Row, severity: float, point: Vec) -> None:
    """Deepen a mark that is at the same place, or else replace the faintest if this is worse."""
    marks, faintest = animal.marks, 0
    for k in range(c.MOST_MARKS):
        gap = math.sqrt((marks[k, 0] - point[0]) ** 2 + (marks[k, 1] - point[1]) ** 2 + (marks[k, 2] - point[2]) ** 2)
        if marks[k, SEVERITY] and gap < ONE_MARK * body.size:
            marks[k, SEVERITY] = min(max(marks[k, SEVERITY] + severity - FAINTEST_MARK, severity), 1.0)
            return
        faintest = k if marks[k, SEVERITY] < marks[faintest, SEVERITY] else faintest
    if severity > marks[faintest, SEVERITY]:
        marks[faintest, 0], marks[faintest, 1], marks[faintest, 2], marks[faintest, SEVERITY] = (*point, severity)


@kernel
def recover(animal: Row) -> None:
    """For one tick: a strike and a crouch run their course, and marks heal."""
    animal.strike_time = max(animal.strike_time - rates.TICK, 0.0)
    animal.crouched = clamp(animal.crouched + CROUCHING * rates.TICK * (1 if animal.stalking else -1), 0.0, 1.0)
    for k in range(c.MOST_MARKS * animal.needy):
        if animal.marks[k, SEVERITY]:
            animal.marks[k, SEVERITY] = metabolism.healed(animal, animal.marks[k, SEVERITY], rates.TICK)
