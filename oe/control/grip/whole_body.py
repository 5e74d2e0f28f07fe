"""Rates for all of a body's joints at once, by weighted least squares within the joints' stops.

The unknowns are the trunk's velocity and spin, and each axis's rate. Only the rates go to motors: the trunk moves
because the limbs that hold on are asked to keep still. Limbs that are solved together do not fight each other.
"""

import math
from typing import NamedTuple

import numpy as np

from oe.control.components import FASTEST_JOINT
from oe.control.mover import Mover
from oe.control.walk.reach import STOPPING
from oe.core.arrays import Array, Table
from oe.core.compiler import kernel
from oe.core.transforms import on_heading, position
from oe.core.vectors import ZERO, Vec, clamp, cross, dot, minus, of, scaled, store

TRUNK = 6  # unknowns
TRUNK_DAMPING, STOP_WEIGHT = 1e-3, 1e5  # squared weights
PASSES = 4  # Each holds the axes that the one before took past a stop.


class Problem(NamedTuple):
    matrix: Array  # of the normal equations, of which only the lower half is used
    values: Array
    link_axes: Array  # For each of the creature's links: its first axis, and how many it has.
    columns: Array  # The unknowns that move the chosen point,
    moves: Array  # how fast each moves it, in lengths a second,
    turns: Array  # and how fast each turns it.
    length: float  # metres


@kernel
def new_problem(mover: Mover, axes: Table, length: float) -> Problem:
    build = mover.build
    count, link_axes = TRUNK + build.axis_count, np.zeros((build.link_count, 2), np.int64)
    for row in range(build.first_axis + build.axis_count - 1, build.first_axis - 1, -1):
        link_axes[axes[row].link - build.first_link, 0] = row
        link_axes[axes[row].link - build.first_link, 1] += 1
    matrix, columns = np.zeros((count, count)), np.zeros(count, np.int64)
    for k in range(TRUNK):
        matrix[k, k] = TRUNK_DAMPING
    return Problem(matrix, np.zeros(count), link_axes, columns, np.zeros((count, 3)), np.zeros((count, 3)), length)


@kernel
def choose_point(problem: Problem, mover: Mover, links: Table, axes: Table, link: int, point: Vec) -> int:
    """Work out the Jacobian of a point on a link, for the tasks that follow. Returns how many unknowns move it."""
    build, per_length = mover.build, 1 / problem.length
    arm = scaled(minus(point, position(links[build.trunk])), per_length)
    for k, way in enumerate(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))):
        _set_column(problem, k, k, way, ZERO)
        _set_column(problem, 3 + k, 3 + k, cross(way, arm), way)
    count, outer, inner = TRUNK, link + 0, build.trunk + 0
    while outer != inner:  # Up from both ends, until they meet. A joint above the trunk turns the link backwards.
        jointed, sign = max(outer, inner), 1.0 if outer > inner else -1.0
        first = problem.link_axes[jointed - build.first_link, 0]
        for row in range(first, first + problem.link_axes[jointed - build.first_link, 1]):
            way, arm = scaled(of(axes[row].direction), sign), scaled(minus(point, of(axes[row].pivot)), per_length)
            _set_column(problem, count, TRUNK + row - build.first_axis, cross(way, arm), way)
            count += 1
        if outer > inner:
            outer = links[outer].parent
        else:
            inner = links[inner].parent
    return count


@kernel
def _set_column(problem: Problem, place: int, unknown: int, move: Vec, turn: Vec) -> None:
    problem.columns[place] = unknown
    store(problem.moves[place], move)
    store(problem.turns[place], turn)


@kernel
def ask_speed(problem: Problem, count: int, way: Vec, speed: float, weight: float) -> None:
    """Ask the chosen point for a speed along one direction."""
    _add_task(problem, count, problem.moves, way, speed / problem.length, weight)


@kernel
def ask_velocity(problem: Problem, count: int, velocity: Vec, weight: float) -> None:
    for way in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)):
        ask_speed(problem, count, way, dot(way, velocity), weight)


