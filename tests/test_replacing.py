"""A hand, a foot or a claw that is dropped on another takes its place."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import group_edits
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import LEFT, RIGHT, lay_out
from oe.blueprint.parts import DigitEnd, Foot, Palm
from oe.blueprint.parts.skeleton.extremities import Extremity
from oe.body.components import LEGS
from oe.editor.tools.state import GHOST_GLOW, Pointer
from scenarios.bodies import CATALOGUE, drop, of_kind
from tests.bench import Sculptor

HIND_FOOT, FORE_SHIN, FORE_FOOT = 6, 10, 11  # in `walker`
FEET = [item.id.removeprefix("base:") for item in CATALOGUE.items.values() if isinstance(item.pieces[0], Extremity)]


def endings_of(sculptor, limb):
    return [part for part in sculptor.blueprint.children(limb) if isinstance(part, Extremity | DigitEnd)]


def with_new_foot(walker, item):
    sculptor = Sculptor(walker)
    sculptor.close_in(FORE_FOOT)
    return sculptor, sculptor.place(item, sculptor.on_part(FORE_FOOT, 0.6)) or sculptor.bench.bubble


@pytest.mark.parametrize("item", [*FEET, "hoof"])
def test_any_hand_or_foot_replaces_a_pair_of_paws_in_one_step(walker, item):
    sculptor, new = with_new_foot(walker, item)
    assert endings_of(sculptor, FORE_SHIN) == [new] != [walker.part(FORE_FOOT)]
    layout = lay_out(sculptor.blueprint)
    assert layout.sides(new.id) == (RIGHT, LEFT)
    assert layout.sites[new.id].position == pytest.approx(lay_out(walker).sites[FORE_FOOT].position)
    assert sculptor.blueprint.part(HIND_FOOT) == walker.part(HIND_FOOT)
    assert len(sculptor.bench.world[LEGS]) == (2 if item == "hand" else 4)
    assert creature_file.from_text(creature_file.to_text(sculptor.blueprint)) == sculptor.blueprint
    sculptor.bench.history.undo()
    assert sculptor.blueprint == walker


def test_the_ghost_shows_the_new_foot_alone_and_escape_brings_the_old_one_back(walker):
    sculptor = Sculptor(walker)
    sculptor.tools.start_placing(CATALOGUE.items["base:hoof-foot"])
    sculptor.tools.move(Pointer(*sculptor.on_part(FORE_FOOT, 0.6)))
    (ghost,) = endings_of(sculptor, FORE_SHIN)
    assert isinstance(ghost, Palm)
    assert sculptor.tools.state.glows == {part.id: GHOST_GLOW for part in sculptor.blueprint.branch(ghost.id)}
    sculptor.tools.escape()
    assert (sculptor.blueprint, sculptor.steps) == (walker, 0)


def test_a_foot_dropped_on_a_toe_or_just_above_the_ankle_replaces_the_whole_foot(walker):
    sculptor, talons = with_new_foot(walker, "talon-foot")
    toe = sculptor.blueprint.children(sculptor.blueprint.children(talons.id)[0].id)[0]
    paw = sculptor.place("foot", sculptor.on_part(toe.id, 0.8))
    assert (endings_of(sculptor, FORE_SHIN), len(sculptor.blueprint.parts)) == ([paw], len(walker.parts))
    hooves = sculptor.place("hoof-foot", sculptor.on_part(FORE_SHIN, 0.7))
    assert endings_of(sculptor, FORE_SHIN) == [hooves]


def test_without_mirroring_the_other_side_keeps_its_foot(walker):
    sculptor = Sculptor(walker)
    sculptor.bench.mirror = False
    hooves = sculptor.place("hoof-foot", sculptor.on_part(FORE_FOOT, 0.6))
    layout = lay_out(sculptor.blueprint)
    assert (layout.sides(hooves.id), layout.sides(FORE_FOOT)) == ((RIGHT,), (LEFT,))
    sculptor.bench.mirror = True
    paws = sculptor.place("paw-foot", sculptor.on_part(hooves.id, 0.5))
    assert endings_of(sculptor, FORE_SHIN) == [paws]


def test_a_new_foot_keeps_the_angle_and_the_ankle_of_the_old_one():
    sprawler, _ = drop(edits.new_creature(), "sprawled-leg")
    (old,) = of_kind(sprawler, Foot)
    sculptor = Sculptor(sprawler)
    new = sculptor.place("paw-foot", sculptor.on_part(old.id, 0.6))
    assert (new.heading, new.ranges) == (pytest.approx(old.heading), old.ranges)


def test_a_claw_replaces_one_claw_and_never_the_foot(walker):
    sculptor, foot = with_new_foot(walker, "hoof-foot")
    before = sculptor.blueprint
    hoof = of_kind(before, DigitEnd)[0]
    sculptor.place("talon", sculptor.on_part(hoof.id, 1))
    assert sorted(end.ending for end in of_kind(sculptor.blueprint, DigitEnd)) == ["hoof", "talon"]
    sculptor.place("claw", sculptor.on_part(FORE_SHIN, 0.7))
    assert sculptor.blueprint.find(foot.id) == foot


def test_a_pasted_foot_and_a_dragged_one_replace_too(walker):
    sculptor, hooves = with_new_foot(walker, "hoof-foot")
    bench, hind_shin = sculptor.bench, walker.part(HIND_FOOT).parent
    bench.look_from(90, 0)
    bench.clipboard = group_edits.copy(sculptor.blueprint, bench.chosen)
    sculptor.tools.start_pasting()
    sculptor.click(sculptor.on_part(HIND_FOOT, 0.6))
    assert [type(part) for part in endings_of(sculptor, hind_shin)] == [Palm]
    bench.history.undo()

    bench.selection = None
    sculptor.drag(sculptor.on_part(HIND_FOOT, 0.9), sculptor.on_part(hooves.id, 0.5))
    assert [part.id for part in endings_of(sculptor, FORE_SHIN)] == [HIND_FOOT]
    assert not of_kind(sculptor.blueprint, Palm)


@pytest.mark.long
def test_feet_are_swapped_by_mouse_in_the_app(start_app, walker):
    player = start_app(walker)
    player.click("Hands tab")
    before = player.settled_view()
    for paw in of_kind(walker, Foot):
        player.drag("base:talon-foot", player.on_part(paw.id, 0.6))
    assert (len(of_kind(player.bench.blueprint, Palm)), of_kind(player.bench.blueprint, Foot)) == (2, [])
    assert np.abs(player.settled_view() - before).max() > 50
    player.click("Undo")
    player.click("Undo")
    assert player.bench.blueprint == walker
