"""Where the lanes and the racers of a race are, on the screen and in the picture's metres."""

import math

import numpy as np

from oe.core.arrays import Array
from oe.editor.breeding.race import Race
from oe.editor.breeding.race_stage import RAMP, Lane
from oe.editor.breeding.racers import Replay
from oe.geometry.frames import vec
from oe.render.cameras import Orbit
from oe.ui.widgets import Box

NARROWEST, WIDEST = 16.0, 110.0  # A lane's height on the screen, in points.
NUMBERS, SCORES, RULER = 38.0, 104.0, 20.0  # points for the columns beside the track, and for the distances under it
BODY_LANES, LARGEST_BODY = 4.4, 150.0  # A body of the usual size is this many lanes across, up to so many points.
HEADROOM, HOVER = 0.6, 0.15  # above the first lane, and under a swimmer or a flyer, in body sizes
PITCH, FOV = math.radians(-28), math.radians(1)  # So narrow a view has next to no perspective.
JUMPERS_IN_A_ROW = 6  # They stand staggered, so that none hides another.
FLYERS_IN_A_ROW, STAGGER = 4, 0.6  # Wings span several lanes, so flyers start this many body sizes apart.


class Track:
    """Bodies are all to one scale. Distances are to a smaller one, which fits the whole trial into the view."""

    def __init__(self, race: Race, box: Box, scrolled: float) -> None:
        """`scrolled` is from 0 to 1, and matters only if there are more lanes than fit."""
        self._race, self.box = race, box
        room = (box.height - RULER) / (len(race.lanes) + HEADROOM * BODY_LANES)
        self.lane_height = min(max(room, NARROWEST), WIDEST)
        self._body = min(BODY_LANES * self.lane_height, LARGEST_BODY)
        self._top = box.y + HEADROOM * self._body
        fitting = int((box.height - RULER - HEADROOM * self._body) / self.lane_height + 1e-6)
        count = min(max(fitting, 1), len(race.lanes))
        first = round(scrolled * (len(race.lanes) - count))
        self.numbers = range(first, first + count)  # of the lanes that are in view
        self.start = box.x + NUMBERS + self._body / 2
        self.finish = box.x + box.width - SCORES - self._body / 2
        self.farthest = max([0.2 * race.body_size, *(race.gains(r).max() for r in race.recordings)])
        self._body_size = race.body_size
        self._metres = self._body_size / self._body  # in a point
        self.camera = Orbit(vec(0, 0, 0), 1.0, math.radians(90), PITCH, FOV, (box.width, box.height))
        self.camera.distance = self._metres * self.camera.focal_length

    def row(self, number: int) -> Box:
        y = self._top + (number - self.numbers.start) * self.lane_height
        return Box(self.box.x, y, self.box.width, self.lane_height)

    def lane(self, number: int, is_lit: bool) -> Lane:
        far, near = (self._ground(*corner)[0] for corner in self.row(number).corners)
        return Lane((far + near) / 2, 1.01 * (near - far), is_lit)

    def x_of(self, number: int, gain: float) -> float:
        """Where on the screen a lane's racer is, once it has gained so many metres."""
        stagger = STAGGER * min(self._body, LARGEST_BODY / 2) * (self._race.goal == "fly")
        length = self.finish - self.start - stagger * (FLYERS_IN_A_ROW - 1)
        return self.start + stagger * (number % FLYERS_IN_A_ROW) + length * max(gain, 0) / self.farthest

    def centre(self, number: int, replay: Replay, frame: int) -> Array:
        """Where the centre of a lane's racer is in the picture."""
        goal, recording = self._race.goal, replay.recording
        x = self.x_of(number, self._race.gains(recording)[frame])
        height = recording.clearance[frame]
        if goal == "jump":
            x = self.start + (self.finish - self.start) * (number % JUMPERS_IN_A_ROW) / (JUMPERS_IN_A_ROW - 1)
        elif goal == "climb":  # The whole of its ramp is above the lane.
            height += RAMP * replay.size / 2 * abs(math.sin(math.atan(recording.slope[frame])))
        elif goal in ("swim", "fly"):  # Its depth or altitude is shrunk, so that it stays near its own lane.
            share = min(height / recording.clearance[0], 1.5)
            height = min(height, self._body_size * (0.1 + HOVER * share))
        return self._ground(x, self.row(number).middle[1]) + vec(0, 0, height)

    def _ground(self, x: float, y: float) -> Array:
        """The point of the track that is seen at a point of the screen."""
        eye, ray = self.camera.eye, self.camera.ray(x - self.box.x, y - self.box.y)
        return np.asarray(eye - ray * eye[2] / ray[2])
