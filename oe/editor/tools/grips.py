"""The draggable grips in the view: shape handles, joint limits, a chain's joints, and a group's controls."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import group_edits
from oe.blueprint.edits.spans import ends_of
from oe.blueprint.layout import Copy, lay_out
from oe.blueprint.parts import Joint, Organ, Palm, Tube
from oe.blueprint.parts.base import Handle, Spanning, joint_count, overrides_of, ranges_of
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.parts.skeleton.strands import Strand
from oe.blueprint.ranges import AXES, Span
from oe.body.components import JOINTS, ORGANS
from oe.core.arrays import Array, Table
from oe.editor.model.workbench import Selection, Workbench
from oe.geometry.frames import length
from oe.physiology.systems import OrganSystems
from oe.render.layers import Layer

GRIP_REACH = 11.0  # pixels
ARC_RADII = (62.0, 40.0, 88.0)  # pixels, about X, Y and Z
GROUP_RADIUS = 64.0  # pixels
CHAIN_ARC_SCALE = 1.5  # A chain's joints each turn only a little, so their arcs are drawn longer.


class Arc(NamedTuple):
    """The sweep of a joint about one axis. Angles are the stored ones, whichever side is drawn."""

    part: int
    joint: int
    axis: int
    span: Span
    centre: Array
    zero: Array  # From the centre to the rest position.
    quarter: Array  # And to a quarter turn on.

    def at(self, angles: Array) -> Array:
        points: Array = self.centre + np.cos(angles)[..., None] * self.zero + np.sin(angles)[..., None] * self.quarter
        return points


@dataclass(frozen=True, eq=False)
class HandleGrip:
    position: Array
    part: int
    copy: int
    handle: Handle


@dataclass(frozen=True, eq=False)
class StopGrip:
    position: Array
    arc: Arc
    end: int | None  # 0 is the low stop and 1 the high. A locked axis has one grip, which opens either way.


@dataclass(frozen=True, eq=False)
class JointGrip:
    position: Array
    part: int
    copy: int
    joint: int
    overridden: bool


@dataclass(frozen=True, eq=False)
class GroupGrip:
    position: Array
    action: Literal["move", "rotate", "scale"]
    centre: Array
    copy: Copy  # The copy that the player sees, whose mirror image or turn a drag must undo.


Grip = HandleGrip | StopGrip | JointGrip | GroupGrip


def grips(bench: Workbench) -> list[Grip]:
    """All the grips on show, with those that win a click first."""
    if group := _group_grips(bench):
        return [*group]
    if bench.layer == Layer.ORGANS:
        return [*_organ_grips(bench)]
    stops = [
        StopGrip(arc.at(np.array(arc.span[end or 0])), arc, end)
        for arc in arcs(bench)
        for end in ((0, 1) if arc.span[1] > arc.span[0] else (None,))
    ]
    return [*stops, *_span_grips(bench), *_handle_grips(bench), *_joint_grips(bench)]


def grip_at(bench: Workbench, x: float, y: float) -> Grip | None:
    found = grips(bench)
    if not found:
        return None
    pixels = bench.camera.project(np.array([grip.position for grip in found]))
    distances = np.linalg.norm(pixels - (x, y), axis=1) + 1e-3 * np.arange(len(found))
    return found[distances.argmin()] if distances.min() < GRIP_REACH else None


def near_copy(bench: Workbench, part_id: int, blueprint: Blueprint | None = None) -> int:
    """The copy of a part that is nearest to the eye."""
    layout = lay_out(blueprint or bench.blueprint)
    return _nearest(layout.copies[part_id], layout.rails[part_id].points[-1], bench.camera.eye)


def _nearest(copies: list[Copy], point: Array, eye: Array) -> int:
    distances = [length(copy.placed(point) - eye) for copy in copies]
    return distances.index(min(distances))


def arcs(bench: Workbench) -> list[Arc]:
    selection, owner = bench.selection, bench.selected_joint
    if selection is None or owner is None or selection.point is not None or bench.layer == Layer.ORGANS:
        return []
    ranges, joints = ranges_of(owner, selection.joint), bench.skeleton[JOINTS]
    number = selection.joint or (joint_count(owner) + 1) // 2
    rows = joints[(joints["owner"] == owner.id) & (joints["number"] == number)]
    if ranges is None or ranges.fused or not len(rows):
        return []
    seen = bench.copy_of(selection.part, selection.copy).placed(lay_out(bench.blueprint).sites[selection.part].position)
    misses = np.linalg.norm(rows["start"] - seen, axis=1)
    row = rows[(rows["copy"] == selection.copy).argmax() if number else misses.argmin()]
    x, y, z = row["frame"].T
    handed = -1 if row["mirrored"] else 1
    size = bench.camera.pixel_size(row["start"]) * (CHAIN_ARC_SCALE if number else 1)
    sweeps = ((y, z * handed), (z * handed, x), (y, -x))
    return [
        Arc(owner.id, selection.joint, axis, getattr(ranges, AXES[axis]), row["start"], zero * radius, quarter * radius)
        for axis, ((zero, quarter), radius) in enumerate(zip(sweeps, np.array(ARC_RADII) * size, strict=True))
    ]


def _handle_grips(bench: Workbench) -> list[HandleGrip]:
    blueprint, selection, found = bench.blueprint, bench.selection, []
    layout, hidden, eye = lay_out(blueprint), bench.faded, bench.camera.eye
    if bench.bubble is None:  # Digits are too small to hold from outside their bubble.
        palms = [part for part in blueprint.parts if isinstance(part, Palm)]
        hidden = {digit.id for palm in palms for digit in blueprint.branch(palm.id)[1:]}
    hidden |= _joints_without_grips(blueprint, selection)
    for part in (part for part in reversed(blueprint.parts) if part.id not in hidden):
        chosen = selection if selection and selection.part == part.id else None
        focus = None if chosen is None else chosen.point if isinstance(part, Strand) else 0
        rail, copies = layout.rails[part.id], layout.copies[part.id]
        handles = part.handles(layout.sites[part.id], rail, focus)
        if shown := [h for h in handles if chosen or h.name != "seat" or isinstance(part, Joint)]:
            copy = chosen.copy if chosen else _nearest(copies, rail.points[-1], eye)
            found += [HandleGrip(copies[copy].placed(h.position), part.id, copy, h) for h in shown]
    return found


def organ_row(bench: Workbench, part_id: int, copy: int) -> Table:
    """An organ's row. Until the worker has caught up, it is the last row, moved as far as the organ's seat has."""

    def rows_in(systems: OrganSystems) -> Table:
        rows = systems.world[ORGANS]
        own: Table = rows[(rows["part"] == part_id) & (rows["copy"] == copy)]
        return own

    def seat_in(blueprint: Blueprint) -> Array:
        layout = lay_out(blueprint)
        return layout.copies[part_id][copy].placed(layout.sites[part_id].position)

    systems = bench.rough_systems if len(rows_in(bench.rough_systems)) else bench.systems
    row: Table = rows_in(systems)[0]
    row["start"] += seat_in(bench.blueprint) - seat_in(systems.blueprint)
    return row


def _organ_grips(bench: Workbench) -> list[HandleGrip]:
    """The selected organ's or tube's grips. An organ's handles are in its own axes and units."""
    selection, part = bench.selection, bench.selected_part
    if selection and isinstance(part, Organ):
        row = organ_row(bench, part.id, selection.copy)
        matrix = row["frame"] * row["half_size"]
        handles = part.shape_handles()
        return [HandleGrip(row["start"] + matrix @ h.position, part.id, selection.copy, h) for h in handles]
    if isinstance(part, Tube) and not bench.history.drafting:
        end = bench.organ_picker.ends[part.id]
        handle = Handle("end", end, "Drag: lead this end to another organ, or leave it loose")
        return [HandleGrip(end, part.id, 0, handle)]
    return []


