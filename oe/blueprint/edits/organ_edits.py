"""Edits to organs and the tubes between them."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import tidy
from oe.blueprint.parts import Organ, Tube
from oe.blueprint.parts.base import NO_PARENT
from oe.blueprint.parts.organs import LOOSEST, MAX_BALLS, Brain
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import length, unit, vec


def organs_of(blueprint: Blueprint) -> list[Organ]:
    return [part for part in blueprint.parts if isinstance(part, Organ)]


def tubes_of(blueprint: Blueprint) -> list[Tube]:
    return [part for part in blueprint.parts if isinstance(part, Tube)]


def join(blueprint: Blueprint, organ_id: int, other_id: int = NO_PARENT) -> tuple[Blueprint, int]:
    """Add a tube from one organ to another. Also returns the tube's id."""
    edited, tube = placing.graft(blueprint, [Tube(id=1)], organ_id)
    return edits.set_values(edited, tube, to=other_id), tube


def loosen(blueprint: Blueprint, tube_id: int, point: Array) -> Blueprint:
    """Leave a tube dangling, with its free end at `point` on the tube's stored copy."""
    site = lay_out(blueprint).sites[tube_id]
    x, y, z = map(tidy, np.clip((point - site.position) / site.radii.min(), -LOOSEST, LOOSEST))
    return edits.set_values(blueprint, tube_id, to=NO_PARENT, loose=(x, y, z))


def cut(blueprint: Blueprint, tube_id: int) -> Blueprint:
    """Cut a tube, so that it ends a third of the way to the organ that it led to."""
    tube, sites = blueprint.part(tube_id), lay_out(blueprint).sites
    assert isinstance(tube, Tube)
    start = sites[tube_id].position
    return loosen(blueprint, tube_id, start + (sites[tube.to].position - start) / 3) if tube.to in sites else blueprint


def move_organ(blueprint: Blueprint, organ_id: int, point: Array) -> Blueprint:
    """Move an organ to a point, and seat it on the part that the point is deepest in or least far outside."""
    layout, best = lay_out(blueprint), (np.inf, 0, point)
    for part in (part for part in blueprint.parts if part.carries):
        rail = layout.rails[part.id]
        stored = min((copy.stored(point) for copy in layout.copies[part.id]), key=lambda p: length(p - rail.points[0]))
        at, offset = rail.locate(stored)
        outside = (length(offset) - 1) * float(rail.site(at).radii.min())
        best = min(best, (outside, part.id, stored), key=lambda found: found[0])
    return placing.move(blueprint, organ_id, best[1], best[2])


def add_ball(blueprint: Blueprint, brain_id: int, beside: int) -> Blueprint:
    brain = blueprint.part(brain_id)
    assert isinstance(brain, Brain)
    if len(brain.balls) == MAX_BALLS:
        raise InputError(f"A brain has at most {MAX_BALLS} balls. Add another brain.")
    ball, middle = brain.balls[beside], np.mean([ball.place for ball in brain.balls], axis=0)
    x, y, z = ball.place + ball.radius * unit(ball.place - middle + vec(0, 0.2, 0.1))
    added = ball.changed(x=x, y=y, z=z, radius=0.8 * ball.radius)
    return edits.set_values(blueprint, brain_id, balls=(*brain.balls, added))


def bulk_ball(blueprint: Blueprint, brain_id: int, index: int, factor: float) -> Blueprint:
    brain = blueprint.part(brain_id)
    assert isinstance(brain, Brain)
    return edits.replace(blueprint, brain.with_ball(index, radius=brain.balls[index].radius * factor))


def remove_ball(blueprint: Blueprint, brain_id: int, index: int) -> Blueprint:
    brain = blueprint.part(brain_id)
    assert isinstance(brain, Brain)
    balls = (*brain.balls[:index], *brain.balls[index + 1 :])
    return edits.set_values(blueprint, brain_id, balls=balls) if balls else edits.delete(blueprint, brain_id)
