"""Exact numbers for the selection, or the creature's report card and coat when nothing is selected."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.edits import group_edits, path_edits
from oe.blueprint.parts import FreeLink, Organ, Palm, Part, Tube
from oe.blueprint.parts.skeleton.strands import Strand
from oe.body.report import leg_parts
from oe.editor.model.commands import copy_selection, delete_selection
from oe.editor.model.workbench import Selection
from oe.editor.panels.anatomy import organ_section, torque_facts, tube_section
from oe.editor.panels.coat import CoatPanel
from oe.editor.panels.coverings import fur_and_face
from oe.editor.panels.diet import diet_row
from oe.editor.panels.flesh import flesh_section
from oe.editor.panels.plants import Plants
from oe.editor.panels.ranges import ranges_row, ranges_section
from oe.editor.panels.report import ReportCard
from oe.editor.panels.symmetry import SYMMETRY, symmetry_section
from oe.editor.tools.select import add_point
from oe.editor.widgets.fields import Fields
from oe.geometry.frames import vec
from oe.ui import theme

PLACE = ("at", "offset_x", "offset_y", "offset_z", "x", "y", "z")
STRENGTH = ("muscle", "motor")
TIPS = (
    (icons.ICON_FA_HAND_POINTER, "Click a part to see its numbers and its joint's ranges."),
    (icons.ICON_FA_ARROWS_UP_DOWN_LEFT_RIGHT, "Drag the dots to bend the spine and stretch the limbs."),
    (icons.ICON_FA_COMPUTER_MOUSE, "Roll the wheel over a dot, or over the selected part, to bulk it."),
    (icons.ICON_FA_ROTATE, "Drag with the right button to look round it."),
    (icons.ICON_FA_PLAY, "Press Tab to try it out in the crater."),
)
PLANT_TIPS = (
    (icons.ICON_FA_HAND_POINTER, "Click a stem's picture, then drag it out of the ground."),
    (icons.ICON_FA_CODE_BRANCH, "Drop a branch or a leaf for one, or click it and drag along the stem to fill that."),
    (icons.ICON_FA_LEAF, "Drop a leaf or a flower on a branch, and it grows those."),
    (icons.ICON_FA_PLAY, "Press Tab to plant it in the crater."),
)


def inspector(fields: Fields, report: ReportCard, coat: CoatPanel, plants: Plants, opened: str) -> None:
    """`opened` names a tab of the creature's to bring to the front."""
    bench = fields.bench
    selection, part = bench.selection, bench.selected_part
    if selection is None or part is None:
        _group(fields) if any(bench.group) else _creature(fields, report, coat, opened)
        return
    imgui.push_id(f"{selection.part} {selection.point} {selection.joint}")
    if isinstance(part, Strand) and selection.point is not None:
        _point(fields, part, selection.point)
    elif isinstance(part, Tube):
        _title(fields, part.label, removable=True)
        tube_section(fields, part)
    else:
        _title(fields, part.tier.name if isinstance(part, Organ) else part.label, bool(part.parent))
        _lock(fields, part)
        _part(fields, part, selection, plants)
    imgui.pop_id()


def _title(fields: Fields, title: str, removable: bool) -> None:
    fields.ui.text(title, size=theme.TITLE_SIZE, bold=True)
    if removable:
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
        if fields.ui.button("Delete", "Delete this, and all that it carries (Delete)", icons.ICON_FA_TRASH, 30):
            delete_selection(fields.bench)


def _lock(fields: Fields, part: Part) -> None:
    if not part.is_plant:
        imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 66)
        icon = icons.ICON_FA_LOCK if part.locked else icons.ICON_FA_LOCK_OPEN
        if fields.ui.button("Lock", "Breeding and evolution leave a locked part as it is.", icon, 30, part.locked):
            fields.bench.apply(lambda b: edits.lock(b, part.id, not part.locked))


def _creature(fields: Fields, report: ReportCard, coat: CoatPanel, opened: str) -> None:
    ui, rooted = fields.ui, fields.bench.blueprint.is_rooted
    _title(fields, "Plant" if rooted else "Creature", removable=False)
    diet_row(fields)
    if not imgui.begin_tab_bar("creature", imgui.TabBarFlags_.draw_selected_overline):
        return
    if ui.tab("Report card"):
        report.in_full()
        ui.heading("How to sculpt")
        tips = PLANT_TIPS if rooted else TIPS
        for icon, tip in tips if "Test drive" in ui.keys.offered else tips[:-1]:
            ui.text(icon, theme.ACCENT)
            imgui.same_line(38)
            ui.note(tip)
        imgui.end_tab_item()
    for name, draw in (("Coat", coat.draw), ("Fur and face", partial(fur_and_face, fields))):
        if not rooted and ui.tab(name, name == opened):
            draw()
            imgui.end_tab_item()
    imgui.end_tab_bar()


