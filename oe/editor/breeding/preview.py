"""Creatures moving side by side under the crater's air and gravity, and a camera that keeps them in view."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Lab
from oe.body.components import BODIES
from oe.render.cameras import Orbit
from oe.search.evolution.goals import EvolutionConfig
from oe.sim.simulation import BlewUpError
from oe.tasks.experiment import Experiment, Pace

LONGEST_FRAME, MOST_TICKS = 0.2, 40  # seconds, and ticks in a frame
FOLLOW_RATE = 8.0  # How fast the camera catches up, a second.
RESTART_SECONDS = 9.0  # before a body of 1 m starts again
MAX_GAP = 2.5  # The widest gap that the camera spans, in body sizes.
PACE_FOR_GOAL: dict[str, Pace] = {"jump": "stand", "economy": "walk"}  # For any other goal they sprint.


class Preview:
    def __init__(self, blueprints: Sequence[Blueprint], config: EvolutionConfig, camera: Orbit | None = None) -> None:
        lab = Lab(element=config.element, gravity=config.conditions.gravity)
        self._blueprints, self._config = [movement_edits.set_movement(b, lab=lab) for b in blueprints], config
        self.runs = self._line_up()
        self.camera = Orbit(self.runs[0].mover.now["centre"].copy(), 1.0, math.radians(115), math.radians(-14))
        if camera:
            self.camera.yaw, self.camera.pitch = camera.yaw, camera.pitch
        elif len(blueprints) > 1:
            self.camera.pitch = math.radians(-26)
        self.zoom = 1.0

    @property
    def distances(self) -> list[float]:
        return [float(run.mover.now["centre"][1]) for run in self.runs]

    def tick(self, seconds: float) -> float:
        """Advance the creatures and the camera. Returns the simulated seconds."""
        size, camera = max(run.size for run in self.runs), self.camera
        if self.runs[0].time > RESTART_SECONDS * math.sqrt(size) * (1.5 if len(self.runs) > 1 else 1):
            self.runs, seconds = self._line_up(), 0.0
        ran = min(seconds, LONGEST_FRAME, MOST_TICKS * min(run.tick for run in self.runs))
        for run in self.runs:
            with suppress(BlewUpError):
                run.advance(ran)
        centres = np.nan_to_num([run.mover.now["centre"] for run in self.runs])
        centres[:, 1] = np.maximum(centres[:, 1], centres[:, 1].max() - MAX_GAP * size)
        aim = (centres.min(0) + centres.max(0)) / 2
        ease = 1 - math.exp(-FOLLOW_RATE * ran / math.sqrt(size)) if ran else 1
        camera.target = aim + (camera.target - aim) * (0, 0, 1 - ease)
        span = size + float(np.ptp(centres[:, :2], axis=0).max())
        camera.distance = self.zoom * span * 1.75 * max(1.0, 1.35 * camera.size[1] / camera.size[0])
        return ran

    def _line_up(self) -> list[Experiment]:
        runs: list[Experiment] = []
        aside = scale = 0.0
        for blueprint in self._blueprints:
            run = Experiment(blueprint, aside, climate=self._config.conditions, scale=scale)
            run.simulation.set_needs(True)  # As in its trials, or an evolved stroke may not work.
            run.pace = PACE_FOR_GOAL.get(self._config.goal, "sprint")
            run.jumping, scale = self._config.goal == "jump", scale or run.size
            aside -= max(2.6 * float(run.body[BODIES]["high"][0, 0]), 0.6 * run.size)
            runs.append(run)
        return runs
