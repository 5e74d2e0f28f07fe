"""Exact numbers for the selection, or the creature's coat when nothing is selected."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.parts import AnyPart, Spine
from oe.blueprint.parts.base import ranges_of
from oe.editor.actions import delete_selection
from oe.editor.panels.fields import Fields
from oe.editor.panels.ranges import ranges_section
from oe.editor.tools.select import add_spine_point
from oe.editor.workbench import Selection
from oe.view import theme

TIPS = (
    (icons.ICON_FA_HAND_POINTER, "Click a part to see its numbers and its joint's ranges."),
    (icons.ICON_FA_ARROWS_UP_DOWN_LEFT_RIGHT, "Drag the dots to bend the spine and stretch the limbs."),
    (icons.ICON_FA_COMPUTER_MOUSE, "Roll the wheel over a dot, or over the selected part, to bulk it."),
    (icons.ICON_FA_PLAY, "Press Tab to walk it round the crater."),
)


def inspector(fields: Fields) -> None:
    bench = fields.bench
    selection, part, joint = bench.selection, bench.selected_part, bench.selected_joint
    if selection is None or part is None:
        _creature(fields)
        return
    imgui.push_id(f"{selection.part} {selection.point} {selection.joint}")
    if isinstance(part, Spine) and selection.point is not None:
        _spine_point(fields, part, selection.point)
    else:
        _title(fields, part.label, removable=not isinstance(part, Spine))
        fields.all_of(part, partial(edits.set_values, part_id=part.id))
        if isinstance(part, Spine):
            _spine_ends(fields)
        if joint is not None:
            ranges_section(fields, joint, selection)
        _relatives(fields, part, selection)
    imgui.pop_id()


def _title(fields: Fields, title: str, removable: bool) -> None:
    fields.ui.text(title, size=theme.TITLE_SIZE, bold=True)
    if removable:
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
        if fields.ui.button("Delete", "Delete this, and all that it carries (Delete)", icons.ICON_FA_TRASH, 30):
            delete_selection(fields.bench)


def _creature(fields: Fields) -> None:
    ui = fields.ui
    _title(fields, "Creature", removable=False)
    ui.heading("Coat")
    fields.all_of(fields.bench.blueprint.coat, edits.set_coat)
    ui.heading("How to sculpt")
    for icon, tip in TIPS:
        ui.text(icon, theme.ACCENT)
        imgui.same_line(38)
        ui.text(tip, theme.QUIET, wrap=0)


def _spine_point(fields: Fields, spine: Spine, index: int) -> None:
    ui, bench, last = fields.ui, fields.bench, len(spine.points) - 1
    _title(fields, f"Spine point {index + 1}", removable=True)
    fields.all_of(spine.points[index], partial(edits.set_spine_point, index=index))
    if ui.button(
        "Smooth the curve here",
        "Let the Bezier handles place themselves again.",
        width=-1,
        enabled=spine.points[index].tangent is not None,
    ):
        bench.apply(lambda b: edits.set_spine_point(b, index, tangent=None))
    half = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
    for word, step in (("behind", -0.5), ("ahead", 0.5)):
        if ui.button(f"Add {word}", f"Add a point {word} this one.", f"{icons.ICON_FA_PLUS}  Add {word}", half):
            add_spine_point(bench, min(max((index + step) / last, 0), 1))
        imgui.same_line()
    imgui.new_line()
    if ui.button("Whole spine", "Show the spine's bones and joints.", width=-1):
        bench.selection = Selection(spine.id)


def _spine_ends(fields: Fields) -> None:
    half = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
    for at, end in enumerate(("tail", "neck")):
        if fields.ui.button(
            f"Extend {end}", f"Add a point past the {end}.", f"{icons.ICON_FA_PLUS}  Extend {end}", half
        ):
            add_spine_point(fields.bench, at)
        imgui.same_line()
    imgui.new_line()


def _relatives(fields: Fields, part: AnyPart, selection: Selection) -> None:
    """A joint lies inside the flesh, so it is easier to reach from the part that sits on it."""
    parent = fields.bench.blueprint.find(part.parent)
    if parent is not None:
        own_ranges = ranges_of(part) is not None and part.needs_joint
        about = "Its first joint has ranges of its own." if own_ranges else "Go to the part that carries this one."
        if fields.ui.button(
            "Parent", about, f"{icons.ICON_FA_TURN_UP}  Select the {parent.label.lower()} it sits on", -1
        ):
            fields.bench.selection = Selection(parent.id, selection.side)
