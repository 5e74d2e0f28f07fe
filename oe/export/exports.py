"""The export formats. Each does its slow work with no OpenGL, and returns a last step that may need it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from panda3d.core import GraphicsOutput

from oe.blueprint.blueprint import Blueprint, without_loose_links
from oe.body.grow import grow
from oe.control.components import FLIGHTS
from oe.core import images
from oe.core.errors import InputError
from oe.export.bam import make_bam
from oe.export.card import carried_meshes, make_card
from oe.export.clips import record_clips
from oe.export.glb import make_glb
from oe.export.mjcf import make_mjcf
from oe.export.model import ExportedModel, make_model
from oe.export.sprites import SpriteClip, record_cycle, sprite_sheet
from oe.mesh.coverings.simplified import make_lod_model
from oe.mesh.models import missing_mods
from oe.render.layers import Style
from oe.sim.precompile import Progress, warm_up
from oe.sim.simulation import rigged

MODEL_TRIANGLES, PRINT_TRIANGLES = 24_000, 90_000
Finish = Callable[[Callable[[], GraphicsOutput]], bytes]  # Its argument opens a GL surface, if one is needed.


class Request(NamedTuple):
    """How an export reports, and its options."""

    progress: Progress
    warn: Callable[[str], None]  # It is told of anything that the file will lack.
    most_bones: int | None = None


class Export(NamedTuple):
    name: str
    extension: str
    about: str
    work: Callable[[Blueprint, Request], Finish]
    suffix: str = ""  # It follows the creature's name in the file name that is offered.

    def prepare(self, blueprint: Blueprint, request: Request) -> Finish:
        if blueprint.is_rooted and len(blueprint.parts) < 2:
            raise InputError("There is nothing to export yet: the ground is bare.")
        for problem in missing_mods(blueprint):
            request.warn(problem.sentence)
        if loose := sum(part.is_loose for part in blueprint.parts) * (self.work not in (_card, _solid)):
            request.warn(f"Its loose links, {loose} in all, are left out, since nothing joins them to it.")
        return self.work(blueprint, request)


def _card(blueprint: Blueprint, request: Request) -> Finish:
    meshes = carried_meshes(blueprint, request.warn)
    return lambda host: make_card(host(), blueprint, meshes)


def _model(write: Callable[[GraphicsOutput, ExportedModel], bytes], blueprint: Blueprint, request: Request) -> Finish:
    progress = request.progress
    if not blueprint.is_rooted:
        warm_up(lambda share, doing: progress(0.3 * share, doing), len(rigged(blueprint)[FLIGHTS]) > 0)
    progress(0.3, "Recording how it moves")
    clips = [] if blueprint.is_rooted else list(record_clips(blueprint, request.warn))
    progress(0.5, "Unwrapping its skin")
    body = without_loose_links(blueprint)
    model = make_model(make_lod_model(body, grow(body), MODEL_TRIANGLES), clips, request.most_bones)
    progress(0.9, "Baking its coat")
    return lambda host: write(host(), model)


def _solid(blueprint: Blueprint, request: Request) -> Finish:
    from oe.export.stl import make_stl  # It loads the compiler.

    request.progress(0.2, "Casting it solid")
    content = make_stl(make_lod_model(blueprint, grow(blueprint), PRINT_TRIANGLES), request.warn)
    return lambda _: content


def _sprites(clip: SpriteClip, blueprint: Blueprint, request: Request) -> Finish:
    warm_up(request.progress, False)
    cycle = record_cycle(blueprint, clip)
    return lambda host: images.encoded(sprite_sheet(host(), blueprint, cycle, Style.PLATED))


EXPORTS = (
    Export(
        "Card",
        ".png",
        "Export a portrait that has the creature inside it",
        _card,
    ),
    Export("3D model", ".glb", "Export it skinned and moving, for Blender or a game", partial(_model, make_glb)),
    Export(
        "Panda3D actor", ".bam", "Export it with its clips, as an Actor for a Panda3D game", partial(_model, make_bam)
    ),
    Export("3D print", ".stl", "Export it as one solid, for a printer", _solid),
    Export("MuJoCo rig", ".xml", "Export its links, joints and muscles as MJCF", lambda b, _: lambda _: make_mjcf(b)),
)
SPRITES = (
    Export(
        "Sprite sheet", ".png", "Export a plated walk, seen from 8 directions", partial(_sprites, "walk"), "sprites"
    ),
    Export("Running sprites", ".png", "Export the same of its sprint", partial(_sprites, "run"), "running sprites"),
)
