"""Recording a body's gestures in Bullet, and measuring how low and how high it really reaches."""

import math
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import AXES, LINKS
from oe.body.rig import carried_links
from oe.control.gesture import rhythms
from oe.control.gesture.fitting import enliven, planned_reach
from oe.control.gesture.kinds import BROWSING, CALLING, DISPLAYING, GRAZING, NO_GESTURE, SLEEPING
from oe.control.gesture.measures import BITE, HOVER
from oe.control.gesture.tables import BENDS, GESTURERS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.tasks.episode import Episode

Frame = TypeVar("Frame")
PATH_FRAMES = 7
# In beats of sqrt(h / g).
SAMPLING, SETTLING, POSING, SWAYING, LONGEST_PATH = 0.4, 1.6, 2.4, 1.2, 12.0
STILL_FOR = 3  # samples, after which a path has ended
STILL = 0.012  # It is still while its mouth and its middle move less than this in a sample, in hip heights.
FROZEN = 1e9  # A moment this long stops the rhythms, so that a pose can be held.
TOO_HIGH = 100.0  # Food that nothing reaches, in hip heights.


class Path(NamedTuple, Generic[Frame]):
    """The way from standing into a pose."""

    frames: tuple[Frame, ...]  # PATH_FRAMES of them, evenly spaced by the height of the mouth or else in time
    seconds: float


class RecordedGestures(NamedTuple, Generic[Frame]):
    stooping: Path[Frame]
    stretching: Path[Frame]
    lying: Path[Frame]
    turned: tuple[Frame, Frame]  # With its head, its tail and its weight to its left, and to its right.
    gaze: float  # radians: how far the head is turned in those
    calling: Frame
    displaying: tuple[Frame, Frame]  # Swaying to its left, and to its right.
    # In metres: the heights over the ground of the lowest food that it reaches, that at its mouth, and the highest.
    bites: tuple[float, float, float]
    mouth_ahead: float  # How far ahead of its centre it bites, at the least.
    moment: float  # seconds
    in_neck: Array  # For each link: whether turning the head moves it,
    in_tail: Array  # and whether flicking the tail does.
    holder: tuple[int, Array, float]  # The bone that holds a mouthful, the point on it at rest, and the mouth's radius.


class _Sample(NamedTuple, Generic[Frame]):
    frame: Frame
    lowest: float
    highest: float
    ahead: float
    centre_height: float


def skeletal_reach(world: World, blueprint: Blueprint) -> float:
    """How high a rigged body's skeleton lets it bite, with no trial, or 0 if it has no legs. It is left enlivened."""
    return planned_reach(enliven(world, blueprint))


