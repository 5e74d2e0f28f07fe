"""Morph targets, by which one model is drawn as any animal whose genes are not far from its own.

The model's blueprint is grown again with each shape gene a step larger, and its meshes follow their guides there. The
size gene needs no target, since it scales the whole. After those of the genes come two targets for fur.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from game.ecosystem.genes.expression import body_plan, express, working_genes
from game.ecosystem.genes.genome import FAT, GENES, IS_SHAPE, SIZE, genes_with
from game.scenes.sandbox.retargeting import Landmarks, Retargeter
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Pelt
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Spine
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES, LEGS, LINKS
from oe.body.grow import grow
from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.mesh import Mesh
from oe.mesh.coverings import fur
from oe.mesh.coverings.face import Face
from oe.mesh.coverings.morphs import Morphs, find_head
from oe.mesh.coverings.simplified import LodModel
from oe.mesh.coverings.variation import Variation
from oe.mesh.guide_binding import Binder, displacements
from oe.mesh.guides import Guides, Kind, guides_of, motions_between

STEP = 0.25  # Each target is measured with its gene this much larger.
UNSEEN = 1e-3  # An offset that is under this share of the body's size is dropped.
MODELLED_FUR = 0.45  # Shorter fur is modelled this long and drawn shorter, since short fur is meshed with gaps.
SWELLING = (0.0, 0.35, 0.7)  # At each level of detail, the skin swells by this share of the depth of its pelt.
# A gene's effect on a part is multiplied by that of another gene, if that one scales the same part.
WITHIN = {
    "front legs": "legs",
    "middle legs": "legs",
    "hind legs": "legs",
    "jaws": "head",
    "horns": "head",
    "ears": "head",
}
STOUT, SPHERES = 0.7, 3  # The trunk rests on this many spheres, each at least this thick against the thickest.
NECK_BONES = 4  # A bend is spread over this many.


class Proportions(NamedTuple):
    genes: Array  # The place in GENES of each target's gene,
    within: Array  # and of the gene that multiplies it, or -1.
    fur: float  # The length of the model's pelt, or 0.
    variations: list[dict[str, Variation]]  # for each mesh of each level
    retargeter: Retargeter

    @staticmethod
    def of(model: LodModel, mouth: tuple[int, Array] | None) -> "Proportions":
        """`mouth` is a bone and a point on it."""
        look, parts = model.blueprint, body_plan(model.blueprint).parts
        names = [GENES[k] for k in np.flatnonzero(working_genes(look) & IS_SHAPE) if k != SIZE]
        bodies = [express(look, genes_with(**{name: 1 + STEP})) for name in names]
        nested = {
            name: outer for name, outer in WITHIN.items() if name in parts and parts[name] <= parts.get(outer, set())
        }
        genes = np.array([GENES.index(name) for name in names], int)
        within = np.array([GENES.index(nested[name]) if name in nested else -1 for name in names], int)
        offsets_of = _mesh_offsets(model, bodies, genes == FAT)
        targets = [{name: offsets_of(name, mesh) for name, mesh in level.items()} for level in model.levels]
        retargeter = _retargeter(model, bodies, _on_skin(model.levels[0]["skin"], targets[0]["skin"], mouth))
        length = look.pelt.length * (look.pelt.grows != "nothing")
        return Proportions(genes, within, length, _variations(model, targets), retargeter)

    def weights(self, factors: Array) -> Array:
        """Those of the genes' targets, for each row of `factors`: an animal's genes against the model's."""
        return np.asarray(
            (factors[:, self.genes] - 1) * np.where(self.within < 0, 1, factors[:, self.within]), np.float32
        )

    def fur_weights(self, lengths: Array) -> Array:
        """Those of the last two targets, for pelts of these lengths."""
        shares = lengths / self.fur if self.fur else 0 * lengths
        return np.column_stack([shares - 1, shares])


def furred(look: Blueprint) -> Blueprint:
    """The blueprint to model, which has fur if any genes could give it some."""
    if look.pelt.grows == "fur":
        return look.changed(pelt=look.pelt.changed(length=max(look.pelt.length, MODELLED_FUR)))
    if look.pelt.grows == "nothing" and not look.is_machine and body_plan(look).can_grow_fur:
        return look.changed(pelt=Pelt(grows="fur", length=MODELLED_FUR))
    return look


