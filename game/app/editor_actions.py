"""What the game adds to the editor: exports, and the ways to its other scenes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons

from game.app.scene_host import SceneHost
from oe.blueprint import castes
from oe.core import files
from oe.export.exports import EXPORTS, SPRITES, Export, Finish
from oe.ui.actions import Action


def add_game_actions(app: SceneHost, go_to: Callable[[str], None]) -> None:
    """`go_to` is given the name of the action that leaves the editor."""
    bench = app.editor.bench

    def is_animal() -> bool:
        return not bench.blueprint.is_rooted

    def leaving(name: str, icon: str, about: str, *keys: str) -> Action:
        return Action(name, icon, about, partial(go_to, name), keys)

    def for_animals(action: Action) -> Action:
        return action._replace(enabled=is_animal)

    exports = [Action(way.name, "", way.about, partial(_export, app, way)) for way in (*EXPORTS, SPRITES)]
    drive = leaving("Test drive", icons.ICON_FA_PLAY, "Walk it round the crater", "Tab")._replace(lit=lambda: True)
    plant = Action("Plant it", icons.ICON_FA_SEEDLING, "Plant it in the crater", drive.run, lit=drive.lit)
    caste_help = "Copy it into a new caste of its species, to be edited freely"
    behaviour_help = "Set its castes' shares of births, and wire their behaviour"
    actions = [
        *exports,
        leaving("Title screen", "", "Go back to the first screen. The creature stays"),
        leaving("Quit", "", "Close OE", "Ctrl+Q"),
        drive,
        for_animals(leaving("Motion lab", icons.ICON_FA_FLASK, "Run it, key its joints and train it", "M")),
        for_animals(leaving("Nursery", icons.ICON_FA_DNA, "Breed it by eye, or let it evolve", "N")),
        for_animals(Action("Add caste", icons.ICON_FA_PLUS, caste_help, partial(bench.apply, castes.add_caste))),
        for_animals(leaving("Behaviour", icons.ICON_FA_DIAGRAM_PROJECT, behaviour_help, "B")),
        leaving("Sandbox", "", "Release species into a living crater", "Ctrl+W"),
        leaving("Arena", "", "Let creatures race, push or fight", "Ctrl+E"),
        plant._replace(enabled=lambda: not is_animal()),
    ]
    menus = {
        "File": ("", *(action.name for action in exports), "", "Title screen", "Quit"),
        "World": ("Sandbox", "Arena", "", "Add caste", "Behaviour"),
    }
    app.editor.add_actions(actions, menus, lambda: ("Nursery", "Motion lab", drive.name if is_animal() else plant.name))


def _export(app: SceneHost, way: Export) -> None:
    """Ask for a file name, and then export behind a progress bar."""
    blueprint = app.editor.bench.blueprint

    def write(path: Path, finish: Finish) -> None:
        files.write_atomically(path, finish(lambda: app.output))
        app.ui.notify(f"Saved {path.name}", good_news=True)
        app.edit()

    def start(path: Path) -> None:
        app.load(f"Writing {path.name}", partial(way.prepare, blueprint), partial(write, path), app.edit)

    app.editor.file_actions.export_picture("sprites" if way is SPRITES else "", start, way.extension)
