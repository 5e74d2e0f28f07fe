"""Scoring a try as it goes, and ending it when a rule is broken."""

import math

from game.challenges.course import Course
from oe.body.components import BONES, LINKS, ORGANS
from oe.control.components import CRAWLING, FLYING, GRIPPING, SWIMMING, WALKING
from oe.core.arrays import Array
from oe.physiology.components import DEATHS, POISONED
from oe.sim import LandscapeSimulation, Tow, gesturer_of

MODES = {"land": (WALKING, CRAWLING, GRIPPING), "water": (SWIMMING,), "air": (FLYING,)}
STRAYED = {"land": "It left the land.", "water": "It left the water.", "air": "It came down."}
GRACE = 1.5  # The seconds for which it may be out of its element, as in a leap.
OVER_A_GATE = 3.0  # A gate on the surface is passed up to its radius and this many standing heights above it.
OUT_OF_TIME = "Time ran out."


class Judge:
    def __init__(self, course: Course, simulation: LandscapeSimulation, mouth: int | None, tow: Tow | None) -> None:
        """It judges the simulation's first creature. `mouth` is the row of its organs that is its mouth, if any."""
        self._course, self._challenge, self._simulation = course, course.challenge, simulation
        self._mouth, self._tow, self.mover = mouth, tow, simulation.movers.of(0)
        self.passed = 0  # How many gates it has passed, in all laps.
        self.progress = 0.0  # The most metres that it has gained along the gates.
        self.height = 0.0  # The greatest that has counted.
        self.is_over, self.ending, self.seconds = False, "", 0.0  # There is no `ending` if the job was finished.
        self._done, self._strayed, self._first_height = 0.0, 0.0, float(self.mover.now["centre"][2])
        self._before = self._place.copy()
        self._lead = self._gained()  # A stone starts behind the line.

    @property
    def score(self) -> float | None:
        """To a hundredth, as it is shown. A race has none until it is finished."""
        gates = self._challenge.gates
        score = {
            "race": self.seconds if self.passed == len(gates) else None,
            "distance": self.progress,
            "stages": max((gate.worth for gate in gates[: self.passed]), default=0.0),
            "height": self.height,
            "endure": self.seconds,
        }[self._challenge.goal]
        return None if score is None else round(score, 2)

    def watch(self) -> None:
        if self.is_over:
            return
        challenge, before = self._challenge, self.seconds
        self.seconds = min(self._simulation.time, challenge.seconds)
        if challenge.goal == "height":
            self._measure_height()
        elif self._is_at_gate():
            self._done += math.dist(*self._course.leg(self.passed))
            self.passed += 1
        self._before = self._place.copy()
        if challenge.goal in ("race", "stages") and self.passed == len(challenge.gates):
            self.end("")
        elif breach := self._breach(self.seconds - before):
            self.end(breach)
        elif self.seconds >= challenge.seconds:
            self.end(OUT_OF_TIME if challenge.goal in ("race", "stages") else "")
        self.progress = max(self.progress, self._gained() - self._lead)

    def end(self, ending: str) -> None:
        if not self.is_over:
            self.is_over, self.ending = True, ending

    @property
    def _place(self) -> Array:
        """Of what must pass the gates: the load if there is one, or else the body."""
        place: Array = self._tow.place if self._tow else self.mover.now["centre"]
        return place

    def _gained(self) -> float:
        start, end = self._course.leg(self.passed)
        axes = 2 if self._challenge.gates[self.passed % len(self._challenge.gates)].z is None else 3
        return self._done + math.dist(start[:axes], end[:axes]) - math.dist(self._place[:axes], end[:axes])

    def _is_at_gate(self) -> bool:
        """Whether the way that it has gone since the last look came within the next gate."""
        index = self.passed % len(self._challenge.gates)
        gate, middle, moved = self._challenge.gates[index], self._course.gates[index], self._place - self._before
        along = min(max((middle - self._before) @ moved / (moved @ moved + 1e-30), 0.0), 1.0)
        x, y, z = (self._before + along * moved - middle).tolist()
        if gate.z is not None:
            return math.hypot(x, y, z) < gate.radius
        lowest = 0.0 if self._course.on_deck else -gate.radius
        highest = gate.radius + OVER_A_GATE * float(self.mover.build["stand_height"])
        return math.hypot(x, y) < gate.radius and lowest < z < highest

    def _measure_height(self) -> None:
        middle, radius = self._course.gates[0], self._challenge.gates[0].radius
        for place in self._mouths() if self._challenge.by_mouth else [self._place]:
            if math.dist(place[:2], middle[:2]) < radius:
                base = middle[2] if self._challenge.by_mouth else self._first_height
                self.height = max(self.height, float(place[2] - base))

    def _mouths(self) -> list[Array]:
        """Where its mouth is, and where any hand or trunk that feeds it holds a mouthful."""
        world, own = self._simulation.world, gesturer_of(self._simulation.world, 0)
        if self._mouth is None:
            return []
        organ = world[ORGANS][self._mouth]
        link = world[LINKS][world[BONES]["link"][organ["bone"]]]
        mouth = (organ["start"] - link["centre"]) @ link["pose"][:3, :3] + link["pose"][3, :3]
        return [mouth] if own is None or not own["clock"] else [mouth, own["morsel"]]

    def _breach(self, seconds: float) -> str:
        rules, mover, home = self._challenge.rules, self.mover, self._course.home
        if death := int(self._simulation.vitals["death"][0]):
            return f"It {'was ' * (death == POISONED)}{DEATHS[death]}."
        is_astray = rules.stay != "anywhere" and mover.status["mode"] not in MODES[rules.stay]
        self._strayed, (x, y, z) = (self._strayed + seconds) * is_astray, mover.now["centre"].tolist()
        breaches = {
            STRAYED.get(rules.stay, ""): self._strayed > GRACE,
            "It fell into the gap.": self._course.on_deck and z < home[2],
            "It went out of the ring.": 0 < rules.ring < math.dist((x, y), home[:2]),
            "It was brought down.": rules.on_its_feet and mover.status["fallen"],
            "It used up its ration.": 0 < rules.ration < mover.energy["work"] / mover.build["mass"],
            "It left the crater.": max(abs(x), abs(y)) > self._course.land.ground.half_width,
            "It hit the ground too hard.": mover.now["height"] < -mover.build["size"],
        }
        return next((sentence for sentence, applies in breaches.items() if applies), "")
