"""Noticing that a host which steps Bullet itself takes other steps than the simulation's `timestep`."""

import statistics

from panda3d.bullet import BulletRigidBodyNode

from oe.core.errors import InputError

STEPS = 24  # It watches this many, while a new creature is still settling and so always moves.
MOST_SKIPPED = 0.4  # The share of those in which Bullet may seem to have done nothing.
LONGEST = 1.6  # The most that a step may seem to last, in timesteps.
LEAST_TRAVEL = 1e-6  # of the distance from the origin. Float32 cannot measure less.


class StepCheck:
    """Bullet moves a body by its velocity times the step, so one body shows how long each step really was."""

    def __init__(self, body: BulletRigidBodyNode) -> None:
        self._body, self._steps, self._skipped, self._lengths = body, 0, 0, list[float]()
        self._position, self._velocity = body.get_transform().get_pos(), body.get_linear_velocity()

    def after_step(self, timestep: float) -> None:
        self._steps += 1
        if self._steps > STEPS:
            return
        position, velocity = self._body.get_transform().get_pos(), self._body.get_linear_velocity()
        self._skipped += tuple(velocity) == tuple(self._velocity) and self._body.get_gravity().z < 0
        if (travel := velocity.length() * timestep) > LEAST_TRAVEL * max(position.length(), 1):
            self._lengths.append((position - self._position).length() / travel)
        self._position, self._velocity = position, velocity
        if self._steps == STEPS:
            too_long = len(self._lengths) > STEPS / 2 and statistics.median(self._lengths) > LONGEST
            if too_long or self._skipped > MOST_SKIPPED * STEPS:
                raise InputError(
                    f"Between pre_step and post_step, Bullet must take one step of `timestep`, here {timestep:.4g} s. "
                    "Call do_physics(simulation.timestep, 0), since without the 0 it takes steps of 1/60 s."
                )
