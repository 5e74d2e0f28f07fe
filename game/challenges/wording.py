"""Scores and rules, as players read them."""

from game.challenges.definition import Challenge
from oe.core.quantities import format_quantity

GOALS = {
    "race": "Fastest time",
    "distance": "Greatest distance",
    "stages": "Farthest stage",
    "height": "Greatest height",
    "endure": "Longest time",
}
STAYING = {"land": "Stay on land", "water": "Stay in the water", "air": "Stay in the air"}


def score_text(challenge: Challenge, score: float | None, imperial: bool = False) -> str:
    if score is None:
        return "Not finished"
    if challenge.unit == "s":
        return f"{score:.2f}".removesuffix(".00") + " s"
    return format_quantity(score, "m", imperial)


def rules_in_words(challenge: Challenge, imperial: bool = False) -> list[str]:
    rules = challenge.rules
    said = {
        f"No {' or '.join(dict.fromkeys(rules.forbidden))}": rules.forbidden,
        f"At least {format_quantity(rules.lightest, 'kg', imperial)}": rules.lightest,
        STAYING.get(rules.stay, ""): rules.stay in STAYING,
        f"Keep within {format_quantity(rules.ring, 'm', imperial)}": rules.ring,
        "No falling": rules.on_its_feet,
        "A small ration of energy": rules.ration,
        f"{format_quantity(challenge.seconds, 's')} allowed": True,
    }
    return [words for words, applies in said.items() if applies]
