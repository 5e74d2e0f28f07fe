"""What is drawn over the creature: the spine's curve, the grips and the arcs of a joint's ranges."""

import itertools
import math
from typing import Any

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.edits.link_edits import unmatched
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Organ
from oe.blueprint.parts.skeleton import paths
from oe.blueprint.parts.skeleton.strands import Strand
from oe.blueprint.ranges import AXES
from oe.body.components import BONES, JOINTS
from oe.core.arrays import Array
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools import grips
from oe.editor.tools.brushes import JOINT_BRUSHES
from oe.editor.tools.grips import Arc, Grip, GroupGrip, HandleGrip, JointGrip, StopGrip
from oe.editor.tools.groups import BoxSelecting
from oe.editor.tools.marking import Marking
from oe.editor.tools.state import State
from oe.geometry import curves
from oe.render.labels import organ_labels
from oe.render.layers import Layer
from oe.ui import theme
from oe.ui.widgets import Box

WHITE = (1.0, 1.0, 1.0)
GROUP_ICONS = {
    "move": icons.ICON_FA_UP_DOWN_LEFT_RIGHT,
    "rotate": icons.ICON_FA_ROTATE,
    "scale": icons.ICON_FA_UP_RIGHT_AND_DOWN_LEFT_FROM_CENTER,
}


