"""The creature being edited: its history, and all that is worked out from it.

Most of that has two forms. The exact one is worked out when it is asked for, which can take many frames. What is drawn
in every frame uses the `rough` or `latest` one, which never waits for the worker.
"""

from functools import lru_cache

from oe.analysis.card import Card
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.body.grow import grow, grow_skeleton
from oe.checkup.results import with_trials
from oe.core.world import World
from oe.editor.model.background_card import BackgroundCard
from oe.editor.model.background_trials import BackgroundTrials
from oe.editor.model.builds import Build, Deformation, Meshes, Subject, View
from oe.editor.model.history import History
from oe.editor.model.picking import OrganPicker, Picker
from oe.editor.model.skin_mesher import SkinMesher
from oe.editor.model.surfaces import Surfaces
from oe.editor.model.worker import Worker
from oe.geometry.frames import length
from oe.mesh.coverings.outfit import OutfitCache
from oe.mesh.skin import DRAFT_TRIANGLES, make_skin
from oe.physiology.systems import OrganSystems
from oe.render.layers import Style
from oe.render.studio import bounds

BARE_PLOTS = 7.0  # How tall a plant the view leaves room for over bare ground.


class EditedCreature:
    def __init__(self, blueprint: Blueprint) -> None:
        self.history, self.worker, self.trials = History(blueprint), Worker(), BackgroundTrials()
        self.skin_mesher, self._cards = SkinMesher(self.worker, self._grown), BackgroundCard(self.worker)
        self._resting: Build | None = None  # The latest build that was not of a gesture's draft.
        self._deformed: tuple[Meshes, Blueprint, Deformation] | None = None
        self._surfaces: Surfaces | None = None
        self._size, self._diagonal = 1.0, lru_cache(maxsize=1)(_diagonal)
        self._worlds, self._skeleton = lru_cache(maxsize=3)(grow), lru_cache(maxsize=1)(grow_skeleton)
        self._systems, self._organ_picker = lru_cache(maxsize=2)(OrganSystems), lru_cache(maxsize=1)(OrganPicker)
        self._picker = lru_cache(maxsize=1)(Picker)

    @property
    def blueprint(self) -> Blueprint:
        """The creature as it is shown, including any gesture under way."""
        return self.history.shown

    def start_background_work(self) -> None:
        """From now on, slow work is done in other processes. A host calls this once its window is running."""
        self.trials.on = self.worker.on = True

    def clear_caches(self) -> None:
        """Forget what was derived from the blueprint. A change of mods can change that."""
        self.worker.close()
        self._forget_body()
        self.trials.forget()

    def _forget_body(self) -> None:
        self._resting = self._deformed = self._surfaces = None
        self.skin_mesher.forget()
        self._cards.forget()

    def tick(self, seconds: float) -> None:
        self._cards.tick(seconds, self.blueprint, self.history.drafting or self.is_catching_up)
        self.trials.tick(seconds, shape_only(self.history.present), self.history.drafting)

    @property
    def world(self) -> World:
        """The creature as it is shown, grown now if need be. What is drawn in every frame uses `rough_world`."""
        return self._grown(self.blueprint)

    @property
    def skeleton(self) -> World:
        """The bones and joints of `world`, and nothing else."""
        return self._skeleton(shape_only(self.blueprint))

    @property
    def rough_world(self) -> World:
        """As `world`, but never waited for. Until the worker has caught up, only its flesh and its box are current."""
        return self.deformation.world

    @property
    def deformation(self) -> Deformation:
        """From the latest meshes to the creature as it is shown."""
        build, shape = self.skin_mesher.build, shape_only(self.blueprint)
        if build is None or not self.worker.on or build.shape == shape:
            return Deformation(None, self.world)
        if self._deformed is None or self._deformed[0] is not build.meshes or self._deformed[1] != shape:
            self._deformed = build.meshes, shape, build.deformed_to(shape)
        return self._deformed[2]

    def update_meshes(self, view: View, seconds: float, dragging: bool) -> Build:
        """The latest meshes and paint. Call this once a frame, after any edit."""
        build = self.skin_mesher.update(Subject.of(self.blueprint, self.history.present, view), seconds, dragging)
        if build.shape == shape_only(self.history.present):
            self._resting = build
        return build

    @property
    def is_catching_up(self) -> bool:
        """Whether the worker has yet to grow the last edit. Picking would have to wait, so hovering does without."""
        return self.worker.on and self._resting is not None and self._resting.shape != shape_only(self.history.present)

    @property
    def world_before_gesture(self) -> World:
        return self._grown(self.history.present)

    @property
    def picker(self) -> Picker:
        """Picks on the creature as it was before the gesture, so that a part is never dropped on its own preview."""
        return self._picker(self.world_before_gesture)

    @property
    def surfaces(self) -> Surfaces:
        """Like `picker`, this is for the creature as it was before the gesture."""
        present, resting = self.history.present, self._resting
        outfit = None
        if resting and resting.shape == shape_only(present) and resting.subject.view.style == Style.NATURAL:
            outfit = resting.meshes.outfit
        last = self._surfaces
        if (
            last is None
            or last.blueprint != present
            or (outfit not in (None, last.outfit) and not self.history.drafting)
        ):
            world = self.world_before_gesture
            outfit = outfit or OutfitCache().get(present, world, make_skin(world, DRAFT_TRIANGLES))
            last = self._surfaces = Surfaces(present, outfit)
        return last

    def _grown(self, blueprint: Blueprint) -> World:
        shape = shape_only(blueprint)
        for build in (self._resting, self.skin_mesher.build):
            if build and build.shape == shape:
                return build.meshes.world
        return self._worlds(shape)

    @property
    def systems(self) -> OrganSystems:
        return self._systems(shape_only(self.blueprint), self.world)

    @property
    def organ_picker(self) -> OrganPicker:
        """Like `picker`, this is for the creature as it was before the gesture."""
        shape, resting = shape_only(self.history.present), self._resting
        if resting and resting.shape == shape and resting.meshes.organ_picker:
            return resting.meshes.organ_picker
        return self._organ_picker(self._systems(shape, self.world_before_gesture))

    @property
    def rough_systems(self) -> OrganSystems:
        """As `systems`, but those of the organs that are drawn, which may be a moment behind."""
        build = self.skin_mesher.build
        return build.meshes.systems if build and build.meshes.systems and self.worker.on else self.systems

    @property
    def card(self) -> Card:
        """The report card, worked out now if need be. What is drawn in every frame uses `latest_card`."""
        return self._with_trials(self._cards.exact(self.blueprint))

    @property
    def latest_card(self) -> Card:
        """As `card`, but it may be a moment behind the edits."""
        return self._with_trials(self._cards.latest(self.blueprint, self.history.drafting))

    @property
    def card_is_current(self) -> bool:
        return self._cards.is_of(self.blueprint)

    def _with_trials(self, card: Card) -> Card:
        """A card includes the trials' results only if both are for exactly the body shown."""
        checkup = self.trials.result(shape_only(self.blueprint)) if self.card_is_current else None
        return with_trials(card, checkup) if checkup else card

    @property
    def size(self) -> float:
        """The diagonal of the creature's box before the gesture, in metres. It waits for the worker to catch up."""
        if not self.is_catching_up:
            diagonal = self._diagonal(self.world_before_gesture)
            self._size = max(diagonal, BARE_PLOTS * getattr(self.history.present.root, "plot", 0))
        return self._size


def _diagonal(world: World) -> float:
    low, high = bounds(world)
    return length(high - low)
