"""Offspring of one parent or two. Each is checked, so that it is a creature that grows, rigs and can live."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import MAX_NAME, Blueprint, without_identity
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import way_of_moving
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES, LINKS, ORGANS
from oe.body.sizing import LARGEST, SMALLEST
from oe.control.mover import BUILDS
from oe.control.skills import shape_of
from oe.control.wiring import joint_axes, usual_spring
from oe.core.elements import Element
from oe.core.errors import InputError
from oe.core.world import World
from oe.physiology.components import VITALS
from oe.search.mutation import reshaping, restructuring
from oe.search.mutation.mutator import Mutator
from oe.search.training import parameters as searches
from oe.search.training.scoring import body_of

Mutation = Callable[[Mutator], str]
MUTATION_WEIGHTS: dict[Mutation, float] = {
    reshaping.stretch_limbs: 3,
    reshaping.move_limb: 1,
    reshaping.reshape_part: 2.5,
    reshaping.swell_body: 2.5,
    reshaping.stretch_body: 2,
    reshaping.change_joint: 1.5,
    reshaping.change_tail: 0.5,
    reshaping.change_muscle: 2.5,
    reshaping.change_tendons: 1,
    reshaping.change_organ: 1,
    restructuring.add_limb: 1.6,
    restructuring.remove_limb: 0.7,
    restructuring.duplicate_limb: 0.4,
    restructuring.swap_limb: 0.8,
    restructuring.add_segment: 0.3,
    restructuring.remove_segment: 0.3,
    restructuring.swap_segments: 0.2,
    restructuring.change_ornament: 0.5,
}
# For a world whose genes already change proportions.
STRUCTURE_WEIGHTS: dict[Mutation, float] = {
    restructuring.add_limb: 3,
    restructuring.remove_limb: 0.5,
    restructuring.duplicate_limb: 0.7,
    restructuring.swap_limb: 0.8,
    restructuring.add_segment: 0.5,
    restructuring.remove_segment: 0.3,
    restructuring.swap_segments: 1,
    restructuring.change_ornament: 3,
    reshaping.add_gills: 2,
}
TRIES = 40  # at a viable offspring
RECOLOUR_PROBABILITY, RETUNE_PROBABILITY, HINT_PROBABILITY = 0.25, 0.65, 0.4
MOST_PARTS, MOST_LINKS, MOST_BONES = 220, 48, 400  # Offspring may exceed these only as far as the parent does.
THINNEST = 0.004  # A limb may not dwindle below this share of the body's size, where physics could not judge it.


class Offspring(NamedTuple):
    blueprint: Blueprint
    changes: str


def breed(
    parents: Sequence[Blueprint], seed: Sequence[int], element: Element = "land", mutation_rate: float = 1.0
) -> Offspring:
    """One offspring, the same for the same parents and seed. `mutation_rate` is the mean number of body mutations."""
    rng, parent = np.random.default_rng(seed), parents[0]
    before, odds = body_of(without_skills(parent)), np.array(list(MUTATION_WEIGHTS.values()))
    for _ in range(TRIES):
        mutator = Mutator(parent, rng, element)
        drawn = rng.choice(len(odds), max(rng.poisson(mutation_rate), int(mutation_rate >= 2)), p=odds / odds.sum())
        mutations: list[Mutation] = [partial(_cross, donor=donor) for donor in parents[1:2]]
        mutations += [list(MUTATION_WEIGHTS)[k] for k in drawn] + [reshaping.change_coat] * mutator.happens(
            RECOLOUR_PROBABILITY * mutation_rate
        )
        changes = [change for mutation in mutations if (change := _attempt(mutator, mutation))]
        try:
            if world := _fit_movement(mutator, parent, before):
                if not changes or mutator.happens(RETUNE_PROBABILITY):
                    changes += [_attempt(mutator, partial(_retune, world=world, element=element))]
                if any(changes):
                    return Offspring(mutator.blueprint, ", ".join(filter(None, changes)))
        except InputError:
            continue
    return Offspring(parent, "no change")


def restructure(parent: Blueprint, seed: Sequence[int], element: Element) -> Offspring | None:
    """An offspring with one change of structure, such as a limb, a fin, gills or a shell. None if none is viable."""
    rng, before = np.random.default_rng(seed), body_of(without_skills(parent))
    odds = np.array(list(STRUCTURE_WEIGHTS.values()))
    for _ in range(TRIES):
        mutator = Mutator(parent, rng, element)
        if change := _attempt(mutator, list(STRUCTURE_WEIGHTS)[rng.choice(len(odds), p=odds / odds.sum())]):
            with suppress(InputError):
                if _fit_movement(mutator, parent, before):
                    return Offspring(mutator.blueprint, change)
    return None


def _fit_movement(mutator: Mutator, parent: Blueprint, before: World) -> World | None:
    """Fit the parent's movement to a mutated body. Returns that body, if it is viable."""
    world = body_of(without_skills(child := _with_keys_for_new_joints(mutator.blueprint, parent, mutator)))
    if not is_viable(world, before) or len(child.parts) > max(MOST_PARTS, len(parent.parts)):
        return None
    skills = tuple(skill.changed(shape=shape_of(world)) for skill in child.movement.skills)
    mutator.blueprint = movement_edits.set_movement(child, skills=skills)
    return world


