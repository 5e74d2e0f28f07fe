"""Loading the creatures that a command names."""

from game.cli.output import warn
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.castes import castes_of
from oe.mods.catalogue import load_catalogue


def load_to_draw(reference: str) -> Blueprint:
    """A creature that will be drawn. It warns of any part that will be only a placeholder."""
    from oe.mesh.models import missing_mods

    blueprint = load_catalogue().creature(reference)
    for sentence in {problem.sentence: None for body in castes_of(blueprint) for problem in missing_mods(body)}:
        warn(sentence)
    return blueprint
