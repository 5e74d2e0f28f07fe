"""Muscle as an anatomy plate shows it: separate bellies that end in tendons, filling the flesh under the skin."""

import math
from collections.abc import Iterator

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Part, Segment
from oe.blueprint.parts.base import joint_count
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.parts.skeleton.strands import Strand
from oe.blueprint.rails import Rail
from oe.body.components import STRAPS
from oe.body.growth.added_muscles import PROFILE
from oe.body.growth.depots import swollen
from oe.body.report import leg_parts
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import smoothstep
from oe.geometry.lathe import sheet
from oe.geometry.mesh import Mesh, coloured, joined
from oe.geometry.sweeps import rounded, swept

RED, PALE, DEEP = np.array((0.66, 0.22, 0.19)), np.array((0.86, 0.46, 0.4)), np.array((0.36, 0.08, 0.08))
TENDON, SUET = np.array((0.9, 0.86, 0.8)), (0.95, 0.8, 0.42)
ROWS, ROUND = np.linspace(0, 1, 17)[:, None], np.linspace(0, 2 * np.pi, 11) - np.pi / 2
SINEW, CORD = (0.96, 0.95, 0.92), 0.2  # A leg's tendon: its colour, and its usual radius against that of the flesh.
CORDS = ((0.0, 1.0), (np.pi, 1.0), (0.5 * np.pi, 0.7), (1.5 * np.pi, 0.7))  # Each one's angle round the bone, and size.
FIBRES = 11  # across the face of a belly
# Rows of bellies along a trunk. Each gives the angle above its side at the rear end and at the front, a length and a
# spacing in the trunk's radii, and half a width as an angle.
WALKER = (
    (1.3, 1.36, 3.6, 1.5, 0.24),
    (0.78, 1.0, 3.0, 1.1, 0.24),
    (-0.95, 0.62, 1.5, 0.4, 0.3),
    (-1.25, -1.25, 1.0, 0.72, 0.34),
)
SWIMMER = (
    (1.5, 0.8, 0.9, 0.42, 0.25),
    (0.02, 0.8, 0.9, 0.42, 0.26),
    (-0.02, -0.8, 0.9, 0.42, 0.26),
    (-1.5, -0.8, 0.9, 0.42, 0.25),
)
WORM = tuple((turn - 0.5, turn + 0.5, 3.4, 1.5, 0.3) for turn in (-1.18, -0.39, 0.39, 1.18))


def make_muscles(blueprint: Blueprint, world: World, skin: Mesh) -> Mesh:
    layout, meshes, legs = lay_out(blueprint), [], leg_parts(world)
    for part in blueprint.parts:
        rail = layout.rails[part.id]
        cords = _cords(blueprint, part, rail) if isinstance(part, Limb) and part.id in legs else ()
        own = joined([*_bellies(blueprint, part, rail, WALKER if legs else SWIMMER), *cords])
        for copy in layout.copies[part.id] if len(own.vertices) else ():
            vertices = own.vertices.copy()
            vertices["vertex"], vertices["normal"] = copy.placed(vertices["vertex"]), vertices["normal"] @ copy.matrix.T
            vertices["mark"][:, 0] = part.id
            meshes.append(Mesh(vertices, own.triangles if np.linalg.det(copy.matrix) > 0 else own.triangles[:, ::-1]))
    for strap in world[STRAPS]:
        line = np.linspace(strap["start"], strap["end"], 5)
        route = rounded(np.column_stack([line, 1.1 * PROFILE * strap["girth"]]), 2)
        surface, fleshy = swept(route[:, :3], route[:, 3], 16), smoothstep(0.5, 0.8, route[:, 3] / strap["girth"])
        colours = TENDON + np.outer(np.repeat(np.r_[0, fleshy, 0], 17), 1.1 * RED - TENDON)
        meshes.append(coloured(surface, colours, 0.45, strap["part"], np.tile(np.arange(17) * 2.0, len(route) + 2)))
    return joined([*meshes, _fat(world, skin, blueprint.fatness)])


