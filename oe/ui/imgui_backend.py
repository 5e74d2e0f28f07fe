"""Dear ImGui on Panda3D, in a window or offscreen. All input enters through `move`, `button` and `type`."""

import ctypes
from typing import Any

import panda3d.core as p3d
from imgui_bundle import imgui

from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.uploads import attach, make_texture
from oe.ui import theme
from oe.ui.keyboard_layout import KeyboardLayout

DESIGN_SIZE = (1280, 720)  # Panels are laid out for at least this many points, and scaled to fit the window.
ROOMINESS = 1.15  # A larger window first gains this much room, and only then larger panels.
_MOUSE = {"mouse1": 0, "mouse3": 1, "mouse2": 2}
_WHEEL = {"wheel_up": 1.0, "wheel_down": -1.0}
_KEYS = {
    "arrow_left": "left_arrow",
    "arrow_right": "right_arrow",
    "arrow_up": "up_arrow",
    "arrow_down": "down_arrow",
    "control": "mod_ctrl",
    "shift": "mod_shift",
    "alt": "mod_alt",
    "meta": "mod_super",
    **dict(zip(",./-=;", ("comma", "period", "slash", "minus", "equal", "semicolon"), strict=True)),
    **dict(zip("'[]\\`", ("apostrophe", "left_bracket", "right_bracket", "backslash", "grave_accent"), strict=True)),
    **{digit: f"_{digit}" for digit in "0123456789"},
}


def imgui_key(name: str) -> imgui.Key | None:
    """The key that Panda3D calls `name`."""
    return imgui.Key.__members__.get(_KEYS.get(name, name))


