"""The damage that creatures do each other in the arena. All of it comes from Bullet's contacts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from game.ecosystem import rates
from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.physiology.systems import OrganSystems
from oe.physiology.weapons import TOUGHNESS, weaponry_of
from oe.sim import Impact, ImpactFinder, LandscapeSimulation

KINDS = ("teeth", "claws", "horns", "mass")
SHARPNESS = {"claws": 6.0, "horns": 2.0, "mass": 0.5}  # The factor on a blow's energy.
WEAPON_REACH = {"claws": 1.5, "horns": 0.6}  # A contact is a weapon's within this many of its lengths from its tip.
JAW_REACH = 1.6  # A contact is a bite within this many head sizes of the mouth.
LEAST_SHOWN = 0.004  # A wound that takes less of the victim's health is not flashed on screen.
BITE_SECONDS = rates.BITE_DAYS * rates.DAY_SECONDS


class Wound(NamedTuple):
    striker: int
    victim: int
    kind: str
    joules: float
    share: float  # of what would kill the victim
    place: Array


class Damage:
    def __init__(self, simulation: LandscapeSimulation, bodies: Sequence[OrganSystems]) -> None:
        self._simulation, self._impact_finder = simulation, ImpactFinder(simulation)
        self._arms = list(map(weaponry_of, bodies))
        self._links, self._movers = simulation.world[LINKS], simulation.movers
        self._before = self._poses = self._links["pose"].copy()  # at the start of the last tick, and of this one
        self._bitten, self._impacts = [-math.inf] * len(bodies), list[Impact]()
        simulation.add_system("physics", self._watch)
        self.dealt: list[dict[str, float]] = [defaultdict(float) for _ in bodies]  # joules, by kind
        self.recent: list[tuple[float, Wound]] = []  # with their times, for show

    def wounds(self) -> list[Wound]:
        """Those that the contacts of the tick just ended would make."""
        impacts, self._impacts = self._impacts, []
        self._before, self._poses = self._poses, self._links["pose"].copy()
        return [hit for impact in impacts for side in (0, 1) if (hit := self._hit(impact, side))]

    def record(self, hit: Wound) -> None:
        time = self._simulation.time
        self.dealt[hit.striker][hit.kind] += hit.joules
        self.recent = [pair for pair in self.recent if time - pair[0] < 1] + [(time, hit)] * (hit.share > LEAST_SHOWN)

    def _watch(self) -> None:
        """A blow may land in any step of a tick."""
        self._impacts += self._impact_finder.since(self._before, self._poses, self._simulation.tick)

    def _hit(self, impact: Impact, side: int) -> Wound | None:
        """The wound that one side of a contact deals: a bite, or J v / 2 for the impulse J and that side's speed v."""
        link, time = impact.links[side], self._simulation.time
        striker, victim = (int(self._links["entity"][impact.links[k]]) for k in (side, 1 - side))
        mover, arms = self._movers.of(striker), self._arms[striker]
        first, tempo = int(mover.build["first_link"]), (mover.build["mass"] / rates.DAY_MASS) ** rates.DAY_SCALING
        rested = time - self._bitten[striker] > BITE_SECONDS * tempo
        ready = rested and mover.status["jaw"] > 0.5 and not mover.controls["limp"]
        if ready and arms.bite and self._gap(first + arms.head_link, arms.mouth, impact.place) < JAW_REACH * arms.head:
            kind, joules, self._bitten[striker] = "teeth", arms.bite, time
        else:
            armed = (w for w in arms.weapons if first + w.link == link and w.kind != "teeth")
            struck = (w.kind for w in armed if self._gap(link, w.tip, impact.place) < WEAPON_REACH[w.kind] * w.length)
            kind = next(struck, "mass")
            joules = SHARPNESS[kind] * impact.impulse * max(min(impact.closing[side], sum(impact.closing)), 0) / 2
        share = joules / (TOUGHNESS * float(self._movers.build["mass"][victim]))
        return Wound(striker, victim, kind, joules, share, impact.place) if joules else None

    def _gap(self, link: int, point: Array, place: Array) -> float:
        pose = self._links["pose"][link]
        return math.dist((point - self._links["centre"][link]) @ pose[:3, :3] + pose[3, :3], place)
