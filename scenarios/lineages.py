"""Bots that play a lineage by instinct, and differ only in what they do with each brood's mutation points."""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem.genes.expression import express
from game.ecosystem.genes.genome import genes_with
from game.ecosystem.nearby import Focus
from game.lineage.bearings import nearest_food, nearest_mate
from game.lineage.life import Life, stock_swimmer
from oe.blueprint import edits
from oe.geometry.frames import wrap_angle
from oe.physiology.fit import connect_organs
from oe.sim import Keys
from scenarios import worlds
from scenarios.bodies import drop

LONGEST_LINE = 5000  # seconds


def unchanging(life):
    return life.line.body


def sensible(life):
    """Its kind starve, and are outbred. So it adds a sac of eggs, and enlarges its gut for four generations."""
    body, generation = life.line.body, len(life.line.generations)
    if generation == 1:
        body, sac = drop(body, "brood-sac", at=0.45, offset=(0, 0, -0.1))
        body = connect_organs(edits.replace(body, body.part(sac).changed(count=2)))
    return express(body, genes_with(gut=1.4)) if generation <= 4 else body


def play(bot, seed, seconds, watch=bool):
    """Returns the life, once its line has ended or the time is up."""
    life = Life.found(stock_swimmer(), seed, worlds.job_queue())
    while not life.has_ended and life.sandbox.time < seconds:
        life.tick()
        watch(life)
        if life.has_mated:
            life.give_birth(bot(life))
    return life


class Contest(NamedTuple):
    sensible: Life
    unchanging: Life

    @property
    def is_won(self):
        return self.unchanging.has_ended and not self.sensible.has_ended


def contest(seed):
    """Play the unchanging line to its end, and then the sensible one for as long, from the same start."""
    rival = play(unchanging, seed, LONGEST_LINE)
    return Contest(play(sensible, seed, rival.sandbox.time), rival)


def steer(life):
    """One tick in Bullet, with the keys that a player would hold to follow the waymarks."""
    sandbox, animal = life.sandbox, life.animal
    goal = nearest_mate(sandbox, animal)
    goal = nearest_food(sandbox, animal) if goal is None else goal
    east, north, up = (goal - animal["place"]).tolist()
    turn, is_there = wrap_angle(math.atan2(-east, north) - animal["heading"]), math.hypot(east, north) < animal["size"]
    rise = np.sign(up) * (abs(up) > animal["size"])
    keys = Keys(forward=float(not is_there), turn=np.sign(turn) * (abs(turn) > 0.2), rise=rise, bite=1.0)
    animal["driven"] = animal["biting"] = True
    sandbox.nearby.focus = Focus(animal["place"].copy(), 1, chosen=int(animal["id"]), keys=keys)
    life.tick()
