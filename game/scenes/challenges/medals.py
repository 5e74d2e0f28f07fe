"""How medals are shown."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.challenges.definition import MEDALS, Challenge, Medal
from game.challenges.wording import score_text
from oe.ui import theme
from oe.ui.widgets import Ui

TINTS: dict[Medal | None, theme.Tint] = {
    "gold": (1.0, 0.82, 0.25),
    "silver": (0.8, 0.85, 0.92),
    "bronze": (0.85, 0.55, 0.33),
    None: theme.QUIET,
}


def draw_targets(ui: Ui, challenge: Challenge, size: float = 0) -> None:
    """The three medals' scores, in a row."""
    for k, medal in enumerate(MEDALS):
        if k:
            imgui.same_line(0, 14)
        score = score_text(challenge, getattr(challenge.medals, medal), ui.imperial)
        ui.text(f"{icons.ICON_FA_MEDAL} {score}", TINTS[medal], size)
        ui.name_last(f"{medal} target", medal.capitalize())
