"""Muscle, fat, organs, the report card and the vitals, worked by mouse in the real application."""

import numpy as np
import pytest

from oe.blueprint.parts import Fat, Organ, Strap, Tube
from oe.blueprint.parts import organs as kinds
from oe.body.components import ORGANS
from oe.editor.tools.grips import HandleGrip
from oe.physiology.fit import fit_organs
from oe.render.layers import Layer
from scenarios import lives
from scenarios.bodies import CATALOGUE, of_kind


def spot(player, organ):
    rows = player.bench.systems.world[ORGANS]
    rows = rows[rows["part"] == organ.id]
    return player.at(rows["start"][rows["start"][:, 0].argmax()])


def sentences(player):
    return " ".join(problem.sentence for problem in player.bench.card.problems)


def picture(player):
    return np.asarray(player.screenshot())[110:600, 290:970].astype(int)


def undo_all(player):
    while player.bench.history.can_undo:
        player.press("control", "z")
    return player.bench.blueprint


@pytest.mark.long
def test_each_layer_has_its_own_colours(start_app, strider):
    player, reds = start_app(strider), {}
    for key, layer in enumerate(Layer, 1):
        player.press(str(key))
        red, green, blue = picture(player).transpose(2, 0, 1)
        reds[layer] = ((red > 1.9 * green) & (red > 1.9 * blue) & (red > 90)).mean()
    assert reds[Layer.MUSCLE] > 5 * reds[Layer.ORGANS] > 10 * reds[Layer.SKELETON]


@pytest.mark.long
def test_muscle_and_fat_are_brushed_on_added_and_previewed(start_app, walker):
    player = start_app(living := fit_organs(walker))
    bench, thigh, shin = player.bench, player.on_part(3, 0.6), player.on_part(5, 0.5)
    player.click("Muscle tab")
    strength = bench.card.physique.muscle_kg
    player.click("Grow")
    player.drag(thigh, shin)
    assert (bench.layer, bench.blueprint.part(3).muscle, bench.blueprint.part(5).muscle) == (Layer.MUSCLE, 1.3, 1.3)
    assert bench.card.physique.muscle_kg > strength
    player.click("Shrink")
    player.click(shin)
    assert bench.blueprint.part(5).muscle == pytest.approx(1)

    player.click("Add muscle")
    player.drag(player.on_part(1, 0.5, (1, 0, 0)), shin)
    (strap,) = of_kind(bench.blueprint, Strap)
    assert {strap.parent, strap.to} == {1, 5}
    player.drag(
        player.grip(lambda g: isinstance(g, HandleGrip) and g.handle.name == "end"),
        player.on_part(1, 0.62, (1, 0, 0.3)),
    )
    assert of_kind(bench.blueprint, Strap)[0].to_at > strap.to_at + 0.05

    player.click("Fatten")
    for _ in range(2):
        player.drag(player.on_part(1, 0.4, (0.5, 0, 0.8)), player.on_part(1, 0.65, (0.5, 0, 0.8)))
    assert len(of_kind(bench.blueprint, Fat)) > 1
    player.click("Skin")
    player.enter("fatness", "0")
    thin, mass = picture(player), bench.card.body.mass_kg
    player.enter("fatness", "100")
    assert bench.card.body.mass_kg > mass + 5
    assert (np.abs(picture(player) - thin).max(2) > 40).mean() > 0.01
    assert undo_all(player) == living


@pytest.mark.long
def test_tendons_are_brushed_onto_a_leg_and_typed_in_the_inspector(start_app, walker):
    player = start_app(living := fit_organs(walker))
    bench, thigh, shin = player.bench, player.on_part(3, 0.6), player.on_part(5, 0.5)
    player.click("Muscle tab")
    before = bench.card.physique
    player.click("Thicken")
    player.drag(thigh, shin)
    assert (bench.blueprint.part(3).tendon, bench.blueprint.part(5).tendon) == (1.5, 1.5)
    assert bench.card.physique.tendon_j > before.tendon_j
    assert bench.card.physique.muscle_kg < before.muscle_kg
    player.click("Thin")
    player.click(shin)
    assert bench.blueprint.part(5).tendon == 1
    thinned = bench.blueprint
    player.click(player.on_part(1, 0.5, (1, 0, 0.5)))
    assert bench.blueprint == thinned

    player.press("escape")
    player.click(shin)
    player.click("Strength tab")
    player.enter("tendon", "3")
    assert bench.blueprint.part(5).tendon == 3
    assert undo_all(player) == living


