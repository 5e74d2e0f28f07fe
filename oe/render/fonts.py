"""OE's own font, and the system's fonts for the Chinese, Japanese and Korean that it lacks."""

import sys
from functools import cache
from pathlib import Path

import imgui_bundle
from PIL import ImageFont

SHIPPED = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
ICONS = SHIPPED / "Font_Awesome_6_Free-Solid-900.otf"
# File names, which Pillow looks for in the system's font folders. An earlier font wins where two have a character.
WINDOWS_FONTS = ("msyh.ttc", "YuGothR.ttc", "msjh.ttc", "malgun.ttf", "simsun.ttc", "msgothic.ttc")
MACOS_FONTS = ("Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc", "Arial Unicode.ttf")
LINUX_FONTS = (
    "NotoSansCJK-Regular.ttc",
    "NotoSansCJK-VF.ttc",
    "SourceHanSans-Regular.ttc",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "DroidSansFallbackFull.ttf",
    "NanumGothic.ttf",
)
NO_CHARACTER = "\uffff"  # No font has it, so it gives a font's placeholder.


def roboto(weight: str = "Regular") -> Path:
    return SHIPPED / "Roboto" / f"Roboto-{weight}.ttf"


@cache
def system_fonts() -> tuple[Path, ...]:
    """The fonts for Chinese, Japanese and Korean that this computer has, and that can be read."""
    found = []
    for name in {"win32": WINDOWS_FONTS, "darwin": MACOS_FONTS}.get(sys.platform, LINUX_FONTS):
        try:
            found.append(Path(str(ImageFont.truetype(name).path)))
        except OSError:
            continue
    return tuple(found)


def picture_font(size: float, weight: str = "Regular", text: str = "") -> ImageFont.FreeTypeFont:
    """The font for text on a picture: the first that lacks the fewest of the characters in `text`."""
    paths = [roboto(weight), *(() if text.isascii() else system_fonts())]
    return min((ImageFont.truetype(path, size) for path in paths), key=lambda font: _lacking(font, text))


def line_height(path: Path) -> float:
    """A font's ascent and descent, in ems."""
    return sum(ImageFont.truetype(path, 1000).getmetrics()) / 1000


def _lacking(font: ImageFont.FreeTypeFont, text: str) -> int:
    placeholder = bytes(font.getmask(NO_CHARACTER))
    return sum(bytes(font.getmask(character)) == placeholder for character in set(text) if not character.isspace())
