"""A host of `oe.Editor`, under Panda3D's default configuration: `python tests/host_program.py SETUP FOLDER`.

SETUP is `window` (real X events), `offscreen`, or `simplepbr`. Like many Panda3D programs, it has no `__main__` guard.
It saves its screenshots in FOLDER.
"""

import gc
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from direct.gui.DirectButton import DirectButton
from direct.showbase.ShowBase import ShowBase
from imgui_bundle import imgui
from panda3d.core import ConfigPageManager, ConfigVariableManager, WindowProperties, load_prc_file_data
from threadpoolctl import threadpool_info

import oe
from game.app.capture import picture_of
from oe.blueprint.edits.plant_edits import new_plant
from oe.body.components import LEGS
from oe.core import folders
from scenarios.player import Player, XdotoolPlayer

setup, folder = sys.argv[1], Path(sys.argv[2])
with (folder / "starts").open("a") as starts:
    starts.write("start\n")
real = setup == "window"
load_prc_file_data("", "win-size 1280 720\naudio-library-name null")
if not real:
    load_prc_file_data("", "load-display p3headlessgl\nwindow-type offscreen")
base = ShowBase()
base.loader.load_model("models/box").reparent_to(base.render)
base.cam.set_y(-5)
if setup == "simplepbr":
    import simplepbr

    simplepbr.init(msaa_samples=0, enable_shadows=False)  # Its shadows crash software OpenGL, with or without OE.
host_imgui = imgui.create_context()
heard, results = [], []
for event in ("mouse1", "mouse3", "wheel_up", "z", "escape", "w", "w-up"):
    base.accept(event, heard.append, [event])
if real:
    DirectButton(frameSize=(-2, 2, -1, -0.5), command=heard.append, extraArgs=["button"])


def step(frames=3):
    for _ in range(frames):
        base.taskMgr.step()


def children():
    return sorted(pid for path in Path("/proc/self/task").glob("*/children") for pid in path.read_text().split())


def settings():
    variables = ConfigVariableManager.get_global_ptr()
    found = (variables.get_variable(k) for k in range(variables.get_num_variables()))
    return {
        v.get_name(): v.get_declaration(0).get_string_value() for v in found if v.is_used() and v.get_default_value()
    }


def host_state():
    step()
    gc.collect()
    step()
    return {
        "tasks": sorted(task.name for task in base.taskMgr.getAllTasks()),
        "regions": len(base.win.display_regions),
        "buffers": len(base.graphicsEngine.windows),
        "events": sorted(base.messenger.getEvents()),
        "threads": threading.enumerate(),
        "processes": children(),
        "nodes": [
            sorted(map(str, root.find_all_matches("**"))) for root in (base.render, base.render2d, base.dataRoot)
        ],
        "config pages": ConfigPageManager.get_global_ptr().get_num_explicit_pages(),
        "BLAS threads": [pool["num_threads"] for pool in threadpool_info()][:1],
        "picture": picture_of(base.win).tobytes(),
    }


def open_editor(blueprint=None):
    editor = oe.Editor(base, blueprint, on_done=results.append, on_cancel=lambda: results.append("cancelled"))
    base.graphicsEngine.render_frame()  # As it is when a host opens it late in a frame.
    scene = editor._session.scene
    scene.bench.trials.on = False
    app = SimpleNamespace(editor=scene, ui=scene.ui, input=scene.ui.backend, output=base.win, frame=lambda _: step(1))
    return editor, (XdotoolPlayer if real else Player)(app)


def close_by(player, button):
    """The panels are gone as soon as the button is released, so nothing more is sent to them."""
    player.move(button)
    player.hold("mouse1")
    player.release("mouse1")


before, settings_before = host_state(), settings()

# Sculpt, and click Done.
editor, player = open_editor()
with pytest.raises(oe.InputError, match="open already"):
    oe.Editor(base)
player.click("Limbs tab")
player.drag("base:leg", player.on_part(1, 0.3, (1, 0, 0)))
assert len(player.bench.world[LEGS]) == 2
player.enter("name", "Zed")
player.press("escape")
player.drag((640, 200), (700, 220), "mouse3")
player.wheel(1)
player.wait_until(lambda: not player.editor.thumbnails.busy)
player.app.input.leave()
(picture := player.screenshot()).save(folder / f"{setup}.png")
view = np.asarray(picture).astype(int)[60:680, 290:970]
assert (view.max(2) > 0).mean() > 0.999, "a part of the view is black, as it is when its texture is padded"
x, y = player.on_part(1, 0.6).astype(int)
assert np.ptp(picture.getpixel((x, y))) > 25, "the creature's colour is not where the pointer finds the creature"
assert not {"Test drive", "Motion lab", "Nursery", "World", "Behaviour", "Add caste"} & set(player.app.ui.controls)
assert imgui.get_current_context() is host_imgui
edited = editor.blueprint
close_by(player, "Finish")
assert results == [edited] and edited.name == "Zed" and len(edited.parts) > 3 and editor.blueprint == edited
assert not editor.is_open and heard == [] and host_state() == before
textures = base.win.get_gsg().prepared_objects.get_num_prepared_textures

# Open it again. A plant is refused, the trials run, and Cancel asks first.
if real:
    player.hold("w")
    base.win.request_properties(WindowProperties(cursor_hidden=True))
    step()
editor, player = open_editor(edited)
if real:
    assert heard == ["w", "w-up"] and not base.win.get_properties().cursor_hidden
    player.release("w")
    player._xdotool("windowsize", "--sync", player._window, "1000", "800")
    player.wait(5)
    assert player.app.ui.screen[2:] == pytest.approx((1280, 1024))
    player.screenshot().save(folder / "resized.png")
    assert all(0 < player.on_part(1, end)[0] - player.editor.view.x < player.editor.view.width for end in (0, 1))
    assert player.app.ui.controls["Finish"].middle[0] > 1200
    player._xdotool("windowsize", "--sync", player._window, "1280", "720")
    player.wait(5)
    player.bench.trials.on = True
    player.wait_for_workers(lambda: player.bench.card.measured)
    assert len(children()) == len(before["processes"]) + 2  # the trials and the worker
player.editor.document.start(new_plant())
player.click("Finish")
assert editor.is_open and "plant" in player.app.ui.notice
player.click("Cancel")
player.click("Keep editing")
assert editor.is_open
player.click("Cancel")
close_by(player, "Discard")
assert results[1:] == ["cancelled"] and editor.blueprint == edited
if real:
    assert base.win.get_properties().cursor_hidden
    player.click((640, 200))
    player.click((640, 650))
    player.press("z")
    assert heard == ["w", "w-up", "mouse1", "button", "z"]

# The host closes it, over and over, and its textures do not pile up.
counts = []
for _ in range(3):
    editor, player = open_editor(edited)
    editor.close()
    editor.close()
    del player
    assert host_state() == before
    counts.append(textures())
assert counts[2] <= counts[0], counts
assert len(results) == 2 and not folders.home().exists()
assert settings_before.items() <= settings().items()

# The host may exit with the editor open and a trial running.
editor, player = open_editor(edited)
player.bench.trials.on = True
player.wait_until(lambda: player.bench.trials.process)
(folder / "trial process").write_text(str(player.bench.trials.process.pid))
base.userExit()