@kernel
def ask_spin(problem: Problem, count: int, spin: Vec, weight: float) -> None:
    """Ask the chosen link for an angular velocity."""
    for way in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)):
        ask_spin_about(problem, count, way, spin, weight)


@kernel
def ask_spin_about(problem: Problem, count: int, way: Vec, spin: Vec, weight: float) -> None:
    """Ask for only the part of an angular velocity that is about one direction."""
    _add_task(problem, count, problem.turns, way, dot(way, spin), weight)


@kernel
def ask_rate(problem: Problem, axis: int, rate: float, weight: float) -> None:
    """`axis` is counted from the creature's first."""
    problem.matrix[TRUNK + axis, TRUNK + axis] += weight**2
    problem.values[TRUNK + axis] += weight**2 * rate


@kernel
def ask_trunk_to_stay(problem: Problem) -> None:
    for k in range(TRUNK):
        problem.matrix[k, k] += STOP_WEIGHT


@kernel
def ask_centre(
    problem: Problem, mover: Mover, links: Table, axes: Table, velocity: Vec, across: float, along: float
) -> None:
    """Ask the centre of mass for the level part of a velocity, with one weight across the body and one along it."""
    build, total = mover.build, np.zeros((len(problem.values), 3))
    for row in range(build.first_link, build.first_link + build.link_count):
        for k in range(choose_point(problem, mover, links, axes, row, position(links[row]))):
            for axis in range(2):
                total[problem.columns[k], axis] += problem.moves[k, axis] * links[row].mass / build.mass
    for k in range(len(total)):
        _set_column(problem, k, k, of(total[k]), ZERO)
    right, ahead = on_heading(mover.now.heading, 1.0, 0.0), on_heading(mover.now.heading, 0.0, 1.0)
    ask_speed(problem, len(total), right, dot(right, velocity), across)
    ask_speed(problem, len(total), ahead, dot(ahead, velocity), along)


@kernel
def _add_task(problem: Problem, count: int, jacobian: Array, way: Vec, wanted: float, weight: float) -> None:
    for a in range(count):
        row, effect = problem.columns[a], dot(of(jacobian[a]), way) * weight**2
        problem.values[row] += effect * wanted
        for b in range(count):
            if problem.columns[b] <= row:
                problem.matrix[row, problem.columns[b]] += effect * dot(of(jacobian[b]), way)


@kernel
def solve_rates(problem: Problem, mover: Mover, axes: Table, habits: Table, tempo: float, dt: float) -> Array:
    """The rate of each of the creature's axes."""
    first, answer = mover.build.first_axis, problem.values
    for _ in range(PASSES):
        answer, stopped = _solved(problem.matrix.copy(), problem.values.copy()), False
        for k in range(mover.build.axis_count):
            axis, habit, rate = axes[first + k], habits[first + k], answer[TRUNK + k]
            fastest, closing = FASTEST_JOINT * tempo * axis.quickness, min(STOPPING / dt, FASTEST_JOINT * tempo)
            allowed = clamp(rate, closing * (habit.low - axis.angle), closing * (habit.high - axis.angle))
            allowed = clamp(allowed, -fastest, fastest)
            if math.fabs(allowed - rate) > 0.01 * tempo and problem.matrix[TRUNK + k, TRUNK + k] < STOP_WEIGHT:
                ask_rate(problem, k, allowed, math.sqrt(STOP_WEIGHT))
                stopped = True
        if not stopped:
            break
    return answer[TRUNK:]


@kernel
def _solved(matrix: Array, values: Array) -> Array:
    """By Cholesky's method, in place."""
    for i in range(len(values)):
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = total / matrix[j, j] if j < i else math.sqrt(max(total, 1e-12))
        for k in range(i):
            values[i] -= matrix[i, k] * values[k]
        values[i] /= matrix[i, i]
    for i in range(len(values) - 1, -1, -1):
        for k in range(i + 1, len(values)):
            values[i] -= matrix[k, i] * values[k]
        values[i] /= matrix[i, i]
    return values
