"""Reloads the mods when their files change, and installs and switches them for the editor."""

from contextlib import suppress
from pathlib import Path

from oe.blueprint.edits import group_edits
from oe.core import folders
from oe.core.errors import InputError
from oe.editor.model.commands import clippings_of
from oe.editor.model.workbench import Workbench
from oe.mods import authoring, packages
from oe.mods import catalogue as mods

POLL_SECONDS = 1.0  # seconds


class ModWatcher:
    """Its methods raise InputError, and then nothing has changed."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._since = bench, 0.0
        self._loaded = self._seen = _file_stamps()

    def tick(self, seconds: float) -> None:
        """Reload once the files have stopped changing, so that none is read while it is being written."""
        self._since += seconds
        if self._since >= POLL_SECONDS and not self._bench.history.drafting:
            self._since, before, self._seen = 0.0, self._seen, _file_stamps()
            if self._loaded != self._seen == before:
                self.reload()

    def reload(self) -> None:
        """Reload the mods, and update the creature's modded parts as one undo step."""
        self._loaded = self._seen = _file_stamps()
        before, catalogue = mods.load_catalogue().mods.values(), mods.reload_catalogue()
        self._bench.clear_caches()
        self._bench.apply(lambda blueprint: authoring.refreshed(blueprint, catalogue))
        for mod in (mod for mod in catalogue.mods.values() if mod.error and mod not in before):
            self._bench.notify(mod.error)

    def switch(self, mod: str, on: bool) -> None:
        mods.switch(mod, on)
        self.reload()

    def install(self, path: Path) -> None:
        authoring.install(path)
        self.reload()

    def wrap(self, mesh: Path) -> None:
        """Make a new mod from a mesh file, in the mods folder."""
        taken, stem = {mod.id for mod in mods.load_catalogue().mods.values()}, authoring.id_from(mesh.stem)
        names = (stem + f"-{k}" * (k > 1) for k in range(1, 10_000))
        paths = (folders.mods() / name for name in names if name not in taken)
        authoring.new_mod(next(path for path in paths if not path.exists()), mesh)
        self.reload()

    def save_selection(self, name: str) -> str:
        """Save the selection as a part in the player's own mod. Returns the name of its tab."""
        if len(group_edits.roots(self._bench.blueprint, self._bench.chosen)) != 1:
            raise InputError("Select one part or limb. It is saved with all that is on it.")
        item = authoring.save_as_part(clippings_of(self._bench)[0], name)
        self.switch(authoring.OWN_MOD, True)
        return mods.load_catalogue().items[item].tab


def _file_stamps() -> dict[Path, tuple[int, int]]:
    stamps = {}
    for mod in folders.mods().glob("*"):
        with suppress(OSError, InputError):
            for path in [mod / name for name in packages.contents(mod)] if mod.is_dir() else [mod]:
                stamps[path] = path.stat().st_mtime_ns, path.stat().st_size
    return stamps
