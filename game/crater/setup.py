"""The player's settings for the crater, with undo. They are saved from one run to the next."""

import math
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from game.crater.terrain import ISLAND_TOP
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number
from oe.core import files, folders, strict
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.editor.model.history import History
from oe.habitat.conditions import EARTH, LOWEST_WATER, Conditions

MOST_SPECIES, MOST_SPOTS = 12, 200
Metres = Annotated[float, Meta(ge=-1000, le=1000)]
WATER_LEVELS = {"dry": LOWEST_WATER, "island": 0.0, "shallow": ISLAND_TOP + 1, "deep": 140.0}  # metres


class Bed(Record, frozen=True, kw_only=True):
    """One species, and where the player has planted it."""

    plant: Blueprint
    spots: Annotated[tuple[tuple[Metres, Metres], ...], Meta(min_length=1, max_length=MOST_SPOTS)]

    def __post_init__(self) -> None:
        if not self.plant.is_rooted or len(self.plant.parts) < 2:
            raise ValueError("Only a plant or a fungus can be planted")


class Setup(Record, frozen=True, kw_only=True):
    seed: Annotated[int, number("Seed", "", 0, 999_999, "The same seed gives the same crater.")] = 0
    conditions: Conditions = EARTH
    garden: Annotated[tuple[Bed, ...], Meta(max_length=MOST_SPECIES)] = ()

    def planted(self, plant: Blueprint, x: float, y: float) -> "Setup":
        spots = next((bed.spots for bed in self.garden if bed.plant == plant), ())
        if len(spots) >= MOST_SPOTS or (not spots and len(self.garden) >= MOST_SPECIES):
            raise InputError(
                f"The crater takes {MOST_SPECIES} species of yours, and {MOST_SPOTS} of each. Dig some up."
            )
        grown = Bed(plant=plant, spots=(*spots, (round(x, 2), round(y, 2))))
        return self.changed(garden=(*(bed for bed in self.garden if bed.plant != plant), grown))

    def without_plant_near(self, x: float, y: float, reach: float) -> "Setup":
        """A copy without the plant that is nearest to a place, if any is within reach."""
        found = ((math.dist(spot, (x, y)), spot) for bed in self.garden for spot in bed.spots)
        away, nearest = min(found, default=(math.inf, None))
        left = [(bed, tuple(spot for spot in bed.spots if spot != nearest or away > reach)) for bed in self.garden]
        return self.changed(garden=tuple(bed.changed(spots=spots) for bed, spots in left if spots))

    def with_conditions(self, **values: object) -> "Setup":
        return self.changed(conditions=self.conditions.changed(**values))


FORMAT = Format("crater", lambda body: strict.convert(body, Setup))


class SetupDocument:
    def __init__(self, setup: Setup, notify: Callable[[str], None]) -> None:
        self.history, self._kept, self._notify = History(setup), setup, notify

    @staticmethod
    def remembered(notify: Callable[[str], None]) -> "SetupDocument":
        try:
            return SetupDocument(FORMAT.load(path) if (path := folders.crater_setup()).exists() else Setup(), notify)
        except InputError as error:
            notify(str(error))
            return SetupDocument(Setup(), notify)

    @property
    def setup(self) -> Setup:
        return self.history.shown

    def draft(self, edit: Callable[[Setup], Setup]) -> None:
        self.history.draft(edit(self.history.present))

    def apply(self, edit: Callable[[Setup], Setup]) -> None:
        self.draft(edit)
        self.history.commit()

    def use_unsaved(self, setup: Setup) -> None:
        """Use a set-up for this run. It is kept only if the player goes on to change it."""
        self._kept = setup.changed(garden=self.history.present.garden)
        self.history = History(self._kept)

    def save(self) -> None:
        if self.history.present != self._kept:
            try:
                files.make_folder(folders.home())
                FORMAT.save(self.history.present, folders.crater_setup())
                self._kept = self.history.present
            except InputError as error:
                self._notify(str(error))
