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
from oe.editor.model.workbench import SIDE_VIEW, Workbench
from oe.editor.panels.anatomy import FIT_ABOUT
from oe.editor.scene import EditorScene
from oe.editor.widgets.controls import undo_and_redo
from oe.physiology.fit import fit_organs, new_animal
from oe.plugins import load_plugins
from oe.render.layers import Layer, Style
from oe.render.quality import Quality
from oe.search.generators.plans import random_creature
from oe.ui.actions import Action

NO_SELECTION = "Nothing is selected. Click a part first."
VIEWPOINTS = {"Side": SIDE_VIEW, "Front": (180, 0), "Top": (90, -89)}  # yaw and pitch, in degrees


def add_standard_actions(scene: EditorScene, set_quality: Callable[[Quality], None]) -> None:
    """Add the menus that need nothing of the host. Each list of actions is one section of its menu."""
    scene.add_menu("File", *_file_menu(scene))
    scene.add_menu("Edit", *_edit_menu(scene))
    for section in _view_menu(scene.bench):
        scene.add_menu("View", [action._replace(keeps_tool=True) for action in section])
    scene.add_menu("View", [_quality_action(scene, quality, set_quality) for quality in Quality])
    done = Action("Done", icons.ICON_FA_CHECK, "Leave the bubble", scene.ask_for_use, lit=lambda: True)
    scene.add_actions([done.only_if(lambda: bool(scene.bench.bubble), "No hand or foot is open in a bubble.")])


def _file_menu(scene: EditorScene) -> list[list[Action]]:
    files, show = scene.file_actions, scene.dialogs.show
    generator = Generator(scene.ui, scene.thumbnails, lambda made: files.start(lambda: made))

    def start_random() -> None:
        files.start(lambda: random_creature(secrets.randbelow(10**6)))

    def show_library() -> None:
        files.show_library(scene.catalogue, scene.thumbnails)

    opening = [
        Action("New", icons.ICON_FA_FILE, "Start a new creature", lambda: files.start(new_animal), ("Ctrl+N",)),
        Action("New blocks", "", "Start a block creature from one link", lambda: files.start(new_blocks)),
        Action("New plant", "", "Start from bare ground", lambda: files.start(new_plant)),
        Action("Random creature", "", "Start from a random mover", start_random, ("Ctrl+R",)),
        Action("Generate", icons.ICON_FA_DICE, "Browse random creatures", lambda: show(generator), ("Ctrl+G",)),
        Action("Library", icons.ICON_FA_BOOK, "Open a starter or one of your own", show_library, ("Ctrl+L",)),
        Action("Open", "", "Open a creature or a card from any folder", files.browse, ("Ctrl+O",)),
    ]
    saving = [
        Action("Save", icons.ICON_FA_FLOPPY_DISK, "Save the creature", files.save, ("Ctrl+S",)),
        Action("Save as", "", "Save under another name or in another folder", files.save_as, ("Ctrl+Shift+S",)),
    ]
    mods = Action("Mods", "", "Switch, install and make mods", lambda: show(ModList(scene.mod_watcher, files)))
    return [opening, saving, [mods]]


def _edit_menu(scene: EditorScene) -> list[list[Action]]:
    bench = scene.bench

    def has_selection() -> bool:
        return any(bench.chosen)

    def show_sizing() -> None:
        scene.dialogs.show(SizingBoard(scene.fields, scene.catalogue))

    def copy() -> None:
        before = bench.clipboard
        copy_selection(bench)
        if bench.clipboard is not before:
            scene.ui.notify("Copied.", good_news=True)

    def fit() -> None:
        before = bench.blueprint
        if bench.apply(fit_organs) and bench.blueprint == before:
            scene.ui.notify("It needs no more organs or tubes.")

    delete = partial(delete_selection, bench)
    paste_help = "Drop the copied parts, on this creature or another"
    paste = Action("Paste", "", paste_help, scene.tools.start_pasting, ("Ctrl+V",))
    keep = Action("Save as part", "", "Put the selection in the parts panel", scene.save_as_part)
    clipboard = [
        Action("Copy", "", "Copy the selected parts", copy, ("Ctrl+C",)).only_if(has_selection, NO_SELECTION),
        paste.only_if(lambda: bool(bench.clipboard), "There is nothing to paste. Copy a part first."),
        Action("Delete", "", "Delete the selection", delete, ("Delete", "Backspace")).only_if(
            has_selection, NO_SELECTION
        ),
    ]
    tools = [
        Action("Size", icons.ICON_FA_RULER, "Open the sizing board", show_sizing, ("Z",)),
        Action("Fit organs", icons.ICON_FA_WAND_MAGIC_SPARKLES, FIT_ABOUT, fit),
        keep.only_if(has_selection, NO_SELECTION),
    ]
    tools += [
        Action(f"{name}: {tool}", "", run.__doc__ or "", partial(run_plugged_tool, bench, name, tool))
        for name, plugin in load_plugins().found.items()
        for tool, run in plugin.tools.items()
    ]
    return [undo_and_redo(lambda: bench.history), clipboard, tools]


def _view_menu(bench: Workbench) -> list[list[Action]]:
    def switch_style() -> None:
        bench.layer, bench.style = Layer.SKIN, Style.NATURAL if bench.style == Style.PLATED else Style.PLATED

    def switch_balance() -> None:
        bench.shows_balance = not bench.shows_balance

    def layer_action(layer: Layer, icon: str, about: str, key: str) -> Action:
        show = partial(setattr, bench, "layer", layer)
        return Action(layer.capitalize(), icon, about, show, (key,), lit=lambda: bench.layer == layer)

    plated = Action("Plated", "", "Draw it as a cartoon of flat plates", switch_style, ("P",))
    balance = Action("Balance", icons.ICON_FA_SCALE_BALANCED, "Show the centre of mass over the feet", switch_balance)
    balance = balance.only_if(lambda: not bench.blueprint.is_rooted, "A plant is held up by its roots.")
    layers = [
        layer_action(Layer.SKIN, icons.ICON_FA_PAW, "Show the skin", "1"),
        layer_action(Layer.MUSCLE, icons.ICON_FA_DUMBBELL, "Show the muscle and fat", "2"),
        layer_action(Layer.ORGANS, icons.ICON_FA_LUNGS, "Show the organs and their tubes", "3"),
        layer_action(Layer.SKELETON, icons.ICON_FA_BONE, "Show the bones through the skin", "4"),
        plated._replace(lit=lambda: bench.style == Style.PLATED),
        balance._replace(keys=("5",), lit=lambda: bench.shows_balance),
    ]
    frame_help = "Fit the selection, or the whole creature, in the view"
    cameras = [Action("Frame", icons.ICON_FA_EXPAND, frame_help, bench.frame_selection, ("F",))]
    for key, (name, angles) in zip("789", VIEWPOINTS.items(), strict=True):
        cameras.append(Action(name, "", f"Look from the {name.lower()}", partial(bench.look_from, *angles), (key,)))
    return [layers, cameras]


def _quality_action(scene: EditorScene, quality: Quality, set_quality: Callable[[Quality], None]) -> Action:
    about = "Sets smoothing, shadows and how far detail reaches"
    action = Action(f"{quality.capitalize()} quality", "", about, partial(set_quality, quality))
    return action._replace(lit=lambda: scene.viewport.studio.canvas.quality == quality)