class Overlay:
    def __init__(self, bench: Workbench, state: State, view: Box) -> None:
        self._bench, self._state, self._view = bench, state, view
        self._draw = imgui.get_background_draw_list()

    def draw(self, active: bool) -> None:
        """Draw the overlay. Grips are shown only if `active`, so that the creature can be seen without them."""
        view, bench, selection = self._view, self._bench, self._bench.selection
        self._draw.push_clip_rect(*view.corners)
        if bench.layer == Layer.ORGANS:
            self._labels()
        self._loose_ends()
        if self._state.tool in JOINT_BRUSHES:
            self._joints()
        elif isinstance(self._state, Marking):
            self._ring(self._state)
        elif active and not self._state.tool and not bench.wing_preview:
            self._paths()
            self._cage()
            for arc in grips.arcs(bench):
                self._arc(arc)
            shown = grips.grips(bench)[::-1]
            for grip, at in zip(shown, self._pixels(np.array([grip.position for grip in shown])), strict=True):
                self._grip(grip, at, selection)
        for at in self._pixels(np.array(grips.group_points(bench))):
            self._draw.add_circle_filled(at, 4, theme.packed(theme.ACCENT))
        if isinstance(self._state, BoxSelecting):
            low, high = (ImVec2(*end(self._state.corners, axis=0) + view[:2]) for end in (np.min, np.max))
            self._draw.add_rect_filled(low, high, theme.packed(theme.ACCENT, 0.1))
            self._draw.add_rect(low, high, theme.packed(theme.ACCENT, 0.8))
        self._draw.pop_clip_rect()

    def _loose_ends(self) -> None:
        """Mark the unmatched joints and loose links, which the simulation leaves out."""
        blueprint, warning = self._bench.blueprint, theme.packed(theme.WARNING)
        layout = lay_out(blueprint)
        for joint in unmatched(blueprint):
            places = np.array([copy.placed(layout.sites[joint.id].position) for copy in layout.copies[joint.id]])
            for at in self._pixels(places):
                self._draw.add_circle_filled(at, 11, theme.packed(theme.WARNING, 0.3))
                self._draw.add_circle(at, 11, warning, 0, 2)
        for link in (part for part in blueprint.parts if part.is_loose):
            (at,) = self._pixels(layout.rails[link.id].points.mean(0))
            self._caption(at + ImVec2(-34, 16), "Loose", theme.WARNING)

    def _ring(self, brush: Marking) -> None:
        """Draw circles for the brush's edge, and for where it starts to fade."""
        if brush.under is not None:
            (at,), radius = self._pixels(brush.under), brush.radius / self._bench.camera.pixel_size(brush.under)
            self._draw.add_circle(at, radius, theme.packed(theme.INK, 0.6), 0, 3.5)
            self._draw.add_circle(at, radius, theme.packed(WHITE), 0, 1.5)
            self._draw.add_circle(at, radius * (1 - self._bench.brush.value.softness), theme.packed(WHITE, 0.35))

    def _labels(self) -> None:
        bench, draw, origin = self._bench, self._draw, np.array(self._view[:2])
        imgui.push_font(None, theme.SMALL_SIZE)
        labels = organ_labels(
            bench.rough_systems, bench.camera, bench.system, lambda text: imgui.calc_text_size(text).x, 14
        )
        for label in labels:
            lit = label.part in self._state.glows or label.part in bench.chosen.parts
            tint = theme.ACCENT if lit else theme.TEXT if label.works else theme.WARNING
            foot, spot = (ImVec2(*end) for end in label.line + origin)
            draw.add_line(foot, spot, theme.packed(tint, 0.8 if lit else 0.3))
            draw.add_circle_filled(spot, 1.6, theme.packed(tint))
            draw.add_text(ImVec2(*(label.corner + origin).round()), theme.packed(tint, 0.9), label.text)
        imgui.pop_font()

    def _paths(self) -> None:
        bench, selection = self._bench, self._bench.selection
        for part in bench.blueprint.parts if bench.bubble is None and bench.layer != Layer.ORGANS else ():
            chosen = selection if selection and selection.part == part.id else None
            if isinstance(part, Strand) and (part.is_main_spine or chosen):
                seat = lay_out(bench.blueprint).sites[part.id].position
                curve = seat + curves.bezier(*paths.controls(part.points), np.linspace(0, 1, 80))
                tint = theme.packed(theme.ACCENT, 0.9) if chosen else theme.packed(WHITE, 0.3)
                copy = bench.copy_of(part.id, chosen.copy if chosen else 0)
                self._draw.add_polyline(self._pixels(copy.placed(curve)), tint, 1.6, 0)

    def _cage(self) -> None:
        bench, selection, part = self._bench, self._bench.selection, self._bench.selected_part
        selection_box = part.selection_box(lay_out(bench.blueprint).sites[part.id]) if part else None
        if selection and part and selection_box is not None:
            corners = self._pixels(bench.copy_of(part.id, selection.copy).placed(selection_box))
            for corner, bit in ((corner, bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit):
                self._draw.add_line(corners[corner], corners[corner | bit], theme.packed(theme.ACCENT, 0.6), 1.2)

    def _joints(self) -> None:
        """Under a brush, every joint shows its stiffness from blue to red, and a tail's have a ring."""
        joints, bones = self._bench.skeleton[JOINTS], self._bench.skeleton[BONES]
        for joint, at in zip(joints, self._pixels(joints["start"]), strict=True):
            end = np.array(theme.AXIS_TINTS[0 if joint["stiffness"] > 0 else 2])
            red, green, blue = 1 + (end - 1) * abs(joint["stiffness"]) ** 0.5
            self._draw.add_circle_filled(at, 4.2, theme.packed(theme.INK, 0.8))
            self._draw.add_circle_filled(at, 3.2, theme.packed((red, green, blue)))
            if joint["bone"] >= 0 and bones["wag"][joint["bone"]]:
                self._draw.add_circle(at, 6.5, theme.packed(theme.ACCENT), 0, 1.5)

    def _pixels(self, points: Array) -> list[Any]:
        return self._view.project(self._bench.camera, points)

    def _arc(self, arc: Arc) -> None:
        low, high = arc.span
        if high == low:
            return
        tint = theme.AXIS_TINTS[arc.axis]
        rim = self._pixels(arc.at(np.linspace(low, high, 33)))
        (centre, rest) = self._pixels(np.array([arc.centre, arc.at(np.array(0))]))
        flags, self._draw.flags = self._draw.flags, 0  # Soft edges would show as spokes between the slices.
        for a, b in itertools.pairwise(rim):
            self._draw.add_triangle_filled(centre, a, b, theme.packed(tint, 0.24))
        self._draw.flags = flags
        self._draw.add_polyline(rim, theme.packed(tint), 2.2, 0)
        for end in (rim[0], rest, rim[-1]):
            self._draw.add_line(centre, end, theme.packed(tint, 0.55), 1)

    def _grip(self, grip: Grip, at: ImVec2, selection: Selection | None) -> None:
        hot = _identity(grip) == _identity(self._state.grip)
        tint, radius = WHITE, 4.5
        match grip:
            case StopGrip(arc=arc):
                tint, radius = theme.AXIS_TINTS[arc.axis], 3.0 if grip.end is None else 5.0
                if hot:
                    self._caption(at, f"{AXES[arc.axis].upper()} {math.degrees(arc.span[grip.end or 0]):.0f}°", tint)
            case GroupGrip(action=action):
                tint, radius = theme.ACCENT, 10.0
                if action == "rotate":
                    (centre,) = self._pixels(grip.centre)
                    self._draw.add_circle(centre, grips.GROUP_RADIUS, theme.packed(tint, 0.7), 0, 1.5)
            case JointGrip():
                chosen = selection is not None and selection.joint == grip.joint
                tint = theme.ACCENT if chosen else theme.WARNING if grip.overridden else theme.AXIS_TINTS[2]
                radius = 3.0
            case HandleGrip(handle=handle):
                if selection and selection.part == grip.part and selection.point in (None, handle.number):
                    tint, radius = theme.ACCENT, 5.5
                if handle.anchor is not None:
                    radius = 4.0
                    anchor = self._bench.copy_of(grip.part, grip.copy).placed(handle.anchor)
                    if isinstance(self._bench.blueprint.part(grip.part), Organ):
                        anchor = grips.organ_row(self._bench, grip.part, grip.copy)["start"]
                    self._draw.add_line(self._pixels(anchor)[0], at, theme.packed(tint, 0.7), 1.2)
                if handle.name == "seat":
                    self._draw.add_circle(at, radius + 4, theme.packed(tint, 0.8), 0, 1.4)
        if hot:
            radius += 2
            self._draw.add_circle_filled(at, radius + 6, theme.packed(tint, 0.25))
        self._draw.add_circle_filled(at, radius + 1.4, theme.packed(theme.INK, 0.85))
        self._draw.add_circle_filled(at, radius, theme.packed(tint))
        if isinstance(grip, GroupGrip):
            icon = GROUP_ICONS[grip.action]
            self._draw.add_text(at - imgui.calc_text_size(icon) / 2, theme.packed(theme.INK), icon)
        elif hot and isinstance(grip, HandleGrip) and grip.handle.anchor is not None:
            self._caption(at, grip.handle.name.capitalize(), tint)

    def _caption(self, at: ImVec2, text: str, tint: theme.Tint) -> None:
        corner = at + ImVec2(16, -24)
        size, padding = imgui.calc_text_size(text), ImVec2(5, 2)
        self._draw.add_rect_filled(corner - padding, corner + size + padding, theme.packed(theme.INK, 0.85), 4)
        self._draw.add_text(corner, theme.packed(tint), text)


def _identity(grip: Grip | None) -> tuple[object, ...]:
    """A key that identifies a grip from frame to frame, even while it moves."""
    match grip:
        case HandleGrip():
            return grip.part, grip.handle.name, grip.handle.number
        case StopGrip():
            return "stop", grip.arc.axis, grip.end
        case JointGrip():
            return "joint", grip.joint
        case GroupGrip():
            return "group", grip.action
    return ()
