"""What the game adds to the editor: exports, and the ways to its other scenes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons

from game.app.scene_host import SceneHost
from oe.blueprint import castes
from oe.core import files
from oe.export.exports import EXPORTS, SPRITES, Export, Finish, Request
from oe.ui.actions import Action
from oe.ui.dialogs import Question

FOR_ANIMALS = "That is for animals, and this is a plant."


def add_game_actions(app: SceneHost, go_to: Callable[[str], None]) -> None:
    """`go_to` is given the name of the action that leaves the editor."""
    editor, bench = app.editor, app.editor.bench

    def is_animal() -> bool:
        return not bench.blueprint.is_rooted

    def route(name: str, icon: str, about: str, *keys: str) -> Action:
        return Action(name, icon, about, partial(go_to, name), keys)

    exports = [Action(way.name, "", way.about, partial(_export, app, way)) for way in (*EXPORTS, *SPRITES)]
    title = route("Title screen", "", "Go back to the first screen. The creature stays")
    editor.add_menu("File", exports, [title, route("Quit", "", "Close OE", "Ctrl+Q")])

    sandbox = route("Sandbox", "", "Release species into a living crater", "Ctrl+W")
    arena = route("Arena", "", "Let creatures race, push or fight", "Ctrl+E")
    caste_help = "Copy it into a new caste of its species, to be edited freely"
    add_caste = Action("Add caste", icons.ICON_FA_PLUS, caste_help, partial(bench.apply, castes.add_caste))
    behaviour_help = "Set its castes' shares of births, and wire their behaviour"
    behaviour = route("Behaviour", icons.ICON_FA_DIAGRAM_PROJECT, behaviour_help, "B")
    for_animals = [action.only_if(is_animal, FOR_ANIMALS) for action in (add_caste, behaviour)]
    challenges = route("Challenges", "", "Design a body for a job, and win medals", "Ctrl+J")
    lineage = route("Lineage", "", "Live as your species, and change it a generation at a time", "Ctrl+U")
    editor.add_menu("World", [challenges, lineage], [sandbox, arena], for_animals)

    lab = route("Motion lab", icons.ICON_FA_FLASK, "Run it, key its joints and train it", "M")
    nursery = route("Nursery", icons.ICON_FA_DNA, "Breed it by eye, or let it evolve", "N")
    drive = route("Test drive", icons.ICON_FA_PLAY, "Walk it round the crater", "Tab")._replace(lit=lambda: True)
    plant = Action("Plant it", icons.ICON_FA_SEEDLING, "Plant it in the crater", drive.run, lit=drive.lit)
    editor.add_actions([drive, plant.only_if(lambda: not is_animal(), "Only a plant can be planted.")])
    editor.add_actions(action.only_if(is_animal, FOR_ANIMALS) for action in (lab, nursery))
    try_it = Action("Try it", icons.ICON_FA_PLAY, "Try the challenge in hand", drive.run, lit=drive.lit)
    editor.add_actions([try_it.only_if(lambda: app.try_out is not None, "Take up a challenge first.")])

    def host_buttons() -> tuple[str, ...]:
        return nursery.name, lab.name, (try_it if app.try_out else drive if is_animal() else plant).name

    editor.bars.host_buttons = host_buttons


def _export(app: SceneHost, way: Export) -> None:
    """Ask for a file name, and then export behind a progress bar."""
    blueprint, warnings = app.editor.bench.blueprint, list[str]()

    def prepare(progress: Callable[[float, str], None]) -> Finish:
        return way.prepare(blueprint, Request(progress, warnings.append))

    def write(path: Path, finish: Finish) -> None:
        files.write_atomically(path, finish(lambda: app.output))
        app.ui.notify(f"Saved {path.name}", good_news=True)
        app.edit()
        if warnings:
            app.editor.dialogs.show(Question(f"About {path.name}", " ".join(warnings)))

    def start(path: Path) -> None:
        app.load(f"Writing {path.name}", prepare, partial(write, path), app.edit)

    app.editor.file_actions.export_picture(way.suffix, start, way.extension)
