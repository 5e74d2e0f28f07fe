"""What there is to come across on a test drive: things to find, and wildlife."""

import math
from typing import TYPE_CHECKING

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from panda3d.core import NodePath

from game.audio.foley import Sound
from game.crater.finds import FINDS, FORMAT, Found, stock_prop
from game.crater.props import prop_model
from game.crater.stage import Stage
from game.scenes.hud import MARGIN
from game.scenes.waymarks import draw_waymark
from oe.core import files, folders
from oe.core.errors import InputError
from oe.editor.model.worker import Worker
from oe.habitat.conditions import EARTH
from oe.render.cameras import Orbit
from oe.sim import LandscapeSimulation
from oe.ui import theme
from oe.ui.widgets import Ui

if TYPE_CHECKING:
    from game.scenes.wildlife import Wildlife

NOTICED, REACH = 45.0, 1.5  # metres: within which a find is marked, and beyond the two sizes within which it is found
WIDTH, BELOW_SWITCHES = 150, 70  # points


class Exploration:
    """It lasts from one drive to the next, as long as its stage does."""

    def __init__(self, ui: Ui, stage: Stage, worker: Worker) -> None:
        self._ui, self._stage, self._worker = ui, stage, worker
        self.wants_wildlife = worker.on  # It is background work.
        self.wildlife: Wildlife | None = None
        self.sounds: list[Sound] = []  # that begin in this frame
        self.found, self._is_readable = Found(), True
        try:
            self.found = FORMAT.load(folders.finds()) if folders.finds().exists() else Found()
        except InputError as error:
            self._is_readable = False
            ui.notify(f"{error} It is left as it is, so finds will not be remembered.")
        self._places = {key: find.place_in(stage.crater) for key, find in FINDS.items()}
        self._root: NodePath = stage.scenery.root.attach_new_node("finds")
        for key, find in FINDS.items():
            (model := prop_model(stock_prop(find.prop), stage.canvas)).reparent_to(self._root)
            model.set_pos(*self._places[key])
            model.set_scale(find.scale)

    def frame(self, simulation: LandscapeSimulation, driven: int, camera: Orbit, seconds: float) -> None:
        mover, conditions, self.sounds = simulation.movers.of(driven), simulation.conditions, []
        self._root.show()
        for key in (key for key in FINDS if key not in self.found.found):
            away = math.dist(mover.now["centre"], self._places[key])
            if away < REACH + FINDS[key].scale + mover.build["size"] / 2:
                self._find(key)
            elif away < NOTICED:
                draw_waymark(self._ui, camera, self._places[key], icons.ICON_FA_QUESTION, theme.ACCENT, away)
        is_usual = (conditions.water_level, conditions.gravity, conditions.air) == (0, EARTH.gravity, EARTH.air)
        if self.wants_wildlife and is_usual:
            from game.scenes.wildlife import Wildlife  # The sandbox is slow to import.

            self.wildlife = self.wildlife or Wildlife(self._stage, self._worker)
            self.wildlife.show(mover, camera, seconds)
        elif self.wildlife:
            self.wildlife.hide()

    def draw(self) -> None:
        ui, missing = self._ui, [find.near for key, find in FINDS.items() if key not in self.found.found]
        with ui.card("finds", ui.screen.width - MARGIN, BELOW_SWITCHES, (1, 0)):
            imgui.align_text_to_frame_padding()
            ui.text(f"{icons.ICON_FA_GEM}  {len(FINDS) - len(missing)} of {len(FINDS)} found")
            ui.name_last("finds", f"Look near: {', '.join(missing)}" if missing else "You have found them all")
            imgui.same_line(0, 12)
            about = "Herds, shoals and flocks. They live only in the usual water, air and gravity"
            if ui.button("Wildlife", about, f"{icons.ICON_FA_PAW}  Wildlife", lit=self.wants_wildlife):
                self.wants_wildlife = not self.wants_wildlife

    def hide(self) -> None:
        self._root.hide()
        if self.wildlife:
            self.wildlife.hide()

    def close(self) -> None:
        if self.wildlife:
            self.wildlife.close()

    def _find(self, key: str) -> None:
        self.found, self.sounds = Found(found=(*self.found.found, key)), [Sound("chime", 0.6, 1.0)]
        self._ui.notify(f"Found: {FINDS[key].name.lower()}. {FINDS[key].note}", good_news=True)
        try:
            if self._is_readable:
                files.make_folder(folders.finds().parent)
                FORMAT.save(self.found, folders.finds())
        except InputError as error:
            self._ui.notify(f"This find will be forgotten. {error}")
