"""From a blueprint and an animal's genes to that animal's own blueprint. No part is added, lost or renumbered."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import UnionType
from typing import NamedTuple

import numpy as np

from game.ecosystem.genes.coats import with_coat_genes
from game.ecosystem.genes.genome import ANIMAL_GENOME, GENES, IS_SHAPE
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.blueprint.parts import Branch, Ear, Eye, Fat, Fin, Horn, Jaw, Part, Spine, Tooth, Wing
from oe.blueprint.parts import organs as kinds
from oe.body.components import BONES, LEGS
from oe.body.report import leg_parts
from oe.core.arrays import Array
from oe.physiology.species import systems_of

# The organs of each of the first GENES.
GENE_ORGANS: tuple[type | UnionType, ...] = (
    kinds.Lung,
    kinds.Gill,
    kinds.Pump,
    kinds.Stomach | kinds.Intestine,
    kinds.Filter,
)
LIMBLESS_TRUNK = (0.3, 0.85)  # Where the trunk of a body with no limbs starts and ends, along its spine.
SHORTEST_STRETCH, AT_THE_END = 0.05, 0.1  # Along a spine: the least neck or tail that counts, and its end.
DIET_SHIFT = 0.6  # of acidity and of bacteria, for each unit of the logarithm of the gene


class BodyPlan(NamedTuple):
    """Which of a body's parts each gene acts on."""

    parts: dict[str, frozenset[int]]  # ids, by gene
    stretches: dict[str, tuple[float, float]]  # The tail, the trunk and the neck, along the spine.
    can_grow_fur: bool


# How a gene's factor changes one of its parts.
CHANGES: dict[str, Callable[[Part, float], Part]] = {
    **dict.fromkeys(("legs", "front legs", "middle legs", "hind legs", "tail"), lambda part, by: part.scaled(by, 1)),
    **dict.fromkeys(("head", "ears", "fins", "wings"), lambda part, by: part.scaled(by, by)),
    **dict.fromkeys(("jaws", "horns"), lambda part, by: part.scaled(by, math.sqrt(by))),
    **dict.fromkeys(GENES[: len(GENE_ORGANS)], lambda part, by: part.bulked(math.sqrt(by), 0.5)),
    "muscle": lambda part, by: part.with_muscle(0, 1, by),
    "fat": lambda part, by: part.changed(thickness=getattr(part, "thickness", 0) * by),
    "diet": lambda part, by: _towards_meat(part, DIET_SHIFT * math.log(by)),
}


def express(body: Blueprint, genes: Array) -> Blueprint:
    """One caste's body as the genes make it. Genes that are all 1 give the same body."""
    if body.is_machine:
        return body
    plan, factors = body_plan(body), dict(zip(GENES, genes.tolist(), strict=True))
    parts = {part.id: part for part in body.parts}
    for name, ids in plan.parts.items():
        if factors[name] != 1:
            parts |= {number: CHANGES[name](parts[number], factors[name]) for number in ids}
    if isinstance(spine := parts[body.root.id], Spine):
        parts[spine.id] = _stretched(spine, plan.stretches, factors)
    body = body.changed(parts=tuple(parts.values()))
    if factors["size"] != 1:
        body = edits.scale(body, factors["size"])
    return with_coat_genes(body, genes, plan.can_grow_fur)


def working_genes(body: Blueprint) -> Array:
    """Whether each gene has anything to act on in this body. A fish has no legs, and a machine has no genes."""
    if body.is_machine:
        return np.zeros(len(GENES), bool)
    plan = body_plan(body)
    working = {*plan.parts, *plan.stretches, "size", "lightness", "hue", "markings"}
    working |= {gene.name for gene in ANIMAL_GENOME if gene.kind == "mind"}
    working |= {"girth"} if "trunk" in plan.stretches else set()
    working |= {"fur"} if plan.can_grow_fur or body.pelt.grows != "nothing" else set()
    return np.isin(GENES, list(working))


def shape_genes(genes: Array) -> Array:
    """The same genes, with those that do not change the skeleton or the flesh at 1."""
    return np.where(IS_SHAPE, genes, 1.0)


def body_plan(body: Blueprint) -> BodyPlan:
    return _body_plan(shape_only(body))


