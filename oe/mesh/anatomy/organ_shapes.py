"""The shapes of organs, each about as large as a unit ball. Y runs along the body and Z up, or out of its skin."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from oe.blueprint.parameters import rgb
from oe.blueprint.parts.organs import Ball, Brain, BroodSac, Look, Organ, Stomach
from oe.core.arrays import Array
from oe.geometry.frames import unit, vec
from oe.geometry.lathe import lathe, sphere_outline
from oe.geometry.mesh import Mesh, coloured, joined
from oe.geometry.sweeps import blob, rounded, swept

Knot = tuple[float, float, float, float]  # a place and a radius
Lump = tuple[Sequence[Knot], float | str]  # A run of knots, and its own colour or a shade of the organ's.
WET = 0.62
ARTERY, VEIN, CREAM, BILE, SHEER = "#d8503f", "#4f6fb8", "#efd9a0", "#5f9a4a", "#dfe9ee"
LUMPS: dict[Look, tuple[float, list[Lump]]] = {
    "heart": (0.035, [
        ([(0.15, 0.1, 0.05, 0.8), (0.15, -0.55, -0.6, 0.32)], 1.0),
        ([(-0.3, 0.2, 0.0, 0.66), (-0.08, -0.35, -0.5, 0.3)], 0.9),
        ([(0.55, 0.3, 0.65, 0.33), (0.7, 0.5, 0.4, 0.2)], 0.7),
        ([(-0.55, 0.2, 0.62, 0.38), (-0.66, 0.5, 0.4, 0.22)], 0.7),
        ([(0, 0.45, 0.5, 0.24), (0, 0.55, 1.1, 0.21), (0, 0, 1.42, 0.2), (0, -0.55, 1.0, 0.17)], ARTERY),
        ([(0.2, 0.7, 0.3, 0.2), (0.35, 0.4, 1.0, 0.17), (0.6, 0.0, 1.1, 0.13)], VEIN),
        ([(-0.5, 0.1, 0.8, 0.18), (-0.5, 0.3, 1.35, 0.15)], VEIN),
        ([(0.8, 0.4, 0.3, 0.08), (0.9, 0.0, -0.1, 0.07), (0.66, -0.35, -0.42, 0.06), (0.42, -0.6, -0.66, 0.04)], CREAM),
        ([(-0.8, 0.5, 0.25, 0.08), (-0.9, 0.1, -0.15, 0.07), (-0.58, -0.2, -0.42, 0.05)], CREAM),
    ]),
    "tube heart": (0.05, [
        ([(0, -2.3, 0, 0.15), (0, 2.4, 0, 0.22)], 0.8),
        *(([(0, y - 0.12, 0, 0.42), (0, y + 0.16, 0, 0.55)], 1.0) for y in (-1.5, -0.5, 0.5, 1.5)),
    ]),
    "bean": (0.1, [
        ([(0, 0.7, -0.12, 0.6), (0, 0.3, 0.18, 0.62), (0, -0.3, 0.18, 0.62), (0, -0.7, -0.12, 0.6)], 1.0),
        ([(0, 0, -0.4, 0.16), (0, -0.3, -1.0, 0.09), (0, -0.9, -1.2, 0.07)], CREAM),
    ]),
    "lung": (0.03, [
        ([(0, 1.05, 0.15, 0.45), (0.05, 0.6, 0.2, 0.68)], 1.05),
        ([(0.1, 0.3, -0.5, 0.55), (0.12, -0.1, -0.75, 0.42)], 0.95),
        ([(0.05, -0.25, 0.25, 0.85), (0.05, -1.05, 0.5, 0.48)], 1.0),
        ([(0.15, -0.6, -0.15, 0.55), (0.15, -0.75, -0.45, 0.4)], 0.92),
    ]),
    "air sacs": (0.03, [
        ([(0, 0.5, 0.35, 0.55), (0, -0.4, 0.4, 0.6)], 1.0),
        *(([(0, y, 0.7, 0.24), (0.4, y, 0.3, 0.26)], 0.88) for y in (-0.6, -0.2, 0.2, 0.6)),
        ([(0, 1.1, 0.1, 0.3), (0, 1.45, -0.1, 0.4)], SHEER),
        ([(0.1, 0.4, -0.45, 0.42), (0.1, -0.2, -0.5, 0.48)], SHEER),
        ([(0, -1.0, 0.05, 0.42), (0.05, -1.5, -0.1, 0.56)], SHEER),
    ]),
    "liver": (0.04, [
        ([(0.35, 0.15, 0.1, 0.8), (0.75, -0.3, -0.3, 0.42)], 1.0),
        ([(-0.45, 0.2, 0.1, 0.62), (-1.15, -0.05, -0.1, 0.3)], 0.92),
        ([(0, 0, -0.45, 0.42), (-0.15, -0.35, -0.6, 0.28)], 0.85),
        ([(0.4, -0.5, -0.2, 0.12), (0.45, -0.62, -0.65, 0.24)], BILE),
    ]),
    "gland": (0.035, [
        ([(0, 0.4, 0, 0.74), (0, -0.4, 0, 0.74)], 0.92),
        *(([(0.55 * np.cos(k * 2.4), k / 8 - 0.8, 0.55 * np.sin(k * 2.4), 0.36)], 1 + k % 3 / 20) for k in range(14)),
    ]),
}  # fmt: skip


def organ_mesh(organ: Organ) -> Mesh:
    """An organ's mesh at unit size. The vertices' part id is left at 0."""
    look, tint = organ.tier.look, organ.tier.tint
    if isinstance(organ, Brain) and look == "balls":
        return _brain(organ.balls, tint)
    if isinstance(organ, BroodSac) and look == "sac":
        return _shape_for(look, tint, round(organ.fill * (9 if organ.bears == "eggs" else 3) + 0.49))
    return _shape_for(look, tint, organ.chambers if isinstance(organ, Stomach) else 0)


@lru_cache(maxsize=96)
def _shape_for(look: Look, tint: str, count: int) -> Mesh:
    colour = np.array(rgb(tint))
    match look:
        case "stomach":
            bag = [(0, 1.25, 0.45, 0.16), (0, 0.6, 0.3, 0.6), (0, 0, -0.15, 0.78), (0, -0.7, -0.15, 0.52)]
            extra = [(0.5, 0.5, -0.55, 0.55), (0.6, -0.35, 0.45, 0.6), (-0.3, -0.2, 0.7, 0.55)][: max(count - 1, 0)]
            lumps: list[Lump] = [([*bag, (0, -1.05, 0.3, 0.24), (0, -1.35, 0.35, 0.16)], 1.0)]
            return _blended_lumps(0.045, lumps + [([knot], 0.82 + k / 8) for k, knot in enumerate(extra)], colour)
        case "sac":
            size, turns = 1.25 / max(count, 2) ** (1 / 3) * (count > 0), np.arange(count) * 2.4
            eggs = np.column_stack([np.cos(turns), np.linspace(-1.2, 1.2, count), np.sin(turns) - 0.5]) * (count > 1)
            lumps = [([(0, 0.7, 0.2, 0.7), (0, -0.3, 0, 0.75), (0, -1.3, -0.2, 0.25)], 1.0)]
            return _blended_lumps(0.07, lumps + [([(x, y, z, 1.4 * size)], 1.12) for x, y, z in eggs.tolist()], colour)
        case "coil":
            return _coil(colour)
        case "gill":
            return _gill(colour)
        case "frill" | "tufts":
            return _tufts(colour, look == "frill")
        case "book":
            leaf = lathe(sphere_outline(np.linspace(np.pi, 0, 9)) * (0.07, 1), 18)
            leaves = (leaf._replace(points=leaf.points * (1.2 - y * y / 2) + (0, y, 0)) for y in np.linspace(-1, 1, 11))
            shades = colour * (0.55 + 0.45 * np.hypot(*leaf.points.T[::2]))[:, None]
            return joined(coloured(each, shades, WET, 0) for each in leaves)
        case "pore" | "spout":
            tall = 1.0 if look == "pore" else 3.0
            outline = np.array(
                [(-0.8, 0), (-0.7, 0.7), (0, 1.15), (0.3, 1.05), (0.45, 0.8), (0.36, 0.55), (0.1, 0.42), (0, 0)]
            )
            ring = lathe(outline * (tall, tall**-0.4), 16)
            upright = ring._replace(points=ring.points[:, (2, 0, 1)], normals=ring.normals[:, (2, 0, 1)])
            return coloured(upright, np.outer(np.repeat((0.7, 0.8, 0.9, 1, 1.05, 0.8, 0.25, 0.1), 17), colour), WET, 0)
        case "balls":
            return _brain((Ball(),), tint)
    return _blended_lumps(*LUMPS[look], colour)


def _blended_lumps(blend: float, lumps: list[Lump], colour: Array) -> Mesh:
    pairs = [(pair, tone) for knots, tone in lumps for pair in pairwise(knots if len(knots) > 1 else [*knots, *knots])]
    knots = np.array([pair for pair, _ in pairs], dtype=float)
    colours = np.array([rgb(tone) if isinstance(tone, str) else colour * tone for _, tone in pairs])
    surface, shares, openness = blob(knots[:, :, :3], knots[:, :, 3], blend)
    return coloured(surface, shares @ colours * (0.5 + 0.5 * openness)[:, None], WET, 0)


@lru_cache(maxsize=8)
def _brain(balls: tuple[Ball, ...], tint: str) -> Mesh:
    waves = unit(np.random.default_rng(3).normal(size=(9, 3))).T * 9.5

    def folds(points: Array) -> Array:
        ripple = np.sin(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]) @ waves + np.arange(9) ** 2).sum(1)
        grooves: Array = np.exp(-((ripple / 0.9) ** 2))
        return grooves

    knots = np.array([[(*ball.place, ball.radius)] * 2 for ball in balls])
    surface, _, openness = blob(knots[:, :, :3], knots[:, :, 3], 0.03, 50, lambda points: 0.06 * folds(points))
    shade = (0.6 + 0.4 * openness) * (1.03 - 0.42 * folds(surface.points))
    return coloured(surface, np.outer(shade, rgb(tint)), WET, 0)


def _coil(colour: Array) -> Mesh:
    """Loops packed in layers, framed by a thicker, sacculated bowel."""
    rng, corners = np.random.default_rng(1), []
    for layer, x in enumerate(np.linspace(-1, 1, 4)):
        for row, y in enumerate(np.linspace(-1, 1, 6)[:: (-1) ** layer]):
            corners += [vec(x, y, z) + rng.normal(size=3) * 0.13 for z in np.linspace(-1, 1, 4)[:: (-1) ** row]]
    cube = np.array(corners)
    path = rounded(cube * (np.abs(cube).max(1) / np.linalg.norm(cube, axis=1))[:, None] ** 0.7 * 0.88, 2)
    turn = np.linspace(0.4, 5.7, 90)
    bowel = np.column_stack([0.3 * np.sin(2 * turn), -1.08 * np.cos(turn), 1.02 * np.sin(turn)])
    small, large = swept(path, 0.165), swept(bowel, 0.17 + 0.06 * np.abs(np.sin(8 * turn)), 10)
    depth = np.clip(np.linalg.norm(small.points, axis=1) * 1.3 - 0.35, 0.3, 1)
    return joined(
        [coloured(small, np.outer(depth, colour), WET, 0), coloured(large, colour * (0.82, 0.78, 0.8), WET, 0)]
    )


def _gill(colour: Array) -> Mesh:
    meshes, turn = [], np.linspace(-1.15, 1.15, 15)
    for y in np.linspace(-0.5, 0.8, 4):
        arch = np.column_stack([1.5 * np.sin(turn), y + 0.9 * (1 - np.cos(turn)), 0.6 * np.cos(turn) - 0.75])
        meshes.append(coloured(swept(arch, 0.08, 6), rgb(CREAM), WET, 0))
        for root, angle in zip(arch, turn, strict=True):
            comb = swept(root + np.outer((0, 0.5, 1), (0.35 * angle, -0.75, 0.14)), (0.1, 0.125, 0.06), 5)
            meshes.append(coloured(comb, np.outer(np.repeat((0.5, 0.6, 0.95, 1.15, 1.15), 6), colour), WET, 0))
    return joined(meshes)


def _tufts(colour: Array, outwards: bool) -> Mesh:
    """Branches that fork twice, all round or out from the skin."""
    rng, meshes = np.random.default_rng(2), []
    shoots = [(np.zeros(3), unit(rng.normal(size=3) * (1, 1.6, 1) + (0, 0, 2.5 * outwards)), 0) for _ in range(8)]
    for start, way, depth in shoots:
        reach, girth = 0.85 * 0.7**depth, 0.13 * 0.6**depth
        path = start + np.outer((0, 0.5, 1), way * reach) + np.outer((0, 1, 0), rng.normal(size=3) * 0.07)
        tube = swept(path, (girth, 0.8 * girth, 0.6 * girth), 5)
        meshes.append(coloured(tube, colour * (0.8 + 0.12 * depth), WET, 0))
        shoots += [(path[-1], unit(way + rng.normal(size=3) * 0.5), depth + 1) for _ in range(3 * (depth < 2))]
    return joined(meshes)
