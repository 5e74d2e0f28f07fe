"""Coverings in the running app, by mouse."""

import numpy as np
import pytest
from PIL import Image

from oe.blueprint.parts import Detail, Drape, Wrap
from oe.editor.model import builds
from oe.mesh.skin import make_skin
from oe.render.layers import Style
from scenarios.bodies import CATALOGUE, drop, of_kind
from scenarios.dressing import FOREARM, long_armed


def view_of(player):
    return np.asarray(player.screenshot().crop((280, 100, 980, 600))).astype(int)


def name_file(player, path):
    player.control("file name")
    player.type(str(path))
    player.press("enter")


def changed(a, b):
    return (np.abs(a - b).max(2) > 25).sum()


@pytest.mark.long
def test_every_brush_shows_undoes_and_never_remeshes(start_app, walker, monkeypatch):
    meshed = []
    monkeypatch.setattr(builds, "make_skin", lambda *arguments: meshed.append(arguments) or make_skin(*arguments))
    player = start_app(walker)
    player.wait_until(lambda: player.editor.bench.skin_mesher.is_fine)
    assert meshed
    meshed.clear()
    world, line = player.bench.world, [player.on_part(1, at, (1, 0, -0.1)) for at in (0.42, 0.62)]
    brushes = {"Paint": ("Paint", "Erase"), "Skin": ("Loosen", "Tighten", "Bare", "Cover", "Fur", "Comb", "Shave")}
    player.bench.brush.apply(lambda brush: brush.changed(size=0.08))
    for tab, names in brushes.items():
        player.click(f"{tab} tab")
        for name in names:
            player.click(name)
            before = view_of(player)
            player.drag(*line)
            player.move(f"{tab} tab")
            assert changed(before, view_of(player)) > 100, name
    assert (meshed, player.bench.world) == ([], world)
    for _ in range(9):
        player.bench.history.undo()
    assert player.bench.blueprint == walker


@pytest.mark.long
def test_coats_by_one_click_by_chance_by_layers_and_from_a_picture(start_app, walker, tmp_path):
    player = start_app(walker)
    bench = player.bench
    player.click("Paint tab")
    player.click("Surprise me")
    assert bench.blueprint.coat != walker.coat
    player.click("coat Zebra")
    assert bench.blueprint.coat == CATALOGUE.coats["Zebra"]
    for control in ("Add layer", "add velvet", "Lower layer", "Save PNG"):
        player.click(control)
    name_file(player, tmp_path / "velvet")
    assert [layer.pattern for layer in bench.blueprint.coat.layers] == ["base", "velvet", "stripes"]
    assert Image.open(tmp_path / "velvet.png").size == (512, 512)
    (tmp_path / "bad.png").write_bytes((tmp_path / "velvet.png").read_bytes()[:2000])
    player.click("Swap in a PNG")
    name_file(player, tmp_path / "bad.png")
    assert "cut short" in player.editor.dialogs.stack[-1].text
    player.click("OK")
    name_file(player, tmp_path / "velvet.png")
    assert bench.blueprint.coat.layers[1].pattern == "image"
    player.click("Remove layer")
    assert bench.blueprint.coat == CATALOGUE.coats["Zebra"]


@pytest.mark.long
def test_details_cloth_fur_moods_and_the_plated_view(start_app, walker):
    player = start_app(drop(walker, "head", at=1, offset=(0, 0, 0))[0])
    bench = player.bench
    player.click("Details tab")
    player.drag("base:antler", player.on_part(1, 0.4, (0.7, 0, 0.7)))
    player.click("Cloth tab")
    player.drag("base:mane", player.on_part(1, 0.8, (0.5, 0, 0.8)))
    player.click("Wrap")
    player.drag(player.on_part(3, 0.6), player.on_part(5, 0.7))
    assert [len(of_kind(bench.blueprint, kind)) for kind in (Detail, Drape, Wrap)] == [1, 1, 1]
    player.click("Skin tab")
    for controls in (("grows", "grows feathers"), ("mood", "mood tiredness"), ("View", "View > Plated")):
        before = view_of(player)
        for control in controls:
            player.click(control)
        assert changed(before, view_of(player)) > 30, controls
    assert bench.style == Style.PLATED


@pytest.mark.long
def test_fledging_offers_flaps_to_pick_from(start_app):
    player = start_app(long_armed(2.6))
    player.click("Skin tab")
    player.click("Fledge")
    player.click(player.on_part(FOREARM, 0.5))
    before = view_of(player)
    player.wait(3, 0.25)
    assert changed(before, view_of(player)) > 2000
    player.click("deep flap")
    assert (player.bench.blueprint.flap, player.bench.wing_preview) == ("deep", None)


@pytest.mark.long
def test_the_mouse_drags_a_creature_by_its_body_or_its_hair_and_the_file_menu_saves_sprites(
    start_app, strider, tmp_path
):
    player = start_app(strider)
    drive = player.test_drive()
    for by_hair in (False, True):
        drive.reset()
        player.wait(2)
        cloth, start = player.app.router.stage.cloths()[0][1], drive.mover.now["centre"].copy()
        pixel = drive.camera.project(cloth.points[cloth.grids[1][-2, 0]] if by_hair else start)
        player.drag(pixel, (pixel[0], 60), drop=False)
        player.wait(6, 0.25)
        assert (cloth.held is not None, player.app.router.stage.acting[0].mood) == (by_hair, "fear")
        assert np.linalg.norm(drive.mover.now["centre"] - start) > 0.25
        player.release("mouse1")
        assert (drive.simulation.tether.hold, cloth.held) == (None, None)
    player.press("tab")
    player.click("File")
    player.click("File > Sprite sheet")
    name_file(player, tmp_path / "walk")
    player.wait_until(lambda: player.app.scene is player.editor)
    sprites = np.asarray(Image.open(tmp_path / "walk.png"))[..., 3].reshape(8, 256, 8, 256).transpose(0, 2, 1, 3) > 128
    assert not sprites[:, :, [0, -1]].any()
    assert not sprites[..., [0, -1]].any()
    assert len({sprite.tobytes() for sprite in sprites.reshape(64, -1)}) == 64
    widths = sprites.any(2).sum(2).mean(1)
    assert widths[[2, 6]].min() > 2.5 * widths[[0, 4]].max()