def _span_grips(bench: Workbench) -> list[HandleGrip]:
    selection, part = bench.selection, bench.selected_part
    if not selection or not isinstance(part, Spanning) or not (ends := ends_of(bench.blueprint, part, selection.copy)):
        return []
    hint = f"Drag: move this end of the {part.label.lower()}   Wheel: bulk"
    return [HandleGrip(ends[1].point, part.id, selection.copy, Handle("end", ends[1].point, hint))]


def group_points(bench: Workbench) -> list[Array]:
    """Where the group's path points are, on the side nearest to the eye."""
    blueprint, layout = bench.blueprint, lay_out(bench.blueprint)
    return [
        layout.copies[part][near_copy(bench, part)].placed(layout.sites[part].position + path[k].place)
        for part, k in sorted(bench.group.points)
        if k < len(path := getattr(blueprint.part(part), "points", ()))
    ]


def _group_grips(bench: Workbench) -> list[GroupGrip]:
    layout, roots = lay_out(bench.blueprint), group_edits.roots(bench.blueprint, bench.group)
    owners = [root.id for root in roots] + [part for part, _ in sorted(bench.group.points)]
    places = [layout.copies[r.id][near_copy(bench, r.id)].placed(layout.sites[r.id].position) for r in roots]
    places += group_points(bench)
    if not places:
        return []
    centre, copy = np.mean(places, axis=0), layout.copies[owners[0]][near_copy(bench, owners[0])]
    right, _, up = bench.camera.frame.T * bench.camera.pixel_size(centre) * GROUP_RADIUS
    return [
        GroupGrip(centre, "move", centre, copy),
        GroupGrip(centre + up, "rotate", centre, copy),
        GroupGrip(centre + right, "scale", centre, copy),
    ]


def _joints_without_grips(blueprint: Blueprint, selection: Selection | None) -> set[int]:
    """A knee uses the grip of the bone above, and a hip has one only while its limb is selected."""
    parts, carriers = {part.id: part for part in blueprint.parts}, {part.parent for part in blueprint.parts}
    above = selection.part if selection else 0
    while above:
        carriers.discard(above)
        above = parts[above].parent
    joints = (part for part in blueprint.parts if isinstance(part, Joint))
    return {j.id for j in joints if j.id in carriers or (j.at == 1 and isinstance(parts[j.parent], Limb))}


def _joint_grips(bench: Workbench) -> list[JointGrip]:
    selection, part = bench.selection, bench.selected_part
    if selection is None or part is None or bench.layer != Layer.SKELETON:
        return []
    joints = bench.skeleton[JOINTS]
    rows = joints[(joints["owner"] == part.id) & (joints["number"] > 0) & (joints["copy"] == selection.copy)]
    overridden = {override.joint for override in overrides_of(part) or ()}
    return [JointGrip(r["start"], part.id, selection.copy, int(r["number"]), r["number"] in overridden) for r in rows]
