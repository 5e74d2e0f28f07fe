"""Messy bodies: legged land animals after a few random edits, made with the editor's own operations.

Nothing is filtered out, so some are beyond any controller. Seeds from TUNING_SEEDS up are for tuning, and those below
are only for the figures that are reported.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import group_edits, placing
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Branch, Eye, Fin, Head
from oe.blueprint.parts.base import Handle
from oe.blueprint.parts.skeleton.extremities import Extremity
from oe.body import sizing
from oe.body.components import BONES, LEGS
from oe.body.grow import grow
from oe.body.growth.legs import limb_path
from scenarios.bodies import CATALOGUE, WALKERS, animal

TUNING_SEEDS = 10_000
FEET = ("foot", "flat-foot", "talon-foot", "hoof-foot", "paw-foot", "stump-foot", "grasper-foot")
MOST_EDITS = 3
MOVED = (0.05, 0.15)  # How far legs are slid along the body, as shares of its longest side.
MASSES = (0.1, 3.0)  # against the mass that it had


class Messy(NamedTuple):
    blueprint: Blueprint
    base: str  # The name of the animal that it was.
    edits: tuple[str, ...]  # in words

    def __str__(self):
        return f"{self.base}: {'; '.join(self.edits)}"


def messy_body(seed):
    return messy(seed).blueprint


def messy(seed):
    """The bases take turns. Each gets one to three edits of different kinds, of those that it has the parts for."""
    chance, base = np.random.default_rng([seed, 19]), WALKERS[seed % len(WALKERS)]
    blueprint, words, wanted = animal(base), [], chance.integers(1, MOST_EDITS + 1)
    pairs = _pairs_of_legs(blueprint)
    for kind in chance.permutation(len(EDITS)):
        edited, what = EDITS[kind](blueprint, pairs, chance)
        if edited != blueprint:
            blueprint, words = edited, [*words, what]
        if len(words) == wanted:
            break
    return Messy(blueprint, base, tuple(words))


def _pairs_of_legs(blueprint):
    """From the front: the ids of each pair's bones, from the hip down. Repeats of one pair count once."""
    world = grow(blueprint)
    paths = (world[BONES]["part"][limb_path(world, int(last))].tolist() for last in world[LEGS]["last"])
    return list(dict.fromkeys(tuple(dict.fromkeys(path)) for path in paths))


def _some_legs(pairs, chance):
    """All of them or one pair, equally often, and what to call them."""
    if len(pairs) == 1 or chance.random() < 0.5:
        return pairs, "all legs"
    number = int(chance.integers(len(pairs)))
    return [pairs[number]], {0: "front legs", len(pairs) - 1: "hind legs"}.get(number, "middle legs")


def _resize_legs(blueprint, pairs, chance):
    (chosen, name), longer = _some_legs(pairs, chance), chance.random() < 0.5
    for part_id in (part_id for pair in chosen for part_id in pair):
        length = blueprint.part(part_id).length * (4 / 3 if longer else 2 / 3)
        blueprint = edits.set_values(blueprint, part_id, length=length)
    return blueprint, f"{name} a third {'longer' if longer else 'shorter'}"


def _straighten_legs(blueprint, pairs, chance):
    """Each knee is dragged onto the line from hip to ankle, with the foot left in place."""
    chosen, name = _some_legs(pairs, chance)
    for pair in chosen:
        layout = lay_out(blueprint)
        hip, ankle = layout.sites[pair[0]].position, layout.rails[pair[-1]].points[-1]
        reached = np.cumsum([blueprint.part(part_id).length for part_id in pair])
        for part_id, share in zip(pair[:-1], reached / reached[-1], strict=False):
            knee = Handle("tip", lay_out(blueprint).rails[part_id].points[-1], "")
            blueprint = edits.drag(blueprint, part_id, knee, hip + (ankle - hip) * share, pin=True)
    return blueprint, f"{name} straightened"


def _move_legs(blueprint, pairs, chance):
    (chosen, name), sizes = _some_legs(pairs, chance), sizing.measures(grow(blueprint))
    share = chance.uniform(*MOVED) * chance.choice((-1, 1))
    for pair in chosen:
        along = lay_out(blueprint).sites[blueprint.part(pair[0]).parent].frame[:, 1]
        shift = along * math.copysign(1, along[1] + along[2]) * share * max(sizes["length"], sizes["height"])
        blueprint = group_edits.move(blueprint, Group(frozenset(pair[:1])), shift)
    return blueprint, f"{name} moved {abs(share):.0%} {'forwards' if share > 0 else 'back'}"


def _swap_feet(blueprint, pairs, chance):
    (chosen, name), foot = _some_legs(pairs, chance), str(chance.choice(FEET))
    item = CATALOGUE.items[f"base:{foot}"]
    for shin in (pair[-1] for pair in chosen):
        for old in blueprint.children(shin):
            if isinstance(old, Extremity):
                blueprint = edits.delete(blueprint, old.id)
        blueprint, _ = placing.attach(blueprint, item.pieces, shin, lay_out(blueprint).rails[shin].points[-1], item.fit)
    return blueprint, f"a {foot} on {name}"


def _resize_head(blueprint, pairs, chance):
    """In every direction, so a doubled head is eight times as heavy."""
    doubled, legs = chance.random() < 0.5, {pair[0] for pair in pairs}
    for part in blueprint.branch(blueprint.root.id)[1:]:
        carried = blueprint.branch(part.id)
        has_face = isinstance(part, Head) or any(isinstance(piece, Eye) for piece in carried[1:])
        if has_face and not legs & {piece.id for piece in carried}:
            scaled = group_edits.scale(blueprint, Group(frozenset([part.id])), 2 if doubled else 0.5)
            return scaled, f"head {'doubled' if doubled else 'halved'}"
    return blueprint, ""


def _resize_tail(blueprint, pairs, chance):
    """A tail that is a part of its own is scaled. One that is the spine's end is dragged out or in."""
    factor, spine = 2 if chance.random() < 0.5 else 0.5, blueprint.spine
    what = f"tail {'doubled' if factor > 1 else 'halved'}"
    own = [part.id for part in blueprint.children(spine.id) if isinstance(part, Branch | Fin) and part.at < 0.05]
    if own:
        return group_edits.scale(blueprint, Group(frozenset(own)), factor), what
    if not spine.tail:
        return blueprint, ""
    rump = min(blueprint.part(blueprint.part(pair[0]).parent).at for pair in pairs)
    root = lay_out(blueprint).rails[spine.id].site(rump).position
    for index, point in enumerate(spine.points):
        if index / (len(spine.points) - 1) < rump:
            shift = (point.place - root) * (factor - 1)
            blueprint = group_edits.move(blueprint, Group(points=frozenset([(spine.id, index)])), shift)
    return blueprint, what


def _reweigh(blueprint, pairs, chance):
    factor = math.exp(chance.uniform(*np.log(MASSES)))
    mass = sizing.measures(grow(blueprint))["mass"] * factor
    return sizing.resize(blueprint, "mass", mass), f"{factor:.2g} times the mass"


EDITS = (_resize_legs, _straighten_legs, _move_legs, _swap_feet, _resize_head, _resize_tail, _reweigh)
