"""Binds the vertices of a creature's meshes to its guides, so that the meshes can follow an edit."""

from collections.abc import Set

import numpy as np
from numpy.typing import ArrayLike

from oe.blueprint.sketch import Skinning
from oe.body.components import CONES, FITTINGS, LOBES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import TINY
from oe.mesh.fittings import make_fittings
from oe.mesh.guides import Guides, Kind

GUIDES_PER_VERTEX = 4
BINDING = np.dtype(
    [
        ("guides", np.float32, GUIDES_PER_VERTEX),  # Each is a guide's row, plus half the way along that guide.
        ("guide_weights", np.float32, GUIDES_PER_VERTEX),  # They sum to 1, or are all 0 for a vertex that stays put.
    ]
)
FALLOFF = 0.12  # A guide's pull ends this far beyond the nearest guide, in the vertex's distance from that one's axis.
MOST_PAIRS = 500_000  # of vertices and guides at a time, which limits the memory used
HASH_FACTORS = np.array((0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9), np.uint64)  # large and odd
Pulls = tuple[Array, Array, Array]  # vertices, their guides as in BINDING, and weights


class Binder:
    def __init__(self, world: World, guides: Guides, inner: bool, draped: Set[int]) -> None:
        """`inner` is as for `guides_of`. The `draped` parts follow the flesh under them, not their own guides."""
        self._world, self._guides, self._draped = world, guides, np.array(list(draped), np.float32)
        # The fittings are meshed again, marked with their guides. A vertex is then known by where it is.
        fittings = world[FITTINGS][inner | ~world[FITTINGS]["inner"]]
        fittings["part"] = np.flatnonzero(guides.kinds >= Kind.FITTING)
        stamped = make_fittings(fittings).vertices
        self._places, firsts = np.unique(_hashes(stamped), return_index=True)
        self._fittings = stamped["mark"][firsts, 0].astype(int)

    def bind(self, vertices: Table, is_flesh: bool) -> Table:
        """A BINDING for each vertex.

        A fitting's vertex follows that fitting. In a mesh that `is_flesh`, any other follows the cones of its bones,
        as does one of a draped part. The rest follow the nearest guides of their own parts, or else the nearest cones.
        """
        points, parts = vertices["vertex"] - vertices["lift"] * is_flesh, vertices["mark"][:, 0]
        is_draped, unbound = np.isin(parts, self._draped), np.ones(len(vertices), bool)
        found = [self._to_fittings(vertices)]
        unbound[found[0][0]] = False
        found += self._to_bones(points, vertices, unbound & (is_draped | is_flesh))
        for rows, _, _ in found:
            unbound[rows] = False
        rest = np.flatnonzero(unbound)
        for part, own in _groups(parts[rest]):
            candidates = self._guides_of(0 if is_draped[rest[own[0]]] else part)
            found += _pulls(points, rest[own], np.ones(len(own), np.float32), self._guides, candidates)
        return _strongest(len(vertices), found)

    def _to_fittings(self, vertices: Table) -> Pulls:
        hashes = _hashes(vertices)
        rows = np.flatnonzero(np.isin(hashes, self._places))
        guides = self._fittings[self._places.searchsorted(hashes[rows])]
        starts, tips = self._guides.ends[guides].transpose(1, 0, 2)
        spans = tips - starts
        along = ((vertices["vertex"][rows] - starts) * spans).sum(1) / np.maximum((spans * spans).sum(1), TINY**2)
        return rows, guides + along.clip(0, 1) / 2, np.ones(len(rows))

    def _to_bones(self, points: Array, vertices: Table, wanted: Array) -> list[Pulls]:
        flesh, found = self._world[CONES], list[Pulls]()
        has_skin = self._world[LOBES]["shell"][flesh["lobe"]] != Skinning.HARD.value
        rows, slots = np.nonzero(vertices["weights"] * wanted[:, None])
        for bone, own in _groups(vertices["bones"][rows, slots]):
            on_bone, weights = flesh["bone"] == bone, vertices["weights"][rows[own], slots[own]]
            if on_bone.any():  # The face's and the cloth's bones have no cones.
                candidates = np.flatnonzero(on_bone & has_skin if has_skin[on_bone].any() else on_bone)
                found += _pulls(points, rows[own], weights, self._guides, candidates)
        return found

    def _guides_of(self, part: ArrayLike) -> Array:
        """The part's webs if it has any, or else its cones, or else its other guides. With none, every cone."""
        kinds, own = self._guides.kinds, self._guides.parts.astype(np.float32) == part
        choices = own & (kinds == Kind.WEB), own & (kinds == Kind.CONE), own, kinds == Kind.CONE
        return np.flatnonzero(next(choice for choice in choices if choice.any()))


