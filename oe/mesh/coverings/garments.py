"""The mesh of hair and cloth, made again from their particles at each frame."""

from functools import cache

import numpy as np

from oe.blueprint.parameters import rgb
from oe.core.arrays import Array
from oe.geometry.frames import crosses, smoothstep, unit
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh, joined
from oe.geometry.sweeps import rounded
from oe.mesh.coverings.cloth import Cloth
from oe.mesh.coverings.tailoring import ClothPiece

LOCK_TURNS = np.linspace(0, 2 * np.pi, 6)
ROUND_LOCK = np.column_stack([np.sin(LOCK_TURNS), np.cos(LOCK_TURNS)])
PLEATS = 0.016  # of its length


class Garments:
    """The mesh of a `Cloth`. It is bound to `bone`, which never moves, since the particles are already posed."""

    def __init__(self, cloth: Cloth, bone: int) -> None:
        self._cloth = cloth
        self.mesh = joined(_painted(piece, drawn_shape(piece, piece.points)[0], bone) for piece in cloth.pieces)
        self._homes = self.mesh.vertices["vertex"].copy()

    def follow(self, origin: Array) -> None:
        cloth, vertices = self._cloth, self.mesh.vertices
        points = cloth.points - origin
        shapes = [
            drawn_shape(piece, points.take(grid, 0)) for piece, grid in zip(cloth.pieces, cloth.grids, strict=True)
        ]
        vertices["vertex"] = np.vstack([shape[0].reshape(-1, 3) for shape in shapes])
        vertices["normal"] = np.vstack([shape[1].reshape(-1, 3) for shape in shapes])
        vertices["lift"] = vertices["vertex"] - self._homes


@cache
def _smoothing(count: int) -> Array:
    """This and the next two are matrices, each of which acts on a line of `count` points."""
    return rounded(np.eye(count), 1)


@cache
def _slopes(count: int) -> Array:
    return np.array(np.gradient(np.eye(count), axis=0))


@cache
def _ring(count: int) -> Array:
    """Put a point between each two, and close the loop."""
    points = np.eye(count)
    doubled = np.stack([points, (points + np.roll(points, -1, axis=0)) / 2], axis=1).reshape(-1, count)
    return np.vstack([doubled, points[:1]])


@cache
def _shares(count: int) -> Array:
    return np.linspace(0, 1, count)


def _down_rows(matrix: Array, points: Array) -> Array:
    return np.reshape(matrix @ points.reshape(len(points), -1), (len(matrix), -1, 3))


def drawn_shape(piece: ClothPiece, points: Array) -> tuple[Array, Array]:
    """Points and normals, as (strips, rows, columns, 3): a tube for each lock, or a cloth's two faces."""
    points = _down_rows(_smoothing(len(points)), points)
    down = _shares(len(points))[:, None, None]
    if piece.thickness:
        locks = points.transpose(1, 0, 2)
        tangents = unit(_slopes(len(points)) @ locks / piece.thickness)
        side = unit(crosses(tangents, crosses(tangents[:, :1], tangents[:, -1:]) + (0.3, 0.02, 0.01)))
        up = crosses(side, tangents)
        normals = ROUND_LOCK @ np.stack([up, side], axis=2)
        girths = piece.thickness * np.minimum(0.4 + 5 * down, 1) * (1 - down**2.2)
        return locks[:, :, None] + normals * girths, normals
    if piece.closed:
        points = _ring(points.shape[1]) @ points
    elif points.shape[1] > 2:
        points = _smoothing(2 * points.shape[1] - 2) @ _smoothing(points.shape[1]) @ points
    normals = _normals(points)
    if not piece.closed and points.shape[1] > 2:
        waves = (1 + np.sin(11 * np.pi * _shares(points.shape[1])))[:, None] * down
        outwards = np.sign(((points[0] - points[0, [0, -1]].mean(0)) * normals[0]).sum())
        points = points + normals * waves * outwards * PLEATS * getattr(piece.part, "length", 0)
        normals = _normals(points)
    return np.stack([points, points]), np.stack([normals, -normals])


def _normals(points: Array) -> Array:
    normals = crosses(_down_rows(_slopes(len(points)), points), _slopes(points.shape[1]) @ points)
    return unit(normals / (np.abs(normals).max() + 1e-30))


def _painted(piece: ClothPiece, points: Array, bone: int) -> Mesh:
    block, (strips, rows, columns) = np.zeros(points.shape[:3], VERTEX), points.shape[:3]
    tint = np.array(rgb(piece.part.tint))
    fringe = np.array(rgb(piece.part.fringe))
    down = np.linspace(0, 1, rows)[:, None, None]
    if piece.thickness:
        edge, shade = down**1.5, (0.85 + 0.3 * (np.arange(strips) * 0.618 % 1))[:, None, None, None]
    else:
        edge, shade = smoothstep(0.9, 0.93, down), np.ones(1)
    block["vertex"], block["paint"][..., :3] = points, (tint + (fringe - tint) * edge) * shade
    block["paint"][..., 3], block["mark"][..., 0] = 0.36 if piece.thickness else 0.08, piece.part.id
    block["bones"][..., 0], block["weights"][..., 0], block["trim"][..., 1] = bone, 1, 1
    triangles = grid_triangles(rows, columns) + np.arange(0, block.size, rows * columns)[:, None, None]
    if not piece.thickness:
        triangles[1] = triangles[1, :, ::-1]
    return Mesh(block.ravel(), triangles.reshape(-1, 3))
