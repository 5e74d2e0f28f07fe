"""What the keys and buttons do to the selection. They need no window."""

from oe.blueprint import edits, group_edits, path_edits
from oe.editor.workbench import Selection, Workbench
from oe.errors import InputError


def delete_selection(bench: Workbench) -> None:
    selection, group = bench.selection, bench.group
    if selection is None:
        bench.apply(lambda b: group_edits.delete(b, group))
        bench.selection = None
        return
    part, point = selection.part, selection.point
    if bench.apply(lambda b: edits.delete(b, part) if point is None else path_edits.remove_point(b, part, point)):
        bench.selection = None if point is None else Selection(part, selection.copy)


def copy_selection(bench: Workbench) -> None:
    """The clipboard outlives the creature, so a copy can be pasted on another."""
    try:
        bench.clipboard = group_edits.copy(bench.blueprint, bench.chosen)
    except InputError as error:
        bench.notify(str(error))


def make_asymmetric(bench: Workbench) -> None:
    selection = bench.selection
    if selection is None:
        bench.notify("Select one part first.")
        return
    seen = bench.copy_of(selection.part, selection.copy).side
    if bench.apply(lambda b: group_edits.break_symmetry(b, selection.part, keeping=seen)):
        bench.selection = Selection(selection.part)
