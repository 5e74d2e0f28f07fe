"""New, Open and Save, with the questions that stop work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from oe.blueprint.blueprint import Blueprint
from oe.core import files, folders
from oe.core.errors import InputError
from oe.editor.files.browser import Browser
from oe.editor.files.document import Document
from oe.editor.files.library import Library
from oe.editor.files.recovery import Autosave, discard
from oe.editor.widgets.thumbnails import Thumbnails
from oe.mods.catalogue import Catalogue
from oe.ui.dialogs import Answer, Dialogs, Question
from oe.ui.widgets import Ui

Then = Callable[[], object]


class FileActions:
    def __init__(self, ui: Ui, document: Document, dialogs: Dialogs) -> None:
        self.ui, self.document, self.dialogs = ui, document, dialogs
        self._pictures = Path.home()  # The folder that the last one was in.

    def start(self, make: Callable[[], Blueprint]) -> None:
        self.confirm_discard(lambda: self.document.start(make()))

    def open(self, path: Path) -> None:
        self.confirm_discard(lambda: self.attempt("It could not be opened", lambda: self.document.open(path)))

    def browse(self) -> None:
        def chosen(browser: Browser, path: Path) -> None:
            browser.finished = True
            self.open(path)

        self.dialogs.show(Browser("Open", self.document.suggested_path.parent, "", chosen))

    def show_library(self, catalogue: Catalogue, thumbnails: Thumbnails) -> None:
        self.dialogs.show(Library(catalogue, thumbnails, self.open))

    def save(self, then: Then = lambda: None) -> None:
        if self.document.path is None:
            self.save_as(then)
        elif self._write(self.document.path):
            then()

    def save_as(self, then: Then = lambda: None) -> None:
        def write(browser: Browser, path: Path) -> None:
            browser.finished = self._write(path)
            if browser.finished:
                then()

        def chosen(browser: Browser, path: Path) -> None:
            go = partial(write, browser, path)
            go() if path == self.document.path else self._unless_taken(path, go)

        path = self.document.suggested_path
        self.dialogs.show(Browser("Save", path.parent, path.name, chosen))

    def import_picture(self, read: Callable[[Path], object]) -> None:
        self.pick_to_open(".png", self._pictures, self._remembering(read))

    def export_picture(
        self, what: str, write: Callable[[Path], object], extension: str = ".png", name: str = ""
    ) -> None:
        """The file is named after `what` it shows, and the creature's `name`: by default, the one being edited."""
        name = f"{name or self.document.bench.blueprint.name} {what}".strip()
        self.pick_to_save(extension, self._pictures, name, self._remembering(write))

    def pick_to_open(self, extension: str, folder: Path, read: Callable[[Path], object]) -> None:
        """Ask for a file and `read` it. If that fails, the error is shown and the player can pick again."""

        def chosen(browser: Browser, path: Path) -> None:
            browser.finished = self.attempt("It could not be opened", partial(read, path))

        self.dialogs.show(Browser("Open", folder, "", chosen, extension))

    def pick_to_save(self, extension: str, folder: Path, name: str, write: Callable[[Path], object]) -> None:
        def written(path: Path) -> None:
            if path.parent.parent == folders.home():
                files.make_folder(path.parent)
            write(path)

        def go(browser: Browser, path: Path) -> None:
            browser.finished = self.attempt("It could not be saved", partial(written, path))

        def chosen(browser: Browser, path: Path) -> None:
            self._unless_taken(path, partial(go, browser, path))

        self.dialogs.show(Browser("Save", folder, files.file_stem(name) + extension, chosen, extension))

    def _remembering(self, use: Callable[[Path], object]) -> Callable[[Path], None]:
        def used(path: Path) -> None:
            use(path)
            self._pictures = path.parent

        return used

    def confirm_discard(self, then: Then) -> None:
        """Call `then`, asking first if there are unsaved changes."""
        if not self.document.unsaved:
            then()
            return
        text = f"{self.document.bench.blueprint.name} has changes that are not saved."
        answers = Answer("Save first", lambda: self.save(then)), Answer("Discard", then), Answer("Cancel")
        self.dialogs.show(Question("Save your changes?", text, *answers))

    def offer_recovery(self) -> None:
        for autosave in reversed(self.document.recovery.abandoned()):
            text = f"OE closed while {autosave.blueprint.name} had unsaved changes. They were kept."
            recover = Answer("Recover", partial(self._recover, autosave))
            drop = Answer("Discard", partial(discard, autosave.file))
            self.dialogs.show(Question("Recover your work?", text, recover, Answer("Later"), drop))

    def _unless_taken(self, path: Path, write: Then) -> None:
        if path.exists():
            answers = Answer("Go back"), Answer("Replace", write)
            self.dialogs.show(Question("Replace the file?", f"{path.name} already exists.", *answers))
        else:
            write()

    def _recover(self, autosave: Autosave) -> None:
        self.confirm_discard(lambda: self.attempt("It could not be kept", lambda: self.document.recover(autosave)))

    def _write(self, path: Path) -> bool:
        saved = self.attempt("It could not be saved", lambda: self.document.save(path))
        if saved:
            self.ui.notify(f"Saved {path.name}", good_news=True)
        return saved

    def attempt(self, title: str, action: Then) -> bool:
        try:
            action()
        except InputError as error:
            self.dialogs.show(Question(title, str(error)))
            return False
        return True
