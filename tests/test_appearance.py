"""What is drawn of an animal's state in the sandbox: youth, fat, pregnancy, eggs, breath, wounds and its face."""

import numpy as np
import pytest

from game.crater.stage import Actor
from game.scenes.sandbox import appearance
from oe.body.components import LINKS
from oe.control.gesture.kinds import SLEEPING
from oe.mesh.coverings.face import ASLEEP
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from scenarios.bodies import on_flat
from scenarios.families import Photographer, standing, until
from scenarios.worlds import empty_world, world_of

SIZE = (320, 240)
NEAR, FAR = 1.3, 6.0  # in the body's size. The second is beyond the finest level of detail.


@pytest.fixture(scope="module")
def look():
    """Draws a world from the side of a place, as an array of pixels."""
    host = offscreen_host()
    photographer = Photographer(host, SIZE, Quality.LOW)

    def draw(*view):
        return np.asarray(photographer.shoot(*view), int)

    draw.picture = photographer.picture
    yield draw
    host.get_engine().remove_all_windows()


def changed(one, other):
    return np.abs(one - other).max(2) > 24


def silhouette(look, world, distance):
    """The pixels that the first animal covers, or shades."""
    own = world.animals[0]
    place, size = own["place"].copy(), float(world.registry.body_types["size"][0] * own["stature"])
    shown = look(world, place, distance * size)
    own["place"][0] += 1e3
    without = look(world, place, distance * size)
    own["place"] = place
    return changed(shown, without)


@pytest.mark.parametrize("distance", [NEAR, FAR])
def test_fat_hunger_and_a_brood_change_the_outline_near_and_far(look, distance):
    world, own = standing("strider")
    usual = silhouette(look, world, distance).sum()
    own["due"] = world.time + 44  # just before she lays
    assert silhouette(look, world, distance).sum() > 1.03 * usual
    own["due"], own["fat"] = 0, own["fat_capacity"]
    assert silhouette(look, world, distance).sum() > 1.02 * usual
    own["fat"], own["wasted"] = 0, own["flesh_capacity"]
    assert silhouette(look, world, distance).sum() < 0.95 * usual


def test_the_young_have_larger_heads_for_their_length(look):
    world, own = standing("strider")
    adult = silhouette(look, world, NEAR)
    own["place"][2] -= 0.6 * own["stand_height"]
    own["stature"], own["stand_height"] = 0.4, 0.4 * own["stand_height"]
    young = silhouette(look, world, NEAR)
    snout = np.s_[: SIZE[1] // 2, np.flatnonzero(adult[: SIZE[1] // 2].any(0)).max() - 14 :]
    assert young[snout].sum() > 1.5 * adult[snout].sum() > 0


def test_the_flanks_heave_when_it_pants(look):
    def heave(panting):
        world, own = standing("strider")
        own["panting"], areas = panting, []
        own["gesture"], own["recording"], own["recording_depth"] = SLEEPING, SLEEPING, 1  # or it would fidget
        for _ in range(8):
            world.ticks += 1 if panting else 5
            areas.append(silhouette(look, world, NEAR).sum())
        return np.ptp(areas)

    assert heave(1.0) > 1.5 * heave(0.0) > 0


def test_a_wound_is_red_then_a_scar_and_then_gone(look):
    world, own = standing("strider")
    sites, place = world.registry.body_types["mark_sites"][0], own["place"].copy()
    whole, reds, areas = look(world, place, 2), [], []
    for severity in (0.9, 0.06, 0.0):
        own["marks"][0] = (*sites[sites[:, 0].argmax()], severity)
        picture = look(world, place, 2)
        marked = picture[changed(picture, whole)]
        reds.append((marked[:, 0] > 3 * marked[:, 1]).sum())
        areas.append(len(marked))
    assert reds[0] > 60 and reds[1] < 5 and areas[0] > areas[1] > 20 and areas[2] < 5


def test_eyes_turn_to_what_is_attended_to_and_shut_in_sleep(look):
    world, own = standing("strider")
    head = own["place"] + np.array((0, 0.33, 0.2)) * own["size"]
    own["attending"], own["attention"] = True, head + (3, 0, 0)
    at_camera = look(world, head, 0.7)
    own["attention"] = head + (0, 30, 0)
    assert 15 < changed(at_camera, look(world, head, 0.7)).sum() < 400
    model = look.picture.animal_renderer.models.make(world.registry.bodies[0]).likeness
    own["recording"], own["recording_depth"] = SLEEPING, 1
    assert appearance.expressions(world.animals, model, world.time)[0] == pytest.approx(ASLEEP)


@pytest.mark.long
def test_eggs_are_drawn_where_they_lie(look):
    world = until(world_of(("strider", 6), forage=1), lambda world: len(world.clutches))
    world.advance(2)
    world.animals["place"][:, 0] += 100
    place = world.clutches["place"][0].copy()
    whole = look(world, place, 3)
    world.clutches["hatched"] = True
    shells = look(world, place, 3)
    world.remove(0)
    bare = look(world, place, 3)
    assert changed(whole, shells).sum() > 200 and changed(shells, bare)[100:150, 110:210].mean() > 0.3


def test_a_simulated_creature_shows_its_wounds_and_its_breath(look, strider):
    """As in the arena and the test drive."""
    stage, simulation = look.picture.stage, on_flat(strider)
    look(empty_world(), (0, 0, 0), 3)
    stage.cast([Actor.prepare(strider, Quality.LOW)])
    poses = simulation.world[LINKS]["pose"] + np.outer((0, 0, 0, 1), (0, 0, 200, 0))  # against the sky
    camera = Orbit(simulation.movers.now["centre"][0] + (0, 0, 200), 2.0, np.pi / 2, 0.0, 0.7, SIZE)

    def drawn(ahead=0.0):
        stage.show(simulation, poses, camera, ahead=ahead)
        return np.asarray(stage.canvas.snapshot(), int)[90:170, 110:200]

    whole, sites = drawn(), standing("strider")[0].registry.body_types["mark_sites"][0]
    stage.wounds = np.zeros((1, 4, 4))
    stage.wounds[0, 0] = (*sites[sites[:, 0].argmax()], 0.9)
    assert changed(whole, drawn()).sum() > 60
    stage.wounds[:], simulation.movers.energy["reserve"] = 0, 0
    assert changed(whole, drawn(ahead=0.12)).sum() > 30
    simulation.vitals["death"] = 1
    assert not changed(whole, drawn(ahead=0.12)).any()
    stage.cast([])
