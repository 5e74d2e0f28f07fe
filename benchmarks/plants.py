"""Regrowing a tree of 10,000 leaves against one of 1,000, and what light does for the walking garden."""

import itertools

from benchmarks.timing import median_seconds
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body.components import PLANTS
from oe.body.grow import grow
from oe.habitat.conditions import DRY
from oe.mesh.coverings.plants import make_plant_meshes
from scenarios.bodies import CATALOGUE
from scenarios.lives import days_to_starve

TRUNK, CROWN = 2, 3
codes = itertools.count()


def regrow(tree: Blueprint) -> None:
    """From a new number, so that nothing is cached, to its meshes."""
    rerolled = edits.set_values(tree, TRUNK, code=next(codes))
    make_plant_meshes(rerolled, grow(rerolled))


if __name__ == "__main__":
    large = CATALOGUE.creature("tree")
    small = edits.set_values(large, CROWN, many=2)
    times = median_seconds([lambda: regrow(small), lambda: regrow(large)], 15)
    for tree, seconds in zip((small, large), times, strict=True):
        print(f"{grow(tree)[PLANTS]['leaves'].sum()} leaves: {1e3 * seconds:.0f} ms")
    print(f"ratio {times[1] / times[0]:.1f}")
    for light in (1, 0):
        fate, days = days_to_starve(CATALOGUE.creature("walking-garden"), DRY.changed(daylight=light))
        print(f"walking-garden in {light:.0%} daylight: {fate} after {days:.1f} days")
