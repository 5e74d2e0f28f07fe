"""The flower generator, and the fruits that flowers ripen into. Each has a radius of about 1."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from oe.blueprint.parameters import rgb
from oe.blueprint.parts.foliage import Bloom, Fruit
from oe.botany.shapes import PlantShape, ball, blend, lathed, merged, patch, rod, spiral_directions
from oe.geometry.frames import about_x, about_y, frame_along, smoothstep, vec

STALK_GREEN = (0.33, 0.52, 0.22)
# Heights and radii, from the stalk outwards.
FRUITS: dict[Fruit, list[tuple[float, float]]] = {
    "berry": [(0, 0), (0.1, 0.26), (0.38, 0.4), (0.66, 0.26), (0.74, 0)],
    "cherry": [(0.66, 0), (0.62, 0.2), (0.8, 0.42), (1.1, 0.44), (1.35, 0.24), (1.4, 0)],
    "apple": [(0.4, 0), (0.25, 0.35), (0.45, 0.78), (0.95, 0.92), (1.5, 0.68), (1.78, 0.3), (1.68, 0)],
    "hip": [(0, 0), (0.15, 0.25), (0.55, 0.4), (0.95, 0.24), (1.05, 0.1), (1.25, 0.24), (1.1, 0)],
    "pod": [(0, 0), (0.3, 0.2), (0.7, 0.15), (1.1, 0.23), (1.5, 0.16), (1.9, 0.22), (2.3, 0.13), (2.7, 0)],
    "capsule": [(0, 0.06), (0.15, 0.3), (0.55, 0.42), (0.9, 0.26), (0.95, 0.42), (1.02, 0)],
    "nut": [(0, 0), (0.08, 0.4), (0.42, 0.5), (0.42, 0.4), (0.85, 0.38), (1.15, 0.14), (1.25, 0)],
    "gourd": [(0, 0), (0.15, 0.28), (0.7, 0.36), (1.2, 0.5), (1.7, 0.92), (2.3, 0.85), (2.65, 0.3), (2.62, 0)],
}
UPRIGHT: tuple[Fruit, ...] = ("capsule", "seed head")  # The others hang.


@lru_cache(maxsize=64)
def flower(bloom: Bloom, fine: bool = True) -> PlantShape:
    """The mesh of a flower or a cluster. One that is not `fine` has fewer vertices, for a plant with hundreds."""
    if bloom.cluster == "single":
        return _floret(bloom, 7 if fine else 3)
    floret, count = _floret(bloom.changed(stamens=0, rings=1), 4 if fine else 3), 26 if fine else 9
    shares, size = (np.arange(count) + 0.5) / count, 1.0 if fine else 1.45
    ways = np.column_stack([np.cos(2.4 * np.arange(count)), 0 * shares, np.sin(2.4 * np.arange(count))])
    match bloom.cluster:
        case "spike":
            roots = np.outer(3.4 * shares, vec(0, 1, 0))
            ways = ways + np.outer(shares**3, vec(0, 2, 0))
            sizes = 0.5 - 0.3 * shares
        case "ball":
            ways, sizes = spiral_directions(2 * count, 2.6), np.full(2 * count, 0.27)
            roots = vec(0, 0.7, 0) + 0.75 * ways
        case "umbel":
            roots, sizes = spiral_directions(count, 0.8) * (1.3, 0.6, 1.3) + (0, 0.6, 0), np.full(count, 0.22)
            ways = roots * (0.4, 1, 0.4)
        case _:
            shares, sizes = shares[::4], np.full(count, 0.62 / size)[::4]
            roots = np.column_stack([0.25 * (-1) ** np.arange(len(shares)), 3 * np.sin(1.7 * shares), 2 * shares**2])
            ways = np.tile((0, -1, 0.5), (len(shares), 1))
    if bloom.cluster == "hanging":
        spine = np.vstack([np.zeros(3), roots * (0, 1, 1)])
        rods = [rod(a, b, 0.04, STALK_GREEN) for a, b in pairwise(spine)]
    elif bloom.cluster == "spike":
        rods = [rod(np.zeros(3), roots[-1], 0.06, STALK_GREEN)]
    else:
        rods = [rod(np.zeros(3), root, 0.012, STALK_GREEN) for root in roots[::3]]
    florets = (
        floret.moved(frame_along(way, vec(1, 0.1, 0)) * s * size, root)
        for root, way, s in zip(roots, ways, sizes, strict=True)
    )
    return merged([*rods, *florets])


def _floret(bloom: Bloom, rows: int) -> PlantShape:
    along, across, shapes = np.sin(np.linspace(0, np.pi / 2, rows + 1)) ** 1.3, np.array((-1, 0, 1)), []
    shading = np.array((0.92, 1.04, 0.92))[:, None]
    colours = blend(rgb(bloom.throat), rgb(bloom.tint), smoothstep(0.05, 0.6, along))[:, None] * shading
    outline = np.sin(np.pi * (0.04 + 0.93 * along ** (1.7 - bloom.point))) ** (0.45 + 0.8 * bloom.point)
    for ring in range(bloom.rings):
        inner = ring / bloom.rings
        angles = bloom.opening * (1 - 0.75 * inner) + bloom.curl * (along[1:] ** 2 - 0.3) * (1 - inner)
        out, up = (np.r_[0, np.cumsum(np.diff(along) * part(angles))] * (1 - 0.35 * inner) for part in (np.sin, np.cos))
        out = out * (1 - 0.6 * bloom.eye) + 0.8 * bloom.eye * (1 - 0.5 * inner) + 0.03
        halves = np.minimum(0.5 * bloom.breadth * outline / np.maximum(out, 0.12), 1.3)
        if bloom.fused:
            halves = np.pi / bloom.petals * (1 - 0.9 * bloom.point * along**12)
        turns = halves[:, None] * across
        lifted = up[:, None] + 0.05 * bloom.breadth * outline[:, None] * across * (not bloom.fused) + 0.05 * ring
        petal_points = np.dstack([out[:, None] * np.sin(turns), lifted, -out[:, None] * np.cos(turns)])
        petal = patch(petal_points, colours * (1 - 0.12 * inner))
        for k in range(bloom.petals):
            lip = bloom.lip * (k == 0) * (ring == 0)
            own = petal._replace(colours=blend(petal.colours, rgb(bloom.throat), min(2 * lip, 1)))
            around = about_y(2 * np.pi * (k + ring / 2) / bloom.petals)
            shapes.append(own.moved(around @ about_x(0.5 * lip) * (1 + 0.5 * lip)))
    if bloom.eye:
        shapes.append(ball((0, 0.06, 0), np.array((1, 0.45, 1)) * bloom.eye, rgb(bloom.heart), 10 if rows > 4 else 4))
    if bloom.stamens and rows > 4:
        for way in spiral_directions(bloom.stamens, min(0.6 * bloom.opening, 0.7)):
            shapes.append(rod(np.zeros(3), 0.75 * way, 0.012, rgb(bloom.throat)))
            shapes.append(ball(0.75 * way, 0.05, rgb(bloom.heart), 4))
    return merged(shapes)


@lru_cache(maxsize=32)
def fruit(kind: Fruit, peel: str) -> PlantShape:
    tint, stalk = np.array(rgb(peel)), (0.36, 0.3, 0.16)
    if kind == "grapes":
        shares = np.linspace(0, 1, 14)
        spiral = np.column_stack([np.cos(33 * shares), 0 * shares, np.sin(33 * shares)])
        places = spiral * 0.5 * (1.05 - shares[:, None])
        return merged(
            ball(place + (0, 0.4 + 1.7 * share, 0), 0.3, tint * (0.8 + share * 7 % 0.4), 5)
            for place, share in zip(places, shares, strict=True)
        )
    if kind == "seed head":
        tuft = lathed([(0.1, 0.01), (0.72, 0.012), (0.85, 0.15)], 3, tint)
        tufts = (tuft.moved(frame_along(way, vec(1, 0.1, 0)), (0, 0.2, 0)) for way in spiral_directions(44, 2.7))
        return merged([ball((0, 0.2, 0), 0.16, stalk), *tufts])
    if kind == "cone":
        girths = np.sin(np.linspace(0.5, 2.9, 7)) * 0.55
        rows = [row for k, girth in enumerate(girths) for row in ((0.27 * k, 0.5 * girth), (0.27 * k + 0.3, girth))]
        return lathed([*rows, (2.0, 0)], 7, tint * np.array([0.5, 1.15] * 7 + [1])[:, None])
    rows = FRUITS[kind]
    body = lathed(rows, 8, tint * np.linspace(0.8, 1.15, len(rows))[:, None])
    return merged([body, rod(np.zeros(3), vec(0, rows[0][0] + 0.05, 0), 0.035, stalk)])
