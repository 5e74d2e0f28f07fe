"""What is wrong with a creature's organs, each as a sentence with a fix."""

import copy
from collections.abc import Iterator
from functools import partial

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import organs as kinds
from oe.blueprint.parts.organs import Organ
from oe.body.components import ORGANS
from oe.body.problems import Problem
from oe.physiology import mating
from oe.physiology.fit import add_organ, connect_organs, fit_organs, move_to_usual_site, stock_organ
from oe.physiology.systems import OrganSystems
from oe.physiology.tubes import TUBE_NAMES

NEEDS: dict[type[Organ], str] = {
    kinds.Lung: "has no air tube to an air hole or a mouth, so no air reaches it",
    kinds.Nostril: "has no air tube to a lung",
    kinds.Digester: "is not joined to a mouth",
    kinds.Mouth: "is not joined to a stomach or an intestine",
    kinds.Vent: "is not joined to the gut",
    kinds.Gland: "is not joined to a transfer organ",
    kinds.BroodSac: "is not joined to a transfer organ",
    kinds.Transfer: "is not joined to a gland",
}


def organ_problems(systems: OrganSystems) -> list[Problem]:
    """Every problem of the organs, the deadliest first."""
    if systems.blueprint.is_machine:
        return []
    if not systems.parts:
        return [Problem("It has no organs, so it cannot breathe or eat.", 0, "Fit organs", fit_organs)]
    return [
        *_misplaced(systems),
        *_flawed_tubes(systems),
        *_missing(systems),
        *_unjoined(systems),
        *_breeding_problems(systems),
    ]


def _name(organ: Organ) -> str:
    return organ.tier.name.lower()


def _misplaced(systems: OrganSystems) -> Iterator[Problem]:
    rows = zip(systems.parts, systems.world[ORGANS]["misplaced"], strict=True)
    for organ in dict.fromkeys(organ for organ, misplaced in rows if misplaced):
        wrong = "is not on the surface" if organ.superficial else "is outside the body"
        fix = "Put it on the surface" if organ.superficial else "Put it inside"
        mend = partial(move_to_usual_site, organ_id=organ.id)
        yield Problem(f"The {_name(organ)} {wrong}, so it does not work.", organ.id, fix, mend)


def _flawed_tubes(systems: OrganSystems) -> Iterator[Problem]:
    plumbing = systems.plumbing
    for tube, flaw in plumbing.flaws.items():
        part = systems.blueprint.part(tube)
        assert isinstance(part, kinds.Tube)
        name, start = TUBE_NAMES[plumbing.cargoes[tube]], _name(plumbing.organs[part.parent])
        if flaw == "dangling":
            yield Problem(f"The {name} from the {start} dangles, and leaks.", tube, "Join it up", connect_organs)
        elif flaw == "loop":
            sentence = f"The {name} from the {start} closes a loop, and wastes flow."
            yield Problem(sentence, tube, "Take it out", connect_organs)
        else:
            sentence = f"A tube joins the {start} to the {_name(plumbing.organs[part.to])}, which have no use for it."
            yield Problem(sentence, tube, "Take it out", connect_organs)


def _with_organ(blueprint: Blueprint, name: str) -> Blueprint:
    return connect_organs(add_organ(blueprint, stock_organ(name))[0])


def _missing(systems: OrganSystems) -> Iterator[Problem]:
    def has(kind: type[Organ]) -> int:
        return len(systems.all_of(kind))

    spine, by_blood = systems.blueprint.root.id, has(kinds.Gill) or has(kinds.Lung) > has(kinds.Tracheae)
    wastes = ("solid", "liquid", "gas")
    vents = {waste for vent in systems.all_of(kinds.Vent) for waste in wastes if getattr(vent, waste)}
    breeds = not systems.blueprint.other_castes  # Castes are judged together, and one may be barren.
    for lacking, sentence, stock in (
        (not (has(kinds.Lung) or has(kinds.Gill)), "It has no lungs or gills, so it will suffocate.", "lung"),
        (by_blood and not has(kinds.Pump), "It has no pump, so no oxygen reaches its flesh.", "heart"),
        (has(kinds.Lung) and not (has(kinds.Nostril) or has(kinds.Mouth)), "Air has no way in.", "nostril"),
        (not has(kinds.Brain), "It has no brain, so it is slow to react.", "brain"),
        (not has(kinds.Mouth), "It has no mouth, so it will starve.", "mouth"),
        (not has(kinds.Stomach), "It has no stomach, so it can eat only a little at a time.", "stomach"),
        (not has(kinds.Intestine), "It has no intestine, so it gets little from its food.", "intestine"),
        ("solid" not in vents, "It has no outlet for solids, so its gut is blocked.", "anus"),
        (not has(kinds.Filter), "It has no blood filter, so its own wastes will poison it.", "kidney"),
        ("liquid" not in vents, "It has no outlet for liquid, so its own wastes will poison it.", "urinary-pore"),
        (systems.is_bloated and "gas" not in vents, "Its bacteria make gas that has no way out.", "gas-vent"),
        (breeds and not has(kinds.Gland), "It has no glands, so it cannot breed.", "ovary"),
        (breeds and not has(kinds.Transfer), "It has no transfer organ, so it cannot breed.", "genitals"),
    ):
        if lacking:
            name = _name(stock_organ(stock))
            article = "an" if name[0] in "aeiou" else "a"
            yield Problem(sentence, spine, f"Add {article} {name}", partial(_with_organ, name=stock))


def _unjoined(systems: OrganSystems) -> Iterator[Problem]:
    """Organs that a tube would set working. Those that lack something else are named by the other checks."""
    loose = [organ for organ in systems.plumbing.organs.values() if not systems.is_joined(organ)]
    mended = OrganSystems(connect_organs(systems.blueprint), copy.copy(systems.world)) if loose else systems
    for organ in loose:
        need = next(need for kind, need in NEEDS.items() if isinstance(organ, kind))
        if mended.is_joined(organ):
            yield Problem(f"The {_name(organ)} {need}.", organ.id, "Join it up", connect_organs)
    for dry in systems.unpiped if systems.all_of(kinds.Pump) else ():
        sentence = f"In open blood, the {_name(dry)} needs a conduit from a pump."
        yield Problem(sentence, dry.id, "Join it up", connect_organs)


def _breeding_problems(systems: OrganSystems) -> Iterator[Problem]:
    female, male = mating.methods(systems, "female"), mating.methods(systems, "male")
    organs = [organ for organ, _ in systems.working(kinds.Transfer)]
    if female and male and not female & male:
        last = next(organ for organ in organs if organ.method in male)
        match = partial(edits.set_values, part_id=last.id, method=min(female))
        sentence = f"Its transfer organs do not match: the female's is {min(female)}, and the male's is {last.method}."
        yield Problem(sentence, last.id, "Match them", match)
    elif female | male == {"self"} and not mating.breeds_alone(systems):
        add = partial(_with_organ, name="testis" if female else "ovary")
        yield Problem("To fertilise itself, it needs glands of both sexes.", organs[0].id, "Add the other gland", add)
