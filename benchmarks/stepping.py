"""A full simulation step against Bullet's bare `do_physics`, on the same rig as it walks in the crater."""

import statistics
import time

from game.crater.courses import crater_trial
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.catalogue.mods import load_catalogue
from oe.evolution.generators import LEGGED_PLANS, random_creature
from oe.physics.simulation import CONTROL_EVERY, rigged

TICKS = 4000


def compare(name: str, blueprint: Blueprint) -> None:
    """Twin simulations take turns. One is timed whole, and in the other only Bullet is, so both see the same motion."""
    whole, twin = (crater_trial([rigged(blueprint)], seed=0).simulation for _ in range(2))
    whole.movers["forward"] = twin.movers["forward"] = 1
    step, clock, full, bare = 1 / twin.rate, time.perf_counter, [], []
    for _ in range(TICKS):
        start = clock()
        whole.schedule.run(CONTROL_EVERY)
        full.append(clock() - start)
        twin.kernels["walk"]()
        twin.rig.write()
        start = clock()
        for _ in range(CONTROL_EVERY):
            twin.physics.do_physics(step, 0)
        bare.append(clock() - start)
        twin.rig.read()
        twin.kernels["sense"]()
    assert (whole.world[LINKS]["pose"] == twin.world[LINKS]["pose"]).all()
    full_us, bare_us = (1e6 * statistics.median(times) / CONTROL_EVERY for times in (full, bare))
    print(
        f"{name}, {len(whole.world[LINKS])} links: {full_us:.0f} us a step, "
        f"{bare_us:.0f} us bare; ratio {full_us / bare_us:.2f}"
    )


if __name__ == "__main__":
    for starter in ("strider", "raptor"):
        compare(starter, load_catalogue().creature(starter))
    for plan in LEGGED_PLANS:
        compare(f"random {plan}", random_creature(2, plan))
