"""Thumbnails for the parts panel and the library. The worker meshes each, and at most one is drawn in a frame."""

import gc
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial

import numpy as np
from panda3d.core import GraphicsOutput, Texture
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat
from oe.core import heap
from oe.core.errors import InputError
from oe.editor.model.workbench import Workbench
from oe.mesh.coverings import patterns
from oe.mods.manifest import Item
from oe.render import shots
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.render.shots import Shot
from oe.render.uploads import make_texture

PART_SIZE, COAT_SIZE, CREATURE_SIZE = (164, 128), (124, 84), (380, 250)
MOST_KEPT, FREE_AFTER = 120, 30


class Thumbnails:
    def __init__(self, host: GraphicsOutput, bench: Workbench) -> None:
        self._host, self._bench, self._drawn = host, bench, 0
        self._renderer: PortraitRenderer | None = None
        self._made: dict[Hashable, Texture] = {}
        self._wanted: tuple[Hashable, Callable[[], Shot]] | None = None
        self._job: Future[Shot | InputError] | None = None

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def of_item(self, item: Item) -> Texture | None:
        return self._get(item, partial(shots.of_item, item, PART_SIZE))

    def of_coat(self, coat: Coat) -> Texture | None:
        return self._get(coat, partial(shots.of_coat, coat, COAT_SIZE))

    def of_creature(self, blueprint: Blueprint) -> Texture | None:
        return self._get(blueprint, partial(shots.of_creature, blueprint, CREATURE_SIZE))

    def render_next(self) -> None:
        """Work on the first thumbnail that was asked for and lacking. With the worker on, edits come first."""
        worker = self._bench.worker
        if self._wanted is None:
            return
        key, set_up = self._wanted
        if not worker.on:
            self._wanted = None  # First, so that a fault is raised only once.
            self._keep(key, shots.attempt(set_up))
        elif self._bench.history.drafting:
            return
        elif self._job is None and worker.is_idle:
            self._job = worker.submit(partial(shots.attempt, set_up))
        elif self._job and self._job.done():
            shot, self._job = worker.result(self._job), None
            if shot:
                self._keep(key, shot)

    def free_memory(self) -> None:
        """After many thumbnails, free the renderer and its shaders."""
        if self._drawn > FREE_AFTER:
            self.close()
            self._made = {key: texture for key, texture in self._made.items() if isinstance(key, Item)}
            self._host.get_gsg().get_prepared_objects().release_all_shaders()
            patterns.clear_caches()
            gc.collect()
            self._host.get_engine().render_frame()  # OpenGL's objects go at the start of a frame.
            heap.trim()

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer, self._drawn = None, 0

    def _get(self, key: Hashable, set_up: Callable[[], Shot]) -> Texture | None:
        if key not in self._made and not self._wanted:
            self._wanted = key, set_up
        return self._made.get(key)

    def _keep(self, key: Hashable, shot: Shot | InputError) -> None:
        self._wanted = self._job = None
        self._renderer, self._drawn = self._renderer or PortraitRenderer(self._host, Quality.MEDIUM), self._drawn + 1
        picture = Image.new("RGBA", PART_SIZE) if isinstance(shot, InputError) else self._renderer.draw(shot)
        self._made[key] = make_texture(np.asarray(picture.convert("RGBA"))[::-1], mipmaps=True)
        self._made[key].set_keep_ram_image(False)
        if len(self._made) > MOST_KEPT:
            del self._made[next(iter(self._made))]
        heap.trim()  # Software OpenGL takes up to 100 MB to draw one.
