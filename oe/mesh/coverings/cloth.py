"""Hair and cloth in motion. They follow the body and push nothing, unless a player pulls on them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts import Drape
from oe.body.components import CONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import crosses, lengths, rigid_motions, unit
from oe.geometry.mesh import BONES_PER_VERTEX
from oe.habitat.conditions import EARTH_AIR, EARTH_GRAVITY
from oe.mesh.coverings.cloth_colliders import enclosing_ellipsoids, find_contacts, inflations, keep_out, squared_sizes
from oe.mesh.coverings.ellipsoids import Ellipsoids
from oe.mesh.coverings.tailoring import CAPE_COLUMNS, ClothPiece, nearest_rows

STEP, MOST_STEPS = 0.11, 4  # in sqrt(length / g), and for one frame
TERMINAL_SPEED = 1.3  # Of cloth falling in Earth's air, in sqrt(g length).
SOAKED_WEIGHT, SOAKED_DRAG = 0.12, 12.0  # in water, against Earth's air
OVER_WRAPS = 0.2  # A cape or a ribbon has this much more span than its squares need, so as to clear sleeves too.
BAGGY = 0.39  # A sleeve with less slack than this, against how far it may stray, meets no flesh but its own.
SETTLING_STEPS, FRICTION, RECOIL = 30, 0.6, 0.85


class Weather(NamedTuple):
    gravity: float = EARTH_GRAVITY
    air: float = EARTH_AIR  # its density
    wind: tuple[float, float, float] = (0.0, 0.0, 0.0)
    water_level: float = -math.inf
    ground: Callable[[Array, Array], Array] | None = None  # heights, from X and Y


class _Pose(NamedTuple):
    """Where the body carries the cloth and its colliders at one moment."""

    points: Array  # Each particle, if it were sewn to the skin.
    normals: Array  # Out from the flesh there, or zero.
    centres: Array
    inverses: Array

    def towards(self, later: "_Pose", share: float) -> "_Pose":
        return (
            later if share == 1 else _Pose(*(was + (now - was) * share for was, now in zip(self, later, strict=True)))
        )


class Cloth:
    """A particle simulation of one creature's hair and cloth, in the same frame as the bones' motions."""

    def __init__(self, pieces: Sequence[ClothPiece], world: World, skin: Table) -> None:
        """`skin` is the vertices of the drawn skin, at rest."""
        self.pieces, sizes = pieces, [piece.bones.size for piece in pieces]
        self.grids = [
            np.arange(n).reshape(p.bones.shape) + first
            for p, n, first in zip(pieces, sizes, np.cumsum(sizes) - sizes, strict=True)
        ]
        self._cut_points = np.vstack([piece.points.reshape(-1, 3) for piece in pieces])
        self.bones = np.concatenate([piece.bones.ravel() for piece in pieces])
        self._max_distances = np.concatenate([piece.max_distances.ravel() for piece in pieces])
        body = enclosing_ellipsoids(world, skin)
        self._lift_hems(body)
        self._rows = [
            self._links([(g[k], g[k - 1]) for g in self.grids if k < len(g)])
            for k in range(1, max(map(len, self.grids)))
        ]
        sheets = [
            np.c_[g, g[:, :1]] if p.closed else g for p, g in zip(pieces, self.grids, strict=True) if not p.thickness
        ]
        self._across = [self._links([(g[1:, k + 1 :: 2], g[1:, k:-1:2]) for g in sheets]) for k in (0, 1) if sheets]
        halves = [
            half
            for g in self._sheets
            if g.shape[1] > 2
            for half in (g[1:, g.shape[1] // 2 :], g[1:, g.shape[1] // 2 :: -1])
        ]
        self._outwards = [
            self._links([(g[:, k + 1], g[:, k]) for g in halves]) for k in range(CAPE_COLUMNS // 2) if halves
        ]
        self.reaches = np.zeros(len(self._cut_points))
        self.roots = np.concatenate([np.tile(g[0], len(g)) for g in self.grids])
        for lower, upper, spans in self._rows:
            self.reaches[lower] = self.reaches[upper] + spans[:, 0]
        self._stiffnesses = np.concatenate([_stiffnesses(piece) for piece in pieces])[:, None]
        # A cape may stick fast, so as to stay on a back. Hair always slips a little, so as to lie down.
        self._sticking = np.repeat([0.5 if piece.thickness else 1.0 for piece in pieces], sizes)[:, None]
        self._length = float(self.reaches.max())
        self._gusts = np.exp(1j * ((0.3 * self.roots - 7 * self.reaches / self._length)[:, None] + (0, 2, 4)))
        self._normals = np.vstack([np.broadcast_to(p.normals, p.points.shape).reshape(-1, 3) for p in pieces])
        self._slacks = np.concatenate([np.broadcast_to(p.slacks, p.bones.shape).ravel() for p in pieces])[:, None]
        self._pulling, self._weights = self._bind(skin)
        self._squares = np.vstack([np.zeros((0, 4), int), *map(_squares, self._sheets)])
        self._choose_colliders(body, world[CONES]["bone"])
        self.points, self._speeds, self._time = self._cut_points.copy(), np.zeros_like(self._cut_points), 0.0
        self._rest_points = self._cut_points
        self._before: _Pose | None = None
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

    def _settle(self, pose: _Pose) -> None:
        """Let the cloth come to rest on a motionless body."""
        sag, self._sag = self._sag, None
        self._rest_points, self._speeds[:] = pose.points, 0
        self.points = pose.points if sag is None else pose.points + sag
        for _ in range(SETTLING_STEPS if sag is None else 2):
            self._step(pose, 2 * STEP * math.sqrt(self._length / EARTH_GRAVITY), Weather())
            self._speeds *= 0.65

    def advance(self, motions: Array, origin: Array, seconds: float, weather: Weather) -> None:
        """Simulate `seconds`, at the end of which the bones have these motions, from `origin`."""
        if self._before is None:
            self._before = self._posed(motions, origin)
            self._settle(self._before)
        elif seconds > 0:
            before, self._before = self._before, self._posed(motions, origin)
            steps = min(math.ceil(seconds / (STEP * math.sqrt(self._length / EARTH_GRAVITY))), MOST_STEPS)
            for step in range(steps):
                self._step(before.towards(self._before, (step + 1) / steps), seconds / steps, weather)

    @property
    def _sheets(self) -> list[Array]:
        """The grids of capes and ribbons."""
        return [
            grid for piece, grid in zip(self.pieces, self.grids, strict=True) if not (piece.thickness or piece.closed)
        ]

    def _lift_hems(self, body: Ellipsoids) -> None:
        """Move each cape's and ribbon's fixed edge out of any shoulder or hip that it was cut through."""
        for grid in self._sheets:
            hem = self._cut_points[grid[0]]
            for _ in range(2):
                keep_out(
                    hem, find_contacts(body.centres, np.linalg.inv(body.axes), hem, inflations(body, _spans(hem[None])))
                )
            self._cut_points[grid] += hem - self._cut_points[grid[0]]

    def _bind(self, skin: Table) -> tuple[Array, Array]:
        """The bones that carry each particle, and their weights: those of the skin where it is sewn on."""
        pulling, weights = np.tile(self.bones[:, None], BONES_PER_VERTEX), np.zeros((len(self.bones), BONES_PER_VERTEX))
        weights[:, 0] = 1
        in_sleeve = np.asarray(self._normals.any(1))
        seams = np.where(
            in_sleeve[:, None], self._cut_points - self._normals * self._slacks, self._cut_points[self.roots]
        )
        in_cloth = np.repeat([not piece.thickness for piece in self.pieces], [grid.size for grid in self.grids])
        pulled = np.where(skin["weights"] > 0, skin["bones"], -1)
        for bone in np.unique(self.bones[in_cloth]):
            rows, own = np.flatnonzero(in_cloth & (self.bones == bone)), np.flatnonzero((pulled == bone).any(1))
            if len(own):
                under = own[nearest_rows(skin["vertex"][own], seams[rows])]
                pulling[rows], weights[rows] = skin["bones"][under], skin["weights"][under]
        return pulling, weights

    def _choose_colliders(self, body: Ellipsoids, cone_bones: Array) -> None:
        """Keep the ellipsoids that are in reach, and work out how large each is for each particle and each square."""
        points, inverses = self._cut_points, np.linalg.inv(body.axes)
        pieces = [(piece, points[grid]) for piece, grid in zip(self.pieces, self.grids, strict=True)]
        spans = np.concatenate([_spans(grid, piece) for piece, grid in pieces])
        inflated, in_sleeve = inflations(body, spans), self._normals.any(1)
        radii = np.linalg.norm(body.axes, axis=1).max(1)[:, None]
        gaps = np.linalg.norm(body.centres[:, None] - points[self.roots], axis=2) - radii
        # A sleeve has its own flesh as a backstop, and is left in whatever it was cut through, such as an armpit.
        apart = squared_sizes(body.centres, inverses, points) > inflated**2
        apart &= self._slacks[:, 0] > BAGGY * self._max_distances
        inflated *= (gaps < 1.3 * self.reaches) & (self._max_distances > 0) & (apart | ~in_sleeve)
        near, self._colliding = inflated.any(1), np.flatnonzero(inflated.any(0))
        self._inflated = np.hstack([inflated[:, self._colliding], inflated[:, self._squares].any(2)])[near]
        self._centres, self._inverses, self._carriers = body.centres[near], inverses[near], cone_bones[body.cones[near]]

    def _links(self, pairs: list[tuple[Array, Array]]) -> tuple[Array, Array, Array]:
        first, second = (np.concatenate([pair[k].ravel() for pair in pairs]) for k in (0, 1))
        return first, second, lengths(self._cut_points[first] - self._cut_points[second]) + 1e-12

    def _posed(self, motions: Array, origin: Array) -> _Pose:
        own = motions.take(self._pulling, 0)
        signs = np.where(np.einsum("nki,ni->nk", own[:, :, 0], own[:, 0, 0]) < 0, -1, 1)
        blended = ((signs * self._weights)[:, None] @ own.reshape(len(own), -1, 8)).reshape(-1, 2, 4)
        real, dual = (blended / lengths(blended[:, :1])).transpose(1, 0, 2)
        axes, cosines = real[:, :3], real[:, 3:]
        vectors = np.stack([self._cut_points, self._normals])
        points, normals = vectors + 2 * crosses(axes, crosses(axes, vectors) + cosines * vectors)
        points += 2 * (cosines * dual[:, :3] - dual[:, 3:] * axes + crosses(axes, dual[:, :3])) + origin
        rotations, shifts = (values[self._carriers] for values in rigid_motions(motions))
        centres = np.einsum("nij,nj->ni", rotations, self._centres) + shifts + origin
        return _Pose(points, normals, centres, self._inverses @ rotations.transpose(0, 2, 1))

    def _step(self, pose: _Pose, dt: float, weather: Weather) -> None:
        before, rest_points = self.points, pose.points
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
        # Each half of a cape hangs from its middle. Rows that stretched would let it sink through the back.
        for outer, inner, spans in self._outwards:
            gaps = points.take(outer, 0) - points.take(inner, 0)
            points[outer] -= gaps * np.maximum(1 - spans / (lengths(gaps) + 1e-30), 0)
        points = self._tethered(points, pose)
        recoil = self._follow_roots(points)
        if weather.ground:
            points[:, 2] = np.maximum(points[:, 2], weather.ground(points[:, 0], points[:, 1]) + 0.01 * self._length)
        points = self._collided(points, pose, before + (rest_points - self._rest_points))
        self.points, self._speeds, self._rest_points = points, (points - before + RECOIL * recoil) / dt, rest_points

    def _tethered(self, points: Array, pose: _Pose) -> Array:
        strayed = points - pose.points
        return np.asarray(
            pose.points + strayed * np.minimum(self._max_distances[:, None] / (lengths(strayed) + 1e-30), 1)
        )

    def _collided(self, free: Array, pose: _Pose, stuck: Array) -> Array:
        """The particles, out of the flesh. `stuck` is where each would be if it had not slid at all in this step."""
        rows, middles = self._colliding, free[self._squares].mean(1)
        probes, points = np.vstack([free[rows], middles]), free.copy()
        near = find_contacts(pose.centres, pose.inverses, probes, self._inflated)
        keep_out(probes, near)
        slid, pressed = probes[: len(rows)] - stuck[rows], lengths(probes[: len(rows)] - free[rows])
        points[rows] = probes[: len(rows)] - slid * np.minimum(
            FRICTION * pressed / (lengths(slid) + 1e-30), self._sticking[rows]
        )
        self._carry_corners(points, middles, probes[len(rows) :])
        probes = points[rows]
        keep_out(probes, near.only(near.points < len(rows)))
        points[rows] = probes
        points = self._tethered(points, pose)
        sunk = ((pose.points - points) * pose.normals).sum(1, keepdims=True) - self._slacks
        return np.asarray(points + pose.normals * np.maximum(sunk, 0))

    def _carry_corners(self, points: Array, middles: Array, cleared: Array) -> None:
        """A square whose middle was in the flesh, and has been `cleared` of it, takes its corners along."""
        if len(pierced := np.flatnonzero((cleared != middles).any(1))):
            corners, ways = self._squares[pierced], unit((cleared - middles)[pierced])
            left = ((cleared[pierced] - points[corners].mean(1)) * ways).sum(1, keepdims=True).clip(0)
            totals, counts = np.zeros_like(points), np.bincount(corners.ravel(), minlength=len(points))
            np.add.at(totals, corners, (ways * left)[:, None])
            points += totals / np.maximum(counts, 1)[:, None]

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


def _squares(grid: Array) -> Array:
    """The four corners of each square of a grid."""
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=-1).reshape(-1, 4)


def _spans(grid: Array, piece: ClothPiece | None = None) -> Array:
    """For each particle of a grid of points, half the diagonal of its squares, or half its link in a lock of hair."""
    down, across = (lengths(np.gradient(grid, axis=k)) if grid.shape[k] > 1 else 0 * grid[..., :1] for k in (0, 1))
    if piece and piece.thickness:
        return np.asarray(np.hypot(down, piece.thickness).ravel() / 2)
    return np.asarray(np.hypot(down, across).ravel() / 2 * (1 + OVER_WRAPS * bool(piece and not piece.closed)))


def _stiffnesses(piece: ClothPiece) -> Array:
    """How hard each particle springs back to its cut, in g over the longest length."""
    down = np.linspace(0, 1, len(piece.bones))[:, None] + 0 * piece.bones
    stiffnesses: Array = 60 * piece.part.body**2 * (1.1 - down) ** 3 if isinstance(piece.part, Drape) else 2 + 0 * down
    return stiffnesses.ravel()
