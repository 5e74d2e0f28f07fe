"""Fur and feathers: many small tufts, all in one mesh. Each takes the colour of the skin at its root."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.mark_edits import strokes
from oe.blueprint.sketch import Role, Shape
from oe.body.components import BONES, FITTINGS
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import smoothstep, unit, vec
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import Mesh, joined
from oe.mesh.coverings.scatter import scatter, uniform
from oe.mesh.coverings.tightness import flesh_radii
from oe.mesh.skin_attributes import paint_coat

ROOTS_A_TRIANGLE, MOST_ROOTS = 0.3, 20_000
FEATHER_SHARE, PIECE_SHARE = 0.22, 0.45  # Feathers and solid pieces are larger, so there are fewer.
FUR_CARD, FEATHER_CARD, PIECE = 1, 2, 3  # as the shader knows them
SHORTER = {Role.HEAD: 0.4, Role.JAW: 0.5, Role.FOOT: 0.0, Role.HAND: 0.0}  # Fur by rule is this long there.
ALONG = np.array((0, 0.5, 1.0))


class _Growth(NamedTuple):
    """How fur grows at each root."""

    length: Array  # in the radius of the flesh
    density: Array
    feathered: Array
    way: Array


def make_fur(skin: Mesh, blueprint: Blueprint, world: World, shells: Mesh) -> Mesh:
    """The mesh of all fur and feathers. On `shells` they grow only where they were brushed."""
    brushed = any(mark.brush.effect == "fur" for part in blueprint.parts for mark in part.marks)
    if (blueprint.pelt.grows == "nothing" and not brushed) or not len(skin.triangles):
        return joined([])
    pieces = blueprint.pelt.style == "pieces"
    paint_coat(shells.vertices, world[BONES])
    shells.vertices["paint"][:, 1], shells.vertices["trim"][:, 1] = 0.9, 1
    surface = joined([skin, shells]) if brushed else skin
    count = min(int(ROOTS_A_TRIANGLE * len(surface.triangles)) + 1, MOST_ROOTS)
    roots, seeds, spacing = scatter(surface, world[BONES], count)
    if not len(roots):
        return joined([])
    variations, chances, rises, tones, *leans = (uniform(seeds, draw) for draw in range(2, 9))
    growth, radii = _grow(roots, blueprint, world), flesh_radii(world, roots)
    lengths = growth.length * np.sqrt(radii * radii.max()) * _clear_of_face(roots, world) * (0.75 + 0.4 * variations)
    share = np.where(growth.feathered, FEATHER_SHARE, PIECE_SHARE if pieces else 1.0)
    share = np.maximum(share, np.minimum((2.2 * spacing / (lengths + 1e-30)) ** 2, 1))  # Short ones need no thinning.
    kept = (chances < growth.density * share) & (lengths > 0.7 * spacing)
    roots, lengths, feathered = roots[kept], lengths[kept, None], growth.feathered[kept, None]
    normals, lean = roots["normal"], (np.column_stack(leans)[kept] - 0.5) * np.where(feathered, 0.17, 0.45)
    way = growth.way[kept] + lean
    way = unit(way - normals * (way * normals).sum(1, keepdims=True))
    widths = np.minimum(spacing / np.sqrt(share[kept, None]) * np.where(feathered, 1.35, 1.1), 0.5 * lengths)
    rise = _rise(blueprint, feathered) * (0.7 + 0.6 * rises[kept, None])

    # Each is a strip of three rows. A solid piece has a ridge down its middle, and comes to a point.
    across = np.array((-1.0, 0, 1) if pieces else (-1.0, 1))
    t, side = ALONG[:, None, None], np.cross(way, normals)[:, None, None]
    taper = np.where(feathered[:, :, None, None], np.array((0.6, 1, 0.12))[:, None, None], 1 - t**2) if pieces else 1.0
    flat, upright = ((lengths * part(rise))[:, None, None] for part in (np.cos, np.sin))
    thickness = np.where(feathered, 0.25, 0.7)[:, None, None]
    ridge = (1 - np.abs(across))[:, None] * taper * widths[:, None, None] * thickness
    offsets = way[:, None, None] * flat * t + normals[:, None, None] * (upright * t * (1.3 - 0.3 * t) + ridge)
    offsets = offsets + side * across[:, None] * taper * widths[:, None, None]
    block = np.repeat(roots, len(ALONG) * len(across)).reshape(len(roots), len(ALONG), len(across))
    block["vertex"] += offsets
    block["lift"] += offsets
    rounding = side * across[:, None] * (0.45 if pieces else 0.12)
    block["normal"] = unit(block["normal"] + rounding + lean[:, None, None] * 0.6)
    block["paint"][..., 3], block["mark"][..., 1] = ALONG[:, None], across
    block["trim"][..., 0] = tones[kept, None, None]
    block["trim"][..., 1] = PIECE if pieces else np.where(feathered, FEATHER_CARD, FUR_CARD)[:, None]
    return _of_tufts(block)


def parted(fur: Mesh, blueprint: Blueprint, world: World) -> tuple[Mesh, Mesh]:
    """The tufts that were brushed on, even in part, and those that are only the pelt's."""
    tufts = _tufts(fur, blueprint)
    is_pelt = _pelt_shares(tufts, blueprint, world) > 0.99 if len(tufts) else np.zeros(0, bool)
    return _of_tufts(tufts[~is_pelt]), _of_tufts(tufts[is_pelt])


