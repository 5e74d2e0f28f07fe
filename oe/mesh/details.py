"""The shapes of details. Each stands about 1 tall along Y, out of the skin, with Z towards the tail."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from oe.blueprint.parts.detail import Form
from oe.core.arrays import Array
from oe.geometry.frames import about_x, about_y, about_z, frame_along, unit, vec
from oe.geometry.lathe import lathe, sphere_outline
from oe.geometry.surface_nets import Surface
from oe.geometry.sweeps import rounded, swept

DetailPiece = tuple[Surface, bool]  # and whether it is an accent
GLOSSY_FORMS = ("spike", "thorn", "spiral horn", "quills", "scute", "plate", "nose", "lure", "antenna", "club antenna")


def _moved(surface: Surface, matrix: Array, shift: ArrayLike = 0) -> Surface:
    return Surface(surface.points @ matrix.T + shift, unit(surface.normals @ np.linalg.inv(matrix)), surface.triangles)


def _ball(centre: ArrayLike, radii: ArrayLike) -> Surface:
    return _moved(lathe(sphere_outline(np.linspace(np.pi, 0, 9)), 12), np.eye(3) * np.array(radii), centre)


def _stalk(*knots: Sequence[float], sides: int = 7) -> Surface:
    """A tube through knots of x, y, z and radius."""
    path = rounded(np.array(knots, dtype=float), 2)
    return swept(path[:, :3], path[:, 3], sides)


def _blade(root: ArrayLike, way: ArrayLike, width: float, flat: ArrayLike = (1, 0, 0), blunt: float = 0.8) -> Surface:
    """A leaf or a feather, thin along `flat`."""
    along, way = np.linspace(0, 1, 11), np.array(way, dtype=float)
    leaf = lathe(np.column_stack([along, np.abs(np.sin(np.pi * along**1.25)) ** blunt]), 8)
    stretch = (0.14 * width, np.linalg.norm(way), width)
    return _moved(leaf, frame_along(way, np.array(flat, dtype=float)) * stretch, root)


def _scatter(count: int, spread: float) -> Iterator[tuple[Array, float]]:
    """Places on the skin in a sunflower's spiral, each with a number from 0 to 1."""
    for k in range(count):
        yield about_y(2.4 * k)[:, 0] * spread * np.sqrt(k / count), k * 0.618 % 1


def _feather(turn: float, reach: float, width: float) -> Iterator[DetailPiece]:
    way = about_x(turn)[:, 1] * reach
    yield _blade(0, 0.88 * way, width, blunt=0.6), False
    yield _blade(0.2 * way, 0.8 * way, 1.05 * width, blunt=0.75), True


def _fan(count: int, low: float, high: float, width: float) -> Iterator[DetailPiece]:
    for k, turn in enumerate(np.linspace(low, high, count)):
        for surface, accent in _feather(turn, 1 - 0.35 * (2 * k / (count - 1) - 0.8) ** 2, width):
            thicker = np.diag((0.4 if accent else 1, 1, 1))
            yield _moved(surface, about_z(0.1 * (-1) ** k) @ thicker), accent


def _frond(leaves: int, width: float, stem: float) -> Iterator[DetailPiece]:
    yield _stalk((0, -0.05, 0, stem), (0, 0.6, 0, 0.7 * stem), (0, 1, 0.25, 0.3 * stem)), False
    for t in np.linspace(0.2, 0.97, leaves):
        for side in (1, -1):
            way = vec(side, 0.6, 0.1) * 0.27 * np.sin(np.pi * (0.12 + 0.8 * t))
            yield _blade((0, t, 0.25 * max(t - 0.3, 0) ** 2 / 0.49), way, width, (0, 0, 1)), True


def _ear(knots: list[tuple[float, ...]]) -> Iterator[DetailPiece]:
    yield _moved(_stalk(*knots, sides=12), np.diag((1, 1, 0.3))), False
    lining = [(x, 0.12 + 0.78 * y, z - 0.55 * radius, 0.68 * radius) for x, y, z, radius in knots]
    yield _moved(_stalk(*lining, sides=12), np.diag((1, 1, 0.3))), True


def _spiral() -> Iterator[DetailPiece]:
    t = np.linspace(0, 1, 60)
    turn, out = 8 * t, 0.5 * (1 - 0.55 * t)
    path = np.column_stack([0.55 * t, out * np.sin(turn) - 0.05 + 0.1 * t, 0.5 - out * np.cos(turn)])
    yield swept(path, 0.19 * (1 - t) ** 0.8 * (1 + 0.07 * np.cos(np.pi * np.arange(60))) + 0.005, 10), False
    yield _ball((0, 0, 0), (0.22, 0.07, 0.22)), True


