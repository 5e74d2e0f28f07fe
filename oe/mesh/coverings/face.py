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
from oe.geometry.frames import about_axis, about_x, dual_quaternions, rigid_motions, smoothstep, unit
from oe.geometry.lathe import lathe
from oe.geometry.mesh import Mesh, coloured, joined
from oe.mesh.coverings.chins import Chins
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
    chin: float = 0.0  # The same for a simple head, whose jaw has no joint.


EXPRESSIONS: dict[Mood, Expression] = {
    "calm": Expression(0.8, 0.95, 0.0, 0.0, 0.0),
    "fear": Expression(1.35, 1.25, -0.25, 0.3, 0.75),
    "anger": Expression(0.36, 0.6, 0.45, -0.16, 0.35),
    "tiredness": Expression(0.14, 0.75, -0.25, -0.05, 0.5),
}
SHUT = Expression(-0.27, 0.25, 0.0, -0.08, 0.3)
ASLEEP = SHUT._replace(jaw=0.0)


def blinks(seconds: Array) -> Array:
    """How far a blink has shut the lids at each time. Blinks are irregular, but depend only on the time."""
    phase = (seconds + 0.9 * np.sin(0.53 * seconds) + BLINK_EVERY / 2) % BLINK_EVERY / BLINK
    return np.asarray(np.sqrt(np.sin(np.pi * np.minimum(phase, 1)).clip(0)) * (phase < 1))


def blinking(expression: Expression, seconds: float) -> Expression:
    """The expression with any blink at this time."""
    shut = float(blinks(np.array(seconds)))
    upper, lower = (now + (to - now) * shut for now, to in zip(expression[:2], SHUT[:2], strict=True))
    return expression._replace(upper=upper, lower=lower)


class Face:
    def __init__(self, world: World, first_bone: int) -> None:
        self._bones, self._first = world[BONES], first_bone
        self._eyes: Table = world[FITTINGS][world[FITTINGS]["shape"] == Shape.EYEBALL.value]
        self.has_eyes, self.chins = bool(len(self._eyes)), Chins(world, first_bone + 4 * len(self._eyes))
        self.bone_count = 4 * len(self._eyes) + self.chins.bone_count
        frames = self._eyes["frame"].copy()
        frames[:, :, 0] = np.cross(frames[:, :, 1], frames[:, :, 2])  # Right-handed on either side.
        self._frames = frames
        sides = self._eyes["side"]
        self._inward = np.sign(-(frames[:, 0, 0] * sides) + 0.5 * frames[:, 1, 0]) * (sides != 0)

    def pivots(self) -> tuple[Array, Array]:
        """The bone that carries each extra bone, and the point that it turns about."""
        eyes, (bones, points) = self._eyes.repeat(4), self.chins.pivots()
        return np.concatenate([eyes["bone"], bones]), np.concatenate([eyes["start"], points])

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
        targets = np.full((1, 3), np.nan) if target is None else target[None]
        return np.asarray(self.crowd_motions(skeleton[None], np.array([expression]), targets)[0])

    def crowd_motions(self, skeletons: Array, expressions: Array, targets: Array) -> Array:
        """As `motions`, with a row of each argument for each body. Eyes whose target is NaN look straight out."""
        count, eyes = len(skeletons), np.tile(np.arange(len(self._eyes)), len(skeletons))
        chins = self.chins.motions(skeletons, expressions[:, -1])
        if not len(eyes):
            return chins
        own, frames, inward = self._eyes[eyes], self._frames[eyes], self._inward[eyes]
        carriers = skeletons[:, self._eyes["bone"]].reshape(-1, 2, 4)
        upper, lower, frown, brow, _, _ = expressions.repeat(len(self._eyes), axis=0).T
        rotations, shifts = rigid_motions(carriers)
        sights = (targets.repeat(len(self._eyes), axis=0) - shifts)[:, None] @ rotations - own["start"][:, None]
        x, y, z = np.nan_to_num(unit(sights) @ frames)[:, 0].T
        reach = MOST_EYE_TURN * smoothstep(-0.5, 0.1, y) * (own["form"][:, 0] < 3)
        yaw, pitch = np.arctan2(-x, y).clip(-reach, reach), (0.6 * np.arcsin(z.clip(-1, 1))).clip(-reach, reach)
        local = (
            _about(2, yaw) @ _about(0, pitch),
            _about(1, inward * frown) @ _about(0, upper),
            _about(0, -lower),
            _about(1, 0.6 * inward * frown),
        )
        turns = frames[:, None] @ np.stack(local, axis=1) @ frames.transpose(0, 2, 1)[:, None]
        moves = own["start"][:, None] - (turns @ own["start"][:, None, :, None])[..., 0]
        moves[:, BROW] += frames[:, :, 2] * (own["size"][:, 0] * brow)[:, None]
        motions = after(carriers.repeat(4, axis=0), dual_quaternions(turns.reshape(-1, 3, 3), moves.reshape(-1, 3)))
        return np.concatenate([motions.reshape(count, -1, 2, 4), chins], axis=1)


def _about(axis: int, angles: Array) -> Array:
    """(n, 3, 3): rotations about X, Y or Z."""
    turns, first, second = np.zeros((len(angles), 3, 3)), (axis + 1) % 3, (axis + 2) % 3
    turns[:, axis, axis] = 1
    turns[:, first, first] = turns[:, second, second] = np.cos(angles)
    turns[:, second, first] = np.sin(angles)
    turns[:, first, second] = -turns[:, second, first]
    return turns
