"""Automatic quality, against computers whose frame times depend on what they are asked to draw."""

import pytest

from game.app.application import App
from game.app.frame_rate import SHARES, FrameRateKeeper
from game.scenes.drive import DriveScene
from oe.render.quality import Quality
from scenarios.player import Player


def play(keeper, full_drawing, other, seconds):
    """Drawing costs by the pixel, and waits for a screen of 60 Hz. Returns the share of resolution in each frame."""
    shares = []
    while seconds > 0:
        frame = max(full_drawing * keeper.share**2 + other, 1 / 60)
        keeper.note(frame, frame - other, Quality.HIGH)
        shares.append(keeper.share)
        seconds -= frame
    return shares


def test_a_slow_card_settles_at_a_resolution_that_it_can_keep_up_and_a_lighter_view_wins_it_back():
    keeper = FrameRateKeeper(Quality.HIGH)
    shares = play(keeper, 0.028, 0.002, 120)[-3000:]
    assert shares.count(0.72) > 0.95 * len(shares)
    assert keeper.quality == Quality.HIGH
    assert play(keeper, 0.005, 0.002, 400)[-1] == 1


def test_neither_slow_physics_nor_one_stall_coarsens_the_picture():
    keeper = FrameRateKeeper(Quality.HIGH)
    assert set(play(keeper, 0.004, 0.05, 10)) == {1}
    keeper.note(3.0, 3.0, Quality.HIGH)
    assert set(play(keeper, 0.004, 0.002, 10)) == {1}


def test_quality_falls_one_step_and_then_waits_until_that_has_been_tried():
    keeper = FrameRateKeeper(Quality.HIGH)
    play(keeper, 0.2, 0.002, 30)
    assert (keeper.quality, keeper.share) == (Quality.MEDIUM, SHARES[-1])


@pytest.mark.parametrize("chosen", [None, Quality.LOW])
def test_slow_frames_shrink_the_craters_picture_unless_a_quality_was_chosen(strider, chosen):
    player = Player(app := App(strider, quality=chosen, size=(640, 360), offscreen=True))
    try:
        player.test_drive()
        before = app.router.stage.canvas.size
        for _ in range(30):
            app.hold_frame_rate(0.1, 0.09)
        player.wait()
        assert (app.router.stage.canvas.size[0] < 0.8 * before[0]) == (chosen is None)
    finally:
        app.close()


@pytest.mark.long
def test_a_second_tab_needs_no_loading_until_the_creature_is_edited(strider):
    player = Player(app := App(strider, size=(640, 360), offscreen=True))
    try:
        first = player.test_drive()
        player.wait(10)
        app.edit()
        app.router.test_drive([strider])
        assert isinstance(app.scene, DriveScene)
        assert app.scene.simulation.time == 0 < first.simulation.time
        app.edit()
        app.router.test_drive([fatter := strider.changed(fatness=0.9)])
        assert player.arrive().actors[0].blueprint == fatter
    finally:
        app.close()
