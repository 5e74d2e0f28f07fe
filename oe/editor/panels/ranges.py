"""The inspector's section for a joint, or for the joints of an E system."""

from functools import partial

from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Part
from oe.blueprint.parts.base import joint_count, overrides_of, ranges_of
from oe.blueprint.ranges import AXES, CLASS_NAMES, WIDEST, Ranges
from oe.editor.model.workbench import Selection
from oe.editor.widgets.controls import number_parameter
from oe.editor.widgets.fields import Fields
from oe.ui import theme

AXIS_ABOUT = ("Swinging across the hinge.", "Twisting along the bone.", "Bending like an elbow.")
CHAIN_OPENNESS = 0.17  # A newly opened axis of a chain gets this share of a single joint's usual range.


def ranges_section(fields: Fields, part: Part, selection: Selection) -> None:
    ui, bench, joint, chained = fields.ui, fields.bench, selection.joint, joint_count(part) > 0
    ranges = ranges_of(part, joint)
    assert ranges is not None
    name = ranges.joint_class
    prefix = "E" if chained and not joint and name != "fused" else ""
    ui.heading(f"Joint: {name}" if name == "fused" else f"Joint: class {prefix}{name}, {CLASS_NAMES[name]}")
    if chained:
        _joint_chooser(fields, part, selection)

    width = (imgui.get_content_region_avail().x - 4 * imgui.get_style().item_spacing.x) / 5.5
    for option, meaning in CLASS_NAMES.items():
        button_width = width * (1.5 if option == "fused" else 1)
        if ui.button(f"class {option}", meaning.capitalize(), option.capitalize(), button_width, lit=option == name):
            changed = ranges.as_class(option, CHAIN_OPENNESS if chained else 1)
            bench.apply(partial(edits.set_ranges, part_id=part.id, ranges=changed, joint=joint))
        imgui.same_line()
    imgui.new_line()
    for axis in range(0 if ranges.fused else len(AXES)):
        _axis_row(fields, part.id, joint, ranges, axis)
    if not ranges.fused:
        ranges_row(fields, part, joint, "stiffness")
    if painted := getattr(part, "stiffer", ()):
        if joint:
            ui.text(f"The brush adds {painted[joint - 1]:+g} to this joint's stiffness.", theme.QUIET)
        elif ui.button("Clear brushed stiffness", "Undo what the Stiffen and Soften brushes did to it.", width=-1):
            bench.apply(lambda b: edits.set_values(b, part.id, stiffer=()))


def ranges_row(fields: Fields, part: Part, joint: int, name: str) -> None:
    ranges = ranges_of(part, joint)
    assert ranges is not None
    fields.all_of(
        ranges, lambda b, **values: edits.set_ranges(b, part.id, ranges.changed(**values), joint), name.__eq__
    )


def _joint_chooser(fields: Fields, part: Part, selection: Selection) -> None:
    ui, bench, joint = fields.ui, fields.bench, selection.joint
    overridden = {override.joint for override in overrides_of(part) or ()}

    def title(number: int) -> str:
        return f"Joint {number}{' (its own)' * (number in overridden)}" if number else "The whole chain"

    about = "Edit every joint at once, or override one. In the skeleton view, click a joint's dot."
    fields.label("Edit", about)
    if ui.begin_combo("joint chooser", title(joint), about):
        for number in range(joint_count(part) + 1):
            if imgui.selectable(title(number), number == joint)[0]:
                bench.selection = selection._replace(joint=number)
            ui.name_last(f"joint {number}")
        imgui.end_combo()
    if joint in overridden and ui.button("Follow the chain", "Drop this joint's own ranges.", width=-1):
        bench.apply(lambda b: edits.set_ranges(b, part.id, None, joint))


def _axis_row(fields: Fields, part_id: int, joint: int, ranges: Ranges, axis: int) -> None:
    letter, span = AXES[axis], getattr(ranges, AXES[axis])
    fields.label(f"About {letter.upper()}", AXIS_ABOUT[axis], theme.AXIS_TINTS[axis])
    width = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
    for end, (word, low, high) in enumerate((("low", span[1] - WIDEST, 0), ("high", 0, span[0] + WIDEST))):

        def set_stop(blueprint: Blueprint, angle: float, end: int = end) -> Blueprint:
            return edits.set_ranges(blueprint, part_id, ranges.with_stop(axis, end, angle), joint)

        about = f"The {word} stop, from the rest pose. The two are at most 180° apart."
        stop = number_parameter(f"The {word} stop", about, "rad", low, high)
        if end:
            imgui.same_line()
        fields.number(f"{letter} {word}", stop, span[end], set_stop, width)
