"""The player's settings, which are kept from one run to the next."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta

from oe.blueprint.parameters import Record, number, option
from oe.core import files, folders, strict
from oe.core.documents import Format
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.ui.keymap import is_chord

Window = Literal["automatic", "1280x720", "1600x900", "1920x1080", "2560x1440", "full screen"]


class Preferences(Record, frozen=True, kw_only=True):
    quality: Annotated[
        Literal["automatic", "low", "medium", "high"],
        option("Quality", "Smoothing, shadows and how far detail reaches. It changes once you are back in the editor."),
    ] = "automatic"
    window: Annotated[Window, option("Window", "Its size when it opens.")] = "automatic"
    scale: Annotated[
        float, number("Panels", "%", 0.6, 1.6, "Their size. They never grow past what fits the window.")
    ] = 1.0
    units: Annotated[Literal["metric", "imperial"], option("Units", "For lengths, masses and speeds.")] = "metric"
    volume: Annotated[float, number("Volume", "%", 0, 1, "Of all sounds.")] = 0.7
    keys: Annotated[tuple[tuple[str, str], ...], Meta(max_length=500)] = ()  # An action's name, and its key.
    tutored: bool = False  # Whether the tutorial has been finished or skipped.

    def __post_init__(self) -> None:
        for name, chord in (pair for pair in self.keys if not is_chord(pair[1])):
            raise ValueError(
                f"{strict.quoted(name)} has the key {strict.quoted(chord)}, which is not like Ctrl+S or F5"
            )


FORMAT = Format("settings", lambda body: strict.convert(body, Preferences))


class SavedPreferences(Setting[Preferences]):
    """The settings file. An unreadable one is reported, and is left untouched until a setting is changed."""

    def __init__(self) -> None:
        self.load_error = ""
        try:
            saved = FORMAT.load(path) if (path := folders.settings()).exists() else Preferences()
        except InputError as error:
            saved, self.load_error = Preferences(), str(error)
        super().__init__(saved)
        self._saved = saved

    def change(self, **values: object) -> None:
        self.apply(lambda preferences: preferences.changed(**values))

    def save(self, notify: Callable[[str], None]) -> None:
        if self._saved != self.history.present:
            self._saved = self.history.present
            try:
                files.make_folder(folders.home())
                FORMAT.save(self._saved, folders.settings())
            except InputError as error:
                notify(f"The settings will be forgotten. {error}")
