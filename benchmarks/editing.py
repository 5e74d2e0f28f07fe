"""What a frame costs while something is under the hand, with drawing off, as a multiple of an idle frame.

    python -m benchmarks.editing [BODY...] [--only GESTURE...]

A body is a starter, an animal of the zoo, or `centipede`, which has 300 bones. The idle frame is always `strider`'s.
A gesture's figures are for its frames in which the creature changed, and their share is given. A brush that has moved
less than a third of its radius leaves no new dab. The minute's figures are for every frame.
"""

import argparse
import gc
import itertools
import os
import tempfile
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.frame_timer import STEP, FrameTimer, joined
from benchmarks.scaling import centipede
from game.app.application import App
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Bone
from oe.body.components import BONES, ORGANS
from oe.editor.model.workbench import Selection
from oe.editor.tools.grips import HandleGrip, grips, near_copy
from oe.mods.catalogue import load_catalogue
from oe.render.layers import Layer
from scenarios.bodies import animal, of_kind
from scenarios.player import Player

FRAMES = 120  # in a gesture
Script = Iterator[bool]  # Each step is a frame. It is True in the midst of a gesture.


def pause(frames: int) -> Script:
    yield from itertools.repeat(False, frames)


def point_at(player: Player, place: object) -> Script:
    player.app.input.move(*np.asarray(place) * player.app.input.scale)
    yield from pause(3)


def button(player: Player, down: bool) -> Script:
    player.app.input.button("mouse1", down)
    yield from pause(3)


def click(player: Player, control: str) -> Script:
    yield from point_at(player, player.app.ui.controls[control].middle)
    yield from button(player, True)
    yield from button(player, False)


def trace(player: Player, path: np.ndarray) -> Script:
    for place in path:
        player.app.input.move(*place * player.app.input.scale)
        yield True


def drag(player: Player, path: np.ndarray) -> Script:
    yield from point_at(player, path[0])
    yield from button(player, True)
    yield from trace(player, path[1:])
    yield from button(player, False)


def loop_from(start: np.ndarray, reach: tuple[float, float]) -> np.ndarray:
    """Nearly two turns round an ellipse, in pixels."""
    turn = np.linspace(0, 3.8 * np.pi, FRAMES + 1)
    return start + np.column_stack([np.sin(turn), np.cos(turn) - 1]) * reach


def along_flank(player: Player) -> np.ndarray:
    """A scribble, to and fro along the near side of the trunk."""
    turns = np.linspace(0, 4 * np.pi, FRAMES + 1)
    return np.array([player.on_part(1, 0.52 - 0.18 * np.cos(t), (0.8, 0, 0.5 * np.sin(2.3 * t))) for t in turns])


def spine_handle(player: Player) -> np.ndarray:
    middle = len(player.bench.blueprint.spine.points) // 2
    return player.grip(lambda g: isinstance(g, HandleGrip) and (g.part, g.handle.number) == (1, middle))


def spine(player: Player) -> Script:
    yield from drag(player, loop_from(spine_handle(player), (25, 30)))


