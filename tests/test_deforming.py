"""What stands in for slow work during an edit is near its result: deformed meshes, live paint and reused layouts."""

import numpy as np
import pytest

from oe.blueprint import edits, layout
from oe.blueprint.edits.mark_edits import strokes
from oe.blueprint.parts import Bone, Eye
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.editor.model.builds import Build, Builder, Subject, View
from oe.mesh.coverings.live_paint import LivePaint
from oe.mesh.coverings.paint import EFFECTS, Painter
from oe.mesh.guide_binding import deformed
from oe.mesh.skin import DRAFT_TRIANGLES, FINE_TRIANGLES, make_skin
from oe.render.layers import Layer
from scenarios.bodies import ANIMALS, CATALOGUE, animal, drop, of_kind
from scenarios.dressing import dab


def built(blueprint, layer=Layer.SKIN):
    return Build(**Builder(grow).changes(Subject.of(blueprint, blueprint, View(layer)), None, fine=False))


def arched(blueprint):
    points, middle = blueprint.spine.points, len(blueprint.spine.points) // 2
    rise = 0.08 * np.linalg.norm(points[-1].place - points[0].place)
    moved = points[middle].moved(points[middle].place + (0, 0.3 * rise, rise))
    return edits.replace(blueprint, blueprint.spine.with_point(middle, moved))


def swung(blueprint):
    thigh = of_kind(blueprint, Bone)[0]
    return edits.set_values(blueprint, thigh.id, swing=thigh.swing + 0.5, length=1.2 * thigh.length)


def fattened(blueprint):
    return edits.bulk(blueprint, 1, 1.4)