def deformed(points: Array, binding: Table, motions: Array) -> Array:
    """Where bound points go under `motions_between`'s motions. `deforming.glsl` does the same on the GPU."""
    rows, along = binding["guides"].astype(np.intp), 2 * (binding["guides"] % 1)
    shares = binding["guide_weights"][..., None] * np.stack([1 - along, along], axis=2)
    blended = np.einsum("nge,ngeij->nij", shares, motions[rows, :, :3])
    moved: Array = points + np.einsum("nij,nj->ni", blended[..., :3], points) + blended[..., 3]
    return moved


def displacements(points: Array, binding: Table, motions: Array) -> Array:
    """How far `deformed` moves each point under each of several sets of motions, as (points, sets, 3)."""
    rows, along = binding["guides"].astype(np.intp), 2 * (binding["guides"] % 1)
    maps = motions[..., :3, :].astype(np.float32).transpose(1, 2, 4, 0, 3).reshape(motions.shape[1], 8, -1)
    shares = binding["guide_weights"][..., None] * np.stack([1 - along, along], axis=2)
    inputs = shares[..., None] * np.pad(points, ((0, 0), (0, 1)), constant_values=1)[:, None, None]
    moves, (vertices, slots) = np.zeros((len(points), maps.shape[2]), np.float32), np.nonzero(binding["guide_weights"])
    for guide, own in _groups(rows[vertices, slots]):
        np.add.at(moves, vertices[own], inputs[vertices[own], slots[own]].reshape(-1, 8) @ maps[guide])
    return moves.reshape(len(points), -1, 3)


def _hashes(vertices: Table) -> Array:
    """One number for each vertex's exact position."""
    hashes: Array = vertices["vertex"].view(np.uint32) @ HASH_FACTORS
    return hashes


def _groups(labels: Array) -> list[tuple[Array, Array]]:
    """Each label, with the places at which it occurs."""
    order = labels.argsort(kind="stable")
    names, starts = np.unique(labels[order], return_index=True)
    return list(zip(names, np.split(order, starts[1:]), strict=False))


def _pulls(points: Array, rows: Array, weights: Array, guides: Guides, candidates: Array) -> list[Pulls]:
    """Share each of these vertices' weight among the nearest of the candidate guides."""
    starts = guides.ends[candidates, 0]
    origin, spans = starts.mean(0), (guides.ends[candidates, 1] - starts).astype(np.float32)
    starts, squares = (starts - origin).astype(np.float32), (spans * spans).sum(1)[:, None]
    radii = np.linalg.norm(guides.axes[candidates], axis=2)[..., ::2].mean(2).astype(np.float32)
    found = []
    for batch in np.array_split(np.arange(len(rows)), len(rows) * len(candidates) // MOST_PAIRS + 1):
        near = (points[rows[batch]] - origin).astype(np.float32).T
        ahead = spans @ near - (spans * starts).sum(1)[:, None]
        along = np.clip(ahead / np.maximum(squares, np.float32(TINY**2)), 0, 1)
        to_start = (near * near).sum(0) - 2 * starts @ near + (starts * starts).sum(1)[:, None]
        to_axis = np.sqrt(np.maximum(to_start - along * (2 * ahead - along * squares), 0))
        gaps = np.abs(to_axis - radii[:, :1] - (radii[:, 1:] - radii[:, :1]) * along)
        pull = np.maximum(1 - (gaps - gaps.min(0)) / (FALLOFF * to_axis.min(0) + np.float32(TINY)), 0) ** 2
        pull *= weights[batch] / pull.sum(0)
        guide, vertex = np.nonzero(pull)
        found.append((rows[batch][vertex], candidates[guide] + along[guide, vertex] / 2, pull[guide, vertex]))
    return found


def _strongest(count: int, found: list[Pulls]) -> Table:
    binding = np.zeros(count, BINDING)
    rows, guides, weights = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(rows * 2.0 - weights, kind="stable")
    rows, counts = rows[order], np.bincount(rows, minlength=count)
    places = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    kept = places < GUIDES_PER_VERTEX
    binding["guides"][rows[kept], places[kept]] = guides[order[kept]]
    binding["guide_weights"][rows[kept], places[kept]] = weights[order[kept]]
    binding["guide_weights"] /= binding["guide_weights"] @ np.ones((GUIDES_PER_VERTEX, 1), np.float32)
    return binding
