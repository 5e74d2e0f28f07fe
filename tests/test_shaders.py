"""Shaders keep to GLSL 3.30 as it is specified. Mesa accepts much that other drivers refuse or draw differently."""

import itertools
import re
import shutil
import subprocess
import typing
from types import SimpleNamespace

import numpy as np
import pytest

from game.crater import scenery
from oe.blueprint.coat import Coat
from oe.render import programs
from oe.render.canvas import Canvas
from oe.render.quality import Quality
from oe.render.surfaces import SURFACE_KINDS
from oe.render.uploads import make_texture

FOLDERS = (programs.SHADERS, scenery.SHADERS)
STAGES = sorted(path for folder in FOLDERS for path in folder.iterdir() if path.suffix in (".vert", ".frag"))
HOSTED_STAGES = {name for kind in SURFACE_KINDS.values() for name in (kind.vertex_shader, kind.fragment_shader)}
needs_glslang = pytest.mark.skipif(not shutil.which("glslangValidator"), reason="needs glslang")


def every_coat_layer():
    """A `LAYERS` definition that calls each mapping and each mask."""
    layer = typing.get_args(typing.get_type_hints(Coat)["layers"])[0]
    mappings = typing.get_args(typing.get_type_hints(layer)["mapping"])
    pairs = itertools.product(mappings, ("soft", "cut", "underneath"))
    return "LAYERS " + " ".join(f"LAYER(0, {mapping.replace(' ', '_')}, {mask})" for mapping, mask in pairs)


def variants(stage):
    """A stage's source for every quality and every combination of the switches that it tests."""
    plain = programs.stage_source(stage.name, Quality.LOW, folder=stage.parent)
    switches = sorted(set(re.findall(r"(?:#ifn?def |defined\()(\w+)", plain)))
    qualities = Quality if re.search(r"#(el)?if.*QUALITY", plain) else [Quality.LOW]
    subsets = (itertools.combinations(switches, count) for count in range(len(switches) + 1))
    for chosen, quality in itertools.product(itertools.chain(*subsets), qualities):
        if is_possible(stage, set(chosen), set(switches)):
            source = programs.stage_source(stage.name, quality, every_coat_layer(), *chosen, folder=stage.parent)
            yield "-".join((quality, *chosen)), source


def is_possible(stage, chosen, switches):
    """A thing is drawn in one place: a host's scene, the crater, a baked texture or the studio."""
    if stage.parent == scenery.SHADERS:
        return not chosen & {"HOSTED", "SHADOW_MAPS"} and ("OUTDOORS" in chosen or "OUTDOORS" not in switches)
    if "HOSTED" in chosen:
        return stage.stem in HOSTED_STAGES and not chosen & {"OUTDOORS", "CROWD", "BAKE", "PLATED"}
    return "SHADOW_MAPS" not in chosen


def glslang(paths, *options):
    return subprocess.run(["glslangValidator", "--quiet", *options, *paths], capture_output=True, text=True)


@needs_glslang
@pytest.mark.parametrize("stage", STAGES, ids=lambda path: path.name)
def test_every_variant_passes_glslang(stage, tmp_path):
    for name, source in variants(stage):
        (tmp_path / f"{name}{stage.suffix}").write_text(source)
    paths = list(tmp_path.glob(f"*{stage.suffix}"))
    done = glslang(paths)
    assert paths and done.returncode == 0, done.stdout[-3000:]


@needs_glslang
def test_glslang_refuses_what_is_newer_than_glsl_330(tmp_path):
    source = programs.stage_source("depth.frag", Quality.LOW) + "float newer(float x) { return fma(x, x, x); }"
    (path := tmp_path / "newer.frag").write_text(source)
    assert glslang([path]).returncode


def test_no_smoothstep_has_its_edges_reversed():
    text = "".join(path.read_text() for folder in FOLDERS for path in folder.iterdir())
    edges = re.findall(r"smooth(?:step|drop)\((-?[\d.]+), (-?[\d.]+),", text)
    assert len(edges) > 40 and [pair for pair in edges if float(pair[0]) >= float(pair[1])] == []


def test_the_two_programs_that_meet_at_equal_depth_give_equal_positions():
    assert "invariant gl_Position;" in programs.stage_source("creature.vert", Quality.LOW)


def test_a_multisampled_canvas_is_resolved_into_a_texture_of_the_same_format(host):
    canvas = Canvas(host, (16, 16), Quality.HIGH)
    canvas.casters.hide()
    canvas.snapshot()
    assert canvas.texture.num_components == 4
    canvas.close()


def test_a_canvas_is_drawn_opaque_whatever_its_alpha(start_app):
    player, red = start_app(size=(640, 360)), make_texture(np.full((2, 2, 4), (255, 0, 0, 40), np.uint8))
    ui = player.app.ui
    player.app.scene = SimpleNamespace(frame=lambda _: ui.backdrop(red, ui.screen))
    assert player.screenshot().getpixel((320, 100)) == (255, 0, 0)
    player.app.scene = player.editor
