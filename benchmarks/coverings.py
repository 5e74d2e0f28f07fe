"""What a stroke of paint costs against remeshing, and how far cloth gets into a sprinting body."""

import itertools

from benchmarks.timing import median_seconds
from oe.blueprint.parts import Wrap
from oe.body.grow import grow
from oe.mesh.coverings.paint import Painter
from oe.mesh.skin import make_skin
from scenarios.bodies import CATALOGUE, drop
from scenarios.dressing import dab, dressed, sprint_in_cloth, stretch

SECONDS = 12
# The cloth was not tuned on these.
OUTFITS = (
    ("horse", "cape", "mane"),
    ("cheetah", "cape", "ribbon"),
    ("ostrich", "cape", "mane"),
    ("kangaroo", "cape", "ribbon"),
    ("trex", "cape", "hair"),
    ("mouse", "cape", "hair"),
)

if __name__ == "__main__":
    strider, painter, places = CATALOGUE.creature("strider"), Painter(), itertools.count(0.4, 0.002)
    world = grow(strider)
    stroke, remesh = median_seconds(
        [lambda: painter.paint(dab(strider, 1, next(places), (1, 0, 0), 0.08), 2.7), lambda: make_skin(world)], 15
    )
    print(f"a dab {1e3 * stroke:.0f} ms, remeshing {1e3 * remesh:.0f} ms; ratio {stroke / remesh:.2f}")
    caped = stretch(drop(strider, "cape", at=0.7, offset=(0, 0, 1))[0], Wrap, (18, 0.1), (18, 0.9), tightness=0.4)
    bodies = {"strider in a cape and sleeves": caped, "human": CATALOGUE.creature("human")}
    bodies |= {f"{name} in a {' and a '.join(items)}": dressed(name, *items) for name, *items in OUTFITS}
    for name, body in bodies.items():
        deepest, farthest = sprint_in_cloth(body, SECONDS)
        print(
            f"{name}, {SECONDS} s: at most {deepest:.0%} of the flesh's radius in, and {farthest:.1f} m from its middle"
        )
