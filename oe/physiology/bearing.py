"""Whether a body lays eggs or bears live young."""

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import BroodSac, Lung
from oe.physiology.species import systems_of


def lays_eggs(body: Blueprint) -> bool:
    """A working brood sac decides. With none, it takes a skull and lungs, and no feathers or shell, to bear young."""
    systems = systems_of(body)
    if sacs := systems.working(BroodSac):
        return sacs[0][0].bears == "eggs"
    has_skull, has_shell = any(part.is_skull for part in body.parts), any(part.has_shell for part in body.parts)
    return has_shell or body.pelt.grows == "feathers" or not (has_skull and systems.working(Lung))
