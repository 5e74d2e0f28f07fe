"""Flight feathers on limbs. A limb that is held out and carries enough feather or web becomes a wing."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Feathers, Wing
from oe.blueprint.parts.skeleton.wings_and_fins import FOLDED, FURLED_RAY
from oe.blueprint.sketch import Role, Web
from oe.body.components import BONES, JOINTS, MEMBRANES, WEBS
from oe.body.growth.membranes import grid_normals, membrane_grid
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.curves import arc_lengths
from oe.geometry.frames import cross, length, unit, vec

FEATHERS = 20
SIDEWAYS = 0.6  # A wing's limb points at least this much to the side.
LEAST_AREA = 0.06  # of its reach squared, seen from above


def branch_rows(world: World, root: int) -> list[int]:
    rows = [root]
    for row, parent in enumerate(world[BONES]["parent"].tolist()[root + 1 :], root + 1):
        if parent in rows:
            rows.append(row)
    return rows


def main_line(world: World, root: int) -> tuple[list[int], Array]:
    """The bones from a limb's root to its farthest end, and the corners of the line that they make."""
    bones, rows = world[BONES], branch_rows(world, root)
    tips = bones["start"][rows] + bones["frame"][rows, :, 1] * bones["length"][rows, None]
    farthest = int(np.linalg.norm(tips - bones["start"][root], axis=1).argmax())
    line = [rows[farthest]]
    while line[0] != root:
        line.insert(0, int(bones["parent"][line[0]]))
    return line, np.vstack([bones["start"][line], tips[farthest]])


def add_limb_wings(world: World, blueprint: Blueprint) -> None:
    bones, layout, sheets = world[BONES], lay_out(blueprint), dict[int, Array]()
    limb = np.isin(bones["role"], (Role.LIMB.value, Role.HAND.value, Role.FOOT.value))
    for row in world[MEMBRANES]:
        roots = [_root(world, limb, int(bone)) for bone in row["bones"][:, -1] if limb[bone]]
        facing = grid_normals(membrane_grid(row)).sum((0, 1))
        for root in sorted(roots, key=lambda k: -abs(bones["frame"][k, 0, 1]))[:1]:
            sheets[root] = sheets.get(root, 0) + facing * np.sign(facing[2])
    fledged = []
    for part in blueprint.parts:
        if isinstance(part, Feathers):
            for number, copy in enumerate(layout.copies[part.id]):
                own = np.flatnonzero((bones["part"] == part.parent) & (bones["copy"] == copy.parent))
                fledged += [(part, number, copy.side, int(root)) for root in own[:1]]
    for root in {*sheets, *(root for *_, root in fledged)}:
        line, corners = main_line(world, root)
        out, reach = unit(corners[-1] - corners[0]), length(corners[-1] - corners[0])
        enough = root not in sheets or sheets[root][2] > LEAST_AREA * reach**2 or any(f[-1] == root for f in fledged)
        if enough and limb[root] and abs(out[0]) > SIDEWAYS:
            _make_wing(world, root, line, out)
    for part, number, side, root in fledged:
        _add_feathers(world, part, {"part": part.id, "copy": number, "side": side}, root)


def _root(world: World, limb: Array, bone: int) -> int:
    bones = world[BONES]
    while limb[bones["parent"][bone]] and bones["side"][bones["parent"][bone]]:
        bone = int(bones["parent"][bone])
    return bone


def _wing_frame(out: Array) -> Array:
    """A wing's axes: back, out and up. On the left, as for any mirror image, up is reversed."""
    back = unit(vec(0, -1, 0) + out * out[1])
    return np.column_stack([back, out, cross(back, out)])


