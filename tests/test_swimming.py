"""Jets, flippers, kicks and tails, wading out of the sea, and living in it on air."""

import math

import numpy as np
import pytest

from game.ecosystem.recipes import settle
from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import placing
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Bell, Fin, Gill, Lung, Tentacle, Wing
from oe.body.components import BONES, LINKS
from oe.body.grow import grow
from oe.body.jets import JETS
from oe.body.pose import bone_motions
from oe.checkup.trials import Subject, Task, run_trial
from oe.control.components import FLAPPING, JETTING, KICKING, PADDLING, SWIMMING, WAVING
from oe.control.mover import BUILDS
from oe.core.elements import WATER
from oe.habitat.conditions import DRY, EARTH, WATER_DENSITY
from oe.physiology.fit import fit_organs
from oe.render.follow import FollowRenderer
from oe.sim.simulation import rigged
from scenarios import swims, trials
from scenarios.bodies import CATALOGUE, animal, drop, of_kind, on_flat
from scenarios.swims import hold, steady_velocity
from scenarios.trials import in_element
from scenarios.worlds import empty_world
from tests.bench import Sculptor

starter, long = CATALOGUE.creature, pytest.mark.long


def speed(blueprint, strokes=24, **controls):
    return steady_velocity(blueprint, strokes, **controls)[1]


@pytest.mark.parametrize(
    ("name", "style"),
    {
        "squid": JETTING,
        "jellyfish": JETTING,
        "octopus": PADDLING,
        "penguin": FLAPPING,
        "frog": KICKING,
        "human": KICKING,
        "crocodile": WAVING,
        "dolphin": WAVING,
        "horse": PADDLING,
    }.items(),
)
def test_anatomy_decides_how_a_body_swims(name, style):
    assert rigged(animal(name))[BUILDS]["swim_style"][0] == style


def test_a_soft_trunk_is_a_mantle_only_with_tentacles_at_one_end():
    squid = animal("squid")
    assert grow(squid)[JETS]["axis"][0] == pytest.approx((0, -1, 0), abs=0.01)
    assert not len(grow(edits.replace(squid, *(arm.changed(at=0.33) for arm in of_kind(squid, Tentacle))))[JETS])
    assert not len(grow(edits.delete(squid, of_kind(squid, Tentacle)[0].id))[JETS])


def test_a_jet_pushes_with_the_momentum_of_what_it_expels_and_its_muscle_pays():
    simulation = in_element(animal("squid"), "water")
    hold(simulation, 2, forward=1)
    jet, pushing, last = simulation.world[JETS][0], 0, 0.0
    for _ in range(60):
        last, squeeze, work = float(jet["expelled"]), float(jet["squeeze"]), float(jet["work"])
        simulation.advance(simulation.tick)
        if (volume := jet["expelled"] - last) > 0:
            mass, jet_speed, pushing = WATER_DENSITY * volume, volume / simulation.tick / jet["outlet"], pushing + 1
            assert volume == pytest.approx((jet["squeeze"] - squeeze) * jet["stroke_volume"])
            assert np.linalg.norm(jet["thrust"]) * simulation.tick == pytest.approx(mass * jet_speed)
            assert jet["work"] - work == pytest.approx(mass * jet_speed**2 / 2)
    assert pushing > 10
    assert jet["work"] < simulation.movers.energy["work"][0] < 1.5 * jet["work"]


def test_a_squid_goes_either_end_first():
    assert speed(animal("squid"), 12) > 1.2
    assert speed(animal("squid"), 12, forward=-1) < -1.2


@pytest.mark.parametrize("air", [trials.SPACE, DRY.changed(gravity=0)], ids=["vacuum", "air"])
def test_a_jet_out_of_water_pulses_but_gains_no_speed_or_spin(air):
    drift = swims.jet_out_of_water(starter("jellyfish"), 2.5, air)
    assert drift.pulses > 0.5
    assert drift.speed < 1e-3 and drift.spin < 5e-3


@pytest.mark.parametrize("body", [animal, starter], ids=["trunk", "part"])
def test_a_bell_is_drawn_narrower_as_it_pulses(body):
    world = rigged(blueprint := body("jellyfish"))
    poses = np.tile(np.eye(4), (len(world[LINKS]), 1, 1))
    poses[:, 3, :3] = world[LINKS]["centre"] + (0, 0, 50)
    renderer = FollowRenderer(blueprint, world, (160, 160), "water")
    full, squeezed = (renderer.render(poses, 0, np.full(len(poses), furl)).astype(int) for furl in (0, 1))
    renderer.close()
    full, squeezed = ((frame[..., 0] > frame[..., 1] + 15).sum(1).max() for frame in (full, squeezed))  # its widest row
    assert 0 < squeezed < 0.93 * full


