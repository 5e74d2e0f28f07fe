"""What a body can do harm with, and how much harm it can take."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.parts import Head
from oe.blueprint.parts.organs import Mouth
from oe.blueprint.sketch import Role, Shape
from oe.body.components import BONES, FITTINGS, ORGANS
from oe.core.arrays import Array
from oe.physiology.faculties import faculties
from oe.physiology.systems import OrganSystems

# These are set for play, so that a hunter kills its own weight in about five bites.
TOUGHNESS = 10.0  # joules of blows that kill, for each kilogram
BITE_WORK, GUMS = 40.0, 0.15  # The joules of a bite for each kilogram of head, and the share of that with no teeth.
KEENEST = 0.16  # Teeth this long, against the head's size, give a full bite.


class Weapon(NamedTuple):
    kind: str  # teeth, claws or horns
    link: int
    tip: Array  # in the rest pose
    length: float


class Weaponry(NamedTuple):
    weapons: list[Weapon]
    bite: float  # J
    mouth: Array  # Where it bites, in the rest pose,
    head: float  # and the size of the head round that, in metres.
    head_link: int


def weaponry_of(systems: OrganSystems) -> Weaponry:
    """The teeth, claws and horns of a rigged body, and its bite."""
    world, parts = systems.world, {part.id: part for part in systems.blueprint.parts}
    bones, fittings = world[BONES], world[FITTINGS]
    pointed_detail = (fittings["shape"] == Shape.DETAIL.value) & (fittings["form"][:, 1] == 0)
    sharp = np.isin(fittings["shape"], (Shape.SPIKE.value, Shape.MODEL.value)) | pointed_detail
    weapons = []
    for row in fittings[sharp & ~fittings["inner"]]:
        if kind := parts[int(row["part"])].weapon:
            tip = row["start"] + row["frame"][:, 1] * row["size"][1] + row["bend"]
            weapons.append(Weapon(kind, int(bones["link"][row["bone"]]), tip, length=float(row["size"][1])))
    mouths = [row for row, organ in zip(world[ORGANS], systems.parts, strict=True) if isinstance(organ, Mouth)]
    if not mouths:
        return Weaponry(weapons, 0.0, np.zeros(3), 0.0, 0)
    link = int(bones["link"][mouths[0]["bone"]])
    skull = np.isin(bones["role"], (Role.HEAD.value, Role.JAW.value)) | (np.arange(len(bones)) == mouths[0]["bone"])
    head = float(bones["volume"][skull].sum() ** (1 / 3))
    jaws = any(isinstance(part, Head) for part in parts.values()) or Role.JAW.value in bones["role"]  # or mandibles
    fangs = [weapon.length for weapon in weapons if weapon.kind == "teeth" or (weapon.link == link and not jaws)]
    keenness = GUMS + (1 - GUMS) * min(max(fangs, default=0) / (KEENEST * head), 1) ** 2 * faculties(systems).jawed
    return Weaponry(weapons, BITE_WORK * keenness * float(bones["mass"][skull].sum()), mouths[0]["start"], head, link)