class GestureRecorder(Generic[Frame]):
    """Runs one enlivened body, which stands on the level and faces +Y. It is left standing."""

    def __init__(self, episode: Episode, frame: Callable[[], Frame]) -> None:
        self._episode, self._frame, self._mover = episode, frame, episode.mover
        self._own, self._creature = episode.simulation.world[GESTURERS][0], episode.simulation.creatures[0]
        self._height = float(self._mover.build["hip_height"])
        self._beat, self._own["fidgets"] = math.sqrt(self._height / EARTH_GRAVITY), False
        episode.coast(SETTLING * self._beat)
        self._standing = self._creature.get_state()

    def record(self) -> RecordedGestures[Frame]:
        own, world, spare = self._own, self._episode.simulation.world, (BITE - HOVER) * self._height
        down, up = self._path(GRAZING, 0.0), self._path(BROWSING, TOO_HIGH * self._height)
        lying = self._path(SLEEPING, 0.0)
        lowest, highest = min(sample.lowest for sample in down), max(sample.highest for sample in up)
        usual = (down[0].lowest + down[0].highest) / 2
        bites = (0.0 if lowest < BITE * self._height else lowest - spare, usual, max(highest + spare, usual))
        turned = self._turned(1), self._turned(-1)
        gaze = max(-float(own["gaze"][0]), 0.1)
        calling, displaying = self._showing()
        bends, carried = world[BENDS], carried_links(world)[world[AXES]["link"][world[BENDS]["axis"]]]
        picks = own["picker"] != NO_ROW
        return RecordedGestures(
            stooping=self._spaced(down, [-sample.lowest for sample in down]),
            stretching=self._spaced(up, [sample.highest for sample in up]),
            lying=self._spaced(lying, list(range(len(lying)))),
            turned=turned,
            gaze=gaze,
            calling=calling,
            displaying=displaying,
            bites=bites,
            mouth_ahead=min(down[0].ahead, down[-1].ahead),
            moment=float(own["moment"]),
            in_neck=carried[bends["looking"][:, 0] != 0].any(0),
            in_tail=carried[bends["flicked"] != 0].any(0),
            holder=(
                int(world[LINKS]["bone"][own["picker" if picks else "head"]]),
                own["picker_tip" if picks else "lips"].copy(),
                float(own["muzzle_radius"]),
            ),
        )

    def _sample(self) -> _Sample[Frame]:
        own, centre = self._own, self._mover.now["centre"]
        lowest, highest = own["reached"].tolist()
        return _Sample(self._frame(), lowest, highest, float(own["morsel"][1] - centre[1]), float(centre[2]))

    def _path(self, gesture: int, food_height: float) -> list[_Sample[Frame]]:
        """Samples until it is still or at its food. A reach that ends in a fall counts only as far as it was steady."""
        own, samples, still = self._own, [self._sample()], 0
        own["gesture"], own["food_height"] = gesture, food_height
        while still < STILL_FOR and len(samples) * SAMPLING < LONGEST_PATH and own["feeding_time"] < rhythms.CHEW:
            self._episode.coast(SAMPLING * self._beat)
            if gesture != SLEEPING and self._mover.status["fallen"]:
                samples = samples[: len(samples) // 2 + 1]
                break
            samples.append(self._sample())
            moved = np.abs(np.subtract(samples[-1][1:], samples[-2][1:])).max() / self._height
            under_way = 0 < own["lying"] < 1 or (0 < own["folding"] < 1) or len(samples) <= STILL_FOR
            still = still + 1 if moved < STILL and not under_way else 0
        self._creature.set_state(self._standing)
        return samples[: len(samples) - max(still - 1, 0)]

    def _spaced(self, samples: list[_Sample[Frame]], progress: list[float]) -> Path[Frame]:
        reached = np.maximum.accumulate(progress)
        wanted = np.linspace(reached[0], reached[-1], PATH_FRAMES)
        rows = np.abs(reached - wanted[:, None]).argmin(1)
        return Path(tuple(samples[row].frame for row in rows), max(rows[-1], 1) * SAMPLING * self._beat)

    def _turned(self, side: int) -> Frame:
        """The clock is stopped at a time when its fidgets all go to one side."""
        own, times = self._own, np.linspace(1, 200, 4000)
        own["clock"] = times[(side * (rhythms.flick(times) - rhythms.shift(times))).argmax()]
        own["moment"], own["fidgets"], own["attending"] = FROZEN, True, True
        own["attention"] = own["mouth"] + np.array((-side * TOO_HIGH * self._height, 0, 0))
        self._episode.coast((POSING if side > 0 else POSING + SWAYING) * self._beat)
        return self._frame()

    def _showing(self) -> tuple[Frame, tuple[Frame, Frame]]:
        own, frames = self._own, []
        self._creature.set_state(self._standing)
        own["moment"] = FROZEN
        poses = (CALLING, 0.0, POSING), (DISPLAYING, rhythms.SWAY / 4, POSING), (DISPLAYING, -rhythms.SWAY / 4, SWAYING)
        for gesture, time, beats in poses:
            own["gesture"], own["shown"], own["shown_time"] = gesture, gesture, time
            self._episode.coast(beats * self._beat)
            frames.append(self._frame())
        self._creature.set_state(self._standing)
        own["gesture"] = NO_GESTURE
        return frames[0], (frames[1], frames[2])
