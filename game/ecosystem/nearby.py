"""Which animals are near enough to the eye for Bullet to move them, and the hand-over each way."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from game.ecosystem import rates
from game.ecosystem.body_types import BodyType
from game.ecosystem.gesture_orders import gesture_frame, gesture_orders
from game.ecosystem.room import fixtures_near
from game.ecosystem.species import SpeciesRegistry
from game.ecosystem.wounds import apply_wounds, with_foe
from oe.body.sizing import LARGEST, SMALLEST
from oe.control.gesture.kinds import BROWSING, GRAZING
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.geometry.frames import unit
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import Conditions
from oe.habitat.landscape import Landscape
from oe.sim import Keys
from oe.tasks.locomotion import CRUISE, SPRINT
from oe.tasks.physics_pool import PoolCommand, PoolEntry
from oe.tasks.pool_processes import ParallelPhysicsPool
from oe.tasks.shared_simulation import PoolReport
from oe.tasks.steering import Orders

RIG_SCALES = np.array((0.32, 0.4, 0.5, 0.63, 0.8, 1.0, 1.25, 1.6, 2.0))  # An animal is simulated at the nearest.
FARTHEST = 30.0  # from the eye, in body sizes
HYSTERESIS = 0.75  # The distance of an animal that is already in Bullet is multiplied by this.
BLENDED = 0.25  # Two gaits on foot are blended over this share of the speeds between them.
MOST_ENTRIES = 2  # in one tick
DYING_TICKS, BARRED_TICKS = 25, 100  # How long an animal stays in Bullet after its death, and out after a blow-up.
USUAL_SIZE, COST_SCALING = 1.0, 0.9  # A body under this many metres needs more steps, by this power of its smallness.


@dataclass
class Focus:
    """Where the eye is, and how many animals round it Bullet should move."""

    eye: Array = field(default_factory=lambda: np.zeros(3))
    room: int = 0  # for this many bodies of the usual cost
    reach: float = FARTHEST
    chosen: int = 0  # The id of an animal that comes before all others.
    keys: Keys | None = None  # The player's, for that animal.


class Rig(NamedTuple):
    """What stands for an animal in Bullet: its body type, at one of RIG_SCALES."""

    body_type: BodyType
    scale: float

    @staticmethod
    def of(animal: Table, body_type: BodyType) -> "Rig":
        sizes = RIG_SCALES * body_type.row["size"][0]
        scales = RIG_SCALES[((sizes > SMALLEST) & (sizes < LARGEST)) | (RIG_SCALES == 1)]
        return Rig(body_type, float(scales[np.abs(scales - animal["scale"]).argmin()]))

    def is_like(self, other: "Rig") -> bool:
        return self.scale == other.scale and self.body_type.blueprint == other.body_type.blueprint


class NearAnimals:
    def __init__(self, land: Landscape, processes: int) -> None:
        self.focus, self._land, self._processes = Focus(), land, processes
        self.reports: dict[int, PoolReport] = {}  # By id, for the last tick.
        self.rigs: dict[int, Rig] = {}  # By id: those that are in Bullet now.
        self.shown_rigs: dict[int, Rig] = {}  # Those that `reports` came from.
        self._pool: ParallelPhysicsPool | None = None
        self._since: dict[int, int] = {}  # By id: the tick at which an animal was first seen dead, or blew up.

    def finish(self, animals: Table, body_types: Table) -> None:
        """Wait for the tick that `begin` started, and copy its results into the animals' rows."""
        self.reports, self.shown_rigs = self._pool.finish() if self._pool else {}, self.rigs
        if not self.rigs:
            return
        animals["near"] = animals["seized"] = False
        for number, report in self.reports.items():
            if (row := int(animals["id"].searchsorted(number))) < len(animals) and animals["id"][row] == number:
                _apply_report(animals[row], report)
                apply_wounds(animals, body_types, row, report, self.rigs[number].scale)

    def begin(
        self, animals: Table, plants: Table, registry: SpeciesRegistry, conditions: Conditions, tick: int
    ) -> None:
        """Choose the animals for Bullet, and start simulating their next tick."""
        if not (self.focus.room or self.rigs):
            return
        self._since = {k: then for k, then in self._since.items() if tick - then < BARRED_TICKS}
        self._since |= {number: tick for number in self.rigs if number not in self.reports}
        commands, rigs, entrances = [], {}, 0
        for row in self._pick(animals, registry):
            animal = animals[row]
            number, entry = int(animal["id"]), None
            staying, rig = number in self.reports, Rig.of(animal, registry.bodies[animal["body_type"]])
            if animal["death"] and (not staying or tick - self._since.setdefault(number, tick) > DYING_TICKS):
                continue
            if not staying or not (rig.is_like(self.rigs[number]) or animal["death"]):
                if number in self._since or (entrances := entrances + 1) > MOST_ENTRIES:
                    continue
                entry = self._entry(animal, *rig)
            rigs[number] = rig if entry else self.rigs[number]
            orders = with_foe(orders_of(animal, self.focus.keys), animals, row)
            if not animal["driven"]:  # It runs no harder than its body could in its trials without falling.
                sprint = rigs[number].body_type.profile.gaits[animal["element"]][SPRINT]
                orders = orders._replace(effort=min(orders.effort, sprint.effort))
            commands.append(PoolCommand(number, orders, float(animal["size"]), entry))
        self.rigs, animals["near"] = rigs, np.isin(animals["id"], list(rigs))
        if commands or self._pool:  # Those that have left must be told too.
            self._pool = self._pool or ParallelPhysicsPool(self._land, self._processes)
            self._pool.begin(
                commands, rates.TICK, conditions, fixtures_near(animals, plants, registry, self._land.ground)
            )

    def start(self) -> None:
        """Start the worker processes now, rather than when they are first needed."""
        self._pool = self._pool or ParallelPhysicsPool(self._land, self._processes)

    @property
    def is_awake(self) -> bool:
        """Whether the next tick would not have to wait for a worker to start."""
        return self._pool is None or self._pool.is_awake

    def clear(self, animals: Table) -> None:
        """Hand every animal back to the far model."""
        if self._pool:
            self._pool.finish()
        self.rigs, self.reports, animals["near"], animals["seized"] = {}, {}, False, False

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool, self.rigs = None, {}

    def _pick(self, animals: Table, registry: SpeciesRegistry) -> list[int]:
        focus, sizes = self.focus, registry.body_types["size"][animals["body_type"]]
        away = np.linalg.norm(animals["place"] - focus.eye, axis=1) / sizes * np.where(animals["near"], HYSTERESIS, 1)
        away[(animals["death"] > 0) & ~animals["near"]], away[animals["id"] == focus.chosen] = np.inf, 0
        rows = np.flatnonzero(away < focus.reach)
        rows = rows[away[rows].argsort()][: focus.room]
        costs = np.maximum((USUAL_SIZE / sizes[rows]) ** COST_SCALING, 1)
        if self._pool and len(rows):  # All of a group take the steps that its smallest needs.
            groups = np.array([self._pool.groups.get(number, -number) for number in animals["id"][rows].tolist()])
            costs = (costs * (groups[:, None] == groups)).max(1)
        return [*rows[costs.cumsum() - costs < focus.room].tolist()]

    def _entry(self, animal: Table, body_type: BodyType, scale: float) -> PoolEntry:
        gait = body_type.profile.gaits[animal["element"]][int(pace_of(animal[None], body_type.row)[0].round())]
        frame = gait.frames[round(animal["phase"] * len(gait.frames)) % len(gait.frames)]
        frame = gesture_frame(animal, body_type.profile) or frame
        place, heading = animal["place"].copy(), animal["heading"]
        attitude = attitudes(place[None], heading[None], animal[None], body_type.row, self._land.ground)[0]
        return PoolEntry(body_type.blueprint, scale, int(animal["element"]), frame, place, float(heading), attitude)


