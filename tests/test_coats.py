"""Coats, paint and the plated style, as they are drawn."""

import colorsys
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from oe.blueprint import edits
from oe.blueprint.coat import patterned_coat
from oe.blueprint.edits import coat_edits, path_edits
from oe.blueprint.formats import creature_file
from oe.blueprint.parameters import rgb
from oe.body.components import BONES
from oe.body.grow import grow
from oe.core import images
from oe.core.errors import InputError
from oe.editor.tools.state import Pointer
from oe.mesh.coverings.patterns import layer_picture, layer_pixels
from oe.mesh.coverings.plates import BLACK, Plating, Viewpoint
from oe.mesh.skin import make_skin
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.layers import Style
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points
from scenarios.bodies import CATALOGUE
from scenarios.dressing import dab, point_on
from tests.bench import Sculptor

SIZE, THIGH = (400, 300), 3
GREEN = patterned_coat("#30a040", "#30a040")


@pytest.fixture(scope="module")
def studio():
    studio = Studio(offscreen_host(), SIZE, Quality.LOW)
    yield studio
    studio.canvas.close()


def shoot(studio, blueprint, yaw=np.pi / 2, style=Style.NATURAL):
    world, camera = grow(blueprint), Orbit(size=SIZE, yaw=yaw, pitch=0)
    studio.creature.show(blueprint, world, make_skin(world, 12_000), style=style)
    studio.stand(world, -5)
    camera.fit(outline_points(world))
    studio.look(camera)
    return np.asarray(studio.canvas.snapshot()).astype(int), camera


def red(pixels):
    return pixels[..., 0] > pixels[..., 1] + 60


def differ(a, b):
    return (np.abs(a - b).max(2) > 12).mean()


@pytest.mark.parametrize("pattern", ["countershading", "stripes", "spots", "patches", "scales", "mandelbrot", "velvet"])
def test_every_layer_shows_and_so_do_its_colour_scale_seed_and_mapping(studio, walker, pattern):
    plain = walker.changed(coat=GREEN)
    coated = coat_edits.set_layer(coat_edits.add_layer(plain, pattern), 2, scale=8, opacity=1)
    shown = shoot(studio, coated)[0]
    assert differ(shown, shoot(studio, plain)[0]) > 0.005
    other = "spherical" if coated.coat.layers[2].mapping != "spherical" else "triplanar"
    for change in ({"colour": "#ff00ff"}, {"scale": 14}, {"seed": 1}, {"mapping": other}):
        assert differ(shown, shoot(studio, coat_edits.set_layer(coated, 2, **change))[0]) > 0.0005, change


def test_a_saved_texture_comes_back_as_the_same_pattern_and_travels_in_the_creature(studio, walker, tmp_path):
    striped = coat_edits.set_layer(coat_edits.add_layer(walker.changed(coat=GREEN), "stripes"), 2, reach=1)
    layer_picture(striped.coat.layers[2]).save(tmp_path / "条纹.PNG", "PNG")
    swapped = coat_edits.swap_picture(striped, 2, images.read_png(tmp_path / "条纹.PNG"))
    creature_file.save(swapped, tmp_path / "a.creature")
    assert creature_file.load(tmp_path / "a.creature") == swapped
    before, after, plain = (shoot(studio, b)[0] for b in (striped, swapped, walker.changed(coat=GREEN)))
    assert differ(before, after) < 0.3 * differ(before, plain)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_any_kind_of_png_can_be_swapped_in(walker, tmp_path, mode):
    Image.new(mode, (3, 700), {"I;16": 65535, "1": 1}.get(mode, "white")).save(tmp_path / "a.png")
    swapped = coat_edits.swap_picture(walker, 0, images.read_png(tmp_path / "a.png"))
    assert layer_pixels(swapped.coat.layers[0]).min() == 255


def encoded(kind="PNG"):
    stream = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(stream, kind)
    return stream.getvalue()