@lru_cache(maxsize=64)
def _body_plan(body: Blueprint) -> BodyPlan:
    def of_kind(kind: type | UnionType) -> list[Part]:
        return [part for part in body.parts if isinstance(part, kind)]

    def carried(roots: Iterable[Part]) -> list[Part]:
        return [part for root in roots for part in body.branch(root.id)]

    on_root = body.children(body.root.id)
    heads = [part for part in body.parts if part.is_skull and any(isinstance(p, Eye) for p in body.branch(part.id))]
    muzzles = [part for head in heads for part in body.children(head.id) if part.is_skull]
    tails: list[Part] = [
        part for part in on_root if isinstance(part, Branch) and part.at < AT_THE_END and part.symmetry != "radial"
    ]
    pairs = _pairs_of_legs(body)
    legs = [part for pair in pairs for part in pair]
    worked = legs or [body.root]
    found: dict[str, list[Part]] = {
        **{name: of_kind(kind) for name, kind in zip(GENES, GENE_ORGANS, strict=False)},
        "legs": legs,
        "front legs": pairs[0] if len(pairs) > 1 else [],
        "middle legs": [part for pair in pairs[1:-1] for part in pair],
        "hind legs": pairs[-1] if len(pairs) > 1 else [],
        "tail": tails,
        "head": carried(heads),
        "jaws": muzzles + of_kind(Jaw | Tooth),
        "horns": of_kind(Horn),
        "ears": of_kind(Ear),
        "fins": of_kind(Fin),
        "wings": of_kind(Wing),
        "muscle": [part for part in worked if hasattr(part, "muscle") or isinstance(part, Spine)],
        "fat": of_kind(Fat),
        "diet": of_kind(kinds.Stomach | kinds.Intestine),
    }
    parts = {name: frozenset(part.id for part in own) for name, own in found.items() if own}
    is_soft = not any(part.has_shell for part in body.parts)
    return BodyPlan(parts, _stretches(body, legs), is_soft and bool(legs and of_kind(kinds.Lung)))


def _pairs_of_legs(body: Blueprint) -> list[list[Part]]:
    """The bones of each pair, from front to back. Legs that are copies of one part count as one pair."""
    world = systems_of(body).world
    legs, in_legs = world[LEGS], set(leg_parts(world))
    roots = dict.fromkeys(world[BONES]["part"][legs["root"][np.argsort(-legs["hip"][:, 1])]].tolist())
    return [[part for part in body.branch(root) if part.id in in_legs] for root in roots]


def _stretches(body: Blueprint, legs: list[Part]) -> dict[str, tuple[float, float]]:
    """The tail is behind the last limbs, and the neck is ahead of the first."""
    if not isinstance(body.root, Spine):
        return {}
    limbs = [part for part in body.children(body.root.id) if part.limb_element]
    seats = [at for limb in limbs if AT_THE_END < (at := getattr(limb, "at", 0)) < 1]
    hips = [getattr(limb, "at", 0) for limb in limbs if set(legs) & set(body.branch(limb.id))]
    start = min(hips or [body.root.tail or LIMBLESS_TRUNK[0]])
    end = max(seats) if seats and max(seats) > start + SHORTEST_STRETCH else max(LIMBLESS_TRUNK[1], start)
    stretches = {"tail": (0.0, start), "trunk": (start, end), "neck": (end, 1.0)}
    return {name: (low, high) for name, (low, high) in stretches.items() if high - low > SHORTEST_STRETCH}


def _stretched(spine: Spine, stretches: dict[str, tuple[float, float]], factors: dict[str, float]) -> Spine:
    """Lengthen each stretch of a spine, and thicken its trunk. The point nearest to the hips stays where it is."""
    if all(factors[name] == 1 for name in (*stretches, "girth")):
        return spine
    ats, places = np.linspace(0, 1, len(spine.points)), np.array([point.place for point in spine.points])
    lengths, girths = np.ones(len(ats) - 1), np.ones(len(ats))
    for name, (low, high) in stretches.items():
        lengths *= factors[name] ** (np.diff(ats.clip(low, high)) / ats[1])
    if trunk := stretches.get("trunk"):
        girths = factors["girth"] ** (1 - np.abs(ats - ats.clip(*trunk)) / ats[1]).clip(0)
    moved = np.vstack([np.zeros(3), np.cumsum(np.diff(places, axis=0) * lengths[:, None], axis=0)])
    hips = round(trunk[0] / ats[1]) if trunk else 0
    moved += places[hips] - moved[hips]
    pulls = np.interp(ats, (ats[1:] + ats[:-1]) / 2, lengths)
    points = (
        point.transformed(np.eye(3) * pull).moved(place).scaled(1, girth)
        for point, place, pull, girth in zip(spine.points, moved, pulls, girths.tolist(), strict=True)
    )
    return spine.changed(points=tuple(points))


def _towards_meat(organ: Part, shift: float) -> Part:
    """Bacteria are never added to a gut that has none, since it may have no outlet for their gas."""
    if isinstance(organ, kinds.Stomach):
        return organ.changed(acidity=organ.acidity + shift)
    if isinstance(organ, kinds.Intestine) and organ.bacteria:
        return organ.changed(bacteria=organ.bacteria - shift)
    return organ
