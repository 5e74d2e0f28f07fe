"""A challenge as the goal of evolution or training."""

from dataclasses import dataclass

from game.challenges.attempt import Attempt
from game.challenges.cost import objections
from game.challenges.definition import Challenge
from game.challenges.loading import load_challenge
from oe.analysis.card import report_card
from oe.blueprint.blueprint import Blueprint
from oe.core.elements import Element
from oe.tasks.episode import TICKS_A_SECOND

GOLD = 100.0  # The fitness of a score that just wins gold.
NEAR_MISS = 0.1  # In `stages`: the share of a bronze that getting all the way is worth, so that any headway counts.


@dataclass(frozen=True)
class ChallengeObjective:
    id: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", load_challenge(self.id).id)

    @property
    def challenge(self) -> Challenge:
        return load_challenge(self.id).challenge

    @property
    def title(self) -> str:
        return self.challenge.name

    @property
    def element(self) -> Element:
        return self.challenge.element

    @property
    def seconds(self) -> float:
        return self.challenge.medals.silver if self.challenge.unit == "s" else self.challenge.seconds

    def objection(self, blueprint: Blueprint) -> str:
        return " ".join(objections(self.challenge, report_card(blueprint)))

    def trial(self, blueprint: Blueprint, seed: int, refinement: int = 1) -> "ChallengeTrial":
        return ChallengeTrial(Attempt(load_challenge(self.id), blueprint, seed, refinement=refinement))


class ChallengeTrial:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.simulation, self.mover = attempt, attempt.simulation, attempt.mover
        self.pilot, self.ticks_done = attempt.pilot.autopilot, 0
        self.ticks = round(attempt.challenge.seconds * TICKS_A_SECOND) + 1

    @property
    def has_fallen(self) -> bool:
        return bool(self.attempt.judge.ending)

    @property
    def is_over(self) -> bool:
        return self.attempt.is_over

    @property
    def score(self) -> float:
        """A race that is not finished counts for the share of it that was run, as if at the time limit."""
        challenge, judge = self.attempt.challenge, self.attempt.judge
        score, gold = judge.score, challenge.medals.gold
        share = min(judge.progress / (self.attempt.course.length + 1e-9), 1.0)
        if challenge.goal == "race":
            return GOLD * gold * (1 / score if score else share / challenge.seconds)
        return GOLD * ((score or 0) + NEAR_MISS * share * challenge.medals.bronze * (challenge.goal == "stages")) / gold

    def tick(self) -> None:
        self.attempt.advance(1 / TICKS_A_SECOND)
        self.ticks_done += 1
