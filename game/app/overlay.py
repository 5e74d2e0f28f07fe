"""What is drawn over every scene: the corner buttons, their actions and the tutorial. It also applies the settings."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.app.capture import Capture
from game.app.gamepad import Gamepad
from game.app.help import HelpDialog
from game.app.preferences import SavedPreferences
from game.app.scene_host import SceneHost
from game.app.search import SearchDialog
from game.app.settings import SettingsDialog
from game.app.tutorial import Tutorial
from game.audio.foley import Foley
from game.audio.speaker import Speaker
from game.scenes.title import TitleScene
from oe.physiology.fit import new_animal
from oe.ui.actions import Action


class AppOverlay:
    def __init__(
        self, app: SceneHost, preferences: SavedPreferences, audible: bool, first_challenge: Callable[[], None]
    ) -> None:
        self._app, self._ui, self._preferences = app, app.ui, preferences
        self.speaker, self.capture = Speaker(audible), Capture(app.output, app.ui)
        self._gamepad, self._first_challenge = Gamepad(app.ui, app.output), first_challenge
        self._foley, self._parts = Foley(self.speaker), len(app.editor.bench.blueprint.parts)
        self._warnings = 0
        self.tutorial: Tutorial | None = None
        clip = Action("Clip", icons.ICON_FA_FILM, "Start or stop recording a short film", self.capture.switch_clip)
        settings_help = "Quality, window, units, volume and keys"
        self._actions = (
            Action("Screenshot", icons.ICON_FA_CAMERA, "Save a picture of the window", self.capture.shoot, ("F12",)),
            clip._replace(keys=("F9",), lit=lambda: self.capture.recording),
            Action("Find", icons.ICON_FA_MAGNIFYING_GLASS, "Search every action", self._search, ("Ctrl+K", "F3")),
            Action("Settings", icons.ICON_FA_GEAR, settings_help, self._show_settings, ("F2",)),
            Action("Help", icons.ICON_FA_CIRCLE_QUESTION, "Show the controls", self._show_help, ("F1",)),
        )

    def before_frame(self) -> None:
        ui, now = self._ui, self._preferences.value
        ui.imperial, ui.keys.chosen, self.speaker.volume = now.units == "imperial", dict(now.keys), now.volume
        ui.backend.zoom = self._preferences.history.present.scale  # Not during a drag, which would move the slider.
        self._preferences.save(ui.notify)
        self._gamepad.poll()

    def frame(self, seconds: float) -> None:
        """Draw the corner buttons and the tutorial over the scene, and play the frame's sounds."""
        ui, editor, wanted = self._ui, self._app.editor, list[Action]()
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(4, 2))
        with ui.card("corner", ui.screen.width - 4, ui.screen.height - 1, (1, 1)):
            ui.keep_on_top()
            for action in self._actions:
                clicked = ui.action_button(action, 28, action.icon)
                if ui.keys.pressed(action, imgui.get_io().want_text_input) or clicked:
                    wanted.append(action)
                imgui.same_line(0, 3)
        imgui.pop_style_var()
        if self.tutorial and not editor.dialogs.stack and not self.tutorial.frame(seconds):
            self.tutorial = None
            self._preferences.change(tutored=True)
        for action in wanted:
            editor.tools.pause()
            action.run()
        self._sound()

    def start_tutorial(self) -> None:
        app = self._app

        def begin() -> None:
            app.edit()
            app.show_banner(None)
            app.editor.document.start(new_animal())
            self.tutorial = Tutorial(app, self._first_challenge)

        app.editor.file_actions.confirm_discard(begin)

    def close(self) -> None:
        self._preferences.save(self._ui.notify)
        self.capture.close()
        self.speaker.close()

    def _show_settings(self) -> None:
        self._app.editor.dialogs.show(SettingsDialog(self._ui, self._preferences))

    def _show_help(self) -> None:
        sculpting = self._app.scene is self._app.editor or isinstance(self._app.scene, TitleScene)
        self._app.editor.dialogs.show(HelpDialog(self._ui, sculpting, self.start_tutorial))

    def _search(self) -> None:
        app, keys = self._app, self._ui.keys
        actions = [action._replace(run=partial(keys.request, name)) for name, action in keys.offered.items()]
        actions.append(Action("Tutorial", "", "Make a first creature, a step at a time", self.start_tutorial))
        app.editor.dialogs.show(SearchDialog(actions + (app.editor.tool_actions() if app.scene is app.editor else [])))

    def _sound(self) -> None:
        before, self._parts = self._parts, len(self._app.editor.bench.history.present.parts)
        warnings, self._warnings = self._warnings, self._ui.warning_count
        if self._warnings > warnings:
            self.speaker.play("refusal", 0.3)
        elif self._parts != before:
            self.speaker.play("plop", 0.5, 1.0 if self._parts > before else 0.7)
        elif (imgui.is_mouse_clicked(0) and imgui.is_any_item_hovered()) or any(ok for _, ok in self._ui.keys.tried):
            self.speaker.play("click", 0.35)
        self._foley.listen(getattr(self._app.scene, "soundscape", None))
