"""The damage that creatures do each other in the arena. All of it comes from Bullet's contacts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from game.ecosystem import rates
from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.physiology.systems import Systems
from oe.physiology.weapons import TOUGHNESS, arms_of
from oe.sim.contacts import Blow, Blows
from oe.sim.landscape import LandscapeSimulation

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
    def __init__(self, simulation: LandscapeSimulation, bodies: Sequence[Systems]) -> None:
        self._simulation, self._arms, self._blows = simulation, list(map(arms_of, bodies)), Blows(simulation)
        self._links, self._movers = simulation.world[LINKS], simulation.movers
        self._before, self._bitten = self._links["pose"].copy(), [-math.inf] * len(bodies)
        self.dealt: list[dict[str, float]] = [defaultdict(float) for _ in bodies]  # joules, by kind
        self.recent: list[tuple[float, Wound]] = []  # with their times, for show

    def step(self, seconds: float) -> list[Wound]:
        """Advance the simulation by one tick, and return the wounds that its contacts would make."""
        poses, hits = self._links["pose"].copy(), []
        for blow in self._watch(poses, seconds):
            hits += [hit for side in (0, 1) if (hit := self._hit(blow, side))]
        self._before = poses
        return hits

    def record(self, hit: Wound) -> None:
        time = self._simulation.time
        self.dealt[hit.striker][hit.kind] += hit.joules
        self.recent = [pair for pair in self.recent if time - pair[0] < 1] + [(time, hit)] * (hit.share > LEAST_SHOWN)

    def _watch(self, poses: Array, seconds: float) -> list[Blow]:
        """Step through a tick, and gather the contacts of every step."""
        blows, step = [], self._simulation.timestep
        for _ in range(round(seconds / step)):
            self._simulation.advance(step)
            blows += self._blows.since(self._before, poses, seconds)
        return blows

    def _hit(self, blow: Blow, side: int) -> Wound | None:
        """The wound that one side of a contact deals: a bite, or J v / 2 for the impulse J and that side's speed v."""
        link, time = blow.links[side], self._simulation.time
        striker, victim = (int(self._links["entity"][blow.links[k]]) for k in (side, 1 - side))
        mover, arms = self._movers.of(striker), self._arms[striker]
        first, tempo = int(mover.build["first_link"]), (mover.build["mass"] / rates.DAY_MASS) ** rates.DAY_SCALING
        ready = (
            mover.status["jaw"] > 0.5
            and not mover.controls["limp"]
            and time - self._bitten[striker] > BITE_SECONDS * tempo
        )
        if ready and arms.bite and self._gap(first + arms.head_link, arms.mouth, blow.place) < JAW_REACH * arms.head:
            kind, joules, self._bitten[striker] = "teeth", arms.bite, time
        else:
            armed = (w for w in arms.weapons if first + w.link == link and w.kind != "teeth")
            kind = next(
                (w.kind for w in armed if self._gap(link, w.tip, blow.place) < WEAPON_REACH[w.kind] * w.length), "mass"
            )
            joules = SHARPNESS[kind] * blow.impulse * max(min(blow.closing[side], sum(blow.closing)), 0) / 2
        share = joules / (TOUGHNESS * float(self._movers.build["mass"][victim]))
        return Wound(striker, victim, kind, joules, share, blow.place) if joules else None

    def _gap(self, link: int, point: Array, place: Array) -> float:
        pose = self._links["pose"][link]
        return math.dist((point - self._links["centre"][link]) @ pose[:3, :3] + pose[3, :3], place)
