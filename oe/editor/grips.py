"""What can be taken hold of in the view: parts' handles, the stops of joint ranges, and a chain's joints."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oe.arrays import Array
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import LEFT, RIGHT, lay_out
from oe.blueprint.parts import Joint, Spine
from oe.blueprint.parts.base import Handle, joint_count, overrides_of, ranges_of
from oe.blueprint.ranges import AXES, Span
from oe.body.components import JOINTS
from oe.editor.workbench import Selection, Workbench
from oe.geometry.frames import mirror_x
from oe.view.layers import Layer

GRIP_REACH = 11.0  # pixels
ARC_RADII = (62.0, 40.0, 88.0)  # pixels, about X, Y and Z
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
    side: int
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
    side: int
    joint: int
    overridden: bool


Grip = HandleGrip | StopGrip | JointGrip


def grips(bench: Workbench) -> list[Grip]:
    """In order of precedence."""
    stops = [
        StopGrip(arc.at(np.array(arc.span[end or 0])), arc, end)
        for arc in arcs(bench)
        for end in ((0, 1) if arc.span[1] > arc.span[0] else (None,))
    ]
    return [*stops, *_handle_grips(bench), *_joint_grips(bench)]


def grip_at(bench: Workbench, x: float, y: float) -> Grip | None:
    found = grips(bench)
    pixels = bench.camera.project(np.array([grip.position for grip in found]))
    distances = np.linalg.norm(pixels - (x, y), axis=1) + 1e-3 * np.arange(len(found))
    return found[distances.argmin()] if distances.min() < GRIP_REACH else None


def near_side(bench: Workbench, sides: tuple[int, ...]) -> int:
    facing = RIGHT if bench.camera.eye[0] >= 0 else LEFT
    return facing if facing in sides else sides[0]


def arcs(bench: Workbench) -> list[Arc]:
    selection, owner = bench.selection, bench.selected_joint
    if selection is None or owner is None or selection.point is not None:
        return []
    ranges, joints = ranges_of(owner, selection.joint), bench.world[JOINTS]
    number = selection.joint or (joint_count(owner) + 1) // 2
    rows = joints[(joints["owner"] == owner.id) & (joints["number"] == number)]
    if ranges is None or ranges.fused or not len(rows):
        return []
    row = rows[(rows["side"] == selection.side).argmax()]
    x, y, z = row["frame"].T
    handed = -1 if row["side"] == LEFT else 1
    size = bench.camera.pixel_size(row["start"]) * (CHAIN_ARC_SCALE if number else 1)
    sweeps = ((y, z * handed), (z * handed, x), (y, -x))
    return [
        Arc(owner.id, selection.joint, axis, getattr(ranges, AXES[axis]), row["start"], zero * radius, quarter * radius)
        for axis, ((zero, quarter), radius) in enumerate(zip(sweeps, np.array(ARC_RADII) * size, strict=True))
    ]


def _handle_grips(bench: Workbench) -> list[HandleGrip]:
    blueprint, selection = bench.blueprint, bench.selection
    layout, found = lay_out(blueprint), []
    for part in reversed(blueprint.parts):
        side, focus = near_side(bench, layout.sides[part.id]), None
        if selection and selection.part == part.id:
            side, focus = selection.side, selection.point if isinstance(part, Spine) else 0
        if isinstance(part, Joint) and not _shows_grip(blueprint, part, selection):
            continue
        for handle in part.handles(layout.sites[part.id], layout.rails[part.id], focus):
            found.append(HandleGrip(mirror_x(handle.position, side), part.id, side, handle))
    return found


def _shows_grip(blueprint: Blueprint, joint: Joint, selection: Selection | None) -> bool:
    """A knee is held by the tip of the bone above. A hip would hide the spine, so it shows only with its limb."""
    if joint.at == 1 and blueprint.part(joint.parent).needs_joint:
        return False
    limb = [part.id for part in blueprint.branch(joint.id)]
    return len(limb) == 1 or (selection is not None and selection.part in limb)


def _joint_grips(bench: Workbench) -> list[JointGrip]:
    selection, part = bench.selection, bench.selected_part
    if selection is None or part is None or bench.layer != Layer.SKELETON:
        return []
    joints = bench.world[JOINTS]
    rows = joints[(joints["owner"] == part.id) & (joints["number"] > 0) & (joints["side"] == selection.side)]
    overridden = {override.joint for override in overrides_of(part) or ()}
    return [JointGrip(r["start"], part.id, selection.side, int(r["number"]), r["number"] in overridden) for r in rows]
