"""A run's family tree: generations go across and fitness goes up."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from oe.editor.widgets.charts import Chart
from oe.search.evolution.run_folder import Checkpoint, Member
from oe.ui import theme
from oe.ui.widgets import Box, Ui

REACH, MARGIN = 9.0, 0.025


def family_tree(ui: Ui, checkpoint: Checkpoint, box: Box, chosen: int, shown: int, racers: list[int]) -> Member | None:
    """Draw the tree, with the lineage of `chosen` highlighted. Returns the member under the pointer."""
    members, last, best = checkpoint.members, max(checkpoint.generations, 1), checkpoint.champion.fitness or 1.0
    imgui.set_cursor_screen_pos(ImVec2(box.x, box.y))
    imgui.invisible_button("family tree", ImVec2(box.width, box.height))
    chart = Chart(box, (-MARGIN * last, (1 + MARGIN) * last), (-0.05 * best, 1.16 * best))
    pixels = chart.pixels(np.array([(member.generation, member.fitness) for member in members]))
    places = {member.number: ImVec2(*pixel) for member, pixel in zip(members, pixels.tolist(), strict=True)}
    line, draw = {member.number for member in checkpoint.lineage(chosen)}, imgui.get_window_draw_list()
    misses = np.linalg.norm(pixels - tuple(imgui.get_mouse_pos()), axis=1)
    near = members[misses.argmin()] if imgui.is_item_hovered() and misses.min() < REACH else None
    for member in sorted(members, key=lambda member: member.number in line):
        for k, parent in enumerate(member.parents):
            start, end, lit = places[parent], places[member.number], member.number in line and not k
            bend = ImVec2((end.x - start.x) / 2, 0)
            tint = theme.ACCENT if lit else theme.AXIS_TINTS[2] if k else theme.QUIET
            colour = theme.packed(tint, 1 if lit else 0.35)
            draw.add_bezier_cubic(start, start + bend, end - bend, end, colour, 1.0 + lit)
    for member in members:
        at, lit = places[member.number], member.number in line
        radius = 5 if member is near else 3.5 if lit else 2.5
        draw.add_circle_filled(at, radius, theme.packed(theme.ACCENT if lit else theme.TEXT))
        if member.number == shown or member.number in racers:
            draw.add_circle(at, 7, theme.packed((1, 1, 1) if member.number == shown else theme.AXIS_TINTS[1]), 0, 1.5)
        ui.controls[f"member {member.number}"] = Box(at.x - 1, at.y - 1, 2, 2)
    chart.caption("Family tree")
    return near
