"""Gestures in the sandbox: its rules agree with Bullet, and far animals replay what near ones do."""

import math

import numpy as np
import pytest

from game.crater import morsels
from game.ecosystem.nearby import Focus
from game.scenes.sandbox import inspector
from game.scenes.sandbox.animated_model import AnimatedModel
from game.scenes.sandbox.scene import SandboxScene
from oe.control.gesture.kinds import CALLING, DISPLAYING, DRINKING, GRAZING, SLEEPING
from oe.geometry.frames import rigid_motions
from oe.habitat.conditions import EARTH
from oe.physiology.diet import set_diet
from oe.render.quality import Quality
from oe.sim import Keys
from scenarios.bodies import animal
from scenarios.gestures import BERRY_BUSH, steered_world
from scenarios.worlds import MEADOW, empty_world, minded, world_of

NIGHT = EARTH.changed(daylight=0.05)
EATING = ("sight", (), {"of": "food"}), ("eat", (1,), {}), ("wander", (), {})


def hungry(world):
    world.animals["fat"] = world.animals["sugar"] = 0
    return world


def in_bullet(world):
    world.nearby.focus = Focus(room=4, reach=math.inf, keys=Keys())
    return world


def mouth_height(world, model):
    """Of the first animal, as Bullet has it or as it is replayed."""
    own, body_type = world.animals[0], world.registry.bodies[0]
    report, floor = world.nearby.reports.get(own["id"]), world.crater.land.ground.height_at
    bone, point, _ = body_type.profile.gestures.holder
    motions = model.posed(report.poses[-1], report.furls) if report else model.replayed(own[None], body_type.row, 0)[0]
    (turn,), (shift,) = rigid_motions(motions[[bone]].astype(float))
    x, y, z = turn @ point + shift
    return z - floor(x, y) if report else z + own["stand_height"]


@pytest.fixture(scope="module")
def model():
    return AnimatedModel.of(world_of(("strider", 1)).registry.bodies[0], 2000)


@pytest.mark.parametrize("near", [False, True])
def test_a_grazer_gets_nothing_until_its_mouth_is_at_the_turf(model, near):
    world = hungry(world_of((minded("strider", *EATING), 1)))
    world, heights = in_bullet(world) if near else world, []
    for _ in range(45):
        world.tick()
        heights += [mouth_height(world, model)] if world.animals["eaten"][0] else []
    assert 0 < len(heights) < 35 and world.animals["near"][0] == near
    assert heights[0] < 0.45 and min(heights) < 0.25


def test_one_that_cannot_reach_the_turf_goes_without_and_still_browses():
    human = minded(set_diet(animal("human"), "plants"), *EATING)
    world = hungry(world_of((human, 1)))
    world.advance(15)
    assert world.registry.body_types["lowest_bite"][0] > 0 and world.animals["eaten"][0] == 0
    world.release(BERRY_BUSH, 3, *world.animals["place"][0, :2], 6)
    hungry(world).advance(20)
    assert world.animals["eaten"][0] > 0


def test_leaves_above_its_reach_are_left():
    world = world_of((minded("strider", *EATING), 1), forage=0)
    world.release(BERRY_BUSH, 1, *world.animals["place"][0, :2], 3)
    world.registry.plant_types["height"][1] = 3.1 * world.registry.body_types["highest_bite"][0]
    world.registry.plant_types["fruits"] = False
    world.develop()
    hungry(world).advance(15)
    assert world.animals["eaten"][0] == 0 and world.plants["leaves"][0] == 1
    world.registry.plant_types["height"][1] /= 2
    world.develop()
    hungry(world).advance(20)
    assert world.plants["leaves"][0] < 1


def test_at_night_a_herd_lies_asleep_and_bullet_takes_it_as_it_lies(model):
    world = empty_world(conditions=NIGHT)
    world.release(animal("strider"), 3, *MEADOW, 10)
    world.advance(13)
    assert (world.animals["gesture"] == SLEEPING).all() and not world.animals["speed"].any()
    assert inspector.activity(world.animals[0]) == "sleeping" and mouth_height(world, model) < 0.7
    in_bullet(world)
    for _ in range(15):
        world.tick()
        for report in world.nearby.reports.values():
            x, y, z = report.centres[-1]
            assert z - world.crater.land.ground.height_at(x, y) < 0.6 * world.animals["stand_height"][0]
    assert len(world.nearby.reports) == 3


