"""How the player has set the crater up. It undoes, and it is kept from one run to the next."""

from collections.abc import Callable
from typing import Annotated, Literal

from game.crater.terrain import ISLAND_TOP
from oe import files, folders
from oe.blueprint import strict
from oe.blueprint.documents import Format
from oe.blueprint.parameters import Record, number
from oe.editor.history import History
from oe.errors import InputError
from oe.habitat.conditions import EARTH, LOWEST_WATER, Conditions

Start = Literal["land", "sea", "air"]
WATER_LEVELS = {"dry": LOWEST_WATER, "island": 0.0, "shallow": ISLAND_TOP + 1, "deep": 140.0}  # metres


class Setup(Record, frozen=True, kw_only=True):
    seed: Annotated[int, number("Seed", "", 0, 999_999, "The same seed gives the same crater.")] = 0
    conditions: Conditions = EARTH

    def under(self, **values: object) -> "Setup":
        return self.changed(conditions=self.conditions.changed(**values))


FORMAT = Format("crater", lambda body: strict.convert(body, Setup))


class Dials:
    def __init__(self, setup: Setup, notify: Callable[[str], None]) -> None:
        self.history, self._kept, self._notify = History(setup), setup, notify

    @staticmethod
    def remembered(notify: Callable[[str], None]) -> "Dials":
        try:
            return Dials(FORMAT.load(path) if (path := folders.crater_setup()).exists() else Setup(), notify)
        except InputError as error:
            notify(str(error))
            return Dials(Setup(), notify)

    @property
    def setup(self) -> Setup:
        return self.history.shown

    def draft(self, edit: Callable[[Setup], Setup]) -> None:
        self.history.draft(edit(self.history.present))

    def apply(self, edit: Callable[[Setup], Setup]) -> None:
        self.draft(edit)
        self.history.commit()

    def lend(self, setup: Setup) -> None:
        """Use a set-up for this run. It is kept only if the player goes on to change it."""
        self.history, self._kept = History(setup), setup

    def save(self) -> None:
        if self.history.present != self._kept:
            try:
                files.make_folder(folders.home())
                FORMAT.save(self.history.present, folders.crater_setup())
                self._kept = self.history.present
            except InputError as error:
                self._notify(str(error))
