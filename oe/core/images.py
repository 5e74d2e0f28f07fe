"""Pictures that players bring: checked before they are unpacked, and stored small inside a creature."""

import io
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageOps

from oe.core import files
from oe.core.errors import InputError

MOST_BYTES, MOST_PIXELS = 40_000_000, 8192 * 8192  # of a file that is brought
STORED_SIDE, MOST_STORED = 512, 400_000  # pixels and bytes
SIGNATURE = b"\x89PNG\r\n\x1a\n"


def read_png(path: Path) -> bytes:
    """As it is stored: a square RGBA picture, with fewer colours if that is needed to keep it small."""
    try:
        picture = _unpacked(files.read_bytes(path, MOST_BYTES), MOST_PIXELS)
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None
    picture = picture.resize((STORED_SIDE, STORED_SIDE), Image.Resampling.LANCZOS, reducing_gap=2)
    stored = encoded(picture)
    return stored if len(stored) <= MOST_STORED else encoded(picture.quantize(256))


def encoded(picture: Image.Image) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()


def animated(frames: Sequence[Image.Image], ends: Sequence[float], kind: str, quality: int = 80) -> bytes:
    """A looping GIF or WebP, from when each frame ends. GIF counts in hundredths of a second, so lengths vary."""
    ticks, stream = [0, *(10 * round(100 * end) for end in ends)], io.BytesIO()
    durations = [after - before for before, after in pairwise(ticks)]
    later = {"append_images": frames[1:], "duration": durations}
    frames[0].save(stream, kind.upper(), save_all=True, loop=0, quality=quality, **later)
    return stream.getvalue()


@lru_cache(maxsize=16)
def check_stored(content: bytes) -> None:
    """Raises ValueError."""
    unpack_stored(content)


def unpack_stored(content: bytes) -> Image.Image:
    return _unpacked(content, STORED_SIDE**2)


def _unpacked(content: bytes, most_pixels: int) -> Image.Image:
    if not content.startswith(SIGNATURE):
        raise ValueError("the picture is empty" if not content else "this is not a PNG picture, whatever its name")
    width, height = (int.from_bytes(content[k : k + 4]) for k in (16, 20))
    if content[12:16] == b"IHDR" and width * height > most_pixels:
        side = round(most_pixels**0.5)
        raise ValueError(f"the picture is {width} by {height} pixels, and the limit is the area of {side} by {side}")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=["PNG"]) as picture:
            picture.load()
            upright = ImageOps.exif_transpose(picture)
            eight_bit = upright.point(lambda level: level / 257) if upright.mode.startswith("I") else upright
            return eight_bit.convert("RGBA")
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = "cut short" if "trunc" in str(error).lower() else "damaged"
        raise ValueError(f"the PNG picture is {cause}") from None