def test_a_body_with_no_jet_is_not_pinched(strider):
    world = rigged(strider)
    world[LINKS]["furl"], world[LINKS]["pose"] = 1, np.eye(4)
    motions = bone_motions(world[BONES], world[LINKS], world[LINKS]["pose"], np.zeros(1))
    assert (motions[:, 0] * motions[:, 1]).sum(1) == pytest.approx(0, abs=1e-12)


def test_a_mantle_from_the_panel_drives_a_stiff_body_and_is_saved():
    log = edits.new_creature()
    log = edits.set_ranges(log, 1, log.root.ranges.as_class("fused"))
    jetter, _ = drop(log, "mantle", at=1, offset=(0, 1, 0))
    assert creature_file.from_text(creature_file.to_text(jetter)) == jetter
    assert not report_card(log).body.can.swim and report_card(fit_organs(jetter)).body.can.swim
    assert speed(jetter, 10) > 0.5 and speed(jetter, 10, forward=-1) < -0.5


def test_a_bell_is_dropped_shaped_by_its_handles_and_undone():
    sculptor = Sculptor(bare := edits.new_creature())
    bell = sculptor.place("bell", sculptor.on_part(1, 0.97))
    (before,) = grow(sculptor.blueprint)[JETS]
    assert before["axis"][1] > 0.7
    sculptor.slide(bell.id, "girth", 0.4 * bell.girth)
    assert grow(sculptor.blueprint)[JETS]["stroke_volume"][0] > 1.5 * before["stroke_volume"]
    sculptor.slide(bell.id, "opening", -0.85 * bell.girth)
    assert grow(sculptor.blueprint)[JETS]["swivel"][0] > before["swivel"]
    sculptor.pull(sculptor.handle(bell.id, "tip"), -before["axis"] * bell.length)
    assert sculptor.blueprint.part(bell.id).length == pytest.approx(2 * bell.length, rel=0.15)
    assert sculptor.steps == 4
    for _ in range(4):
        sculptor.bench.history.undo()
    assert sculptor.blueprint == bare


@long
def test_more_muscle_and_a_narrower_opening_make_a_bell_faster():
    jellyfish = starter("jellyfish")
    (bell,) = of_kind(jellyfish, Bell)
    usual = speed(jellyfish, 12)
    assert speed(edits.replace(jellyfish, bell.changed(muscle=0.7)), 12) < 0.85 * usual
    assert speed(edits.replace(jellyfish, bell.changed(opening=0.55)), 12) > 1.5 * usual


@pytest.mark.parametrize("name", ["penguin", "human"])
def test_an_upright_biped_swims_level_and_rests_upright(name):
    simulation = on_flat(animal(name), trials.SEA, z=trials.SEA.water_level - (0.3 if name == "human" else 20))
    hold(simulation, 6, forward=1)
    assert hold(simulation, 2)[1] > 0.25
    assert abs(swims.trunk_pitch(simulation)) < 0.45
    hold(simulation, 8, forward=0)
    assert simulation.movers.swim["lean"][0] == pytest.approx(0, abs=0.01)


def test_a_penguin_flies_under_water_on_flippers_or_on_small_wings():
    penguin = starter("penguin")
    bare = edits.delete(penguin, of_kind(penguin, Fin)[0].id)
    winged, _ = placing.graft(bare, [Wing(id=1, at=0.72, offset_x=0.9, length=0.4, chord=0.14, girth=0.025)], 1)
    assert min(speed(penguin, 30), speed(winged, 30)) > max(1.0, 2 * speed(bare, 30))


def test_a_frog_kicks_with_both_legs_together():
    simulation = in_element(animal("frog"), "water")
    hold(simulation, 1.5, forward=1)
    links, mover, behind = simulation.world[LINKS], simulation.movers.of(0), []
    feet = np.flatnonzero(links["centre"][:, 1] < 0)[-2:]
    for _ in range(40):
        hold(simulation, 0.025)
        behind.append((mover.now["centre"] - links["pose"][feet, 3, :3]) @ mover.now["ahead"])
    assert np.corrcoef(np.transpose(behind))[0, 1] > 0.9 and np.ptp(behind) > 0.05
    assert hold(simulation, 1)[1] > 0.25


