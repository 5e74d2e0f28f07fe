"""Bodies in Bullet that graze, browse, drink, sleep, look, pant, call, display and limp."""

import numpy as np
import pytest

from oe.body.components import AXES, LINKS
from oe.control.components import HABITS, STEPS, TAIL
from oe.control.gesture.kinds import CALLING, DISPLAYING, DRINKING, GRAZING, SLEEPING
from oe.control.gesture.measures import PATIENCE
from oe.control.gesture.tables import GESTURERS
from oe.habitat.conditions import DRY
from oe.mesh.coverings.face import EXPRESSIONS
from oe.mesh.coverings.outfit import NO_MOTION, FrameState, Outfit
from oe.mesh.skin import make_skin
from oe.physiology.components import MUSCLES
from oe.sim import GestureOrders, LandscapeSimulation, Placement, ask_gesture, enliven, rigged
from oe.tasks.steering import Orders, Steerer
from scenarios.bodies import FLAT, ZOO_WALKERS, animal, on_flat
from scenarios.gestures import Performer, browse, graze, lively, sleep


def standing(name, conditions=DRY):
    simulation = lively(animal(name), conditions)
    simulation.advance(0.5)
    return simulation, simulation.world[GESTURERS][0]


def trace(simulation, seconds, read):
    return np.array([(simulation.advance(1 / 30), read())[1] for _ in range(round(30 * seconds))])


def jaw_angle(simulation):
    return float(np.abs(simulation.world[AXES]["angle"][simulation.world[HABITS]["gape"] != 0]).max())


@pytest.mark.parametrize("name", ["horse", "trex", "elephant"])
def test_it_grazes_and_stands_again(name):
    assert graze(animal(name)).passed


@pytest.mark.long
def test_most_of_the_zoo_reaches_the_ground_or_a_bush_and_stands_again():
    missed = [name for name in ZOO_WALKERS if not (graze(animal(name), 7).passed or browse(animal(name), 7).passed)]
    assert len(missed) <= 0.2 * len(ZOO_WALKERS)  # The benchmark holds it to a tenth, over several grounds.


def test_it_reaches_up_for_leaves_and_strains_in_vain_for_higher_ones():
    performer = Performer(animal("horse"), bumps=0)
    usual = performer.mouth_heights()[1]
    assert performer.feed(1.2 * usual).passed
    performer = Performer(animal("horse"), bumps=0)
    assert not performer.feed(2 * usual).done


def test_nothing_is_eaten_until_the_mouth_is_down_and_then_the_jaws_work():
    simulation, own = standing("strider")
    own["gesture"] = GRAZING
    simulation.advance(0.5)
    assert simulation.vitals["eaten"][0] == 0
    simulation.advance(2)
    assert np.ptp(trace(simulation, 1, lambda: jaw_angle(simulation))) > 0.1
    assert simulation.vitals["eaten"][0] > 0


def test_a_body_that_cannot_reach_the_ground_goes_without():
    simulation, own = standing("human")
    own["gesture"] = GRAZING
    simulation.advance(6)
    assert own["straining"] > PATIENCE and simulation.vitals["eaten"][0] == 0
    assert not simulation.movers.status["falls"][0]


def test_drinking_needs_water_and_brings_stamina_back_sooner():
    def recovered(level):
        simulation, own = standing("horse", DRY.changed(water_level=level))
        own["gesture"] = DRINKING
        simulation.advance(4)
        own["gesture"], simulation.movers.energy["reserve"] = 0, 0.2
        simulation.advance(3)
        assert (own["refreshed"] > 0) == (level > 0)
        return simulation.movers.energy["reserve"][0] - 0.2

    assert recovered(0.1) > recovered(-1.0) + 0.05


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_it_lies_down_and_gets_up(name):
    assert sleep(animal(name)).passed


def test_a_sleeper_that_is_asked_to_go_rises_first():
    simulation, own = standing("horse")
    mover, own["gesture"] = simulation.movers.of(0), SLEEPING
    simulation.advance(3)
    assert mover.now["height"] < 0.5 * simulation.world[STEPS]["longest"].min()
    mover.controls["forward"] = 1
    simulation.advance(5)
    assert mover.now["centre"][1] > 1 and not mover.status["falls"]


@pytest.mark.parametrize("name", ["strider", "human"])
def test_its_head_turns_to_what_it_is_ordered_to_attend_to(name):
    simulation, own = standing(name)
    for side in (1, -1):
        Steerer(simulation, 0).steer(Orders((0, 9, 1), gestures=GestureOrders(attention=(4 * side, 4, 1))))
        simulation.advance(1.5)
        assert side * simulation.world[LINKS]["pose"][own["head"], 1, 0] > 0.4


