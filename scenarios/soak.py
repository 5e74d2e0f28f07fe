"""Trials of endurance that both the tests and the benchmarks run. Linux only."""

import gc
import os
import random
import re
import signal
import time
from pathlib import Path
from typing import NamedTuple

import oe
from oe.core import heap


class Load(NamedTuple):
    megabytes: float
    nodes: int
    buffers: int  # that OpenGL draws to
    textures: int
    objects: int  # of Python's


def load_of(app):
    gc.collect()
    heap.trim()
    scenes = app.editor.viewport.studio.canvas.scene, app.router.stage.canvas.scene
    return Load(
        int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6,
        sum(scene.count_num_descendants() for scene in scenes),
        len(app.output.get_engine().get_windows()),
        app.output.get_gsg().get_prepared_objects().get_num_prepared_textures(),
        len(gc.get_objects()),
    )


def trips(player, count):
    """To the crater and back. Yields the load after each."""
    for _ in range(count):
        player.test_drive()
        player.hold("w")
        player.release("w")
        player.press("tab")
        yield load_of(player.app)


def killed_saves(path, creatures, count):
    """A process saves them in turn, and is killed at a moment of chance. Yields what the file then holds."""
    rng = random.Random(0)
    oe.save(creatures[0], path)
    for _ in range(count):
        if not (child := os.fork()):
            try:
                while True:
                    oe.save(creatures[rng.randrange(len(creatures))], path)
            finally:
                os._exit(1)
        time.sleep(rng.uniform(0.005, 0.06))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        yield oe.load(path)