def thinned(fur: Mesh, blueprint: Blueprint, most: int) -> Mesh:
    """At most this many of the tufts, made larger to hide the gaps."""
    tufts = _tufts(fur, blueprint)
    kept = tufts[np.sort(np.argsort(np.arange(len(tufts)) * 0.618034 % 1)[:most])]
    midribs, fewer = _midribs(kept), len(tufts) / max(len(kept), 1)
    growth = (kept["vertex"] - midribs) * (fewer**0.5 - 1) + (midribs - midribs[:, :1]) * (fewer**0.25 - 1)
    kept["vertex"] += growth
    kept["lift"] += growth
    return _of_tufts(kept)


def pelt_offsets(fur: Mesh, blueprint: Blueprint, world: World) -> Array:
    """How far each vertex would move if the pelt were twice as long. Fur that was brushed on stays as it is."""
    tufts = _tufts(fur, blueprint)
    midribs = _midribs(tufts)
    offsets = (midribs - midribs[:, :1]) * _pelt_shares(tufts, blueprint, world)[:, None, None, None]
    return np.broadcast_to(offsets, tufts["vertex"].shape).reshape(-1, 3)


def pelt_depths(skin: Table, blueprint: Blueprint, world: World) -> Array:
    """How far the pelt's tips stand off the skin at each of its vertices, in metres, times its density."""
    radii, is_soft = flesh_radii(world, skin), skin["trim"][:, 0] >= 0
    lengths = _pelt_lengths(skin, blueprint, world) * np.sqrt(radii * radii.max()) * _clear_of_face(skin, world)
    slope = np.sin(_rise(blueprint, np.array(blueprint.pelt.grows == "feathers")))
    return np.asarray(blueprint.pelt.density * slope * lengths * is_soft)


def _tufts(fur: Mesh, blueprint: Blueprint) -> Table:
    """The vertices, as (tufts, along, across)."""
    return fur.vertices.reshape(-1, len(ALONG), 3 if blueprint.pelt.style == "pieces" else 2)


def _of_tufts(tufts: Table) -> Mesh:
    _, along, across = tufts.shape
    triangles = grid_triangles(along, across) + np.arange(0, tufts.size, along * across)[:, None, None]
    return Mesh(tufts.ravel(), triangles.reshape(-1, 3))


def _midribs(tufts: Table) -> Array:
    return np.asarray((tufts["vertex"][:, :, :1] + tufts["vertex"][:, :, -1:]) / 2)


def _rise(blueprint: Blueprint, feathered: Array) -> Array:
    """The radians by which a tuft stands off the skin."""
    return np.asarray(0.12 + 1.3 * blueprint.pelt.rise * np.where(feathered, 0.6, 1))


def _pelt_shares(tufts: Table, blueprint: Blueprint, world: World) -> Array:
    roots = tufts[:, 0, 0].copy()
    roots["trim"][:, 1] = 0
    return np.asarray(_pelt_lengths(roots, blueprint, world) / np.maximum(_grow(roots, blueprint, world).length, 1e-9))


def _pelt_lengths(roots: Table, blueprint: Blueprint, world: World) -> Array:
    """The part of each root's length that is the pelt's, and was not brushed on."""
    bare = blueprint.changed(pelt=blueprint.pelt.changed(grows="nothing"))
    return np.asarray(_grow(roots, blueprint, world).length - _grow(roots, bare, world).length)


def _grow(roots: Table, blueprint: Blueprint, world: World) -> _Growth:
    pelt, count, pale = blueprint.pelt, len(roots), roots["paint"][:, 0]
    bones, pulling, weights = world[BONES], roots["bones"].astype(np.intp), roots["weights"]
    in_trunk = np.isin(bones["role"], (Role.SPINE.value, Role.HEAD.value, Role.JAW.value))
    furred = in_trunk | (pelt.where == "all over")
    by_bone = np.array([SHORTER.get(Role(role), 1.0) for role in bones["role"]]) * furred
    side = {"back": smoothstep(-0.2, -0.6, pale), "belly": smoothstep(0.0, 0.4, pale)}.get(pelt.where, 1.0)
    full_length = pelt.length * (pelt.grows != "nothing")
    length = full_length * (by_bone[pulling] * weights).sum(1) * side * (1 - roots["trim"][:, 1])
    flow = bones["frame"][:, :, 1] * np.where(in_trunk, -1, 1)[:, None]
    way = unit((flow[pulling] * weights[..., None]).sum(1)) * (1.02 - abs(pelt.droop)) - vec(0, 0, pelt.droop)
    growth = _Growth(length, np.full(count, pelt.density), np.full(count, pelt.grows == "feathers"), unit(way))
    points = roots["vertex"] - roots["lift"]
    for stroke in strokes(blueprint, ("fur", "shave", "comb")):
        (rows, amounts, dabs), brush = stroke.weights(points), stroke.brush
        if brush.effect == "comb":
            growth.way[rows] += (stroke.ways[dabs] - growth.way[rows]) * (amounts * stroke.ways[dabs].any(1))[:, None]
            continue
        growth.length[rows] += (brush.length * (brush.effect == "fur") - growth.length[rows]) * amounts
        if brush.effect == "fur":
            growth.density[rows], growth.feathered[rows] = brush.density, brush.grows == "feathers"
    return growth


def _clear_of_face(roots: Table, world: World) -> Array:
    """A factor on each root's length, which is 0 over an eye, in a mouth and on bare patches."""
    eyes = world[FITTINGS][world[FITTINGS]["shape"] == Shape.EYEBALL.value]
    away = (np.linalg.norm(roots["vertex"][:, None] - eyes["start"], axis=2) / eyes["size"][:, 0]).min(1, initial=9)
    lips = (roots["mark"][:, 1] != 0) & (roots["paint"][:, 3] < 0.4)
    clear: Array = smoothstep(1.3, 3.0, away) * ~lips * (1 - roots["trim"][:, 0])
    return clear
