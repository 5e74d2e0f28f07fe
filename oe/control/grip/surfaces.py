"""The nearest surface to a point: ground of any steepness, a convex solid, a trunk or a bough."""

import math
from typing import NamedTuple

from oe.control.ground import HeightGrid, ground_height
from oe.core.arrays import Table
from oe.core.compiler import kernel
from oe.core.vectors import UP, ZERO, Row, Vec, clamp, cross, dot, minus, norm, of, plus, scaled, unit

MOST_CELLS = 3  # The ground is searched this many cells to each side, at most.
PROJECTIONS = 3  # onto a solid's faces, which is enough to find a corner


class Surroundings(NamedTuple):
    ground: HeightGrid
    skin: float  # The ground's collision margin, by which a steep face stands out from where it is drawn, in metres.
    solids: Table  # as the obstacles table
    wood: Table  # of the landscape's WOOD
    sight: float  # metres. Ground that is farther off may be missed.


class Nearest(NamedTuple):
    distance: float  # negative inside
    normal: Vec
    grain: Vec  # On wood, the way that it runs. Otherwise zero.


@kernel
def nearest_surface(around: Surroundings, point: Vec) -> Nearest:
    """Boughs are left out, since a climber passes between them."""
    best = _on_ground(around, point)
    for solid in around.solids:
        if norm(minus(point, of(solid.centre))) - solid.radius < best.distance:
            found = _on_solid(solid, point)
            if found.distance < best.distance:
                best = found
    for piece in around.wood:
        if not piece.bough:
            found = _on_wood(piece, point)
            if found.distance < best.distance:
                best = found
    return best


@kernel
def nearest_bough(around: Surroundings, point: Vec, thinnest: float) -> Nearest:
    """Among those with a radius of at least `thinnest`. With none, its distance is infinite."""
    best = Nearest(math.inf, UP, ZERO)
    for piece in around.wood:
        if piece.bough and piece.radii[0] + piece.radii[1] > 2 * thinnest:
            found = _on_wood(piece, point)
            if found.distance < best.distance:
                best = found
    return best


@kernel
def smooth_normal(around: Surroundings, point: Vec, right: Vec, ahead: Vec, span: float) -> Vec:
    """The way in which the distance grows, measured `span` to each side. It turns gradually at a corner."""
    total = ZERO
    for way in (right, ahead, cross(right, ahead)):
        farther = nearest_surface(around, plus(point, way, span)).distance
        total = plus(total, way, farther - nearest_surface(around, plus(point, way, -span)).distance)
    return unit(total)


@kernel
def _on_wood(piece: Row, point: Vec) -> Nearest:
    start, along = of(piece.ends[0]), minus(of(piece.ends[1]), of(piece.ends[0]))
    share = clamp(dot(minus(point, start), along) / (dot(along, along) + 1e-30), 0.0, 1.0)
    out = minus(point, plus(start, along, share))
    return Nearest(norm(out) - piece.radii[0] - share * (piece.radii[1] - piece.radii[0]), unit(out), unit(along))


@kernel
def _on_solid(solid: Row, point: Vec) -> Nearest:
    start = minus(point, of(solid.centre))
    moved = start
    for projection in range(PROJECTIONS):
        height, normal = -math.inf, UP
        for face in solid.faces[: solid.face_count]:
            if dot(of(face), moved) - face[3] > height:
                height, normal = dot(of(face), moved) - face[3], of(face)
        if height <= 0 and not projection:
            return Nearest(height, normal, ZERO)
        moved = plus(moved, normal, -max(height, 0.0))
    return Nearest(norm(minus(start, moved)), unit(minus(start, moved)), ZERO)


@kernel
def _on_ground(around: Surroundings, point: Vec) -> Nearest:
    ground, cell = around.ground, around.ground.cell
    above = point[2] - ground_height(ground, point[0], point[1])
    best, normal = math.fabs(above) + 1e-9, UP
    within, middle = min(best, around.sight, MOST_CELLS * cell) / cell, (len(ground.heights) - 1) / 2
    u, v = (point[0] - ground.x) / cell + middle, (point[1] - ground.y) / cell + middle
    if not math.isfinite(u + v + within):
        return Nearest(math.inf, UP, ZERO)
    for i in range(math.floor(u - within), math.floor(u + within) + 1):
        for j in range(math.floor(v - within), math.floor(v + within) + 1):
            east, north = _node(ground, i + 1, j), _node(ground, i, j + 1)
            for a, b, c in ((_node(ground, i, j), east, north), (_node(ground, i + 1, j + 1), north, east)):
                face = unit(cross(minus(b, a), minus(c, a)))
                if math.fabs(dot(face, minus(point, a))) < best:
                    out = minus(point, _on_triangle(a, b, c, face, point))
                    if norm(out) < best:
                        best = norm(out)
                        normal = scaled(out, math.copysign(1 / best, above)) if best > 1e-9 else face
    return Nearest(math.copysign(best, above) - around.skin * (1 - normal[2]), normal, ZERO)


@kernel
def _node(ground: HeightGrid, i: int, j: int) -> Vec:
    last = len(ground.heights) - 1
    height = ground.heights[min(max(i, 0), last), min(max(j, 0), last)]
    return (ground.x + (i - last / 2) * ground.cell, ground.y + (j - last / 2) * ground.cell, height)


@kernel
def _on_triangle(a: Vec, b: Vec, c: Vec, face: Vec, point: Vec) -> Vec:
    """The nearest point of a triangle whose corners go anticlockwise round `face`."""
    best, least = plus(point, face, -dot(face, minus(point, a))), math.inf
    for start, end in ((a, b), (b, c), (c, a)):
        edge, offset = minus(end, start), minus(point, start)
        if dot(cross(edge, offset), face) < 0:
            on_edge = plus(start, edge, clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0))
            if norm(minus(point, on_edge)) < least:
                best, least = on_edge, norm(minus(point, on_edge))
    return best
