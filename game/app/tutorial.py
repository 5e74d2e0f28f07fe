"""The tutorial. Each step highlights the control to use, and waits until the player has used it."""

import math
from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui

from game.app.scene_host import SceneHost
from oe.blueprint.parts import Head
from oe.body.components import LEGS
from oe.ui import theme

WIDTH = 300
FAREWELL = "That is the whole tutorial. Next try wings or fins, or find anything with <Find Ctrl+K>."


class Step(NamedTuple):
    title: str
    text: str
    is_done: Callable[[], bool]
    controls: tuple[str, ...] = ()  # The first of these that is on the screen is ringed.
    begin: Callable[[], object] = bool


class Tutorial:
    def __init__(self, app: SceneHost, first_challenge: Callable[[], None]) -> None:
        def driven() -> float | None:
            """The strides taken in a test drive, or None outside one."""
            return getattr(app.scene, "strides", None)

        editor = app.editor
        bench, self._editor, self._ui = editor.bench, editor, editor.ui
        self._first, self.at, self._time = bench.blueprint, 0, 0.0
        self._yaw = bench.camera.yaw
        self.steps = (
            Step(
                "Look round",
                "This is a spine with some flesh on it. Hold the right button, and drag to turn the view.",
                lambda: abs(bench.camera.yaw - self._yaw) > 0.2 and not imgui.is_mouse_down(1),
            ),
            Step(
                "Shape it",
                "Point at the body, and drag one of its dots. The wheel over a dot makes it thicker.",
                lambda: bench.history.present.root != self._first.root,
            ),
            Step(
                "Hind legs",
                "Drag a Leg onto its side, near the tail. It grows as a pair.",
                lambda: self._legs >= 2,
                ("base:leg", "Limbs tab"),
            ),
            Step(
                "Front legs",
                "Now drag a Foreleg onto its side, near the front.",
                lambda: self._legs >= 4,
                ("base:foreleg", "Limbs tab"),
            ),
            Step(
                "A head",
                "Open the Head tab, and drag a head onto the front end.",
                lambda: any(isinstance(part, Head) for part in bench.history.present.parts),
                ("base:head", "Head tab"),
            ),
            Step(
                "A coat",
                "Open the Paint tab, and click a coat.",
                lambda: bench.history.present.coat != self._first.coat,
                ("coat Leopard", "Paint tab"),
            ),
            Step(
                "Take it out",
                "Click Test drive, or press <Test drive Tab>.",
                lambda: driven() is not None,
                ("Test drive",),
            ),
            Step(
                "Run",
                "Hold <Forward>, and steer with <Turn left> and <Turn right>. <Sprint> sprints, and <Walk Z> walks.",
                lambda: (driven() or 0) > 5,
            ),
            Step(
                "Keep it",
                "Go back to the editor, and save it if you have not yet.",
                lambda: driven() is None and editor.document.path is not None and not editor.document.unsaved,
                ("Save", "Editor"),
            ),
            Step(
                "A first challenge",
                "Every part has a price, and the sprint has a budget. Click Try it. Then hold <Forward> and <Sprint>.",
                lambda: getattr(app.scene, "outcome", None) is not None,
                ("Try it",),
                first_challenge,
            ),
            Step(
                "Where next",
                "<Editor Tab> goes back, to make it faster. Train teaches it to move better, and Evolve breeds it in "
                "the nursery. The editor's World menu has more challenges, a lineage of your own, and the sandbox.",
                bool,
                ("Train", "World"),
            ),
        )

    @property
    def _legs(self) -> int:
        return len(self._editor.bench.rough_world[LEGS]) * (not self._editor.bench.history.drafting)

    def frame(self, seconds: float) -> bool:
        """Draw the present step. Returns False once the tutorial is finished or skipped."""
        ui, step, self._time = self._ui, self.steps[self.at], self._time + seconds
        draw = imgui.get_foreground_draw_list()
        with ui.card("tutorial", ui.screen.width - 8, ui.screen.height - 36, (1, 1)):
            ui.keep_on_top()
            ui.text(step.title, theme.ACCENT, theme.TITLE_SIZE, bold=True)
            imgui.same_line(WIDTH - 70)
            ui.text(f"{self.at + 1} of {len(self.steps)}", theme.QUIET)
            ui.text(ui.keys.filled(step.text), wrap=WIDTH - 40)
            skipped = ui.button("Skip tutorial", "", width=(WIDTH - 46) / 2)
            imgui.same_line()
            onward = ui.button("Next step", "", "Finish" if step is self.steps[-1] else None, width=(WIDTH - 46) / 2)
            low = imgui.get_window_pos()
            draw.add_rect(low, low + imgui.get_window_size(), theme.packed(theme.ACCENT), 7, 1.5)
        if box := next((ui.controls[name] for name in step.controls if name in ui.controls), None):
            low, gap = ImVec2(box.x, box.y), ImVec2(1, 1) * (3.5 + 1.5 * math.sin(5 * self._time))
            draw.add_rect(low - gap, low + ImVec2(*box[2:]) + gap, theme.packed(theme.ACCENT), 8, 2.5)
        self.at += onward or step.is_done()
        if self.at == len(self.steps):
            ui.notify(ui.keys.filled(FAREWELL), good_news=True)
        elif self.steps[self.at] is not step:
            self.steps[self.at].begin()
        return not skipped and self.at < len(self.steps)
