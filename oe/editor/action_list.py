"""The editor's own actions, with their icons, tooltips, keys and menus. A host adds its own beside them."""

import secrets
from collections.abc import Callable
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.edits.link_edits import new_blocks
from oe.blueprint.edits.plant_edits import new_plant
from oe.editor.dialogs.generator import Generator
from oe.editor.dialogs.mods import ModList
from oe.editor.dialogs.sizing import SizingBoard
from oe.editor.model.commands import copy_selection, delete_selection, run_plugged_tool
from oe.editor.model.workbench import SIDE_VIEW
from oe.editor.panels.anatomy import FIT_ABOUT
from oe.editor.panels.bars import LAYERS, Menus
from oe.editor.scene import EditorScene
from oe.physiology.fit import fit_organs, new_animal
from oe.plugins import load_plugins
from oe.render.layers import Layer, Style
from oe.render.quality import Quality
from oe.search.generators.plans import random_creature
from oe.ui.actions import Action

VIEWPOINTS = {"Side": SIDE_VIEW, "Front": (180, 0), "Top": (90, -89)}  # yaw and pitch, in degrees
KEEPING_TOOL = ("Undo", "Redo", *LAYERS, "Plated", "Balance", "Frame", *VIEWPOINTS)
MENUS: Menus = {
    "File": (
        "New",
        "New blocks",
        "New plant",
        "Random creature",
        "Generate",
        "Library",
        "Open",
        "",
        "Save",
        "Save as",
        "",
        "Mods",
    ),
    "Edit": ("Undo", "Redo", "", "Copy", "Paste", "Delete", "", "Size", "Fit organs", "Save as part"),
    "View": (
        *LAYERS,
        "Plated",
        "Balance",
        "",
        "Frame",
        *VIEWPOINTS,
        "",
        *(f"{q.capitalize()} quality" for q in Quality),
    ),
}


def add_standard_actions(scene: EditorScene, set_quality: Callable[[Quality], None]) -> None:
    """Add the actions that need nothing of the host, and the tools of any plug-ins."""
    scene.add_actions(_built_in(scene, set_quality), MENUS)
    plugged = [
        Action(f"{name}: {tool}", "", run.__doc__ or "", partial(run_plugged_tool, scene.bench, name, tool))
        for name, plugin in load_plugins().found.items()
        for tool, run in plugin.tools.items()
    ]
    scene.add_actions(plugged, {"Edit": [action.name for action in plugged]})