def test_fit_organs_gives_a_fish_no_lungs_and_a_dolphin_no_gills():
    eel = edits.replace(fish := starter("fish"), fish.root.scaled(2, 0.7))
    assert report_card(eel).body.can.crawl
    for body in (fish, eel, animal("squid"), animal("jellyfish")):
        assert of_kind(fit_organs(body), Gill) and not of_kind(fit_organs(body), Lung)
    assert of_kind(fit_organs(animal("dolphin")), Lung) and not of_kind(fit_organs(animal("dolphin")), Gill)


def test_the_card_says_that_a_dolphin_with_only_lungs_lives_in_water_and_a_horse_does_not():
    assert not of_kind(starter("dolphin"), Gill)
    lives = report_card(starter("dolphin")).physique.lives
    assert lives.water and not lives.land
    assert run_trial(Subject(starter("dolphin"), EARTH), Task.SWIM).speed > 1.5
    assert not report_card(animal("horse")).physique.lives.water


def test_a_sprinting_dolphin_breaches_and_a_cruising_one_does_not():
    leap = swims.breach(starter("dolphin"))
    assert leap.airborne > 0.3 and leap.height > 0.5 and leap.swims_on
    assert not swims.breach(starter("dolphin"), effort=0).airborne


@pytest.mark.parametrize("name", ["fish", "dolphin", pytest.param("leviathan", marks=long)])
def test_a_finned_tail_cruises_at_a_natural_strouhal_number(name):
    assert 0.2 < trials.straight_run(animal(name), "water", 0).strouhal < 0.4


@long
@pytest.mark.parametrize(("name", "seconds", "depth"), [("dolphin", 300, 8), ("penguin", 250, 4)])
def test_under_the_autopilot_an_air_breather_comes_up_breathes_and_dives_again(name, seconds, depth):
    dives = swims.dives(starter(name), seconds, depth)
    assert dives.is_alive and dives.breaths >= 2
    assert dives.longest > 45 and dives.under_water > 0.6


@long
def test_in_the_sandbox_dolphins_dive_and_come_up_for_air():
    world = empty_world()
    settle(world, starter("dolphin"), 3)
    submerged = []
    for _ in range(300):
        world.advance(1)
        assert len(world.living) >= 3 and (world.living["element"] == WATER).all()
        submerged.append(world.living["submerged"][:3].copy())
    assert (np.diff(np.array(submerged, int), axis=0) == -1).sum(0).min() >= 1
    assert 0.5 < np.mean(submerged) < 0.98


@long
@pytest.mark.parametrize("name", ["dolphin", "squid", "jellyfish", "penguin", "frog", "crocodile"])
def test_the_zoos_swimmers_hold_a_sea_course_unhurt(name):
    result = swims.sea_course(animal(name), seed=7)
    assert result.held_course and not result.torn_muscles


@long
@pytest.mark.parametrize(("name", "real"), swims.REAL_SPEEDS.items())
def test_top_speeds_are_within_a_factor_of_two_of_real_animals(name, real):
    assert real / 2 < math.hypot(*steady_velocity(animal(name), effort=1)) < 2 * real


@long
@pytest.mark.parametrize("name", ["squid", "jellyfish", "penguin", "frog"])
def test_swimming_speed_does_not_depend_on_the_step(name):
    assert speed(animal(name), 40, refinement=4) == pytest.approx(speed(animal(name), 40), rel=0.2)


@long
@pytest.mark.parametrize("name", ["frog", "crocodile", "kangaroo"])
def test_a_swimmer_with_legs_wades_out(name):
    assert swims.wade_out(animal(name)).is_out


@long
@pytest.mark.parametrize("name", ["penguin", "gorilla"])
def test_a_clumsy_one_wades_out_on_some_beaches(name):
    """Each fails on up to a third, and rounding decides which."""
    assert any(swims.wade_out(animal(name), slope).is_out for slope in (0.15, 0.12, 0.135, 0.165, 0.18))


def test_a_limp_bell_stops_pulsing():
    simulation = in_element(starter("jellyfish"), "water")
    hold(simulation, 1, forward=1)
    hold(simulation, 0.5, limp=True)
    expelled = float(simulation.world[JETS]["expelled"][0])
    hold(simulation, 2)
    assert simulation.movers.status["mode"][0] == SWIMMING
    assert simulation.world[JETS]["expelled"][0] == expelled > 0
