"""Making a creature keep to one gait."""

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.gaits import AUTOMATIC, GAITS
from oe.body.components import LEGS
from oe.body.grow import grow
from oe.control.run.repertoire import suitable_gaits
from oe.core import strict
from oe.core.errors import InputError


def with_gait(blueprint: Blueprint, typed: str) -> Blueprint:
    """The creature, keeping to the gait of this name. Raises InputError if that does not suit its legs."""
    name, legs = typed.strip().lower(), grow(blueprint)[LEGS]
    choices = [AUTOMATIC, *suitable_gaits(legs)]
    if name in choices:
        return movement_edits.set_gait(blueprint, name)
    if not len(legs):
        raise InputError(f"{blueprint.name} has no legs, so it has no gait to choose.")
    wrong = f"'{name}' does not suit its legs" if name in GAITS else strict.unknown("gait", typed, choices)
    raise InputError(f"{wrong}. {blueprint.name} can use: {', '.join(choices)}.")
