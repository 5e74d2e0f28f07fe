"""One smooth skin over all of a body's flesh, weighted to its bones."""

import numpy as np

from oe.blueprint.sketch import Skinning
from oe.body.components import BODIES, BONES, CONES, FLESHES, LOBES
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry import cones
from oe.geometry.mesh import BONES_PER_VERTEX, VERTEX, Mesh, joined
from oe.geometry.surface_nets import surface_net
from oe.mesh.field import cell_for, sample_field, thickened
from oe.mesh.fractal_flesh import make_flesh
from oe.mesh.skin_attributes import line_mouth, mark_seam, openness, paint_coat

DRAFT_TRIANGLES, FINE_TRIANGLES = 12_000, 60_000
FALLOFF = 0.55  # A bone's pull ends this far from its flesh, as a share of that flesh's radius.
CHAIN_SHARE = 0.42  # Three bones of a chain pull together, so each pulls less than a lone bone.


def make_skin(world: World, triangles: int = FINE_TRIANGLES, close_up: int = 0) -> Mesh:
    """Mesh the skin of the one creature in `world`. `triangles` is a rough budget.

    The part whose id is `close_up`, with all that it carries, gets a finer surface of its own.
    """
    smooth = _smooth_skin(world, triangles, close_up)
    return joined([smooth, make_flesh(world, triangles)]) if len(world[FLESHES]) else smooth


def _smooth_skin(world: World, triangles: int, close_up: int) -> Mesh:
    flesh, lobes, shells = world[CONES], world[LOBES], _shells(world[LOBES], close_up)
    if (shells == NO_ROW).all():
        return joined([])
    cell = cell_for(flesh if len(world[FLESHES]) else flesh[shells[flesh["lobe"]] != NO_ROW], triangles)
    names, meshes = np.unique(shells[shells != NO_ROW]), []
    for name in names:
        own, own_lobes = _only(flesh, lobes, shells == name)
        finer = cell
        if lobes["part"][name] == close_up:
            finer = cell_for(own, triangles // 2 // (lobes["part"] == close_up).sum())
        meshes.append(_mesh(own, own_lobes, world, min(finer, cell)))
    for name, mesh in zip(names, meshes, strict=True):
        if lobes["shell"][name] == Skinning.OWN:
            jaw, skull = flesh[flesh["lobe"] == name], shells[lobes["parent"][name]]
            line_mouth(mesh.vertices, jaw[0], flesh[shells[flesh["lobe"]] == skull])
            if skull != NO_ROW:
                line_mouth(meshes[names.searchsorted(skull)].vertices, jaw[0], jaw)
    return joined(meshes)


def _shells(lobes: Table, close_up: int) -> Array:
    """For each lobe, the first lobe of the surface that it is in, or NO_ROW if it has no skin."""
    shells: list[int] = []
    for row, (parent, shell, part) in enumerate(lobes[["parent", "shell", "part"]].tolist()):
        inherited = max(shells[parent], 0) if row else 0
        shells.append(
            NO_ROW if shell == Skinning.HARD else row if shell == Skinning.OWN or part == close_up else inherited
        )
    return np.array(shells)


def _only(flesh: Table, lobes: Table, kept: Array) -> tuple[Table, Table]:
    renumbered = np.append(np.where(kept, np.cumsum(kept) - 1, NO_ROW), NO_ROW)
    flesh, lobes = flesh[kept[flesh["lobe"]]], lobes[kept]
    flesh["lobe"], lobes["parent"] = renumbered[flesh["lobe"]], renumbered[lobes["parent"]]
    return flesh, lobes


def _mesh(flesh: Table, lobes: Table, world: World, cell: float) -> Mesh:
    """Mesh one surface. If it is symmetric, the field and the weights are computed for its right half only."""
    mirrored, flesh = bool(world[BODIES]["bilateral"][0] and lobes["side"][0] == 0), thickened(flesh, cell)
    field = sample_field(flesh, lobes, cell, mirrored)
    surface, slabs = surface_net(field.values)
    vertices = np.zeros(len(surface.points), VERTEX)
    vertices["vertex"], vertices["normal"] = surface.points * cell + field.origin, surface.normals
    half = len(vertices) // 2 if mirrored else 0
    own = vertices[half:]
    _bind(own, own["vertex"], flesh, lobes, cell)
    paint_coat(own, world[BONES])
    own["paint"][:, 1] = openness(field, surface.points[half:], surface.normals[half:], world[CONES]["radii"].max())
    if mirrored:
        _mirror(own, vertices[:half], slabs[half:], world[BONES]["side"])
    return Mesh(vertices, surface.triangles)


def _mirror(right: Table, left: Table, slabs: Array, sides: Array) -> None:
    """Vertices come in slabs of equal X, so the left's are the right's slabs in reverse order."""
    twin_bones = np.arange(len(sides))
    twin_bones[sides > 0], twin_bones[sides < 0] = np.flatnonzero(sides < 0), np.flatnonzero(sides > 0)
    twins = right[np.argsort(-slabs, kind="stable")]
    left["bones"] = twin_bones[twins["bones"].astype(np.intp)]
    for column in ("weights", "paint", "mark"):
        left[column] = twins[column]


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
        inside = (y > low[lobe, 1]) & (y < high[lobe, 1]) & (z > low[lobe, 2]) & (z < high[lobe, 2])
        near = first + np.flatnonzero(inside)
        if not len(near):
            continue
        local = matrices[:, members].reshape(-1, 4) @ across.take(near, axis=1)
        x, y, z = local.reshape(3, members.stop - members.start, -1)
        distances = cones.distance(x, y, z, shapes[:, members, None])
        least = distances.min(0)
        closer = least < nearest[near]
        nearest[near[closer]], nearest_lobe[near[closer]] = least[closer], lobe
        found.append((lobe, members, near, distances, least))

    rows, bones, pulls = [np.arange(count)], [flesh["bone"][starts][nearest_lobe]], [np.full(count, 1e-6, np.float32)]
    parents = lobes["parent"]
    for lobe, members, near, distances, least in found:
        own = nearest_lobe[near]
        related = (own == lobe) | (own == parents[lobe]) | (parents[own] == lobe)
        cone, distances = _nearest_cones(flesh["bone"][members], distances, least)
        pull = (1 - (distances - nearest[near]) / falloff[members][cone]) * related
        pulling = pull > 0
        rows.append(np.broadcast_to(near, pull.shape)[pulling])
        bones.append(flesh["bone"][members][np.broadcast_to(cone, pull.shape)[pulling]])
        pull = pull[pulling]
        pulls.append(pull * pull * pull * np.float32(1 if len(cone) == 1 else CHAIN_SHARE))
        if lobes["seam"][lobe] and parents[lobe] != NO_ROW:
            mark_seam(vertices, flesh[members], flesh[flesh["lobe"] == parents[lobe]], near)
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
