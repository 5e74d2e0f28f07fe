"""Commands that act on the selection. They need no window."""

import json

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import group_edits, organ_edits, path_edits
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parts.organs import Brain
from oe.body.components import BONES, LEGS
from oe.core.errors import InputError
from oe.editor.model.workbench import Selection, Workbench
from oe.geometry.frames import length
from oe.plugins import load_plugins


def delete_selection(bench: Workbench) -> None:
    selection, group = bench.selection, bench.chosen
    if selection and selection.point is not None:
        part, point = selection.part, selection.point
        remove = organ_edits.remove_ball if isinstance(bench.selected_part, Brain) else path_edits.remove_point
        if bench.apply(lambda b: remove(b, part, point)):
            bench.selection = Selection(part, selection.copy)
    elif selection and selection.part == bench.blueprint.root.id:
        bench.apply(lambda b: edits.delete(b, b.root.id))  # It is refused, with the reason.
    elif bench.apply(lambda b: group_edits.delete(b, group)):
        bench.selection = None


def clippings_of(bench: Workbench) -> list[group_edits.Clipping]:
    legs = bench.world[BONES]["part"][bench.world[LEGS]["root"]].tolist()
    return group_edits.copy(bench.blueprint, bench.chosen, legs)


def copy_selection(bench: Workbench) -> None:
    """Copy the selection. The clipboard is kept when another creature is opened."""
    try:
        bench.clipboard = clippings_of(bench)
    except InputError as error:
        bench.notify(str(error))


def run_plugged_tool(bench: Workbench, plugin: str, tool: str) -> None:
    """Run a plug-in's tool on the creature's JSON document, and check the result as a file would be."""

    def edit(blueprint: Blueprint) -> Blueprint:
        plugins, document = load_plugins(), json.loads(creature_file.to_text(blueprint))
        text = plugins.call(plugin, lambda: json.dumps(plugins.found[plugin].tools[tool](document)))
        try:
            if text is None:
                raise InputError(f"its plug-in has been stopped. {plugins.faults[plugin]}")
            return creature_file.from_text(text)
        except InputError as error:
            raise InputError(f"{tool}: {error}") from None

    bench.apply(edit)


def make_asymmetric(bench: Workbench) -> None:
    selection, kind = bench.selection, type(bench.selected_part)
    if selection is None:
        bench.notify("Select one part first.")
        return
    tip = lay_out(bench.blueprint).rails[selection.part].points[-1]
    seen = bench.copy_of(selection.part, selection.copy).placed(tip)
    if bench.apply(lambda b: group_edits.break_symmetry(b, selection.part)):
        # The selection stays with what the player was looking at, whichever part that now is.
        layout = lay_out(bench.blueprint)
        misses = {}
        for part in (part for part in bench.blueprint.parts if type(part) is kind):
            for k, copy in enumerate(layout.copies[part.id]):
                misses[Selection(part.id, k)] = length(copy.placed(layout.rails[part.id].points[-1]) - seen)
        bench.selection = min(misses, key=misses.__getitem__)
