"""What the creature eats, with one click to change it."""

from functools import partial

from imgui_bundle import imgui

from oe.editor.widgets.fields import Fields
from oe.physiology.diet import Diet, diet_of, set_diet, suited_diet
from oe.physiology.species import map_of
from oe.ui import theme
from oe.ui.widgets import grid

LABEL_WIDTH = 52  # points
ABOUT: dict[Diet, str] = {
    "plants": "A stomach of four chambers, and many bacteria. In the sandbox it grazes and browses.",
    "meat": "A very acid stomach. In the sandbox it hunts if it has jaws, and eats carrion or small fry.",
    "both": "It gets less from each. In the sandbox it grazes, and eats carrion when it finds some.",
}


def diet_row(fields: Fields) -> None:
    ui, bench = fields.ui, fields.bench
    if bench.blueprint.is_rooted or bench.blueprint.is_machine:
        return
    systems = bench.latest_card.systems
    eaten, suited = diet_of(systems), suited_diet(systems)
    imgui.align_text_to_frame_padding()
    ui.text("Eats", theme.QUIET)
    imgui.same_line(LABEL_WIDTH)
    gaps = imgui.get_style().item_spacing.x * (len(ABOUT) - 1)
    width = (imgui.get_content_region_avail().x - gaps) / len(ABOUT)
    for diet, about in grid(ABOUT.items()):
        if ui.button(f"eats {diet}", about, diet.capitalize(), width, lit=diet == eaten):
            bench.apply(partial(set_diet, diet=diet))
    if eaten is None:
        ui.note("Its gut digests nothing yet.", theme.SMALL_SIZE)
    elif bench.blueprint.caste.behaviour:
        note = f"It behaves by its own map, {map_of(bench.blueprint).name}, whatever it eats."
        ui.note(note, theme.SMALL_SIZE)
    elif suited == "meat" and eaten == "plants":
        ui.note("It has a hunter's teeth. Choose Meat, and it will hunt.", theme.SMALL_SIZE)
