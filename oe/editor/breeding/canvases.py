"""The canvases on which the breeding page draws its previews."""

from imgui_bundle import ImVec2, imgui
from panda3d.core import GraphicsOutput

from oe.editor.breeding.preview import Preview
from oe.editor.lab.stage import LabStage
from oe.render.quality import Quality
from oe.ui.widgets import UPRIGHT, Box, Ui


class PreviewCanvases:
    def __init__(self, host: GraphicsOutput, ui: Ui, quality: Quality) -> None:
        self._host, self._ui, self._quality = host, ui, quality
        self._stages: dict[int, LabStage] = {}

    def pause(self) -> None:
        """Stop drawing each canvas until it is next shown."""
        for stage in self._stages.values():
            stage.canvas.set_active(False)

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
        stage.canvas.resize(self._ui.pixels(box))
        stage.canvas.set_active(True)
        ran = preview.tick(seconds)
        stage.show_field(preview.runs, preview.camera, ran)
        corners = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        picture = self._ui.backend.picture(stage.canvas.texture, opaque=True)
        imgui.get_window_draw_list().add_image(picture, *corners, *UPRIGHT)
        return clicked

    def close(self) -> None:
        for stage in self._stages.values():
            stage.canvas.close()
        self._stages.clear()
