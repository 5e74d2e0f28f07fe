"""The workbench's keys, questions and boards, in the real application."""

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.coat import patterned_coat
from oe.blueprint.parts import Foot, Palm
from oe.body import sizing
from oe.body.components import LEGS
from oe.render.studio import outline_points
from scenarios.bodies import animal, drop, of_kind


@pytest.mark.long
def test_s_tapped_breaks_symmetry_and_held_offers_a_typed_radial_count(start_app, walker):
    blueprint, arm = drop(walker, "tentacle", at=0.9)
    player = start_app(blueprint)
    player.select(3)
    player.press("s")
    assert len(player.bench.blueprint.parts) == len(blueprint.parts) + 5
    player.click("Undo")
    player.select(arm)
    player.hold("s")
    player.wait(3, seconds=0.2)
    player.release("s")
    assert player.bench.blueprint == blueprint
    player.click("symmetry")
    player.click("symmetry radial")
    player.enter("count", "1000")
    assert "Count goes from 1 to 24" in player.app.ui.notice
    player.enter("count", "6")
    assert player.bench.blueprint.part(arm).pattern == ("radial", 6)


@pytest.mark.long
def test_a_bubble_fades_the_rest_and_asks_what_it_is_on_leaving(start_app, walker):
    player = start_app(
        edits.delete(walker, of_kind(walker, Foot)[1].id).changed(coat=patterned_coat("#ff0000", "#eadfc2"))
    )
    player.click("Hands tab")
    player.drag("base:bubble", player.on_part(10, 1))
    player.wait(4, seconds=0.3)
    palm = of_kind(player.bench.blueprint, Palm)[0]
    picture = np.asarray(player.screenshot()).astype(int)
    shin, heel = (
        picture[int(y), int(x)] for x, y in (player.on_part(10, 0.6) + (9, 0), player.on_part(palm.id, 0.8, (0, 0, 1)))
    )
    assert shin[0] - shin[2] < 20 < 80 < heel[0] - heel[2]
    player.click("Done")
    player.click("Hand")
    assert (player.bench.bubble, len(player.bench.world[LEGS])) == (None, 2)
    player.bench.enter_bubble(palm.id, 0)
    player.click("Done")
    player.wait(3)
    player.press("enter")
    assert (player.bench.bubble, player.bench.blueprint.part(palm.id).use) == (None, "hand")


@pytest.mark.long
def test_copy_and_paste_work_between_creatures_and_a_selection_takes_exact_numbers(start_app, walker):
    player = start_app(walker)
    player.drag(np.array(player.editor.view[:2]) + (5, 75), np.add(player.editor.view[:2], player.editor.view[2:]) - 5)
    player.enter("Scale by", "50%")
    assert player.bench.blueprint.part(5).length == pytest.approx(walker.part(5).length / 2, rel=1e-4)
    player.click("Undo")
    player.select(3)
    player.press("control", "c")
    player.click("New")
    player.click("Edit")
    player.click("Edit > Paste")
    player.click(player.on_part(1, 0.5, (1, 0, -0.2)))
    assert len(player.bench.world[LEGS]) == 2


def test_a_brush_is_taken_from_the_panel_and_a_tails_motion_is_chosen(start_app, walker):
    player = start_app(walker)
    player.click("Tail")
    player.click(player.on_part(1, 0.1, (1, 0, 0)))
    player.click("tail_motion")
    player.click("tail_motion whip")
    player.click("Stiffen")
    player.press("2")
    player.click(player.on_part(1, 0.1, (1, 0, 0)))
    spine = player.bench.blueprint.spine
    assert (spine.tail < 0.2, spine.tail_motion, max(spine.stiffer)) == (True, "whip", 0.5)


@pytest.mark.long
def test_the_sizing_board_scales_by_wheel_and_by_any_typed_measure(start_app, walker):
    player = start_app(walker)

    def now():
        return sizing.measures(player.bench.world)

    def silhouette():
        x, y, width, height = map(int, player.app.ui.controls["board"])
        board = np.asarray(player.screenshot())[y : y + height, x : x + width].astype(int)
        return (board[..., 0] > board[..., 2] + 100).sum()

    start = now()
    player.click("Size")
    player.move("board")
    small = silhouette()
    player.wheel(3)
    assert now()["length"] == pytest.approx(start["length"] * 1.12**3, rel=1e-3)
    assert silhouette() > 1.4 * small
    player.enter("board mass", f"{8 * start['mass']:.1f}kg")
    assert now()["height"] == pytest.approx(2 * start["height"], rel=1e-3)
    player.click("imperial")
    player.enter("board length", "290")
    assert now()["length"] == pytest.approx(88.39, rel=1e-3)
    player.move("board")
    player.wheel(2)
    assert now()["length"] == pytest.approx(sizing.LARGEST, rel=1e-3)
    player.enter("board length", "1 mm")
    assert "5 mm to 300 ft" in player.app.ui.notice
    player.click("Done sizing")
    for _ in range(4):
        player.click("Undo")
    assert player.bench.blueprint == walker


@pytest.mark.parametrize("name", ["human", "giraffe"])
def test_the_bars_over_the_view_leave_a_tall_creatures_head_in_sight(start_app, name):
    player = start_app(animal(name))
    bar = player.app.ui.controls["Add caste"]
    rows = player.at(outline_points(player.bench.world))[:, 1]
    assert bar.y + bar.height + 10 < rows.min() < 200 and rows.max() < 660
