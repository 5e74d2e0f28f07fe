"""The inspector's Flesh tab."""

from functools import partial

from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.parts import Part
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.editor.widgets.fields import Fields


def flesh_section(fields: Fields, part: Part) -> None:
    ui, bench, flesh = fields.ui, fields.bench, part.flesh
    for name, about, new in (("Smooth", "One skin with the rest.", None), ("Fractal", "Rough with noise.", Flesh())):
        if ui.button(f"{name} flesh", about, name, 130, bool(flesh) == bool(new)) and bool(flesh) != bool(new):
            bench.apply(partial(edits.set_values, part_id=part.id, flesh=new))
        imgui.same_line()
    imgui.new_line()
    if flesh:
        fields.all_of(
            flesh, lambda b, **values: edits.set_values(b, part.id, flesh=flesh.changed(**values)), prefix="flesh "
        )
    if ui.button("On every bone", "Give the whole creature this flesh.", width=-1):
        bench.apply(lambda b: edits.flesh_all(b, flesh))
