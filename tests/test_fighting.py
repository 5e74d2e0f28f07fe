"""Striking, seizing and wounding in Bullet."""

import numpy as np
import pytest

from game.ecosystem import referee
from game.ecosystem.arena import Match
from game.ecosystem.components import ANIMALS, BITE, FLEE, KILLED
from game.scenes.arena import ArenaScene
from oe.blueprint import edits
from oe.body.components import CONES
from oe.control.strike.tables import HARMS, WEAPONS
from oe.geometry import cones
from oe.habitat.conditions import DRY
from oe.physics.seizure import Seizure
from oe.render.quality import Quality
from oe.sim import Keys, rigged
from oe.tasks.steering import Orders
from scenarios.bodies import animal
from scenarios.fights import Bout, body

DEFENDS = Orders((0, 0, 0), foe=1)


def kinds(wounds, striker):
    return {wound.kind for wound in wounds if wound.striker == striker}


@pytest.mark.parametrize(
    ("name", "armed", "unarmed"),
    [
        ("trex", {"teeth"}, {"hooves", "jaws"}),
        ("horse", {"hooves"}, {"teeth", "jaws", "claws"}),
        ("swan", {"beak"}, {"teeth"}),
        ("elephant", {"horns"}, {"teeth"}),
        ("human", {"arms", "feet"}, {"claws"}),
        ("crocodile+club", {"teeth", "club"}, {"tail"}),
        ("strider+sting", {"horns", "sting"}, {"teeth"}),
    ],
)
def test_anatomy_chooses_the_weapons(name, armed, unarmed):
    weapons = {HARMS[kind] for kind in rigged(body(name))[WEAPONS]["kind"]}
    assert armed <= weapons and not unarmed & weapons


def test_a_hunter_bites_where_it_touches_and_hangs_on_while_others_come_and_go(strider):
    bout = Bout(animal("raptor"), strider, 3.5)
    simulation, held = bout.simulation, bout.combat.held
    assert bout.run(10, bout.attack, until=held)
    bite, *_ = bout.wounds
    assert (bite.striker, bite.victim, bite.kind, held()) == (1, 2, "teeth", {2})
    assert abs(cones.distances(rigged(strider)[CONES], bite.point[None]).min()) < 0.08
    third = simulation.spawn(strider, (6, 0, 0))
    bout.run(0.1, bout.attack)
    simulation.despawn(third)
    bout.run(0.1, bout.attack)
    assert held() == {2}
    simulation.despawn(simulation.creatures[1])
    simulation.advance(0.5)
    assert not held()
    assert simulation.physics.get_num_constraints() < 2 * len(simulation.rigs[0].axes)


def test_a_hold_pulls_with_no_more_than_its_force_and_slips_beyond_it(strider):
    def gained(force):
        """The momentum that a hold takes from a body that drifts away in 0.2 s, and how far it slips."""
        simulation = Bout(strider, strider, 2.4).simulation
        simulation.set_conditions(DRY.changed(gravity=1e-3))
        simulation.movers.controls["limp"] = True
        holder, held = simulation.rigs
        for rig, speed in ((holder, 0), (held, 1)):
            rig.set_speeds(np.tile([(0, speed, 2), (0, 0, 0)], (len(rig.bodies), 1, 1)))
        trunk = int(holder.mover.build["trunk"])
        seizure = Seizure(holder, trunk, held, trunk, simulation.movers.now["centre"].mean(0))
        for _ in range(12):
            slip = seizure.pull(force)
            simulation.advance(1 / 60)
        return holder.links["mass"] @ holder.speeds()[:, 0, 1], slip

    (weak, slipped), (strong, held) = gained(100), gained(5000)
    assert 0.75 * 100 * 0.2 < weak < 1.05 * 100 * 0.2
    assert strong > 3 * weak and held < 0.02 < 0.1 < slipped


def test_large_prey_tears_free_of_small_jaws(strider):
    bout = Bout(edits.scale(animal("raptor"), 0.6), strider, 3, facing=False)
    assert bout.run(12, bout.attack, until=bout.combat.held)
    assert bout.run(3, bout.attack, Orders((0, 100, 0), 1.0, 1.0), until=lambda: bout.combat.fighter(2).escapes)
    assert not bout.combat.held()