def handle(player: Player) -> Script:
    """The handle that raises the top of the spine's section."""
    player.bench.selection = Selection(1, point=len(player.bench.blueprint.spine.points) // 2)
    yield from drag(player, loop_from(player.grip(lambda g: getattr(g, "handle", ("",))[0] == "top"), (5, 12)))


def limb(player: Player) -> Script:
    bones = {bone.id for bone in of_kind(player.bench.blueprint, Bone)}
    for tip in [grip for grip in grips(player.bench) if isinstance(grip, HandleGrip) and grip.part in bones][-1:]:
        yield from drag(player, loop_from(player.at(tip.position), (25, 12)))


def wheel(player: Player) -> Script:
    yield from point_at(player, spine_handle(player))
    for frame in range(FRAMES):
        # These go round the limit on the wheel's rate. They are uneven, so that no body comes twice and is cached.
        player.app.input.io.add_mouse_wheel_event(0, -0.53 if frame // 10 % 2 else 0.5)
        yield True


def slider(player: Player) -> Script:
    part = next(iter(of_kind(player.bench.blueprint, Bone)), None)
    player.bench.selection = Selection(part.id, near_copy(player.bench, part.id)) if part else Selection(1, point=1)
    yield from pause(4)
    box = player.app.ui.controls["girth slider"]
    across = box.x + box.width * (0.25 + 0.2 * np.abs(np.linspace(-3, 3, FRAMES + 1) % 2 - 1))
    yield from drag(player, np.column_stack([across, np.full(len(across), box.middle[1])]))


def brush(name: str) -> Callable[[Player], Script]:
    def stroke(player: Player) -> Script:
        player.editor.tools.select_tool(name)
        yield from drag(player, along_flank(player))
        player.editor.tools.cancel()

    return stroke


def new_leg(player: Player) -> Script:
    player.editor.tools.start_placing(load_catalogue().items["base:leg"])
    yield from trace(player, along_flank(player))
    yield from button(player, True)
    yield from button(player, False)


def organ(player: Player) -> Script:
    bench = player.bench
    if len(organs := bench.systems.world[ORGANS]):
        bench.layer = Layer.ORGANS
        yield from pause(60)
        yield from drag(player, loop_from(player.at(organs["start"][organs["mass"].argmax()]), (15, 5)))
        bench.layer = Layer.SKIN


GESTURES = {
    "spine": spine,
    "limb": limb,
    "handle": handle,
    "wheel": wheel,
    "slider": slider,
    "paint": brush("Paint"),
    "fur": brush("Fur"),
    "muscle": brush("Grow"),
    "stiffen": brush("Stiffen"),
    "new-leg": new_leg,
    "organ": organ,
}


def minute(player: Player) -> Script:
    """Each gesture in turn, and between them hovering, undoing, other layers, and tabs with thumbnails to draw."""

    def endless() -> Script:
        tabs = ("Limbs tab", "Head tab", "Skeleton", "Skin", "Details tab", "Paint tab", "Wings tab", "Hands tab")
        for count, (gesture, tab) in enumerate(zip(itertools.cycle(GESTURES.values()), itertools.cycle(tabs))):
            player.bench.selection = None
            yield from gesture(player)
            yield from trace(player, along_flank(player)[::4])
            if count % 2:
                yield from click(player, "Undo")
            yield from click(player, tab)
            yield from pause(40)

    return itertools.islice(endless(), round(60 / STEP))


def settle(player: Player, blueprint: Blueprint) -> None:
    player.editor.tools.cancel()
    player.editor.document.start(blueprint)
    player.app.input.button("mouse1", False)
    player.app.input.leave()
    player.wait(3)
    while not player.bench.skin_mesher.is_fine or player.editor.thumbnails.busy:
        FrameTimer(player.app).frames(10)


def measure(player: Player, blueprint: Blueprint, name: str, script: Callable[[Player], Script]) -> None:
    """Idle frames are timed before and after, so that a busy machine slows both sides of the ratio alike."""
    timer, steps = FrameTimer(player.app), []

    def idle():
        settle(player, animal("strider"))
        return timer.idle(40)

    def watched() -> Script:
        for midst in script(player):
            before = player.editor.viewport.figure.changes
            yield midst
            steps.append((midst, player.editor.viewport.figure.changes != before))

    before = idle()
    settle(player, blueprint)
    times = timer.play(watched())
    resting = joined([before, idle()])
    if not steps:
        return  # This body has nothing for the gesture to take hold of.
    midst, changed = np.array(steps).T
    timed = (midst & changed) | (script is minute)
    times = times._replace(own=times.own[timed], wall=times.wall[timed])
    figures = f"changed {changed[midst].mean():4.0%}   idle {1e3 * np.median(resting.own):.1f} ms"
    print(f"  {name:8}{times.against(resting)}   {figures}", flush=True)


def main() -> None:
    scripts = GESTURES | {"minute": minute}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bodies", nargs="*", default=["strider", "centipede"], metavar="BODY")
    parser.add_argument("--only", nargs="+", choices=scripts, default=list(scripts))
    asked = parser.parse_args()
    player = Player(App(animal("strider"), offscreen=True))
    player.bench.worker.on = True
    gc.freeze()  # As `App.run` does.
    for name in asked.bodies:
        blueprint = centipede(30, 120) if name == "centipede" else animal(name)
        settle(player, blueprint)
        print(f"{name}, {len(player.bench.world[BONES])} bones")
        for gesture in asked.only:
            measure(player, blueprint, gesture, scripts[gesture])
    player.app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