def gaps(points, others):
    """From a sample of the points to the nearest of the others."""
    points, others = points[:: len(points) // 800 + 1].astype(float), others.astype(float)
    squares = (points**2).sum(1)[:, None] - 2 * points @ others.T + (others**2).sum(1)
    return np.sqrt(np.maximum(squares.min(1), 0))


def misses(before, after, name, layer=Layer.SKIN):
    """How far a mesh is from the edited creature's, when it is deformed and when it is left as it was."""
    build = built(before, layer)
    points, result = build.meshes.by_name[name].vertices["vertex"], built(after, layer).meshes.by_name[name]
    moved = deformed(points, build.meshes.bindings[name], build.deformed_to(after).motions)
    return [np.percentile(gaps(each, result.vertices["vertex"]), 97) for each in (moved, points)]


@pytest.mark.parametrize("name", ["strider", "raptor", "human", "horse"])
@pytest.mark.parametrize("edit", [arched, swung, fattened])
def test_deformed_skin_is_near_the_skin_of_the_edited_creature(name, edit):
    body = grow(animal(name))[BODIES][0]
    near, stale = misses(animal(name), edit(animal(name)), "skin")
    assert near < 0.015 * np.linalg.norm(body["high"] - body["low"]) and near < 0.6 * stale


@pytest.mark.parametrize(
    ("name", "mesh", "layer"),
    [
        ("strider", "garments", Layer.SKIN),
        ("strider", "inner", Layer.SKELETON),
        ("strider", "inner", Layer.MUSCLE),
        ("bird", "outer", Layer.SKIN),
        ("mouse", "fur", Layer.SKIN),
        ("walking-garden", "wood", Layer.SKIN),
    ],
)
def test_what_is_on_and_under_the_skin_follows_the_spine(name, mesh, layer):
    near, stale = misses(animal(name), arched(animal(name)), mesh, layer)
    assert near < 0.5 * stale


def test_a_part_with_no_bone_follows_its_own_size(strider):
    larger = edits.replace(strider, *(eye.bulked(2, 0) for eye in of_kind(strider, Eye)))
    near, stale = misses(strider, larger, "outer")
    assert near < 0.05 * stale


@pytest.mark.long
@pytest.mark.parametrize("name", CATALOGUE.starters)
def test_every_vertex_of_every_starter_follows_a_change_of_scale(name):
    build = built(animal(name))
    motions = build.deformed_to(edits.scale(animal(name), 1.1)).motions
    for mesh, binding in zip(build.meshes.by_name.values(), build.meshes.bindings.values(), strict=True):
        assert binding["guide_weights"].sum(1) == pytest.approx(1, abs=1e-5)
        points = mesh.vertices["vertex"]
        if len(points):
            error = np.linalg.norm(deformed(points, binding, motions) - 1.1 * points, axis=1)
            assert np.median(error) < 0.4 * np.median(np.linalg.norm(0.1 * points, axis=1))


@pytest.mark.parametrize("edit", [arched, swung])
def test_fur_stays_where_it_was_on_the_skin_when_the_body_is_meshed_again(edit):
    def roots(fur):
        return (fur.vertices["vertex"] - fur.vertices["lift"])[::6]

    mouse = animal("mouse")
    build, after = built(mouse), roots(built(edit(mouse)).meshes.by_name["fur"])
    before, binding = roots(build.meshes.by_name["fur"]), build.meshes.bindings["fur"][::6]
    moved = deformed(before, binding, build.deformed_to(edit(mouse)).motions)
    apart = np.median(gaps(before[::2], before[1::2]))
    assert np.median(gaps(moved, after)) < 0.4 * apart  # Fur that is scattered afresh gives about 0.65.


def test_the_plinth_need_not_wait_for_the_body_to_grow(strider):
    rough, exact = built(strider).deformed_to(swung(arched(strider))).world, grow(swung(arched(strider)))
    for column in ("low", "high", "centre"):
        assert rough[BODIES][column] == pytest.approx(exact[BODIES][column], abs=0.02)


def test_a_limb_that_is_gone_stays_on_the_body_until_it_is_meshed_away(walker):
    build = built(walker)
    edited = arched(edits.delete(walker, walker.children(1)[0].id))
    points = build.meshes.by_name["skin"].vertices["vertex"]
    moved = deformed(points, build.meshes.bindings["skin"], build.deformed_to(edited).motions)
    assert 0.01 < np.linalg.norm(moved - points, axis=1).max() < 0.3


def test_live_paint_ends_as_the_finished_paint_does(walker):
    def colours(paint, points):
        return paint.cells[tuple(((points - paint.block.low) // paint.block.cell).astype(int).T[::-1])].astype(int)

    under = dab(walker, 1, 0.5, (1, 0, 0), 0.15, tint="#2040c0")
    stroke = next(strokes(dab(walker, 1, 0.4, (1, 0, 0), 0.08), EFFECTS))
    path = stroke.centres[0] + np.outer(np.arange(20), (0, 0.03, 0))
    brush, live = stroke.brush.changed(opacity=0.6), LivePaint(finished := Painter().paint(under, 2.0))
    untouched = finished.cells.copy()

    def so_far(count):
        return [type(stroke)(brush, path[:count], np.full(count, 0.08), *np.ones((2, count, 3)))]

    for count in range(1, 21):
        assert live.show(so_far(count), 2.0)
    assert not live.show(so_far(20), 2.0)
    at_once = LivePaint(finished)
    at_once.show(so_far(20), 2.0)
    assert np.abs(colours(live.paint, path) - colours(at_once.paint, path)).max() < 8
    assert colours(live.paint, path)[-1, 3] == pytest.approx(0.6 * 255, abs=3)
    assert live.show([], 2.0) and (live.paint.cells == untouched).all()


@pytest.mark.parametrize("name", ANIMALS)
def test_a_layout_that_reuses_the_last_one_grows_the_same_body_as_a_fresh_one(name):
    def tables(blueprint):
        layout._lay_out.cache_clear()
        world = grow(blueprint)
        return {(table.name, key): world[table][key].tobytes() for table in world for key in table.columns}

    before = animal(name)
    bulked = [edits.bulk(before, part.id, 1.2) for part in before.parts if not part.is_internal][::7]
    for after in (*bulked, drop(before, "leg")[0], edits.delete(before, before.children(1)[0].id)):
        tables(before)
        reusing = tables(after)
        layout._latest.clear()
        assert reusing == tables(after)


def test_a_draft_skin_has_far_fewer_triangles_and_the_same_outline(strider):
    world = grow(strider)
    draft, skin = make_skin(world, DRAFT_TRIANGLES), make_skin(world, FINE_TRIANGLES)
    assert len(skin.triangles) > 3 * len(draft.triangles)
    assert abs(skin.vertices["vertex"].max(0) - draft.vertices["vertex"].max(0)).max() < 0.03
