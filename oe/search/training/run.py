"""Training a movement: CMA-ES on short episodes, and then validation on long ones with unseen courses."""

import itertools
import math
import time
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.movement import Movement, way_of_moving
from oe.blueprint.parameters import Record, number, option
from oe.control.mover import mover_of
from oe.core.arrays import Array
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.quantities import format_quantity
from oe.habitat.conditions import EARTH_GRAVITY
from oe.search.objective import OBJECTIVE_UNIT, Objective, check_entry
from oe.search.training import parameters as searches
from oe.search.training.parameters import Controller
from oe.search.training.scoring import EpisodeScore, EpisodeSpec, Layout, body_of, score_episode
from oe.search.workers import Workers
from oe.tasks.scenarios import PracticeGround, ScenarioSource

TrainingGoal = Literal["speed", "economy", "agility", "steadiness"]
UNITS: dict[TrainingGoal, str] = {"speed": "m/s", "economy": "m/kJ", "agility": "m/s", "steadiness": "%"}
EPISODE_LENGTH, VALIDATION_LENGTH = 45.0, 2.5  # in sqrt(h / g), and in training episodes
FIRST_SEED = 10**6  # Training never sees a course that `oe drive` would give for a seed below this.
RANDOM_ROUNDS, RANDOM_TRIALS, SHORTLIST = 4, 32, 6
FEW_ROUNDS = 6  # After so few, refining a walk or a crawl has mostly added noise to the hint that it began from.
FALL = 0.6  # The penalty for a fall, as a share of the round's best score.
SHOVING, FAIR_PACE = 0.5, 0.13  # For steadiness: the hardest shove in sqrt(g h), and enough speed in sqrt(g length).
MARGIN, SLACK = 0.03, 0.15  # The least gain that counts, and the most loss allowed at the untrained pace.


class TrainingConfig(Record, frozen=True, kw_only=True):
    element: Element = "land"
    controller: Annotated[Controller, option("Train", "Its automatic movement, its keys, or its network.")] = (
        "automatic"
    )
    goal: Annotated[TrainingGoal, option("For", "A sprint, distance on its food, a slalom, or keeping its feet.")] = (
        "speed"
    )
    budget: Annotated[float, number("Time", "s", 1, 7200, "How long it trains, with its exam.")] = 30.0
    seed: Annotated[int, number("Seed", "", 0, 999_999, "Another seed gives other trials.")] = 0
    rounds: int | None = None  # In place of the budget, which depends on the machine.


class CurvePoint(NamedTuple):
    seconds: float
    best: float  # of a round, in the goal's unit
    mean: float


class TrainingResult(NamedTuple):
    movement: Movement  # The new one if it won, and otherwise the one that it had.
    won: bool
    before: float  # in the exam, in the goal's unit
    after: float
    falls_before: int
    falls_after: int
    trials: int
    rounds: int

    def sentence(self, unit: str) -> str:
        change = f"{format_quantity(self.before, '')} to {format_quantity(self.after, '')} {unit}".replace(" %", "%")
        falls = f"from {change}, and its falls from {self.falls_before} to {self.falls_after}"
        if self.won:
            return f"It has improved: on unseen trials it went {falls}."
        return f"It stays as it was. On unseen trials, the best new movement went {falls}, which is no clear gain."