def _make_wing(world: World, root: int, line: list[int], out: Array) -> None:
    """Turn a limb into a wing. The shoulder gets a wing's ranges, and the other joints only fold it in a zigzag."""
    bones, joints, rows = world[BONES], world[JOINTS], branch_rows(world, root)
    frame, turned = _wing_frame(unit(out * (1, 0, 1))), {int(bones["parent"][root]): 0.0}
    back, out, up = frame.T
    for row in rows:
        along, parent = bones["frame"][row, :, 1].copy(), int(bones["parent"][row])
        step = len({*bones["part"][line[: line.index(row) + 1]].tolist()}) - 1 if row in line else len(FOLDED)
        turned[row] = FOLDED[min(step, len(FOLDED) - 1)] - math.atan2(-along @ back, along @ out)
        turned[row] = (
            turned[row] if step < len(FOLDED) or bones["length"][row] > 0.3 * bones["length"][root] else turned[parent]
        )
        bones["fold"][row], bones["frame"][row, :, 2] = turned[row] - turned[parent], up
    bones["role"][rows], bones["grasps"][rows], bones["frame"][root] = Role.WING.value, False, frame
    spans = np.array(Wing(id=1).ranges.spans)
    if out[0] < 0:
        spans[:2] = -spans[:2, ::-1]
    joints["spans"][np.isin(joints["bone"], rows[1:])] = 0
    shoulder = joints["bone"] == root
    joints["spans"][shoulder], joints["frame"][shoulder] = spans * joints["spans"][shoulder].any(), frame


def _add_feathers(world: World, part: Feathers, owner: dict[str, int], root: int) -> None:
    """Add feathers that trail straight back near the body, and fan round to extend past the limb's end."""
    line, corners = main_line(world, root)
    (back, out, up), along = _wing_frame(unit(corners[-1] - corners[0])).T, arc_lengths(corners)
    steps = np.linspace(0, 1, FEATHERS)
    stations, fan = along[-1] * np.minimum(1.25 * steps, 0.85 + 0.15 * steps), 1.5 * steps**2.6
    roots = np.column_stack([np.interp(stations, along, column) for column in corners.T])
    reach = part.length + (part.tip - part.length) * steps**2
    rays = (np.outer(np.cos(fan), back) + np.outer(np.sin(fan), out)) * reach[:, None]
    holders, quills = np.array(line)[np.clip(along.searchsorted(stations) - 1, 0, len(line) - 1)], []
    for holder, start, ray in zip(holders, roots, rays, strict=True):
        quills.append(_add_quill(world, owner, int(holder), start, ray, np.column_stack([back, out, up])))
    up = up * np.sign(up[2] + 1e-9)
    for kind, share, height in (
        (Web.FEATHER, 1, 0),
        (Web.COVERT, 0.58, 1),
        (Web.COVERT, 0.33, 2),
        (Web.COVERT, 0.45, -1),
    ):
        raised = roots + up * height * 0.01 * along[-1]
        ends = np.stack([raised, raised + rays * share], axis=1)
        sheet = {"corners": np.concatenate([ends[:-1], ends[1:]], axis=1), "normal": up * (np.sign(height) or 1)}
        look = {"kind": kind, "colours": (rgb(part.tint), rgb(part.fringe)), "lifts": not height}
        world.add(WEBS, 0, FEATHERS - 1, **owner, **sheet, **look, bone=quills[:-1], other=quills[:-1])


def _add_quill(world: World, owner: dict[str, int], holder: int, start: Array, ray: Array, frame: Array) -> int:
    """Add a bone with no flesh, by which one feather folds, and return its row."""
    bones, carried, row = world[BONES], 0.0, holder
    while row != NO_ROW:
        carried, row = carried + bones["fold"][row], bones["parent"][row]
    winged, (back, out, up) = bones["role"][holder] == Role.WING.value, frame.T
    fold = (FURLED_RAY - math.atan2(-ray @ back, ray @ out) - carried) * winged
    own = np.column_stack([cross(unit(ray), up), unit(ray), up])
    world.add(
        BONES,
        0,
        1,
        **owner,
        parent=holder,
        role=Role.WING.value if winged else Role.FIN.value,
        start=start,
        frame=own,
        fold=fold,
    )
    return len(bones)