def claiming(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return encoded()[:12] + header + struct.pack(">I", zlib.crc32(header)) + encoded()[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (encoded("JPEG"), "not a PNG"),
        (encoded()[:900], "cut short"),
        (encoded()[:60] + bytes(500) + encoded()[560:], "damaged|cut short"),
        (claiming(60_000), "60000 by 60000 pixels"),
    ],
    ids=["empty", "jpeg", "truncated", "damaged", "huge"],
)
def test_a_bad_picture_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.png: .*({cause})"):
        images.read_png(tmp_path / "bad.png")


def test_surprises_differ_and_keep_a_pale_belly_under_one_family_of_hues():
    coats = [coat_edits.random_coat(seed) for seed in range(40)]
    assert len(set(coats)) == 40
    for coat in coats:
        back, belly, marks = (colorsys.rgb_to_hsv(*rgb(layer.colour)) for layer in coat.layers[:3])
        assert belly[2] > back[2]
        assert abs((back[0] - marks[0] + 0.5) % 1 - 0.5) < 0.1


def test_a_painted_spot_keeps_its_place_through_lengthening_undo_redo_and_a_reload(studio, walker, tmp_path):
    sculptor = Sculptor(walker.changed(coat=GREEN))
    sculptor.bench.camera.yaw, sculptor.bench.camera.pitch = np.pi / 2, 0
    sculptor.bench.brush.apply(lambda brush: brush.changed(tint="#ff0000", size=0.02))
    sculptor.tools.select_tool("Paint")
    sculptor.click(sculptor.on_part(THIGH, 0.7))
    history, places = sculptor.bench.history, []

    def check(blueprint):
        for yaw, side in ((np.pi / 2, 1), (-np.pi / 2, -1)):
            pixels, camera = shoot(studio, blueprint, yaw)
            spot = np.argwhere(red(pixels))[:, ::-1]
            assert 20 < len(spot) < 400
            assert np.linalg.norm(spot.mean(0) - camera.project(point_on(blueprint, THIGH, 0.7) * (side, 1, 1))) < 4
        places.append(point_on(blueprint, THIGH, 0.7))

    check(sculptor.blueprint)
    sculptor.bench.apply(lambda b: edits.set_values(b, THIGH, length=1.8 * b.part(THIGH).length))
    for step in (lambda: None, history.undo, history.redo):
        step()
        check(sculptor.blueprint)
    creature_file.save(sculptor.blueprint, tmp_path / "a.creature")
    check(creature_file.load(tmp_path / "a.creature"))
    assert np.linalg.norm(places[-1] - places[0]) > 0.15


def test_paint_on_the_spine_stays_when_a_point_is_added(studio, walker):
    painted = dab(walker.changed(coat=GREEN), 1, 0.5, (1, 0, 0), 0.08, tint="#ff0000")
    before, after = (
        np.argwhere(red(shoot(studio, b)[0])).mean(0) for b in (painted, path_edits.add_point(painted, 1, 0.1))
    )
    assert np.linalg.norm(before - after) < 3


def test_opacity_softness_texture_and_erasing_each_change_the_paint(studio, walker):
    def painted(**brush):
        return dab(walker.changed(coat=GREEN), 1, 0.55, (1, 0, 0), 0.15, **{"tint": "#ff0000", "softness": 0, **brush})

    def area(blueprint):
        return red(shoot(studio, blueprint)[0]).sum()

    full = area(painted())
    assert area(painted(opacity=0.2)) == 0 < area(painted(softness=1)) < 0.6 * full
    assert 0.2 * full < area(painted(texture="stripes", second="#00ff00", third="#00ff00")) < 0.8 * full
    assert 0.2 * full < area(dab(painted(), 1, 0.55, (1, 0, 0), 0.1, effect="erase", softness=0)) < 0.8 * full


def test_with_mirroring_off_only_one_side_is_painted_and_a_quick_stroke_has_no_gaps(studio, walker):
    sculptor = Sculptor(walker.changed(coat=GREEN))
    sculptor.bench.mirror, sculptor.bench.camera.yaw = False, np.pi / 2
    sculptor.bench.brush.apply(lambda brush: brush.changed(tint="#ff0000", size=0.012))
    sculptor.tools.select_tool("Paint")
    sculptor.stroke([sculptor.on_part(1, at, (0.9, 0, 0.4)) for at in (0.4, 0.68)])
    assert sculptor.steps == 1
    columns = np.flatnonzero(red(shoot(studio, sculptor.blueprint)[0]).any(0))
    assert len(columns) == np.ptp(columns) + 1 > 60
    assert not red(shoot(studio, sculptor.blueprint, -np.pi / 2)[0]).any()


