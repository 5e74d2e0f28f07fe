"""A player's first minutes in a real window on Windows, by the system's own mouse and key events."""

import ctypes
import multiprocessing
from ctypes import wintypes

from game.app.application import App
from oe.core.priority import BELOW_NORMAL_PRIORITY_CLASS
from oe.editor.lab.scene import LabScene
from oe.mods.catalogue import load_catalogue
from scenarios.player import Player
from tests import first_creature

NAME = "恐龙 é"
MOUSE_FLAGS = {"mouse1": (0x2, 0x4), "mouse3": (0x8, 0x10)}  # down, and up
VIRTUAL_KEYS = {"control": 0x11, "shift": 0x10, "tab": 0x09, "enter": 0x0D, "escape": 0x1B}
KEY_UP, WM_CHAR, QUERY_PROCESS = 0x2, 0x102, 0x1000


class WindowsPlayer(Player):
    def __init__(self, app):
        super().__init__(app)
        self._user = ctypes.windll.user32
        self._window = wintypes.HWND(app.output.get_window_handle().get_int_handle())
        self._user.SetForegroundWindow(self._window)
        self.wait(3)

    def _move(self, x, y):
        point = wintypes.POINT(round(x), round(y))
        self._user.ClientToScreen(self._window, ctypes.byref(point))
        self._user.SetCursorPos(point.x, point.y)
        self.wait()  # Panda3D reads the window's events as it draws.

    def _button(self, name, down):
        if name in MOUSE_FLAGS:
            self._user.mouse_event(MOUSE_FLAGS[name][not down], 0, 0, 0, 0)
        else:
            key = VIRTUAL_KEYS.get(name) or ord(name.upper())
            self._user.keybd_event(key, self._user.MapVirtualKeyW(key, 0), 0 if down else KEY_UP, 0)
        self.wait()

    def _type(self, text):
        for character in text:  # Posted, it would pass through Wine's Western code page in Panda3D's message loop.
            self._user.SendMessageW(self._window, WM_CHAR, ord(character), 0)
        self.wait()


def priority_of(process_id):
    kernel = ctypes.windll.kernel32
    return kernel.GetPriorityClass(kernel.OpenProcess(QUERY_PROCESS, False, process_id))


def play(player, folder, look):
    bench = player.bench
    first_creature.play(player)
    print("  sculpted, saved, opened and driven", flush=True)

    player.enter("name", NAME)
    player.press("control", "shift", "s")
    player.answer("file name", str(folder / f"{NAME}.creature"))
    assert (folder / f"{NAME}.creature").exists()
    bench.trials.on = True
    player.wait_for_workers(lambda: bench.card.measured)
    assert bench.card.measured.walk_m_s > 0.3
    look("editor")
    bench.trials.on = False
    print("  saved under another name, and its report card's trials run", flush=True)

    player.test_drive()
    player.hold("w")
    player.wait(8, 0.25)
    look("drive")
    player.release("w")
    player.press("tab")

    player.click("Motion lab")
    player.arrive(LabScene)
    player.click("Train tab")
    player.enter("budget", "20")
    player.click("Train")
    job = player.app.router.training_job
    player.wait_for_workers(lambda: job.training.curve)
    priorities = [priority_of(worker.pid) for worker in multiprocessing.active_children()]
    assert set(priorities) == {BELOW_NORMAL_PRIORITY_CLASS}, priorities
    player.wait_for_workers(lambda: job.result)
    look("lab")
    print(f"  trained by {len(priorities)} workers", flush=True)

    player.click("Editor")
    player.export("3D model", folder / f"{NAME}.glb")


def main(folder, pictures):
    player = WindowsPlayer(App(load_catalogue().creature("strider")))
    try:
        play(player, folder, lambda name: player.screenshot().save(pictures / f"{name}.png"))
    finally:
        player.screenshot().save(pictures / "last.png")
        player.app.close()
