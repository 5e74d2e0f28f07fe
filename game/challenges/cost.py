"""What a body costs, in points, and whether it may enter a challenge."""

import math
from typing import NamedTuple

from game.challenges.definition import Challenge, Feature
from oe.analysis.card import Card
from oe.blueprint.blueprint import Blueprint, without_loose_links
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Organ, Palm
from oe.blueprint.parts.organs import Gill
from oe.blueprint.sketch import Role
from oe.body.components import BONES
from oe.body.sizing import size_refusal
from oe.core.quantities import format_quantity

SIZE_PRICE = 25.0  # for 1 kg. It goes with the cube root of mass, as length does.
# Against the price of its size: a body that was all muscle or all fat, and each joule that a kilogram's tendons hold.
MUSCLE_PRICE, FAT_PRICE, TENDON_PRICE = 0.8, 1.0, 0.01
WING_PRICE, FIN_PRICE, BONE_PRICE, WEAPON_PRICE, SENSE_PRICE, ORNAMENT_PRICE = 12.0, 3.0, 2.0, 2.0, 1.0, 0.25
DIGIT_SHARE = 0.15  # What a hand or a foot carries costs this share of the usual.
ORGAN_PRICE = 250.0  # for one of the usual grade that had the whole body's mass. It goes with the square of efficiency.


class Cost(NamedTuple):
    size: int
    tissues: int
    parts: int
    organs: int

    @property
    def total(self) -> int:
        return sum(self)


def cost_of(card: Card) -> Cost:
    blueprint, mass, physique = card.systems.blueprint, card.body.mass_kg, card.physique
    size, prices = SIZE_PRICE * mass ** (1 / 3), part_prices(blueprint)
    tissues = MUSCLE_PRICE * physique.muscle_kg + FAT_PRICE * physique.fat_kg + TENDON_PRICE * physique.tendon_j
    organs = sum(prices[part.id] for part in blueprint.parts if isinstance(part, Organ))
    return Cost(round(size), round(size * tissues / (mass or 1)), round(sum(prices.values()) - organs), round(organs))


def part_prices(blueprint: Blueprint) -> dict[int, float]:
    """By id, for all the copies of each part. Joints, tubes, hair and cloth are free."""
    layout, prices = lay_out(blueprint := without_loose_links(blueprint)), {}
    bony = {bone.part for bone in layout.sketch.bones}
    palms = (part for part in blueprint.parts if isinstance(part, Palm))
    digits = {part.id for palm in palms for part in blueprint.branch(palm.id)[1:]}
    for part in blueprint.parts:
        copies = len(layout.copies[part.id])
        if isinstance(part, Organ):
            price = ORGAN_PRICE * part.tier.mass * part.size * part.bulk * part.tier.efficiency**2 * copies
        elif part.is_internal or part.is_covering or part.is_joint:
            price = 0.0
        elif part.is_sheet or part.id in bony:
            price = (WING_PRICE if part.limb_element == "air" else FIN_PRICE if part.is_sheet else BONE_PRICE) * copies
        else:  # A row of small things comes cheaper.
            price = (WEAPON_PRICE if part.weapon else SENSE_PRICE if part.senses else ORNAMENT_PRICE) * math.sqrt(
                copies
            )
        prices[part.id] = price * (DIGIT_SHARE if part.id in digits else 1)
    return prices


def features_of(card: Card) -> set[Feature]:
    roles = card.systems.world[BONES]["role"]
    has: dict[Feature, bool] = {
        "legs": card.body.legs > 0,
        "wings": Role.WING.value in roles,
        "fins": Role.FIN.value in roles,
        "gills": any(isinstance(part, Gill) for part in card.systems.blueprint.parts),
    }
    return {feature for feature, present in has.items() if present}


def objections(challenge: Challenge, card: Card) -> list[str]:
    """A sentence for each reason that a body may not enter."""
    blueprint, rules, over = card.systems.blueprint, challenge.rules, cost_of(card).total - challenge.budget
    if blueprint.is_rooted:
        return ["It is rooted in the ground, and only an animal may enter."]
    reasons = {
        f"It is {over:,} over the budget.": over > 0,
        "It must be made of flesh, with no blocks.": any(part.is_block for part in blueprint.parts),
        "It must keep its own balance, so it may not be held to a plane.": blueprint.movement.planar,
        f"It must weigh at least {format_quantity(rules.lightest, 'kg')}.": card.body.mass_kg < rules.lightest,
        **{f"It may have no {feature}.": feature in features_of(card) for feature in rules.forbidden},
        size_refusal(card.systems.world): True,
    }
    return [reason for reason, applies in reasons.items() if reason and applies]