def _bellies(blueprint: Blueprint, part: Part, rail: Rail, pattern: tuple[tuple[float, ...], ...]) -> Iterator[Mesh]:
    if joint_count(part):
        boned = isinstance(part, Strand) and part.has_vertebrae
        rail = _with_round_ends(rail) if isinstance(part, Strand) else rail
        radii = rail.radii[:, 2]
        steps = np.diff(arc_lengths(rail.points)) / np.maximum(radii[1:], 0.45 * radii.max())
        along, shares = np.r_[0, np.cumsum(steps)] + 1e-6 * rail.at, np.linspace(0, 1, len(radii))
        yield _core(rail, 0.84, DEEP if boned else 0.75 * PALE)
        for rear, front, reach, spacing, width in pattern if boned else WORM:
            starts = np.arange(-0.5 * reach, along[-1] - 0.4 * reach, max(spacing, along[-1] / 70))
            for k, start in enumerate(starts):
                ends = np.interp((start, start + reach), along, shares)
                for turns in ((rear, front), (np.pi - rear, np.pi - front)):
                    colour = (RED if boned else PALE) * (0.94 + 0.06 * (k * 7 % 3))
                    yield _belly(rail, ends, turns, width, (0.88, 1.0), 0.16, colour, 0.13 if boned else 0.06)
    elif isinstance(part, Bone):
        on_body = _is_on_body(blueprint, part)
        stout = part.length < 14 * part.girth
        yield _core(rail, 0.5 * stout + 0.1, DEEP)
        for k in range(7):
            turn, short = k * 2 * np.pi / 7, k % 3 == 1
            ends = np.array((-0.9 * part.girth / part.length * (1 if on_body else 0.3), 0.8 if short else 1.05))
            colour = RED * (0.92 + 0.07 * (k % 3))
            yield _belly(
                rail, ends, (turn, turn + 0.25 * (-1) ** k), 0.54, (0.45, 1.04), 0.5, colour, 0.16 if on_body else 0.3
            )
    elif isinstance(part, Segment):
        for turn in np.arange(5) * 2 * np.pi / 5:
            yield _belly(rail, np.array((0.03, 0.97)), (turn, turn), 0.6, (0.25, 0.8), 0.55, PALE, 0.12)
    elif part.can_bite and not part.is_bare:
        for first, last, rear, front in ((-0.25, 0.3, 0.9, -0.4), (-0.15, 0.4, -1.1, -0.1)):
            for turns in ((rear, front), (np.pi - rear, np.pi - front)):
                yield _belly(rail, np.array((first, last)), turns, 0.5, (0.66, 0.94), 0.3, RED, 0.15)


def _is_on_body(blueprint: Blueprint, limb: Limb) -> bool:
    return not blueprint.part(blueprint.part(limb.parent).parent).needs_joint


def _cords(blueprint: Blueprint, limb: Limb, rail: Rail) -> Iterator[Mesh]:
    """A leg's tendons. Each rises out of the muscle and runs on over the next joint. More is thicker and longer."""
    if not limb.tendon:
        return
    first = (0.6 if _is_on_body(blueprint, limb) else 0.3) - 0.07 * limb.tendon
    shares, emerged = first + (1.02 - first) * ROWS, smoothstep(0.0, 0.3, ROWS)
    depths = (0.75 + 0.22 * emerged - 0.4 * smoothstep(0.35, 1.0, ROWS)) * (0.75 if limb.has_shell else 1)
    girths = CORD * math.sqrt(limb.tendon) * rail.radii[-1, ::2].mean() * (0.4 + 0.6 * emerged[:, 0])
    for turn, size in CORDS:
        cord = swept(_at(rail, shares, np.full_like(ROWS, turn), depths)[:, 0], size * girths)
        yield coloured(cord, SINEW, 0.7, 0)


