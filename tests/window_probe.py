"""Opens the game in a real window, tries one thing and prints what happened as JSON. `test_keyboards.py` runs this."""

import json
import subprocess
import sys
from types import SimpleNamespace

from panda3d.core import MouseButton, load_prc_file_data

from game.app.application import App
from game.scenes.driving import walk_action
from oe.blueprint import edits
from scenarios.player import Player, XdotoolPlayer

KEY_CODES = {"2": "11", "w": "25", "z": "52", "/": "61", "control": "37"}  # X's, by place


def keys(layout, undo_place):
    app = App(edits.new_creature(), size=(640, 360))
    subprocess.run(["setxkbmap", *layout.split()], check=True)
    player, keymap, found = XdotoolPlayer(app), app.ui.keys, {"forward": [], "walking": []}
    player.press(KEY_CODES["2"])
    before = player.bench.blueprint
    player.bench.apply(lambda blueprint: edits.scale(blueprint, 2))
    player.press(KEY_CODES["control"], KEY_CODES[undo_place])
    found |= {"layer": player.bench.layer, "undone": player.bench.blueprint == before}

    steering, walk = [], walk_action(keymap)

    def steered_frame(_):
        steering.append(keymap.steering())
        if keymap.pressed(walk):
            walk.run()

    app.scene = SimpleNamespace(frame=steered_frame)
    player.wait(2)
    for place in "wz":
        player.hold(KEY_CODES[place])
        found["forward"].append(steering[-1].forward)
        found["walking"].append(keymap.walking)
        player.release(KEY_CODES[place])
    return found | {"labels": keymap.filled("<Forward> <Turn left> <Back> <Turn right> <Step left> <Walk Z>")}


def swipe():
    """By how much 30 wheel events in a quarter of a second zoom."""
    app = App(edits.new_creature(), size=(640, 360))
    player, device = Player(app), app.output.get_input_device(0)
    device.set_pointer_in_window(*(app.input.scale * (side + 100) for side in player.editor.view[:2]))
    player.wait(3)
    before = player.bench.camera.distance
    for k in range(30):
        device.button_down(MouseButton.wheel_down(), 5 + k / 120)
        device.button_up(MouseButton.wheel_down(), 5 + k / 120)
    player.wait(10)
    return player.bench.camera.distance / before


def scale(zoom):
    load_prc_file_data("", f"display-zoom {zoom}")
    app = Player(App(edits.new_creature())).app
    return {"size": list(app.output.get_size()), "scale": app.input.scale}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
