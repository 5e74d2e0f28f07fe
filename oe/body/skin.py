"""One smooth skin over all of a body's flesh, weighted to its bones."""

import numpy as np

from oe.arrays import Array, Table
from oe.body.components import BONES, CONES, LOBES
from oe.body.field import Field, cell_for, sample_field, thickened
from oe.body.mesh import BONES_PER_VERTEX, VERTEX, Mesh
from oe.ecs.world import World
from oe.geometry import cones
from oe.geometry.frames import smoothstep
from oe.geometry.surface_nets import surface_net

DRAFT_TRIANGLES, FINE_TRIANGLES = 12_000, 60_000
FALLOFF = 0.55  # A bone's pull ends this far from its flesh, as a share of that flesh's radius.
CHAIN_SHARE = 0.42  # Three bones of a chain pull together, so each pulls less than a lone bone.
SMILE = 0.6  # How far a mouth's corners turn up, in the jaw's radii.
SHADE_RADIUS = 0.2  # Creases darken within this share of the thickest flesh's radius.


def make_skin(world: World, triangles: int = FINE_TRIANGLES) -> Mesh:
    """For a World that holds one creature. `triangles` is a rough budget."""
    cell = cell_for(world[CONES], triangles)
    flesh = thickened(world[CONES], cell)
    field = sample_field(flesh, world[LOBES], cell)
    surface = surface_net(field.values)
    vertices = np.zeros(len(surface.points), VERTEX)
    points = vertices["vertex"] = (surface.points * cell + field.origin).astype(np.float32)
    vertices["normal"] = surface.normals
    _bind(vertices, points, flesh, world[LOBES], cell)
    _paint(vertices, world[BONES])
    vertices["paint"][:, 1] = _openness(field, surface.points, surface.normals, flesh["radii"].max())
    return Mesh(vertices, surface.triangles)


def _bind(vertices: Table, points: Array, flesh: Table, lobes: Table, cell: float) -> None:
    """Weight each vertex to the bones of its nearest lobe, that lobe's parent and its children, and no others."""
    count, across = len(points), np.ones((4, len(points)), np.float32)
    across[:3] = points.T
    falloff = np.maximum(FALLOFF * flesh["radii"].mean(1), cell).astype(np.float32)
    margin = (falloff + lobes["blend"][flesh["lobe"]] / 4 + cell)[:, None]
    low, high = cones.boxes(flesh)
    starts = np.flatnonzero(np.diff(flesh["lobe"], prepend=-1))
    low, high = np.minimum.reduceat(low - margin, starts), np.maximum.reduceat(high + margin, starts)
    matrices = cones.to_local(flesh)
    shifts = -matrices @ flesh["start"][:, :, None]
    matrices = np.concatenate([matrices, shifts], axis=2).transpose(1, 0, 2).astype(np.float32)
    shapes = cones.profile(flesh).astype(np.float32).T
    # Surface nets give vertices in order of X, so a lobe's candidates lie in one stretch.
    ordered_x = np.maximum.accumulate(across[0])
    stretches = zip(ordered_x.searchsorted(low[:, 0]), ordered_x.searchsorted(high[:, 0] + cell), strict=True)

    nearest, nearest_lobe, found = np.full(count, np.inf, np.float32), np.zeros(count, int), []
    for lobe, (first, last) in enumerate(stretches):
        members = slice(starts[lobe], starts[lobe + 1] if lobe + 1 < len(starts) else len(flesh))
        y, z = across[1:3, first:last]
        near = first + np.flatnonzero(
            (y > low[lobe, 1]) & (y < high[lobe, 1]) & (z > low[lobe, 2]) & (z < high[lobe, 2])
        )
        x, y, z = (matrices[:, members].reshape(-1, 4) @ across.take(near, axis=1)).reshape(
            3, members.stop - members.start, -1
        )
        distances = cones.distance(x, y, z, shapes[:, members, None])
        least = distances.min(0)
        closer = least < nearest[near]
        nearest[near[closer]], nearest_lobe[near[closer]] = least[closer], lobe
        found.append((members, near, distances, least))

    rows, bones, pulls = [np.arange(count)], [flesh["bone"][starts][nearest_lobe]], [np.full(count, 1e-6, np.float32)]
    parents = lobes["parent"]
    for lobe, (members, near, distances, least) in enumerate(found):
        own = nearest_lobe[near]
        related = (own == lobe) | (own == parents[lobe]) | (parents[own] == lobe)
        cone, distances = _nearest_cones(flesh["bone"][members], distances, least)
        pull = (1 - (distances - nearest[near]) / falloff[members][cone]) * related
        pulling = pull > 0
        rows.append(np.broadcast_to(near, pull.shape)[pulling])
        bones.append(flesh["bone"][members][np.broadcast_to(cone, pull.shape)[pulling]])
        pull = pull[pulling]
        pulls.append(pull * pull * pull * np.float32(1 if len(cone) == 1 else CHAIN_SHARE))
        if lobes["seam"][lobe]:
            _mark_seam(vertices, flesh[members], flesh[flesh["lobe"] == parents[lobe]], near)
    _keep_strongest(vertices, np.concatenate(rows), np.concatenate(bones), np.concatenate(pulls))
    vertices["mark"][:, 0] = lobes["part"][nearest_lobe]


