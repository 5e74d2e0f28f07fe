"""The organs, their tubes and the blood vessels, as meshes."""

import numpy as np

from oe.blueprint.blood import PIGMENTS
from oe.blueprint.parameters import rgb
from oe.blueprint.parts.organs import Cargo, Intestine, Organ, System
from oe.body.components import ORGANS
from oe.core.arrays import Array, Table
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import unit
from oe.geometry.mesh import Mesh, coloured, joined
from oe.geometry.surface_nets import Surface
from oe.geometry.sweeps import swept
from oe.mesh.anatomy.organ_shapes import VEIN, WET, organ_mesh
from oe.mesh.anatomy.routes import TubeRoutes
from oe.mesh.models import model_of
from oe.physiology.systems import OrganSystems

SYSTEM_OF: dict[Cargo, System] = {
    "air": "respiratory",
    "food": "digestive",
    "seed": "reproductive",
    "blood": "circulatory",
}
TUBE_TINTS = {"air": "#bcd8e4", "food": "#dc9a84", "seed": "#e6a8c8"}
IDLE_GREY = 0.6  # How far an organ that does not work is greyed.


def organ_matrix(row: Table, organ: Organ) -> Array:
    """The matrix from an organ's unit shape to the creature's axes."""
    matrix: Array = row["frame"] * row["half_size"] * (organ.stretch if isinstance(organ, Intestine) else 1)
    return matrix


def placed_organ(organ: Organ, matrix: Array, centre: Array) -> Mesh:
    vertices, triangles = organ_mesh(organ)
    if model := model_of(organ):
        surface = Surface(model.points * (1, 2, 1) - (0, 1, 0), unit(model.normals * (1, 0.5, 1)), model.triangles)
        vertices, triangles = coloured(surface, model.flat_colours, WET, organ.id)
    vertices = vertices.copy()
    vertices["vertex"] = vertices["vertex"] @ matrix.T + centre
    vertices["normal"], vertices["mark"][:, 0] = unit(vertices["normal"] @ np.linalg.inv(matrix)), organ.id
    return Mesh(vertices, triangles if np.linalg.det(matrix) > 0 else triangles[:, ::-1])


def make_viscera(systems: OrganSystems, focus: System | None) -> tuple[Mesh, Mesh]:
    """Two meshes: the organs of the system in `focus` (all of them, if it is None), and the rest."""
    meshes: list[tuple[System, Mesh]] = []
    for row, organ in zip(systems.world[ORGANS], systems.parts, strict=True):
        mesh = placed_organ(organ, organ_matrix(row, organ), row["start"])
        colours = mesh.vertices["paint"][:, :3]
        colours += (0.8 * colours.mean(1, keepdims=True) - colours) * IDLE_GREY * (not row["working"])
        meshes.append((organ.system, mesh))
    routes, blood = TubeRoutes(systems), PIGMENTS[systems.blueprint.blood.pigment].tint
    for tube, cargo, route in routes.tubes():
        surface, along = swept(route[:, :3], route[:, 3], 10), arc_lengths(route[:, :3]) / route[:, 3].mean()
        rings = np.repeat(np.r_[0, along, along[-1]], 11) * (cargo == "air")
        meshes.append((SYSTEM_OF[cargo], coloured(surface, rgb(TUBE_TINTS.get(cargo, blood)), WET, tube, rings)))
    spent = np.array(rgb(VEIN if systems.blueprint.blood.pigment == "red" else blood)) * 0.85
    for side, tint in ((1, np.array(rgb(blood))), (-1, spent)):
        meshes += [("circulatory", coloured(swept(r[:, :3], r[:, 3], 5), tint, 0.5, 0)) for r in routes.vessels(side)]
    shown, rest = (joined(m for system, m in meshes if (focus in (None, system)) == wanted) for wanted in (True, False))
    return shown, rest
