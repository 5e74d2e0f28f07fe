"""An offspring as the race shows it: the recording of its first trial, and a coarse model. Workers make both."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES, BONES, CONES, LINKS
from oe.core.arrays import Array
from oe.geometry.frames import length
from oe.mesh.coverings import patterns
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.coverings.simplified import LodModel, make_lod_model
from oe.search.evolution.evaluation import BreedingJob, ScoredOffspring, breed_and_evaluate
from oe.search.evolution.recording import Recorder, Recording
from oe.search.mutation.breeding import without_skills
from oe.search.training.scoring import body_of

TRIANGLES, CLOSE_TRIANGLES = 1500, 6000  # The skin's budget in a lane, and in a close view.
TILE_STEP, PAINT_STEP = 8, 3  # A lane keeps one in so many of the coat's pixels and the paint's cells, each way.


class Replay(NamedTuple):
    recording: Recording
    model: LodModel  # with one level
    tiles: Array  # of the coat
    paint: Paint | None
    size: float  # The diagonal of the box round its resting body, in metres.


class Racer(NamedTuple):
    offspring: ScoredOffspring | None  # None if it could not be bred or tried.
    replay: Replay | None = None


def breed_and_record(job: BreedingJob) -> Racer:
    recorder = Recorder(follows_course=job.setup.config.goal != "jump")
    offspring = breed_and_evaluate(job, recorder.watch)
    try:
        return Racer(offspring, _replay(offspring.blueprint, recorder.recording()) if offspring else None)
    except Exception:  # A body that cannot be drawn keeps its score, so that watching a run never changes it.
        return Racer(offspring)


def refined(replay: Replay) -> Replay:
    """The same replay, with a model that is fine enough for a close view."""
    blueprint = replay.model.blueprint
    model = make_lod_model(blueprint, body_of(without_skills(blueprint)), CLOSE_TRIANGLES)
    return replay._replace(
        model=model._replace(world=replay.model.world, levels=model.levels[:1]),
        tiles=patterns.tiles_of(patterns.tiled_layers(blueprint.coat)),
        paint=Painter().paint(blueprint, replay.size),
    )


def _replay(blueprint: Blueprint, recording: Recording) -> Replay:
    """A thousand of these may be kept at once, so each holds only what is drawn."""
    world = body_of(without_skills(blueprint))
    model, size = (
        make_lod_model(blueprint, world, TRIANGLES),
        length(world[BODIES]["high"][0] - world[BODIES]["low"][0]),
    )
    drawn = world.extract(0, without=set(world) - {BODIES, BONES, CONES, LINKS})
    tiles = patterns.tiles_of(patterns.tiled_layers(blueprint.coat))[:, ::TILE_STEP, ::TILE_STEP]
    paint = Painter().paint(blueprint, size)
    if paint:
        cells = paint.cells[::PAINT_STEP, ::PAINT_STEP, ::PAINT_STEP].copy()
        paint = Paint(cells, paint.block._replace(cell=PAINT_STEP * paint.block.cell))
    return Replay(recording, model._replace(world=drawn, levels=model.levels[1:2]), np.array(tiles), paint, size)
