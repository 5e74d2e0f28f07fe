"""What all mutations share: a random generator, the body so far, and the parts of it that may change."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Fin, Joint, Organ, Part
from oe.core.errors import InputError

T = TypeVar("T")


class Mutator:
    """A mutation is a function of one of these. It edits `blueprint`, and returns a few words on what it did.

    One that does not suit the body raises InputError, and another is tried.
    """

    def __init__(self, blueprint: Blueprint, rng: np.random.Generator, element: str = "") -> None:
        """Limbs that suit `element` are more likely to be added."""
        self.blueprint, self.rng, self.element = blueprint, rng, element

    def pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise InputError("There is nothing of that kind to change.")
        return choices[int(self.rng.integers(len(choices)))]

    def happens(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def step(self, size: float) -> float:
        """A random step of about `size`, of either sign, and never too small to see."""
        return float(self.rng.choice((-1, 1)) * self.rng.uniform(0.4, 1.6) * size)

    def factor(self, size: float) -> float:
        return math.exp(self.step(size))

    def free(self, kind: type[T]) -> list[T]:
        return [part for part in self.blueprint.parts if isinstance(part, kind) and not part.locked]

    def limbs(self, locked_too: bool = False) -> list[list[Part]]:
        return [limb for limb in limbs_of(self.blueprint) if locked_too or not any(part.locked for part in limb)]

    def change(self, *parts: Part) -> None:
        self.blueprint = edits.replace(self.blueprint, *(part for part in parts if not part.locked))

    def name_of(self, limb: Sequence[Part]) -> str:
        return limb_name(self.blueprint, limb)


def limbs_of(blueprint: Blueprint) -> list[list[Part]]:
    """The limbs, each as a list of parts, root first. A limb grows from the body and carries no organ."""
    branches = (blueprint.branch(part.id) for part in blueprint.children(blueprint.root.id) if not part.is_loose)
    return [limb for limb in branches if limb[0].limb_element and not any(isinstance(p, Organ) for p in limb)]


def limb_name(blueprint: Blueprint, limb: Sequence[Part]) -> str:
    at = getattr(limb[0], "at", 0.5)
    if isinstance(limb[0], Fin):
        return "tail fin" if at < 0.1 else "back fin" if lay_out(blueprint).is_central(limb[0].id) else "fins"
    if isinstance(limb[0], Joint):
        return "hind limbs" if at < 0.45 else "middle limbs" if at < 0.58 else "forelimbs"
    return limb[0].label.lower() + ("s" if limb[0].limb_element else "")
