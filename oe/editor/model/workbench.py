"""The editor's model, which needs no window: the creature being edited, the selection and the camera."""

import math
from collections.abc import Callable, Hashable, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.group_edits import Clipping, Group
from oe.blueprint.layout import Copy, lay_out
from oe.blueprint.marks import Brush
from oe.blueprint.parts import Ground, Palm, Part
from oe.blueprint.parts.base import joint_count, ranges_of
from oe.blueprint.parts.organs import System
from oe.body.components import BODIES, CONES, LEGS
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.editor.model.builds import View
from oe.editor.model.edited_creature import BARE_PLOTS, EditedCreature
from oe.editor.model.history import History, Setting
from oe.editor.model.picking import Hit
from oe.editor.model.wing_preview import WingPreview
from oe.geometry.frames import vec
from oe.render.cameras import Orbit
from oe.render.layers import Layer, Style
from oe.render.studio import bounds, outline_points

RESIZED = 1.5  # The view is framed again when the creature has grown or shrunk by this factor.
BUBBLE_PITCH = -0.6  # radians
GLIDE_RATE = 9.0  # How fast the camera moves into a bubble and out again, a second.
ORGAN_REACH = 5.0  # pixels
WIDE_VIEW = 0.75  # A view's height over its width. Below this, its height is what limits the picture.
TOP_BARS = 112  # points at the top of the view that its two rows of buttons take, with a margin
SIDE_VIEW = (90, 0)
Edit = Callable[[Blueprint], Blueprint]


class Selection(NamedTuple):
    part: int
    copy: int = 0
    point: int | None = None  # On a path, one of its points.
    joint: int = 0  # In an E system, one of its joints.


