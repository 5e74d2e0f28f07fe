"""All that the editor's view draws of a creature, made from its blueprint. This runs in the worker when that is on."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from oe.blueprint.blueprint import Blueprint, shape_only, without_identity
from oe.blueprint.coat import Coat, CoatLayer
from oe.blueprint.edits import mark_edits
from oe.blueprint.parts.organs import System
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.editor.model.picking import OrganPicker
from oe.geometry.frames import length
from oe.geometry.mesh import Mesh
from oe.mesh.coverings import patterns
from oe.mesh.coverings.outfit import Outfit, OutfitCache
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.guide_binding import Binder
from oe.mesh.guides import Guides, guides_of, motions_between, moved_body
from oe.mesh.skin import DRAFT_TRIANGLES, FINE_TRIANGLES, make_skin
from oe.physiology.systems import OrganSystems
from oe.render.layer_meshes import make_layer_meshes, meshes_by_name
from oe.render.layers import Layer, Style

Changes = dict[str, Any]  # Fields of a Build.


class View(NamedTuple):
    layer: Layer = Layer.SKIN
    system: System | None = None  # in focus
    style: Style = Style.NATURAL
    close_up: int = 0  # The id of the part in the bubble.


class Subject(NamedTuple):
    """What a build is of. Meshes, paint and tiles each have a field that leaves out all that does not change them."""

    meshed: Blueprint
    view: View
    painted: Blueprint
    tiled: tuple[CoatLayer, ...]

    @staticmethod
    def of(shown: Blueprint, present: Blueprint, view: View) -> "Subject":
        """A stroke that is under way is left out of the paint. The view adds it, dab by dab."""
        painted = _for_paint(shown, mark_edits.last_order(present))
        return Subject(_for_meshes(shown), view, painted, patterns.tiled_layers(shown.coat))

    @property
    def shape(self) -> Blueprint:
        return shape_only(self.meshed)


class Meshes(NamedTuple):
    world: World
    by_name: dict[str, Mesh]  # of a CreatureView's nodes
    guides: Guides
    bindings: dict[str, Table]
    outfit: Outfit | None  # in the skin layer
    systems: OrganSystems | None  # This and the next are for the organs layer.
    organ_picker: OrganPicker | None
    is_fine: bool


class Deformation(NamedTuple):
    motions: Array | None  # of the guides, if any have moved
    world: World


class Build(NamedTuple):
    subject: Subject
    meshes: Meshes
    paint: Paint | None
    tiles: Array  # of the coat

    @property
    def shape(self) -> Blueprint:
        return self.subject.shape

    def deformed_to(self, blueprint: Blueprint) -> Deformation:
        guides = self.meshes.guides
        motions = motions_between(guides, guides_of(blueprint, self.subject.view.layer != Layer.SKIN))
        return Deformation(motions, moved_body(self.meshes.world, guides, motions))


class Builder:
    """It keeps what it made last, so that a brush stroke or a change of layer meshes no skin."""

    def __init__(self, grown: Callable[[Blueprint], World]) -> None:
        self._grown, self._skin = grown, lru_cache(maxsize=1)(make_skin)
        self._outfits, self._painter = {style: OutfitCache(style == Style.PLATED) for style in Style}, Painter()
        self._last: Blueprint | None = None

    def changes(self, subject: Subject, last: Subject | None, fine: bool) -> Changes:
        """The fields of this subject's Build that differ from those of the last one's."""
        changes: Changes = {"subject": subject}
        if last is None or (last.meshed, last.view) != (subject.meshed, subject.view):
            changes["meshes"] = self.meshes(subject, fine)
        if last is None or last.painted != subject.painted:
            changes["paint"] = self._paint(subject)
        if last is None or last.tiled != subject.tiled:
            changes["tiles"] = patterns.tiles_of(subject.tiled)
        return changes

    def meshes(self, subject: Subject, fine: bool) -> Meshes:
        blueprint, view, shape = subject.meshed, subject.view, subject.shape
        world, outfit = self._grown(shape), None
        skin = self._skin(world, FINE_TRIANGLES if fine else DRAFT_TRIANGLES, view.close_up)
        if view.layer == Layer.SKIN:
            outfit = self._outfits[view.style].get(blueprint, world, skin, rough=not fine)
        by_name = meshes_by_name(outfit or make_layer_meshes(blueprint, world, skin, view.layer, view.system))
        inner = view.layer != Layer.SKIN
        guides = guides_of(shape, inner)
        binder = Binder(world, guides, inner, self._draped(shape))
        bindings = {name: binder.bind(mesh.vertices, name in ("skin", "fur")) for name, mesh in by_name.items()}
        systems = OrganSystems(shape, world) if view.layer == Layer.ORGANS else None
        picker = OrganPicker(systems) if systems else None
        return Meshes(world, by_name, guides, bindings, outfit, systems, picker, fine)

    def _paint(self, subject: Subject) -> Paint | None:
        body = self._grown(shape_only(subject.painted))[BODIES][0]
        return self._painter.paint(subject.painted, length(body["high"] - body["low"]))

    def _draped(self, shape: Blueprint) -> set[int]:
        """The coverings that will follow the flesh under them. One that is itself being moved follows its seat."""
        last, self._last = self._last or shape, shape
        coverings = (part for part in shape.parts if part.is_covering)
        return {part.id for part in coverings if not part.can_be_grabbed or part == last.find(part.id)}


def changes_in_worker(subject: Subject, last: Subject, last_was_fine: bool) -> Changes:
    builder = _workers_builder()
    changes = builder.changes(subject, last, fine=True)
    return changes if last_was_fine or "meshes" in changes else changes | {"meshes": builder.meshes(subject, fine=True)}


@cache
def _workers_builder() -> Builder:
    return Builder(lru_cache(maxsize=1)(grow))


@lru_cache(maxsize=2)
def _for_meshes(blueprint: Blueprint) -> Blueprint:
    return without_identity(mark_edits.clear_marks(blueprint, ("paint", "erase")), coat=Coat(), mood="calm")


@lru_cache(maxsize=2)
def _for_paint(blueprint: Blueprint, last_order: int) -> Blueprint:
    shape = shape_only(blueprint)
    marked = mark_edits.keep_marks(blueprint, lambda mark: mark.order <= last_order)
    return shape if marked.parts == shape.parts else shape.changed(parts=marked.parts)
