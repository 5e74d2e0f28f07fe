"""Draw a stride of each gait over its measured footfalls, for the manual: `python -m scripts.gait_pictures`.

For one gait of any creature: `python -m scripts.gait_pictures gallop --creature FILE --folder DIR`.
"""

import math
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from PIL import Image, ImageDraw

from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.editor.lab.stage import LabStage
from oe.geometry.frames import vec
from oe.habitat.conditions import EARTH_GRAVITY
from oe.mods.catalogue import load_catalogue
from oe.render import fonts, palette
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from oe.render.studio import bounds
from oe.sim import gait_of
from oe.tasks.experiment import Experiment, Pace
from oe.tasks.footfalls import diagram_rows
from oe.tasks.gait_choice import with_gait

ROOT = Path(__file__).parents[1]
FRAMES = 6
WIDTH, NAMES, MARGIN, TITLE, MOST_ROW, MOST_DIAGRAM = 1410, 90, 12, 30, 16, 150  # pixels
LONG_AND_LOW = 6  # A body this many times as long as it is high gets wider frames, or its legs could not be seen.
RUN_UP, LONGEST_STRIDE = 32.0, 20.0  # in sqrt(h / g)


class Subject(NamedTuple):
    creature: str  # A zoo animal, a starter or a file.
    pace: Pace


class Moment(NamedTuple):
    phase: float
    time: float
    poses: Array


SUBJECTS = {
    "walk": [Subject("horse", "walk")],
    "run": [Subject("human", "sprint"), Subject("raptor", "sprint")],
    "hop": [Subject("kangaroo", "sprint")],
    "trot": [Subject("horse", "run"), Subject("cheetah", "run")],
    "pace": [Subject("giraffe", "run")],
    "amble": [Subject("elephant", "sprint")],
    "gallop": [Subject("horse", "sprint"), Subject("cheetah", "sprint")],
    "bound": [Subject("mouse", "sprint")],
    "tripod": [Subject("beetle", "sprint")],
    "wave": [Subject("centipede", "sprint")],
}


def draw(
    gaits: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    creature: Annotated[list[str] | None, typer.Option(help="A zoo animal, a starter or a file. Repeatable.")] = None,
    pace: Annotated[str | None, typer.Option(help="walk, run or sprint. By default, the gait's usual one.")] = None,
    automatic: Annotated[bool, typer.Option(help="Let the creature choose its gait at that pace.")] = False,
    frames: Annotated[int, typer.Option(min=2, max=24, help="In the stride.")] = FRAMES,
    columns: Annotated[int, typer.Option(min=1, max=24, help="Fewer make each frame larger.")] = FRAMES,
    folder: Path = ROOT / "docs" / "pictures",
) -> None:
    """Write FOLDER/gait-NAME.png for each gait."""
    stage = LabStage(offscreen_host(), Quality.MEDIUM)
    folder.mkdir(parents=True, exist_ok=True)
    for gait in gaits or SUBJECTS:
        parts = []
        for subject in [Subject(name, SUBJECTS[gait][0].pace) for name in creature] if creature else SUBJECTS[gait]:
            run = Experiment(with_gait(_load(subject.creature), "auto" if automatic else gait))
            run.pace = pace or subject.pace  # type: ignore[assignment]
            parts += _strip(stage, run, frames, columns)
        _stacked(parts).quantize(255, dither=Image.Dither.NONE).save(folder / f"gait-{gait}.png", optimize=True)


def _load(name: str) -> Blueprint:
    in_zoo = ROOT / "scenarios" / "zoo" / f"{name}.creature"
    return load_catalogue().creature(str(in_zoo) if in_zoo.exists() else name)


