"""A full simulation step against Bullet's bare `do_physics`, on the same rig as it moves in the crater."""

import statistics
import time
from functools import partial

from game.crater.courses import crater_trial
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.core.schedule import Schedule, System
from oe.mods.catalogue import load_catalogue
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim.simulation import rigged
from oe.sim.stages import CONTROL_EVERY

TICKS = 2000


def compare(name: str, blueprint: Blueprint) -> None:
    """One step in two runs the controllers, so pairs are timed. Bullet's share is timed inside the same pairs."""
    simulation = crater_trial([rigged(blueprint)], seed=0).simulation
    simulation.movers.controls["forward"] = 1
    clock, full, bare, inside = time.perf_counter, [], [], [0.0]
    stages = simulation.schedule.stages

    def timed(system: System) -> None:
        start = clock()
        system.run()
        inside[0] += clock() - start

    schedule = Schedule({**stages, "physics": [one._replace(run=partial(timed, one)) for one in stages["physics"]]})
    for _ in range(TICKS):
        inside[0], start = 0.0, clock()
        schedule.run(CONTROL_EVERY)
        full.append(clock() - start)
        bare.append(inside[0])
    full_us, bare_us = (1e6 * statistics.mean(times) / CONTROL_EVERY for times in (full, bare))
    print(
        f"{name}, {len(simulation.world[LINKS])} links: {full_us:.0f} us a step, "
        f"{bare_us:.0f} us bare; ratio {full_us / bare_us:.2f}"
    )


if __name__ == "__main__":
    for starter in ("strider", "raptor", "serpent", "fish", "bird", "fly"):
        compare(starter, load_catalogue().creature(starter))
    for plan in LEGGED_PLANS:
        compare(f"random {plan}", random_creature(2, plan))
