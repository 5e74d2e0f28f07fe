"""How a player's keys and stick set a creature's pace on foot, in the test drive, the sandbox and the arena."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.sim import EASY_RUN, Keys
from oe.ui.actions import Action
from oe.ui.keymap import Keymap

PACE_HINT = "<Sprint>: sprint   <Walk Z>: walk"
WALKING_STICK = 0.5  # A stick that is pushed this far asks for a full walk.
CLICK = 0.25  # seconds for which a click counts as the Bite key, so that no tick misses it
LOOK_RATE = 260.0  # A stick held right over is a drag of this many points a second.
TIRED, FRESH = 0.45, 0.85  # As its stamina falls from the second to the first, an easy run slows to a walk.


def walk_action(keymap: Keymap) -> Action:
    def switch() -> None:
        keymap.walking = not keymap.walking

    about = "Keep to a walk, or go at an easy run again"
    return Action("Walk", icons.ICON_FA_PERSON_WALKING, about, switch, ("Z",), lit=lambda: keymap.walking)


def look_drag(keymap: Keymap, seconds: float, mouse_is_taken: bool) -> tuple[float, float]:
    """How far the view is dragged in this frame, by the mouse and a gamepad's stick together."""
    io, (right, down) = imgui.get_io(), keymap.look
    dragging = not mouse_is_taken and any(imgui.is_mouse_down(button) for button in range(3))
    x, y = (io.mouse_delta.x, io.mouse_delta.y) if dragging else (0, 0)
    return x + right * LOOK_RATE * seconds, y + down * LOOK_RATE * seconds


def with_mouse(keys: Keys) -> Keys:
    """The left button, over the scene, is a second Bite key."""
    io = imgui.get_io()
    pressed = imgui.is_mouse_down(0) or 0 < imgui.get_time() - io.mouse_clicked_time[0] < CLICK
    return keys._replace(bite=1.0) if pressed and not io.want_capture_mouse else keys


def on_foot(keys: Keys, walking: bool, stamina: float) -> Keys:
    """The controls of a creature on its legs. Forward alone is an easy run, and a sprint goes on to flat out.

    The run slows as stamina drains, so it settles at the pace that the creature's oxygen can keep up.
    """
    beyond_a_walk = _share(keys.forward, WALKING_STICK, 1.0)
    easy = 0.0 if walking else EASY_RUN * beyond_a_walk * _share(stamina, TIRED, FRESH)
    forward = min(max(keys.forward / WALKING_STICK, -1.0), 1.0)
    return keys._replace(forward=forward, effort=easy + (1 - easy) * keys.effort)


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0)
