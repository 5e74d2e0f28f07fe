"""The buttons that select a brush or a tool."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.editor.tools.dispatcher import ToolDispatcher
from oe.ui.widgets import Ui, grid

TOOLS = {
    "Stiffen": (icons.ICON_FA_LOCK, "Brush a stretch of bones or tentacle stiffer."),
    "Soften": (icons.ICON_FA_WATER, "Brush a stretch of bones or tentacle softer."),
    "Tail": (icons.ICON_FA_WORM, "Mark vertebrae as a tail, then choose its motion in the inspector."),
    "Grow": (icons.ICON_FA_DUMBBELL, "Brush on more muscle: stronger, heavier and hungrier."),
    "Shrink": (icons.ICON_FA_COMPRESS, "Brush muscle away. Some always stays."),
    "Add muscle": (icons.ICON_FA_PLUS, "Stretch a new muscle between two points. It turns the joints between them."),
    "Thicken": (icons.ICON_FA_BOLT, "Brush more tendon onto a leg: springier and thriftier in a run, but weaker."),
    "Thin": (icons.ICON_FA_MINUS, "Brush a leg's tendon away, which leaves more room for muscle."),
    "Fatten": (icons.ICON_FA_BRUSH, "Brush the places where fat gathers."),
    "Slim": (icons.ICON_FA_ERASER, "Brush fat away."),
    "Paint": (icons.ICON_FA_PAINTBRUSH, "Paint straight onto the creature."),
    "Erase": (icons.ICON_FA_ERASER, "Wipe paint off, down to the coat."),
    "Tighten": (icons.ICON_FA_COMPRESS, "Shrink-wrap the skin over bone and muscle."),
    "Loosen": (icons.ICON_FA_WATER, "Let the skin fold and sag."),
    "Bare": (icons.ICON_FA_BONE, "Take the skin off, down to beak, horn or bone plate."),
    "Cover": (icons.ICON_FA_BANDAGE, "Put the skin back."),
    "Fur": (icons.ICON_FA_BRUSH, "Brush on fur or feathers."),
    "Shave": (icons.ICON_FA_SCISSORS, "Brush fur or feathers away."),
    "Comb": (icons.ICON_FA_WIND, "Lay fur or feathers the way of the stroke."),
    "Web": (icons.ICON_FA_UMBRELLA, "Join two parts with skin: a wing, a webbed foot, a sail or a dewlap."),
    "Fledge": (icons.ICON_FA_FEATHER, "Give a limb feathers that are large enough to fly on."),
    "Wrap": (icons.ICON_FA_SHIRT, "Run a wrap or a sleeve from one place to another."),
    "Tube": (icons.ICON_FA_LINK, "Join two organs. The tube carries whatever they share: air, food, seed or blood."),
}


def tool_buttons(ui: Ui, tools: ToolDispatcher, *names: str, slots: int = 0) -> None:
    """Draw a row of tool buttons, each as wide as if there were `slots` of them."""
    slots = slots or len(names)
    width = (imgui.get_content_region_avail().x - 4 * (slots - 1)) / slots
    for name in grid(names, gap=4):
        icon, about = TOOLS[name]
        if ui.button(name, about, f"{icon} {name}", width, lit=tools.state.tool == name):
            tools.cancel() if tools.state.tool == name else tools.select_tool(name)


def mirror_switch(ui: Ui, tools: ToolDispatcher, what: str = "new parts") -> None:
    _, tools.bench.mirror = imgui.checkbox(f"Mirror {what}", tools.bench.mirror)
    ui.name_last("Mirror", "What is put off the centre line goes on both sides.")
