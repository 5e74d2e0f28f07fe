"""What can be seen of an animal's state: its youth, fat, pregnancy and family. Drawing and the inspector share it."""

import numpy as np

from game.ecosystem import clutches
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Array, Table

NEWBORN = 0.45  # The stature at which an animal looks its youngest.
WASTING = 0.6  # How much thinner than one with no fat an animal looks, once starvation has taken all that it can.
EGG_BULK = 0.75  # A belly full of eggs, against one at the end of a pregnancy.


def youth(animals: Table) -> Array:
    """From 1 in a newborn to 0 in an adult."""
    return np.asarray(((1 - animals["stature"]) / (1 - NEWBORN)).clip(0, 1))


def fatness(animals: Table) -> Array:
    """From 1, with its stores of fat full, through 0, to -WASTING. One that can store none is at a half."""
    stored = np.where(animals["fat_capacity"] > 0, animals["fat"] / (animals["fat_capacity"] + 1e-30), 0.5)
    return np.asarray(
        stored.clip(0, 1) - WASTING * (animals["wasted"] / (animals["flesh_capacity"] + 1e-30)).clip(0, 1)
    )


def belly(sandbox: Sandbox, animals: Table, time: float) -> Array:
    """How swollen each is with young or with eggs, from 0 to 1."""
    terms = clutches.terms_of(animals, sandbox.registry.body_types, time)
    layers = np.array([body_type.lays_eggs for body_type in sandbox.registry.bodies], bool)[animals["body_type"]]
    with_eggs = EGG_BULK * np.minimum(terms / clutches.LAYING, 1) * ~clutches.have_laid(animals, sandbox.clutches)
    return np.where(layers, with_eggs, terms)
