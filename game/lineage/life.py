"""A line being played: the player's animal in its world, from birth to mating or death. It needs no window."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from game.ecosystem import interventions, rates, recipes, world_file
from game.ecosystem.components import DEATHS, KILLED
from game.ecosystem.fright import startle
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.skipping import Outcome, Skip
from game.ecosystem.species import Strain
from game.lineage import line_file
from game.lineage.designs import card_of, cost_of_design, design_objections, founder_objections
from game.lineage.line_file import Generation, Line, Moment
from game.lineage.milestones import MILESTONES, Milestone, reached_by
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table
from oe.core.errors import InputError
from oe.physiology.faculties import faculties

WORLD, SWIMMER = "lineage", "minnow.creature"  # among the base mod's worlds
FOUNDERS, LITTER, SPREAD = 30, 10, 16.0  # The grown founders, the young of each brood, and metres.
ERUPTS_EVERY = 3  # generations
RUMBLES_AT, ERUPTS_AT = 15.0, 40.0  # seconds after a birth
PANIC, WIDE_BERTH = 8.0, 1.3  # For these last seconds, animals flee to this many times its radius.
ERUPTION_RADIUS, WIDEST_ERUPTION = 18.0, 25.0  # in the animal's size, and in metres


class News(NamedTuple):
    text: str
    is_good: bool


class Hazard(NamedTuple):
    """Where the ground is about to break open."""

    place: Array
    radius: float
    due: float


def stock_swimmer() -> Blueprint:
    return recipes.blueprint_of(recipes.Release(creature=SWIMMER, count=1))


class Life:
    def __init__(self, folder: Path, line: Line, sandbox: Sandbox, at_birth: Sandbox) -> None:
        """`at_birth` is the world as it was when this generation began."""
        self.folder, self.line, self.sandbox = folder, line, sandbox
        self.news: list[News] = []  # For the caller to show and clear.
        self.hazard: Hazard | None = None
        self._since = Skip(sandbox, since=at_birth)
        self._taken_over = 0.0 if line.now.has_mated else sandbox.time  # What its animal did earlier does not count.
        if line.species >= len(sandbox.registry.species) or sandbox.registry.species[line.species].founder.is_rooted:
            raise InputError(f"{folder / line_file.FILE_NAME}: its species is not in its world.")
        self._breed_true(line.body)

    @classmethod
    def found(cls, body: Blueprint, seed: int, job_queue: JobQueue | None = None, processes: int = 0) -> Self:
        """Start a line in a new world. Call `save` to keep it."""
        if reasons := founder_objections(card := card_of(body := castes.with_active(body))):
            raise InputError(" ".join(reasons))
        sandbox = recipes.start(recipes.recipes()[WORLD], False, seed, job_queue, processes)
        x, y, *_ = sandbox.crater.places["Reef" if faculties(card.systems).aquatic else "Meadow"]
        sandbox.release(body, FOUNDERS, x, y, SPREAD, varied=False)
        elder = sandbox.animals[-1]
        birth = Moment(world=1, animal=sandbox.hatch(int(elder["strain"]), LITTER, elder))
        line = Line(species=int(elder["species"]), generations=(Generation(body=body, birth=birth),), now=birth)
        return cls(line_file.new_folder(body.name), line, sandbox, sandbox)

    @classmethod
    def resume(cls, folder: Path, line: Line, job_queue: JobQueue | None = None, processes: int = 0) -> Self:
        now, birth = (line_file.world_path(folder, moment) for moment in (line.now, line.generations[-1].birth))
        sandbox = world_file.load(now, job_queue, processes)
        return cls(folder, line, sandbox, sandbox if now == birth else world_file.load(birth, job_queue))

    @property
    def animal(self) -> Table | None:
        """The player's, which may have just died. None once the line has ended."""
        row = self.sandbox.row_of(self.line.now.animal)
        return None if row is None else self.sandbox.animals[row]

    @property
    def kin(self) -> Table:
        """All of the species that are alive."""
        living = self.sandbox.living
        kin: Table = living[living["species"] == self.line.species]
        return kin

    @property
    def has_mated(self) -> bool:
        return self.line.now.has_mated

    @property
    def has_ended(self) -> bool:
        return not self.has_mated and self.animal is None

    def report(self) -> list[Outcome]:
        """How each species has fared since this generation was born. The player's is first."""
        return sorted(self._since.outcomes(), key=lambda outcome: outcome.species != self.line.species)

    def tick(self) -> None:
        if self.has_mated or self.has_ended:
            return
        self.sandbox.tick()
        self._run_volcano()
        if (animal := self.animal) is None or animal["death"]:
            self._pass_on(animal)
        elif self.sandbox.ticks % rates.THINK_EVERY == 0:
            for milestone in reached_by(self.sandbox, animal):
                self._reach(milestone)
            if self._mother() is not None:
                self._note(has_mated=True)

    def give_birth(self, body: Blueprint) -> None:
        """Begin the next generation, with this body. If it is refused, nothing has changed."""
        cost = cost_of_design(self.line.body, body := castes.with_active(body))
        if reasons := design_objections(self.line.body, card_of(body), cost):
            raise InputError(" ".join(reasons))
        if (mother := self._mother()) is None:
            raise InputError("There is no brood to be born into.")
        first = self.sandbox.hatch(self._breed_true(body), LITTER, mother)
        birth = self.line.now.changed(world=self._next_world, animal=first, has_mated=False)
        generation = Generation(body=body, spent=cost.total, birth=birth)
        self.line = self.line.changed(generations=(*self.line.generations, generation), now=birth, draft=None)
        self._since, self.hazard = Skip(self.sandbox), None

    def save(self) -> None:
        """Call this at each birth, and whenever else the present should be kept."""
        if self.sandbox.time > self._since.began or self.has_mated:
            self._note(world=self._next_world)
        *earlier, last = self.line.generations
        if not line_file.world_path(self.folder, last.birth).exists():  # It is new, or the disk was full at the time.
            last = last.changed(birth=self.line.now.changed(milestones=last.birth.milestones))
            self.line = self.line.changed(generations=(*earlier, last))
        line_file.save(self.folder, self.line, self.sandbox)

    @property
    def _next_world(self) -> int:
        return self.line.now.world + 1

    def _note(self, **changes: object) -> None:
        self.line = self.line.changed(now=self.line.now.changed(**changes))

    def _breed_true(self, body: Blueprint) -> int:
        """From now on, all the young of the species have this body. Returns its strain."""
        species, registry = self.line.species, self.sandbox.registry
        own = (strain for strain in registry.strains.values() if (strain.species, strain.blueprint) == (species, body))
        strain = next(own, None)
        number = strain.number if strain else registry.strain_like(Strain(number=0, species=species, blueprint=body))
        self.sandbox.designs[species] = number
        return number

    def _mother(self) -> Table | None:
        """The animal that carries the player's young, if any."""
        animals, own = self.sandbox.animals, self.line.now.animal
        is_parent = (animals["id"] == own) | (animals["sire"] == own)
        terms = rates.GESTATION_DAYS * self.sandbox.registry.body_types["day_length"][animals["body_type"]]
        rows = np.flatnonzero(is_parent & (animals["due"] - terms > self._taken_over) & (animals["death"] == 0))
        return animals[rows[0]] if len(rows) else None

    def _pass_on(self, dead: Table | None) -> None:
        """Go on as the relative with the newest body that is the best grown, and is not with young already."""
        kin, cause = self.kin, 0 if dead is None else int(dead["death"])
        how = "You were killed." if cause == KILLED else f"You died: {DEATHS[cause]}." if cause else "You died."
        self.sandbox.animals["driven"] = False
        if not len(kin):
            self._note(animal=0)
            self.news.append(News(f"{how} You were the last of your kind.", False))
            return
        is_newest = kin["strain"] == self.sandbox.designs[self.line.species]
        best = np.lexsort((-kin["age"], kin["stature"], kin["due"] == 0, is_newest))[-1]
        self._note(animal=int(kin["id"][best]))
        self._taken_over = self.sandbox.time + rates.TICK
        self.news.append(News(f"{how} You go on as a relative: there are {len(kin):,} left.", False))

    def _reach(self, milestone: Milestone) -> None:
        if milestone not in self.line.now.milestones:
            self._note(milestones=(*self.line.now.milestones, milestone))
            self.news.append(News(f"Milestone: {MILESTONES[milestone][0]}", True))

    def _run_volcano(self) -> None:
        sandbox, animal, age = self.sandbox, self.animal, self.sandbox.time - self._since.began
        if len(self.line.generations) % ERUPTS_EVERY or animal is None:
            return
        if self.hazard and sandbox.time >= self.hazard.due:
            hazard, self.hazard = self.hazard, None
            interventions.erupt(sandbox, hazard.place, hazard.radius)
            if (animal := self.animal) is not None and not animal["death"]:
                self._reach("eruption")
        elif self.hazard:
            if self.hazard.due - sandbox.time < PANIC:
                startle(sandbox.animals, self.hazard.place, WIDE_BERTH * self.hazard.radius)
        elif RUMBLES_AT <= age < ERUPTS_AT - rates.TICK:
            radius = min(ERUPTION_RADIUS * float(animal["size"]), WIDEST_ERUPTION)
            self.hazard = Hazard(animal["place"][:2].copy(), radius, sandbox.time + ERUPTS_AT - RUMBLES_AT)
            self.news.append(News("The ground is shaking. Get out of the ring!", False))
