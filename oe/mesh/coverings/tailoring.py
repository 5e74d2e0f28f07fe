"""Cutting hair and cloth to a body: each piece is a grid of particles, hung by its first row."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.spans import ends_of, path_between
from oe.blueprint.layout import Copy, lay_out
from oe.blueprint.parts import Drape, Wrap
from oe.body.components import BONES, CONES
from oe.body.growth.attachment import bones_near, sample_path
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import about_y, frame_along, length, turned_to, unit, vec

HANGING_ROWS, MANE_LOCKS, HAIR_LOCKS, CAPE_COLUMNS = 9, 26, 64, 11
ROUND, MOST_RINGS = 16, 22
CAP = (1.4, 0.9, 0.45)  # A sleeve closes over a shoulder in rings at these latitudes.
BULGES = np.linspace(1, 1.55, 12)
HIGHEST_SKIN, SKIN_PATCH = 0.45, 0.35  # In its radius: a wrap clears skin this high, and this far round a particle.
JOINT_EASE, EASED_RINGS = 0.18, 2.0  # A sleeve is this much wider at a knee, or its surface would cut the corner.
SNUG, BAGGIEST = 1.07, 0.9  # A wrap's radius against the flesh's, and how much more at its loosest.


class ClothPiece(NamedTuple):
    part: Drape | Wrap
    points: Array  # (rows, columns, 3): as cut, before it has hung
    bones: Array  # (rows, columns)
    max_distances: Array  # (rows, columns): how far each may stray from where its bone would carry it
    thickness: float  # of a lock of hair, or 0 for cloth
    closed: bool = False  # Whether its last column joins its first.
    # In a sleeve: the way out from the flesh at each particle, and how far it can go the other way.
    normals: Array = np.zeros((1, 1, 3))
    slacks: Array = np.zeros((1, 1))


def cut_pieces(blueprint: Blueprint, world: World, skin: Table) -> Iterator[ClothPiece]:
    layout = lay_out(blueprint)
    for part in blueprint.parts:
        for number, copy in enumerate(layout.copies[part.id]):
            if isinstance(part, Drape):
                yield _drape(blueprint, world, part, copy)
            elif isinstance(part, Wrap) and (piece := _wrap(blueprint, world, skin, part, number)):
                yield piece


def _drape(blueprint: Blueprint, world: World, part: Drape, copy: Copy) -> ClothPiece:
    rail = lay_out(blueprint).rails[part.parent]
    offset, site = unit(part.offset + vec(0, 0, 1e-6)), rail.site(part.at)
    radius, parting = float(site.radii[::2].mean()), 0.0
    if part.form == "mane":
        ats = np.clip(part.at + np.linspace(-0.5, 0.5, MANE_LOCKS) * part.spread, 0, 1)
        offsets = np.tile(offset, (MANE_LOCKS, 1))
        thickness, parting = max(length(np.ptp(rail.places(ats, offsets)[0], axis=0)) / 17, 0.06 * part.length), 0.75
    elif part.form == "hair":
        count = int(np.clip(3 * HAIR_LOCKS * radius / part.length, 12, HAIR_LOCKS))  # A tassel needs few.
        k, cap = np.arange(0.5, count), frame_along(offset, vec(1, 0, 0))
        tilt, turn = np.arccos(1 - 1.3 * part.spread * k / count), 2.39996 * k
        offsets = np.column_stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)]) @ cap.T
        ats, thickness = np.full(count, part.at), max(2.6 * radius * np.sqrt(part.spread / count), 0.04 * part.length)
    else:
        count, width = (CAPE_COLUMNS, 2.4 * part.spread) if part.form == "cape" else (2, 0.5 * part.spread)
        turns = np.linspace(-width, width, count)
        ats, offsets, thickness = np.full(count, part.at), np.array([about_y(turn) @ offset for turn in turns]), 0.0
    roots, normals, _ = rail.places(ats, offsets * (0.97 if thickness else 1.03))
    roots, normals = copy.placed(roots), normals @ copy.matrix.T
    aside = vec(parting, 0, 0) * (-1.0) ** np.arange(len(roots))[:, None]
    outwards = unit((0.8 if parting else 0.3) * normals + vec(0, -0.8, 0) + aside)
    falling = unit(0.35 * normals + vec(0, -0.55, -0.6) + aside)
    if not thickness:
        flare = vec(0.9 * part.spread, 0, 0) * np.linspace(-1, 1, len(roots))[:, None] * (part.form == "cape")
        outwards = falling = unit(0.3 * normals + vec(0, -1, -0.1) + flare * np.sign(roots[-1, 0] - roots[0, 0]))
    uneven = 1 - 0.3 * (np.arange(len(roots)) * 0.618 % 1) * bool(thickness)
    step_lengths = part.length * uneven / (HANGING_ROWS - 1)
    steps = unit(np.linspace(outwards, falling, HANGING_ROWS - 1)) * step_lengths[:, None]
    points = roots + np.concatenate([0 * steps[:1], np.cumsum(steps, axis=0)])
    bones = bones_near(world, blueprint, part.parent, copy.parent, roots)
    max_distances = np.full(points.shape[:2], np.inf)
    max_distances[0] = 0
    return ClothPiece(part, points, np.tile(bones, (HANGING_ROWS, 1)), max_distances, float(thickness))


def _wrap(blueprint: Blueprint, world: World, skin: Table, part: Wrap, copy: int) -> ClothPiece | None:
    """A sleeve, as rings of particles along the skeleton. It hangs from its higher end."""
    if (ends := ends_of(blueprint, part, copy)) is None:
        return None
    top, bottom = sorted(ends, key=lambda end: -end.point[2])
    way = sample_path(world, blueprint, path_between(blueprint, top, bottom), 17)
    along = arc_lengths(way.points)
    if along[-1] < 0.05 * way.radii.mean():
        return None
    stations = np.linspace(0, along[-1], int(np.clip(along[-1] / (0.45 * way.radii.mean()), 4, MOST_RINGS)))
    centres = np.column_stack([np.interp(stations, along, column) for column in way.points.T])
    rows, turn = np.minimum(along.searchsorted(stations), len(along) - 1), np.arange(ROUND) * 2 * np.pi / ROUND
    ring, tangents = np.column_stack([np.cos(turn), 0 * turn, np.sin(turn)]), unit(np.gradient(centres, axis=0))
    frame, rings, girths = frame_along(tangents[0], vec(1, 0, 0)), [], []
    cap = CAP if top.at < 0.1 and blueprint.part(top.part).needs_joint else ()
    rows, tilts = np.r_[rows[:1].repeat(len(cap)), rows], np.r_[cap, np.zeros(len(centres))]
    centres, tangents = (np.vstack([values[:1].repeat(len(cap), 0), values]) for values in (centres, tangents))
    for centre, tangent, row, tilt in zip(centres, tangents, rows, tilts, strict=True):
        frame = turned_to(frame, tangent)
        spokes = ring @ frame.T * np.cos(tilt) - tangent * np.sin(tilt)
        guesses = 1 / np.linalg.norm(spokes @ way.frames[row] / way.radii[row], axis=1)
        rings.append(spokes)
        girths.append(_to_flesh(world, centre, spokes, guesses))
    spokes, own_skin = np.array(rings), skin["vertex"][np.isin(skin["bones"][:, 0], way.bones)]
    flesh = SNUG * _to_skin(own_skin, centres[:, None], spokes, np.array(girths))
    parts = world[BONES]["part"][way.bones[rows]]
    joints = np.flatnonzero(parts[1:] != parts[:-1]) + 0.5
    rings_away = np.abs(np.arange(len(rows))[:, None] - joints).min(1, keepdims=True, initial=np.inf)
    flesh *= 1 + JOINT_EASE * np.exp(-((rings_away / EASED_RINGS) ** 2))
    bagginess = 1 + BAGGIEST * (1 - part.tightness)
    wanted = np.maximum(part.girth, flesh) if part.fit == "fixed girth" else flesh * bagginess
    numbers = np.arange(len(flesh))[:, None]
    slack = (wanted - flesh) * np.minimum(numbers / 3, 1)
    pleated, max_distances = slack * (1 + 0.25 * (-1) ** np.arange(ROUND)), (1.3 * slack + 0.25 * flesh) * (numbers > 0)
    points, bones = centres[:, None] + spokes * (flesh + pleated)[..., None], np.tile(way.bones[rows, None], ROUND)
    return ClothPiece(part, points, bones, max_distances, 0.0, True, spokes, pleated)


def _to_skin(skin: Array, centres: Array, spokes: Array, flesh: Array) -> Array:
    """How far each spoke goes to clear the drawn skin round it, which fat and fillets raise above the `flesh`."""
    ends, reaches = (centres + spokes * flesh[..., None]).reshape(-1, 3), flesh.flatten()
    nearest = nearest_rows(ends, skin)
    offsets = (skin - ends[nearest]) / reaches[nearest, None]
    heights = (offsets * spokes.reshape(-1, 3)[nearest]).sum(1)
    under = (heights < HIGHEST_SKIN) & ((offsets**2).sum(1) - heights**2 < SKIN_PATCH**2)
    np.maximum.at(reaches, nearest[under], (reaches[nearest] * (1 + heights))[under])
    return reaches.reshape(flesh.shape)


def nearest_rows(points: Array, others: Array) -> Array:
    """For each of `others`, the row of the nearest of `points`."""
    points, others = (points - points[0]).astype(np.float32), (others - points[0]).astype(np.float32)
    return np.asarray(((points**2).sum(1) - 2 * others @ points.T).argmin(1))


def _to_flesh(world: World, centre: Array, spokes: Array, own: Array) -> Array:
    """How far each spoke goes to clear its own flesh, and any hip or shoulder that bulges from it."""
    probes = centre + (own[:, None] * BULGES)[..., None] * spokes[:, None]
    clear = cones.distances(world[CONES], probes.reshape(-1, 3)).min(0).reshape(len(own), -1) > 0.03 * own[:, None]
    reach = own * BULGES[clear.argmax(1)]
    evened: Array = np.maximum(reach, (np.roll(reach, 1) + np.roll(reach, -1)) / 2)
    return evened
