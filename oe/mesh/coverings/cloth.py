"""Hair and cloth in motion. They follow the body and push nothing, unless a player pulls on them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts import Drape
from oe.body.components import CONES
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import lengths
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY
from oe.mesh.coverings.ellipsoids import fit_ellipsoids
from oe.mesh.coverings.tailoring import ClothPiece

STEP, MOST_STEPS = 0.11, 4  # in sqrt(length / g), and for one frame
TERMINAL_SPEED = 1.3  # Of cloth falling in Earth's air, in sqrt(g length).
SOAKED_WEIGHT, SOAKED_DRAG = 0.12, 12.0  # in water, against Earth's air
CLEARANCE = 1.06  # The ellipsoids are this much larger than the flesh,
SHEET_CLEARANCE = 1.16  # and this much more under a cape, which must clear wraps and not cut corners.
NEAR = 1.35  # in an ellipsoid's radii
SQUARES = ((0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2))
SETTLING_STEPS, FRICTION, RECOIL = 30, 0.6, 0.85


class Weather(NamedTuple):
    gravity: float = EARTH_GRAVITY
    air: float = EARTH_AIR  # its density
    wind: tuple[float, float, float] = (0.0, 0.0, 0.0)
    water_level: float = -math.inf
    ground: Callable[[Array, Array], Array] | None = None  # heights, from X and Y


class _Pairs(NamedTuple):
    """Candidate collisions, each of a particle and an ellipsoid near it."""

    particles: Array
    centres: Array
    inverses: Array

    def only(self, kept: Array) -> "_Pairs":
        return _Pairs(*(column[kept] for column in self))


class Cloth:
    """A particle simulation of one creature's hair and cloth, in the same frame as the bones' motions."""

    def __init__(self, pieces: Sequence[ClothPiece], world: World) -> None:
        self.pieces, sizes = pieces, [piece.bones.size for piece in pieces]
        self.grids = [
            np.arange(n).reshape(p.bones.shape) + first
            for p, n, first in zip(pieces, sizes, np.cumsum(sizes) - sizes, strict=True)
        ]
        self._cut_points = np.vstack([piece.points.reshape(-1, 3) for piece in pieces])
        self.bones = np.concatenate([piece.bones.ravel() for piece in pieces])
        self._max_distances = np.concatenate([piece.max_distances.ravel() for piece in pieces])
        self._rows = [
            self._links([(g[k], g[k - 1]) for g in self.grids if k < len(g)])
            for k in range(1, max(map(len, self.grids)))
        ]
        sheets = [
            np.c_[g, g[:, :1]] if p.closed else g for p, g in zip(pieces, self.grids, strict=True) if not p.thickness
        ]
        self._across = [self._links([(g[1:, k + 1 :: 2], g[1:, k:-1:2]) for g in sheets]) for k in (0, 1) if sheets]
        self.reaches = np.zeros(len(self._cut_points))
        self.roots = np.concatenate([np.tile(g[0], len(g)) for g in self.grids])
        for lower, upper, spans in self._rows:
            self.reaches[lower] = self.reaches[upper] + spans[:, 0]
        self._stiffnesses = np.concatenate([_stiffnesses(piece) for piece in pieces])[:, None]
        sheet = [isinstance(piece.part, Drape) and not piece.thickness for piece in pieces]
        self._clearances = np.where(np.repeat(sheet, sizes), SHEET_CLEARANCE, 1.0)
        self._length = float(self.reaches.max())
        self._gusts = np.exp(1j * ((0.3 * self.roots - 7 * self.reaches / self._length)[:, None] + (0, 2, 4)))
        self._loose = np.flatnonzero(self._max_distances > 0)

        body = fit_ellipsoids(world[CONES])
        radii = np.linalg.norm(body.axes, axis=1)
        gaps = np.linalg.norm(body.centres[:, None] - self._cut_points[self.roots], axis=2) - radii.max(1)[:, None]
        near = (gaps < 1.3 * self.reaches).any(1) & (radii.min(1) > 0.08 * radii.min(1).max())
        self._body = body._replace(axes=body.axes * CLEARANCE).only(near)
        self._carriers = world[CONES]["bone"][self._body.cones]
        self.points, self._speeds, self._time = self._cut_points.copy(), np.zeros_like(self._cut_points), 0.0
        self._rest_points = self._cut_points
        self._before: tuple[Array, Array] | None = None
        self._sag: Array | None = None
        self.held: tuple[int, Array] | None = None  # A particle, and where it is being pulled to.

    def tie_of(self, particle: int) -> tuple[int, Array, float]:
        """The bone that a pull on a particle reaches, where, and how much slack there is on the way."""
        tied = particle if np.isfinite(self._max_distances[particle]) else self.roots[particle]
        slack = float(min(self._max_distances[particle], self.reaches[particle]))
        return int(self.bones[tied]), self._rest_points[tied], slack

    def reset(self) -> None:
        """Hang the cloth afresh at the next `advance`. Call this when the body teleports."""
        self._before = None

    def start_from(self, other: "Cloth") -> None:
        """Start from the way that `other` hangs, which saves most of the settling."""
        self._sag = other.points - other._rest_points if other._cut_points.shape == self._cut_points.shape else None

    def _settle(self, rotations: Array, shifts: Array) -> None:
        """Let the cloth come to rest on a motionless body."""
        sag, self._sag = self._sag, None
        self._rest_points, self._before = self._skinned(rotations, shifts), (rotations, shifts)
        self._speeds[:], self.points = 0, self._rest_points if sag is None else self._rest_points + sag
        for _ in range(SETTLING_STEPS if sag is None else 2):
            self._step(rotations, shifts, 2 * STEP * math.sqrt(self._length / EARTH_GRAVITY), Weather())
            self._speeds *= 0.65

    def advance(self, rotations: Array, shifts: Array, seconds: float, weather: Weather) -> None:
        """Simulate `seconds`, at the end of which the bones have these rotations and shifts."""
        if self._before is None:
            self._settle(rotations, shifts)
        elif seconds > 0:
            steps = min(math.ceil(seconds / (STEP * math.sqrt(self._length / EARTH_GRAVITY))), MOST_STEPS)
            for share in np.arange(1, steps + 1) / steps:
                turned, moved = (
                    was + (now - was) * share for was, now in zip(self._before, (rotations, shifts), strict=True)
                )
                self._step(turned, moved, seconds / steps, weather)
            self._before = rotations, shifts

    def _links(self, pairs: list[tuple[Array, Array]]) -> tuple[Array, Array, Array]:
        first, second = (np.concatenate([pair[k].ravel() for pair in pairs]) for k in (0, 1))
        return first, second, lengths(self._cut_points[first] - self._cut_points[second]) + 1e-12

    def _skinned(self, rotations: Array, shifts: Array) -> Array:
        points: Array = np.einsum("nij,nj->ni", rotations.take(self.bones, 0), self._cut_points)
        return points + shifts.take(self.bones, 0)

    def _step(self, rotations: Array, shifts: Array, dt: float, weather: Weather) -> None:
        before = self.points
        rest_points = self._skinned(rotations, shifts)
        frequency = math.sqrt(EARTH_GRAVITY / self._length)
        self._time += dt * frequency
        wet = before[:, 2:] < weather.water_level
        flow = np.array(weather.wind) * ~wet - self._speeds
        airspeed = lengths(flow)
        speed = airspeed / (TERMINAL_SPEED * frequency * self._length)
        flow += 0.22 * (self._gusts * np.exp(5j * self._time)).imag * airspeed
        drag = np.where(wet, SOAKED_DRAG, weather.air / EARTH_AIR) * (0.3 + speed) * frequency / TERMINAL_SPEED * dt
        pull = flow * drag / (1 + drag)
        pull[:, 2:] -= weather.gravity * np.where(wet, SOAKED_WEIGHT, 1) * dt / (1 + drag)
        points = before + (self._speeds + pull) * dt
        stiffness = self._stiffnesses * (frequency * dt) ** 2
        points += (rest_points - points) * stiffness / (1 + stiffness)
        if self.held:
            held = self.held[0]
            line = np.flatnonzero((self.roots == self.roots[held]) & (self.reaches <= self.reaches[held]))
            share = (self.reaches[line] / (self.reaches[self.held[0]] + 1e-12))[:, None]
            points[line] = rest_points[self.roots[line]] + (self.held[1] - rest_points[self.roots[line]]) * share

        for first, second, spans in self._across:
            firsts, seconds = points.take(first, 0), points.take(second, 0)
            gaps = firsts - seconds
            excess = gaps * np.maximum(1 - spans / (lengths(gaps) + 1e-30), 0) / 2
            points[first], points[second] = firsts - excess, seconds + excess
        strayed = points - rest_points
        points = rest_points + strayed * np.minimum(self._max_distances[:, None] / (lengths(strayed) + 1e-30), 1)
        recoil = self._follow_roots(points)
        if weather.ground:
            points[:, 2] = np.maximum(points[:, 2], weather.ground(points[:, 0], points[:, 1]) + 0.01 * self._length)
        free, body = points.copy(), self._body.moved(rotations[self._carriers], shifts[self._carriers])
        inverse = np.linalg.inv(body.axes)
        _keep_out(points, self._near(points, self._loose, body.centres, inverse))
        slid, pressed = points - before - (rest_points - self._rest_points), lengths(points - free)
        points -= slid * np.minimum(FRICTION * pressed / (lengths(slid) + 1e-30), 0.5)
        _keep_out(points, self._near(points, np.flatnonzero(pressed), body.centres, inverse))
        self.points, self._speeds, self._rest_points = points, (points - before + RECOIL * recoil) / dt, rest_points

    def _follow_roots(self, points: Array) -> Array:
        """Keep each particle within reach of the one above it. Returns the corrections, to apply as recoil."""
        recoil = np.zeros_like(points)
        for lower, upper, spans in self._rows:
            lowers = points.take(lower, 0)
            gaps = lowers - points.take(upper, 0)
            limits = np.where(np.isinf(self._max_distances[lower, None]), 1, 1.3) * spans
            recoil[upper] = excess = gaps * np.maximum(1 - limits / (lengths(gaps) + 1e-30), 0)
            points[lower] = lowers - excess
        return recoil

    def _near(self, points: Array, rows: Array, middles: Array, inverse: Array) -> _Pairs:
        # Each ellipsoid's equation is a sum of ten terms, so all pairs take one product.
        forms, centres, own = inverse.transpose(0, 2, 1) @ inverse, middles - points[0], points[rows] - points[0]
        pulls = (forms @ centres[..., None])[..., 0]
        terms = np.column_stack([forms[:, *SQUARES] * (1, 1, 1, 2, 2, 2), -2 * pulls, (pulls * centres).sum(1)])
        values = np.column_stack([own[:, SQUARES[0]] * own[:, SQUARES[1]], own, np.ones(len(own))])
        solids, which = np.divmod(np.flatnonzero(terms @ values.T < NEAR**2), max(len(rows), 1))
        return _Pairs(rows[which], middles[solids], inverse[solids] / self._clearances[rows[which], None, None])


def _keep_out(points: Array, near: _Pairs) -> None:
    """Push particles out of the ellipsoids, out of all at once so that none goes from one into the next."""
    for _ in range(5):
        local = np.einsum("nij,nj->ni", near.inverses, points.take(near.particles, 0) - near.centres)
        sizes = lengths(local) + 1e-9
        inside = np.flatnonzero(sizes < 0.99)
        if not len(inside):
            return
        normals = np.einsum("nji,nj->ni", near.inverses[inside], local[inside] / sizes[inside])
        rows = near.particles[inside]
        pushes = normals * (1 - sizes[inside]) / (lengths(normals) ** 2 + 1e-30)
        total = np.column_stack([np.bincount(rows, way, len(points)) for way in pushes.T])
        deepest = np.zeros(len(points))
        np.maximum.at(deepest, rows, lengths(pushes)[:, 0])
        points += total * (deepest[:, None] / (lengths(total) + 1e-30))
        near = near.only(deepest[near.particles] > 0)


def _stiffnesses(piece: ClothPiece) -> Array:
    """How hard each particle springs back to its cut, in g over the longest length."""
    down = np.linspace(0, 1, len(piece.bones))[:, None] + 0 * piece.bones
    stiffnesses: Array = 60 * piece.part.body**2 * (1.1 - down) ** 3 if isinstance(piece.part, Drape) else 2 + 0 * down
    return stiffnesses.ravel()
