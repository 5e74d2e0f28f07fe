"""Recording a trial, so that it can be played back in a straight lane. Recording only reads the simulation."""

import math
from typing import NamedTuple

import numpy as np

from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.geometry.frames import about_z, wrap_angle
from oe.search.objective import Trial
from oe.tasks.episode import TICKS_A_SECOND

MOST_FRAMES = 400  # A longer trial keeps only every second tick, or every third, and so on.
TURNING = 0.05  # The share of the way that the lane swings towards the next waypoint in one frame.


class Recording(NamedTuple):
    """One row of each array is a frame. A trial that ended early has fewer frames than `full_length`."""

    poses: Array  # (frames, links, 4, 3): each link's axes and place, from the body's centre, with the lane along +Y
    furls: Array  # (frames, links)
    progress: Array  # metres gained towards the waypoints
    rise: Array  # metres that the centre has risen since the start
    clearance: Array  # metres from the ground up to the centre
    slope: Array  # of the ground under it, along the lane
    full_length: int
    frame_seconds: float
    fell: bool  # or died, or broke the simulation


class Recorder:
    def __init__(self, follows_course: bool) -> None:
        """If it `follows_course`, the lane points at the next waypoint, which takes the turns out of the course."""
        self._follows_course, self._bearing = follows_course, 0.0
        self._frames: list[tuple[Array, Array, float, float, float, float]] = []
        self._stride, self._full_length, self._fell = 1, 1, True

    def watch(self, trial: Trial) -> None:
        """Call this at the start of a trial, and after each tick."""
        self._stride = math.ceil(trial.ticks / MOST_FRAMES)
        self._full_length = trial.ticks // self._stride + 1
        self._fell = trial.has_fallen or not trial.is_over
        world, centre = trial.simulation.world, trial.mover.now["centre"]
        links = world[LINKS][world.rows_of(LINKS, 0)]
        if trial.ticks_done % self._stride or not np.isfinite(links["pose"]).all():
            return
        if self._follows_course:
            x, y, _ = trial.pilot.target - centre
            self._bearing += TURNING * wrap_angle(math.atan2(-x, y) - self._bearing)
        lane, poses = about_z(self._bearing), links["pose"][:, :, :3].copy()
        poses[:, 3] -= centre
        reach = float(trial.mover.build["length"]) / 2
        xs, ys, _ = (centre + np.outer((-reach, 0, reach), lane[:, 1])).T
        behind, under, ahead = trial.simulation.land.ground.height_at(xs, ys).tolist()
        height, slope = float(centre[2]), (ahead - behind) / (2 * reach)
        self._frames.append((poses @ lane, links["furl"].copy(), trial.pilot.progress, height, height - under, slope))

    def recording(self) -> Recording:
        poses, furls, progress, heights, clearance, slope = map(np.array, zip(*self._frames, strict=True))
        return Recording(
            poses=poses.astype(np.float16),
            furls=furls.astype(np.float16),
            progress=progress,
            rise=heights - heights[0],
            clearance=clearance,
            slope=slope,
            full_length=self._full_length,
            frame_seconds=self._stride / TICKS_A_SECOND,
            fell=self._fell,
        )