def _with_round_ends(rail: Rail) -> Rail:
    turns, last = np.array((1.5, 1.15, 0.8, 0.4)), len(rail.points) - 1
    rows, out = np.r_[[0] * 4, : last + 1, [last] * 4], np.r_[-turns, np.zeros(last + 1), turns[::-1]]
    points = rail.points[rows] + rail.frames[rows, :, 1] * (rail.radii[rows, 1] * np.sin(out))[:, None]
    radii = rail.radii[rows] * np.cos(out)[:, None]
    return rail._replace(at=np.linspace(0, 1, len(rows)), points=points, frames=rail.frames[rows], radii=radii)


def _at(rail: Rail, shares: Array, turns: Array, depths: Array) -> Array:
    """Points at shares of a rail's stations, angles round it from its X, and shares of its radius."""
    stations, spots = np.linspace(0, 1, len(rail.points)), shares.ravel()
    columns = np.hstack([rail.points, *(rail.frames[:, :, k] * rail.radii[:, k, None] for k in (0, 2))])
    centre, side, up = np.hsplit(np.column_stack([np.interp(spots, stations, column) for column in columns.T]), 3)
    past = (spots - spots.clip(0, 1))[:, None] * (rail.points[-1] - rail.points[0])
    points: Array = (centre + past)[:, None] + depths[..., None] * (
        np.cos(turns)[..., None] * side[:, None] + np.sin(turns)[..., None] * up[:, None]
    )
    return points


def _belly(
    rail: Rail,
    ends: Array,
    turns: tuple[float, float],
    width: float,
    depths: tuple[float, float],
    thickness: float,
    colour: Array,
    tendon: float,
) -> Mesh:
    """One muscle. `depths` place its outer face at its ends and middle. `tendon` is the share that is tendon."""
    full = np.sin(np.pi * ROWS ** (1 - tendon)).clip(0) ** 0.75
    size = (0.16 + 0.84 * full) * ((ROWS > 0) & (ROWS < 1))
    around = turns[0] + (turns[1] - turns[0]) * ROWS - width * size * np.cos(ROUND)
    out = depths[0] + (depths[1] - depths[0]) * full**0.6 - thickness / 2 * size * (1 - np.sin(ROUND))
    surface = sheet(_at(rail, ends[0] + (ends[1] - ends[0]) * ROWS, around, out))
    fleshy = smoothstep(0.0, 0.16, ROWS) * smoothstep(0.3 * tendon, 1.3 * tendon + 0.05, 1 - ROWS)
    colours = (TENDON + (colour - TENDON) * fleshy[..., None]) * (0.74 + 0.26 * np.sin(ROUND))[:, None]
    return coloured(surface, colours.reshape(-1, 3), 0.45, 0, np.tile(FIBRES / 2 * np.cos(ROUND), len(ROWS)))


def _core(rail: Rail, depth: float, colour: Array) -> Mesh:
    """The dark core that shows between the muscles."""
    shares = np.r_[0, np.linspace(0, 1, len(rail.points)), 1][:, None]
    depths = np.r_[0, np.full(len(rail.points), depth), 0][:, None]
    points = _at(rail, shares, np.linspace(0, 2 * np.pi, 17)[None], depths + np.zeros(17))
    return coloured(sheet(points), colour, 0.2, 0)


def _fat(world: World, skin: Mesh, fatness: float) -> Mesh:
    """The skin where fat raises it, sunk a little so that its edges dip into the muscle."""
    lean, full = (swollen(skin, world, amount).vertices for amount in (0.0, fatness))
    heights = np.linalg.norm(full["vertex"] - lean["vertex"], axis=1)
    vertices, thin = full.copy(), 1 - heights / heights.max(initial=1e-30)
    vertices["vertex"] -= vertices["normal"] * (heights.max(initial=0) * (0.1 + 1.2 * thin**6))[:, None]
    vertices["paint"], vertices["mark"] = (*SUET, 0.55), 0
    used, triangles = np.unique(skin.triangles[(heights[skin.triangles] > 0).all(1)], return_inverse=True)
    return Mesh(vertices[used], triangles.reshape(-1, 3))