def _mesh_offsets(model: LodModel, bodies: Sequence[Blueprint], is_fat: Array) -> Callable[[str, Mesh], Array]:
    """A function from a mesh and its name to its (vertices, targets, 3) offsets."""
    look, guides = model.blueprint, guides_of(model.blueprint, False)
    binder = Binder(model.world, guides, False, {part.id for part in look.parts if part.is_covering})
    motions = np.reshape(
        [motions_between(guides, _guides_like(look, guides, body)) for body in bodies], (-1, len(guides.keys), 2, 4, 4)
    )
    morphs = Morphs(look, model.world)

    def offsets_of(name: str, mesh: Mesh) -> Array:
        if not (len(mesh.vertices) and len(bodies)):
            return np.zeros((len(mesh.vertices), len(bodies), 3))
        is_flesh, is_fur = name in ("skin", "fur", "pelt"), name in ("fur", "pelt")
        points = mesh.vertices["vertex"] - mesh.vertices["lift"] * is_fur  # A tuft moves whole, with its root.
        offsets = displacements(points, binder.bind(mesh.vertices, is_flesh), motions / STEP)
        if is_flesh and is_fat.any():
            offsets[:, is_fat] += look.fatness * morphs.depot_offsets(mesh)[:, None]
        return offsets

    return offsets_of


def _along_spine(look: Blueprint, body: Blueprint, values: Array) -> Array:
    """From values at the joints of `body`'s spine, to those at the same places in the flesh as the joints of `look`'s.

    Vertebrae are evenly spaced, so they slide through the flesh when one stretch of a spine is lengthened.
    """
    wanted, known = (lay_out(each).rails[each.root.id].at[: len(values)] for each in (look, body))
    columns = [np.interp(wanted, known, column) for column in values.reshape(len(values), -1).T]
    return np.transpose(columns).reshape(values.shape)


def _guides_like(look: Blueprint, guides: Guides, body: Blueprint) -> Guides:
    """The guides of `body`, with those of its spine in the same flesh as `look`'s `guides`."""
    own = guides_of(body, False)
    if isinstance(look.root, Spine):
        old, new = (lay_out(each).rails[each.root.id] for each in (look, body))
        rows = np.flatnonzero((own.parts == look.root.id) & (own.kinds == Kind.CONE))
        joints = np.column_stack([np.arange(len(rows)), np.arange(len(rows)) + 1])
        own.ends[rows] = _along_spine(look, body, new.points)[joints]
        own.axes[rows] = guides.axes[rows] * (_along_spine(look, body, new.radii) / old.radii)[joints][:, :, None]
    return own


def _grown_like(look: Blueprint, body: Blueprint) -> World:
    """`body` grown, with the bones and the cones of its spine starting in the same flesh as `look`'s."""
    world = grow(body)
    if isinstance(look.root, Spine):
        for table, name in ((world[BONES], "start"), (world[CONES], "start"), (world[CONES], "radii")):
            rows = table["part"] == look.root.id
            table[name][rows] = _along_spine(look, body, table[name][rows])
    return world


def _variations(model: LodModel, targets: list[dict[str, Array]]) -> list[dict[str, Variation]]:
    """Tufts grow along their length. From afar there are few or none, so the skin swells in their place."""
    look, world = model.blueprint, model.world
    coated = [part.id for part in look.parts if part.is_sheet or part.is_covering]
    least, variations = UNSEEN * float(world[BUILDS]["size"][0]), []
    for level, (meshes, own) in enumerate(zip(model.levels, targets, strict=True)):
        variations.append(dict[str, Variation]())
        for name, mesh in meshes.items():
            pelt = np.zeros((len(mesh.vertices), 2, 3))
            if name in ("fur", "pelt") and len(pelt):
                pelt[:, 0] = fur.pelt_offsets(mesh, look, world)
            elif name == "skin" and level and len(pelt):
                pelt[:, 1] = (
                    SWELLING[level] * fur.pelt_depths(mesh.vertices, look, world)[:, None] * mesh.vertices["normal"]
                )
            follows_coat = np.isin(mesh.vertices["mark"][:, 0], coated) | (name != "outer")
            variations[level][name] = Variation.of(np.concatenate([own[name], pelt], axis=1), follows_coat, least)
    return variations


