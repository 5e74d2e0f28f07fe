"""Finding, unpacking and copying mods, which come as folders or zips."""

import hashlib
import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from oe.core import files, folders
from oe.core.errors import InputError

MANIFEST = "mod.toml"
MOST_BYTES, MOST_FILES = 300_000_000, 5000  # packed or unpacked
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, IndexError)
CLUTTER = ("__MACOSX", ".git", ".DS_Store")


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def folder_of(path: Path) -> Path:
    """The folder that holds a mod's manifest. A zip is unpacked into the cache. The mod may lie two folders down."""
    folder = _unpacked(path) if is_zip(path) else path.parent if path.name.lower() == MANIFEST else path
    try:
        inner = [entry for entry in folder.iterdir() if entry.name not in CLUTTER]
    except OSError as error:
        reason = (error.strerror or "").lower()
        raise InputError(f"{path}: this is neither a mod's folder nor a zip: {reason}.") from None
    if manifest_in(folder).exists():
        return folder
    inner = [entry for entry in inner if entry.is_dir() and not entry.is_symlink()]
    inner = [own for entry in inner for own in (entry, *entry.glob("*/")) if not own.is_symlink()]
    found = [own for own in sorted(inner) if manifest_in(own).exists()]
    found = [own for own in found if own.parent not in found]
    if len(found) > 1:
        names = ", ".join(own.relative_to(folder).as_posix() for own in found[:5])
        raise InputError(f"{path}: it holds several mods: {names}. Unpack it, and take each by itself.")
    if not found:
        raise InputError(f"{path}: it has no {MANIFEST}.")
    return found[0]


def manifest_in(folder: Path) -> Path:
    return next((path for path in folder.glob("*") if path.name.lower() == MANIFEST), folder / MANIFEST)


def contents(folder: Path) -> Iterator[Path]:
    """The paths of a mod's files, relative to its folder. Symbolic links are not followed."""
    waiting, count = [folder], 0
    while waiting:
        for path in sorted(waiting.pop().glob("*")):
            if (count := count + 1) > MOST_FILES:
                raise InputError(f"{folder}: a mod has at most {MOST_FILES:,} files.")
            if path.name in CLUTTER or path.is_symlink():
                continue
            if path.is_dir():
                waiting.append(path)
            elif path.is_file():
                yield path.relative_to(folder)


def copy_mod(source: Path, target: Path) -> None:
    """Copy a mod atomically: afterwards `target` is either the whole new mod, or as it was."""
    scratch = files.new_draft(files.make_folder(target.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        for name in contents(source):
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, new / name)
        if target.exists():
            target.rename(old)
        try:
            new.rename(target)
        except OSError:
            old.rename(target)
            raise
    except OSError as error:
        raise InputError(f"{target}: cannot be written: {(error.strerror or '').lower()}.") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _unpacked(path: Path) -> Path:
    packed = files.read_bytes(path, MOST_BYTES)
    target = folders.cache() / "mods" / hashlib.sha256(packed).hexdigest()[:16]
    if target.is_dir():
        return target
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive, tempfile.TemporaryDirectory() as scratch:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
                raise InputError(f"unpacked, it is over the limit of {MOST_BYTES // 10**6} MB or {MOST_FILES:,} files.")
            for member in members:
                file = files.inside(Path(scratch), _name_of(member))
                file.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as stream, file.open("wb") as out:
                    shutil.copyfileobj(stream, out)
            if not any(contents(Path(scratch))):
                raise InputError("the zip is empty.")
            copy_mod(Path(scratch), target)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ZIP_ERRORS:
        raise InputError(f"{path}: the zip is damaged, locked, or cut short.") from None
    return target


def _name_of(member: zipfile.ZipInfo) -> str:
    """A zip member's name, read as UTF-8 where possible, since many zips use that without saying so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
