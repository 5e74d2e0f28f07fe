"""Puts the creature being edited on the plinth: its latest meshes, brought up to date with the edit under way."""

from typing import get_args

from oe.blueprint.edits import mark_edits
from oe.blueprint.edits.mark_edits import BrushStroke
from oe.blueprint.edits.plant_edits import GROUND_REACH
from oe.blueprint.marks import Effect
from oe.body.components import BODIES
from oe.core.world import World
from oe.editor.model.builds import Build
from oe.editor.model.workbench import Workbench
from oe.geometry.frames import length
from oe.mesh.coverings import paint
from oe.mesh.coverings.live_paint import LivePaint
from oe.render.studio import Studio

TRAIL_TINT, TRAIL_OPACITY = "#bfe0ff", 0.3  # It marks a stroke that changes meshes, which come a moment later.


class Figure:
    def __init__(self, studio: Studio, bench: Workbench) -> None:
        self._studio, self._bench = studio, bench
        self.changes = self.uploads = 0  # How often what is shown has changed, and how often its meshes have.
        self._build: Build | None = None
        self._shown: tuple[object, ...] = ()
        self._live_paint, self._coat = LivePaint(None), bench.blueprint.coat

    def show(self, build: Build) -> None:
        bench, creature = self._bench, self._studio.creature
        blueprint, floor = bench.blueprint, bench.floor
        if build is self._build and (blueprint, floor) == self._shown:
            return
        last, self._build, self._shown = self._build, build, (blueprint, floor)
        self.changes += 1
        if last is None or build.meshes is not last.meshes:
            self.uploads += 1
            meshes, view = build.meshes, build.subject.view
            outfit = meshes.outfit and meshes.outfit.copy()
            creature.show_meshes(meshes.world, meshes.by_name, view.layer, view.style, outfit, meshes.bindings)
        motions, world = bench.deformation
        creature.deform(motions, world)
        self._show_coat(build, last, world)
        self._show_paint(build, last)
        creature.set_shaders()
        self._studio.stand(world, floor, getattr(blueprint.root, "plot", 0) * GROUND_REACH)

    def _show_coat(self, build: Build, last: Build | None, world: World) -> None:
        """A coat with other patterns waits for its tiles. Its scale, reach and opacity never wait."""
        textures, coat = self._studio.creature.coat, self._bench.blueprint.coat
        if last is None or build.tiles is not last.tiles:
            textures.show_tiles(build.tiles)
        if last is None or [layer.pattern for layer in coat.layers] == [layer.pattern for layer in build.subject.tiled]:
            self._coat = coat
        textures.show_coat(self._coat, world)

    def _show_paint(self, build: Build, last: Build | None) -> None:
        is_new = last is None or build.paint is not last.paint
        if is_new:
            self._live_paint = LivePaint(build.paint)
        body = build.meshes.world[BODIES][0]
        if self._live_paint.show(self._strokes_after(build), length(body["high"] - body["low"])) or is_new:
            self._studio.creature.coat.show_paint(self._live_paint.paint)

    def _strokes_after(self, build: Build) -> list[BrushStroke]:
        """The strokes that the build's paint lacks, as paint."""
        found = []
        painted = mark_edits.last_order(build.subject.painted)
        for stroke in mark_edits.strokes(self._bench.blueprint, get_args(Effect), after=painted):
            trail = stroke.brush.changed(effect="paint", texture="plain", tint=TRAIL_TINT, opacity=TRAIL_OPACITY)
            found.append(stroke if stroke.brush.effect in paint.EFFECTS else stroke._replace(brush=trail))
        return found