def test_pain_and_morning_wake_a_sleeper_which_rises_before_it_goes():
    world = empty_world(conditions=NIGHT)
    world.release(minded("strider", ("wander", (), {})), 2, *MEADOW, 10)
    world.advance(13)
    world.animals["pain"][0] = 1
    world.advance(0.6)
    assert list(world.animals["gesture"] == SLEEPING) == [False, True] and not world.animals["speed"].any()
    world.set_conditions(EARTH)
    world.advance(4)
    assert (world.animals["speed"] > 0).all()


def test_an_idle_animal_by_the_water_goes_and_drinks():
    world = world_of((minded("strider", ("rest", (), {})), 1))
    own, ground = world.animals[0], world.crater.land.ground
    way = np.linspace(1, 3, 600)[:, None] * MEADOW
    x, y = way[np.argmax(ground.height_at(*way.T) < 0) - 12]
    own["place"], own["fat"], seen = (x, y, ground.height_at(x, y) + own["stand_height"]), own["fat_capacity"], set()
    for _ in range(200):
        world.tick()
        seen |= {int(world.animals["gesture"][0])} if world.animals["chewing"][0] else set()
    assert seen == {DRINKING} and world.animals["refreshed"][0] > 0.5


def test_courting_animals_call_and_display():
    world, seen = world_of(("strider", 12), forage=1), set()
    for _ in range(400):
        world.tick()
        seen |= set(world.animals["gesture"].tolist())
    assert {CALLING, DISPLAYING} <= seen


def test_an_idle_animal_looks_round_at_a_call():
    world = world_of((minded("strider", ("rest", (), {})), 2))
    caller, hearer = world.animals
    hearer["heading"], caller["place"], caller["gesture"] = 0, hearer["place"] + (-5, 2, 0), CALLING
    world.advance(1.2)
    assert world.animals["attending"][1] and world.animals["gaze"][1] > 0.6


def test_a_far_animal_limps_when_hurt_and_falls_when_it_dies(model):
    world = world_of((minded("strider", ("wander", (), {})), 1))
    world.advance(3)
    row, animals = world.registry.bodies[0].row, world.animals
    sound = model.replayed(animals, row, 0)
    animals["health"] = 0.4
    assert np.abs(model.replayed(animals, row, 0) - sound).max() > 0.03
    falling = [model.collapsed(sound, animals, np.array([share]))[0] for share in (0, 0.5, 1)]
    bone, point, _ = world.registry.bodies[0].profile.gestures.holder
    heights = [(turn @ point + shift)[bone, 2] for turn, shift in map(rigid_motions, falling)]
    assert heights[0] > heights[1] + 0.2 and heights[0] > heights[2] + 0.6


def test_a_mouthful_appears_and_is_chewed_away_and_the_turf_goes_down():
    meals = [morsels.meal(morsels.GRASS, np.zeros(3), 0.05, 0, moments, 0) for moments in (0, 1.5, 3.15, 8)]
    mouthfuls, turf = np.array([[morsel.size for morsel in meal] for meal in meals]).T
    assert mouthfuls[1] > 10 * max(mouthfuls[0], mouthfuls[2]) and (np.diff(turf) < 0).all()


def play(player, seconds):
    player.wait(round(4 * seconds), 0.25)


@pytest.mark.long
def test_the_test_drive_has_them_by_mouse_and_keys_and_says_what_it_cannot_do(start_app, strider):
    player = start_app(strider, size=(800, 450), quality=Quality.LOW)
    drive = player.test_drive()
    player.click("Eat")
    drive.simulation.advance(3.5)
    player.wait()
    assert drive.hud.doing(drive.simulation, 0) == "grazing" and player.app.router.stage.morsels.shown
    player.click("Drink")
    drive.simulation.advance(1)
    player.wait()
    assert "no water" in drive.gestures.bar.remark
    player.press("o")
    drive.simulation.advance(4)
    assert drive.mover.now["height"] < 0.45
    player.hold("w")
    assert not drive.gestures.bar.asked


@pytest.mark.long
def test_the_players_animal_in_the_sandbox_eats_and_sleeps_by_mouse(start_app, strider):
    player, world = start_app(strider, size=(800, 600), quality=Quality.LOW), steered_world(strider)
    player.app.ecosystem_router.document.adopt(world)
    player.app.ecosystem_router.sandbox()
    scene = player.arrive(SandboxScene)
    scene.view.choose(1, follow=True)
    world.animals["driven"] = True
    player.click("Eat")
    player.wait_until(lambda: play(player, 0.5) or world.animals["eaten"][0] > 0, 60)
    assert world.animals["gesture"][0] == GRAZING
    player.click("Sleep")
    play(player, 0.5)
    assert world.animals["gesture"][0] == SLEEPING
