"""Which bodies may found a line, and which may follow another in it."""

from functools import lru_cache

from game.challenges.cost import cost_of
from game.lineage.mutation import POINTS, MutationCost, caste_pairs, mutation_cost
from oe.analysis.card import Card, report_card
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.body.sizing import size_refusal
from oe.physiology import mating
from oe.physiology.faculties import faculties
from oe.physiology.species import systems_of, wild_castes

FOUNDER_BUDGET = 160
LIGHTEST = 0.1  # kg. Smaller animals take too many steps of physics to be steered among others.
card_of = lru_cache(maxsize=8)(report_card)


def cost_of_design(before: Blueprint, after: Blueprint, shown: Card | None = None) -> MutationCost:
    """Of its dearest caste. `shown` is a card to use for the caste that `after` has in front."""
    costs = [
        mutation_cost(card_of(old), shown if shown and new.caste.id == after.caste.id else card_of(new))
        for old, new in caste_pairs(before, after)
    ]
    return max(costs, key=sum)


def founder_objections(card: Card) -> list[str]:
    """A sentence for each reason that a body may not found a line."""
    over = cost_of(card).total - FOUNDER_BUDGET
    return _unfitness(card) or [f"It costs {over:,} more than a founder's budget of {FOUNDER_BUDGET}."] * (over > 0)


def design_objections(before: Blueprint, card: Card, cost: MutationCost) -> list[str]:
    """A sentence for each reason that a body may not be the next generation."""
    if reasons := _unfitness(card):
        return reasons
    after, over = castes.with_active(card.systems.blueprint), cost.total - POINTS
    said = {
        f"It needs {over:,} more points than this brood has. Undo gives them back.": over > 0,
        "It must keep its parents' sexes and castes.": _family(before) != _family(after),
    }
    return [reason for reason, applies in said.items() if applies]


def _unfitness(card: Card) -> list[str]:
    blueprint = card.systems.blueprint
    if blueprint.is_rooted or blueprint.is_machine:
        return ["Only a living animal can have a lineage."]
    can = faculties(card.systems)
    said = {
        size_refusal(card.systems.world): True,
        f"It must weigh at least {1000 * LIGHTEST:.0f} g.": card.body.mass_kg < LIGHTEST,
        "It must be able to turn, so it may not be held to a plane.": blueprint.movement.planar,
        "It digests nothing. Fit organs, in the Organs tab, mends that.": not (can.eats_plants or can.eats_meat),
        "It cannot breed. Fit organs, in the Organs tab, mends that.": not any(s for s, _ in _family(blueprint)),
    }
    return [reason for reason, applies in said.items() if reason and applies]


@lru_cache(maxsize=8)
def _family(blueprint: Blueprint) -> list[tuple[list[str], bool]]:
    """For each caste in the wild: its sexes, and whether its species needs it."""
    return [(list(mating.sexes(systems_of(body))), body.caste.needed) for body in wild_castes(blueprint)]
