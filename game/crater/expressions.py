"""A creature's facial expression in the crater, chosen by what is happening to it."""

import math

import numpy as np

from oe.blueprint.blueprint import Mood
from oe.control.gesture.kinds import SLEEPING
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.mesh.coverings.face import ASLEEP, EXPRESSIONS, SHUT, Expression, blinking

EASING = 9.0  # a second


def mood_of(mover: Mover, life: Table, held: bool, usual: Mood) -> Mood:
    if held or mover.status["fallen"] or life["oxygen"] < 0.35 or life["poison"] > 0.3:
        return "fear"
    if mover.controls["bite"] and not life["feeding"]:
        return "anger"
    return "tiredness" if life["winded"] or mover.energy["reserve"] < 0.3 or mover.controls["limp"] else usual


class FaceAnimator:
    def __init__(self, usual: Mood) -> None:
        self._usual, self._now = usual, np.array(EXPRESSIONS[usual])
        self.mood = usual

    def expression(
        self, mover: Mover, life: Table, gesturer: Table | None, held: bool, time: float, seconds: float
    ) -> Expression:
        self.mood = mood_of(mover, life, held, self._usual)
        asleep = gesturer is not None and gesturer["shown"] == SLEEPING and gesturer["lying"] == 1
        wanted = SHUT if life["death"] else ASLEEP if asleep else EXPRESSIONS[self.mood]
        self._now += (np.array(wanted) - self._now) * (1 - math.exp(-EASING * seconds))
        now = Expression(*self._now.tolist())
        gape = max(float(mover.status["jaw"]), 0.0 if gesturer is None else float(gesturer["jaw"]))
        return blinking(now._replace(jaw=now.jaw * (1 - gape), chin=gape), time + 1.7 * mover.build["entity"])