def _nearest_cones(bones: Array, distances: Array, least: Array) -> tuple[Array, Array]:
    """The cones of a lobe that pull each vertex, and their distances. In a chain: the nearest and those beside it."""
    if bones[0] == bones[-1]:
        return np.zeros((1, 1), int), least[None]
    best = ((distances == least) * np.arange(len(bones), dtype=np.int16)[:, None]).max(0)
    cone = np.clip(best + np.array([[-1], [0], [1]]), 0, len(bones) - 1)
    return cone, distances.ravel()[cone * len(least) + np.arange(len(least))]


def _keep_strongest(vertices: Table, rows: Array, bones: Array, pulls: Array) -> None:
    order = np.argsort(rows * 2.0 - pulls, kind="stable")  # It is made of sorted runs, which this kind is quick on.
    rows, bones, pulls = rows[order], bones[order], pulls[order]
    counts = np.bincount(rows)
    place = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    slots = (rows * BONES_PER_VERTEX + place)[place < BONES_PER_VERTEX]
    chosen, weights = np.zeros((2, len(vertices), BONES_PER_VERTEX), np.float32)
    chosen.ravel()[slots], weights.ravel()[slots] = bones[place < BONES_PER_VERTEX], pulls[place < BONES_PER_VERTEX]
    vertices["bones"], vertices["weights"] = chosen, weights / (weights @ np.ones((BONES_PER_VERTEX, 1), np.float32))


def _mark_seam(vertices: Table, own: Table, parent: Table, near: Array) -> None:
    points, cone = vertices["vertex"][near], own[0]
    to_own, to_parent = cones.distances(own, points).min(0), cones.distances(parent, points).min(0)
    along = (points - cone["start"]) @ cone["frame"][:, 1] / max(cone["length"], 1e-9)
    width = cone["radii"].mean()
    vertices["paint"][near, 3] = (to_own - to_parent) / width - SMILE * (1 - np.clip(along, 0, 1)) ** 3
    vertices["mark"][near, 1] = smoothstep(0.1, 0.3, along) * (np.maximum(to_own, to_parent) < 0.6 * width)


def _paint(vertices: Table, bones: Table) -> None:
    """Blend each bone's pale side and its distance along the skeleton, so that markings flow over joints."""
    axes = bones["frame"][:, :, 1]
    start_along = bones["along"] - (bones["start"] * axes).sum(1)
    per_bone = np.column_stack([bones["belly"], axes, start_along]).astype(np.float32)
    blended = (vertices["weights"][:, None, :] @ per_bone.take(vertices["bones"].astype(np.intp), axis=0))[:, 0]
    vertices["paint"][:, 0] = np.einsum("ni,ni->n", blended[:, :3], vertices["normal"])
    vertices["paint"][:, 2] = np.einsum("ni,ni->n", blended[:, 3:6], vertices["vertex"]) + blended[:, 6]


def _openness(field: Field, points: Array, normals: Array, thickest: float) -> Array:
    """1 where the skin faces open air, less in creases: how empty a blurred copy of the body is just outside."""
    stride = max(1, round(SHADE_RADIUS * thickest / field.cell))
    solid = np.clip(0.5 - field.values[::stride, ::stride, ::stride] / np.float32(2 * field.cell), 0, 1)
    solid = np.pad(solid, 4)
    for axis in (0, 1, 2, 0, 1, 2):
        view = solid.swapaxes(0, axis)
        view[1:-1] = (view[:-2] + view[1:-1] + view[2:]) * np.float32(1 / 3)
    place = points / stride + 4 + normals * 1.5
    corner = place.astype(np.intp)
    index, flat = np.ravel_multi_index(tuple(corner.T), solid.shape, mode="clip"), solid.ravel()
    steps = (np.indices((2, 2, 2)).T @ (np.array(solid.strides) // solid.itemsize)).T
    samples = flat.take(index + steps[..., None], mode="clip")
    for share in (place - corner).T.astype(np.float32):
        samples = samples[0] + (samples[1] - samples[0]) * share
    openness: Array = np.clip(1.2 - 2.0 * samples, 0.2, 1)
    return openness
