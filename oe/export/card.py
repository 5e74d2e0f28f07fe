"""A portrait card: a PNG with the creature's file embedded in it."""

from collections.abc import Callable

from panda3d.core import GraphicsOutput
from PIL import Image, ImageDraw, ImageFont

from oe.analysis.card import report_card
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import card_file, creature_file
from oe.core.quantities import format_quantity
from oe.export.glb_materials import mesh_as_glb
from oe.mesh.models import model_of
from oe.render import fonts, palette
from oe.render.portraits import PortraitRenderer

WIDTH, HEIGHT, PICTURE_HEIGHT, MARGIN = 840, 960, 730, 24
FINE = 2  # Text and lines are drawn this much larger and then reduced, to smooth them.


def carried_meshes(blueprint: Blueprint, warn: Callable[[str], None]) -> dict[str, bytes]:
    """The mods' meshes that any of its castes wears, as glTF by their digests. The smallest go first while they fit."""
    parts = (part for body in castes.castes_of(blueprint) for part in body.parts)
    worn = {
        p.origin.mesh.digest: (p.origin.item, model)
        for p in parts
        if p.origin and p.origin.mesh and (model := model_of(p))
    }
    packed, room = {digest: mesh_as_glb(model) for digest, (_, model) in worn.items()}, card_file.MOST_MESH_BYTES
    for digest in sorted(packed, key=lambda digest: len(packed[digest])):
        if (room := room - len(packed[digest])) < 0:
            limit = f"a card carries at most {card_file.MOST_MESH_BYTES // 10**6} MB of meshes"
            warn(f"The mesh of '{worn[digest][0]}' is left out, since {limit}. Whoever opens it will need that mod.")
            del packed[digest]
    return packed


def make_card(
    host: GraphicsOutput, blueprint: Blueprint, meshes: dict[str, bytes], feat: str = "", record: str = ""
) -> bytes:
    """`feat` is written under its figures, and `record` is carried with it."""
    tints = (palette.PANEL, palette.TEXT, palette.QUIET, palette.ACCENT)
    ink, text, quiet, accent = ((round(255 * r), round(255 * g), round(255 * b)) for r, g, b in tints)
    renderer, edge = PortraitRenderer(host), FINE * MARGIN
    portrait = renderer.portrait(blueprint, (WIDTH - 2 * MARGIN, PICTURE_HEIGHT))
    renderer.close()
    card = Image.new("RGB", (FINE * WIDTH, FINE * HEIGHT), ink)
    draw, top, right = ImageDraw.Draw(card), FINE * (PICTURE_HEIGHT + MARGIN), FINE * WIDTH - 2 * edge
    draw.rounded_rectangle((edge / 2, edge / 2, card.width - edge / 2, card.height - edge / 2), edge, None, accent, 3)
    name = blueprint.name
    room = (right - 4 * edge) / max(_font(48, "Bold", name).getlength(name), 1)
    draw.text((2 * edge, top + FINE * 52), name, text, _font(48 * min(room, 1), "Bold", name), "lm")
    draw.text((right, top + FINE * 52), "OE", accent, _font(30, "Bold"), "rm")
    for k, (label, value) in enumerate(_figures(blueprint).items()):
        x = 2 * edge + k * FINE * 160
        draw.text((x, top + FINE * 104), label.upper(), quiet, _font(15))
        draw.text((x, top + FINE * 126), value, text, _font(25))
    draw.text((2 * edge, top + FINE * 166), feat, accent, _font(19, "Bold", feat))
    card = card.reduce(FINE)
    card.paste(portrait, (MARGIN, MARGIN))
    written = creature_file.to_text(castes.with_active(blueprint))
    return card_file.packed(card, card_file.Contents(written, meshes, record))


def _figures(blueprint: Blueprint) -> dict[str, str]:
    body = report_card(blueprint).body
    ways = [way for way in ("walk", "crawl", "swim", "fly") if getattr(body.can, way)]
    return {
        "Length": format_quantity(body.length_m, "m"),
        "Height": format_quantity(body.height_m, "m"),
        "Mass": format_quantity(body.mass_kg, "kg"),
    } | ({"Can": ", ".join(ways)} if ways and not blueprint.is_rooted else {})


def _font(size: float, weight: str = "Regular", text: str = "") -> ImageFont.FreeTypeFont:
    return fonts.picture_font(FINE * size, weight, text)
