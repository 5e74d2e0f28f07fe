"""How a body's outside changes with its state: fat, pregnancy, breath and youth. `morphing.glsl` applies these."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import Lung, Mouth
from oe.blueprint.sketch import Role, Shape
from oe.body.components import BONES, CONES, FITTINGS, ORGANS
from oe.body.growth.depots import swollen
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import lengths, smoothstep, unit
from oe.geometry.mesh import Mesh

# A second vertex array. Each is how far a vertex moves, in metres on the resting body, when that state is at 1.
MORPH = np.dtype(
    [
        ("fat", np.float32, 3),
        ("brood", np.float32, 3),
        ("breath", np.float32, 3),
        ("youth", np.float32, 4),  # The last is the vertex's share in the growth of the head.
    ]
)
MOST_WOUNDS = 4
BODY_STATE = np.dtype(  # One body's row of the `body_states` texture.
    [
        ("fat", np.float32),  # From -1 to 1: how much fuller its stores are than the blueprint's.
        ("brood", np.float32),  # 1 at the end of a pregnancy
        ("breath", np.float32),  # 1 at the top of the deepest breath
        ("youth", np.float32),  # 0 in an adult, and about 1 in a newborn
        ("head", np.float32, 3),  # Where the middle of its head is now, in the frame of its bones' motions.
        ("head_growth", np.float32),  # How much larger its head is than an adult's would be, at its length.
        ("wounds", np.float32, (MOST_WOUNDS, 4)),  # Each is a point on the resting body, and a severity up to 1.
        # Only a crowd shows the rest.
        ("colour_change", np.float32, (3, 4)),  # This times its coat's red, green, blue and 1 is added to that coat.
        ("markings_change", np.float32),  # The opacity of its markings is multiplied by 1 plus this.
        ("padding", np.float32, 3),
    ]
)
# In the trunk's radius. Each is what it swells by all round, and by how much more at the belly or the flanks.
FAT_SWELL, BROOD_SWELL, BREATH_SWELL = (0.2, 0.22), (0.5, 0.25), (0.05, 0.08)
BROOD_REACH, CHEST_REACH = 1.35, 1.7  # along the trunk, in its greatest radius
WOMB_BEHIND = 1.3  # the middle of the trunk's bulk, in the same measure
THIN, THICK = 0.35, 0.85  # Spine that is thinner than the first, against the thickest, is neck or tail.
HEAD_EDGE, NECK_EDGE = 1.1, 2.6  # The head's growth fades out between these, in its radius.
HORN_BUDS = 0.8  # The share of its horns that a newborn lacks.


class Head(NamedTuple):
    bone: int
    centre: Array
    radius: float


class Morphs:
    """The morphs of the one creature in `world`, for any of its meshes."""

    def __init__(self, blueprint: Blueprint, world: World) -> None:
        self._blueprint, self._world, self.head = blueprint, world, find_head(blueprint, world)
        bones, flesh = world[BONES], world[CONES]
        spine = flesh[bones["role"][flesh["bone"]] == Role.SPINE.value]
        self._radii = np.zeros(len(bones) + 1)  # of each bone of the spine. The last stands for all extra bones.
        np.maximum.at(self._radii, spine["bone"], spine["radii"].mean(1) * spine["squash"].mean(1))

    def of(self, mesh: Mesh, growing: bool = True) -> Table:
        """A row of MORPH for each vertex. For a body that is not `growing`, only breath is worked out."""
        vertices, morphs = mesh.vertices, np.zeros(len(mesh.vertices), MORPH)
        if not len(vertices):
            return morphs
        if self._radii.any():
            self._swell_trunk(vertices, morphs)
        if growing:
            morphs["fat"] += self.depot_offsets(mesh)
            morphs["youth"][:, :3], morphs["youth"][:, 3] = self._horn_buds(vertices), self._head_shares(vertices)
        return morphs

    def depot_offsets(self, mesh: Mesh) -> Array:
        """How far each vertex moves as the depots of fat go from empty to full."""
        empty, full = (swollen(self._on_skeleton(mesh), self._world, fatness) for fatness in (0.0, 1.0))
        return np.asarray(full.vertices["vertex"] - empty.vertices["vertex"])

    def _on_skeleton(self, mesh: Mesh) -> Mesh:
        """The mesh, with the head's bone in place of the face's extra bones."""
        vertices, bones = mesh.vertices.copy(), mesh.vertices["bones"]
        vertices["bones"] = np.where(bones < len(self._world[BONES]), bones, self.head.bone if self.head else 0)
        return Mesh(vertices, mesh.triangles)

    def _swell_trunk(self, vertices: Table, morphs: Table) -> None:
        bones, widest = self._world[BONES], float(self._radii.max())
        pulling = vertices["bones"].astype(np.intp).clip(0, len(bones))
        pulls = vertices["weights"] * smoothstep(THIN, THICK, self._radii / widest)[pulling]
        rows = np.flatnonzero(pulls.any(1))
        pulling, pulls, points = pulling[rows].clip(0, len(bones) - 1), pulls[rows], vertices["vertex"][rows]
        shares = pulls / pulls.sum(1, keepdims=True)
        starts, axes, bellies = (
            np.einsum("nk,nki->ni", shares, column[pulling])
            for column in (bones["start"], bones["frame"][:, :, 1], bones["belly"])
        )
        axes = unit(axes)
        middles = starts + axes * ((points - starts) * axes).sum(1, keepdims=True)
        ways, away = unit(points - middles), lengths(points - middles)
        radii = (shares * self._radii[pulling]).sum(1, keepdims=True)
        outwards = ways * np.minimum(away, radii) * pulls.sum(1, keepdims=True)
        below = smoothstep(-0.5, 1.0, (ways * unit(bellies)).sum(1, keepdims=True))
        off_the_back = smoothstep(0.0, 0.3, below + 0.06)
        morphs["fat"][rows] = outwards * (FAT_SWELL[0] + FAT_SWELL[1] * below)
        girths = self._radii[:-1] ** 4 * bones["length"]
        womb = np.average(bones["start"] + bones["frame"][:, :, 1] * bones["length"][:, None] / 2, 0, girths)
        womb = womb - unit(np.average(bones["frame"][:, :, 1], 0, girths)) * WOMB_BEHIND * widest
        in_trunk = smoothstep(0.0, 0.6, pulls.sum(1, keepdims=True))  # A slim waist swells as far as a deep one.
        near_womb = np.exp(-((lengths(middles - womb) / (BROOD_REACH * widest)) ** 2))
        morphs["brood"][rows] = (
            ways * widest * in_trunk * (BROOD_SWELL[0] + BROOD_SWELL[1] * below) * off_the_back * near_womb
        )
        if (chest := self._place_of(Lung)) is not None:
            near_chest = np.exp(-((lengths(middles - chest) / (CHEST_REACH * widest)) ** 2))
            morphs["breath"][rows] = outwards * (BREATH_SWELL[0] + BREATH_SWELL[1] * off_the_back) * near_chest

    def _place_of(self, kind: type) -> Array | None:
        organs = _organs_of(self._blueprint, self._world, kind)
        return organs["start"].mean(0) if len(organs) else None

    def _head_shares(self, vertices: Table) -> Array:
        """1 on a skull and all that it carries, fading out down the neck."""
        if not self.head:
            return np.zeros(len(vertices))
        bones, pulling = self._world[BONES], vertices["bones"].astype(np.intp)
        roles = bones["role"]
        whole = (roles == Role.JAW.value) | (np.arange(len(bones)) == self.head.bone) & (roles == Role.HEAD.value)
        for row in range(1, len(bones)):
            whole[row] |= whole[bones["parent"][row]] and roles[row] != Role.TENTACLE.value
        blends = np.isin(roles, (Role.SPINE.value, Role.HEAD.value, Role.TENTACLE.value))
        whole, blends = np.append(whole, whole[self.head.bone]), np.append(blends, True)
        near = smoothstep(NECK_EDGE, HEAD_EDGE, lengths(vertices["vertex"] - self.head.centre) / self.head.radius)
        shares = np.where(whole.take(pulling, mode="clip"), 1, blends.take(pulling, mode="clip") * near)
        return np.asarray((shares * vertices["weights"]).sum(1))

    def _horn_buds(self, vertices: Table) -> Array:
        """Offsets that shrink each horn towards its root."""
        fittings, offsets = self._world[FITTINGS], np.zeros((len(vertices), 3))
        for part in self._blueprint.parts:
            own, rows = fittings[fittings["part"] == part.id], np.flatnonzero(vertices["mark"][:, 0] == part.id)
            if part.weapon == "horns" and len(own):
                roots = own["start"][np.unique(own["copy"], return_index=True)[1]]
                ways = roots - vertices["vertex"][rows, None]
                offsets[rows] = HORN_BUDS * ways[np.arange(len(rows)), lengths(ways)[..., 0].argmin(1)]
        return offsets


def find_head(blueprint: Blueprint, world: World) -> Head | None:
    """The flesh that carries the eyes, or else the mouth. A body with neither has no head."""
    fittings, flesh = world[FITTINGS], world[CONES]
    eyes = fittings[fittings["shape"] == Shape.EYEBALL.value]
    features = eyes if len(eyes) else _organs_of(blueprint, world, Mouth)
    own = flesh[flesh["bone"] == np.bincount(features["bone"], minlength=1).argmax()]
    if not len(features) or not len(own):
        return None
    radii = own["radii"] * own["squash"].mean(1, keepdims=True)
    centre = np.average(cones.ends(own).reshape(-1, 3), axis=0, weights=radii.ravel() ** 2)
    return Head(int(own["bone"][0]), centre, float(radii.max()))


def _organs_of(blueprint: Blueprint, world: World, kind: type) -> Table:
    ids = [part.id for part in blueprint.parts if isinstance(part, kind)]
    organs: Table = world[ORGANS][np.isin(world[ORGANS]["part"], ids)]
    return organs
