"""The file of the creature being edited: its path, and whether there are unsaved changes."""

from pathlib import Path

from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.editor.files.recovery import Autosave, Recovery, discard
from oe.editor.model.workbench import Workbench

AUTOSAVE_SECONDS = 1.0


class Document:
    """Methods that touch the disk raise InputError, and then nothing has changed."""

    def __init__(self, bench: Workbench, path: Path | None) -> None:
        self.bench, self.path = bench, _editable(path)
        self.recovery = Recovery(folders.recovery())
        self._saved: Blueprint | None = self._whole
        self._since_autosave = AUTOSAVE_SECONDS

    @property
    def unsaved(self) -> bool:
        return self._whole != self._saved

    @property
    def _whole(self) -> Blueprint:
        """The whole species, in a form that does not depend on which caste is shown."""
        return castes.with_active(self.bench.history.present)

    @property
    def suggested_path(self) -> Path:
        folder = self.path.parent if self.path else folders.library()
        return folder / (files.file_stem(self.bench.blueprint.name) + creature_file.EXTENSION)

    def start(self, blueprint: Blueprint, path: Path | None = None, unsaved: bool = False) -> None:
        self.bench.open(blueprint)
        self.path, self._saved = _editable(path), None if unsaved else self._whole

    def open(self, path: Path) -> None:
        self.start(creature_file.load(path), path)

    def save(self, path: Path) -> None:
        if path.parent == folders.library():
            files.make_folder(path.parent)
        creature_file.save(self._whole, path)
        self.path, self._saved = path, self._whole
        self.recovery.clear()

    def recover(self, autosave: Autosave) -> None:
        self.start(autosave.blueprint, autosave.origin, unsaved=True)
        self.autosave()
        discard(autosave.file)

    def autosave_is_due(self, seconds: float) -> bool:
        """Call this once a frame, with the frame's length."""
        self._since_autosave += seconds
        return self._since_autosave >= AUTOSAVE_SECONDS

    def autosave(self, waits: bool = True) -> None:
        """Unless it `waits`, an autosave is left to the worker, if that is on."""
        self._since_autosave, worker = 0.0, self.bench.worker
        if not self.unsaved:
            self.recovery.clear()
        elif waits or not worker.on:
            self.recovery.keep(self.bench.history.present, self.path)
        else:
            self.recovery.keep_soon(self.bench.history.present, self.path, worker)


def _editable(path: Path | None) -> Path | None:
    """A starter, a mod's creature or a card opens as a copy, so that saving never overwrites it."""
    kept = folders.shipped("models"), folders.mods(), folders.cache()
    if path is None or path.suffix.lower() == ".png" or any(path.resolve().is_relative_to(f.resolve()) for f in kept):
        return None
    return path.absolute()
