"""Screenshots and clips of the window, saved in the player's pictures folder."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path

from panda3d.core import GraphicsOutput
from PIL import Image

from oe.core import files, folders, images
from oe.core.arrays import shared_view
from oe.core.errors import InputError
from oe.ui.widgets import Ui

CLIP_WIDTH, CLIP_RATE, LONGEST_CLIP = 640, 15, 12.0  # pixels, frames a second at most, and seconds


def picture_of(output: GraphicsOutput) -> Image.Image:
    texture = output.get_screenshot()
    size, pixels = (texture.get_x_size(), texture.get_y_size()), shared_view(texture.get_ram_image_as("RGB")).tobytes()
    return Image.frombytes("RGB", size, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


class Capture:
    def __init__(self, output: GraphicsOutput, ui: Ui) -> None:
        self._output, self._ui, self._writer = output, ui, ThreadPoolExecutor(1, "capture")
        self.recording, self._wanted, self._clock = False, False, 0.0
        self._frames: list[Image.Image] = []
        self._times: list[float] = []
        self._jobs: list[Future[Path]] = []

    def shoot(self) -> None:
        self._wanted = True

    def switch_clip(self) -> None:
        self.recording = not self.recording
        if self._frames:
            self._jobs.append(self._writer.submit(_save, self._frames, [*self._times[1:], self._clock + 1 / CLIP_RATE]))
        self._frames, self._times, self._clock = [], [], 0.0

    def after_frame(self, seconds: float) -> None:
        if self._wanted:
            self._wanted = False
            self._jobs.append(self._writer.submit(_save, [picture_of(self._output)], []))
        if self.recording:
            self._clock += seconds * bool(self._frames)
            if not self._frames or self._clock - self._times[-1] >= 0.99 / CLIP_RATE:
                picture = picture_of(self._output)
                size = (CLIP_WIDTH, -(-CLIP_WIDTH * picture.height // picture.width))
                self._frames.append(picture.resize(self._frames[0].size if self._frames else size, reducing_gap=1))
                self._times.append(self._clock)
            if self._clock >= LONGEST_CLIP:
                self.switch_clip()
        while self._jobs and self._jobs[0].done():
            try:
                self._ui.notify(f"Saved {self._jobs.pop(0).result()}", good_news=True)
            except InputError as error:
                self._ui.notify(str(error))

    def close(self) -> None:
        if self.recording:
            self.switch_clip()
        self._writer.shutdown()


def _save(frames: list[Image.Image], ends: list[float]) -> Path:
    folder = files.make_folder(folders.pictures())
    stamp = time.strftime("%Y-%m-%d %H.%M.%S")
    ending = "gif" if ends else "png"
    path = next(path for k in count(1) if not (path := folder / f"{stamp}{f' {k}' * (k > 1)}.{ending}").exists())
    files.write_atomically(path, images.animated(frames, ends, ending) if ends else images.encoded(frames[0]))
    return path
