"""Fights in the arena between a hunter and prey of half its mass."""

from typing import NamedTuple

from game.crater.setup import Setup
from game.ecosystem.arena import Arena, contender
from oe.blueprint import edits
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.control.strike.tables import HARMS, MOUTHS
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from scenarios.bodies import animal
from scenarios.worlds import job_queue

LONGEST = 60.0  # seconds


class Result(NamedTuple):
    bites: int  # that the hunter landed
    seconds: float
    winner: int | None  # 0 for the hunter, or None if there was none in time
    verdict: str  # on the loser
    shares: list[dict[str, float]]  # Of the other's health: what each took, by kind.
    escapes: int  # The holds that the prey tore free of.
    falls: list[int]


def body(name):
    """One of the zoo, a starter, or for a number, the random legged body of that seed."""
    return random_creature(name, LEGGED_PLANS[name % len(LEGGED_PLANS)]) if isinstance(name, int) else animal(name)


def mass_of(blueprint):
    return float(grow(blueprint)[BODIES]["mass"][0])


def arena_for(hunter, prey, ratio=2.0):
    """Both are contenders. The prey is scaled so that the hunter has `ratio` times its mass."""
    prey = edits.scale(prey, (mass_of(hunter) / ratio / mass_of(prey)) ** (1 / 3))
    return Arena([contender(hunter), contender(prey)], "fight", Setup(), job_queue())


def fight_out(arena):
    while arena.time < LONGEST and not arena.is_over:
        arena.advance(0.1)
    bites = sum(arena.damage.hits[0][HARMS[kind]] for kind in MOUTHS)
    verdict = next(iter(arena.referee.verdicts.values()), "")
    shares, falls = [dict(own) for own in arena.damage.shares], arena.simulation.movers.status["falls"].tolist()
    return Result(bites, arena.time, arena.winner, verdict, shares, arena.combat.fighter(2).escapes, falls)