def _antler() -> Iterator[DetailPiece]:
    yield _stalk((0, -0.05, 0, 0.05), (0.2, 0.35, 0.15, 0.04), (0.32, 0.7, 0.2, 0.032), (0.2, 1, 0.05, 0.006)), False
    for x, y, z, reach in (
        (0.06, 0.1, 0.04, 0.3),
        (0.2, 0.38, 0.14, 0.3),
        (0.28, 0.64, 0.18, 0.24),
        (0.27, 0.8, 0.15, -0.2),
    ):
        tine = _stalk((x, y, z, 0.03), (x, y + 0.06, z - 0.7 * reach, 0.022), (x, y + abs(reach), z - reach, 0.004))
        yield tine, False
    yield _ball((0, 0.02, 0), (0.07, 0.035, 0.07)), True


def _frill() -> Iterator[DetailPiece]:
    for turn in np.linspace(-1.4, 1.4, 9):
        way = about_z(turn)[:, 1] + vec(0, 0, 0.35)
        yield _blade(0, 0.9 * way, 0.21, (0, -0.35, 1), 0.45), True
        yield _stalk((0, 0, 0, 0.04), (*way / 2, 0.04), (*way, 0.006), sides=5), False


def _tipped(*knots: Sequence[float], tip: float) -> list[DetailPiece]:
    return [(_stalk(*knots), False), (_ball(knots[-1][:3], tip), True)]


def _quills() -> Iterator[DetailPiece]:
    for root, variation in _scatter(14, 0.25):
        way = (vec(0, 0.8, 0.5) + 1.2 * root) * (0.7 + 0.3 * variation)
        yield _stalk((*root - (0, 0.1, 0), 0.014), (*root + 0.6 * way, 0.02), sides=5), False
        yield _stalk((*root + 0.6 * way, 0.021), (*root + way, 0.002), sides=5), True