class Training:
    """One training run. Other threads may read `curve`, `leader`, `share` and `status`, and call `stop`."""

    def __init__(
        self,
        blueprint: Blueprint,
        config: TrainingConfig,
        scenario_for: ScenarioSource,
        workers: Workers,
        objective: Objective | None = None,
    ) -> None:
        """An `objective` takes the place of the config's goal and element."""
        if objective:
            check_entry(objective, blueprint)
            config = config.changed(goal="speed", element=objective.element)
        self.objective, self.unit = objective, OBJECTIVE_UNIT if objective else UNITS[config.goal]
        self.config, self._workers, self._old_movement = config, workers, blueprint.movement
        world, automatic = body_of(blueprint), config.controller == "automatic"
        mover = mover_of(world)
        self.winged = bool(mover.build["winged"])
        if config.element == "air" and not self.winged:
            raise InputError(f"{blueprint.name} has no wings that can beat, so it cannot learn to fly.")
        self._body, actuated = blueprint, searches.with_actuators(blueprint, world)
        self._effort, self._scenario_for = float(config.goal == "speed"), scenario_for
        self._layout: Layout = "slalom" if config.goal == "agility" else "course" if automatic else "straight"
        self._way = way_of_moving(config.element, legged=bool(mover.build["leg_count"]))
        if automatic:
            self._search = searches.dial_search(blueprint, world, self._way, config.goal == "speed")
            if config.goal == "steadiness":
                self._search = searches.with_gentle_turns(self._search, self._way)
        else:
            make_search = searches.key_search if config.controller == "keys" else searches.wire_search
            self._search = make_search(actuated, world)
            self._scenario_for = PracticeGround(turns=1.0)
        scales = {"land": mover.build["hip_height"], "water": mover.build["length"], "air": 5 * mover.build["size"]}
        repeats = 2 if config.goal == "agility" and automatic else 1
        self._seconds = EPISODE_LENGTH * math.sqrt(scales[config.element] / EARTH_GRAVITY) * repeats
        self._for_steadiness = config.goal == "steadiness"
        self._fair_pace = FAIR_PACE * math.sqrt(EARTH_GRAVITY * mover.build["length"])
        self._seconds = objective.seconds if objective else self._seconds * (1.5 if self._for_steadiness else 1)
        self._validation_count = 4 if objective or (automatic and config.budget < 60) else 8
        self._rng = np.random.default_rng([config.seed, 8])
        self._seeds = itertools.count(FIRST_SEED * (config.seed + 1))
        self.curve: list[CurvePoint] = []
        self.leader: Movement | None = None
        self.baseline, self.status = 0.0, "Starting"
        self._started, self._stopping, self._trials, self._simulated = math.inf, False, 0, 0.0

    @property
    def share(self) -> float:
        if self.config.rounds:
            return min(len(self.curve) / self.config.rounds, 1)
        return min(self._elapsed / self.config.budget, 1)

    @property
    def _elapsed(self) -> float:
        return max(time.monotonic() - self._started, 0)

    def stop(self) -> None:
        """End the search after this round, and go on to validation."""
        self._stopping = True

    def run(self) -> TrainingResult:
        """Train and validate. The time budget counts from when the workers have started."""
        return self._validate(self._train())

    def train_only(self) -> Movement:
        """Train without validating. The caller must check whether the movement that it returns is any better."""
        return self._search.decode(self._train()[0])

    def _train(self) -> list[Array]:
        """Search, and return the finalists' vectors, most promising first."""
        from cmaes import CMA  # With SciPy installed it takes a second and 65 MB, which the editor need not pay.

        warm_up = self._episode(self._old_movement, 0)._replace(seconds=0.1)
        self._workers.map(score_episode, [warm_up] * 2 * max(self._workers.count, 1))
        self._started = time.monotonic()
        self._check_walk()
        search = self._search
        start, elites = self._random_search() if search.rugged else self._take_hints()
        self.status = "Refining"
        spread, population = (0.35, 16) if search.rugged else (0.6, 8)
        refiner = CMA(start, spread, seed=self.config.seed, population_size=population)
        while not self._is_over():
            candidates = [refiner.ask() for _ in range(refiner.population_size)]
            scores = self._round(candidates, self._repeats)
            refiner.tell(list(zip(candidates, -scores, strict=True)))
            elites.append(candidates[scores.argmax()])
            self.leader = search.decode(refiner.mean if self._is_smooth else elites[-1])
        self.status = "Sitting the exam"
        if self._is_smooth:
            if self._effort and self._way != "crawl":
                return [refiner.mean, (refiner.mean + search.start) / 2]
            refined = len(self.curve) > FEW_ROUNDS or not (start - search.start).any()
            return [refiner.mean, start] if refined else [start, refiner.mean]
        shortlist = [refiner.mean, *elites[-SHORTLIST:]]
        return [shortlist[self._scores(self._run_each(list(map(search.decode, shortlist)), 4)).argmax()]]

    @property
    def _is_smooth(self) -> bool:
        """Whether the mean of several good candidates is likely to be good too."""
        return self.config.controller == "automatic"

    @property
    def _repeats(self) -> int:
        return 1 + (self.config.goal == "agility" and not self._is_smooth)

    def _is_over(self) -> bool:
        if self._stopping or self.config.rounds:
            return self._stopping or len(self.curve) >= (self.config.rounds or 0)
        validation = (
            VALIDATION_LENGTH * (2.5 * (self._validation_count + 1) if self._is_smooth else 2 * self._validation_count)
            + (not self._is_smooth) * 28
        )
        return self._elapsed * (1 + (validation + 4) * self._seconds / self._simulated) > self.config.budget

    def _check_walk(self) -> None:
        """If the creature falls at a walk, train its walk instead of its sprint."""
        if self._is_smooth and self._way == "walk" and self.config.goal == "speed" and not self.objective:
            self.status, walk = "Watching it walk", self._episode(self._old_movement, 0)._replace(effort=0.0)
            walks = [walk._replace(seed=next(self._seeds), seconds=VALIDATION_LENGTH * walk.seconds) for _ in range(2)]
            if any(result.fell for result in self._run(walks)):
                self._effort, self._search = 0.0, searches.dial_search(self._body, body_of(self._body), "walk", False)

    def _take_hints(self) -> tuple[Array, list[Array]]:
        self.status, candidates = "Trying what suits most bodies", [self._search.start, *self._search.hints]
        results = self._run_each(list(map(self._search.decode, candidates)), 2)
        self.baseline, scores = self._value(results[0]), self._scores(results)
        self._record_round(results)
        self.leader = self._search.decode(best := candidates[scores.argmax()])
        return best, [best]

    def _random_search(self) -> tuple[Array, list[Array]]:
        self.status, self.baseline = "Random trials", self._value(self._run_each([self._old_movement], 1)[0])
        kept: list[Array] = []
        while not kept or (len(self.curve) < RANDOM_ROUNDS and not self._is_over()):
            candidates = [*kept, *self._rng.normal(size=(RANDOM_TRIALS - len(kept), len(self._search.start)))]
            best_first = np.argsort(-self._round(candidates, self._repeats), kind="stable")
            kept = [candidates[k] for k in best_first[:SHORTLIST]]
            self.leader = self._search.decode(kept[0])
        return kept[0], kept[::-1]

    def _round(self, candidates: list[Array], repeats: int) -> Array:
        results = self._run_each(list(map(self._search.decode, candidates)), repeats)
        self._record_round(results)
        return self._scores(results)

    def _record_round(self, results: list[list[EpisodeScore]]) -> None:
        values = list(map(self._value, results))
        self.curve.append(CurvePoint(self._elapsed, max(values), float(np.mean(values))))

    def _validate(self, finalists: list[Array]) -> TrainingResult:
        """Compare the finalists with the old movement on unseen courses. The untrained pace must not get worse."""
        count = self._validation_count
        held_out = [self._episode(self._old_movement, next(self._seeds)) for _ in range(count + self._is_smooth)]
        held_out[count:] = [
            episode._replace(effort=1 - episode.effort, layout="course", shoving=0.0) for episode in held_out[count:]
        ]
        held_out = [episode._replace(seconds=VALIDATION_LENGTH * episode.seconds) for episode in held_out]
        old: list[EpisodeScore] = []
        for movement in map(self._search.decode, finalists):
            results = self._run([episode._replace(movement=movement) for episode in held_out] + held_out * (not old))
            new, old = results[: len(held_out)], old or results[len(held_out) :]
            before, after = self._value(old[:count]), self._value(new[:count])
            falls = [sum(result.fell for result in results) for results in (old, new)]
            gains = sum(self._value([a]) > self._value([b]) for a, b in zip(new[:count], old, strict=False))
            better = after > before + MARGIN * abs(before) and gains > count / 2
            steadier = falls[1] < falls[0] and after > before
            pairs = zip(new[count:], old[count:], strict=True)
            harmless = all(a.speed >= b.speed - SLACK * abs(b.speed) for a, b in pairs)
            if won := (better or steadier) and harmless and falls[1] <= falls[0]:
                break
        kept = movement if won else self._old_movement
        return TrainingResult(kept, won, before, after, falls[0], falls[1], self._trials, len(self.curve))

    def _episode(self, movement: Movement, seed: int) -> EpisodeSpec:
        element = self.config.element
        episode = EpisodeSpec(
            self._body, movement, self._scenario_for, element, self._layout, seed, self._effort, self._seconds
        )
        return episode._replace(shoving=SHOVING * self._for_steadiness, objective=self.objective)

    def _run_each(self, movements: list[Movement], repeats: int) -> list[list[EpisodeScore]]:
        """Run every movement on the same `repeats` new courses, and return the results for each movement."""
        seeds = [next(self._seeds) for _ in range(repeats)]
        results = self._run([self._episode(movement, seed) for seed in seeds for movement in movements])
        return [results[k :: len(movements)] for k in range(len(movements))]

    def _run(self, episodes: list[EpisodeSpec]) -> list[EpisodeScore]:
        self._trials += len(episodes)
        results = [result or EpisodeScore() for result in self._workers.map(score_episode, episodes)]
        self._simulated += sum(
            episode.seconds * max(result.lasted, 0.2) for episode, result in zip(episodes, results, strict=True)
        )
        return results

    def _value(self, results: Sequence[EpisodeScore]) -> float:
        if self._for_steadiness:  # Time upright under shoves, times levelness. Standing still scores 0.
            scores = [100 * min(m.lasted, m.speed / self._fair_pace) * (1 - m.lean / math.pi) for m in results]
            return float(np.mean(scores))
        thrifty = self.config.goal == "economy"
        return float(np.mean([result.speed * (1e3 / (result.power + 1e-30) if thrifty else 1) for result in results]))

    def _scores(self, results: list[list[EpisodeScore]]) -> Array:
        values = np.array(list(map(self._value, results)))
        fall = FALL * (not (self._for_steadiness or self.objective))
        scores: Array = values - fall * np.abs(values).max() * np.mean([[m.fell for m in own] for own in results], 1)
        return scores
