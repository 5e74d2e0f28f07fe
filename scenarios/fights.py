"""Fights: in the arena between a hunter and prey of half its mass, and on level ground under set orders."""

import math
from typing import NamedTuple

import numpy as np

from game.crater.setup import Setup
from game.ecosystem.arena import Arena, Entrant, contender
from game.ecosystem.nearby import Focus
from oe.blueprint import edits
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.control.strike.tables import BEAK, HARMS, MOUTHS, TEETH, WEAPONS
from oe.core import folders
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim import Combat, LandscapeSimulation, Placement, rigged
from oe.tasks.episode import TICKS_A_SECOND
from oe.tasks.footwork import fight
from oe.tasks.steering import Orders, Steerer
from scenarios.bodies import CATALOGUE, FLAT, WALKERS, animal, drop
from scenarios.worlds import MEADOW, empty_world, job_queue

LONGEST = 60.0  # seconds
HUNTERS = ("raptor", "trex", "cheetah", "crocodile", "dragon", "ant", "centipede", "frog", "serpent", "gorilla")
COURSER = folders.shipped("models") / "base" / "worlds" / "courser.creature"
FIRST_RANDOM = 1000


class Result(NamedTuple):
    bites: int  # that the hunter landed
    seconds: float
    winner: int | None  # 0 for the hunter, or None if there was none in time
    verdict: str  # on the loser
    shares: list[dict[str, float]]  # Of the other's health: what each took, by kind.
    escapes: int  # The holds that the prey tore free of.
    falls: list[int]


def body(name):
    """One of the zoo, a starter, or for a number, the random legged body of that seed.

    "crocodile+club" is the crocodile with that item on the end of its tail.
    """
    if isinstance(name, int):
        return random_creature(name, LEGGED_PLANS[name % len(LEGGED_PLANS)])
    name, _, item = name.partition("+")
    return drop(animal(name), item, animal(name).root.id, at=0.0, offset=(0, 0, 0))[0] if item else animal(name)


def mass_of(blueprint):
    return float(grow(blueprint)[BODIES]["mass"][0])


def arena_for(hunter, prey, ratio=2.0, wild=False):
    """The prey is scaled so that the hunter has `ratio` times its mass. It is a contender too, unless it is `wild`."""
    prey = edits.scale(prey, (mass_of(hunter) / ratio / mass_of(prey)) ** (1 / 3))
    return Arena([contender(hunter), Entrant(prey) if wild else contender(prey)], "fight", Setup(), job_queue())


def fight_out(arena):
    while arena.time < LONGEST and not arena.is_over:
        arena.advance(0.1)
    bites = sum(arena.damage.hits[0][HARMS[kind]] for kind in MOUTHS)
    verdict = next(iter(arena.referee.verdicts.values()), "")
    shares, falls = [dict(own) for own in arena.damage.shares], arena.simulation.movers.status["falls"].tolist()
    return Result(bites, arena.time, arena.winner, verdict, shares, arena.combat.fighter(2).escapes, falls)


def pairing(seed):
    """The names of a hunter and its prey. By turns, either or both are random bodies."""
    rng, first = np.random.default_rng(seed), FIRST_RANDOM + 100 * seed
    hunter, prey = str(rng.choice(HUNTERS)), str(rng.choice(WALKERS))
    if seed % 2:
        hunter = next(
            k for k in range(first, first + 99) if np.isin(rigged(body(k))[WEAPONS]["kind"], (TEETH, BEAK)).any()
        )
    return hunter, first + 99 if seed % 3 == 2 else prey


class Bout:
    """Two creatures with no minds, numbered 1 and 2. The first faces north, towards the second."""

    def __init__(self, first, second, apart, facing=True, land=FLAT, place=(0.0, 0.0)):
        placements = Placement(*place), Placement(place[0], place[1] + apart, math.pi * facing)
        bodies = [(rigged(one), place) for one, place in zip((first, second), placements, strict=True)]
        self.simulation = LandscapeSimulation(bodies, land, together=True)
        self.simulation.set_needs(False)
        self.combat, self.wounds, self._rigs = Combat(self.simulation), [], list(self.simulation.rigs)
        for entity in range(2):
            self.combat.enter(entity + 1, entity)

    def attack(self, number):
        """The orders of one that goes for the other."""
        return Orders(tuple(self._rigs[2 - number].mover.now["centre"]), 1.0, foe=3 - number, attacks=True)

    def run(self, seconds, first=None, second=None, until=lambda: False):
        """`first` and `second` are orders, or `attack`. With none, a creature stands."""
        rigs = self.simulation.rigs
        steerers = {k + 1: Steerer(self.simulation, rigs.index(rig)) for k, rig in enumerate(self._rigs) if rig in rigs}
        for _ in range(round(seconds * TICKS_A_SECOND)):
            for number, steerer in steerers.items():
                orders = (first, second)[number - 1] or Orders((0, 0, 0))
                steerer.steer(fight(self.combat, number, orders(number) if callable(orders) else orders))
            self.simulation.advance(1 / TICKS_A_SECOND)
            self.wounds += self.combat.take_wounds()
            if until():
                return True
        return False


def wild_hunt(seed, near=True):
    """A hungry courser of the ready-made world, and three hungry striders 14 m off. All are in Bullet if `near`."""
    world = empty_world(seed)
    world.release(CATALOGUE.creature(str(COURSER)), 1, MEADOW[0], MEADOW[1] - 14)
    world.release(animal("strider"), 3, *MEADOW)
    world.animals["fat"], world.animals["heading"][0] = 0, 0
    world.nearby.focus = Focus(world.animals["place"][0].copy(), 4 * near, math.inf)
    return world
