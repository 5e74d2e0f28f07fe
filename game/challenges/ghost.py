"""A try as a recording of the body's links, to be raced as a ghost."""

import math
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

from oe.blueprint.parameters import Record
from oe.body.components import LINKS
from oe.core.arrays import Array
from oe.geometry.frames import quaternions, rigid_motions, unit
from oe.sim import LandscapeSimulation

MOST_FRAMES = 1800  # A longer try keeps only every second frame, or every third, and so on.
FRAME = np.dtype([("time", "<f4"), ("centre", "<f4", 3)])
LINK = np.dtype([("turn", "<f2", 4), ("offset", "<f2", 3), ("furl", "<f2")])  # The offset is from the centre.


class Ghost(Record, frozen=True, kw_only=True, dict=True):
    links: Annotated[int, Meta(ge=1, le=1000)]
    frames: bytes  # rows of FRAME
    poses: bytes  # For each frame, a row of LINK for each link.

    def __post_init__(self) -> None:
        count, rest = divmod(len(self.frames), FRAME.itemsize)
        if rest or not count or len(self.poses) != count * self.links * LINK.itemsize:
            raise ValueError("Its frames and its poses do not match")
        frames, poses = self._tables
        if not all(np.isfinite(table[name]).all() for table in (frames, poses) for name in table.dtype.names or ()):
            raise ValueError("It holds a number that is not finite")
        if (np.diff(frames["time"]) <= 0).any() or not poses["turn"].any(-1).all():
            raise ValueError("Its frames are out of order, or damaged")

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        return np.frombuffer(self.frames, FRAME), np.frombuffer(self.poses, LINK).reshape(-1, self.links)

    def at(self, time: float) -> tuple[Array, Array]:
        """Its links' `pose` and `furl` columns. After its end it keeps its last pose."""
        frames, links = self._tables
        place = float(np.interp(time, frames["time"], np.arange(len(frames))))
        rows, share = [math.floor(place), math.ceil(place)], place % 1
        (early, late), places = links["turn"][rows].astype(float), links["offset"][rows] + frames["centre"][rows, None]
        late *= np.where((early * late).sum(1, keepdims=True) < 0, -1, 1)
        turns, poses = np.zeros((self.links, 2, 4)), np.tile(np.eye(4), (self.links, 1, 1))
        turns[:, 0] = unit(early + (late - early) * share)
        poses[:, :3, :3] = rigid_motions(turns)[0].transpose(0, 2, 1)
        poses[:, 3, :3] = places[0] + (places[1] - places[0]) * share
        return poses, links["furl"][rows[0]].astype(float)


class GhostRecorder:
    """Records the first creature of a simulation, and only reads it."""

    def __init__(self, simulation: LandscapeSimulation) -> None:
        self._simulation, self._frames = simulation, list[tuple[float, Array, Array]]()

    def record(self) -> None:
        world = self._simulation.world
        links = world[LINKS][world.rows_of(LINKS, 0)]
        self._frames.append((self._simulation.time, links["pose"].copy(), links["furl"].copy()))

    def ghost(self) -> Ghost:
        kept = self._frames[:: -math.ceil(len(self._frames) / MOST_FRAMES)][::-1]
        times, poses, furls = map(np.array, zip(*kept, strict=True))
        frames, links = np.zeros(len(kept), FRAME), np.zeros(poses.shape[:2], LINK)
        frames["time"], frames["centre"] = times, poses[:, :, 3, :3].mean(1)
        rotations = poses[..., :3, :3].reshape(-1, 3, 3).transpose(0, 2, 1)
        links["turn"], links["furl"] = quaternions(rotations).reshape(*links.shape, 4), furls
        links["offset"] = poses[:, :, 3, :3] - frames["centre"][:, None]
        return Ghost(links=poses.shape[1], frames=frames.tobytes(), poses=links.tobytes())
