"""Meshes of an egg, of its empty shell and of a nest. Each has a radius of 1, and lies on or about its origin."""

import numpy as np

from oe.blueprint.sketch import Colour
from oe.core.arrays import Array
from oe.geometry.frames import about_x, about_y, about_z
from oe.geometry.lathe import lathe, sphere_outline
from oe.geometry.mesh import Mesh, coloured, joined
from oe.geometry.surface_nets import Surface

SIDES, RINGS = 14, 11
LONG, POINTED = 1.3, 0.16  # An egg's length against its width, and how much narrower one end is.
SHELL_GLOSS, ROE_GLOSS = 0.4, 0.9
STRAW, TWIGS = (0.62, 0.48, 0.26), 70
BOWL = np.array(((-0.15, 1.12), (0.12, 1.05), (0.24, 0.9), (0.16, 0.74), (0.05, 0.55), (0.03, 0.0)))  # heights, radii
UPRIGHT = about_x(np.pi / 2)  # from a lathe's axis to Z


def make_egg(colour: Colour) -> Mesh:
    """A speckled egg, on its blunt end."""
    return coloured(_turned(lathe(_egg_outline(0.0), SIDES), UPRIGHT), colour, SHELL_GLOSS, 0, grain=0.8)


def make_roe(colour: Colour) -> Mesh:
    """A soft, round egg, as is laid in water."""
    return coloured(lathe(sphere_outline(np.linspace(np.pi, 0, RINGS)), SIDES), colour, ROE_GLOSS, 0)


def make_shell(colour: Colour) -> Mesh:
    """The lower half of an egg, with a jagged rim."""
    surface = _turned(lathe(_egg_outline(np.pi / 2), SIDES), UPRIGHT)
    surface.points[-SIDES - 1 :, 2] += 0.1 + 0.3 * (np.arange(SIDES + 1) % 2)
    return coloured(surface, colour, SHELL_GLOSS, 0, grain=0.8)


def make_nest() -> Mesh:
    """A shallow bowl, with straws woven round its rim."""
    rng, straw = np.random.default_rng(0), lathe(np.array(((-0.42, 0.008), (0.0, 0.03), (0.42, 0.008))), 3)
    meshes = [coloured(_turned(lathe(BOWL, SIDES), UPRIGHT), np.multiply(STRAW, 0.62), 0.0, 0)]
    for turn in np.linspace(0, 2 * np.pi, TWIGS, endpoint=False):
        askew = about_y(rng.uniform(0, np.pi)) @ about_x(rng.normal(0, 0.25))
        across = rng.uniform(-1.2, 1.6)  # the angle over the rim, outwards from its top
        seat = (0.86 + 0.18 * np.sin(across), 0, 0.07 + 0.19 * np.cos(across))
        laid = _turned(straw, askew)
        laid = _turned(laid._replace(points=laid.points + seat), about_z(turn))
        meshes.append(coloured(laid, np.multiply(STRAW, rng.uniform(0.75, 1.35)), 0.1, 0))
    return joined(meshes)


def _egg_outline(top: float) -> Array:
    """From the blunt end to the angle `top` from the pointed one."""
    outline = sphere_outline(np.linspace(np.pi, top, RINGS))
    outline[:, 1] *= 1 - POINTED * outline[:, 0]
    return outline * (LONG, 1)


def _turned(surface: Surface, rotation: Array) -> Surface:
    return surface._replace(points=surface.points @ rotation.T, normals=surface.normals @ rotation.T)