def orders_of(animal: Table, keys: Keys | None) -> Orders:
    x, y, z = animal["aim"].tolist()
    throttle, effort, aloft, bite = (float(animal[name]) for name in ("throttle", "effort", "aloft", "biting"))
    own_keys = keys if animal["driven"] else None
    gestures = gesture_orders(animal)
    bite *= gestures.gesture not in (GRAZING, BROWSING)  # Its chewing works its jaws.
    return Orders((x, y, z), throttle, effort, bool(aloft), bite, bool(animal["death"]), own_keys, gestures=gestures)


def _apply_report(animal: Table, report: PoolReport) -> None:
    """Copy Bullet's report into an animal's row."""
    animal["previous"], animal["near"] = (*animal["place"].tolist(), animal["heading"]), True
    animal["place"], animal["speed"], animal["power"] = report.centres[-1], report.speed, report.power
    animal["heading"] += math.remainder(report.headings[-1] - animal["heading"], math.tau)
    animal["element"], animal["phase"], animal["pitch"] = report.way, report.phase, 0


def pace_of(animals: Table, body_type: Table) -> Array:
    """Each animal's pace, from IDLE through to SPRINT, by its speed. All are of the one row `body_type`."""
    paces = animals["adult_speeds"][np.arange(len(animals)), animals["element"]] * np.sqrt(animals["stature"])[:, None]
    gains = np.diff(paces, prepend=0)
    shares = ((np.abs(animals["speed"])[:, None] - paces + gains) / (gains + 1e-9)).clip(0, 1) * (gains > 0)
    # The feet of two gaits are out of step, so an even blend of the two would hardly move them.
    on_foot = (animals["element"] == LAND) & body_type["legged"][0]
    shares[on_foot, CRUISE:] = ((shares[on_foot, CRUISE:] - 0.5) / BLENDED + 0.5).clip(0, 1)
    return np.asarray(shares.sum(1))


def attitudes(places: Array, headings: Array, animals: Table, body_type: Table, ground: Heightfield) -> Array:
    """(n, 3, 3) rotations. On land a body leans with the slope if it has the legs to. Elsewhere it pitches."""
    turns = (headings, headings - np.pi / 2)
    ahead, right = (np.column_stack([-np.sin(turn), np.cos(turn), 0 * turn]) for turn in turns)
    ahead[:, 2] = np.tan(animals["pitch"])
    leaning = (animals["element"] == LAND) & (body_type["leans"][0] | (animals["death"] > 0))
    if leaning.any():
        for axis in (ahead, right):
            step = axis[:, :2] * animals["size"][:, None] / 4
            rise = ground.height_at(*(places[:, :2] + step).T) - ground.height_at(*(places[:, :2] - step).T)
            axis[:, 2] = np.where(leaning, rise / animals["size"] * 2, axis[:, 2])
    up = unit(np.cross(right, ahead := unit(ahead)))
    return np.stack([np.cross(ahead, up), ahead, up], axis=2)
