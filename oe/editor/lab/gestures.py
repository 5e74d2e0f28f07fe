"""Pointer gestures in the lab's view: picking and posing links, and placing props. They need no window."""

from functools import partial

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Prop
from oe.body.components import AXES, BONES, CONES, LINKS
from oe.body.rig import carried_links
from oe.control.components import ACTUATORS
from oe.control.wiring import joint_axes, usual_spring
from oe.core.arrays import Array
from oe.editor.lab.model import LabModel, Row
from oe.editor.tools.state import Pointer
from oe.geometry import cones
from oe.geometry.frames import about_z, length, vec
from oe.physics.props import usual_prop

BALLS_ALONG, TARGET_REACH = 9, 18.0  # spheres that stand for a cone, and pixels
SOLVING_STEPS, LEAST_TURN = 8, 0.01  # and radians: an axis that a drag turns less than this gets no key


class LabGestures:
    def __init__(self, model: LabModel) -> None:
        self._model, self._bench = model, model.bench
        self.carried: Prop | None = None  # Furniture that is about to be put down.
        self.hovered: int | None = None  # a bone
        self._start: Pointer | None = None
        self._grabbed: tuple[int, Array] | None = None  # A link, and a point of it at rest.
        self._rest: Array | None = None  # The angles before a pose was begun.
        self._offset: Array | None = None  # From the floor under the pointer to the prop that is being moved.
        self._dragging_target = False

    @property
    def hint(self) -> str:
        if self.carried:
            return f"Click: put the {self.carried.form} down   Right-drag: orbit   Esc: cancel"
        over = "Click: select this link   Drag: pose it, and set a key" if self.hovered is not None else "Click: select"
        return f"{over}   Right-drag: orbit   Wheel: zoom   Space: play or pause   Esc: back to the editor"

    @property
    def is_busy(self) -> bool:
        return bool(self.carried or self._start)

    @property
    def moves_prop(self) -> bool:
        """Whether a prop is being moved. The simulation pauses then, or a passing ramp would throw the creature."""
        return self._bench.history.drafting and (self.carried is not None or self._offset is not None)

    def take(self, form: str) -> None:
        mover = self._model.run.mover
        self.carried = usual_prop(form, float(mover.build["size"]), float(mover.build["hip_height"]))

    def cancel(self) -> None:
        self._bench.history.cancel()
        self.carried = self._start = self._grabbed = self._rest = self._offset = None
        self._dragging_target = False

    def press(self, pointer: Pointer) -> None:
        model, self._start = self._model, pointer
        if self.carried:
            return
        if model.run.pace == "chase" and length(model.camera.project(model.run.target) - pointer[:2]) < TARGET_REACH:
            self._dragging_target = True
        elif hit := self._pick(pointer):
            model.choose_bone(hit[0])
            self._grabbed = int(model.run.body[BONES]["link"][hit[0]]), hit[1]
        elif (found := self._prop_under(pointer)) is not None:
            prop, model.prop = model.movement.lab.props[found], found
            self._offset = vec(prop.x, prop.y, 0) - self._on_floor(pointer)
        else:
            model.row = model.bone = model.prop = None

    def move(self, pointer: Pointer) -> None:
        model, (x, y, _) = self._model, self._on_floor(pointer) + (0 if self._offset is None else self._offset)
        if carried := self.carried:
            placed = carried.changed(x=x, y=y)
            add = partial(movement_edits.add_prop, prop=placed)
            self._bench.draft(add) if pointer.inside else self._bench.history.cancel()
        elif self._start is None:
            self.hovered = hit[0] if pointer.inside and (hit := self._pick(pointer)) else None
        elif self._dragging_target:
            model.run.held_target = self._on_floor(pointer, float(model.run.target[2]))
        elif pointer.is_near(self._start) and not self._bench.history.drafting:
            return
        elif self._grabbed:
            self._pose(pointer, *self._grabbed)
        elif self._offset is not None and (prop := model.prop) is not None:
            self._bench.draft(lambda b: movement_edits.set_prop(b, prop, x=x, y=y))

    def release(self, pointer: Pointer) -> None:
        if self.carried and not pointer.inside:
            return
        if self.carried:
            self.move(pointer)
            self._model.prop = len(self._model.movement.lab.props) - 1
        if self.is_busy:
            self._bench.history.commit()
            self.cancel()

    def _pose(self, pointer: Pointer, link: int, point: Array) -> None:
        """Turn the joint that carries the link, so that the point that was taken is under the pointer."""
        model, world = self._model, self._model.run.body
        carried, axes = carried_links(world), world[AXES]
        carriers = np.flatnonzero(carried[axes["link"], link])
        if not len(carriers):
            return
        bones = world[LINKS]["bone"][axes["link"]]
        rows = np.flatnonzero(bones == bones[carriers[carried[axes["link"][carriers]].sum(1).argmin()]])
        model.scrub(model.playhead)
        self._rest = rest = model.keyed_angles() if self._rest is None else self._rest
        angles = model.keyed_angles()
        scale = model.run.size / model.camera.pixel_size(model.camera.target)

        def miss(tried: Array) -> Array:
            pose = model.poses_at(tried)[link]
            pixel = model.camera.project((point - world[LINKS]["centre"][link]) @ pose[:3, :3] + pose[3, :3])
            return np.asarray((pixel - pointer[:2]) / scale)

        for _ in range(SOLVING_STEPS):
            off = miss(angles)
            slopes = np.array([(miss(angles + 1e-3 * (np.arange(len(angles)) == row)) - off) / 1e-3 for row in rows])
            damping = 0.1 * (slopes**2).sum() + 1e-9
            turn = np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(rows)), -slopes @ off).clip(-0.4, 0.4)
            angles[rows] = np.clip(angles[rows] + turn, axes["low"][rows], axes["high"][rows])
        joints, known = joint_axes(world), dict(model.run.world[ACTUATORS][["axis", "number"]].tolist())

        def set_keys(blueprint: Blueprint) -> Blueprint:
            for row in (row for row in rows.tolist() if abs(angles[row] - rest[row]) > LEAST_TURN):
                number = known.get(row)
                if number is None or blueprint.movement.actuator(number) is None:
                    blueprint, number = movement_edits.add_actuator(blueprint, joints[row], usual_spring(world, row))
                model.row = model.row if model.row and model.row.actuator == number else Row(number)
                angle = float(angles[row] * axes["sense"][row])
                blueprint = movement_edits.set_key(blueprint, *model.row, model.playhead, angle)
            return blueprint

        self._bench.draft(set_keys)

    def _pick(self, pointer: Pointer) -> tuple[int, Array] | None:
        """The bone under the pointer, and the point of it at rest."""
        model, world = self._model, self._model.run.body
        flesh = world[CONES]
        links, ray = world[BONES]["link"][flesh["bone"]], model.camera.ray(pointer.x, pointer.y)
        poses, to_round = model.poses[links], cones.to_local(flesh)
        eyes = (poses[:, :3, :3] @ (model.camera.eye - poses[:, 3, :3])[..., None])[..., 0]
        eyes = eyes + world[LINKS]["centre"][links]
        rays, along = poses[:, :3, :3] @ ray, np.linspace(0, 1, BALLS_ALONG)
        start, way = ((to_round @ vector[..., None])[..., 0] for vector in (eyes - flesh["start"], rays))
        offsets = flesh["length"][:, None, None] * along[:, None] * (0, 1, 0) - start[:, None]
        squared = (way**2).sum(1, keepdims=True)
        depths = (offsets @ way[..., None])[..., 0] / squared
        radii = 1.15 * (flesh["radii"] @ np.array([1 - along, along]))
        inside = radii**2 - (offsets**2).sum(2) + depths**2 * squared
        entries = np.where((inside > 0) & (depths > 0), depths - np.sqrt(inside.clip(0) / squared), np.inf).min(1)
        best = int(entries.argmin())
        return (int(flesh["bone"][best]), eyes[best] + rays[best] * entries[best]) if entries[best] < np.inf else None

    def _prop_under(self, pointer: Pointer) -> int | None:
        model, found = self._model, []
        balls, ray = iter(model.run.balls.poses()), model.camera.ray(pointer.x, pointer.y)
        for index, prop in enumerate(model.run.blueprint.movement.lab.props):
            centre = next(balls)[3, :3] if prop.form == "ball" else vec(prop.x, prop.y, prop.height / 2)
            half = vec(*(prop.height,) * 3 if prop.form == "ball" else (prop.width, prop.length, prop.height)) / 2
            eye, way = ((vector @ about_z(prop.heading)) for vector in (model.camera.eye - centre, ray))
            depths = np.sort([(end * half - eye) / (way + 1e-12) for end in (-1, 1)], axis=0)
            found += [(depths[0].max(), index)] * bool(max(depths[0].max(), 0) < depths[1].min())
        return min(found)[1] if found else None

    def _on_floor(self, pointer: Pointer, height: float = 0.0) -> Array:
        """The point of the floor under the pointer. For a planar creature, it is in the creature's plane."""
        model = self._model
        eye, ray = model.camera.eye, model.camera.ray(pointer.x, pointer.y)
        if model.movement.planar and abs(ray[0]) > 0.3:
            return vec(0, eye[1] - ray[1] * eye[0] / ray[0], 0)
        farthest = 4 * model.camera.distance + abs(eye[2])
        depth = (height - eye[2]) / ray[2] if (height - eye[2]) * ray[2] > 0 else farthest
        point: Array = (eye + ray * min(depth, farthest)) * (not model.movement.planar, 1, 0)
        return point
