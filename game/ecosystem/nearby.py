"""Which animals are near enough to the eye for Bullet to move them, and the hand-over each way."""

import math
from dataclasses import dataclass, field

import numpy as np

from game.ecosystem import rates
from game.ecosystem.species import Form, Stock
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.geometry.frames import unit
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.sim.keys import Keys
from oe.tasks.locomotion import CRUISE, IDLE, SPRINT
from oe.tasks.physics_pool import Cue, Entrance, Report
from oe.tasks.pool_processes import Troupes
from oe.tasks.steering import Orders

STAGES = np.array((0.4, 0.5, 0.63, 0.8, 1.0))  # The young are simulated at the nearest of these statures.
FARTHEST, LOYALTY = 30.0, 0.75  # in its own size. One that is already in Bullet counts as this much nearer.
ENTRANCES, DYING, BARRED = 2, 25, 100  # in one tick; and ticks that it stays after its death, or out after a blow-up
USUAL_SIZE = 1.0  # metres. A smaller body needs more steps, and takes more of the room.


@dataclass
class Watch:
    """What the window, or a benchmark, asks for."""

    eye: Array = field(default_factory=lambda: np.zeros(3))
    room: int = 0  # for this many bodies of the usual cost
    reach: float = FARTHEST
    chosen: int = 0  # An id that comes first.
    keys: Keys | None = None  # The player's, for that one.


class Nearby:
    def __init__(self, land: Landscape, helpers: int) -> None:
        self.watch, self._land, self._helpers = Watch(), land, helpers
        self.reports: dict[int, Report] = {}  # By id, for the last tick.
        self.scales: dict[int, float] = {}  # Of those that are in Bullet now.
        self.shown_scales: dict[int, float] = {}  # And of those reports.
        self._troupes: Troupes | None = None
        self._since: dict[int, int] = {}  # The tick at which one was first seen dead, or blew up.

    def finish(self, animals: Table) -> None:
        self.reports, self.shown_scales = self._troupes.finish() if self._troupes else {}, self.scales
        if not self.scales:
            return
        animals["near"] = False
        for number, report in self.reports.items():
            if (row := int(animals["id"].searchsorted(number))) < len(animals) and animals["id"][row] == number:
                follow(animals[row], report)

    def begin(self, animals: Table, stock: Stock, conditions: Conditions, tick: int) -> None:
        if not (self.watch.room or self.scales):
            return
        self._since = {k: then for k, then in self._since.items() if tick - then < BARRED}
        self._since |= {number: tick for number in self.scales if number not in self.reports}
        cues, scales, entrances = [], {}, 0
        for row in self._pick(animals, stock):
            animal = animals[row]
            number, entrance = int(animal["id"]), None
            staying, scale = number in self.reports, float(STAGES[np.abs(STAGES - animal["stature"]).argmin()])
            if animal["death"] and (not staying or tick - self._since.setdefault(number, tick) > DYING):
                continue
            if not staying or (scale != self.scales[number] and not animal["death"]):
                if number in self._since or (entrances := entrances + 1) > ENTRANCES:
                    continue
                entrance = self._entrance(animal, stock.forms[animal["form"]], scale)
            scales[number] = scale if entrance else self.scales[number]
            cues.append(Cue(number, orders_of(animal, self.watch.keys), entrance))
        self.scales, animals["near"] = scales, np.isin(animals["id"], list(scales))
        if cues or self._troupes:  # Those that have left must be told too.
            self._troupes = self._troupes or Troupes(self._land, self._helpers)
            self._troupes.begin(cues, rates.TICK, conditions)

    def start(self) -> None:
        """Start the helpers now, rather than when they are first needed."""
        self._troupes = self._troupes or Troupes(self._land, self._helpers)

    @property
    def is_awake(self) -> bool:
        """Whether the next tick would not have to wait for a helper to start."""
        return self._troupes is None or self._troupes.is_awake

    def clear(self, animals: Table) -> None:
        """Hand them all back to the far model."""
        if self._troupes:
            self._troupes.finish()
        self.scales, self.reports, animals["near"] = {}, {}, False

    def close(self) -> None:
        if self._troupes:
            self._troupes.close()
        self._troupes, self.scales = None, {}

    def _pick(self, animals: Table, stock: Stock) -> list[int]:
        watch, sizes = self.watch, stock.table["size"][animals["form"]]
        away = np.linalg.norm(animals["place"] - watch.eye, axis=1) / sizes * np.where(animals["near"], LOYALTY, 1)
        away[(animals["death"] > 0) & ~animals["near"]], away[animals["id"] == watch.chosen] = np.inf, 0
        rows = np.flatnonzero(away < watch.reach)
        rows = rows[away[rows].argsort()][: watch.room]
        costs = np.maximum((USUAL_SIZE / sizes[rows]) ** 0.9, 1)
        return [*rows[costs.cumsum() - costs < watch.room].tolist()]

    def _entrance(self, animal: Table, form: Form, scale: float) -> Entrance:
        gait = form.reel.gaits[animal["way"]][int(gait_of(animal[None], form.row)[0].round())]
        frame = gait.frames[round(animal["phase"] * len(gait.frames)) % len(gait.frames)]
        attitude = attitudes(animal["place"][None], animal["heading"][None], animal[None], form.row, self._land.ground)[
            0
        ]
        return Entrance(
            form.body, scale, int(animal["way"]), frame, animal["place"].copy(), float(animal["heading"]), attitude
        )


