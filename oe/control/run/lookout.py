"""What a runner sees ahead: the lie of the ground, and solids to swerve round or leap over."""

from oe.control.ground import HeightGrid, ground_height
from oe.control.mover import Mover
from oe.core.compiler import kernel
from oe.core.transforms import on_heading
from oe.core.vectors import Row, Vec, of, plus


@kernel
def floor_ahead(mover: Mover, runner: Row, ground: HeightGrid, seconds: float) -> tuple[float, Vec]:
    """The mean height of the ground where the runner will be, and its slope in the runner's own axes."""
    build, heading = mover.build, mover.walk.target_heading
    at, height = plus(of(mover.now.centre), of(mover.now.velocity), seconds), 0.0
    spans = (
        max(build.spread[0], runner.length) / 2,
        max(build.spread[1], runner.speed * runner.period / 2, runner.length) / 2,
    )
    across = along = 0.0
    for side in (-1.0, 1.0):
        x, y, _ = plus(at, on_heading(heading, spans[0], 0.0), side)
        across += side * ground_height(ground, x, y) / (2 * spans[0])
        x, y, _ = plus(at, on_heading(heading, 0.0, spans[1]), side)
        end = ground_height(ground, x, y)
        height, along = height + end / 3, along + side * end / (2 * spans[1])
    return height + ground_height(ground, at[0], at[1]) / 3, (across, along, 0.0)