def _strip(stage: LabStage, run: Experiment, count: int, columns: int) -> list[Image.Image]:
    """A title, the frames of one stride, and the diagram of the footfalls."""
    mover, (low, high) = run.mover, bounds(run.body)
    pendulum = math.sqrt(mover.build["hip_height"] / EARTH_GRAVITY)
    _, length, height = (high - low).tolist()
    columns = min(columns, 2) if length > LONG_AND_LOW * height else columns
    height, width = 1.3 * height + 0.1 * length, (WIDTH - NAMES) // columns
    across = max(1.25 * length, 2.2 * float(mover.build["hip_height"]))
    size = width, round(width * height / across)
    camera = Orbit(yaw=math.pi / 2, pitch=math.radians(-5), fov=math.radians(12), size=size)
    camera.distance = height / 2 / math.tan(camera.fov / 2)
    stage.canvas.resize((2 * size[0], 2 * size[1]))
    offset = (low[1] + high[1]) / 2 - np.average(run.body[LINKS]["centre"][:, 1], weights=run.body[LINKS]["mass"])
    run.advance(RUN_UP * pendulum)
    moments = _one_stride(run, count, LONGEST_STRIDE * pendulum)
    sheet = Image.new("RGB", (WIDTH, -(-count // columns) * size[1]), _colour(palette.PANEL))
    for k, (_, time, poses) in enumerate(moments):
        x, y, _ = np.average(poses[:, 3, :3], axis=0, weights=run.body[LINKS]["mass"])
        camera.target = vec(x, y + offset, 0.41 * height)
        stage.show(run, poses, None, camera, time - moments[max(k - 1, 0)].time, None)
        sheet.paste(stage.canvas.snapshot().reduce(2), (NAMES + k % columns * width, k // columns * size[1]))
    return [_title(run), sheet, _diagram(run, [moment.phase % 1 for moment in moments])]


def _one_stride(run: Experiment, count: int, longest: float) -> list[Moment]:
    """Moments spread evenly through the next whole stride, which is waited for no more than `longest` seconds."""
    status, links, seen = run.mover.status, run.world[LINKS], list[Moment]()
    first, limit = math.ceil(status["phase"]), run.time + 2 * longest
    run.simulation.add_system("read back", lambda: seen.append(Moment(status["phase"], run.time, links["pose"].copy())))
    while status["phase"] < first + 1 and run.time < limit:
        run.advance(run.tick)
    phases = np.array([moment.phase for moment in seen])
    return [seen[np.abs(phases - first - (k + 0.5) / count).argmin()] for k in range(count)]


def _title(run: Experiment) -> Image.Image:
    text = f"{run.blueprint.name}: {gait_of(run.mover)} at {math.hypot(*run.mover.now['velocity'][:2]):.2g} m/s"
    if pattern := run.footfalls.pattern():
        text += f", {pattern.cadence:.1f} strides a second. Each foot is down for {pattern.duty:.0%} of the time"
        text += f", and it is in the air for {pattern.airborne:.0%}."
    text += " It has fallen." * bool(run.mover.status["falls"])
    print(text)
    title = Image.new("RGB", (WIDTH, TITLE), _colour(palette.PANEL))
    ImageDraw.Draw(title).text((MARGIN, TITLE / 2), text, _colour(palette.TEXT), fonts.picture_font(16), "lm")
    return title


def _diagram(run: Experiment, moments: list[float]) -> Image.Image:
    """A bar wherever a foot is down, and a line at the moment of each frame."""
    rows, pattern = diagram_rows(run.body), run.footfalls.pattern()
    tall = max(min(MOST_ROW, MOST_DIAGRAM // len(rows)), 3)
    picture = Image.new("RGB", (WIDTH, tall * len(rows) + MARGIN), _colour(palette.PANEL))
    pen, font = ImageDraw.Draw(picture), fonts.picture_font(12)
    for row, (leg, name) in enumerate(rows.items()):
        top = MARGIN // 2 + row * tall
        for lands, lifts in pattern.stances(leg) if pattern else ():
            pen.rectangle((_across(lands), top + 1, _across(lifts), top + tall - 2), _colour(palette.ACCENT))
        if tall == MOST_ROW or row % -(-MOST_ROW // tall) == 0:
            pen.text((MARGIN, top + tall / 2), name, _colour(palette.TEXT), font, "lm")
    for moment in moments:
        pen.line((_across(moment), 0, _across(moment), picture.height - MARGIN / 2), _colour(palette.QUIET))
    return picture


def _across(phase: float) -> float:
    return NAMES + phase * (WIDTH - NAMES)


def _stacked(parts: list[Image.Image]) -> Image.Image:
    return Image.fromarray(np.vstack([np.asarray(part) for part in parts]))


def _colour(tint: palette.Tint) -> tuple[int, ...]:
    return tuple(round(255 * share) for share in tint)


if __name__ == "__main__":
    typer.run(draw)
