"""What a creature eats. No diet is stored: it is read from the gut, and choosing one changes the gut."""

from typing import Literal, NamedTuple

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Part
from oe.blueprint.parts.organs import Intestine, Stomach, Vent
from oe.core.errors import InputError
from oe.physiology.faculties import faculties
from oe.physiology.systems import OrganSystems

Diet = Literal["plants", "meat", "both"]


class Gut(NamedTuple):
    acidity: float
    bacteria: float
    chambers: int


GUTS: dict[Diet, Gut] = {
    "plants": Gut(acidity=0.1, bacteria=0.9, chambers=4),
    "meat": Gut(acidity=1.0, bacteria=0.0, chambers=1),
    "both": Gut(acidity=0.55, bacteria=1.0, chambers=2),
}


def diet_of(systems: OrganSystems) -> Diet | None:
    """What a body looks for in the sandbox, or None if it digests nothing."""
    can = faculties(systems)
    if can.eats_plants:
        return "both" if can.eats_meat else "plants"
    return "meat" if can.eats_meat else None


def suited_diet(systems: OrganSystems) -> Diet:
    """The diet that a body's outside suggests: meat for sharp teeth, both for a swimmer or a flyer, else plants."""
    can = faculties(systems)
    if any(part.has_meat_teeth for part in systems.blueprint.parts):
        return "meat"
    return "both" if can.aquatic or can.winged else "plants"


def set_diet(blueprint: Blueprint, diet: Diet) -> Blueprint:
    """Set a body's stomachs and intestines for a diet. If that makes gas, the outlet for solids voids it."""
    gut, parts = GUTS[diet], blueprint.parts
    if not all(any(isinstance(part, kind) for part in parts) for kind in (Stomach, Intestine)):
        raise InputError("A diet needs a stomach and an intestine. Add them from the Organs tab, or use Fit organs.")
    needs_vent = gut.bacteria > 0 and not any(isinstance(part, Vent) and part.gas for part in parts)
    changed: list[Part] = []
    for part in parts:
        if isinstance(part, Stomach):
            changed.append(part.changed(acidity=gut.acidity, chambers=gut.chambers))
        elif isinstance(part, Intestine):
            changed.append(part.changed(bacteria=gut.bacteria))
        elif isinstance(part, Vent) and part.solid and needs_vent:
            changed.append(part.changed(gas=True))
    return edits.replace(blueprint, *changed)
