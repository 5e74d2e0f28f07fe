"""What the five organ systems can do, from their organs and the tubes between them.

The rates are for a body of 70 kg. They are set so that the usual organs give about what an athletic mammal's do.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from oe.blueprint.blood import PIGMENTS
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import organs as kinds
from oe.blueprint.parts.organs import Organ
from oe.body.components import BODIES, CONES, ORGANS
from oe.body.swimming import is_built_to_swim
from oe.core.world import World
from oe.physiology.organs import USUAL_MASS, lean_mass, parts_of, settle_organs
from oe.physiology.tubes import Plumbing

Kind = TypeVar("Kind", bound=Organ)
BREATHING, PUMPING = 6000.0, 22000.0  # watts of oxygen for each kilogram of organ, at an efficiency of 1
AEROBIC_SCALING, BASAL_SCALING = -0.1, -0.25  # of each kilogram's rate, with the body's mass
TRACHEAL_REACH = 0.012  # metres of flesh that air tubes serve in full
OPEN_FLOW, UNPIPED = 0.55, 0.35  # Open blood's flow against closed, and the share of that which needs no conduit.
BLOOD_OXYGEN, LUNG_OXYGEN = 130.0, 5000.0  # joules in store, for each kilogram of body and of lung
DIVER_OXYGEN = 1100.0  # joules more for each kilogram of a diver, whose muscle is dark with myoglobin
USUAL_FILTERS, USUAL_INTESTINE, USUAL_LIVER = 0.004, 0.025, 0.02  # shares of the body's mass
MEAL = 1.2e7  # joules that each kilogram of stomach holds. An intestine holds a tenth as much.
DIGESTING = 7.0  # The usual gut passes food at this many times the resting rate.
GASSY, BLOATING = 0.5, 0.5  # With more bacteria than the first and no outlet for gas, digestion slows to the second.
USUAL_BRAIN, DULLEST = 0.005, 0.04  # A share of a 70 kg body, and the relative size of a nerve net with no brain.
REACTION, MAP_NODES = 0.08, 24  # with the usual brain: seconds, for a body of 1 m, and nodes of a behaviour map


class Intake(NamedTuple):
    """Rows of the organs table, any one of which can feed these organs with oxygen."""

    rows: list[int]
    in_water: bool
    to_blood: float  # W
    to_flesh: float


@dataclass(frozen=True, eq=False)
class OrganSystems:
    """The organ systems of the one creature in `world`, which was grown from `blueprint`."""

    blueprint: Blueprint
    world: World

    def __post_init__(self) -> None:
        settle_organs(self.world, self.blueprint)
        self.world[ORGANS]["working"] = [self._works(row) for row in range(len(self.parts))]

    @cached_property
    def parts(self) -> list[Organ]:
        """The part of each row of the organs table."""
        return parts_of(self.blueprint, self.world[ORGANS])

    @cached_property
    def plumbing(self) -> Plumbing:
        return Plumbing(self.blueprint)

    @cached_property
    def mass(self) -> float:
        return lean_mass(self.world)

    def all_of(self, kind: type[Kind]) -> list[Kind]:
        return [part for part in self.plumbing.organs.values() if isinstance(part, kind)]

    def working(self, kind: type[Kind]) -> list[tuple[Kind, float]]:
        """Each organ of a kind that works, with its effective mass: its mass times its efficiency."""
        rows = self.world[ORGANS]
        return [
            (part, mass * part.tier.efficiency)
            for part, mass, works in zip(self.parts, rows["mass"].tolist(), rows["working"].tolist(), strict=True)
            if works and isinstance(part, kind)
        ]

    def working_mass(self, kind: type[Organ]) -> float:
        return sum(mass for _, mass in self.working(kind))

    def placed(self, *wanted: type[Organ]) -> set[int]:
        """The ids of the organs of these kinds that lie where they should."""
        rows = zip(self.parts, self.world[ORGANS]["misplaced"].tolist(), strict=True)
        return {part.id for part, misplaced in rows if isinstance(part, wanted) and not misplaced}

    def is_joined(self, part: Organ) -> bool:
        """Whether an organ has the tubes that it needs."""
        reaches, placed = self.plumbing.reaches, self.placed
        match part:
            case kinds.Lung():
                return reaches(part.id, "air", placed(kinds.Nostril, kinds.Mouth))
            case kinds.Nostril():
                return reaches(part.id, "air", placed(kinds.Lung))
            case kinds.Digester():
                return reaches(part.id, "food", placed(kinds.Mouth))
            case kinds.Mouth() | kinds.Vent():
                return reaches(part.id, "food", placed(kinds.Stomach, kinds.Intestine))
            case kinds.Gland() | kinds.BroodSac():
                return reaches(part.id, "seed", placed(kinds.Transfer))
            case kinds.Transfer():
                return reaches(part.id, "seed", placed(kinds.Gland))
        return True

    @property
    def unpiped(self) -> list[Organ]:
        """In open blood: the lungs, gills and brains that no conduit joins to a pump."""
        if self.blueprint.blood.circulation == "closed":
            return []
        pumps = self.placed(kinds.Pump)
        return [part for part in self._blood_users if not self.plumbing.reaches(part.id, "blood", pumps)]

    @property
    def circulation(self) -> float:
        blood = self.blueprint.blood
        flow = self.working_mass(kinds.Pump) * PUMPING * self._aerobic * PIGMENTS[blood.pigment].carrying
        if blood.circulation == "open":
            flow *= OPEN_FLOW * (1 - (1 - UNPIPED) * len(self.unpiped) / max(len(self._blood_users), 1))
        return flow * self.plumbing.soundness("blood")

    @cached_property
    def intakes(self) -> list[Intake]:
        rows, rate = self.world[ORGANS], BREATHING * self._aerobic
        found = [
            Intake([row], True, rate * part.tier.efficiency * rows["mass"][row], 0.0)
            for row, part in enumerate(self.parts)
            if isinstance(part, kinds.Gill) and rows["working"][row]
        ]
        lungs, rate = self.working(kinds.Lung), rate * self.plumbing.soundness("air")
        for network in dict.fromkeys(self.plumbing.network(lung.id, "air") for lung, _ in lungs):
            openings = network & self.placed(kinds.Nostril, kinds.Mouth)
            direct = sum(mass for lung, mass in lungs if lung.id in network and isinstance(lung, kinds.Tracheae))
            total = sum(mass for lung, mass in lungs if lung.id in network)
            own = [row for row, part in enumerate(self.parts) if part.id in openings]
            found.append(Intake(own, False, rate * (total - direct), rate * direct * self.tracheal_share))
        return found

    @property
    def tracheal_share(self) -> float:
        flesh = self.world[CONES]
        thickest = (flesh["radii"].max(1) * flesh["squash"].min(1)).max()
        return float(min(TRACHEAL_REACH / thickest, 1) ** 2)

    @property
    def oxygen_capacity(self) -> float:
        lungs = sum(mass / lung.tier.efficiency for lung, mass in self.working(kinds.Lung))
        in_flesh = BLOOD_OXYGEN * PIGMENTS[self.blueprint.blood.pigment].holding + DIVER_OXYGEN * self.is_diver
        return self.mass * in_flesh + lungs * LUNG_OXYGEN

    @cached_property
    def is_diver(self) -> bool:
        """Whether it lives in water on air: it is built to swim, and has lungs but no gills."""
        lunged = any(not isinstance(lung, kinds.Tracheae) for lung, _ in self.working(kinds.Lung))
        return lunged and not self.working(kinds.Gill) and is_built_to_swim(self.world)

    @property
    def filtering(self) -> float:
        return self.working_mass(kinds.Filter) / (USUAL_FILTERS * self.mass)

    def vents(self, waste: str) -> bool:
        return any(getattr(vent, waste) for vent, _ in self.working(kinds.Vent))

    @property
    def bacteria(self) -> float:
        return _mean([(gut.bacteria, mass) for gut, mass in self.working(kinds.Intestine)])

    @property
    def is_bloated(self) -> bool:
        return self.bacteria > GASSY and not self.vents("gas")

    @property
    def gut_capacity(self) -> float:
        return MEAL * (self.working_mass(kinds.Stomach) + 0.1 * self.working_mass(kinds.Intestine))

    @property
    def digestion(self) -> float:
        """How fast the gut passes food, against the resting rate. A gut with no way out passes none."""
        gut = self.working_mass(kinds.Intestine) + self.working_mass(kinds.Stomach) / 2
        size = gut / (USUAL_INTESTINE * self.mass)
        return DIGESTING * math.sqrt(size) * self.vents("solid") * (BLOATING if self.is_bloated else 1)

    @property
    def yields(self) -> tuple[float, float]:
        """The shares of plants and of meat that the gut absorbs."""
        stomachs = self.working(kinds.Stomach)
        chambers = _mean([(stomach.chambers, mass) for stomach, mass in stomachs])
        acidity = _mean([(stomach.acidity, mass) for stomach, mass in stomachs])
        plants = 0.25 + 0.09 * chambers + 0.45 * self.bacteria * (1 - 0.6 * acidity)
        meat = 0.55 + 0.45 * acidity
        absorbing = 1 - 0.75 * math.exp(-2 * self.working_mass(kinds.Intestine) / (USUAL_INTESTINE * self.mass))
        refining = 1 - 0.25 * math.exp(-2 * self.working_mass(kinds.Liver) / (USUAL_LIVER * self.mass))
        share = absorbing * refining * self.plumbing.soundness("food") * bool(self.digestion)
        return min(plants, 1) * share, meat * share

    @property
    def relative_brain(self) -> float:
        """The size of the brains, against the usual for a body of this mass."""
        brains = self.working(kinds.Brain)
        usual = sum(part.size * part.bulk * part.tier.mass * part.tier.efficiency for part, _ in brains)
        return max(usual / USUAL_BRAIN, DULLEST)

    @property
    def reaction(self) -> float:
        """The seconds from a control to the muscles. Signals take longer through a larger body."""
        body = self.world[BODIES][0]
        return REACTION * math.sqrt((body["high"] - body["low"]).max() / self.relative_brain)

    @property
    def map_nodes(self) -> int:
        return round(MAP_NODES * math.pow(self.relative_brain, 0.7))

    @property
    def upkeep(self) -> float:
        """The watts that all the organs burn, working or not, at the rates of a 70 kg body."""
        rates = [
            part.tier.upkeep * (1 + 0.5 * part.acidity if isinstance(part, kinds.Stomach) else 1) for part in self.parts
        ]
        return float(self.world[ORGANS]["mass"] @ np.array(rates))

    @property
    def _aerobic(self) -> float:
        return math.pow(self.mass / USUAL_MASS, AEROBIC_SCALING)

    @cached_property
    def _blood_users(self) -> list[Organ]:
        return [part for part in self.all_of(Organ) if part.needs_conduit]

    def _works(self, row: int) -> bool:
        return not self.world[ORGANS]["misplaced"][row] and self.is_joined(self.parts[row])


def _mean(weighted: list[tuple[float, float]]) -> float:
    return sum(value * weight for value, weight in weighted) / (sum(weight for _, weight in weighted) or 1)
