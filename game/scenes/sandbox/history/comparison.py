"""A species' founder beside its typical member at one scale, and a slider that goes from the one to the other.

The worker meshes a few bodies along the way, one at a time, and the slider fades between the pictures of those.
"""

import math
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui
from panda3d.core import GraphicsOutput, Texture
from PIL import Image

from game.ecosystem.reports import body_between
from game.ecosystem.sandbox import Sandbox
from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.world import World
from oe.editor.model.worker import Worker
from oe.editor.widgets.charts import next_item_box
from oe.geometry.frames import vec
from oe.render import shots
from oe.render.cameras import Orbit
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.render.studio import outline_points
from oe.render.uploads import make_texture
from oe.ui import theme
from oe.ui.widgets import UPRIGHT, Box, Ui

STEPS = 8  # from the founder to the typical member
GAP, SHAPE = 8, 0.95  # The points between the two pictures, and each one's height against its width.
FOOT = 0.3048  # metres


class Comparison:
    def __init__(self, ui: Ui, host: GraphicsOutput, worker: Worker, sandbox: Sandbox) -> None:
        self._ui, self._host, self._worker, self._sandbox = ui, host, worker, sandbox
        self._renderer: PortraitRenderer | None = None
        self._species, self.share = 0, 1.0
        self.stills: dict[int, Texture] = {}  # by step
        self._camera: Orbit | None = None
        self._job: tuple[int, Future[shots.Shot | InputError]] | None = None

    def show(self, species: int) -> None:
        """Start again, with a species as it is now."""
        if self._job:
            self._job[1].cancel()
        self._species, self.share, self.stills, self._camera, self._job = species, 1.0, {}, None, None

    def draw(self, last: str) -> None:
        """`last` is the caption of the typical member."""
        ui, whole = self._ui, next_item_box(0)
        width = (whole.width - GAP) / 2
        left, right = (Box(whole.x + k * (width + GAP), whole.y, width, round(SHAPE * width)) for k in range(2))
        self._camera = self._camera or self._camera_for(ui.pixels(left))
        self._make_next(self._camera)
        self._picture(left, 0.0, "Founder", self._camera)
        caption = last if self.share == 1 else f"{self.share:.0%} of the way" if self.share else "Founder"
        self._picture(right, self.share, caption, self._camera)
        imgui.dummy((whole.width, left.height))
        ui.name_last("comparison")
        imgui.align_text_to_frame_padding()
        ui.text("Founder", theme.QUIET)
        imgui.same_line()
        imgui.set_next_item_width(imgui.get_content_region_avail().x - imgui.calc_text_size(last).x - 6)
        self.share = imgui.slider_float("##between", self.share, 0, 1, "", imgui.SliderFlags_.no_input)[1]
        ui.name_last("between", "Drag to see the one turn into the other")
        imgui.same_line()
        ui.text(last, theme.QUIET)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None

    def _camera_for(self, size: tuple[int, int]) -> Orbit:
        """One that has room for both ends, each standing on the origin."""
        worlds = [grow(body_between(self._sandbox, self._species, share)) for share in (0.0, 1.0)]
        points = np.vstack([outline_points(world) - _footing(world) for world in worlds])
        camera = Orbit.three_quarter_view(points, size)
        camera.fit(points, 0.84)
        return camera

    def _make_next(self, camera: Orbit) -> None:
        """Both ends come first, then the step at the slider, and with a worker the rest."""
        if self._job:
            step, job = self._job
            if job.done():
                self._job = None
                if shot := self._worker.result(job):
                    self._keep(step, shot)
            return
        spare = (4, 2, 6, 1, 3, 5, 7) if self._worker.on else ()
        if missing := [k for k in (0, STEPS, round(self.share * STEPS), *spare) if k not in self.stills]:
            body = body_between(self._sandbox, self._species, missing[0] / STEPS)
            work = partial(shots.attempt, partial(_shot_of, body, camera))
            if self._worker.on:
                self._job = missing[0], self._worker.submit(work)
            else:
                self._keep(missing[0], work())

    def _keep(self, step: int, shot: shots.Shot | InputError) -> None:
        self._renderer = self._renderer or PortraitRenderer(self._host, Quality.MEDIUM)
        picture = Image.new("RGBA", (1, 1)) if isinstance(shot, InputError) else self._renderer.draw(shot)
        self.stills[step] = make_texture(np.asarray(picture.convert("RGBA"))[::-1])

    def _picture(self, box: Box, share: float, caption: str, camera: Orbit) -> None:
        ui, draw, at = self._ui, imgui.get_window_draw_list(), share * STEPS
        draw.add_rect_filled(*box.corners, theme.packed(theme.INK), 6)
        below = max((k for k in self.stills if k <= at), default=None)
        above = min((k for k in self.stills if k >= at), default=None)
        if below is None or above is None:
            draw.add_text(ImVec2(box.middle[0] - 28, box.middle[1] - 8), theme.packed(theme.QUIET), "Drawing…")
        else:
            for step, alpha in ((below, 1.0), (above, (at - below) / max(above - below, 1))):
                picture = ui.backend.picture(self.stills[step])
                draw.add_image_rounded(picture, *box.corners, *UPRIGHT, theme.packed((1, 1, 1), alpha), 6)
        draw.add_text(ImVec2(box.x + 10, box.y + 7), theme.packed(theme.ACCENT if share else theme.TEXT), caption)
        across = camera.pixel_size(camera.target) * camera.size[0]  # metres
        length = _round_length(across / 3, FOOT if ui.imperial else 1.0)
        start, quiet = ImVec2(box.x + 10, box.y + 29), theme.packed(theme.QUIET)
        draw.add_line(start, start + ImVec2(length / across * box.width, 0), quiet, 2)
        draw.add_text(imgui.get_font(), theme.SMALL_SIZE, start + ImVec2(0, 4), quiet, ui.quantity(length, "m"))


def _shot_of(body: Blueprint, camera: Orbit) -> shots.Shot:
    shot = shots.of_creature(body, (int(camera.size[0]), int(camera.size[1])))
    return shot._replace(camera=replace(camera, target=camera.target + _footing(shot.world)))


def _footing(world: World) -> Array:
    """The point on the floor under the middle of a body."""
    box = world[BODIES][0]
    return vec(0, (box["low"][1] + box["high"][1]) / 2, box["low"][2])


def _round_length(most: float, unit: float) -> float:
    """The longest of 1, 2 or 5 times a power of ten of the unit that is no longer than `most`."""
    power = unit * 10.0 ** math.floor(math.log10(most / unit))
    return power * max((step for step in (2, 5) if step * power <= most), default=1)
