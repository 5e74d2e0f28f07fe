"""A challenge laid out in its crater: the land with its props, the start, and where each gate is."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.challenges.definition import Challenge
from game.challenges.loading import ChallengeFile
from game.challenges.scenery import with_props
from game.crater.crater import Crater, load_crater
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.habitat.landscape import Landscape
from oe.sim import Placement

JITTER, TURN_JITTER = 0.15, 0.04  # A seed moves the start by up to these metres and radians.
BURIED = 0.01  # metres
FLOATING = 0.3  # A body that starts on the water has its middle this far under, in its standing height.


class Course(NamedTuple):
    challenge: Challenge
    crater: Crater
    land: Landscape
    gates: Array  # (n, 3): their middles. One with no height of its own is on the surface.
    home: Array  # The start, on the surface.
    on_deck: bool

    def start(self, stand_height: float, seed: int) -> Placement:
        """Seed 0 is the start itself."""
        place, level = self.challenge.place, self.challenge.conditions.water_level
        east, north, turn = (np.random.default_rng(seed).uniform(-1, 1, 3) * bool(seed)).tolist()
        afloat = self.home[2] <= level and self.land.ground.height_at(place.x, place.y) < level - stand_height
        z = (
            float(self.home[2]) + place.z
            if place.z is not None
            else level - FLOATING * stand_height
            if afloat
            else None
        )
        heading = -math.radians(place.heading) + TURN_JITTER * turn
        return Placement(place.x + JITTER * east, place.y + JITTER * north, heading, z=z, on_top=self.on_deck)

    def leg(self, index: int) -> tuple[Array, Array]:
        """Where the way to a gate begins and ends. After the last gate comes the first again."""
        return self.gates[(index - 1) % len(self.gates)] if index else self.home, self.gates[index % len(self.gates)]

    @property
    def length(self) -> float:
        return sum(math.dist(*self.leg(k)) for k in range(len(self.gates)))


@lru_cache(maxsize=2)
def lay_course(file: ChallengeFile) -> Course:
    challenge, crater = file.challenge, load_crater(file.challenge.place.crater)
    land = with_props(crater.land, challenge.props, file.meshes)

    def is_decked(x: float, y: float) -> bool:
        return bool(land.tops.height_at(x, y) > crater.land.tops.height_at(x, y))

    def on_surface(x: float, y: float) -> tuple[float, float, float]:
        floor = (land.tops if is_decked(x, y) else land.ground).height_at(x, y)
        return x, y, max(float(floor), challenge.conditions.water_level)

    gates = np.array([np.add(on_surface(gate.x, gate.y), (0, 0, gate.z or 0)) for gate in challenge.gates])
    x, y = challenge.place.x, challenge.place.y
    return Course(challenge, crater, land, gates, np.array(on_surface(x, y)), is_decked(x, y))


def check_course(file: ChallengeFile) -> None:
    """Read all that a challenge names, and refuse one that could never be played."""
    course, challenge, _ = lay_course(file), file.challenge, file.rival
    start = course.home + (0, 0, challenge.place.z or 0)
    for name, (x, y, z) in {"place": start, **{f"gates[{k}]": gate for k, gate in enumerate(course.gates)}}.items():
        if (depth := float(course.land.ground.height_at(x, y)) - z) > BURIED:
            raise InputError(f"{file.path}: at {name}: it is {depth:.1f} m under the ground.")