def _built_in(scene: EditorScene, set_quality: Callable[[Quality], None]) -> list[Action]:
    bench, file_actions = scene.bench, scene.file_actions

    generator = Generator(scene.ui, scene.thumbnails, lambda made: file_actions.start(lambda: made))

    def switch_style() -> None:
        bench.layer, bench.style = Layer.SKIN, Style.NATURAL if bench.style == Style.PLATED else Style.PLATED

    def layer_action(layer: Layer, icon: str, about: str, key: str) -> Action:
        return Action(
            layer.capitalize(),
            icon,
            about,
            partial(setattr, bench, "layer", layer),
            (key,),
            lit=lambda: bench.layer == layer,
        )

    def quality_action(quality: Quality) -> Action:
        return Action(
            f"{quality.capitalize()} quality",
            "",
            "Sets smoothing, shadows and how far detail reaches",
            partial(set_quality, quality),
            lit=lambda: scene.viewport.studio.canvas.quality == quality,
        )

    actions = [
        Action("New", icons.ICON_FA_FILE, "Start a new creature", lambda: file_actions.start(new_animal), ("Ctrl+N",)),
        Action("New blocks", "", "Start a block creature from one link", lambda: file_actions.start(new_blocks)),
        Action("New plant", "", "Start from bare ground", lambda: file_actions.start(new_plant)),
        Action(
            "Random creature",
            "",
            "Start from a random mover",
            lambda: file_actions.start(lambda: random_creature(secrets.randbelow(10**6))),
            ("Ctrl+R",),
        ),
        Action(
            "Generate",
            icons.ICON_FA_DICE,
            "Browse random creatures",
            lambda: scene.dialogs.show(generator),
            ("Ctrl+G",),
        ),
        Action(
            "Library",
            icons.ICON_FA_BOOK,
            "Open a starter or one of your own",
            lambda: file_actions.show_library(scene.catalogue, scene.thumbnails),
            ("Ctrl+L",),
        ),
        Action("Open", "", "Open a creature or a card from any folder", file_actions.browse, ("Ctrl+O",)),
        Action("Save", icons.ICON_FA_FLOPPY_DISK, "Save the creature", file_actions.save, ("Ctrl+S",)),
        Action("Save as", "", "Save under another name or in another folder", file_actions.save_as, ("Ctrl+Shift+S",)),
        Action(
            "Mods",
            "",
            "Switch, install and make mods",
            lambda: scene.dialogs.show(ModList(scene.mod_watcher, file_actions)),
        ),
        Action(
            "Save as part",
            "",
            "Put the selection in the parts panel",
            scene.save_as_part,
            (),
            lambda: any(bench.chosen),
        ),
        Action(
            "Undo",
            icons.ICON_FA_ROTATE_LEFT,
            "Undo",
            lambda: bench.history.undo(),
            ("Ctrl+Z",),
            lambda: bench.history.can_undo,
        ),
        Action(
            "Redo",
            icons.ICON_FA_ROTATE_RIGHT,
            "Redo",
            lambda: bench.history.redo(),
            ("Ctrl+Y", "Ctrl+Shift+Z"),
            lambda: bench.history.can_redo,
        ),
        Action(
            "Delete",
            "",
            "Delete the selection",
            lambda: delete_selection(bench),
            ("Delete", "Backspace"),
            lambda: any(bench.chosen),
        ),
        Action(
            "Copy", "", "Copy the selected parts", lambda: copy_selection(bench), ("Ctrl+C",), lambda: any(bench.chosen)
        ),
        Action(
            "Paste",
            "",
            "Drop the copied parts, on this creature or another",
            scene.tools.start_pasting,
            ("Ctrl+V",),
            lambda: bool(bench.clipboard),
        ),
        Action(
            "Size",
            icons.ICON_FA_RULER,
            "Open the sizing board",
            lambda: scene.dialogs.show(SizingBoard(scene.fields, scene.catalogue)),
            ("Z",),
        ),
        Action("Done", icons.ICON_FA_CHECK, "Leave the bubble", scene.ask_for_use, lit=lambda: True),
        layer_action(Layer.SKIN, icons.ICON_FA_PAW, "Show the skin", "1"),
        layer_action(Layer.MUSCLE, icons.ICON_FA_DUMBBELL, "Show the muscle and fat", "2"),
        layer_action(Layer.ORGANS, icons.ICON_FA_LUNGS, "Show the organs and their tubes", "3"),
        layer_action(Layer.SKELETON, icons.ICON_FA_BONE, "Show the bones through the skin", "4"),
        Action(
            "Plated",
            "",
            "Draw it as a cartoon of flat plates",
            switch_style,
            ("P",),
            lit=lambda: bench.style == Style.PLATED,
        ),
        Action(
            "Balance",
            icons.ICON_FA_SCALE_BALANCED,
            "Show the centre of mass over the feet",
            lambda: setattr(bench, "shows_balance", not bench.shows_balance),
            ("5",),
            lambda: not bench.blueprint.is_rooted,
            lambda: bench.shows_balance,
        ),
        Action("Fit organs", icons.ICON_FA_WAND_MAGIC_SPARKLES, FIT_ABOUT, lambda: bench.apply(fit_organs)),
        Action(
            "Frame",
            icons.ICON_FA_EXPAND,
            "Fit the selection, or the whole creature, in the view",
            bench.frame_selection,
            ("F",),
        ),
        *(
            Action(name, "", f"Look from the {name.lower()}", partial(bench.look_from, *angles), (str(key),))
            for key, (name, angles) in enumerate(VIEWPOINTS.items(), 7)
        ),
        *map(quality_action, Quality),
    ]
    return [action._replace(keeps_tool=action.name in KEEPING_TOOL) for action in actions]
