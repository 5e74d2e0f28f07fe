"""Reading text as people save it, and writing without ever leaving half a file."""

import json
import os
import re
import secrets
import shutil
import stat
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from oe.core.errors import InputError

MAX_TEXT_BYTES = 8_000_000
MAX_STEM_BYTES = 120
DRAFTS = f".{'[0-9a-f]' * 12}.tmp"  # The names under which files are written, before they are moved into place.
DRAFT_LIFE = 60.0  # seconds, after which an untouched draft is taken to be left from a save that was killed
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{path}: this is not a file.")
        with path.open("rb") as stream:
            raw = stream.read(min(most, path.stat().st_size) + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {_cause(error)}.") from None
    if len(raw) > most:
        raise InputError(f"{path}: the file is over the limit of {most // 1_000_000} MB.")
    return raw


def read_text(path: Path) -> str:
    raw = read_bytes(path, MAX_TEXT_BYTES)
    try:
        return decoded(raw)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def decoded(raw: bytes) -> str:
    """The text of a file, or of an archive's member, in UTF-8, UTF-16 or UTF-32."""
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: this is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Afterwards `path` holds either all of `content` or exactly what it held before."""
    with _draft_for(path) as (draft, target):
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: Path) -> None:
    """Raise the InputError that `write_atomically` would, and change nothing."""
    with _draft_for(path) as (draft, _):
        draft.touch()


@contextmanager
def _draft_for(path: Path) -> Iterator[tuple[Path, Path]]:
    """A draft's path, and the file that it is for. That is the one at the end of any link."""
    target = Path(os.path.realpath(path))
    draft = new_draft(target.parent)
    try:
        if os.path.lexists(target) and not target.is_file():
            raise InputError(f"{path}: cannot be written: this is not a file.")
        with suppress(FileNotFoundError):
            target.stat()  # Refuses a name that is too long.
        yield draft, target
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def new_draft(folder: Path) -> Path:
    """A name for a file or folder that is being written. Those that killed saves have left there are removed."""
    with suppress(OSError, ValueError):
        for old in folder.glob(DRAFTS):
            if time.time() - old.stat().st_mtime > DRAFT_LIFE:
                shutil.rmtree(old) if old.is_dir() else old.unlink()
    return folder / f".{secrets.token_hex(6)}.tmp"


def write_to_cache(path: Path, content: bytes, most: int) -> None:
    """Write a file, and keep only the `most` newest of its kind. Failing only costs time, so it is ignored."""
    with suppress(InputError, OSError):
        others = make_folder(path.parent).glob(f"*{path.suffix}")
        for old in sorted(others, key=lambda found: -found.stat().st_mtime)[most - 1 :]:
            old.unlink()
        write_atomically(path, content)


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: the folder cannot be made: {_cause(error)}.") from None
    return path


def file_stem(name: str) -> str:
    """A name, in any script, made safe as a file name on every system."""
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", name).encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    stem = stem.strip(" .") or "creature"
    return f"_{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def inside(folder: Path, name: str, within: Path | None = None) -> Path:
    """The file that `name` leads to from `folder`. It may not leave `within`, which is by default that folder."""
    if re.match(r"[A-Za-z][\w+.-]+:|//", name):
        raise InputError(f"'{name[:80]}' is an address, and a mod can use only its own files. Copy that into the mod.")
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        kept_in = not re.match(r"[A-Za-z]:|[/\\]", name) and path.is_relative_to((within or folder).resolve())
    except (OSError, ValueError, RuntimeError):
        raise InputError(f"{name[:80]!r} is not a name that a file can have.") from None
    if not kept_in:
        raise InputError(f"'{name[:80]}' leads outside the mod. Copy that file into the mod.")
    return path


def found_inside(folder: Path, name: str, within: Path | None = None) -> Path:
    """As `inside`, but upper and lower case are alike, as they are on Windows and macOS."""
    path = inside(folder, name, within)
    return path if os.path.lexists(path) else inside(folder, as_cased(folder, name), within)


def as_cased(folder: Path, name: str) -> str:
    """A relative path, with the case and accents that its files really have, as far as they exist."""

    def plain(word: str) -> str:
        return unicodedata.normalize("NFC", word).casefold()

    words: list[str] = []
    for word in name.replace("\\", "/").split("/"):
        others = []
        with suppress(OSError):
            others = sorted(entry.name for entry in folder.joinpath(*words).iterdir())
        words.append(word if word in others else next((other for other in others if plain(other) == plain(word)), word))
    return "/".join(words)
