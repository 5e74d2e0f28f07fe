"""The editor's peak memory and frame times, offscreen at 1280x720, through editing and a test drive. Linux only."""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from game.app.application import App
from oe.mods.catalogue import load_catalogue
from scenarios.player import Player


def memory(after: str) -> None:
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    assert peak
    print(f"peak memory after {after}: {int(peak[1]) * 1024 / 1e6:.0f} MB")


def frames(player: Player, doing: str, each: Callable[[int], object] = lambda _: None) -> None:
    times = []
    for frame in range(40):
        each(frame)
        start = time.perf_counter()
        player.wait()
        times.append(time.perf_counter() - start)
    print(f"a frame, {doing}: {1e3 * statistics.median(times):.0f} ms")


def main() -> None:
    player = Player(App(load_catalogue().creature("strider"), offscreen=True))
    editor, move = player.editor, player.app.input.move
    editor.bench.worker.on = True
    print(player.app.output.get_gsg().get_driver_renderer(), "at", player.app.quality, "quality")
    for control in (*(name for name in player.app.ui.controls if name.endswith(" tab")), "Library"):
        if control not in player.app.ui.controls:
            continue
        player.click(control)
        player.wait_until(lambda: editor.bench.skin_mesher.is_fine and not editor.thumbnails.busy)
    player.press("escape")
    frames(player, "at rest")
    frames(player, "orbiting", lambda _: player.bench.camera.orbit(1, 0))
    x, y = player.on_part(1, 0)
    player.move((x, y))
    player.hold("mouse1")
    frames(player, "dragging the spine", lambda frame: move(x, y - 5 - frame))
    player.release("mouse1")
    player.wait_until(lambda: editor.bench.skin_mesher.is_fine)
    memory("editing")
    player.test_drive()
    player.hold("w")
    frames(player, "driving")
    player.press("tab")
    memory("a test drive")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OE_HOME"] = home
        main()
