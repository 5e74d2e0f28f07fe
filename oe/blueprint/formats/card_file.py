"""A card is a PNG picture with a creature's file inside it, as compressed text, and the mods' meshes that it wears."""

import io
import warnings
from typing import NamedTuple

from PIL import Image, PngImagePlugin

from oe.core import files, images
from oe.core.errors import InputError

MOST_BYTES = images.MOST_BYTES
KEYWORD, MESH_CHUNK = "oe-creature", b"meSh"

# Pillow's own limit is 1 MB, which a painted creature can pass.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, files.MAX_TEXT_BYTES)


class Contents(NamedTuple):
    text: str
    meshes: tuple[bytes, ...] = ()  # as `oe.mods.carried` packs them


def packed(picture: Image.Image, contents: Contents) -> bytes:
    chunks, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    chunks.add_itxt(KEYWORD, contents.text, zip=True)
    for mesh in contents.meshes:
        chunks.add(MESH_CHUNK, mesh)
    picture.save(stream, "PNG", pnginfo=chunks)
    return stream.getvalue()


def unpacked(png: bytes) -> Contents:
    try:
        with warnings.catch_warnings(action="ignore"), PngImagePlugin.PngImageFile(io.BytesIO(png)) as picture:
            if picture.width * picture.height > images.MOST_PIXELS:
                raise InputError(f"the picture is {picture.width} by {picture.height} pixels, so it is not a card.")
            text, chunks = picture.text.get(KEYWORD), picture.private_chunks
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError):
        limit = files.MAX_TEXT_BYTES // 10**6
        raise InputError(f"the picture is cut short or damaged, or the creature in it is over {limit} MB.") from None
    if text is None:
        raise InputError(
            "this picture has no creature in it. Paint programs and chat apps drop it: ask for the card as a file."
        )
    return Contents(str(text), tuple(chunk[1] for chunk in chunks if chunk[0] == MESH_CHUNK))
