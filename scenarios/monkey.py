"""Seeded random moves, presses, releases and text, on every screen: `python -m scenarios.monkey SEED COUNT [games]`."""

import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from game.app.application import App
from game.challenges.loading import load_challenge
from game.lineage.life import stock_swimmer
from game.scenes.loading import Loading
from oe.core import files, folders
from oe.core.errors import InputError
from oe.render.quality import Quality
from oe.ui.keymap import KEYS
from scenarios.bodies import CATALOGUE
from scenarios.challenges import IDS, champion

SCREENS = ("", "Test drive", "", "Motion lab", "", "Behaviour", "", "Nursery", "", "Arena", "Title screen", "Sandbox")
GAME_SCREENS = ("Challenges", "a try", "Lineage", "a life", "a challenge in hand", "a brood")
SPELL, DRAWN_EVERY = 400, 10  # inputs before it is sent to the next screen, and frames for each that is drawn
TEXTS = (
    "0",
    "-1",
    "3",
    "0,5",
    "1e9",
    "2 ft",
    "90%",
    "nan",
    "",
    "  ",
    "%s##%n",
    "Жук 🐛",
    "x" * 300,
    "wing",
    "leg",
    "a.png",
)
NAMES = {"Ctrl": "control", **{way: f"arrow_{way.lower()}" for way in ("Up", "Down", "Left", "Right")}}


