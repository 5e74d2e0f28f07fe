"""Who can breed with whom."""

from oe.blueprint.parts.organs import Gland, Transfer
from oe.physiology.systems import OrganSystems


def methods(systems: OrganSystems, sex: str) -> set[str]:
    """The types of transfer that the working glands of one sex are joined to."""
    glands = [gland.id for gland, _ in systems.working(Gland) if gland.sex == sex]
    transfers = systems.working(Transfer)
    return {organ.method for organ, _ in transfers if systems.plumbing.reaches(organ.id, "seed", glands)}


def sexes(systems: OrganSystems) -> list[str]:
    return [sex for sex in ("female", "male") if methods(systems, sex)]


def breeds_alone(systems: OrganSystems) -> bool:
    return "self" in methods(systems, "female") & methods(systems, "male")


def breeding_obstacle(one: OrganSystems, other: OrganSystems) -> str:
    """A sentence on why two creatures cannot breed together, or nothing if they can."""
    pairs = [(methods(a, "female"), methods(b, "male")) for a, b in ((one, other), (other, one))]
    pairs = [(female, male) for female, male in pairs if female and male]
    if not pairs:
        return "Breeding takes a working female gland in one and a working male gland in the other."
    if any(female & male - {"self"} for female, male in pairs):
        return ""
    female, male = (" or ".join(sorted(found)) for found in pairs[0])
    if female == male:
        return "Each can only fertilise itself."
    return f"Their transfer organs do not match: the female's is {female}, and the male's is {male}."
