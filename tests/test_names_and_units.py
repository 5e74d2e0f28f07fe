"""Names in Chinese, Japanese and Korean, and warnings in the player's units."""

import io

import numpy as np
import pytest
from PIL import Image

from oe.blueprint import edits
from oe.export.card import make_card
from oe.render import fonts
from oe.ui.widgets import Ui
from scenarios.bodies import CATALOGUE

# In a font that lacks them, the two of a pair are the same row of placeholders.
PAIRS = [("恐龙", "飞鸟"), ("ねこ", "イヌ"), ("공룡", "나비")]
needs_fonts = pytest.mark.skipif(not fonts.system_fonts(), reason="needs a Chinese, Japanese and Korean font")


def name_boxes(player, names):
    for name in names:
        player.enter("name", name)
        player.app.input.leave()
        x, y, width, height = map(int, player.app.ui.controls["name"])
        yield np.asarray(player.screenshot())[y : y + height, x : x + width]


@needs_fonts
def test_the_panels_draw_these_names(start_app):
    player = start_app()
    for pair in PAIRS:
        assert not np.array_equal(*name_boxes(player, pair))


def test_with_no_such_font_the_name_is_kept_and_shows_as_placeholders(start_app, monkeypatch):
    monkeypatch.setattr(fonts, "system_fonts", tuple)
    player = start_app()
    assert np.array_equal(*name_boxes(player, PAIRS[0]))
    assert player.bench.blueprint.name == PAIRS[0][1]


@needs_fonts
def test_a_card_draws_them(host):
    cards = (make_card(host, edits.rename(edits.new_creature(), name), {}) for name in PAIRS[2])
    assert not np.array_equal(*(np.asarray(Image.open(io.BytesIO(card)))[760:] for card in cards))
    assert fonts.picture_font(20, "Bold", "Дракон é").getname() == ("Roboto", "Bold")


def test_warnings_and_refusals_follow_the_chosen_units(start_app, monkeypatch):
    player, drawn, draw = start_app(edits.scale(CATALOGUE.creature("bird"), 12), size=(640, 360)), [], Ui.text
    monkeypatch.setattr(
        Ui, "text", lambda ui, text, *rest, **named: (drawn.append(text), draw(ui, text, *rest, **named))
    )
    player.app.preferences.change(units="imperial")
    player.wait(2)
    player.click("Size")
    player.enter("board length", "1000")
    assert player.app.ui.notice.startswith("Its length can be from 0.")
    assert any("wing loading" in text and text.count("lb/ft²") == 2 for text in drawn)
    assert [text for text in drawn if "kg/m²" in text or text.endswith((" kg", " m"))] == []