def numbered(blueprint: Blueprint, family: str, number: int) -> Blueprint:
    return blueprint.changed(name=f"{family.rstrip('0123456789.').strip()[: MAX_NAME - 12]} {number}".strip())


def without_skills(blueprint: Blueprint) -> Blueprint:
    """The blueprint without its name or skills. The rig does not depend on those, so one cached rig serves."""
    return without_identity(blueprint).changed(movement=blueprint.movement.changed(skills=()))


def is_viable(world: World, parent: World) -> bool:
    def flaws(body: World) -> tuple[float, ...]:
        size, organs = float(np.max(body[BODIES]["high"] - body[BODIES]["low"])), body[ORGANS]
        girths = np.zeros(len(body[BONES]))
        np.maximum.at(girths, body[CONES]["bone"], body[CONES]["radii"].max(1))
        limb_bones = body[LINKS]["bone"][body[LINKS]["role"] == Role.LIMB.value]
        thinness = THINNEST * size / girths[limb_bones].min(initial=size)
        counts = (len(body[LINKS]) / MOST_LINKS, len(body[BONES]) / MOST_BONES, 1.0 + np.sum(~organs["working"]))
        return size / LARGEST, SMALLEST / size, thinness, *counts, 1.0 + (not body[VITALS]["breather_count"][0])

    return all(new <= max(old, 1) for new, old in zip(flaws(world), flaws(parent), strict=True))


def _attempt(mutator: Mutator, mutation: Mutation) -> str:
    """Apply a mutation, and undo it if it fails, changes nothing or touches a locked part."""
    before = mutator.blueprint
    try:
        change = mutation(mutator)
    except InputError:
        change = ""
    keeps_locked = {part for part in before.parts if part.locked} <= {*mutator.blueprint.parts}
    if not change or mutator.blueprint == before or not keeps_locked:
        mutator.blueprint, change = before, ""
    return change


def _cross(m: Mutator, donor: Blueprint) -> str:
    """Crossover: take a limb from the donor, and perhaps a skill or the coat."""
    change = _attempt(m, partial(restructuring.graft_from, donor=donor))
    for skill in donor.movement.skills:
        if m.happens(0.5):
            m.blueprint = movement_edits.set_skill(m.blueprint, skill)
    if m.happens(0.4):
        m.blueprint = m.blueprint.changed(coat=donor.coat, pelt=donor.pelt)
    return change or "a likeness to its other parent"


def _with_keys_for_new_joints(child: Blueprint, parent: Blueprint, m: Mutator) -> Blueprint:
    """If the parent moves by keyframes, give each new joint the keys of a random old one."""
    keyed, old = [a for a in child.movement.actuators if a.keys], {(p.id, type(p)) for p in parent.parts}
    new = {part.id for part in child.parts if (part.id, type(part)) not in old}
    world = body_of(without_skills(child)) if keyed and new else None
    for row, joint in enumerate(joint_axes(world) if world else ()):
        if world and joint.part in new:
            like = m.pick(keyed)
            child, number = movement_edits.add_actuator(child, joint, usual_spring(world, row), cycle=like.cycle)
            child = movement_edits.paste_keys(child, number, "keys", like, "keys")
            child = movement_edits.shift_phase(child, number, "keys", like.cycle * m.rng.random())
    return child


def _retune(m: Mutator, world: World, element: Element) -> str:
    """Mutate the movement, by one random step in the space that training searches."""
    controller, legged = searches.usual_controller(m.blueprint), bool(world[BUILDS]["leg_count"][0])
    if controller == "network":
        search, name, size = searches.wire_search(m.blueprint, world), "network", 0.3
    elif controller == "keys":
        search, name, size = searches.key_search(m.blueprint, world), "cycle", 0.7
    else:
        way = way_of_moving(element, legged)
        search, size = searches.dial_search(m.blueprint, world, way, m.happens(0.8), leaping=True), 1.0
        name = {"land": "gait", "water": "stroke", "air": "wingbeat"}[element]
    step = m.rng.normal(size=len(search.start)) * size * (m.rng.random(len(search.start)) < 0.35)
    if search.hints and m.happens(HINT_PROBABILITY):
        step = 0.5 * step + m.rng.uniform(0.2, 0.8) * (m.pick(search.hints) - search.start)
    m.blueprint = m.blueprint.changed(movement=search.decode(search.start + step))
    return f"a new {name}"
