"""A line's bodies from first to last, as one picture."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from game.lineage.designs import card_of
from game.lineage.line_file import Line
from game.lineage.milestones import MILESTONES
from oe.core.quantities import format_quantity
from oe.render import fonts, palette

PORTRAIT = (320, 240)
IN_A_ROW, MARGIN, HEADING, CAPTION, LINE_HEIGHT = 8, 16, 64, 96, 20  # bodies, and then pixels


def captions(line: Line, index: int, imperial: bool = False) -> list[str]:
    """A generation's number, its mass, and the milestones that it reached."""
    generation = line.generations[index]
    figures = format_quantity(card_of(generation.body).body.mass_kg, "kg", imperial)
    figures += f", {generation.spent} points" * bool(index)
    return [f"Generation {index + 1}", figures, *(MILESTONES[each][0] for each in line.milestones_of(index))]


def history_picture(line: Line, portraits: Sequence[Image.Image], imperial: bool = False) -> Image.Image:
    """`portraits` has one of PORTRAIT's size for each generation. A long line goes on in further rows."""
    columns, rows = min(len(portraits), IN_A_ROW), -(-len(portraits) // IN_A_ROW)
    width, height = PORTRAIT[0] + MARGIN, PORTRAIT[1] + CAPTION
    picture = Image.new("RGB", (MARGIN + columns * width, HEADING + rows * height), _ink(palette.PANEL))
    draw, title = ImageDraw.Draw(picture), f"The line of {line.body.name}"
    draw.text((MARGIN, MARGIN), title, _ink(palette.ACCENT), fonts.picture_font(26, "Bold", title))
    for index, portrait in enumerate(portraits):
        x, y = MARGIN + index % IN_A_ROW * width, HEADING + index // IN_A_ROW * height
        picture.paste(portrait, (x, y))
        name, figures, *reached = captions(line, index, imperial)
        rows_of_text = (name, figures, ", ".join(reached[:2]), ", ".join(reached[2:]))
        for k, text in enumerate(rows_of_text):
            tint = _ink((palette.TEXT, palette.QUIET, palette.ACCENT)[min(k, 2)])
            font = fonts.picture_font(15, "Regular" if k else "Bold", text)
            draw.text((x, y + PORTRAIT[1] + 6 + k * LINE_HEIGHT), text, tint, font)
    return picture


def _ink(tint: palette.Tint) -> tuple[int, ...]:
    return tuple(round(255 * share) for share in tint)
