"""A generation as a race with a lane for each offspring, and the choice of which generation is played. No window."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from oe.core.arrays import Array
from oe.editor.breeding.racers import Racer, breed_and_record
from oe.search.evolution.evaluation import BreedingJob, ScoredOffspring
from oe.search.evolution.goals import Goal
from oe.search.evolution.recording import Recording
from oe.search.workers import Workers

SHORTEST, LONGEST = 2.5, 14.0  # seconds of playback. A trial between them is played at its true speed.
FINISH_PAUSE = 1.5  # seconds


@dataclass(eq=False)
class Race:
    """The run's thread fills in `lanes` while the window reads them."""

    generation: int
    goal: Goal
    unit: str  # of its scores
    first_number: int  # of the offspring in the first lane
    to_beat: float  # The champion's score on the same course.
    lanes: list[Racer | None]  # None until its result arrives.

    @property
    def judged(self) -> int:
        return sum(racer is not None for racer in self.lanes)

    @property
    def is_complete(self) -> bool:
        return self.judged == len(self.lanes)

    @property
    def recordings(self) -> list[Recording]:
        return [racer.replay.recording for racer in self.lanes if racer and racer.replay]

    @property
    def body_size(self) -> float:
        """The median size of the racers so far, in metres."""
        return statistics.median([racer.replay.size for racer in self.lanes if racer and racer.replay] or [1.0])

    @property
    def leader(self) -> int | None:
        """The lane with the best score so far, unless none has scored."""
        scores = [racer.offspring.scores.first_score if racer and racer.offspring else 0.0 for racer in self.lanes]
        return scores.index(max(scores)) if max(scores) > 0 else None

    @property
    def seconds(self) -> float:
        """How long it takes to play."""
        true_seconds = max((r.full_length * r.frame_seconds for r in self.recordings), default=0.0)
        return min(max(true_seconds, SHORTEST), LONGEST)

    def gains(self, recording: Recording) -> Array:
        """The metres that this goal's racers have gained at each frame: upwards for a climb or a jump."""
        return recording.rise if self.goal in ("climb", "jump") else recording.progress


class Races:
    """Judges a run's generations on its thread, and keeps the latest two for the window."""

    def __init__(self) -> None:
        self.finished: Race | None = None
        self.under_way: Race | None = None

    def judge(self, workers: Workers, jobs: Sequence[BreedingJob]) -> list[ScoredOffspring | None]:
        first, config = jobs[0], jobs[0].setup.config
        race = Race(
            generation=jobs[-1].number // config.population,
            goal=config.goal,
            unit=config.unit,
            first_number=first.number,
            to_beat=first.champion.first_score,
            lanes=[None] * len(jobs),
        )
        self.under_way, workers.on_result = race, race.lanes.__setitem__
        try:
            racers = [racer or Racer(None) for racer in workers.map(breed_and_record, jobs)]
            race.lanes[:], self.finished = racers, race
        finally:
            self.under_way = None
        return [racer.offspring for racer in racers]


class Playback:
    """Plays each race to its end. Generations that are judged faster than they can be watched are skipped."""

    def __init__(self) -> None:
        self.race: Race | None = None
        self._time, self._began_complete = 0.0, False

    def frame_of(self, recording: Recording) -> int:
        """The frame to show now. A racer that fell stays at its last one."""
        assert self.race
        return min(int(self._time / self.race.seconds * recording.full_length), len(recording.poses) - 1)

    def tick(self, seconds: float, races: Races) -> None:
        race, under_way, finished = self.race, races.under_way, races.finished
        if race and race.judged:
            self._time += seconds
        was_stopped = race is not None and not race.is_complete and race not in (finished, under_way)
        if race and not was_stopped and self._time < race.seconds + FINISH_PAUSE:
            return
        seen_whole = race is finished and self._began_complete
        self.race = under_way if under_way and (seen_whole or not finished) else finished
        self._time, self._began_complete = 0.0, bool(self.race and self.race.is_complete)
