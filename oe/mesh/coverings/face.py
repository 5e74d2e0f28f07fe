"""The animated face. Eyeballs, lids and brows each have an extra bone, after the skeleton's own."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Mood
from oe.blueprint.sketch import Shape
from oe.body.components import BONES, FITTINGS
from oe.body.pose import after
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import about_axis, about_x, about_y, about_z, dual_quaternions, rigid_motions, smoothstep, unit
from oe.geometry.lathe import lathe
from oe.geometry.mesh import Mesh, coloured, joined
from oe.mesh.fittings import make_fittings
from oe.mesh.skin_attributes import paint_coat

BALL, UPPER, LOWER, BROW = range(4)
MOST_EYE_TURN = 0.42  # radians
BLINK_EVERY, BLINK = 4.3, 0.2  # seconds
LID = np.array(
    [(-0.03, 0.9), (-0.035, 1.07), (0.04, 1.09), (0.12, 1.08), (0.45, 0.98), (0.8, 0.72), (1.02, 0.35), (1.07, 0)]
)


class Expression(NamedTuple):
    upper: float  # How far each lid is from the middle of the eye, in radians.
    lower: float
    frown: float  # How far lids and brow tip down towards the nose.
    brow: float  # How far the brow is raised, in the eye's radii.
    jaw: float  # The share of its gape.


EXPRESSIONS: dict[Mood, Expression] = {
    "calm": Expression(0.8, 0.95, 0.0, 0.0, 0.0),
    "fear": Expression(1.35, 1.25, -0.25, 0.3, 0.75),
    "anger": Expression(0.36, 0.6, 0.45, -0.16, 0.35),
    "tiredness": Expression(0.14, 0.75, -0.25, -0.05, 0.5),
}
SHUT = Expression(-0.27, 0.25, 0.0, -0.08, 0.3)


def blinking(expression: Expression, seconds: float) -> Expression:
    """The expression with any blink at this time. Blinks are irregular, but depend only on the time."""
    phase = (seconds + 0.9 * math.sin(0.53 * seconds) + BLINK_EVERY / 2) % BLINK_EVERY / BLINK
    shut = math.sin(math.pi * phase) ** 0.5 if phase < 1 else 0.0
    upper, lower = (now + (to - now) * shut for now, to in zip(expression[:2], SHUT[:2], strict=True))
    return expression._replace(upper=upper, lower=lower)


class Face:
    def __init__(self, world: World, first_bone: int) -> None:
        self._bones, self._first = world[BONES], first_bone
        self._eyes: Table = world[FITTINGS][world[FITTINGS]["shape"] == Shape.EYEBALL.value]
        self.bone_count = 4 * len(self._eyes)
        frames = self._eyes["frame"].copy()
        frames[:, :, 0] = np.cross(frames[:, :, 1], frames[:, :, 2])  # Right-handed on either side.
        self._frames = frames
        sides = self._eyes["side"]
        self._inward = np.sign(-(frames[:, 0, 0] * sides) + 0.5 * frames[:, 1, 0]) * (sides != 0)

    def eyeballs(self) -> Mesh:
        meshes = [make_fittings(self._eyes[k : k + 1]) for k in range(len(self._eyes))]
        for k, mesh in enumerate(meshes):
            mesh.vertices["bones"][:, 0] = self._first + 4 * k + BALL
        return joined(meshes)

    def lids(self) -> Mesh:
        """The eyelids, coloured as skin. At rest each covers half of its eye."""
        cap, meshes = lathe(LID, 20), []
        for k in np.flatnonzero(self._eyes["form"][:, 1]):
            eye = self._eyes[k]
            for lid, way in ((UPPER, 1), (LOWER, -1)):
                turn = self._frames[k] @ about_x(way * math.pi / 2)
                size = eye["size"][0] * (1 if lid == UPPER else 0.975)
                placed = cap._replace(points=cap.points @ turn.T * size + eye["start"], normals=cap.normals @ turn.T)
                vertices = (mesh := coloured(placed, 0, 0, int(eye["part"]), bone=int(eye["bone"]))).vertices
                paint_coat(vertices, self._bones)
                vertices["paint"][:, 0] = np.minimum(vertices["paint"][:, 0], -0.2)
                vertices["paint"][:, 1], vertices["bones"][:, 0] = 0.85, self._first + 4 * k + lid
                vertices["paint"][:, 3], vertices["mark"][:, 1] = np.repeat(LID[:, 0].clip(0) * 0.45, 21), 0.8
                meshes.append(mesh)
        return joined(meshes)

    def bind_brows(self, skin: Mesh) -> Mesh:
        vertices = skin.vertices.copy()
        for k in np.flatnonzero(self._eyes["form"][:, 1]):
            eye = self._eyes[k]
            above = eye["start"] + self._frames[k] @ (0, 0.2, 1.05) * eye["size"][0]
            pull = smoothstep(1.5, 0.6, np.linalg.norm(vertices["vertex"] - above, axis=1) / eye["size"][0])
            near = np.flatnonzero(pull > np.where(vertices["bones"][:, 3] >= self._first, vertices["weights"][:, 3], 0))
            own = vertices["weights"][near, :3]
            kept = own / own.sum(1, keepdims=True) * (1 - 0.95 * pull[near, None])
            vertices["weights"][near] = np.column_stack([kept, 0.95 * pull[near]])
            vertices["bones"][near, 3] = self._first + 4 * k + BROW
        return Mesh(vertices, skin.triangles)

    def with_jaws(self, motions: Array, gape: float) -> Array:
        """The bones' motions with each jaw, and the bones that it carries, opened by the share `gape`."""
        bones, motions = self._bones, motions.copy()
        for row in np.flatnonzero(bones["gape"]) if gape else ():
            jaw, carried = bones[row], np.arange(len(bones)) == row
            for child in range(row + 1, len(bones)):
                carried[child] = carried[bones["parent"][child]]
            turn = about_axis(jaw["frame"][:, 0], gape * jaw["gape"])[None]
            motions[carried] = after(motions[carried], dual_quaternions(turn, jaw["start"] - turn @ jaw["start"]))
        return motions

    def motions(self, skeleton: Array, expression: Expression, target: Array | None) -> Array:
        """The motions of the face's extra bones. The eyes turn towards `target`, as far as they can."""
        if not self.bone_count:
            return np.zeros((0, 2, 4))
        carriers, turns, shifts = skeleton[self._eyes["bone"]], [], []
        for eye, frame, inward, rotation, shift in zip(
            self._eyes, self._frames, self._inward, *rigid_motions(carriers), strict=True
        ):
            x, y, z = (0, 1, 0) if target is None else unit((target - shift) @ rotation - eye["start"]) @ frame
            reach = MOST_EYE_TURN * float(smoothstep(-0.5, 0.1, np.array(y))) * (eye["form"][0] < 3)
            yaw, pitch = (min(max(angle, -reach), reach) for angle in (math.atan2(-x, y), 0.6 * math.asin(z)))
            tip = about_y(inward * expression.frown)
            local = (
                about_z(yaw) @ about_x(pitch),
                tip @ about_x(expression.upper),
                about_x(-expression.lower),
                about_y(0.6 * inward * expression.frown),
            )
            for bone, turn in enumerate(local):
                turns.append(frame @ turn @ frame.T)
                raised = frame[:, 2] * eye["size"][0] * expression.brow * (bone == BROW)
                shifts.append(eye["start"] - turns[-1] @ eye["start"] + raised)
        return after(carriers.repeat(4, axis=0), dual_quaternions(np.array(turns), np.array(shifts)))
