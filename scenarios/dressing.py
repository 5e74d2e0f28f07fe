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
from oe.geometry.frames import rigid_motions, unit
from oe.mesh.coverings.cloth import Weather
from oe.mesh.coverings.garments import drawn_shape
from oe.mesh.coverings.outfit import NO_MOTION, FrameState, Outfit
from oe.mesh.skin import make_skin
from oe.physiology.fit import fit_organs
from scenarios.bodies import CATALOGUE, FLAT, animal, drop, on_flat

UPPER_ARM, FOREARM = 28, 30  # the raptor's
LENGTHS = {"cape": 4.5, "ribbon": 5.0, "hair": 2.5, "mane": 1.5}  # in the radius of the trunk
THINNEST = 0.15  # Thinner flesh, against the thickest, is measured as if it were this thick.
FILLET = 0.25  # How far the skin at a crease may stand from the flesh, in its radius.
ROOT_RINGS = 2  # A lock of hair is planted in the skin, so this many of its rings are not measured.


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


def dressed(name, *items):
    """One of the zoo or a starter, with a cape, a mane, hair or a ribbon dropped on its shoulders or its back."""
    blueprint = animal(name)
    places, spine = np.linspace(0, 0.85, 35), lay_out(blueprint).rails[1]
    girths = np.array([spine.site(at).radii[::2].mean() for at in places])
    stout = places[girths > 0.75 * girths.max()]
    back, shoulders = stout[len(stout) // 2], stout[-1]
    for item in items:
        at, offset = (back, (1, 0, 0.6)) if item == "ribbon" else (shoulders, (0, 0, 1))
        blueprint, added = drop(blueprint, item, at=at, offset=offset)
        blueprint = edits.set_values(blueprint, added, length=LENGTHS[item] * girths.max())
    return blueprint


def sprint_poses(blueprint, seconds, rate=30):
    """Its links' poses and furls at each frame, as it sprints round a wide bend."""
    simulation = on_flat(blueprint, needs=False)
    controls, frames = simulation.movers.of(0).controls, []
    controls["forward"], controls["effort"], controls["turn"] = 1, 1, 0.3
    for _ in range(seconds * rate):
        simulation.advance(1 / rate)
        frames.append(simulation.world[LINKS].copy())
    return simulation.world, frames


def sprint_in_cloth(blueprint, seconds, rate=30, every=11):
    """The deepest that its clothes get into its skin, as `piece_depths` has it, and the farthest from its middle."""
    world, frames = sprint_poses(blueprint, seconds, rate)
    outfit, depths, farthest = outfit_of(blueprint, 12_000), [], 0.0
    outfit.reset()
    for number, links in enumerate(frames):
        skeleton = bone_motions(world[BONES], links, links["pose"], np.zeros(1))
        motions = outfit.move(skeleton, FrameState(1 / rate, weather=Weather(ground=FLAT.ground.height_at)))
        centre = np.average(links["pose"][:, 3, :3], axis=0, weights=links["mass"])
        farthest = np.max([farthest, np.linalg.norm(outfit.cloth.points - centre, axis=1).max()])
        if number % every == 0:
            depths.append(np.max(piece_depths(outfit, world, motions)))
    return float(np.max(depths)), float(farthest)


def piece_depths(outfit, world, motions):
    """For each piece, how far its drawn surface is inside the drawn skin, in the radius of the flesh there.

    Cloth is sampled at each vertex and in the middle of each square, and a lock of hair along its middle line. A
    sleeve is not measured where other flesh presses on it, as in an armpit or behind a bent knee.
    """
    flesh, (rotations, shifts) = world[CONES].copy(), rigid_motions(motions[world[CONES]["bone"]])
    flesh["start"], flesh["frame"] = (
        (rotations @ flesh["start"][..., None])[..., 0] + shifts,
        rotations @ flesh["frame"],
    )
    radii = flesh["radii"].max(1).clip(THINNEST * flesh["radii"].max())
    triangles = outfit.skin.triangles
    on_lids = outfit.skin.vertices["bones"][triangles[:, 0], 0] > outfit.still_bone  # They are not closed surfaces.
    skin, found = _posed(outfit.skin.vertices, motions)[triangles[~on_lids]], []
    for piece, (points, spokes) in zip(outfit.cloth.pieces, _drawn_points(outfit), strict=True):
        distances = cones.distances(flesh, points)
        near = distances.min(0) < radii[distances.argmin(0)]
        if spokes is not None:
            from_outside = cones.distances(flesh, points + 0.01 * spokes) < distances
            pressing = from_outside | ~np.isin(flesh["bone"], piece.bones)[:, None]
            near &= ~(pressing & (distances < FILLET * radii[:, None])).any(0)
        points, distances = points[near], distances[:, near]
        under_skin = _depths_under(skin, points)
        depths = np.maximum(under_skin, -distances.min(0) * (not piece.closed)) / radii[distances.argmin(0)]
        found.append(np.max(depths[under_skin > 0], initial=0))
    return found


def _drawn_points(outfit):
    """For each piece: points of it, and in a sleeve, the way to each from the middle of its ring."""
    first = 0
    for piece in outfit.cloth.pieces:
        shape = drawn_shape(piece, piece.points)[0].shape
        strips = outfit.garments.vertices["vertex"][first : first + np.prod(shape[:3])].reshape(shape).astype(float)
        first += np.prod(shape[:3])
        if piece.thickness:
            lines = strips[:, :, :-1].mean(2)[:, ROOT_RINGS:]
            yield np.concatenate([lines, (lines[:, 1:] + lines[:, :-1]) / 2], axis=1).reshape(-1, 3), None
        else:
            grids = strips[0], (strips[0, 1:, :-1] + strips[0, :-1, 1:]) / 2
            spokes = np.vstack([(grid - grid.mean(1, keepdims=True)).reshape(-1, 3) for grid in grids])
            yield np.vstack([grid.reshape(-1, 3) for grid in grids]), spokes if piece.closed else None


def _posed(vertices, motions):
    """Skin vertices, moved as the vertex shader moves them."""
    own = motions[vertices["bones"].astype(int)]
    signs = np.where((own[:, :, 0] * own[:, :1, 0]).sum(2) < 0, -1, 1)
    rotations, shifts = rigid_motions(np.einsum("nk,nkij->nij", signs * vertices["weights"], own))
    return (rotations @ vertices["vertex"][..., None])[..., 0] + shifts


def _depths_under(triangles, points):
    """How far each point is from the nearest triangle's plane if it is inside the closed surface, or else 0."""
    if not len(points):
        return np.zeros(0)
    low, high = triangles.min(1), triangles.max(1)
    normals = unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / np.ptp(low) ** 2)
    faces = np.flatnonzero(((low <= points.max(0)) | (False, False, True)).all(1) & (high >= points.min(0)).all(1))
    over = [(low[faces, k] <= points[:, k, None]) & (points[:, k, None] <= high[faces, k]) for k in (0, 1)]
    rows, columns = np.nonzero(over[0] & over[1])
    faces = faces[columns]
    corners = triangles[faces] - points[rows, None]
    following = np.roll(corners, -1, axis=1)
    turns = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    facing = np.sign(normals[faces, 2])
    above = (turns * facing[:, None] > 0).all(1) & ((corners[:, 0] * normals[faces]).sum(1) * facing > 0)
    inside, depths = np.bincount(rows, facing * above, len(points)) > 0, np.zeros(len(points))
    middles = triangles.mean(1) - low[0]
    nearest = ((middles**2).sum(1) - 2 * (points[inside] - low[0]) @ middles.T).argmin(1)
    depths[inside] = np.abs(((points[inside] - triangles[nearest, 0]) * normals[nearest]).sum(1)) + 1e-12
    return depths
