"""The keys that steer a creature or a camera."""

from collections.abc import Sequence

from imgui_bundle import imgui

from oe.physics.steering import Keys

Key = imgui.Key


def held_keys() -> Keys:
    ahead = _axis((Key.w, Key.up_arrow), (Key.s, Key.down_arrow))
    left = _axis((Key.a, Key.left_arrow), (Key.d, Key.right_arrow))
    aside, rise, bite = _axis((Key.e,), (Key.q,)), _axis((Key.space,), (Key.x,)), _axis((Key.f,), ())
    return Keys(ahead, aside, left, rise, float(imgui.get_io().key_shift), bite)


def _axis(plus: Sequence[imgui.Key], minus: Sequence[imgui.Key]) -> int:
    if imgui.get_io().want_text_input:
        return 0
    return any(map(imgui.is_key_down, plus)) - any(map(imgui.is_key_down, minus))