class ImguiBackend:
    def __init__(self, output: p3d.GraphicsOutput) -> None:
        self._output, self._context = output, imgui.create_context()
        self._host_context: imgui.internal.Context | None = None
        self._use_own_context()
        self.io = imgui.get_io()
        self.io.set_ini_filename("")
        self.io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        self._textures: dict[int, p3d.Texture] = {}
        self._frame_pictures: list[int] = []
        self._opaque_pictures: set[int] = set()
        self._held: set[str] = set()
        self._next_id, self.zoom = 1, 1.0  # Panels never zoom past what fits.
        self._display_zoom = output.get_pipe().get_display_zoom() if isinstance(output, p3d.GraphicsWindow) else 1.0
        self.layout = KeyboardLayout()

        columns = p3d.GeomVertexArrayFormat()
        columns.add_column(p3d.InternalName.make("corner"), 4, p3d.Geom.NT_float32, p3d.Geom.C_other)
        columns.add_column(p3d.InternalName.make("tint"), 4, p3d.Geom.NT_uint8, p3d.Geom.C_other)
        self._format = p3d.GeomVertexFormat.register_format(columns)
        self._root: p3d.NodePath = p3d.NodePath("panels")
        self._path = attach(self._root, "panels", unbounded=True)
        switches = ["SRGB_WINDOW"] if output.get_fb_properties().srgb_color else []
        self._path.set_shader(program("panels", "panels", Quality.LOW, *switches))
        self._path.set_shader_input("least_alpha", 0.0)
        self._path.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self._path.set_bin("unsorted", 0)
        self._path.set_depth_test(False)
        self._path.set_depth_write(False)
        self._path.set_two_sided(True)
        top = max(region.sort for region in output.display_regions)
        self._region = output.make_display_region()
        self._region.set_sort(top + 1)
        self._region.set_clear_color((*theme.INK, 1))
        self._region.set_clear_color_active(True)
        self._region.set_camera(self._root.attach_new_node(p3d.Camera("panels")))

    @property
    def scale(self) -> float:
        """Pixels to a point: at least the display's own scaling, if that fits."""
        fit = min(self._output.get_x_size() / DESIGN_SIZE[0], self._output.get_y_size() / DESIGN_SIZE[1])
        usual = min(fit, max(self._display_zoom, int(4 * fit / ROOMINESS) / 4))
        return max(min(self.zoom * usual, fit), 0.25)

    def move(self, x: float, y: float) -> None:
        """In the window's pixels, from its top left corner."""
        self.io.add_mouse_pos_event(x / self.scale, y / self.scale)

    def leave(self) -> None:
        """The pointer has left the window."""
        self.io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def button(self, name: str, down: bool) -> None:
        """A key, mouse button or notch of the wheel, by Panda3D's name for it."""
        if name in _MOUSE:
            self.io.add_mouse_button_event(_MOUSE[name], down)
        elif name in _WHEEL and down:
            self.io.add_mouse_wheel_event(0, _WHEEL[name])
        elif key := imgui_key(name):
            self._held = self._held | {name} if down else self._held - {name}
            # ImGui takes about one press a frame, so letters in a box would lag. They need only `type`.
            if not (down and len(name) == 1 and self.io.want_text_input and not self._held & {"control", "meta"}):
                self.io.add_key_event(key, down)

    def release_keys(self) -> None:
        for name in self._held:
            self.button(name, False)

    def type(self, text: str) -> None:
        if text.isprintable():
            self.io.add_input_characters_utf8(text)

    def picture(self, texture: p3d.Texture, opaque: bool = False) -> imgui.ImTextureRef:
        """A texture as ImGui refers to it, for this frame. An `opaque` one's alpha is ignored."""
        self._frame_pictures.append(self._register(texture))
        if opaque:
            self._opaque_pictures.add(self._frame_pictures[-1])
        return imgui.ImTextureRef(self._frame_pictures[-1])

    def begin(self, seconds: float) -> None:
        self._use_own_context()
        scale = self.scale
        size = (max(self._output.get_x_size(), 1) / scale, max(self._output.get_y_size(), 1) / scale)
        self.io.display_size, self.io.display_framebuffer_scale = imgui.ImVec2(*size), imgui.ImVec2(scale, scale)
        self.io.delta_time = max(seconds, 1e-4)
        self._path.set_shader_input("screen_size", size)
        imgui.new_frame()

    def end(self) -> None:
        imgui.render()
        for request in imgui.get_platform_io().textures:
            self._serve(request)
        self._path.node().remove_all_geoms()
        for draw_list in imgui.get_draw_data().cmd_lists:
            self._add(draw_list)
        while self._frame_pictures:
            del self._textures[self._frame_pictures.pop()]
        self._opaque_pictures.clear()
        self.restore_host_context()

    def abandon_frame(self) -> None:
        """End a frame that an error has interrupted, however many ImGui windows it left open."""
        self.io.config_error_recovery_enable_assert = self.io.config_error_recovery_enable_tooltip = False
        self.io.config_error_recovery_enable_debug_log = True
        imgui.end_frame()
        self.io.config_error_recovery_enable_assert = True

    def close(self) -> None:
        self._output.remove_display_region(self._region)
        self.restore_host_context()
        imgui.destroy_context(self._context)

    def restore_host_context(self) -> None:
        """A host may use Dear ImGui too, so its context is made the current one again between our frames."""
        if self._host_context:
            imgui.set_current_context(self._host_context)
        self._host_context = None

    def _use_own_context(self) -> None:
        current = imgui.get_current_context()
        self._host_context = None if current is self._context else current
        imgui.set_current_context(self._context)

    def _register(self, texture: p3d.Texture) -> int:
        self._next_id += 1
        self._textures[self._next_id] = texture
        return self._next_id

    def _serve(self, request: Any) -> None:
        """Make, update or drop a texture of ImGui's own: the font atlas."""
        status = imgui.ImTextureStatus
        if request.status == status.want_create:
            request.set_tex_id(self._register(p3d.Texture("font")))
        if request.status in (status.want_create, status.want_updates):
            pixels = request.get_pixels_array().reshape(request.height, request.width, 4)
            make_texture(pixels, into=self._textures[request.tex_id])
            request.set_status(status.ok)
        elif request.status == status.want_destroy:
            self._textures.pop(request.tex_id, None)
            request.set_tex_id(0)
            request.set_status(status.destroyed)

    def _add(self, draw_list: Any) -> None:
        width, height = self.io.display_size.x, self.io.display_size.y
        vertices = p3d.GeomVertexData("panels", self._format, p3d.Geom.UH_stream)
        buffer = draw_list.vtx_buffer
        vertex_bytes = ctypes.string_at(buffer.data_address(), buffer.size() * imgui.VERTEX_SIZE)
        vertices.modify_array_handle(0).set_data(vertex_bytes)
        for command in draw_list.cmd_buffer:
            clip = command.clip_rect
            edges = (clip.x / width, clip.z / width, 1 - clip.w / height, 1 - clip.y / height)
            left, right, bottom, top = (min(max(edge, 0), 1) for edge in edges)
            if not command.elem_count or right <= left or top <= bottom:
                continue
            triangles = p3d.GeomTriangles(p3d.Geom.UH_stream)
            triangles.set_index_type(p3d.Geom.NT_uint32 if imgui.INDEX_SIZE == 4 else p3d.Geom.NT_uint16)
            address = draw_list.idx_buffer.data_address() + command.idx_offset * imgui.INDEX_SIZE
            index_bytes = ctypes.string_at(address, command.elem_count * imgui.INDEX_SIZE)
            triangles.modify_vertices().modify_handle().set_data(index_bytes)
            geom = p3d.Geom(vertices)
            geom.add_primitive(triangles)
            geom.set_bounds(p3d.OmniBoundingVolume())
            texture_id = command.tex_ref.get_tex_id()
            picture = p3d.ShaderAttrib.make().set_shader_input("picture", self._textures[texture_id])
            if texture_id in self._opaque_pictures:
                picture = picture.set_shader_input("least_alpha", 1.0)
            state = p3d.RenderState.make(picture, p3d.ScissorAttrib.make(left, right, bottom, top))
            self._path.node().add_geom(geom, state)
