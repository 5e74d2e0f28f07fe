"""Which organs the tubes join, and what is wrong with the tubes."""

from collections.abc import Iterable
from typing import Literal

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.organ_edits import organs_of, tubes_of
from oe.blueprint.parts.organs import Cargo, Organ, Pump, Tube

Flaw = Literal["dangling", "loop", "mismatch"]
TUBE_NAMES: dict[Cargo, str] = {"air": "air tube", "food": "gut", "seed": "duct", "blood": "conduit"}
LEAKING = 0.7  # What a flawed tube leaves of the work of its system.


def cargo_between(organ: Organ, other: Organ) -> Cargo | None:
    """What a tube between two organs carries. None if they have no use for one."""
    if isinstance(organ, Pump) or isinstance(other, Pump):
        return "blood"
    return next((cargo for cargo in organ.takes if cargo in other.takes), None)


class Plumbing:
    def __init__(self, blueprint: Blueprint) -> None:
        self.organs = {organ.id: organ for organ in organs_of(blueprint)}
        self.cargoes: dict[int, Cargo] = {}  # by tube
        self.flaws: dict[int, Flaw] = {}
        self._networks: dict[tuple[Cargo, int], frozenset[int]] = {}
        for tube in tubes_of(blueprint):
            self._lay(tube)

    def network(self, organ_id: int, cargo: Cargo) -> frozenset[int]:
        """An organ, and all those that tubes of one kind join it to."""
        return self._networks.get((cargo, organ_id), frozenset([organ_id]))

    def reaches(self, organ_id: int, cargo: Cargo, others: Iterable[int]) -> bool:
        return not self.network(organ_id, cargo).isdisjoint(others)

    def soundness(self, cargo: Cargo) -> float:
        return LEAKING if any(self.cargoes[tube] == cargo for tube in self.flaws) else 1.0

    def _lay(self, tube: Tube) -> None:
        organ, other = self.organs[tube.parent], self.organs.get(tube.to)
        cargo = cargo_between(organ, other) if other else None
        self.cargoes[tube.id] = cargo or next(iter(organ.takes), "blood")
        if other is None or cargo is None:
            self.flaws[tube.id] = "dangling" if other is None else "loop" if other is organ else "mismatch"
        elif other.id in self.network(organ.id, cargo):
            self.flaws[tube.id] = "loop"
        else:
            joined = self.network(organ.id, cargo) | self.network(other.id, cargo)
            self._networks |= {(cargo, member): joined for member in joined}
