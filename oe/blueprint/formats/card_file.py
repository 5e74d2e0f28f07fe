"""A card is a PNG picture with a creature's file inside it, as a compressed text chunk."""

import zlib

from oe.core import files, images
from oe.core.errors import InputError

MOST_BYTES = images.MOST_BYTES
LEAD = b"iTXt" + b"oe-creature\0" + b"\1\0\0\0"  # The chunk's type and keyword; deflated, and in no language.
END = 12  # The length of a PNG's last chunk.


def with_text(png: bytes, text: str) -> bytes:
    chunk = LEAD + zlib.compress(text.encode(), 9)
    return png[:-END] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + png[-END:]


def text_in(png: bytes) -> str:
    """The text of the creature file in a card. The picture itself is never decoded."""
    at = len(images.SIGNATURE)
    while png[at + 4 : at + 8] != b"IEND":
        start, at = at + 4, at + int.from_bytes(png[at : at + 4]) + 12
        if at > len(png):
            raise InputError("the picture is cut short.")
        if png.startswith(LEAD, start):
            return _inflated(png[start + len(LEAD) : at - 4])
    raise InputError(
        "this picture has no creature in it. Paint programs and chat apps drop it: ask for the card as a file."
    )


def _inflated(packed: bytes) -> str:
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(packed, files.MAX_TEXT_BYTES).decode()
    except (zlib.error, UnicodeDecodeError):
        text = ""
    if not (text and stream.eof):
        raise InputError(f"the creature in this card is damaged, or over {files.MAX_TEXT_BYTES // 10**6} MB.")
    return text
