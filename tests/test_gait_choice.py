"""Choosing and editing a gait: in the lab by mouse, and in the file."""

import json

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import movement_edits
from oe.blueprint.formats import creature_file
from oe.body.components import BONES, LEGS
from oe.core.errors import InputError
from oe.sim import rigged
from oe.tasks.experiment import Experiment
from oe.tasks.gait_choice import timing_in_use
from tests.test_lab_app import open_lab


def middles(pattern):
    """The middle of each foot's stance, as a turn of a circle."""
    return pattern.down @ np.exp(2j * np.pi * np.linspace(0, 1, pattern.down.shape[1], endpoint=False))


def lags(pattern):
    """How long after the first leg each one is down, in strides from -0.5 to 0.5."""
    return np.angle(middles(pattern) / middles(pattern)[0]) / (2 * np.pi)


@pytest.mark.long
def test_a_gait_is_picked_and_a_dragged_bar_moves_that_footfall_in_one_undo_step(start_app, strider):
    player = start_app(strider)
    model = open_lab(player).model
    assert "gait run" not in player.app.ui.controls
    player.click("gait trot")
    player.click("Run")
    model.run.advance(6)
    trot, before = player.bench.blueprint, model.run.footfalls.pattern()
    assert sorted(np.abs(lags(before))) == pytest.approx([0, 0, 0.5, 0.5], abs=0.1)

    lane = player.app.ui.controls["footfall 3"]
    player.drag(lane.middle, np.add(lane.middle, (0.2 * lane.width, 0)))
    model.run.advance(3)
    moved = (lags(model.run.footfalls.pattern()) - lags(before) + 0.5) % 1 - 0.5
    assert moved == pytest.approx([0, 0, 0, 0.2], abs=0.08)
    assert not model.run.mover.status["falls"]
    edited = player.bench.blueprint
    assert creature_file.from_text(creature_file.to_text(edited)) == edited

    player.drag("footfall 0", "footfall 0", drop=False)
    player.move(player.control("footfall 0") + (40, 0))
    assert player.bench.blueprint != edited
    player.press("escape")
    player.release("mouse1")
    assert player.bench.blueprint == edited
    player.click("Undo")
    assert player.bench.blueprint == trot


@pytest.mark.parametrize("pace", ["walk", "run"])
def test_an_edit_starts_from_the_times_at_which_the_feet_really_land(strider, pace):
    run = Experiment(strider)
    run.pace = pace
    run.advance(7)
    timing, pattern = timing_in_use(run.world, strider.movement), run.footfalls.pattern()
    assert (timing.gait == "walk") == (pace == "walk")
    planned = np.exp(2j * np.pi * (np.array(timing.landings) + pattern.duty / 2))
    assert np.abs(np.angle(middles(pattern) / planned)).max() < 0.12 * 2 * np.pi


def test_a_gait_and_footfalls_for_other_legs_are_set_aside_and_kept(strider):
    edited = movement_edits.set_gait(strider, "gallop", (0.1, 0.2, 0.6, 0.7))
    body = rigged(edited)
    biped = edits.delete(edited, int(body[BONES]["part"][body[LEGS]["root"][0]]))
    world = rigged(biped)
    assert (len(world[LEGS]), biped.movement) == (2, edited.movement)
    assert timing_in_use(world, biped.movement) == timing_in_use(world, strider.movement)


def test_a_file_names_a_gait_only_if_one_was_chosen(strider):
    def movement(blueprint):
        return json.loads(creature_file.to_text(blueprint))["movement"]

    assert not {"gait", "footfalls"} & set(movement(strider))
    assert {"gait", "footfalls"} & set(movement(movement_edits.set_gait(strider, "pace"))) == {"gait"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"gait": "galop"}, "movement.*nearest is 'gallop'"),
        ({"gait": 3}, "movement.gait"),
        ({"gait": "trot", "footfalls": [0, 0.5, 1.5, 0]}, r"movement.footfalls\[2\]"),
        ({"footfalls": [0, 0.5, 0.5, 0]}, "'gait' must name it"),
    ],
)
def test_a_bad_gait_in_a_file_is_named(strider, keys, message):
    document = json.loads(creature_file.to_text(strider))
    document["movement"] |= keys
    with pytest.raises(InputError, match=message):
        creature_file.from_text(json.dumps(document))
