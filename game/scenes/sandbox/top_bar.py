"""The sandbox's top bar, and the clock and the weather under it."""

from collections.abc import Mapping

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem import climate
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.graphs import clock_text
from oe.editor.scene import TOP
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box, Ui

SPEEDS = (1, 4, 16, 64)
ROOMY = 1270  # In a narrower window, the longer buttons show only their icons.
SEASONS = {
    "spring": (icons.ICON_FA_SEEDLING, (0.6, 0.9, 0.45)),
    "summer": (icons.ICON_FA_SUN, (1.0, 0.85, 0.35)),
    "autumn": (icons.ICON_FA_LEAF, (1.0, 0.6, 0.3)),
    "winter": (icons.ICON_FA_SNOWFLAKE, (0.65, 0.85, 1.0)),
}


def draw_top_bar(ui: Ui, title: str, actions: Mapping[str, Action], paused: bool) -> list[Action]:
    """Returns the actions whose buttons were clicked."""
    wanted, width = list[Action](), ui.screen.width
    is_roomy = width >= ROOMY

    def button(name: str, label: str, width: float = 0, gap: float = 4) -> None:
        action = actions[name]
        imgui.same_line(0, gap)
        if ui.button(name, ui.keys.tooltip(action), label, width, action.lit(), action.enabled(), action.why_not):
            wanted.append(action)

    def move_to(x: float) -> None:
        imgui.same_line(max(x, imgui.get_item_rect_max().x + 8))
        imgui.dummy((0, 0))

    with ui.panel("top", Box(0, 0, width, TOP)):
        ui.title(title, 104)
        move_to(0)
        for name in ("Empty", "Ready-made", "Experiments", "Open", "Save", "Save as"):
            button(name, name if is_roomy else actions[name].icon)
        for name in ("Undo", "Redo"):
            button(name, actions[name].icon)
        move_to(width / 2 + 14 if is_roomy else 0)
        button("Pause", icons.ICON_FA_PLAY if paused else icons.ICON_FA_PAUSE, 32)
        for speed in SPEEDS:
            button(f"{speed}x", f"{speed}×", 38)
        button("Skip ahead", f"{actions['Skip ahead'].icon}  Skip", 66)
        pages = {"Tree of life": 112, "Crater": 82, "Editor": 82}
        move_to(width - 12 - sum((side if is_roomy else 34) + 4 for side in pages.values()))
        for name, side in pages.items():
            button(name, f"{actions[name].icon}  {name}" if is_roomy else actions[name].icon, side if is_roomy else 34)
    return wanted


def draw_clock(ui: Ui, sandbox: Sandbox, note: str) -> None:
    """The time, the season and the air's temperature, with a note on the pace of time."""
    season = climate.season(sandbox.time)
    air, water = climate.temperatures(sandbox.setup.conditions, sandbox.rules.seasons, sandbox.time)
    imgui.begin_group()
    ui.text(clock_text(sandbox.time), bold=True)
    imgui.same_line(0, 16)
    ui.text(*SEASONS[season])
    imgui.same_line()
    ui.text(season.capitalize())
    imgui.same_line(0, 16)
    ui.text(f"{round(air)} °C")
    if note:
        imgui.same_line(0, 16)
        ui.text(note, theme.QUIET)
    imgui.end_group()
    ui.name_last("weather", f"The air at the shore. Heights are colder, and the water is at {round(water)} °C.")