class Workbench(EditedCreature):
    def __init__(self, blueprint: Blueprint, notify: Callable[[str], None]) -> None:
        super().__init__(blueprint)
        self.notify = notify
        self.camera = Orbit()
        self.layer, self.style = Layer.SKIN, Style.NATURAL
        self.brush, self.breezy = Setting(Brush()), False
        self.system: System | None = None  # The one organ system in focus, if any.
        self.shows_balance = False  # Whether the centre of mass is drawn over the feet.
        self.mirror = True  # Whether new parts come in pairs.
        self.clipboard: list[Clipping] = []
        self.open(blueprint)

    def open(self, blueprint: Blueprint) -> None:
        self.history = History(blueprint)
        self._forget_body()
        self.wing_preview: WingPreview | None = None
        self.layer = Layer.SKIN if blueprint.is_rooted else self.layer
        self._selection: Selection | None = None
        self._group, self._bubble_part = Group(), 0
        self._goal: Orbit | None = None
        self.camera = Orbit.three_quarter_view(outline_points(self.world), self.camera.size)
        self._camera_before_bubble = self.camera
        self.look_from(*SIDE_VIEW) if blueprint.movement.planar else self.frame_all()

    def show_caste(self, caste: int) -> None:
        """Show another caste. The species is unchanged, so this adds no undo step."""
        self.history.replace_present(castes.with_active(self.history.present, caste))
        self.selection, self._bubble_part, self.wing_preview = None, 0, None
        self._forget_body()

    @property
    def view(self) -> View:
        return View(self.layer, self.system, self.style, self.bubble.id if self.bubble else 0)

    @property
    def shows_roots(self) -> bool:
        """Whether a plant's roots are on show."""
        return self.blueprint.is_rooted and self.layer != Layer.SKIN

    @property
    def floor(self) -> float:
        """The plinth's height: under the feet, or at zero for a body that has none yet."""
        world = self.rough_world
        if self.shows_roots:
            return float(bounds(world, roots=True)[0][2])
        lowest = float(world[BODIES]["low"][0, 2])
        standing = len(world[LEGS]) and not self.history.drafting
        return lowest if standing and lowest < 0.25 * world[BODIES]["hip_height"][0] else min(lowest, 0.0)

    @property
    def selection(self) -> Selection | None:
        """The selection, less anything that an undo has removed."""
        chosen = self._selection
        part = self.blueprint.find(chosen.part) if chosen else None
        if chosen is None or part is None:
            return None
        has_point = chosen.point is not None and chosen.point < part.point_count
        return Selection(
            part.id,
            chosen.copy if chosen.copy < len(lay_out(self.blueprint).copies[part.id]) else 0,
            chosen.point if has_point else None,
            chosen.joint if chosen.joint <= joint_count(part) else 0,
        )

    @selection.setter
    def selection(self, selection: Selection | None) -> None:
        self._selection, self._group = selection, Group()

    @property
    def group(self) -> Group:
        """A selection of several things, made with a box or with Shift. It replaces `selection`."""
        parts = {part.id for part in self.blueprint.parts}
        return Group(self._group.parts & parts, frozenset(point for point in self._group.points if point[0] in parts))

    @group.setter
    def group(self, group: Group) -> None:
        self._selection, self._group = None, group

    @property
    def chosen(self) -> Group:
        """All that is selected, whether it is `selection` or `group`."""
        selection = self.selection
        if selection is None:
            return self.group
        if selection.point is None:
            return Group(frozenset([selection.part]))
        return Group(points=frozenset([(selection.part, selection.point)]))

    @property
    def bubble(self) -> Palm | None:
        """The hand or foot that is being edited in close-up, if any. The close-up is called the bubble."""
        part = self.blueprint.find(self._bubble_part)
        return part if isinstance(part, Palm) else None

    @property
    def faded(self) -> set[int]:
        """The parts outside the bubble, which are translucent and out of reach."""
        if self.bubble is None:
            return set()
        inside = {part.id for part in self.blueprint.branch(self._bubble_part)}
        return {part.id for part in self.blueprint.parts} - inside

    def enter_bubble(self, part_id: int, copy: int) -> None:
        if self.bubble is None:
            self._camera_before_bubble = replace(self.camera)
        self._bubble_part, self.selection = part_id, None
        palm, rail = self.blueprint.part(part_id), lay_out(self.blueprint).rails[part_id]
        assert isinstance(palm, Palm)
        middle = self.copy_of(part_id, copy).placed(rail.points[-1])
        distance = 9 * max(palm.length, 3 * palm.girth)
        self._goal = replace(self.camera, target=middle, distance=distance, pitch=BUBBLE_PITCH)

    def leave_bubble(self) -> None:
        self._bubble_part, self._goal, self.selection = 0, self._camera_before_bubble, None

    def tick(self, seconds: float) -> None:
        """Move the camera on towards a bubble or back from one, and keep a resized creature in view."""
        super().tick(seconds)
        if not 1 / RESIZED < self.size / self._framed_size < RESIZED and self.bubble is None:
            self.frame_all()
        if self.wing_preview and not self.wing_preview.tick(seconds, self.rough_world):
            self.wing_preview = None
        if self._bubble_part and self.bubble is None:  # It was undone or deleted.
            self.leave_bubble()
        if goal := self._goal:
            camera, share = self.camera, 1 - math.exp(-GLIDE_RATE * seconds)
            camera.target = camera.target + (goal.target - camera.target) * share
            camera.distance *= (goal.distance / camera.distance) ** share
            camera.pitch += (goal.pitch - camera.pitch) * share
            if abs(camera.distance / goal.distance - 1) < 0.01:
                self._goal = None

    def copy_of(self, part_id: int, copy: int) -> Copy:
        copies = lay_out(self.history.present if self.history.present.find(part_id) else self.blueprint).copies[part_id]
        return copies[min(copy, len(copies) - 1)]

    def pick(self, x: float, y: float, ignoring: Set[int] = frozenset()) -> Hit | None:
        return self.picker.pick(self.camera.eye, self.camera.ray(x, y), self.faded | ignoring)

    def pick_surface(self, x: float, y: float, ignoring: Set[int] = frozenset()) -> Hit | None:
        """Pick on the drawn surface: skin, shell, fin or web."""
        hit = self.surfaces.pick(self.camera.eye, self.camera.ray(x, y), self.faded | ignoring)
        return hit and self.surfaces.on_flesh(hit)

    def pick_any(self, x: float, y: float) -> Hit | None:
        """Pick whatever a click would select in the layer that is shown."""
        if self.layer == Layer.ORGANS:
            return self.pick_organ(x, y)
        parts = self.history.present.parts
        worn = {p.id for p in parts if p.is_covering or (p.is_plant and p.parent)}
        if worn and (self.layer == Layer.SKIN or self.blueprint.is_rooted):
            hit = self.surfaces.pick(self.camera.eye, self.camera.ray(x, y), self.faded, cloth=True)
            if hit and hit.part in worn:
                return hit
        return self.pick(x, y)

    def pick_organ(self, x: float, y: float, tubes: bool = True) -> Hit | None:
        camera = self.camera
        slack = ORGAN_REACH * camera.pixel_size(camera.target)
        return self.organ_picker.pick(camera.eye, camera.ray(x, y), slack, self.system, tubes)

    def stored_point(self, hit: Hit) -> Array:
        """The hit's point on the stored part, with any mirroring or repetition undone."""
        return self.copy_of(hit.part, hit.copy).stored(hit.point)

    def along(self, hit: Hit) -> float:
        return lay_out(self.history.present).rails[hit.part].locate(self.stored_point(hit))[0]

    @property
    def selected_part(self) -> Part | None:
        selection = self.selection
        return self.blueprint.part(selection.part) if selection else None

    @property
    def selected_joint(self) -> Part | None:
        """The part whose ranges go with the selection: the selected part, or the joint that it sits on."""
        part = self.selected_part
        if part is None or ranges_of(part) is not None:
            return part
        return self.blueprint.part(part.parent) if part.needs_joint else None

    def draft(self, edit: Edit, cumulative: bool = False) -> bool:
        """Show an edit without committing it. A refusal is reported, and changes nothing."""
        try:
            edited = edit(self.blueprint if cumulative else self.history.present)
            lay_out(edited)
        except InputError as error:
            self.notify(str(error))
            return False
        self.history.draft(edited)
        return True

    def apply(self, edit: Edit, run: Hashable = None) -> bool:
        """Make an edit as one step."""
        done = self.draft(edit)
        self.history.commit(run)
        return done

    def resize_view(self, width: float, height: float) -> None:
        """The lens has a fixed vertical angle, so the camera backs away from a creature as the view gets narrower."""
        old_width, old_height = self.camera.size
        self.camera.distance *= max(height / width, WIDE_VIEW) / max(old_height / old_width, WIDE_VIEW)
        self.camera.size = width, height

    def look_from(self, yaw: float, pitch: float) -> None:
        """Turn the camera to these angles, in degrees, and frame the creature."""
        self.camera.yaw, self.camera.pitch = math.radians(yaw), math.radians(pitch)
        self.frame_all()

    def frame_all(self) -> None:
        points, self._framed_size, self._goal = outline_points(self.world, roots=self.shows_roots), self.size, None
        if isinstance(ground := self.blueprint.root, Ground) and len(self.blueprint.parts) < 3:
            points = np.vstack([points, ground.plot * np.array(((1, 1, BARE_PLOTS), (-1, -1, 0)))])
        sculpted = len(np.unique(self.world[CONES]["part"])) > 1 or self.blueprint.is_rooted
        fill = 0.55 if self.blueprint.root.is_block else 0.8 if sculpted else 0.6  # These need room to grow.
        self.camera.fit(np.vstack([points, points * vec(1, 1, 0) + vec(0, 0, self.floor)]), fill)
        if not self.blueprint.is_rooted:  # A plant has no bar of castes.
            self._clear_top_bars(points)

    def _clear_top_bars(self, points: Array) -> None:
        """If the bars over the view would hide the creature's top, back away with its lowest point held in place."""
        camera = self.camera
        rows = camera.project(points)[:, 1]
        if rows.min() < TOP_BARS < rows.max() / 2:
            camera.distance *= (rows.max() - rows.min()) / (rows.max() - TOP_BARS)
            camera.pan(0, TOP_BARS - camera.project(points)[:, 1].min())

    def frame_selection(self) -> None:
        tops = self.chosen.parts or {part for part, _ in self.chosen.points}
        points = outline_points(self.world, np.array([part.id for top in tops for part in self.blueprint.branch(top)]))
        if not len(points):
            self.frame_all()
            return
        self.camera.fit(points, 0.6)
        self._goal = None
        self.camera.distance = max(self.camera.distance, 0.3 * self.size)
