"""A picture of a scene, drawn offscreen under one sun. Windows, portraits and videos all show a canvas."""

import math
from typing import NamedTuple

import numpy as np
import panda3d.core as p3d
from PIL import Image

from oe.core.arrays import Array, shared_view
from oe.geometry.frames import frame_along, unit, vec
from oe.render.cameras import Orbit
from oe.render.display import no_gl
from oe.render.programs import program
from oe.render.quality import Quality

EYE_MASK, SUN_MASK = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)
SHADOW_TAG = "shadow"  # The tag that picks a node's shadow shader: "wood", "leaves", "models" or "crowd".
Linear = tuple[float, float, float]


class Light(NamedTuple):
    towards_sun: Array
    sun: Linear
    sky: Linear
    bounce: Linear
    rim: Linear


class Canvas:
    """Only nodes under `casters`, which must be skinned as creatures are, cast shadows."""

    def __init__(self, host: p3d.GraphicsOutput, size: tuple[int, int], quality: Quality, *defines: str) -> None:
        """`defines` are added to the shaders of everything that is drawn on this canvas."""
        self.host, self.quality, self.size, self.defines = host, quality, size, defines
        self.scene: p3d.NodePath = p3d.NodePath("scene")
        self.scene.set_antialias(p3d.AntialiasAttrib.M_multisample)
        self.scene.hide(SUN_MASK)
        self.casters = self.scene.attach_new_node("casters")
        self.casters.show_through(SUN_MASK)
        self._lens, self._sun_lens = p3d.PerspectiveLens(), p3d.OrthographicLens()
        self._eye = self.scene.attach_new_node(p3d.Camera("eye", self._lens))
        self._eye.node().set_camera_mask(EYE_MASK)
        self._sun = self.scene.attach_new_node(p3d.Camera("sun", self._sun_lens))
        self._sun.node().set_camera_mask(SUN_MASK)
        depth_shader = p3d.ShaderAttrib.make(program("creature", "depth", quality, *defines), 10)
        self._sun.node().set_initial_state(p3d.RenderState.make(depth_shader))

        self._sun.node().set_tag_state_key(SHADOW_TAG)
        for tag, plant_defines in (("wood", ("SHADOW",)), ("leaves", ("SHADOW", "LEAVES"))):
            shader = p3d.ShaderAttrib.make(program("plant", "plant", quality, *defines, *plant_defines), 20)
            self._sun.node().set_tag_state(tag, p3d.RenderState.make(shader))
        models = p3d.ShaderAttrib.make(program("creature", "model", quality, *defines, "SHADOW", "MODEL"), 20)
        self._sun.node().set_tag_state("models", p3d.RenderState.make(models))
        crowd = p3d.ShaderAttrib.make(program("creature", "depth", quality, "CROWD"), 20)
        self._sun.node().set_tag_state("crowd", p3d.RenderState.make(crowd))

        shadow, side = p3d.Texture("shadow"), quality.preset.shadow_size
        shadow.set_minfilter(p3d.SamplerState.FT_shadow)
        shadow.set_magfilter(p3d.SamplerState.FT_shadow)
        self._shadow_buffer = self._buffer((side, side), self._sun, -20, None)
        self._shadow_buffer.add_render_texture(
            shadow, p3d.GraphicsOutput.RTM_bind_or_copy, p3d.GraphicsOutput.RTP_depth
        )
        self.scene.set_shader_input("shadow_map", shadow)
        self.texture = p3d.Texture("canvas")  # Its alpha means nothing, so it must be drawn opaque.
        self._colour_buffer = self._colour()

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.size:
            self.size = size
            self.host.get_engine().remove_window(self._colour_buffer)
            self._colour_buffer = self._colour()

    @property
    def is_active(self) -> bool:
        return self._colour_buffer.is_active()

    def set_active(self, active: bool) -> None:
        """An active canvas is drawn again at every frame."""
        self._shadow_buffer.set_active(active)
        self._colour_buffer.set_active(active)

    def look(self, camera: Orbit, near: float, far: float) -> None:
        aspect = self.size[0] / self.size[1]
        across = 2 * math.atan(math.tan(camera.fov / 2) * aspect)
        self._lens.set_fov(math.degrees(across), math.degrees(camera.fov))
        self._lens.set_near_far(near, far)
        self._eye.set_mat(_matrix(camera.frame, camera.eye))
        self.scene.set_shader_input("eye", p3d.LVecBase3f(*camera.eye))
        rays = camera.frame * vec(math.tan(across / 2), 1, math.tan(camera.fov / 2))
        self.scene.set_shader_input("view_rays", _matrix(rays, np.zeros(3)))

    def light(self, light: Light, centre: Array, radius: float) -> None:
        """Shadows fall from whatever is within `radius` of `centre`."""
        frame = frame_along(-unit(light.towards_sun), vec(1, 0, 0))
        texel = 2 * radius / self.quality.preset.shadow_size
        centre = frame @ (np.round(centre @ frame / texel) * texel)  # Whole texels, so that edges do not crawl.
        self._sun.set_mat(_matrix(frame, centre - frame[:, 1] * 2 * radius))
        self._sun_lens.set_film_size(2 * radius, 2 * radius)
        self._sun_lens.set_near_far(radius, 9 * radius)
        to_unit = p3d.LMatrix4f.scale_mat(0.5) * p3d.LMatrix4f.translate_mat(0.5, 0.5, 0.5)
        self.scene.set_shader_inputs(
            to_shadow=self.scene.get_mat(self._sun) * self._sun_lens.get_projection_mat() * to_unit,
            shadow_texel=(1 / self.quality.preset.shadow_size, float(texel)),
            towards_sun=p3d.LVecBase3f(*-frame[:, 1]),
            sun_colour=light.sun,
            sky_colour=light.sky,
            bounce_colour=light.bounce,
            rim_colour=light.rim,
        )

    def snapshot(self) -> Image.Image:
        """Draw this canvas, and nothing else, now."""
        engine, own = self.host.get_engine(), (self._shadow_buffer, self._colour_buffer)
        engine.open_windows()  # Under GLX, a new buffer would stay shut until the frame after this.
        before = [(output, output.is_active()) for output in engine.get_windows()]
        for output, _ in before:
            output.set_active(output in own)
        clock = p3d.ClockObject.get_global_clock()
        mode = clock.get_mode()
        clock.set_mode(p3d.ClockObject.M_slave)  # Rendering ticks the clock, which would shorten a host's next `dt`.
        clock.set_frame_count(clock.get_frame_count() + 1)
        engine.render_frame()
        clock.set_mode(mode)
        for output, active in before:
            output.set_active(active)
        engine.extract_texture_data(self.texture, self.host.get_gsg())
        padded = self.texture.get_x_size(), self.texture.get_y_size()  # Under `textures-power-2`, larger than `size`.
        image = Image.frombytes("RGB", padded, shared_view(self.texture.get_ram_image_as("RGB")).tobytes())
        self.texture.clear_ram_image()
        return image.crop((0, 0, *self.size)).transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def close(self) -> None:
        for buffer in (self._colour_buffer, self._shadow_buffer):
            self.host.get_engine().remove_window(buffer)
        self.scene.remove_node()

    def _colour(self) -> p3d.GraphicsOutput:
        buffer = self._buffer(self.size, self._eye, -10, self.quality.preset.samples)
        buffer.add_render_texture(self.texture, p3d.GraphicsOutput.RTM_bind_or_copy)
        self.texture.set_minfilter(p3d.SamplerState.FT_linear)
        self.texture.set_wrap_u(p3d.SamplerState.WM_clamp)
        self.texture.set_wrap_v(p3d.SamplerState.WM_clamp)
        return buffer

    def _buffer(
        self, size: tuple[int, int], camera: p3d.NodePath, sort: int, samples: int | None
    ) -> p3d.GraphicsOutput:
        """An offscreen buffer that `camera` draws to. With `samples` None, the buffer has depth only."""
        wanted, host = p3d.FrameBufferProperties(), self.host
        wanted.set_depth_bits(24)
        if samples is not None:
            # Panda3D's multisample buffer is always RGBA, and Apple's driver resolves it only into the same format.
            wanted.set_rgba_bits(8, 8, 8, 8)
            wanted.set_rgb_color(True)
            wanted.set_multisamples(samples)
        pipe = host.get_pipe()
        flags = pipe.BF_refuse_window | pipe.BF_refuse_parasite | pipe.BF_fb_props_optional
        properties = p3d.WindowProperties(size=size)
        buffer = host.get_engine().make_output(pipe, "canvas", sort, wanted, properties, flags, host.get_gsg(), host)
        if not buffer:
            raise no_gl(f"this one cannot make a {size[0]}x{size[1]} picture")
        buffer.set_clear_color_active(False)  # A backdrop covers every pixel.
        buffer.make_display_region().set_camera(camera)
        return buffer


def _matrix(frame: Array, position: Array) -> p3d.LMatrix4f:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[3, :3] = frame.T, position
    return p3d.LMatrix4f(*matrix.ravel())
