"""The shapes of the crater's plants and rocks. Each stands on the origin, about 1 high."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from oe.arrays import Array
from oe.geometry.frames import about_x, about_z, unit, vec
from oe.geometry.lathe import grid_triangles, lathe, sphere_outline

Linear = tuple[float, float, float]
BARK, FROND = (0.16, 0.11, 0.07), (0.07, 0.2, 0.035)
UPRIGHT = about_x(math.pi / 2)  # takes a lathe's Y to Z


class Piece(NamedTuple):
    points: Array
    normals: Array
    colours: Array  # linear red, green and blue, and how far it sways
    triangles: Array
    solid: bool = False  # If so it is convex, and its corners are its collider.


def _turned(outline: list[tuple[float, float]], sides: int, low: Linear, high: Linear, solid: bool = True) -> Piece:
    points, normals, triangles = lathe(np.array(outline, dtype=float), sides)
    share = (points[:, 1:2] - outline[0][0]) / np.ptp(points[:, 1])
    colours = np.column_stack([np.array(low) + (np.array(high) - low) * share, np.zeros(len(points))])
    return Piece(points @ UPRIGHT.T, normals @ UPRIGHT.T, colours, triangles, solid)


def _lump(chance: np.random.Generator, centre: Array, size: Array, low: Linear, high: Linear, faceted: bool) -> Piece:
    outline = sphere_outline(np.linspace(np.pi, 0, 6))
    piece = _turned([tuple(point) for point in outline], 6, low, high)
    twist = np.array([about_z(-0.3 * k) for k in range(6)]).repeat(7, axis=0)
    points = (twist @ piece.points[:, :, None])[:, :, 0]
    for _ in range(7 if faceted else 0):  # Chipped by planes, which keeps it convex.
        way = unit(chance.normal(size=3))
        points -= np.outer(np.maximum(points @ way - chance.uniform(0.55, 0.8), 0), way)
    piece = piece._replace(points=points * size + centre, normals=unit(points))
    if not faceted:
        return piece
    corners = piece.points[piece.triangles]
    facets = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).repeat(3, axis=0)
    normals = unit(0.7 * facets + piece.normals[piece.triangles.ravel()])
    triangles = np.arange(corners.size // 3).reshape(-1, 3)
    return Piece(corners.reshape(-1, 3), normals, piece.colours[piece.triangles.ravel()], triangles, True)


def _blade(
    root: Array,
    turn: float,
    rise: float,
    droop: float,
    size: float,
    widths: list[float],
    tints: tuple[Linear, Linear],
    fold: float = 0.35,
) -> Piece:
    """A leaf, folded along its rib, that sets off `rise` radians above level and arches over by `droop`."""
    along = np.linspace(0, 1, len(widths))
    pitch = rise - droop * along
    steps = np.column_stack([0 * pitch, np.cos(pitch), np.sin(pitch)])
    rib = (np.cumsum(steps, axis=0) - steps[0]) * size / (len(widths) - 1)
    ups = np.cross((1, 0, 0), steps)
    across = np.array((-1, 0, 1))[:, None] * vec(1, 0, 0) - fold * np.array((1, 0, 1))[:, None] * ups[:, None]
    points = (rib[:, None] + across * size * np.array(widths)[:, None, None]).reshape(-1, 3) @ about_z(turn).T + root
    normals = unit(ups[:, None] + np.array((-0.6, 0, 0.6))[:, None] * vec(1, 0, 0) + vec(0, 0, 0.6)).reshape(-1, 3)
    share = along.repeat(3)[:, None]
    colours = (np.array(tints[0]) + (np.array(tints[1]) - tints[0]) * share) * np.tile((0.85, 1.2, 0.85), len(widths))[
        :, None
    ]
    return Piece(
        points, normals @ about_z(turn).T, np.hstack([colours, share**2 * size]), grid_triangles(len(widths), 3)
    )


def _rosette(
    chance: np.random.Generator,
    count: int,
    root: Array,
    rises: tuple[float, float],
    droop: float,
    size: float,
    widths: list[float],
    tints: tuple[Linear, Linear],
) -> list[Piece]:
    rise = np.linspace(*rises, count)
    return [_blade(root, 2.4 * k, rise[k], droop, size * chance.uniform(0.8, 1.1), widths, tints) for k in range(count)]


@cache
def model(kind: str) -> list[Piece]:
    chance, ground = np.random.default_rng(list(kind.encode())), np.zeros(3)
    match kind:
        case "palm":
            trunk = _turned([(-0.1, 0.034), (0.4, 0.023), (0.86, 0.018)], 5, BARK, (0.3, 0.22, 0.12))
            trunk.points[:, 0] += 0.12 * trunk.points[:, 2]
            leaf = [0.02, 0.13, 0.15, 0.1, 0]
            return [
                trunk,
                *_rosette(chance, 11, vec(0.103, 0, 0.85), (0.2, 1.5), 1.6, 0.44, leaf, (FROND, (0.2, 0.3, 0.05))),
            ]
        case "tree":
            crowns = [
                ((0, 0, 0.76), 0.27),
                ((0.22, 0.08, 0.6), 0.22),
                ((-0.16, 0.17, 0.62), 0.21),
                ((-0.05, -0.22, 0.58), 0.2),
            ]
            tints = (0.018, 0.06, 0.02), (0.13, 0.25, 0.045)
            lumps = [_lump(chance, vec(*at), vec(1.15, 1.15, 0.85) * size, *tints, False) for at, size in crowns]
            return [_turned([(-0.1, 0.055), (0.62, 0.025)], 5, BARK, (0.08, 0.06, 0.04)), *lumps]
        case "pine":
            tiers = [(0.18, 0.24, 0.36), (0.4, 0.19, 0.33), (0.6, 0.14, 0.27), (0.78, 0.09, 0.22)]
            tints = (0.012, 0.045, 0.025), (0.06, 0.16, 0.06)
            cones = [_turned([(z + 0.03, 0), (z, r), (z, r), (z + high, 0)], 7, *tints) for z, r, high in tiers]
            return [_turned([(-0.1, 0.03), (0.3, 0.02)], 5, BARK, BARK), *cones]
        case "fern":
            return _rosette(
                chance, 9, ground, (0.7, 1.5), 1.3, 1.1, [0.02, 0.12, 0.1, 0], ((0.03, 0.1, 0.025), (0.13, 0.3, 0.05))
            )
        case "reed":
            return _rosette(
                chance, 8, ground, (1.3, 1.6), 0.45, 1.0, [0.014, 0.018, 0], ((0.09, 0.15, 0.04), (0.42, 0.38, 0.14))
            )
        case "kelp":
            wavy = [0.004, 0.03, 0.02, 0.036, 0.022, 0.034, 0]
            return _rosette(chance, 4, ground, (1.42, 1.6), 0.25, 1.0, wavy, ((0.09, 0.09, 0.02), (0.42, 0.36, 0.05)))
        case "sea fan":
            return _rosette(
                chance, 7, ground, (0.8, 1.5), -0.3, 1.0, [0.02, 0.08, 0.2, 0.12], ((0.3, 0.03, 0.12), (0.9, 0.25, 0.3))
            )
        case "coral":
            finger = _turned(
                [(-0.1, 0.07), (0.75, 0.12), (0.9, 0.08), (0.92, 0)], 5, (0.5, 0.14, 0.04), (1.0, 0.62, 0.2)
            )
            leans = [about_z(2.4 * k) @ about_x(0.16 * k) for k in range(6)]
            return [
                finger._replace(points=finger.points @ m.T * (1 - 0.06 * k), normals=finger.normals @ m.T)
                for k, m in enumerate(leans)
            ]
        case "boulder":
            return [_lump(chance, vec(0, 0, 0.25), vec(1.0, 0.75, 0.8), (0.09, 0.08, 0.07), (0.3, 0.27, 0.22), True)]
        case "lava rock":
            return [
                _lump(chance, vec(0, 0, 0.25), vec(0.8, 0.65, 0.95), (0.03, 0.02, 0.02), (0.075, 0.065, 0.065), True)
            ]
    raise KeyError(kind)
