"""Solid bodies: how far limbs go into each other and what that costs in speed, and how a herd keeps its room."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

from oe.control.clearance import tables
from oe.physics.self_collision import SelfCollision
from oe.search.generators.plans import LEGGED_PLANS, random_creature
from oe.sim.simulation import rigged
from scenarios import herds
from scenarios.bodies import WALKERS, animal
from scenarios.overlaps import DRILL, drill

DEEPEST, SLOWEST = 0.25, 0.9


def _compare(name: str) -> tuple[bool, bool, str]:
    """The same body does the drill solid, and with limbs that pass through each other and keep to no lanes."""
    body = random_creature(int(name), LEGGED_PLANS[int(name) % len(LEGGED_PLANS)]) if name.isdigit() else animal(name)
    solid = drill(rigged(body)).values()
    with mock.patch.object(tables, "_add_lanes"), mock.patch.object(SelfCollision, "update"):
        world = rigged(body)
        world[tables.CLEARANCES]["pair_count"] = 0
        ghostly = drill(world).values()
    shares = [one.speed / other.speed for one, other in zip(solid, ghostly, strict=True) if other.speed]
    depths, before = [one.overlap.depth for one in solid], max(other.overlap.depth for other in ghostly)
    line = f"{name}: overlaps {_listed(depths)}, from {before:.2f}; speeds {_listed(shares)}"
    return max(depths) <= DEEPEST, min(shares, default=1) >= SLOWEST, line


def _listed(numbers: list[float]) -> str:
    return " ".join(f"{number:.2f}" for number in numbers)


def limbs(names: tuple[str, ...] = WALKERS) -> None:
    print("In turn:", ", ".join(DRILL))
    with ProcessPoolExecutor(2) as pool:
        clear, fast, lines = zip(*pool.map(_compare, names), strict=True)
    print(*lines, sep="\n")
    print(f"of {len(names)}: {sum(clear)} overlap by at most a quarter, and {sum(fast)} keep 90% of every speed")


def random_limbs() -> None:
    limbs(tuple(map(str, range(4000, 4020))))


def herd() -> None:
    for name in ("strider", "horse"):
        for near in (0, 15, 30):
            world = herds.herd_at_a_bush(animal(name), near=near, seed=1)
            worst = max(herds.press_in(world, 20)[1:])
            print(f"{name}, {near} of 30 in Bullet: {worst:.2f} of a trunk's width (aim 0.1)")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (limbs, random_limbs, herd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=list(measures), help=", ".join(measures))
    for what in parser.parse_args().what:
        measures[what]()
