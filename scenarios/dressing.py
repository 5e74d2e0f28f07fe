"""Ways to dress a creature and to measure what it wears, for the tests and the benchmarks."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.edits import mark_edits
from oe.blueprint.edits.spans import PartPoint, add_span
from oe.blueprint.layout import lay_out
from oe.blueprint.marks import Brush
from oe.blueprint.parts import Membrane
from oe.body import sizing
from oe.body.components import BONES, CONES, LINKS
from oe.body.flight_feathers import add_flight_feathers
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.geometry import cones
from oe.geometry.frames import rigid_motions
from oe.mesh.coverings.cloth import Weather
from oe.mesh.coverings.outfit import NO_MOTION, FrameState, Outfit
from oe.mesh.skin import make_skin
from oe.physiology.fit import fit_organs
from scenarios.bodies import CATALOGUE, FLAT, on_flat

UPPER_ARM, FOREARM = 28, 30  # the raptor's


def point_on(blueprint, part, at, offset=(0, 0, 0)):
    return lay_out(blueprint).rails[part].site(at, np.array(offset, dtype=float)).position


def dab(blueprint, part, at, offset, radius, **brush):
    mark = mark_edits.dab_at(lay_out(blueprint).rails[part], point_on(blueprint, part, at, offset), radius)
    return mark_edits.add_marks(blueprint, Brush(**brush), {(part, "both"): [mark]})


def stretch(blueprint, kind, start, end, **values):
    """Each end is a part and a place along it."""
    blueprint, added = add_span(blueprint, kind, *(PartPoint(k, point_on(blueprint, k, at)) for k, at in (start, end)))
    return edits.set_values(blueprint, added, **values)


def outfit_of(blueprint, triangles=20_000):
    world = grow(blueprint)
    outfit = Outfit(blueprint, world, make_skin(world, triangles))
    outfit.move(NO_MOTION.repeat(len(world[BONES]), axis=0), FrameState())
    return outfit


def long_armed(times, girth=1):
    small = sizing.resize(CATALOGUE.creature("raptor"), "mass", 0.5)
    return fit_organs(edits.replace(small, *(small.part(arm).scaled(times, girth) for arm in (UPPER_ARM, FOREARM))))


def webbed_flyer():
    """Its arms are held out as fledging would hold them, and then webbed to its tail."""
    blueprint = edits.delete(*add_flight_feathers(long_armed(7, 0.6), FOREARM))
    return stretch(blueprint, Membrane, (FOREARM, 1), (1, 0.1), scallop=0, tightness=1)


def sprint_in_cloth(blueprint, seconds, rate=30):
    """The deepest that any particle gets into the flesh, in that flesh's radius, and the farthest from the body."""
    simulation, outfit = on_flat(blueprint, needs=False), outfit_of(blueprint, 2000)
    world, mover, deepest, farthest = simulation.world, simulation.movers.of(0), 0.0, 0.0
    mover.controls["forward"], mover.controls["effort"], mover.controls["turn"] = 1, 1, 0.3
    loose = outfit.cloth.reaches > 0
    for frame in range(seconds * rate):
        simulation.advance(1 / rate)
        motions = bone_motions(world[BONES], world[LINKS], world[LINKS]["pose"], np.zeros(1))
        outfit.move(motions, FrameState(1 / rate, weather=Weather(ground=FLAT.ground.height_at)))
        farthest = np.max([farthest, np.linalg.norm(outfit.cloth.points - mover.now["centre"], axis=1).max()])
        if frame % 5 == 0:
            flesh = world[CONES].copy()
            rotations, shifts = (values[flesh["bone"]] for values in rigid_motions(motions))
            flesh["start"], flesh["frame"] = (
                (rotations @ flesh["start"][..., None])[..., 0] + shifts,
                rotations @ flesh["frame"],
            )
            flesh = flesh[flesh["radii"].max(1) > 0.15 * flesh["radii"].max()]
            depths = -cones.distances(flesh, outfit.cloth.points[loose]) / flesh["radii"].max(1, keepdims=True)
            deepest = np.max([deepest, depths.max()])
    return float(deepest), float(farthest)