def _on_skin(skin: Mesh, offsets: Array, place: tuple[int, Array] | None) -> Landmarks:
    """A point that moves as the nearest skin does."""
    bone, point = place or (0, np.zeros(3))
    nearest = np.linalg.norm(skin.vertices["vertex"] - point, axis=1).argsort()[:1]
    return Landmarks(np.array([bone]), point[None], offsets[nearest].sum(0)[:, None])


def _retargeter(model: LodModel, bodies: Sequence[Blueprint], mouth: Landmarks) -> Retargeter:
    look, world = model.blueprint, model.world
    worlds = [_grown_like(look, body) for body in bodies]
    bones, flesh, legs = world[BONES], world[CONES], world[LEGS]

    def measured(measure: Callable[[World], Array]) -> Array:
        """The model's own figures, and then each target's change. A gene that changes their number has none."""
        own = measure(world)
        changes = [(new - own) / STEP if (new := measure(other)).shape == own.shape else 0 * own for other in worlds]
        return np.array([own, *changes], np.float32)

    def landmarks(carriers: Array | list[int], measure: Callable[[World], Array]) -> Landmarks:
        points = measured(measure)
        return Landmarks(np.array(carriers, int), points[0], points[1:])

    ancestors = np.eye(len(bones), dtype=np.float32)
    for row in np.flatnonzero(bones["parent"] != NO_ROW):
        ancestors[row] += ancestors[bones["parent"][row]]
    joints = landmarks(np.maximum(bones["parent"], 0), lambda own: own[BONES]["start"])

    girths = flesh["radii"][:, 0] * (bones["role"][flesh["bone"]] == Role.SPINE.value)
    stout = np.flatnonzero(girths >= STOUT * girths.max())
    spheres = stout[np.linspace(0, len(stout) - 1, SPHERES).astype(int)]
    soles = landmarks(np.where(legs["foot"] != NO_ROW, legs["foot"], legs["last"]), lambda own: own[LEGS]["support"])
    middles, radii = (
        measured(lambda own: own[CONES]["start"]),
        measured(lambda own: own[CONES]["radii"][:, 0] * own[CONES]["squash"][:, 1]),
    )
    supports = Landmarks(
        np.concatenate([soles.bones, flesh["bone"][spheres]]),
        np.concatenate([soles.points, middles[0, spheres]]),
        np.concatenate([soles.targets, middles[1:, spheres]], axis=1),
    )
    stand_height = max(float(world[BUILDS]["stand_height"][0]), 1e-6)
    ahead = soles.points[:, 1] - soles.points[:, 1].sum() / max(len(legs), 1)
    neck, shares = _neck(world, ancestors, int(mouth.bones[0]))
    head = model.head
    return Retargeter(
        joints=joints,
        ancestors=ancestors,
        centre=landmarks([world[LINKS]["bone"][world[BODIES]["trunk"][0]]], lambda own: own[BODIES]["centre"]),
        supports=supports,
        support_radii=np.pad(radii[:, spheres], ((0, 0), (len(legs), 0))),
        tilts=-soles.targets[..., 2] @ ahead / (ahead @ ahead + (0.1 * stand_height) ** 2),
        stand_height=stand_height,
        mouth=mouth,
        neck=Landmarks(np.array([neck]), joints.points[[neck]], joints.targets[:, [neck]]),
        neck_shares=shares,
        head=landmarks([head.bone if head else 0], lambda own: _head_centre(look, own)),
        face=landmarks(Face(world, 0).pivots()[0], lambda own: Face(own, 0).pivots()[1]),
    )


def _head_centre(look: Blueprint, world: World) -> Array:
    return head.centre[None] if (head := find_head(look, world)) else np.zeros((1, 3))


def _neck(world: World, ancestors: Array, mouth: int) -> tuple[int, Array]:
    """The first bone on the way to the mouth that carries no legs, and each bone's share in a bend there."""
    way = ancestors[mouth] * ~ancestors[world[LEGS]["root"]].any(0) * bool(len(world[LEGS]))
    passed = ancestors @ way
    on_spine = world[BONES]["role"] == Role.SPINE.value
    return int(way.argmax()), np.minimum(passed / np.where(on_spine, min(NECK_BONES, max(way @ on_spine, 1)), 1), 1)
