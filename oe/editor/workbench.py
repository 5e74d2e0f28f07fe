"""All that the editor knows, with no window: the history, the selection, the camera and the grown body."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import RIGHT, lay_out
from oe.blueprint.parts import AnyPart, Spine
from oe.blueprint.parts.base import joint_count, ranges_of
from oe.body.components import BODIES, LEGS
from oe.body.grow import grow
from oe.ecs.world import World
from oe.editor.history import History
from oe.editor.picking import Picker
from oe.errors import InputError
from oe.geometry.frames import length, vec
from oe.view.cameras import Orbit
from oe.view.layers import Layer
from oe.view.studio import outline_points

Edit = Callable[[Blueprint], Blueprint]


class Selection(NamedTuple):
    part: int
    side: int = RIGHT
    point: int | None = None  # On the spine, one of its points.
    joint: int = 0  # In an E system, one of its joints.


class Workbench:
    def __init__(self, blueprint: Blueprint, notify: Callable[[str], None]) -> None:
        self.notify = notify
        self.camera = Orbit()
        self.layer = Layer.SKIN
        self.mirror = True  # Whether new parts come in pairs.
        self._grown = lru_cache(maxsize=3)(grow)
        self._picker = lru_cache(maxsize=1)(Picker)
        self.open(blueprint)

    def open(self, blueprint: Blueprint) -> None:
        self.history = History(blueprint)
        self._selection: Selection | None = None
        self.camera = Orbit(size=self.camera.size)
        self.frame_all()

    @property
    def blueprint(self) -> Blueprint:
        """As it is shown, with any gesture under way."""
        return self.history.shown

    @property
    def world(self) -> World:
        return self._grown(self.blueprint)

    @property
    def picker(self) -> Picker:
        """For the creature as it was before the gesture, so that a part is never dropped on its own ghost."""
        return self._picker(self._grown(self.history.present))

    @property
    def size(self) -> float:
        """The diagonal of the creature's box before the gesture, in metres."""
        body = self._grown(self.history.present)[BODIES][0]
        return length(body["high"] - body["low"])

    @property
    def floor(self) -> float:
        """The plinth's height: under the feet, or at zero for a body that has none yet."""
        lowest = float(self.world[BODIES]["low"][0, 2])
        standing = len(self._grown(self.history.present)[LEGS]) and not self.history.drafting
        return lowest if standing and lowest < 0.25 * self.world[BODIES]["hip_height"][0] else min(lowest, 0.0)

    @property
    def selection(self) -> Selection | None:
        """Whatever of the selection still exists, since an undo may have taken some of it away."""
        chosen = self._selection
        part = self.blueprint.find(chosen.part) if chosen else None
        if chosen is None or part is None:
            return None
        sides = lay_out(self.blueprint).sides[part.id]
        has_point = isinstance(part, Spine) and chosen.point is not None and chosen.point < len(part.points)
        return Selection(
            part.id,
            chosen.side if chosen.side in sides else sides[0],
            chosen.point if has_point else None,
            chosen.joint if chosen.joint <= joint_count(part) else 0,
        )

    @selection.setter
    def selection(self, selection: Selection | None) -> None:
        self._selection = selection

    @property
    def selected_part(self) -> AnyPart | None:
        selection = self.selection
        return self.blueprint.part(selection.part) if selection else None

    @property
    def selected_joint(self) -> AnyPart | None:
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

    def frame_all(self) -> None:
        points = outline_points(self.world)
        fill = 0.8 if len(self.blueprint.parts) > 1 else 0.6  # A bare spine needs room to grow.
        self.camera.fit(np.vstack([points, points * vec(1, 1, 0) + vec(0, 0, self.floor)]), fill)

    def frame_selection(self) -> None:
        selection = self.selection
        if selection is None:
            self.frame_all()
            return
        parts = np.array([part.id for part in self.blueprint.branch(selection.part)])
        points = outline_points(self.world, parts)
        self.camera.fit(points, 0.6)
        self.camera.distance = max(self.camera.distance, 0.3 * self.size)
