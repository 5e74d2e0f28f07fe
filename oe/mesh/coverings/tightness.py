"""The Tighten, Loosen and Bare brushes, which move the skin's vertices and keep its triangles."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.mark_edits import strokes
from oe.blueprint.sketch import Role, Shape
from oe.body.components import BONES, CONES, FITTINGS
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import smoothstep, vec
from oe.geometry.mesh import Mesh, displaced

STROKE = 0.5  # of the way to shrink-wrapped, or to fully slack
# In the radius of the flesh: how far tight skin sinks between bones and muscles, how far slack skin hangs and folds,
# and how thick skin is.
SINKING, HANGING, FOLDING, THICKNESS = 0.15, 0.5, 0.07, 0.035


def flesh_radii(world: World, vertices: Table) -> Array:
    """The radius of the flesh under each vertex."""
    flesh, radii = world[CONES], np.zeros(len(world[BONES]), np.float32)
    np.maximum.at(radii, flesh["bone"], flesh["radii"].mean(1) * np.sqrt(flesh["squash"].prod(1)))
    blended: Array = (radii[vertices["bones"].astype(np.intp)] * vertices["weights"]).sum(1)
    return blended


def shaped(skin: Mesh, blueprint: Blueprint, world: World) -> Mesh:
    found = list(strokes(blueprint, ("tighten", "loosen", "bare", "cover")))
    if not found or not len(skin.triangles):
        return skin
    vertices = skin.vertices.copy()
    points, normals = vertices["vertex"] - vertices["lift"], vertices["normal"]
    tight, bare = np.zeros(len(points)), vertices["trim"][:, 0]
    for stroke in found:
        effect, brush = stroke.brush.effect, stroke.brush
        if effect in ("bare", "cover"):
            rows, weights, _ = stroke._replace(brush=brush.changed(softness=0.2, opacity=1)).weights(points)
            bare[rows] += ((effect == "bare") - bare[rows]) * weights
        else:
            rows, weights, _ = stroke.weights(points)
            tight[rows] = np.clip(tight[rows] + STROKE * weights * (1 if effect == "tighten" else -1), -1, 1)
    radii, slack, relief = flesh_radii(world, vertices), np.maximum(-tight, 0), _relief(world, vertices, points)
    edge = np.linalg.norm(points[skin.triangles[::9, 0]] - points[skin.triangles[::9, 1]], axis=1).mean()
    folds = np.sin(2 * np.pi * vertices["paint"][:, 2] / max(0.3 * radii.max(), 4.5 * edge) + 2.5 * normals[:, 2])
    outward = -SINKING * np.maximum(tight, 0) * (1 - relief) + slack * (0.04 + FOLDING * folds) - THICKNESS * bare
    hanging = HANGING * slack * smoothstep(0.5, -1.0, normals[:, 2]) * (1 + 0.12 * folds)
    vertices["paint"][:, 1] *= 1 - 0.3 * np.maximum(tight, 0) * (1 - relief) - 0.2 * slack * (1 - folds)
    moves = (normals * outward[:, None] - vec(0, 0, 1) * hanging[:, None]) * radii[:, None]
    return displaced(Mesh(vertices, skin.triangles), moves)


def _relief(world: World, vertices: Table, points: Array) -> Array:
    """1 over a rib, the backbone, a joint or the belly of a muscle, and 0 between them."""
    bones, fittings = world[BONES][vertices["bones"][:, 0].astype(np.intp)], world[FITTINGS]
    x, y, z = np.einsum("nij,ni->jn", bones["frame"], points - bones["start"])
    knuckles = smoothstep(0.3, 0.5, np.abs(y / (bones["length"] + 1e-12) - 0.5))
    on_limb = np.maximum(0.4 + 0.4 * np.cos(5 * np.arctan2(z, x)), knuckles)
    ribs = world[BONES]["along"][fittings["bone"][fittings["shape"] == Shape.RIB.value]]
    from_rib = np.abs(vertices["paint"][:, 2:3] - ribs).min(1, initial=np.inf) / (bones["length"] + 1e-12)
    knobs = 0.8 + 0.2 * np.cos(2 * np.pi * y / (bones["length"] + 1e-12))
    backbone = smoothstep(-0.85, -0.99, vertices["paint"][:, 0]) * knobs
    on_trunk = np.maximum(smoothstep(1.4, 0.1, from_rib) * smoothstep(0.85, 0.5, vertices["paint"][:, 0]), backbone)
    elsewhere = np.where(bones["role"] == Role.LIMB.value, on_limb, 0.6)
    return np.where(bones["role"] == Role.SPINE.value, on_trunk, elsewhere)
