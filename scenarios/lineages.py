"""Bots that play a lineage by instinct, and differ only in what they do with each brood's mutation points."""

from game.ecosystem.rates import LARGEST_PREY
from game.lineage.designs import card_of, cost_of_design
from game.lineage.life import Life, stock_swimmer
from game.lineage.milestones import hunters_near
from game.lineage.mutation import POINTS
from oe.blueprint import edits
from scenarios import worlds

GROWTHS = (1.7, 1.6, 1.5, 1.4, 1.3, 1.2, 1.1)


def unchanging(life):
    return life.line.body


def sensible(life):
    """It grows as fast as it can afford to, until it has outgrown its hunter."""
    body = life.line.body
    hunters = hunters_near(life.sandbox, life.animal)["adult_mass"]
    if card_of(body).body.mass_kg > LARGEST_PREY * hunters.max(initial=0):
        return body
    larger = (edits.scale(body, factor) for factor in GROWTHS)
    return next(design for design in larger if cost_of_design(body, design).total <= POINTS)


def play(bot, seed, seconds, watch=bool):
    """Returns the life, once its line has ended or the time is up."""
    life = Life.found(stock_swimmer(), seed, worlds.job_queue())
    while not life.has_ended and life.sandbox.time < seconds:
        life.tick()
        watch(life)
        if life.has_mated:
            life.give_birth(bot(life))
    return life
