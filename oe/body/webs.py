"""Webs as meshes, and as the flat surfaces on which air and water push."""

import numpy as np

from oe.arrays import Array, Table
from oe.blueprint.sketch import Web
from oe.body.components import BONES, SURFACES, WEBS
from oe.body.mesh import VERTEX, Mesh
from oe.ecs.world import World
from oe.geometry.frames import TINY, smoothstep, unit
from oe.geometry.lathe import grid_triangles

ALONG, ACROSS = np.array((0, 0.15, 0.3, 0.45, 0.6, 0.72, 0.82, 0.9, 0.96, 1)), np.array((0, 0.1, 0.3, 0.5, 0.7, 0.9, 1))
SCALLOP = {Web.SKIN: 0.2, Web.RAYED: 0.16}  # How far the edge dips between rays, as a share of the gap.
GLOSS = {Web.FILM: 0.8, Web.RAYED: 0.5, Web.FLESH: 0.35}
SAMPLES = (np.arange(4) + 0.5) / 4
STRIPS = 3  # along a surface that is longer than it is wide


def _points(corners: Array, along: Array, across: Array) -> Array:
    """(webs, along, across, 3). A web's corners are one ray's root and tip, then the other's."""
    rays = corners[:, ::2, None] + (corners[:, 1::2] - corners[:, ::2])[:, :, None] * along[:, None]
    points: Array = rays[:, 0, :, None] + (rays[:, 1] - rays[:, 0])[:, :, None] * across[:, None]
    return points


def make_webs(webs: Table) -> Mesh:
    """Each has a face on either side."""
    blocks = [np.zeros(0, VERTEX)]
    for kind in np.unique(webs["kind"]):
        rows = webs[webs["kind"] == kind]
        blocks += [_face(rows, Web(kind), side).ravel() for side in (1, -1)]
    vertices, grid = np.concatenate(blocks), grid_triangles(len(ALONG), len(ACROSS))
    triangles = grid + np.arange(0, len(vertices), len(ALONG) * len(ACROSS))[:, None, None]
    a, b, c = (vertices["vertex"][triangles[..., k]] for k in range(3))
    outwards = (np.cross(b - a, c - a) * vertices["normal"][triangles[..., 0]]).sum((1, 2)) > 0
    return Mesh(vertices, np.where(outwards[:, None, None], triangles, triangles[..., ::-1]).reshape(-1, 3))


def _face(rows: Table, kind: Web, side: int) -> Table:
    corners, normal = rows["corners"], rows["normal"][:, None, None]
    along, across = ALONG[:, None, None], ACROSS[:, None]
    points, arch = _points(corners, ALONG, ACROSS), 4 * across * (1 - across)
    middle, gap = points[:, :, 3:4], np.linalg.norm(corners[:, 3] - corners[:, 1], axis=1)[:, None, None, None]
    ray = middle[:, -1:] - middle[:, :1]
    reach = np.linalg.norm(ray, axis=3, keepdims=True)
    edge, shade, lean = smoothstep(0.45, 1, along), 0.72 + 0.28 * np.minimum(4 * arch, 1), 0.25 * (1 - 2 * across)
    sideways = unit(np.cross(normal, ray))
    sideways *= np.sign((sideways * (points[:, -1:, -1:] - points[:, -1:, :1])).sum(3, keepdims=True))
    if kind in (Web.FEATHER, Web.COVERT):
        width = np.maximum(
            1.75 * np.linalg.norm(points[:, 6:7, -1:] - points[:, 6:7, :1], axis=3)[..., None], reach / 5
        )
        outline = np.minimum(0.55 + along, 1) * (1 - along**9) ** 0.5
        points = middle + (across - 0.5) * width * outline * (sideways - 0.1 * normal)
        shade = 0.74 + 0.36 * across - 0.14 * (across == 0.5)
        edge = smoothstep(0.35, 0.85, along) if kind == Web.FEATHER else 0.4 * smoothstep(0.8, 1, along)
        lean = 0.2 * (2 * across - 1)
    elif kind == Web.FLESH:
        shade, lean, edge = np.ones_like(across), 0 * across, along**2
    else:
        points = points - unit(ray) * np.minimum(SCALLOP.get(kind, 0) * gap, reach / 2) * arch * along**2
    block = np.zeros(points.shape[:3], VERTEX)
    block["vertex"], block["normal"] = points, unit(side * (normal + lean * sideways))
    block["bones"][..., 0], block["bones"][..., 1] = rows["bone"][:, None, None], rows["other"][:, None, None]
    block["weights"][..., 0], block["weights"][..., 1] = 1 - ACROSS, ACROSS
    root, fringe = (rows["colours"][:, k, None, None] for k in (0, 1))
    block["paint"][..., :3], block["paint"][..., 3] = (root + (fringe - root) * edge) * shade, GLOSS.get(kind, 0.2)
    block["mark"][..., 0] = rows["part"][:, None, None]
    return block


def add_surfaces(world: World) -> None:
    """Cut each copy of each webbed part into strips along its first bone."""
    webs, bones = world[WEBS][world[WEBS]["lifts"]], world[BONES]
    for part, copy in np.unique(np.column_stack([webs["part"], webs["copy"]]), axis=0):
        own = webs[(webs["part"] == part) & (webs["copy"] == copy)]
        first = int(np.flatnonzero((bones["part"] == part) & (bones["copy"] == copy))[0])
        points, nudge = _points(own["corners"], SAMPLES, SAMPLES), 1e-3
        steps = [_points(own["corners"], SAMPLES + a, SAMPLES + b) - points for a, b in ((nudge, 0), (0, nudge))]
        areas = np.linalg.norm(np.cross(steps[0], steps[1]), axis=3) / (nudge * len(SAMPLES)) ** 2 + TINY**2
        gaps = np.linalg.norm(own["corners"][:, 3] - own["corners"][:, 1], axis=1)
        scallops = SCALLOP.get(own["kind"][0], 0) * gaps**2 / 2
        areas = (areas * np.maximum(1 - scallops / areas.sum((1, 2)), 0.5)[:, None, None]).ravel()
        points, normal, span_way = points.reshape(-1, 3), own["normal"][0], bones["frame"][first, :, 1]
        # Its aspect ratio is against a flow from ahead. One that stands out from the body is half of a pair.
        breadth = np.ptp(own["corners"].reshape(-1, 3) @ unit(np.cross(normal, (1e-3, 1, 2e-3))))
        trails = abs(span_way[1]) > 0.7
        aspect = max((1 if trails else 2) * breadth**2 / areas.sum(), 0.2)
        outwards, count = points @ span_way, STRIPS if aspect > 3 and not trails else 1
        strips = np.minimum((outwards - outwards.min()) / (np.ptp(outwards) + TINY) * count, count - 1).astype(int)
        for inside in (strips == k for k in np.unique(strips)):
            centre = np.average(points[inside], 0, areas[inside])
            chord = np.sqrt(12 * np.average((points[inside, 1] - centre[1]) ** 2, 0, areas[inside])) + TINY
            ahead = unit(np.array((0, 1, 0)) - normal * normal[1])
            quarter_chord, area = centre + ahead * chord / 4, areas[inside].sum()
            world.add(
                SURFACES, 0, 1, bone=first, centre=quarter_chord, normal=normal, area=area, chord=chord, aspect=aspect
            )