SHAPES: dict[Form, Callable[[], Iterator[DetailPiece] | list[DetailPiece]]] = {
    "nostril": lambda: [(_ball(0, (0.75, 0.6, 0.95)), False), (_ball((0, 0.3, -0.25), (0.48, 0.33, 0.58)), True)],
    "nose": lambda: [
        (_ball((0, 0.2, 0), (0.85, 0.7, 0.6)), False),
        *((_ball((x, 0.62, -0.08), (0.2, 0.22, 0.17)), True) for x in (-0.36, 0.36)),
    ],
    "gill slits": lambda: [
        (_stalk((-0.9, -0.25, z + lag, 0.03), (0, 0.16, z + lag + 0.25, 0.1), (0.9, -0.25, z + lag, 0.03)), not lag)
        for z in (-0.6, -0.2, 0.2, 0.6)
        for lag in (0, -0.09)
    ],
    "whiskers": lambda: [
        (_ball(0, (0.07, 0.03, 0.07)), True),
        *(
            (
                _stalk(
                    (*r / 8, 0.008), (r[0], 0.6, r[2], 0.006), (2 * r[0], 1 - c / 4, 0.3 + 2 * r[2], 0.002), sides=4
                ),
                False,
            )
            for r, c in _scatter(6, 0.25)
        ),
    ],
    "antenna": lambda: _tipped(
        (0, -0.05, 0, 0.03), (0, 0.6, -0.1, 0.02), (0.1, 1, 0.1, 0.012), (0.15, 1, 0.5, 0.006), tip=0.012
    ),
    "club antenna": lambda: _tipped((0, -0.05, 0, 0.025), (0, 0.55, 0.05, 0.018), (0.1, 0.92, -0.2, 0.022), tip=0.075),
    "feather antenna": lambda: _frond(15, 0.018, 0.016),
    "lure": lambda: _tipped(
        (0, -0.05, 0, 0.04), (0, 0.8, 0, 0.022), (0, 1.05, -0.5, 0.014), (0, 0.6, -0.8, 0.012), tip=0.1
    ),
    "plume": lambda: _fan(3, 0.15, 0.75, 0.1),
    "peacock plume": lambda: [
        (_stalk((0, -0.05, 0, 0.012), (0, 0.7, 0, 0.008)), False),
        (_blade((0, 0.5, 0), (0, 0.5, 0), 0.17, blunt=0.5), False),
        (_ball((0, 0.8, 0), (0.032, 0.11, 0.09)), True),
    ],
    "crest": lambda: _fan(7, -0.35, 1.25, 0.12),
    "tuft": lambda: [
        (
            _stalk(
                (*r, 0.06), (1.8 * r[0], 0.5, 1.8 * r[2], 0.07), (3 * r[0], 1 - c / 3, 0.3 + 3 * r[2], 0.003), sides=5
            ),
            c > 0.6,
        )
        for r, c in _scatter(11, 0.14)
    ],
    "quills": _quills,
    "spike": lambda: [
        (_stalk((0, -0.1, 0, 0.2), (0, 0.4, 0, 0.1), (0, 1, 0, 0.004), sides=10), False),
        (_ball(0, (0.26, 0.12, 0.26)), True),
    ],
    "thorn": lambda: [
        (_stalk((0, -0.15, 0, 0.36), (0, 0.65, 0.05, 0.14), (0, 0.9, 0.7, 0.004), sides=10), False),
        (_ball(0, (0.38, 0.12, 0.42)), True),
    ],
    "spiral horn": _spiral,
    "antler": _antler,
    "plate": lambda: [
        (_blade((0, -0.5, -0.1), (0, 1.35, 0.27), 0.42), False),
        (_moved(_blade((0, -0.5, -0.1), (0, 1.5, 0.3), 0.52), np.diag((0.5, 1, 1))), True),
    ],
    "scute": lambda: [
        (_moved(lathe(np.array([(-0.3, 1), (0.15, 0.95), (0.4, 0.55), (0.5, 0)]), 6), np.diag((0.9, 1, 1.1))), False),
        (_ball((0, 0.42, 0.1), (0.16, 0.28, 0.55)), True),
    ],
    "frill": _frill,
    "comb": lambda: [
        (_ball((0, y / 2, z), (0.09, y / 2 + 0.1, 0.2)), k % 2 == 1)
        for k, (y, z) in enumerate(((0.5, -0.5), (0.8, -0.25), (0.95, 0), (0.85, 0.27), (0.6, 0.52)))
    ],
    "lump": lambda: [(_ball(0, (1, 0.8, 1.1)), False), (_ball((0.1, 0.72, 0.1), (0.22, 0.12, 0.22)), True)],
    "warts": lambda: [(_ball(r - (0, 0.2 * r @ r, 0), 0.2 + 0.2 * c), c < 0.3) for r, c in _scatter(12, 1.3)],
    "barnacles": lambda: [
        piece
        for r, c in _scatter(7, 1.1)
        for piece in (
            (
                _moved(
                    lathe(np.array([(-1, 1.3), (0.8, 0.7), (1, 0.5), (0.7, 0.4)]), 7), np.eye(3) * (0.25 + 0.2 * c), r
                ),
                False,
            ),
            (_ball(r + (0, 0.17 + 0.14 * c, 0), 0.11 + 0.09 * c), True),
        )
    ],
    "skin tag": lambda: _tipped((0, -0.1, 0, 0.2), (0, 0.35, 0, 0.08), (0, 0.72, 0.15, 0.2), tip=0.23),
    "wattle": lambda: (
        [(_ball((x, 0.55, 0), (0.13, 0.5, 0.33)), True) for x in (-0.1, 0.1)] + [(_ball(0, (0.22, 0.3, 0.25)), False)]
    ),
    "barbel": lambda: _tipped(
        (0, -0.05, 0, 0.06), (0, 0.5, -0.1, 0.04), (0, 0.7, 0.4, 0.025), (0, 1, 0.6, 0.012), tip=0.018
    ),
    "frond": lambda: _frond(6, 0.075, 0.03),
    "moss": lambda: [
        (_blade(r - (0, 0.2, 0), (0.6 * r[0], 0.6 + 0.5 * c, 0.6 * r[2]), 0.16, r + 0.01), c > 0.5)
        for r, c in _scatter(30, 1.0)
    ],
    "pointed ear": lambda: _ear([(0, -0.1, 0, 0.2), (0, 0.3, 0, 0.36), (0, 0.7, 0, 0.18), (0, 1, 0, 0.01)]),
    "round ear": lambda: _ear([(0, -0.1, 0, 0.15), (0, 0.3, 0, 0.5), (0, 0.75, 0, 0.48), (0, 0.95, 0, 0.16)]),
    "floppy ear": lambda: _ear(
        [(0, -0.1, 0, 0.1), (0.05, 0.45, 0, 0.17), (0.5, 0.55, 0, 0.24), (0.75, 0, 0, 0.22), (0.75, -0.25, 0, 0.05)]
    ),
}


@cache
def detail_shape(form: Form, accents: bool) -> tuple[Surface, Array, float]:
    """A detail's main surface or its accents, with the shade at each vertex and the gloss."""
    pieces = [surface for surface, accent in SHAPES[form]() if accent == accents]
    firsts = np.cumsum([0] + [len(piece.points) for piece in pieces])
    points, normals = (np.concatenate([piece[k] for piece in pieces]) for k in (0, 1))
    triangles = np.concatenate([piece.triangles + first for piece, first in zip(pieces, firsts, strict=False)])
    shade = 0.8 + 0.25 * np.clip(points[:, 1] / max(points[:, 1].max(), 1e-9), 0, 1)
    return Surface(points, normals, triangles), shade, 0.55 if form in GLOSSY_FORMS else 0.25