def _part(fields: Fields, part: Part, selection: Selection, plants: Plants) -> None:
    ui, bench, joint = fields.ui, fields.bench, fields.bench.selected_joint
    setter, parent = partial(edits.set_values, part_id=part.id), bench.blueprint.find(part.parent)
    if not imgui.begin_tab_bar("sections", imgui.TabBarFlags_.draw_selected_overline):
        return
    if part.is_plant:
        plants.pages(part, (*PLACE, *SYMMETRY))
    elif ui.tab("Shape"):
        fields.all_of(part, setter, lambda name: name not in (*PLACE, *SYMMETRY, *STRENGTH, "tendon", *part.fixed))
        if isinstance(part, Organ):
            organ_section(fields, part, selection)
        if isinstance(part, Strand):
            _ends(fields, part)
        has_digits = isinstance(part, Palm) and bench.bubble is None
        if has_digits and ui.button("Edit its digits", "Go into the bubble.", width=-1):
            bench.enter_bubble(part.id, selection.copy)
        if joint is not None:
            ranges_section(fields, joint, selection)
        imgui.end_tab_item()
    if isinstance(part, FreeLink):
        if ui.tab("Place"):
            fields.all_of(part, setter, ("x", "y", "z", "motor").__contains__)
            imgui.end_tab_item()
    elif parent is not None and ui.tab("Place"):
        seated = parent if part.needs_joint else part
        fields.all_of(seated, partial(edits.set_values, part_id=seated.id), PLACE.__contains__)
        label = f"{icons.ICON_FA_TURN_UP}  Select the {parent.label.lower()} it sits on"
        if ui.button("Parent", "Go to the part that carries this one.", label, -1):
            bench.selection = Selection(parent.id, bench.copy_of(part.id, selection.copy).parent)
        ui.heading("Symmetry")
        symmetry_section(fields, part.id)
        imgui.end_tab_item()
    if joint is not None and ui.tab("Strength"):
        fields.all_of(part, setter, STRENGTH.__contains__)
        ranges_row(fields, joint, selection.joint, "lever")
        torque_facts(fields, joint.id)
        if part.id in leg_parts(bench.rough_world):
            fields.all_of(part, setter, "tendon".__eq__)
        imgui.end_tab_item()
    if edits.has_bones(bench.blueprint, part.id) and ui.tab("Flesh"):
        flesh_section(fields, part)
        imgui.end_tab_item()
    imgui.end_tab_bar()


def _point(fields: Fields, part: Strand, index: int) -> None:
    ui, bench, last = fields.ui, fields.bench, len(part.points) - 1
    _title(fields, f"{part.label} point {index + 1}", removable=True)
    fixed = ("x",) if part.is_main_spine else () if index else ("x", "y", "z")
    hidden = fixed if part.has_vertebrae else (*fixed, "ribs")
    setter = partial(path_edits.set_point, part_id=part.id, index=index)
    fields.all_of(part.points[index], setter, lambda name: name not in hidden)
    about = "Let the Bezier handles place themselves again."
    if ui.button(
        "Smooth the curve here",
        about,
        width=-1,
        enabled=part.points[index].tangent is not None,
        why_not="Its handles place themselves already.",
    ):
        bench.apply(lambda b: path_edits.set_point(b, part.id, index, tangent=None))
    tooltips = {"Add before": "Add a point before this one.", "Add after": "Add a point after this one."}
    if added := fields.buttons(tooltips):
        add_point(bench, part.id, min(max((index + (0.5 if added == "Add after" else -0.5)) / last, 0), 1))
    if ui.button("Whole part", "Show its bones and joints.", f"The whole {part.label.lower()}", -1) and bench.selection:
        bench.selection = bench.selection._replace(point=None)


def _ends(fields: Fields, part: Strand) -> None:
    ends = {"Extend tail": 0, "Extend neck": 1} if part.is_main_spine else {"Extend": 1}
    if extended := fields.buttons(dict.fromkeys(ends, "Add a point past that end.")):
        add_point(fields.bench, part.id, ends[extended])


def _group(fields: Fields) -> None:
    """Boxes for exact moves. Each applies what is typed once, and then reads as no change again."""
    bench, group = fields.bench, fields.bench.group
    _title(fields, "Selection", removable=True)
    fields.ui.text(f"{len(group.parts)} parts and {len(group.points)} points", theme.QUIET)
    for axis, way in zip((vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)), ("out", "forward", "up"), strict=True):
        fields.by(f"Move {way}", "m", 0, lambda b, amount, axis=axis: group_edits.move(b, group, axis * amount))
    for axis, name in ((vec(1, 0, 0), "Pitch"), (vec(0, 1, 0), "Roll"), (vec(0, 0, 1), "Yaw")):
        fields.by(f"{name} by", "rad", 0, lambda b, angle, axis=axis: group_edits.rotate(b, group, axis, angle))
    fields.by("Scale by", "", 1, lambda b, factor: group_edits.scale(b, group, factor), (0.01, 100))
    if fields.ui.button("Copy selection", "Then paste with Ctrl+V, on this creature or another.", "Copy", -1):
        copy_selection(bench)