class Monkey:
    def __init__(self, app, seed):
        self.app, self.rng, self.inputs = app, random.Random(seed), 0
        self.screens, self.tried = Counter(), Counter()

    def play(self, count, screens=SCREENS, spell=SPELL):
        gestures = [self.click] * 7 + [self.drag] * 4 + [self.carry] * 3 + [self.poke] * 3 + [self.shortcut] * 2
        gestures += [self.key, self.wheel, self.enter, self.dismiss]
        for k in range(-(-count // spell)):
            self.visit(screens[k % len(screens)])
            while self.inputs < min(count, (k + 1) * spell):
                self.rng.choice(gestures)()

    def visit(self, screen):
        app = self.app
        self.wait_for_loading()
        app.editor.dialogs.stack.clear()
        app.edit()
        app.editor.tools.cancel()
        if not screen or app.editor.bench.blueprint.is_rooted:
            app.editor.document.start(CATALOGUE.creature(self.rng.choice(list(CATALOGUE.starters))))
        app.show_banner(None)
        self.start_game(screen) if screen.startswith("a ") else app.ui.keys.request(screen)
        for _ in range(3):
            self.frame()
        self.wait_for_loading()

    def start_game(self, screen):
        """Go where chance alone would seldom get."""
        app, name = self.app, self.rng.choice(IDS)
        if screen in ("a try", "a challenge in hand"):
            app.editor.document.start(champion(name))
            app.challenge_router.take_up(load_challenge(name), at_once=screen == "a try")
            return
        app.lineage_router.found(stock_swimmer())
        self.wait_for_loading()
        life = app.lineage_router.life
        while screen == "a brood" and not (life.has_mated or life.has_ended):
            life.tick()

    def frame(self):
        with patch.object(self.app.window, "draw", self.app.window.draw if self.inputs % DRAWN_EVERY == 0 else int):
            self.app.guarded_frame(self.rng.choice((0.02, 0.02, 0.05, 0.2)))

    def wait_for_loading(self):
        while isinstance(self.app.scene, Loading):
            time.sleep(0.1)
            self.frame()

    def send(self, method, *arguments):
        self.inputs += 1
        self.screens[type(self.app.scene).__name__] += 1
        method(*arguments)
        self.frame()
        if self.rng.random() < 0.2:
            self.wait_for_loading()

    def control(self):
        """The less that one has been tried, the likelier it is. A dialog's own are drawn last."""
        names = list(self.app.ui.controls)
        names = names[names.index("Help") + 1 :] if self.app.editor.dialogs.stack and "Help" in names[:-1] else names
        if not names:
            return self.place()
        name = self.rng.choices(names, [1 / (1 + self.tried[name]) for name in names])[0]
        self.tried[name] += 1
        x, y, width, height = self.app.ui.controls[name]
        return x + self.rng.uniform(0.1, 0.9) * width, y + height / 2

    def place(self):
        """Mostly about the middle, where the creature is."""
        screen, spread = self.app.ui.screen, self.rng.choice((0.04, 0.08, 0.08, 0.35))
        return self.rng.gauss(0.49, spread) * screen.width, self.rng.gauss(0.48, 1.3 * spread) * screen.height

    def move(self, place):
        self.send(self.app.input.move, *(value * self.app.input.scale for value in place))

    def tap(self, *names):
        for name, down in (*((name, True) for name in names), *((name, False) for name in reversed(names))):
            self.send(self.app.input.button, name, down)

    def click(self):
        self.move(self.control())
        self.tap("mouse1")

    def poke(self):
        self.move(self.place())
        self.tap(*self.rng.choice(((), (), (), ("shift",))), "mouse1")

    def drag(self, start=None):
        button = self.rng.choice(("mouse1",) * 6 + ("mouse2", "mouse3"))
        self.move(start or self.place())
        self.send(self.app.input.button, button, True)
        self.move(self.place())
        self.rng.choice((self.shortcut, self.wheel, self.dismiss, *[lambda: self.move(self.place())] * 9))()
        self.send(self.app.input.button, button, False)

    def carry(self):
        self.drag(self.control())

    def wheel(self):
        self.send(self.app.input.button, self.rng.choice(("wheel_up", "wheel_down")), True)

    def shortcut(self):
        keys = self.app.ui.keys
        self.chord(self.rng.choice([keys.shown(action) for action in keys.offered.values() if action.keys] or ["W"]))

    def key(self):
        self.chord(self.rng.choice(list(KEYS)))

    def dismiss(self):
        self.tap("escape") if self.app.editor.dialogs.stack or self.app.scene is self.app.editor else self.tap("w")

    def chord(self, chord):
        self.tap(*(NAMES.get(key, key.lower()) for key in chord.split("+")))

    def enter(self):
        self.click()
        self.send(self.app.input.type, self.rng.choice(TEXTS))
        self.tap("enter")


def let_loose(seed, count, folder, **options):
    """It can write only in `folder`. Returns the monkey, and the tracebacks of any errors."""
    errors, write, cache = [], files.write_atomically, folders.cache().resolve()

    def confined(path, content):
        if not any(path.resolve().is_relative_to(own) for own in (folder, cache)):
            raise InputError(f"{path}: cannot be written: permission denied.")
        write(path, content)

    def note(error, work=None):
        errors.append("".join(traceback.format_exception(error)))
        print(f"after {monkey.inputs} inputs: {errors[-1]}", file=sys.stderr, flush=True)
        return "noted"

    with (
        patch.dict(os.environ, HOME=str(folder), OE_HOME=str(folder), OE_CACHE=str(cache)),
        patch("oe.core.files.write_atomically", confined),
        patch("game.platform.crash_report.report", note),
        patch("secrets.randbelow", random.Random(seed).randrange),
    ):
        monkey = Monkey(app := App(CATALOGUE.creature("strider"), None, Quality.LOW, (640, 360), offscreen=True), seed)
        try:
            monkey.play(count, **options)
            monkey.wait_for_loading()
        finally:
            app.close()
    return monkey, errors


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        screens = GAME_SCREENS if sys.argv[3:] else SCREENS
        monkey, errors = let_loose(int(sys.argv[1]), int(sys.argv[2]), Path(scratch).resolve(), screens=screens)
    print(f"{monkey.inputs} inputs to {len(monkey.tried)} controls, {len(errors)} errors; {dict(monkey.screens)}")
    sys.exit(bool(errors))