@pytest.mark.parametrize(
    ("name", "facing", "kind"),
    [
        ("horse", False, "hooves"),
        ("strider", True, "horns"),
        ("strider+sting", False, "sting"),
        ("crocodile+club", False, "club"),
    ],
)
def test_prey_strikes_one_that_comes_near_with_what_it_has_at_that_end(name, facing, kind):
    def lands(apart):
        bout = Bout(animal("gorilla"), body(name), apart, facing)
        landed = bout.run(8, Orders((0, apart, 0), 0.5), DEFENDS, until=lambda: kind in kinds(bout.wounds, 2))
        assert not kinds(bout.wounds, 1) and not bout.combat.held()
        return landed

    assert any(map(lands, (3.5, 3.7, 3.9)))  # A blow may miss.


def test_nothing_is_scheduled_or_hurt_until_someone_has_a_foe(strider):
    bout = Bout(animal("raptor"), strider, 2.6)
    systems = sum(map(len, bout.simulation.schedule.stages.values()))
    bout.run(1.5, Orders((0, 9, 0), 1.0, bite=1.0))
    assert not bout.wounds and sum(map(len, bout.simulation.schedule.stages.values())) == systems


def test_a_tap_of_the_key_is_a_whole_strike_even_at_the_air(strider):
    bout = Bout(animal("raptor"), strider, 9)
    head, heights = bout.simulation.rigs[0].links[bout.combat.fighter(1).weapons["link"][0]], []
    bout.run(0.5)
    bout.run(0.05, Orders((0, 0, 0), bite=1.0, keys=Keys(bite=1), attacks=True))
    bout.run(1, Orders((0, 0, 0), keys=Keys()), until=lambda: heights.append(head["pose"][3, 2]))
    assert np.ptp(heights) > 0.15 and not bout.wounds
    assert not bout.combat.fighter(1).strike


@pytest.mark.parametrize(
    ("loser", "rival_health", "fallen", "held", "verdict"),
    [
        ({"health": 0, "death": KILLED}, 1, False, (), referee.KILLED),
        ({"health": 0.6}, 0.9, False, (), referee.YIELDED),
        ({"health": 0.6}, 0.65, False, (), None),
        ({"health": 0.6}, 0.9, False, (2,), None),
        ({"health": 0.6, "driven": True}, 0.9, False, (), None),
        ({"health": 0.9}, 0.9, True, (), referee.DOWN),
        ({"place": (50, 0, 0), "action": FLEE}, 1, False, (), referee.FLED),
        ({"place": (50, 0, 0), "action": BITE}, 1, False, (), None),
    ],
)
def test_the_rules_by_which_a_fighter_is_beaten(loser, rival_health, fallen, held, verdict):
    animals, judge = np.zeros(2, ANIMALS.dtype), referee.Referee(2, np.zeros(3), 5.0)
    animals["id"], animals["health"] = (1, 2), (rival_health, 1)
    for key, value in loser.items():
        animals[key][1] = value
    for _ in range(110):
        judge.judge(animals, np.array([False, fallen]), set(held))
    assert judge.verdicts == ({1: verdict} if verdict else {})


@pytest.mark.long
def test_the_player_strikes_with_the_mouse_and_the_wound_leaves_a_mark(start_app, strider):
    player = start_app(raptor := animal("raptor"), quality=Quality.LOW)
    player.app.ecosystem_router.arena(Match(((raptor, "You"), (strider, "Contender"))))
    arena = player.arrive(ArenaScene).arena
    player.click("Start")
    player.move((640, 400))
    player.hold("mouse1")
    player.wait(2)
    assert arena.keys.bite
    while not (arena.damage.hits[0]["teeth"] or arena.time > 20):
        arena.advance(0.1)
    assert arena.health[1] < 0.95 and arena.sandbox.animals["marks"][1, :, 3].max() > 0.4
    player.release("mouse1")
    player.wait(3, 0.15)
    assert not arena.keys.bite
