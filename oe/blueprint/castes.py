"""Listing and editing the castes of a species. A blueprint is the active caste, and holds the others."""

from collections.abc import Callable, Sequence
from typing import Any

from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import Blueprint, is_unprintable
from oe.blueprint.caste import LONGEST_NAME, MOST_CASTES
from oe.core import strict
from oe.core.errors import InputError


def castes_of(blueprint: Blueprint) -> list[Blueprint]:
    """The species' castes in order of id, each as a blueprint of its own with the species' name."""
    if not blueprint.other_castes:
        return [blueprint]
    bodies = (body.changed(name=blueprint.name, other_castes=()) for body in (blueprint, *blueprint.other_castes))
    return sorted(bodies, key=lambda body: body.caste.id)


def species_of(bodies: Sequence[Blueprint], active_id: int = 0) -> Blueprint:
    """Join castes into one blueprint. The active caste is the one with the given id, or else the first."""
    active = next((body for body in bodies if body.caste.id == active_id), bodies[0])
    return active.changed(other_castes=tuple(body for body in bodies if body is not active))


def with_active(blueprint: Blueprint, active_id: int = 0) -> Blueprint:
    return species_of(castes_of(blueprint), active_id) if blueprint.other_castes else blueprint


def with_active_named(blueprint: Blueprint, name: str) -> Blueprint:
    """Make the caste of that name the active one. Upper and lower case are alike."""
    ids = {body.caste.name.casefold(): body.caste.id for body in reversed(castes_of(blueprint))}
    if name.strip().casefold() not in ids:
        raise InputError(f"{strict.unknown('caste', name, list(ids))}. The castes are: {', '.join(reversed(ids))}.")
    return with_active(blueprint, ids[name.strip().casefold()])


def each_caste(blueprint: Blueprint, edit: Callable[[Blueprint], Blueprint]) -> Blueprint:
    return species_of([edit(body) for body in castes_of(blueprint)], blueprint.caste.id)


def add_caste(blueprint: Blueprint) -> Blueprint:
    """Add a copy of the active caste, and make the copy active."""
    bodies = castes_of(blueprint)
    if len(bodies) >= MOST_CASTES:
        raise InputError(f"A species has at most {MOST_CASTES} castes.")
    taken, number = {body.caste.name.casefold() for body in bodies}, bodies[-1].caste.id + 1
    name = next(f"Caste {k}" for k in range(len(bodies) + 1, 2 * MOST_CASTES + 2) if f"caste {k}" not in taken)
    twin = blueprint.changed(caste=blueprint.caste.changed(id=number, name=name, needed=False), other_castes=())
    return species_of([*bodies, twin], number)


def remove_caste(blueprint: Blueprint) -> Blueprint:
    if not blueprint.other_castes:
        raise InputError("A species needs one caste.")
    return species_of([body for body in castes_of(blueprint) if body.caste.id != blueprint.caste.id])


def set_caste(blueprint: Blueprint, **values: Any) -> Blueprint:
    return blueprint.changed(caste=blueprint.caste.changed(**values))


def rename_caste(blueprint: Blueprint, name: str) -> Blueprint:
    name = tidy_name(name)
    if name.casefold() in (body.caste.name.casefold() for body in blueprint.other_castes):
        raise InputError(f"Another caste is called {name}.")
    return set_caste(blueprint, name=name)


def tidy_name(name: str) -> str:
    name = "".join(" " if is_unprintable(character) else character for character in name).strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"This name needs from 1 to {LONGEST_NAME} characters.")
    return name


def set_map(blueprint: Blueprint, old: BehaviourMap, new: BehaviourMap) -> Blueprint:
    """Give the map `new` to the active caste, and to every other caste that has the map `old`."""

    def rewired(body: Blueprint) -> Blueprint:
        shares = body.caste.id == blueprint.caste.id or body.caste.behaviour == old
        return set_caste(body, behaviour=new) if shares else body

    return each_caste(blueprint, rewired)
