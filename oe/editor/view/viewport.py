"""The 3D view of the creature being edited. It is redrawn only when something in it has changed."""

from collections.abc import Mapping

from panda3d.core import GraphicsOutput

from oe.body.components import BONES
from oe.core.world import World
from oe.editor.model.workbench import Workbench
from oe.editor.tools.state import Pointer
from oe.editor.view.figure import Figure
from oe.mesh.coverings.face import EXPRESSIONS, blinking
from oe.mesh.coverings.outfit import NO_MOTION, FrameState
from oe.render.creature import DEFORMED, FADED
from oe.render.layers import Layer
from oe.render.quality import Quality
from oe.render.studio import Studio
from oe.ui.widgets import Box, Ui

SUPERSAMPLE_AFTER = 0.7  # seconds
SELECTED_GLOW = 0.2
GLANCE_STEP = 48  # pixels. The eyes follow the pointer in such steps, so that most of its moves draw nothing.


class Viewport:
    def __init__(self, output: GraphicsOutput, ui: Ui, bench: Workbench, quality: Quality) -> None:
        self._output, self._ui, self._bench = output, ui, bench
        self.studio = Studio(output, (8, 8), quality, DEFORMED)
        self.figure = Figure(self.studio, bench)
        self._drawn: tuple[object, ...] = ()
        self._posed: tuple[object, ...] = ()
        self.jaw_opening = 0.0  # The least that its jaws are open.
        self._time, self._still_for, self._expression = 0.0, 0.0, EXPRESSIONS["calm"]
        self.pause()  # The window may be drawn before the first `draw` has given the studio its shader inputs.

    def set_quality(self, quality: Quality) -> None:
        self.studio.canvas.close()
        self.studio = Studio(self._output, (8, 8), quality, DEFORMED)
        self.figure, self._drawn, self._posed = Figure(self.studio, self._bench), (), ()

    def pause(self) -> None:
        self.studio.canvas.set_active(False)
        self._drawn = ()

    def close(self) -> None:
        self.studio.canvas.close()

    def draw(
        self, view: Box, seconds: float, pointer: Pointer, glows: Mapping[int, float], dragging: bool, idle: bool
    ) -> None:
        bench, studio, camera = self._bench, self.studio, self._bench.camera
        build = bench.update_meshes(bench.view, seconds, dragging)
        self.figure.show(build)
        chosen = [bench.selection.part] if bench.selection else bench.group.parts
        glows = {**dict.fromkeys(bench.faded, FADED), **dict.fromkeys(chosen, SELECTED_GLOW), **glows}
        studio.creature.highlight_parts(glows)
        self._time += seconds
        alive = studio.creature.outfit is not None and studio.creature.outfit.has_eyes
        expression = blinking(EXPRESSIONS[bench.blueprint.mood], self._time * alive)
        expression = expression._replace(jaw=max(expression.jaw, self.jaw_opening))
        glance = tuple(GLANCE_STEP * round(v / GLANCE_STEP) for v in pointer[:2]) if alive and pointer.inside else None
        # With no multisampling, a still picture is drawn once more at twice the size, to smooth its edges.
        animation_time = (bench.wing_preview or bench.breezy) and self._time
        drawn = (
            self.figure.changes,
            glows,
            glance,
            animation_time,
            self._ui.pixels(view),
            *camera.eye,
            *camera.target,
        )
        self._still_for = self._still_for + seconds if drawn == self._drawn else 0.0
        supersample = self._still_for > SUPERSAMPLE_AFTER and not studio.canvas.quality.preset.samples and idle
        size = self._ui.pixels(view, 2 if supersample else 1)
        stale = drawn != self._drawn or expression != self._expression or (supersample and size != studio.canvas.size)
        if stale:
            watching = camera.eye + camera.ray(*glance) * 0.75 * camera.distance if glance else camera.eye
            breeze = (0.4 * bench.breezy, 0.0, 0.5 * bench.breezy, 1.7 * self._time)
            posed = (self.figure.uploads, expression, animation_time, *watching)
            if posed != self._posed:
                self._posed = posed
                self._pose(build.meshes.world, FrameState(seconds, expression, watching, breeze=breeze))
            studio.canvas.resize(size)
            studio.look(camera)
        studio.canvas.set_active(stale)
        self._drawn, self._expression = drawn, expression
        self._ui.backdrop(studio.canvas.texture, view, studio.canvas.size)

    def _pose(self, world: World, frame_state: FrameState) -> None:
        """The body is at rest, and no time passes for its cloth, unless its wings are being previewed."""
        preview = self._bench.wing_preview
        if preview and self._bench.layer == Layer.SKIN:
            self.studio.creature.pose(preview.pose(world), frame_state)
        else:
            self.studio.creature.pose(NO_MOTION.repeat(len(world[BONES]), axis=0), frame_state._replace(seconds=0.0))
