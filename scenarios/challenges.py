"""The bodies that hold each challenge's gold, and tries by the autopilot."""

from pathlib import Path

from game.challenges.attempt import Attempt
from game.challenges.cost import objections
from game.challenges.loading import load_challenge
from oe.analysis.card import report_card
from oe.blueprint.formats import creature_file

CHAMPIONS = Path(__file__).with_name("champions")
IDS = sorted(path.stem for path in CHAMPIONS.glob("*.creature"))


def champion(challenge_id):
    return creature_file.load(CHAMPIONS / f"{challenge_id}.creature")


def outcome(challenge_id, blueprint, **options):
    """None for a body that may not enter."""
    file = load_challenge(challenge_id)
    return None if objections(file.challenge, report_card(blueprint)) else Attempt(file, blueprint, **options).play()
