"""What is drawn over the creature: the spine's curve, the grips and the arcs of a joint's ranges."""

import itertools
import math
from typing import Any

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.arrays import Array
from oe.blueprint.layout import lay_out
from oe.blueprint.ranges import AXES
from oe.editor.grips import Arc, Grip, HandleGrip, JointGrip, StopGrip, arcs, grips
from oe.editor.tools.state import State
from oe.editor.workbench import Workbench
from oe.geometry.frames import mirror_x
from oe.view import theme
from oe.view.ui import Box

WHITE = (1.0, 1.0, 1.0)


class Overlay:
    def __init__(self, bench: Workbench, state: State, view: Box) -> None:
        self._bench, self._state, self._view = bench, state, view
        self._draw = imgui.get_background_draw_list()

    def draw(self, awake: bool) -> None:
        """Grips are drawn only while the editor is `awake`, so that a creature can be admired without them."""
        view, bench = self._view, self._bench
        selection, spine = bench.selection, bench.blueprint.spine
        self._draw.push_clip_rect(ImVec2(view.x, view.y), ImVec2(view.x + view.width, view.y + view.height))
        if awake:
            on_spine = selection is not None and selection.part == spine.id
            tint = theme.packed(theme.ACCENT, 0.9) if on_spine else theme.packed(WHITE, 0.3)
            self._draw.add_polyline(self._pixels(lay_out(bench.blueprint).rails[spine.id].points), tint, 1.6, 0)
            for arc in arcs(bench):
                self._arc(arc)
            for grip in reversed(grips(bench)):
                self._grip(grip)
        self._draw.pop_clip_rect()

    def _pixels(self, points: Array) -> list[Any]:
        pixels = self._bench.camera.project(points.reshape(-1, 3)) + self._view[:2]
        return [ImVec2(x, y) for x, y in np.clip(pixels, -1e4, 1e4).tolist()]

    def _arc(self, arc: Arc) -> None:
        low, high = arc.span
        if high == low:
            return
        tint = theme.AXIS_TINTS[arc.axis]
        rim, (centre, rest) = (
            self._pixels(arc.at(np.linspace(low, high, 33))),
            self._pixels(np.array([arc.centre, arc.at(np.array(0))])),
        )
        flags, self._draw.flags = self._draw.flags, 0  # Soft edges would show as spokes between the slices.
        for a, b in itertools.pairwise(rim):
            self._draw.add_triangle_filled(centre, a, b, theme.packed(tint, 0.24))
        self._draw.flags = flags
        self._draw.add_polyline(rim, theme.packed(tint), 2.2, 0)
        for end in (rim[0], rest, rim[-1]):
            self._draw.add_line(centre, end, theme.packed(tint, 0.55), 1)

    def _grip(self, grip: Grip) -> None:
        (at,), selection = self._pixels(grip.position), self._bench.selection
        hot = _identity(grip) == _identity(self._state.grip)
        tint, radius = WHITE, 4.5
        match grip:
            case StopGrip(arc=arc):
                tint, radius = theme.AXIS_TINTS[arc.axis], 3.0 if grip.end is None else 5.0
                if hot:
                    self._caption(at, f"{AXES[arc.axis].upper()} {math.degrees(arc.span[grip.end or 0]):.0f}°", tint)
            case JointGrip():
                chosen = selection is not None and selection.joint == grip.joint
                tint, radius = (
                    theme.ACCENT if chosen else theme.WARNING if grip.overridden else theme.AXIS_TINTS[2],
                    3.0,
                )
            case HandleGrip(handle=handle):
                if selection and selection.part == grip.part and selection.point in (None, handle.number):
                    tint, radius = theme.ACCENT, 5.5
                if handle.anchor is not None:
                    radius = 4.0
                    self._draw.add_line(
                        self._pixels(mirror_x(handle.anchor, grip.side))[0], at, theme.packed(tint, 0.7), 1.2
                    )
                if handle.name == "seat":
                    self._draw.add_circle(at, radius + 4, theme.packed(tint, 0.8), 0, 1.4)
        if hot:
            radius += 2
            self._draw.add_circle_filled(at, radius + 6, theme.packed(tint, 0.25))
        self._draw.add_circle_filled(at, radius + 1.4, theme.packed(theme.INK, 0.85))
        self._draw.add_circle_filled(at, radius, theme.packed(tint))

    def _caption(self, at: ImVec2, text: str, tint: theme.Tint) -> None:
        corner = at + ImVec2(16, -24)
        self._draw.add_rect_filled(
            corner - ImVec2(5, 2), corner + imgui.calc_text_size(text) + ImVec2(5, 2), theme.packed(theme.INK, 0.85), 4
        )
        self._draw.add_text(corner, theme.packed(tint), text)


def _identity(grip: Grip | None) -> tuple[object, ...]:
    """What stays the same about a grip from frame to frame, while it moves."""
    match grip:
        case HandleGrip():
            return grip.part, grip.handle.name, grip.handle.number
        case StopGrip():
            return "stop", grip.arc.axis, grip.end
        case JointGrip():
            return "joint", grip.joint
    return ()