def orders_of(animal: Table, keys: Keys | None) -> Orders:
    x, y, z = animal["aim"].tolist()
    throttle, effort, aloft, bite = (float(animal[name]) for name in ("throttle", "effort", "aloft", "biting"))
    return Orders(
        (x, y, z), throttle, effort, bool(aloft), bite, bool(animal["death"]), keys if animal["driven"] else None
    )


def follow(animal: Table, report: Report) -> None:
    """Bring its row up to what Bullet has done."""
    animal["was"], animal["near"] = (*animal["place"].tolist(), animal["heading"]), True
    animal["place"], animal["speed"], animal["power"] = report.centres[-1], report.speed, report.power
    animal["heading"] += math.remainder(report.headings[-1] - animal["heading"], math.tau)
    animal["way"], animal["phase"], animal["pitch"] = report.way, report.phase, 0


def gait_of(animals: Table, form: Table) -> Array:
    """From IDLE through CRUISE to SPRINT, by their speeds. `form` is the one row that they all have."""
    cruising, sprinting = form["speeds"][0, animals["way"]].T * np.sqrt(animals["stature"]) + 1e-9
    speeds = np.abs(animals["speed"])
    hurry = ((speeds - cruising) / (sprinting - cruising + 1e-9)).clip(0, 1) * (sprinting > cruising)
    return np.asarray(IDLE + (CRUISE - IDLE) * np.minimum(speeds / cruising, 1) + (SPRINT - CRUISE) * hurry)


def attitudes(places: Array, headings: Array, animals: Table, form: Table, ground: Heightfield) -> Array:
    """(n, 3, 3). On land a body leans with the slope if it has the legs to, and otherwise it points along its way."""
    ahead, right = (
        np.column_stack([-np.sin(turn), np.cos(turn), 0 * turn]) for turn in (headings, headings - np.pi / 2)
    )
    ahead[:, 2] = np.tan(animals["pitch"])
    leaning = (animals["way"] == LAND) & (form["leans"][0] | (animals["death"] > 0))
    for way in (ahead, right) if leaning.any() else ():
        step = way[:, :2] * animals["size"][:, None] / 4
        rise = ground.height_at(*(places[:, :2] + step).T) - ground.height_at(*(places[:, :2] - step).T)
        way[:, 2] = np.where(leaning, rise / animals["size"] * 2, way[:, 2])
    up = unit(np.cross(right, ahead := unit(ahead)))
    return np.stack([np.cross(ahead, up), ahead, up], axis=2)