@pytest.mark.long
def test_organs_are_dragged_in_joined_moved_out_and_mended_from_the_card(start_app, walker):
    player = start_app(walker)
    bench = player.bench
    assert "no organs" in sentences(player)
    player.click("Side")
    player.click("Organs tab")
    player.click("Respiratory tab")
    player.drag("base:lung", player.on_part(1, 0.62, (1, 0, 0.1)))
    player.drag("base:nostril", player.on_part(1, 0.95, (1, 0, 0.3)))
    lung, nostril = of_kind(bench.blueprint, Organ)
    assert bench.systems.world[ORGANS]["part"].tolist().count(lung.id) == 2
    assert "no air tube" in sentences(player)
    player.click("Tube")
    player.drag(spot(player, nostril), spot(player, lung))
    player.press("escape")
    assert "air tube" not in sentences(player)

    player.click("Circulatory tab")
    player.drag("base:heart", player.on_part(1, 0.4, (1, 0, 0)))
    (heart,) = of_kind(bench.blueprint, kinds.Pump)
    assert bench.card.physique.lives.land
    player.click("grade")
    player.click("grade Great heart")
    player.click("pigment")
    player.click("pigment blue")
    assert (bench.selected_part.tier.name, bench.blueprint.blood.pigment) == ("Great heart", "blue")
    player.drag(spot(player, heart), spot(player, heart) + (0, -130))
    assert "heart is outside the body" in sentences(player)
    assert not bench.card.physique.lives.land

    player.press("escape")
    player.click("Skin")
    player.click("problem 0")
    assert (bench.selection.part, bench.layer) == (heart.id, Layer.ORGANS)
    player.click("Fix")
    assert bench.card.physique.lives.land
    player.click("Fit organs")
    assert sentences(player) == ""
    assert undo_all(player) == walker


@pytest.mark.long
def test_a_brain_and_an_intestine_are_moulded_and_a_tube_is_cut_and_led_back(start_app, strider):
    player = start_app(strider)
    bench = player.bench
    player.click("Organs")
    player.click("organ Intestine")
    length = player.grip(lambda grip: grip.handle.name == "length")
    player.drag(length, length + (20, 0))
    assert bench.selected_part.length > 1.3

    player.click("organ Brain")
    player.press("f")
    reaction = bench.card.physique.reaction_s
    player.click("Add a ball")
    ball = player.grip(lambda grip: grip.handle.number == 5)
    player.drag(ball, ball + (0, -15))
    player.wheel(3)
    assert bench.selected_part.balls[5].radius > 0.4
    assert bench.card.physique.reaction_s < reaction
    player.press("delete")
    assert bench.selected_part.balls == of_kind(strider, kinds.Brain)[0].balls

    player.press("escape")
    player.press("f")
    player.click("Respiratory tab")
    player.click(player.on_part(1, 0.86))
    assert isinstance(bench.selected_part, Tube)
    player.click("Cut")
    assert "dangles" in sentences(player)
    player.drag(player.grip(lambda grip: grip.handle.name == "end"), spot(player, of_kind(strider, kinds.Nostril)[0]))
    assert sentences(player) == ""


@pytest.mark.long
def test_the_hud_shows_breath_running_out_and_the_switch_turns_needs_off(start_app):
    player = start_app(lives.with_air_tube_cut(CATALOGUE.creature("mouse")), size=(640, 360))
    drive = player.test_drive()
    life = drive.simulation.vitals[0]
    assert {"Breath bar", "Stamina bar", "Energy bar"} <= set(player.app.ui.controls)
    life["oxygen"] = 0.1
    player.wait(2)
    assert "cannot breathe" in drive.hud.warnings[0]
    player.wait(12, seconds=0.25)
    assert "suffocated" in drive.hud.warnings[0]
    player.click("Needs")
    player.wait(4, seconds=0.25)
    assert (life["death"], life["oxygen"], drive.mover.controls["limp"]) == (0, 1, False)


@pytest.mark.long
def test_holding_f_feeds_it_and_it_is_drawn_fatter(start_app, strider):
    player = start_app(strider.changed(fatness=0), size=(640, 360))
    drive = player.test_drive()
    player.click("Clock")
    player.hold("f")
    player.wait(30, seconds=0.25)
    life = drive.simulation.vitals[0]
    assert life["fat"] > 0.1 * life["fat_capacity"]
    assert player.app.router.stage.fatness[0] > 0.05
