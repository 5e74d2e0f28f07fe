"""The canvases on which the breeding page draws its previews and its race."""

from imgui_bundle import ImVec2, imgui
from panda3d.core import GraphicsOutput

from oe.editor.breeding.preview import Preview
from oe.editor.breeding.race_stage import CloseUpStage, TrackStage
from oe.editor.lab.stage import LabStage
from oe.render.canvas import Canvas
from oe.render.quality import Quality
from oe.ui.widgets import UPRIGHT, Box, Ui


class PreviewCanvases:
    def __init__(self, host: GraphicsOutput, ui: Ui, quality: Quality) -> None:
        self._host, self._ui, self._quality = host, ui, quality
        self._stages: dict[int, LabStage] = {}
        self._track: TrackStage | None = None
        self._close_up: CloseUpStage | None = None

    def pause(self) -> None:
        """Stop drawing each canvas until it is next shown."""
        for canvas in self._canvases():
            canvas.set_active(False)

    def show(self, slot: int, name: str, preview: Preview, box: Box, seconds: float) -> bool:
        """Advance a preview and draw it in the current panel. Returns whether it was clicked."""
        stage = self._stages[slot] = self._stages.get(slot) or LabStage(self._host, self._quality)
        imgui.set_cursor_screen_pos(ImVec2(box.x, box.y))
        imgui.set_next_item_allow_overlap()
        clicked = imgui.invisible_button(name, ImVec2(box.width, box.height))
        self._ui.name_last(name)
        if imgui.is_item_hovered():
            preview.zoom = min(max(preview.zoom * 0.88 ** imgui.get_io().mouse_wheel, 0.2), 5)
            if imgui.is_mouse_down(1):
                preview.camera.orbit(*imgui.get_io().mouse_delta)
                preview.camera.pitch = min(preview.camera.pitch, -0.02)
        preview.camera.size = box.width, box.height
        self._draw(stage.canvas, box)
        ran = preview.tick(seconds)
        stage.show_field(preview.runs, preview.camera, ran)
        return clicked

    def track(self, box: Box) -> TrackStage:
        """Draw the race's track in the current panel. The caller sets what its stage shows."""
        self._track = self._track or TrackStage(self._host, self._quality)
        self._draw(self._track.canvas, box)
        return self._track

    def close_up(self, box: Box) -> CloseUpStage:
        """The same, for the close view of one racer."""
        self._close_up = self._close_up or CloseUpStage(self._host, self._quality)
        self._draw(self._close_up.canvas, box)
        return self._close_up

    def close(self) -> None:
        for canvas in self._canvases():
            canvas.close()
        self._stages, self._track, self._close_up = {}, None, None

    def _canvases(self) -> list[Canvas]:
        return [stage.canvas for stage in (*self._stages.values(), self._track, self._close_up) if stage]

    def _draw(self, canvas: Canvas, box: Box) -> None:
        canvas.resize(self._ui.pixels(box))
        canvas.set_active(True)
        picture = self._ui.backend.picture(canvas.texture, opaque=True)
        imgui.get_window_draw_list().add_image(picture, *box.corners, *UPRIGHT)
