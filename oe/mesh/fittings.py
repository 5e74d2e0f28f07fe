"""Meshes for the rigid shapes on bones: eyes, claws and horns outside, the drawn skeleton inside."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts.detail import FORMS
from oe.blueprint.parts.eye import PUPILS
from oe.blueprint.sketch import Shape
from oe.core.arrays import Array, Table
from oe.geometry.frames import unit, vec
from oe.geometry.lathe import lathe, sheet, sphere_outline
from oe.geometry.mesh import VERTEX, Mesh, joined
from oe.geometry.shells import shell_outline, shell_radius
from oe.geometry.solids import solid
from oe.geometry.surface_nets import Surface
from oe.mesh.details import detail_shape

PUPIL, IRIS = 0.42, 0.98  # radians from the middle of the eye


class Template(NamedTuple):
    surface: Surface
    shade: Array  # (n,): multiplies the fitting's colour
    white: Array  # (n,): added to it
    gloss: float


def make_fittings(fittings: Table) -> Mesh:
    kinds, kind_of = np.unique(np.column_stack([fittings["shape"], fittings["form"]]), axis=0, return_inverse=True)
    templates = (_template(Shape(int(shape)), tuple(form)) for shape, *form in kinds.tolist())
    return joined(stamped(fittings[kind_of == kind], template) for kind, template in enumerate(templates))


def stamped(rows: Table, template: Template) -> Mesh:
    """A copy of the template at each of these fittings."""
    points, normals, faces = template.surface
    block = np.zeros((len(rows), len(points)), VERTEX)
    matrices = rows["frame"] * np.maximum(rows["size"], 1e-9)[:, None, :]
    bent = rows["bend"][:, None, :] * points[None, :, 1:2] ** 2
    block["vertex"] = points @ matrices.transpose(0, 2, 1) + rows["start"][:, None] + bent
    block["normal"] = unit(normals @ np.linalg.inv(matrices))
    block["bones"][..., 0], block["weights"][..., 0] = rows["bone"][:, None], 1
    block["paint"][..., :3] = rows["colour"][:, None] * template.shade[:, None] + template.white[:, None]
    block["paint"][..., 3], block["mark"][..., 0] = template.gloss, rows["part"][:, None]
    block["trim"][..., 1] = rows["shape"][:, None] == Shape.EYEBALL.value
    wound = np.where(np.linalg.det(rows["frame"])[:, None, None] < 0, faces[:, ::-1], faces)
    return Mesh(block.ravel(), (wound + (np.arange(len(rows)) * len(points))[:, None, None]).reshape(-1, 3))


@lru_cache(maxsize=256)
def _template(shape: Shape, form: tuple[float, ...]) -> Template:
    match shape:
        case Shape.RIB:
            return _plain(_ribs(form[0]), 0.2)
        case Shape.RING:
            return _plain(lathe(sphere_outline(np.linspace(np.pi, -np.pi, 7)) * 0.11 + (0, 0.9), 16), 0.4)
        case Shape.CUP:
            cup = lathe(np.array([(0, 0.7), (0.7, 1), (0.9, 0.85), (0.7, 0.6), (0.3, 0)]), 8)
            return _plain(cup, 0.5)._replace(shade=np.repeat((0.9, 1, 1, 0.8, 0.5), 9))
        case Shape.HOOF:
            return _plain(lathe(np.array([(0, 0), (0, 0.66), (0.5, 0.88), (1, 1), (1, 1), (1, 0)]), 14), 0.5)
        case Shape.BLOCK:
            return _plain(_block(*form), 0.4)
        case Shape.LINK:
            return _plain(solid(int(form[0]), vec(form[1], form[0] % 1 * 2, form[2])), 0.62)
        case Shape.SEGMENT:
            return _segment(int(form[0]))
        case Shape.EYEBALL:
            return _eyeball(PUPILS[int(form[0])])
        case Shape.DETAIL:
            surface, shade, gloss = detail_shape(FORMS[int(form[0])], bool(form[1]))
            return _plain(surface, gloss)._replace(shade=shade)
        case Shape.MODEL:
            stump = lathe(
                np.array([(0, 0), (0, 1), *((y, 1 - 0.4 * y) for y in np.linspace(0, 1, 8).repeat(2)), (1, 0)]), 4
            )
            return _plain(stump, 0.2)._replace(shade=np.where((np.arange(len(stump.points)) // 5 + 1) // 2 % 2, 1, 0.3))
        case Shape.BALL:
            return _plain(lathe(sphere_outline(np.linspace(np.pi, 0, 13)), 18), 0.3)
        case Shape.SPIKE:
            along = np.linspace(0, 1, 8)
            spike = lathe(np.vstack([(-0.06, 0), np.column_stack([along, (1 - along) ** 0.75])]), 10)
            return _plain(spike, 0.5)._replace(shade=0.72 + 0.33 * spike.points[:, 1])
        case Shape.LONG_BONE:
            y: tuple[float, ...] = (0, 0.015, 0.07, 0.14, 0.26, 0.5, 0.74, 0.86, 0.93, 0.985, 1)
            return _plain(lathe(np.column_stack([y, (0, 0.8, 1.15, 0.95, 0.62, 0.52, 0.6, 0.9, 1.1, 0.8, 0)]), 10), 0.2)
        case Shape.VERTEBRA:
            return _plain(_vertebra(), 0.2)
        case Shape.SKULL:
            y = (-0.36, -0.33, -0.22, -0.05, 0.12, 0.3, 0.5, 0.8, 0.95, 1)
            return _plain(lathe(np.column_stack([y, (0, 0.4, 0.82, 1, 0.98, 0.78, 0.58, 0.46, 0.33, 0)]), 16), 0.2)


def _plain(surface: Surface, gloss: float) -> Template:
    return Template(surface, np.ones(len(surface.points)), np.zeros(len(surface.points)), gloss)


def _eyeball(pupil: str) -> Template:
    if pupil == "compound":
        ball = lathe(sphere_outline(np.linspace(np.pi, 0, 37)), 60)
        row, column = np.indices((37, 61)).reshape(2, -1)
        return _plain(ball, 0.8)._replace(shade=np.where((column + row // 2 % 2) % 2 | row % 2, 0.72, 1.15))
    sides = 24
    rings = np.array(  # angle from the middle, shade, white
        [
            (np.pi, 0, 0.3),
            (2.2, 0, 0.3),
            (1.6, 0, 0.5),
            (1.3, 0, 0.8),
            (IRIS + 0.07, 0, 0.85),
            (IRIS + 0.03, 0.1, 0),
            (IRIS - 0.08, 0.7, 0),
            (0.7, 1, 0),
            (PUPIL + 0.03, 1.05, 0.05),
            (PUPIL, 0, 0.02),
            (0.2, 0, 0.02),
            (0, 0, 0.02),
        ]
    )
    shade, white = np.repeat(rings[:, 1:], sides + 1, axis=0).T
    surface = lathe(sphere_outline(rings[:, 0]), sides)
    if pupil == "bead":
        shade, white = np.full(len(shade), 0.25), np.full(len(shade), 0.02)
    elif pupil != "round":
        inner = np.repeat(rings[:, 0], sides + 1) < 0.75
        narrow = np.where(np.repeat(rings[:, 0], sides + 1)[inner] < 0.5, 1, 0.25)[:, None]
        stretch = 1 + narrow * ((-0.68, 0.75) if pupil == "slit" else (0.6, -0.55))
        surface.points[inner, ::2] *= stretch
        surface.points[inner, 1] = np.sqrt(1 - (surface.points[inner, ::2] ** 2).sum(1))
    return Template(surface._replace(normals=surface.points), shade, white, 1.0)


def _vertebra() -> Surface:
    """A spool, with a spine on top and a wing to each side."""
    spool = lathe(np.array([(0.06, 0), (0.08, 0.9), (0.2, 1), (0.5, 0.72), (0.8, 1), (0.92, 0.9), (0.94, 0)]), 10)
    prong = lathe(np.array([(0, 1), (0.7, 0.75), (0.94, 0.55), (1, 0)]), 6)
    pieces = [spool]
    for outward in (vec(0, -0.25, 2.4), vec(1.9, 0, 0.3), vec(-1.9, 0, 0.3)):
        lengthwise = vec(0, 0.27, 0)
        matrix = np.column_stack([unit(np.cross(outward, lengthwise)) * 0.28, outward, lengthwise])
        normals = unit(prong.normals @ np.linalg.inv(matrix))
        before = sum(len(piece.points) for piece in pieces)
        pieces.append(Surface(prong.points @ matrix.T + (0, 0.5, 0), normals, prong.triangles + before))
    return Surface(*(np.concatenate(column) for column in zip(*pieces, strict=True)))


def _ribs(wrap: float) -> Surface:
    """A pair of ribs, from the spine near the top of a unit circle round towards the bottom."""
    reach = np.linspace(-1, 1, 25) * wrap * 0.97 * np.pi
    out = 0.68 + 0.3 * np.minimum(np.abs(reach), 0.8) / 0.8
    girth = 0.055 * np.minimum(4 * (1 - np.abs(np.linspace(-1, 1, 25))) ** 0.5, 1)
    turn = np.linspace(0, 2 * np.pi, 7)
    radius = out[:, None] + np.outer(girth, np.cos(turn))
    y = np.outer(1.5 * girth, np.sin(turn)) - 0.1 * np.abs(reach)[:, None]
    return sheet(np.dstack([radius * np.sin(reach)[:, None], y, radius * np.cos(reach)[:, None]]))


def _block(morph: float, twist: float, taper: float) -> Surface:
    power, y = 2 + 3 * morph, (1 - np.cos(np.linspace(0, np.pi, 17)))[:, None] / 2
    turn = np.linspace(0, 2 * np.pi, 25)
    section = (np.abs(np.cos(turn)) ** power + np.abs(np.sin(turn)) ** power) ** (-1 / power)
    radius = section * (1 - np.abs(2 * y - 1) ** (power + 0.5)) ** (1 / power) * (1 + (taper - 1) * y)
    turn = turn - twist * y
    return sheet(np.dstack(np.broadcast_arrays(radius * np.cos(turn), y, radius * np.sin(turn))))


def _segment(form: int) -> Template:
    fine = form % 6 > 1
    y = np.linspace(0, 1, 41 if fine else 21)[:, None]
    y, turn = y if fine else (1 - np.cos(np.pi * y)) / 2, np.linspace(0, 2 * np.pi, 49 if fine else 21)
    radius = shell_radius(form, y, turn)
    surface = sheet(np.dstack(np.broadcast_arrays(radius * np.cos(turn), y, radius * np.sin(turn))))
    raised = radius / np.maximum(shell_outline(form, y), 1e-9)
    shade = np.clip(1 + 2.2 * (raised - np.median(raised)), 0.6, 1.3) * (0.7 + 0.3 * shell_outline(form, y))
    return _plain(surface, 0.72)._replace(shade=shade.ravel())
