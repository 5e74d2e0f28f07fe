"""What is wrong with a species as a whole: castes that cannot breed together, and flawed behaviour maps."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations_with_replacement

from oe.blueprint import castes, edits
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import Blueprint, shape_only, without_loose_links
from oe.blueprint.parts.organs import Gland
from oe.body.grow import grow
from oe.body.problems import Problem
from oe.physiology import mating
from oe.physiology.faculties import instinct, runnable_map
from oe.physiology.systems import OrganSystems

_instinct = lru_cache(maxsize=12)(instinct)


def systems_of(body: Blueprint) -> OrganSystems:
    return _systems(shape_only(body))


@lru_cache(maxsize=12)
def _systems(body: Blueprint) -> OrganSystems:
    return OrganSystems(body := without_loose_links(body), grow(body))


def map_of(body: Blueprint) -> BehaviourMap:
    return body.caste.behaviour or _instinct(systems_of(body))


def other_sex(body: Blueprint) -> Blueprint:
    glands = (part for part in body.parts if isinstance(part, Gland))
    return edits.replace(body, *(gland.changed(sex="male" if gland.sex == "female" else "female") for gland in glands))


def wild_castes(blueprint: Blueprint) -> list[Blueprint]:
    """A species' castes in the sandbox. One body of one sex is given the other sex, alike but for its glands."""
    if blueprint.other_castes or len(sexes := mating.sexes(systems_of(blueprint))) != 1:
        return castes.castes_of(blueprint)
    pair = (blueprint, other_sex(blueprint))[:: 1 if sexes == ["female"] else -1]
    return [
        castes.set_caste(body, id=k + 1, name=("Female", "Male")[k], share=1, needed=True)
        for k, body in enumerate(pair)
    ]


def species_problems(blueprint: Blueprint) -> Iterator[Problem]:
    """The problems of a species' castes, and of the active caste's behaviour map."""
    root = blueprint.root.id
    yield from caste_problems(blueprint)
    if plan := blueprint.caste.behaviour:
        for flaw in runnable_map(systems_of(blueprint), plan).flaws:
            yield Problem(f"In its behaviour map: {flaw.sentence}", root)


def caste_problems(blueprint: Blueprint) -> Iterator[Problem]:
    root, bodies = blueprint.root.id, castes.castes_of(blueprint)
    if len(bodies) < 2:
        return
    needed = [body for body in bodies if body.caste.needed]
    for body in (body for body in needed if not body.caste.share):
        yield Problem(f"{body.caste.name} is needed to reproduce, but has no share of births.", root)
    if reason := _why_barren(needed or bodies):
        names = ", ".join(body.caste.name for body in needed)
        sentence = f"The needed castes ({names}) cannot breed. {reason}" if needed else f"No castes can breed. {reason}"
        mend = partial(_make_a_pair, like=blueprint.caste.id)
        fixable = not _why_barren([body for body in castes.castes_of(mend(blueprint)) if body.caste.needed])
        fix = f"Make {blueprint.caste.name} the other sex"
        yield Problem(sentence, root, *((fix, mend) if fixable else ()))


def _why_barren(bodies: list[Blueprint]) -> str:
    systems = list(map(systems_of, bodies))
    reasons = [mating.breeding_obstacle(one, other) for one, other in combinations_with_replacement(systems, 2)]
    if not all(reasons) or any(map(mating.breeds_alone, systems)):
        return ""
    return next((reason for reason in reasons if "match" in reason), reasons[0] if reasons else "None is needed.")


def _make_a_pair(blueprint: Blueprint, like: int) -> Blueprint:
    return castes.set_caste(other_sex(castes.with_active(blueprint, like)), needed=True)
