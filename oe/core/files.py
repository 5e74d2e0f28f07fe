"""Reading text as people save it, and writing without ever leaving half a file."""

import codecs
import os
import re
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from oe.core.errors import InputError

MAX_TEXT_BYTES = 8_000_000
MAX_STEM_BYTES = 120
_MARKS = (  # UTF-32 first: its little-endian mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: this is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def decoded(raw: bytes) -> str:
    return raw.decode(_encoding(raw))


def _encoding(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    # Our formats begin with an ASCII character, so a zero byte gives unmarked UTF-16 away.
    if raw[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if raw[:1] == b"\0" else "utf-8-sig"


def write_atomically(path: Path, content: bytes) -> None:
    """Afterwards `path` holds either all of `content` or exactly what it held before."""
    target = Path(os.path.realpath(path))  # Write through a link rather than over it.
    draft = target.parent / f".{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: this is not a file.")
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"{path}: cannot be written: {_cause(error)}.") from None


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
