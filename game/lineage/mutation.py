"""What a change of body costs in mutation points. It depends only on the two bodies, so undoing an edit refunds it."""

import math
import statistics
from typing import Any, NamedTuple

from game.challenges.cost import part_prices
from oe.analysis.card import Card
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Parameter, Record, parameters
from oe.blueprint.parts import Part
from oe.body.sizing import measures

POINTS = 100  # for each brood
SIZE_PRICE = 60.0  # for each factor of e in mass
TISSUE_PRICE = 150.0  # for the whole body's mass becoming muscle or fat, or ceasing to be
PART_PRICE, LOSS_SHARE = 1.5, 0.4  # To gain a part, against its price in a challenge; and to lose one, against that.
# For a factor of e in a size, for moving a point by the body's length, for crossing a whole range, and for a choice.
STRETCH_PRICE, MOVE_PRICE, RANGE_PRICE, CHOICE_PRICE = 10.0, 30.0, 12.0, 2.0
BEHAVIOUR_PRICE = 5.0
FREE = ("id", "marks", "locked", "origin")  # Paint is free. What a brush does to flesh is paid for as tissue.


class MutationCost(NamedTuple):
    size: int
    tissues: int
    parts: int
    shape: int

    @property
    def total(self) -> int:
        return sum(self)


class _Scale(NamedTuple):
    growth: float  # The factor by which the whole body has grown, which is paid for once, as size.
    length: float  # of the new body, in metres


def mutation_cost(before: Card, after: Card) -> MutationCost:
    """For one caste."""
    old, new = before.systems.blueprint, after.systems.blueprint
    was, now = ({(part.id, type(part)): part for part in body.parts} for body in (old, new))
    kept = [(was[key], now[key]) for key in was if key in now]
    old_prices, new_prices = part_prices(old), part_prices(new)
    changes = [new_prices.get(part.id, 0) - old_prices.get(part.id, 0) for _, part in kept]
    changes += [new_prices.get(key[0], 0) for key in now if key not in was]
    changes += [-old_prices.get(key[0], 0) for key in was if key not in now]
    parts = PART_PRICE * sum(max(change, -LOSS_SHARE * change) for change in changes)
    scale = _Scale(_growth(kept), measures(after.systems.world)["length"])
    pairs = [*kept, (old.pelt, new.pelt), (old.blood, new.blood)]
    shape = sum(_distance(*pair, scale) for pair in pairs) + RANGE_PRICE * abs(new.fatness - old.fatness)
    shape += BEHAVIOUR_PRICE * (old.caste.behaviour != new.caste.behaviour)
    size = SIZE_PRICE * abs(math.log((after.body.mass_kg + 1e-12) / (before.body.mass_kg + 1e-12)))
    tissues = TISSUE_PRICE * sum(abs(a - b) for a, b in zip(_tissue_shares(before), _tissue_shares(after), strict=True))
    return MutationCost(*map(round, (size, tissues, parts, shape)))


def caste_pairs(before: Blueprint, after: Blueprint) -> list[tuple[Blueprint, Blueprint]]:
    """Each caste of `after`, behind the caste that it comes from. A new caste comes from the first."""
    old = {body.caste.id: body for body in castes.castes_of(before)}
    return [(old.get(body.caste.id) or next(iter(old.values())), body) for body in castes.castes_of(after)]


def _tissue_shares(card: Card) -> tuple[float, float]:
    mass = card.body.mass_kg or 1
    return card.physique.muscle_kg / mass, card.physique.fat_kg / mass


def _growth(kept: list[tuple[Part, Part]]) -> float:
    """The median factor by which lengths and girths have changed."""
    ratios = [
        getattr(new, name) / getattr(old, name)
        for before, after in kept
        for old, new in (
            (before, after),
            *zip(getattr(before, "points", ()), getattr(after, "points", ()), strict=False),
        )
        for name, parameter in parameters(old.__class__).items()
        if parameter.scaling and getattr(old, name) * getattr(new, name) > 0
    ]
    return float(statistics.median(ratios or [1.0]))


def _distance(old: Any, new: Any, scale: _Scale) -> float:
    if isinstance(old, Record) and type(old) is type(new):
        declared, total = parameters(type(old)), 0.0
        for name in (name for name in old.__struct_fields__ if name not in FREE):
            values = getattr(old, name), getattr(new, name)
            is_number = name in declared and declared[name].kind in (int, float)
            total += _step(declared[name], *values, scale) if is_number else _distance(*values, scale)
        return total
    if isinstance(old, tuple) and isinstance(new, tuple) and old and new and isinstance(old[0], Record):
        # A row of points, say. Each is measured from the nearest that there was, so a new one costs little.
        gaps = [min(_distance(before, after, scale) for before in old) for after in new]
        return sum(gaps) / math.sqrt(len(gaps))
    return CHOICE_PRICE * bool(old != new)


def _step(parameter: Parameter, old: float, new: float, scale: _Scale) -> float:
    old *= scale.growth if parameter.scaling else 1
    if parameter.low > 0 and parameter.kind is float:
        return STRETCH_PRICE * abs(math.log(new / old))
    if parameter.scaling:
        return MOVE_PRICE * abs(new - old) / scale.length
    return RANGE_PRICE * abs(new - old) / (parameter.high - parameter.low)