def test_standing_idle_it_flicks_its_tail_and_shifts_its_weight_but_stays_put():
    simulation, _ = standing("strider")
    mover, poses = simulation.movers.of(0), simulation.world[LINKS]["pose"]
    tail, roll = trace(simulation, 14, lambda: (poses[0, 1, 0], poses[mover.build["trunk"], 0, 2])).T
    assert np.ptp(tail) > 0.3 and np.ptp(roll) > 0.04
    assert np.linalg.norm(mover.now["centre"][:2]) < 0.2


def test_it_pants_when_spent_and_opens_its_jaws_to_call():
    simulation, own = standing("strider")
    assert jaw_angle(simulation) < 0.06
    simulation.movers.energy["reserve"] = 0.2
    assert trace(simulation, 1, lambda: jaw_angle(simulation))[-10:].min() > 0.1
    low, own["gesture"] = own["mouth"][2], CALLING
    assert trace(simulation, 1, lambda: jaw_angle(simulation)).max() > 0.35
    assert own["mouth"][2] > low + 0.05


def test_a_display_raises_the_tail_or_spreads_the_wings():
    simulation, own = standing("strider")
    assert (simulation.world[HABITS]["stretch"] == TAIL).any()
    low, own["gesture"] = simulation.world[LINKS]["pose"][0, 3, 2], DISPLAYING
    simulation.advance(1.5)
    assert simulation.world[LINKS]["pose"][0, 3, 2] > low + 0.1
    simulation, own = standing("swan")
    folded, own["gesture"] = simulation.world[LINKS]["furl"].max(), DISPLAYING
    simulation.advance(1.5)
    assert simulation.world[LINKS]["furl"].max() < 0.5 < folded


@pytest.mark.parametrize("name", ["strider", "raptor"])
def test_with_a_torn_muscle_it_spends_less_time_on_that_leg(name):
    def unevenness(torn):
        simulation, _ = standing(name)
        simulation.world[MUSCLES]["torn"][np.flatnonzero(simulation.world[AXES]["leg"] == 0)[-1]] = torn
        simulation.movers.controls["forward"], legs = 1, simulation.world[STEPS]
        simulation.advance(2)
        lifted = trace(simulation, 6, lambda: legs["swinging"].copy()).mean(0)
        twin = np.abs(legs["neutral"] - legs["neutral"][0] * (-1, 1)).sum(1).argmin()
        assert not simulation.movers.status["falls"][0]
        return lifted[0] - lifted[twin]

    assert unevenness(0.5) > abs(unevenness(0.0)) + 0.05


def test_a_body_that_is_not_enlivened_takes_no_notice_and_each_of_two_heeds_its_own_orders():
    plain, asked = on_flat(animal("horse")), on_flat(animal("horse"))
    ask_gesture(asked.world, 0, GestureOrders(GRAZING))
    for simulation in (plain, asked):
        simulation.advance(1)
    assert (plain.world[LINKS]["pose"] == asked.world[LINKS]["pose"]).all()
    horse = animal("horse")
    bodies = [rigged(horse), enliven(rigged(horse), horse), enliven(rigged(horse), horse)]
    three = LandscapeSimulation([(body, Placement(4.0 * k)) for k, body in enumerate(bodies)], FLAT)
    ask_gesture(three.world, 2, GestureOrders(SLEEPING))
    three.advance(3)
    assert three.movers.now["height"][2] < 0.6 * three.movers.now["height"][:2].min()


def test_a_simple_head_drops_its_chin_and_nothing_else_moves():
    world = rigged(horse := animal("horse"))
    outfit = Outfit(horse, world, make_skin(world, 6000))
    at_rest = NO_MOTION.repeat(outfit.still_bone, axis=0)
    shut, wide = (outfit.move(at_rest, FrameState(expression=EXPRESSIONS["calm"]._replace(chin=k))) for k in (0, 1))
    (chin,) = np.flatnonzero((shut != wide).any((1, 2)))
    skin = outfit.skin.vertices
    moved = skin["vertex"][((skin["bones"] == chin) & (skin["weights"] > 0.5)).any(1)]
    muzzle = enliven(world, horse)[GESTURERS][0]["muzzle"]
    assert len(moved) > 10 and np.linalg.norm(moved - muzzle, axis=1).max() < 0.4
    assert wide[chin, 0, 0] < 0  # It turns nose down.
