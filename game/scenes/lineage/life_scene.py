"""Living as one animal of the player's line."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons

from game.audio.foley import Sound, Soundscape
from game.audio.herds import HerdSounds
from game.ecosystem import rates
from game.ecosystem.nearby import Focus
from game.lineage.life import Life
from game.scenes.driving import LOOK_RATE, on_foot, walk_action, with_mouse
from game.scenes.hud import GOING, MARGIN
from game.scenes.lineage import life_cards
from game.scenes.lineage.report import ReportDialog
from game.scenes.minimap import Minimap
from game.scenes.sandbox.camera import SandboxCamera
from game.scenes.sandbox.history.skip_dialogs import WAITING
from game.scenes.sandbox.picture import SandboxPicture
from game.scenes.sandbox.playback import Playback
from oe.core.elements import LAND
from oe.editor.scene import EditorScene
from oe.render.quality import Quality
from oe.sim import Keys
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.dialogs import Answer, Question
from oe.ui.widgets import grid

HURRY = 8  # times the usual pace
DISTANCE, PITCH = (
    3.4,
    -0.45,
)  # The camera's, in the animal's size and radians. From level, a fish is a sliver.
ROOM = {Quality.LOW: 3, Quality.MEDIUM: 8, Quality.HIGH: 12}  # for bodies in Bullet
ENDED = "None of your kind is left. In the line's history you can go back to the birth of any generation."


class LifeRoutes(NamedTuple):
    design: Callable[[], None]
    history: Callable[[], None]
    keep: Callable[[], None]  # Saves the present.


class LifeScene:
    def __init__(self, editor: EditorScene, picture: SandboxPicture, life: Life, routes: LifeRoutes) -> None:
        self._editor, self._ui, self.picture, self.life, self._routes = editor, editor.ui, picture, life, routes
        self.view, self._playback = SandboxCamera(life.sandbox), Playback(life.sandbox)
        self._minimap = Minimap(editor.ui, picture.stage.crater, has_jumps=False)
        self._herds, self._sounds = HerdSounds(), list[Sound]()
        self.paused = self.by_instinct = self.hurried = self._is_over = False
        self._keys = Keys()
        about = "Let it live by its own behaviour, or take over again"
        instinct = Action("Instinct", icons.ICON_FA_BRAIN, about, self._switch_instinct, ("O",))
        about = "Hurry time, while it lives by instinct"
        hurry = Action("Hurry", icons.ICON_FA_FORWARD, about, self._switch_hurry, ("H",), lit=lambda: self.hurried)
        about = "Save, and see the line's bodies from first to last"
        self._actions = [
            *[walk_action(editor.ui.keys)]
            * bool(life.sandbox.registry.body_types["legged"][life.kin["body_type"]].any()),
            instinct._replace(lit=lambda: self.by_instinct),
            hurry,
            Action("Pause", icons.ICON_FA_PAUSE, "Stop or start time", self._pause, ("P",), lit=lambda: self.paused),
            Action("History", icons.ICON_FA_TIMELINE, about, routes.history, ("Tab", "Escape")),
        ]

    @property
    def soundscape(self) -> Soundscape:
        loops = {} if self.paused or self._is_over else self._herds.loops
        return Soundscape(self.life.sandbox.setup.conditions, self.view.camera.eye, sounds=self._sounds, loops=loops)

    def frame(self, seconds: float) -> None:
        ui, life, self._sounds = self._ui, self.life, []
        self._keys = Keys() if self._is_over else with_mouse(ui.keys.steering())
        if any(self._keys._replace(bite=0.0)):
            self.by_instinct = self.hurried = False
        self._take_control()
        if not (self.paused or self._is_over or self._editor.dialogs.stack):
            self._playback.advance(seconds, HURRY if self.hurried else 1, self._tick)
        self._show(seconds)
        if (animal := life.animal) is not None:
            self.view.mark(self.view.chosen, 0.8)
            life_cards.draw_waymarks(ui, life, animal, self.view.camera)
            life_cards.draw_vitals(ui, life, animal)
            marker, level = (
                np.array([(*animal["place"][:2], animal["heading"])]),
                life.sandbox.setup.conditions.water_level,
            )
            self._minimap.draw(marker, 0, level, [(life.kin["place"], theme.TEXT)])
            with ui.card("keys", ui.screen.width / 2, ui.screen.height - MARGIN, (0.5, 1), solid=False):
                use = life_cards.AT_HAND.get(int(animal["action"]), "eat, bite or mate")
                steering = f"{GOING}   <Rise> <Dive>: up, down   <Sprint>: sprint   <Bite> or click: {use}"
                ui.hint("It lives by instinct   <Forward>: take over" if self.by_instinct else steering)
        life_cards.draw_milestones(ui, life)
        if not self._is_over and life.sandbox.registry.job_queue.is_behind(life.sandbox.time + 1):
            with ui.card("waiting", ui.screen.width / 2, MARGIN, (0.5, 0), solid=False):
                ui.text(f"{icons.ICON_FA_HOURGLASS_HALF}  {WAITING}", theme.ACCENT)
        self._tell_news()
        about = f"Design generation {len(life.line.generations) + 1}"
        design = Action("Next generation", icons.ICON_FA_EGG, about, self._routes.design, ("Enter",), lit=lambda: True)
        actions = [*[design] * life.has_mated, self._actions[-1]] if self._is_over else self._actions
        with ui.card("switches", ui.screen.width - MARGIN, MARGIN, (1, 0)):
            wanted = [action for action in grid(actions) if ui.action_button(action) | ui.keys.pressed(action)]
        for action in wanted[:1]:
            action.run()

    def close(self) -> None:
        self._let_go()
        self.picture.close()
        self._routes.keep()

    def _take_control(self) -> None:
        """Of whichever animal is the player's now."""
        life, view = self.life, self.view
        if (animal := life.animal) is None or self._is_over:
            return
        if view.chosen != animal["id"]:
            view.choose(int(animal["id"]), follow=True)
            view.orbit.target, view.orbit.yaw, view.orbit.pitch = animal["place"].copy(), animal["heading"] + 0.5, PITCH
            view.orbit.distance = DISTANCE * view.size
        view.orbit.distance *= animal["size"] / view.size  # It grows.
        view.size, view.following, animal["driven"] = float(animal["size"]), True, not self.by_instinct
        keys = self._keys
        if animal["element"] == LAND and life.sandbox.registry.body_types["legged"][animal["body_type"]]:
            keys = on_foot(keys, self._ui.keys.walking, float(animal["reserve"]))
        if animal["driven"]:
            animal["hurry"], animal["biting"] = keys.effort, keys.bite
        room = 0 if self.hurried else ROOM[self.picture.stage.canvas.quality]
        life.sandbox.nearby.focus = Focus(view.camera.eye, room, chosen=view.chosen, keys=keys)

    def _let_go(self) -> None:
        sandbox = self.life.sandbox
        sandbox.nearby.clear(sandbox.animals)
        sandbox.nearby.focus, sandbox.animals["driven"] = Focus(), False

    def _tick(self) -> None:
        self._take_control()
        self.life.tick()

    def _show(self, seconds: float) -> None:
        ui, sandbox, view, stage, share = (
            self._ui,
            self.life.sandbox,
            self.view,
            self.picture.stage,
            self._playback.share,
        )
        view.orbit.orbit(*(LOOK_RATE * seconds * stick for stick in ui.keys.look))
        view.frame(share, Keys(), seconds, (ui.screen.width, ui.screen.height))
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        stage.canvas.set_active(True)
        self.picture.show(sandbox, share, view.camera, max(view.size, view.camera.distance / 12))
        time = sandbox.time - (1 - share) * rates.TICK
        self._sounds += self._herds.hear(sandbox, time, view.camera, HURRY if self.hurried else 1)
        ui.backdrop(stage.canvas.texture, ui.screen)

    def _tell_news(self) -> None:
        life, dialogs = self.life, self._editor.dialogs
        while life.news:
            self._ui.notify(*(news := life.news.pop(0)))
            self._sounds += [Sound("fanfare", 0.5, 1.0)] * news.is_good
        if (life.has_mated or life.has_ended) and not self._is_over:
            self._is_over = True
            self._let_go()
            self._routes.keep()
            self._sounds.append(Sound("chime" if life.has_mated else "sigh", 0.6, 1.0))
            ended = Question("The line has ended", ENDED, Answer("See its history", self._routes.history))
            dialogs.show(ReportDialog(life, self._routes.design) if life.has_mated else ended)

    def _switch_instinct(self) -> None:
        self.by_instinct, self.hurried = not self.by_instinct, False

    def _switch_hurry(self) -> None:
        self.hurried, self.by_instinct = not self.hurried, True

    def _pause(self) -> None:
        self.paused = not self.paused
