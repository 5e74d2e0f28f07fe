"""A card is a PNG picture with a creature's file inside it, as compressed text, and the mods' meshes that it wears."""

import io
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image, PngImagePlugin

from oe.core import files, folders, images
from oe.core.errors import InputError

MOST_BYTES, MOST_MESH_BYTES = images.MOST_BYTES, 20_000_000
KEYWORD, RECORD_KEYWORD, MESH_CHUNK = "oe-creature", "oe-record", b"meSh"

# Pillow's own limit is 1 MB, which a painted creature can pass.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, files.MAX_TEXT_BYTES)


class Contents(NamedTuple):
    text: str
    meshes: dict[str, bytes]  # Each is a .glb, by the digest that the creature's parts name it by.
    record: str = ""  # The text of a `.record` file, if it carries a try at a challenge.


def packed(picture: Image.Image, contents: Contents) -> bytes:
    chunks, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    chunks.add_itxt(KEYWORD, contents.text, zip=True)
    if contents.record:
        chunks.add_itxt(RECORD_KEYWORD, contents.record, zip=True)
    for digest, mesh in contents.meshes.items():
        chunks.add(MESH_CHUNK, f"{digest}\0".encode() + mesh)
    picture.save(stream, "PNG", pnginfo=chunks)
    return stream.getvalue()


def unpacked(png: bytes) -> Contents:
    try:
        with warnings.catch_warnings(action="ignore"), PngImagePlugin.PngImageFile(io.BytesIO(png)) as picture:
            if picture.width * picture.height > images.MOST_PIXELS:
                raise InputError(f"the picture is {picture.width} by {picture.height} pixels, so it is not a card.")
            text, chunks = picture.text.get(KEYWORD), picture.private_chunks
            record = picture.text.get(RECORD_KEYWORD, "")
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError):
        limit = files.MAX_TEXT_BYTES // 10**6
        raise InputError(f"the picture is cut short or damaged, or the creature in it is over {limit} MB.") from None
    if text is None:
        raise InputError(
            "this picture has no creature in it. Paint programs and chat apps drop it: ask for the card as a file."
        )
    named = (chunk[1].partition(b"\0") for chunk in chunks if chunk[0] == MESH_CHUNK)
    return Contents(str(text), {digest.decode("latin-1"): mesh for digest, _, mesh in named}, str(record))


def mesh_path(digest: str) -> Path | None:
    """Where a mesh that came on a card is kept. A digest that OE would not have made has no place."""
    return folders.card_meshes() / f"{digest}.glb" if re.fullmatch("[0-9a-f]{12}", digest) else None


def keep_meshes(meshes: dict[str, bytes]) -> None:
    """Keep a card's meshes, so that its creature still has them once it is saved as a plain file."""
    for digest, mesh in meshes.items():
        with suppress(InputError, OSError):  # It then has placeholders, and its report card says so.
            if (path := mesh_path(digest)) and not path.exists():
                files.write_atomically(files.make_folder(path.parent) / path.name, mesh)
