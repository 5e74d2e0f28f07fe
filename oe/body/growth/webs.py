"""The webs and feathers of wings and fins, as meshes."""

import numpy as np

from oe.blueprint.sketch import Web
from oe.core.arrays import Array, Table
from oe.geometry.frames import smoothstep, unit
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh

ALONG, ACROSS = np.array((0, 0.15, 0.3, 0.45, 0.6, 0.72, 0.82, 0.9, 0.96, 1)), np.array((0, 0.1, 0.3, 0.5, 0.7, 0.9, 1))
SCALLOP = {Web.SKIN: 0.2, Web.RAYED: 0.16}  # How far the edge dips between rays, as a share of the gap.
GLOSS = {Web.FILM: 0.8, Web.RAYED: 0.5, Web.FLESH: 0.35}


def web_points(corners: Array, along: Array, across: Array) -> Array:
    """Points over each web, as (webs, along, across, 3). The corners are one ray's root and tip, then the other's."""
    rays = corners[:, ::2, None] + (corners[:, 1::2] - corners[:, ::2])[:, :, None] * along[:, None]
    points: Array = rays[:, 0, :, None] + (rays[:, 1] - rays[:, 0])[:, :, None] * across[:, None]
    return points


def make_webs(webs: Table) -> Mesh:
    """Mesh the webs, each with a face on either side."""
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
    points, arch = web_points(corners, ALONG, ACROSS), 4 * across * (1 - across)
    middle, gap = points[:, :, 3:4], np.linalg.norm(corners[:, 3] - corners[:, 1], axis=1)[:, None, None, None]
    ray = middle[:, -1:] - middle[:, :1]
    reach = np.linalg.norm(ray, axis=3, keepdims=True)
    edge, shade, lean = smoothstep(0.45, 1, along), 0.72 + 0.28 * np.minimum(4 * arch, 1), 0.25 * (1 - 2 * across)
    sideways = unit(np.cross(normal, ray))
    sideways *= np.sign((sideways * (points[:, -1:, -1:] - points[:, -1:, :1])).sum(3, keepdims=True))
    if kind in (Web.FEATHER, Web.COVERT):
        spread = np.linalg.norm(points[:, 6:7, -1:] - points[:, 6:7, :1], axis=3)
        width = np.maximum(1.75 * spread[..., None], reach / 5)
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
