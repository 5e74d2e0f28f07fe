"""How a walker feels the solids that lie on the ground."""

import math

from oe.control.components import MOST_FACES
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.compiler import kernel, system
from oe.core.vectors import Row, Vec, cross, dot, minus, norm, of, scaled, store

FLATNESS = 1e-4  # A corner this near a plane, as a share of the solid's radius, lies in it.
STEEPEST_RAMP = 0.8  # The cosine of the steepest face by which it will climb a solid that is too tall to step onto.


@system
def find_faces(obstacles: Table, solids: Table) -> None:
    """Describe each convex solid by its planes. A plane through three corners is a face if none is outside it."""
    for row, solid in enumerate(solids):
        obstacle, count = obstacles[row], 1
        store(obstacle.centre, of(solid.centre))
        obstacle.radius, obstacle.top, obstacle.face_count = solid.radius, -math.inf, 0
        obstacle.bottom, obstacle.girth = math.inf, 0.0
        while count < len(solid.points) and _corner(solid, count) != _corner(solid, 0):  # They repeat to fill the row.
            count += 1
        for a in range(count):
            x, y, z = _corner(solid, a)
            obstacle.top = max(obstacle.top, solid.centre[2] + z)
            obstacle.bottom = min(obstacle.bottom, solid.centre[2] + z)
            obstacle.girth = max(obstacle.girth, math.hypot(x, y))
            for b in range(a):
                for c in range(b):
                    _try_face(obstacle, solid, count, _corner(solid, a), _corner(solid, b), _corner(solid, c))


@kernel
def _corner(solid: Row, number: int) -> Vec:
    return (solid.points[number, 0] + 0.0, solid.points[number, 1] + 0.0, solid.points[number, 2] + 0.0)


@kernel
def _try_face(obstacle: Row, solid: Row, count: int, a: Vec, b: Vec, c: Vec) -> None:
    normal, slack = cross(minus(b, a), minus(c, a)), FLATNESS * solid.radius
    if norm(normal) < slack * solid.radius or obstacle.face_count == MOST_FACES:
        return
    normal, above, below = scaled(normal, 1 / norm(normal)), False, False
    for k in range(count):
        height = dot(minus(_corner(solid, k), a), normal)
        above, below = above or height > slack, below or height < -slack
        if above and below:
            return
    normal = scaled(normal, -1.0 if above else 1.0)
    for k in range(obstacle.face_count):
        if dot(of(obstacle.faces[k]), normal) > 1 - FLATNESS:
            return
    store(obstacle.faces[obstacle.face_count], normal)
    obstacle.faces[obstacle.face_count, 3] = dot(normal, a)
    obstacle.face_count += 1


@kernel
def rock_top(mover: Mover, obstacles: Table, x: float, y: float, margin: float, ceiling: float) -> float:
    """The highest rock within `margin` of a point, or minus infinity. One that rises past `ceiling` is a wall."""
    highest = -math.inf
    for row in range(mover.build.first_obstacle, mover.build.first_obstacle + mover.now.obstacle_count):
        obstacle = obstacles[row]
        east, north = x - obstacle.centre[0], y - obstacle.centre[1]
        if east * east + north * north > (obstacle.radius + margin) ** 2:
            continue
        top, bottom, flatness = math.inf, -math.inf, 1.0
        for k in range(obstacle.face_count):
            a, b, upward = of(obstacle.faces[k])
            room = obstacle.faces[k, 3] + margin * math.sqrt(a * a + b * b) - a * east - b * north
            if upward < 0:
                bottom = max(bottom, room / upward)
            elif room / (upward + 1e-9) < top:
                top, flatness = room / (upward + 1e-9), upward
        height = min(obstacle.centre[2] + top, obstacle.top)
        if bottom < top and (obstacle.top < ceiling or (height < ceiling and flatness > STEEPEST_RAMP)):
            highest = max(highest, height)
    return highest
