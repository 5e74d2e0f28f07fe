"""What anatomy does: paired runs, resting power against Kleiber's law, the ledger, and physiology's share of a step."""

import time

from game.crater.courses import crater_trial
from oe.analysis.card import report_card
from oe.habitat.conditions import AIRS, DRY
from oe.sim.simulation import rigged
from oe.sim.stages import LIVE_EVERY
from scenarios import lives
from scenarios.bodies import CATALOGUE
from scenarios.trials import SEA, straight_run

starter = CATALOGUE.creature


def paired_runs() -> None:
    strider, fish = starter("strider"), starter("fish")
    for factor in (0.5, 1, 2):
        body = lives.with_muscle(strider, factor)
        food = report_card(body).physique.daily_food_kg
        print(f"strider, muscle x{factor}: {lives.sprint(body, 15)}, {food:.1f} kg of food a day")
        print(f"fish, muscle x{factor}: {lives.sprint(lives.with_muscle(fish, factor), 6, SEA, z=150)}")
    for name, air in (("21%", DRY), ("8%", lives.THIN_OXYGEN)):
        print(f"strider, {name} oxygen, 150 s: {lives.sprint(strider, 150, air)}")
    for name, body in (("strider", strider), ("fish", fish), ("strider, cut", lives.with_air_tube_cut(strider))):
        print(f"{name}: on land {lives.fate(body, 'land', 120)}, under water {lives.fate(body, 'sea', 120)}")
    print(f"strider in volcanic air: {lives.fate(strider, 'land', 120, DRY.changed(air=AIRS['volcanic']))}")
    print(f"stands, and injuries: strider {lives.stands(strider)}, at 90 m {lives.stands(lives.giant('strider'))}")
    print(f"leviathan: {straight_run(starter('leviathan'), 'sea', 0, 15)}")


def energy() -> None:
    for name in ("mouse", "human", "elephant"):
        card = report_card(starter(name))
        resting, kleiber = card.physique.basal_power_w, 3.4 * card.body.mass_kg**0.75
        print(f"{name}: {resting:.3g} W at rest, {resting / kleiber:.2f} of Kleiber's {kleiber:.3g}")
    masses, eaten, *uses = lives.feast_and_famine(starter("strider"))
    print(f"strider: {masses.round(1)} kg; eaten {eaten:.6g} J; stored, spent and excreted {uses}")
    print(f"The ledger is off by {sum(uses) / eaten - 1:.1e}")


def share_of_a_step(name: str) -> None:
    """Physiology's systems are timed within the same run as all the others."""
    simulation = crater_trial([rigged(starter(name))], seed=0).simulation
    simulation.movers.controls["forward"] = 1
    clock, times = time.perf_counter, {True: 0.0, False: 0.0}
    for step in range(400 * LIVE_EVERY):
        for stage in simulation.schedule.stages:
            for system in simulation.schedule.due(step, [stage]):
                start = clock()
                system()
                times[stage in ("physiology", "limit")] += clock() - start
    print(f"{name}: physiology adds {times[True] / times[False]:.1%} to a step")


if __name__ == "__main__":
    paired_runs()
    energy()
    for each in ("strider", "raptor", "serpent", "fish", "bird", "fly"):
        share_of_a_step(each)