@pytest.mark.parametrize(
    ("starter", "part"), [("beetle", 5), ("fish", 5), ("bird", 7), ("octopus", 2), ("strider", 35)]
)
def test_paint_goes_on_shells_fins_feathers_tentacles_and_horns(studio, starter, part):
    sculptor = Sculptor(CATALOGUE.creature(starter))
    camera = sculptor.bench.camera
    camera.yaw, camera.pitch = np.pi / 2, -0.5
    sculptor.bench.brush.apply(lambda brush: brush.changed(tint="#ff00ff"))
    sculptor.tools.select_tool("Paint")
    sculptor.tools.move(Pointer(*(pixel := sculptor.on_part(part, 0.12 if starter == "strider" else 0.55))))
    sculptor.click(pixel)
    assert len(sculptor.blueprint.part(part).marks) == 1
    pixels = shoot(studio, sculptor.blueprint)[0]
    assert (pixels[..., ::2].min(2) > pixels[..., 1] + 80).any()


def viewpoint(distance, yaw=2.0):
    camera = Orbit(np.array((0, 0, 0.8)), distance, yaw)
    return Viewpoint(camera.eye, camera.frame, np.tan(camera.fov / 2))


def test_plates_come_in_powers_of_two_on_each_axis_and_only_those_that_face_the_eye_are_drawn(walker):
    world = grow(walker)
    plating, rest = Plating(world, 0), (np.tile(np.eye(3), (len(world[BONES]), 1, 1)), np.zeros((len(world[BONES]), 3)))
    near, far = (plating.counts(*rest, viewpoint(distance)) for distance in (5, 20))
    assert (np.log2(near) % 1 == 0).all()
    assert (near >= far).all()
    assert (near > far).any(0).all()
    assert len(np.unique(near[:, 0] / near[:, 1])) > 1
    for yaw in (0.3, 2.0, 4.0):
        view = viewpoint(5, yaw)
        plates = plating.plates(*rest, view).vertices
        towards = view.eye - plates["vertex"]
        cosines = (towards * plates["normal"]).sum(1) / np.linalg.norm(towards, axis=1)
        black = plates["trim"][:, 1] == BLACK
        assert -0.25 < cosines.min() < cosines[black].max() < 0.25
        assert cosines[~black].min() > 0.15


@pytest.mark.parametrize("yaw", [0.4, np.pi / 2, 3.0])
def test_the_plated_style_fills_the_same_shape_with_a_black_outline_and_two_tones(studio, strider, yaw):
    creature = strider.changed(coat=patterned_coat("#ff0000", "#ff0000"))
    natural, plated = (shoot(studio, creature, yaw, style)[0] for style in Style)
    black = plated.max(2) < 45
    assert (red(natural) & ~red(plated) & ~black).sum() < 0.06 * red(natural).sum()
    assert red(plated).sum() < 1.25 * red(natural).sum()
    assert black.sum() > 0.02 * red(plated).sum()
    assert np.ptp(np.percentile(plated[red(plated)][:, 0], (5, 95))) > 50


def test_a_full_coat_of_fur_adds_one_draw_call_whatever_its_density(studio, walker):
    def drawn(blueprint):
        pixels = shoot(studio, blueprint)[0]
        geoms = [g for path in studio.creature.root.find_all_matches("**/+GeomNode") for g in path.node().get_geoms()]
        return (
            pixels,
            sum(g.get_num_primitives() for g in geoms),
            sum(g.get_vertex_data().get_num_rows() for g in geoms),
        )

    bald, thin, thick = (
        drawn(edits.set_pelt(walker, grows=grows, density=density, length=1))
        for grows, density in (("nothing", 1), ("fur", 0.1), ("fur", 1))
    )
    assert bald[1] + 1 == thin[1] == thick[1]
    assert thick[2] - bald[2] > 7 * (thin[2] - bald[2])
    assert differ(bald[0], thick[0]) > differ(bald[0], thin[0]) > 0.003
