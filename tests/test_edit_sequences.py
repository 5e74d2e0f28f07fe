"""Whatever is done to a creature, in whatever order, it stays one sound body."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import (
    coat_edits,
    group_edits,
    joint_edits,
    mark_edits,
    organ_edits,
    path_edits,
    placing,
    tissue_edits,
)
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.edits.plant_edits import fill_region, new_plant
from oe.blueprint.edits.spans import PartPoint, add_span
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.marks import Brush, Effect
from oe.blueprint.parameters import parameters
from oe.blueprint.parts import Membrane, Strap, Wrap
from oe.blueprint.parts.base import Seated, joint_count, ranges_of
from oe.blueprint.parts.plants import Sprig
from oe.body import sizing
from oe.body.components import AXES, BODIES, BONES
from oe.body.flight_feathers import add_flight_feathers
from oe.body.grow import grow
from oe.botany.growth import grow_plants
from oe.editor.model.workbench import Workbench
from oe.mesh.coverings.plant_lod import low_poly_plant
from oe.mesh.skin import make_skin
from oe.physiology.fit import fit_organs
from oe.render.layer_meshes import make_layer_meshes
from oe.render.layers import Layer
from oe.search.generators.plans import random_creature
from scenarios.bodies import CATALOGUE, drop, loosest_lobe
from scenarios.dressing import outfit_of


def pick(chance, options):
    options = list(options)
    return options[chance.integers(len(options))]


def attach(blueprint, part, chance):
    tab = pick(chance, sorted({item.tab for item in CATALOGUE.items.values()}))
    item = pick(chance, (item.id for item in CATALOGUE.items.values() if item.tab == tab))
    return drop(blueprint, item, part.id, chance.random(), chance.normal(size=3))[0]


def drag(blueprint, part, chance):
    layout = lay_out(blueprint)
    handles = [h for h in part.handles(layout.sites[part.id], layout.rails[part.id], 1) if h.name != "seat"]
    if not handles:
        return blueprint
    handle = pick(chance, handles)
    return edits.drag(blueprint, part.id, handle, handle.position + chance.normal(size=3) * 0.2, chance.random() < 0.3)


def move(blueprint, part, chance):
    parent = pick(chance, blueprint.parts)
    point = lay_out(blueprint).rails[parent.id].site(chance.random(), chance.normal(size=3)).position
    return placing.move(blueprint, part.id, parent.id, point) if isinstance(part, Seated) else blueprint


def set_value(blueprint, part, chance):
    parameter = pick(chance, parameters(type(part)).values())
    if parameter.choices:
        value = pick(chance, parameter.choices)
    elif parameter.kind is bool:
        value = bool(chance.integers(2))
    elif parameter.kind is str:
        value = "#102030"
    elif parameter.unit == "m":
        value = getattr(part, parameter.name) * chance.choice([0, 0.5, 2])
    else:
        value = chance.uniform(parameter.low - 0.2, parameter.high + 0.2)
    return edits.set_values(blueprint, part.id, **{parameter.name: value})


def set_stop(blueprint, part, chance):
    joint = int(chance.integers(joint_count(part) + 1))
    ranges = ranges_of(part, joint)
    if ranges is None:
        return blueprint
    return edits.set_ranges(
        blueprint, part.id, ranges.with_stop(chance.integers(3), chance.integers(2), chance.normal() * 2), joint
    )


def some(blueprint, chance):
    points = [(part.id, k) for part in blueprint.parts for k in range(len(getattr(part, "points", ())))]
    return Group(
        *(frozenset(pick(chance, pool) for _ in pool[:2]) for pool in ([p.id for p in blueprint.parts], points))
    )


def paste(blueprint, part, chance):
    point = lay_out(blueprint).rails[part.id].site(chance.random(), chance.normal(size=3)).position
    return group_edits.paste(blueprint, group_edits.copy(blueprint, some(blueprint, chance)), part.id, point)


def pattern(blueprint, part, chance):
    holder = group_edits.symmetry_holder(blueprint, part.id)
    values = {"symmetry": pick(chance, ["radial", "repeated"]), "count": pick(chance, [0, 3, 4])}
    return edits.set_values(blueprint, holder.id, **values) if isinstance(holder, Seated) else blueprint


def somewhere(blueprint, part, chance):
    return lay_out(blueprint).rails[part.id].site(chance.random(), chance.normal(size=3)).position


def span(blueprint, part, chance):
    other = pick(chance, blueprint.parts)
    start, end = (somewhere(blueprint, each, chance) for each in (part, other))
    return add_span(
        blueprint, pick(chance, (Strap, Membrane, Wrap)), PartPoint(part.id, start), PartPoint(other.id, end)
    )[0]


def mark(blueprint, part, chance):
    dab = mark_edits.dab_at(lay_out(blueprint).rails[part.id], somewhere(blueprint, part, chance), 0.1)
    return mark_edits.add_marks(blueprint, Brush(effect=pick(chance, get_args(Effect))), {(part.id, "both"): [dab]})


EDITS = [
    paste,
    pattern,
    lambda b, part, chance: group_edits.break_symmetry(b, part.id),
    lambda b, part, chance: group_edits.move(b, some(b, chance), chance.normal(size=3) * 0.2),
    lambda b, part, chance: group_edits.rotate(b, some(b, chance), pick(chance, np.eye(3)), chance.normal()),
    lambda b, part, chance: group_edits.scale(b, some(b, chance), chance.uniform(0.6, 1.5)),
    lambda b, part, chance: group_edits.delete(b, some(b, chance)),
    lambda b, part, chance: path_edits.split(b, part.id, int(chance.integers(2)), int(chance.integers(2, 4))),
    lambda b, part, chance: path_edits.wrap_ribs(b, part.id, chance.normal(), chance.random()),
    lambda b, part, chance: path_edits.redraw(b, part.id, np.cumsum(chance.normal(size=(6, 3)) * 0.2, axis=0)),
    lambda b, part, chance: joint_edits.stiffen(b, part.id, chance.random(), chance.random(), chance.normal()),
    lambda b, part, chance: joint_edits.mark_tail(b, part.id, chance.random()),
    lambda b, part, chance: sizing.resize(b, "mass", chance.uniform(50, 400)),
    *[attach] * 5,
    attach,
    attach,
    attach,
    drag,
    drag,
    move,
    set_value,
    set_stop,
    lambda b, part, chance: edits.bulk(b, part.id, chance.uniform(0.5, 1.6), chance.random()),
    lambda b, part, chance: edits.delete(b, part.id),
    lambda b, part, chance: path_edits.add_point(b, part.id, chance.uniform(-0.2, 1.2)),
    lambda b, part, chance: path_edits.remove_point(b, part.id, int(chance.integers(2))),
    lambda b, part, chance: fit_organs(b),
    lambda b, part, chance: tissue_edits.grow_muscle(b, part.id, chance.random(), chance.random(), 3 * chance.random()),
    lambda b, part, chance: tissue_edits.dab_fat(b, part.id, [somewhere(b, part, chance)], chance.normal() * 2),
    lambda b, part, chance: organ_edits.join(b, part.id, pick(chance, b.parts).id)[0],
    span,
    span,
    mark,
    lambda b, part, chance: add_flight_feathers(b, part.id)[0],
    lambda b, part, chance: b.changed(coat=coat_edits.random_coat(int(chance.integers(99)))),
    lambda b, part, chance: edits.rename(b, f"名 {chance.integers(99)}"),
]


@given(st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 2**32)), min_size=8, max_size=30))
@pytest.mark.long
def test_any_sequence_of_edits_leaves_a_connected_symmetric_body_that_saves_and_undoes(steps):
    bench = Workbench(edits.new_creature(), lambda refusal: None)
    states = [bench.blueprint]
    for edit, seed in steps:
        chance = np.random.default_rng(seed)
        bench.apply(lambda b, edit=edit, chance=chance: edit(b, pick(chance, b.parts), chance))
        if bench.blueprint != states[-1]:
            states.append(bench.blueprint)
    blueprint, world = bench.blueprint, grow(bench.blueprint)
    outfit = outfit_of(blueprint, 2000)
    assert all(
        np.isfinite(mesh.vertices["vertex"]).all() for mesh in (outfit.skin, outfit.outer, outfit.garments, outfit.wood)
    )

    assert (world[BONES]["parent"][1:] >= 0).all()
    assert (world[BONES]["parent"] < np.arange(len(world[BONES]))).all()
    skin = make_skin(world, 8000)
    assert loosest_lobe(world) < 0.02
    assert np.isfinite(skin.vertices.view(np.float32)).all()
    if world[BODIES]["bilateral"]:
        for points in (
            world[BONES]["start"],
            world[BONES]["start"] + world[BONES]["frame"][:, :, 1] * world[BONES]["length"][:, None],
        ):
            misses = np.linalg.norm(points[:, None] - points * (-1, 1, 1), axis=2).min(1)
            assert misses.max() < 1e-3
        assert abs(world[BODIES]["centre"][0, 0]) < 1e-3 or any(part.is_plant for part in blueprint.parts)
    assert np.isfinite(report_card(blueprint).systems.world[AXES]["strength"]).all()
    for layer in (Layer.MUSCLE, Layer.ORGANS):
        assert np.isfinite(make_layer_meshes(blueprint, world, skin, layer).inner.vertices.view(np.float32)).all()
    assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint

    for state in states[-2::-1]:
        bench.history.undo()
        assert bench.blueprint == state
    assert not bench.history.can_undo
    for state in states[1:]:
        bench.history.redo()
        assert bench.blueprint == state


def plant_item(blueprint, part, chance):
    item = pick(chance, (item.id for item in CATALOGUE.items.values() if item.tab in ("Plant", "Cloth")))
    blueprint, added = drop(blueprint, item, part.id, chance.random(), chance.normal(size=3))
    if isinstance(blueprint.part(added), Sprig) and chance.random() < 0.6:
        blueprint = fill_region(
            blueprint, added, somewhere(blueprint, part, chance), somewhere(blueprint, part, chance)
        )
    return blueprint


@given(
    st.integers(0, 99),
    st.lists(
        st.tuples(st.sampled_from([*EDITS, *[plant_item, set_value] * 14]), st.integers(0, 2**32)),
        min_size=8,
        max_size=20,
    ),
)
def test_any_sequence_of_edits_leaves_a_plant_that_grows_thins_and_saves(species, steps):
    bench = Workbench(random_creature(species, "plant") if species % 2 else new_plant(), lambda refusal: None)
    for edit, seed in steps:
        chance = np.random.default_rng(seed)
        bench.apply(lambda b, edit=edit, chance=chance: edit(b, pick(chance, b.parts), chance))
    blueprint, outfit = bench.blueprint, outfit_of(bench.blueprint)
    for mesh in (outfit.wood, outfit.leaves, outfit.garments, *low_poly_plant(grow_plants(blueprint), 300, True)[:2]):
        assert np.isfinite(mesh.vertices.view(np.float32)).all()
    assert np.isfinite(report_card(blueprint).physique.plant_income_w)
    assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint
