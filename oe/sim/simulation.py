"""The creature runtime: creatures in one World and in Bullet, at a fixed step."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from panda3d.bullet import BulletPlaneShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import ConfigVariableInt, LVector3f, TransformState

from oe.analysis.naming import link_name
from oe.blueprint.blueprint import Blueprint
from oe.body.components import AXES, LINKS
from oe.body.sizing import check_size
from oe.control.components import CRAWLING, GRIPPING, OBSTACLES, STEPS, WALKING
from oe.control.mover import CONTROLS, Movers
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.schedule import Schedule, System
from oe.core.world import World
from oe.habitat.conditions import EARTH, EARTH_GRAVITY
from oe.habitat.medium import MEDIUM, describe
from oe.mesh.coverings.cloth import Weather
from oe.physics.bullet_rig import BulletRig
from oe.physics.host import HostTerrain
from oe.physics.space import SOLVER_ITERATIONS, new_bullet_world
from oe.physics.terrain import Terrain
from oe.physiology.components import VITALS
from oe.physiology.vitals import living_body
from oe.sim.creature import Creature, CreatureState, Spawned
from oe.sim.placement import put_feet_at
from oe.sim.stages import (
    AFTER_PHYSICS,
    BEFORE_PHYSICS,
    CONTROL_EVERY,
    LIVE_EVERY,
    make_stages,
    step_rate,
    substeps_needed,
)
from oe.sim.step_check import StepCheck

WILDEST_SPEED = 2000.0  # m/s. Only a blow-up gives more.
BLEW_UP = "The simulation blew up: this body or this setting is too extreme for the physics."
NO_WATER = -1e9  # metres: the water's level when there is none
ROUNDING = 1e-9  # seconds, so that 144 updates of 1/144 s make a whole second
DRAWING_RATE = 60  # For a host that steps Bullet itself, nodes are posed about this many times a second.


class BlewUpError(InputError):
    """The body or its surroundings are beyond what the physics can hold together."""


def rigged(blueprint: Blueprint, moving: bool = True) -> World:
    """A World with one creature that is ready to be simulated, or unless it is `moving`, for `add_movement`."""
    if blueprint.is_rooted:
        raise InputError(f"{blueprint.name} is rooted in the ground, so it has no movement to simulate.")
    check_size(blueprint, world := living_body(blueprint, moving).world)
    return world


@lru_cache(maxsize=32)
def _body_and_names(blueprint: Blueprint) -> tuple[World, list[str]]:
    """Rigging takes longer than the rest of a spawn, so a herd shares it."""
    body = rigged(blueprint)
    return body, [link_name(body, link) for link in range(len(body[LINKS]))]


class Simulation:
    """Creatures that move by their own muscles in a `BulletWorld`. Units are metres, kilograms, seconds and radians.

    Args:
        physics: The host's world, with Z up. OE only adds creatures to it, and takes its gravity as it finds it.
            With None, the simulation makes a world of its own, with Earth's gravity and level ground at Z = 0.
        timestep: The length of a physics step in seconds. With None, it is as long as the creatures allow.
    """

    def __init__(self, physics: BulletWorld | None = None, timestep: float | None = None) -> None:
        if physics is not None and not isinstance(physics, BulletWorld):
            raise InputError(f"physics must be a BulletWorld or None, not a {type(physics).__name__}.")
        if physics is None:
            self._start(HostTerrain(_level_world(), SOLVER_ITERATIONS))
        else:  # A world cannot be asked, but it took this number when it was made.
            self._start(HostTerrain(physics, ConfigVariableInt("bullet-solver-iterations").value))
        medium = self._medium
        medium["water_level"], medium["wave_height"], medium["thinning"], medium["ceiling"] = NO_WATER, 0, 0, math.inf
        self.timestep = timestep

    def _start(self, terrain: Terrain, rate_scale: int = 1) -> None:
        self._terrain, self._rate_scale, self._world = terrain, rate_scale, World()
        self._medium = np.zeros(1, MEDIUM.dtype)
        describe(self._medium, EARTH)
        self._creatures: list[Creature] = []  # by entity, as are the rigs
        self._rigs: list[BulletRig] = []
        self._added_systems: list[tuple[str, System]] = []
        self._schedule, self._fixed_step, self._mid_step = Schedule({}), 0.0, False
        self._step_check: StepCheck | None = None
        self._rate, self._owed = 1.0, 0.0  # steps a second, and seconds that `update` has yet to run
        self._epoch = 0.0, 0  # The time and the count of steps when the rate last changed.

    @property
    def physics(self) -> BulletWorld:
        """The world that the creatures are in."""
        return self._terrain.spaces[0].physics

    @property
    def creatures(self) -> list[Creature]:
        """Those that have been spawned and not despawned, oldest first."""
        return list(self._creatures)

    @property
    def time(self) -> float:
        """The seconds that have been simulated."""
        return self._epoch[0] + (self._schedule.steps - self._epoch[1]) / self._rate

    @property
    def timestep(self) -> float:
        """The length of a physics step, in seconds.

        Unless it has been set, it follows the quickest creature at every spawn and despawn: 1/120 for hips of 0.8 m
        or more, and often less for small bodies and beating wings. `update` then also cuts each step in two or three
        while a creature runs fast. Setting it to None goes back to that.
        """
        return self._fixed_step or 1 / self._rate

    @timestep.setter
    def timestep(self, seconds: float | None) -> None:
        self._refuse_mid_step("change the timestep")
        if seconds is not None:
            if not _numbers("timestep", seconds) > 0:
                raise InputError(f"timestep must be more than 0 seconds, not {seconds}.")
            for spawned in self._spawned():
                _check_step(spawned.blueprint, spawned.body, seconds)
        self._fixed_step = float(seconds or 0)
        self._bind()

    @property
    def water_level(self) -> float | None:
        """The Z of the water's surface, in metres. Everything below it is sea. None, the default, is no water."""
        return None if (level := float(self._medium["water_level"][0])) == NO_WATER else level

    @water_level.setter
    def water_level(self, metres: float | None) -> None:
        self._medium["water_level"] = NO_WATER if metres is None else _numbers("water_level", metres)

    @property
    def air_density(self) -> float:
        """In kg/m3, at every height. The default is Earth's 1.225, and 0 is a vacuum."""
        return float(self._medium["air_density"][0])

    @air_density.setter
    def air_density(self, density: float) -> None:
        if _numbers("air_density", density) < 0:
            raise InputError(f"air_density must be 0 kg/m3 or more, not {density}.")
        self._medium["air_density"] = density

    @property
    def wind(self) -> LVector3f:
        """The air's velocity well above the ground, in m/s. It has half that speed at 2 m up."""
        return LVector3f(*self._medium["wind"][0])

    @wind.setter
    def wind(self, velocity: ArrayLike) -> None:
        self._medium["wind"] = _numbers("wind", velocity, 3)

    def spawn(
        self,
        blueprint: Blueprint,
        pos: ArrayLike = (0, 0, 0),
        heading: float = 0.0,
        controller: Literal["auto"] | None = "auto",
    ) -> Creature:
        """Add a creature. The first ever spawned on a computer waits a minute or two for OE's kernels to compile.

        Args:
            blueprint: From `oe.load`, `oe.starter` or the editor.
            pos: Where its feet are, in metres. Under water it starts swimming, and high in the air a flyer starts
                at its cruising speed.
            heading: The way that it faces, in radians anticlockwise from +Y.
            controller: With "auto" it walks, swims and flies as its `controls` ask. With None its motors follow
                its `motor_velocities`.
        """
        self._refuse_mid_step("spawn")
        if not isinstance(blueprint, Blueprint):
            raise InputError(f"spawn takes a Blueprint, from oe.load or oe.starter, not a {type(blueprint).__name__}.")
        if controller not in ("auto", None):
            raise InputError(f'controller must be "auto" or None, not {controller!r}.')
        feet, heading = _numbers("pos", pos, 3), float(_numbers("heading", heading))
        body, names = _body_and_names(blueprint)
        _check_step(blueprint, body, self._fixed_step)
        placed = copy.copy(body)
        placed[CONTROLS]["manual"], placed[VITALS]["needy"] = controller is None, False
        put_feet_at(placed, feet, heading, self._terrain.heights_round(feet, body), self._medium)
        (creature,) = self._add([(blueprint, body, placed)])
        for node, name in zip(creature.bodies, names, strict=True):
            node.name = name
        return creature

    def despawn(self, creature: Creature) -> None:
        """Remove a creature, with its bodies, constraints and nodes."""
        self._refuse_mid_step("despawn")
        if creature not in self._creatures:
            gone = isinstance(creature, Creature) and creature._spawned is None
            raise InputError(f"{creature!r} {'has already been despawned' if gone else 'is not in this simulation'}.")
        entity = self._creatures.index(creature)
        self._terrain.detach(entity)
        creature._live.remove()
        creature._spawned = None
        del self._creatures[entity], self._rigs[entity]
        self._world.despawn(entity)
        self._bind()

    def update(self, dt: float) -> None:
        """Move on by `dt` seconds, stepping `physics` as often as needed. What is left over is kept for next time."""
        self._refuse_mid_step("update")
        if not 0 <= dt < math.inf:
            raise InputError(f"dt must be 0 seconds or more, and finite, not {dt}.")
        steps, owed = divmod(self._owed + dt + ROUNDING, self.timestep)
        self._owed = owed - ROUNDING
        self._run(int(steps))
        self._draw(dt)

    def pre_step(self) -> None:
        """For a host that steps Bullet itself: call this, `physics.do_physics(timestep, 0)`, and then `post_step`."""
        self._refuse_mid_step("call pre_step again")
        if self._schedule.substeps > 1:
            self._bind(1)
        self._run_stages(BEFORE_PHYSICS)
        self._mid_step = True
        if self._rigs and not self._step_check:
            self._step_check = StepCheck(self._rigs[-1].bodies[0])

    def post_step(self) -> None:
        """Read back what Bullet did in the one step, of `timestep` seconds, since `pre_step`."""
        if not self._mid_step:
            raise InputError("post_step must follow pre_step and one step of the physics.")
        self._mid_step = False
        self._earlier_poses[:] = self._poses
        self._run_stages(AFTER_PHYSICS)
        self._schedule.steps += 1
        if self._step_check:
            self._step_check.after_step(self.timestep)
        every = CONTROL_EVERY * max(round(self._rate / CONTROL_EVERY / DRAWING_RATE), 1)
        if self._schedule.steps % every == 0:
            self._draw(every * self.timestep)

    def _spawned(self) -> list[Spawned]:
        return [creature._live for creature in self._creatures]

    def _add(self, newcomers: Sequence[tuple[Blueprint | None, World, World]]) -> list[Creature]:
        """Each is a blueprint, its body as rigged, and a copy of that which has been placed."""
        from oe.control.rows import pack
        from oe.control.sense import sense

        first = self._world.entity_count
        for _, _, placed in newcomers:
            self._terrain.prepare(placed)
            sense(pack(Movers.from_world(placed)), placed[STEPS], placed[LINKS], placed[AXES], 0.0, 1.0)
            self._world.merge(placed)
        rigs = self._terrain.attach(self._world, range(first, self._world.entity_count), 1 / self._needed_rate())
        for (blueprint, body, _), rig in zip(newcomers, rigs, strict=True):
            self._creatures.append(Creature(Spawned(blueprint, body, self._world, rig), self._save, self._restore))
        self._rigs += rigs
        self._bind()
        return self._creatures[first:]

    def _needed_rate(self) -> float:
        if self._fixed_step:
            return 1 / self._fixed_step
        return self._rate_scale * step_rate(self._world, self._terrain.iterations)

    def _bind(self, substeps: int = 0) -> None:
        """Make the schedule afresh, since spawning and despawning replace the World's tables."""
        substeps = 1 if self._fixed_step else substeps or self._schedule.substeps
        world, steps, everyone = self._world, self._schedule.steps, self._spawned()
        if (rate := self._needed_rate()) != self._rate:
            self._epoch, self._rate = (self.time, steps), rate
        step = self.timestep / substeps
        for entity, rig in enumerate(self._rigs):
            rig.bind(world, entity, step)
        frictions = {spawned.entity: spawned.friction for spawned in everyone if spawned.friction}
        stages = make_stages(world, self._medium, self._terrain, self._rigs, frictions, step)
        manual = [spawned for spawned in everyone if spawned.rig.mover.controls["manual"]]
        stages["decide"] += [System(spawned.manual_system(), CONTROL_EVERY) for spawned in manual]
        self._movers, self._poses = Movers.from_world(world), world[LINKS]["pose"]
        self._earlier_poses = self._poses.copy()
        # With Panda3D's transform cache on and no ShowBase to sweep it, every pose would be kept for ever.
        stages["read back"].append(System(TransformState.garbage_collect, LIVE_EVERY, last=True))
        for stage, system in self._added_systems:
            stages[stage].append(system._replace(every=system.every * substeps) if system.every > 1 else system)
        for stage, system in self._grip_systems():
            stages[stage].append(system)
        self._schedule = Schedule(stages, steps, substeps)
        self._step_check = None

    def _grip_systems(self) -> list[tuple[str, System]]:
        """Only a landscape has things to take hold of."""
        return []

    def _run(self, steps: int) -> None:
        with self._watching_for_blow_ups():
            begun = self._schedule.steps % CONTROL_EVERY
            if ticks := (begun + steps) // CONTROL_EVERY:  # The poses before the last of them are kept for drawing.
                self._run_steps(early := max((ticks - 1) * CONTROL_EVERY - begun, 0))
                self._earlier_poses[:], steps = self._poses, steps - early
            self._run_steps(steps)

    def _run_steps(self, steps: int) -> None:
        """Steps are cut finer or coarser only at fixed times, so that a run does not depend on the frame rate."""
        while steps:
            begun, present = self._schedule.steps % LIVE_EVERY, self._schedule.substeps
            needed = present if begun or self._fixed_step else self._substeps_needed(present)
            if needed != present:
                earlier = self._earlier_poses
                self._bind(needed)
                self._earlier_poses = earlier
            self._schedule.run(some := min(steps, LIVE_EVERY - begun))
            steps -= some

    def _substeps_needed(self, present: int) -> int:
        return substeps_needed(self._movers, self.timestep, present)

    def _run_stages(self, stages: Sequence[str]) -> None:
        with self._watching_for_blow_ups():
            for system in self._schedule.due(self._schedule.steps, stages):
                system()

    @contextmanager
    def _watching_for_blow_ups(self) -> Iterator[None]:
        try:
            yield
        except (AssertionError, OverflowError, ValueError) as error:  # How Panda3D and Python report a NaN.
            raise BlewUpError(BLEW_UP) from error
        if not all(math.hypot(*velocity) < WILDEST_SPEED for velocity in self._movers.now["velocity"].tolist()):
            raise BlewUpError(BLEW_UP)

    def _lag(self) -> float:
        """Bodies are drawn a tick late, between their last two poses. This is the seconds behind the newer."""
        return (CONTROL_EVERY - self._schedule.steps % CONTROL_EVERY) * self.timestep - self._owed

    def _smooth_poses(self) -> Array:
        poses: Array = self._poses + (self._earlier_poses - self._poses) * (self._lag() / CONTROL_EVERY / self.timestep)
        return poses

    def _draw(self, seconds: float) -> None:
        poses = self._smooth_poses()
        for spawned in self._spawned():
            first = int(spawned.rig.mover.build["first_link"])
            spawned.draw(poses[first : first + len(spawned.rig.bodies)], seconds, self._weather)

    def _weather(self) -> Weather:
        medium = self._medium[0]
        x, y, z = medium["wind"].tolist()
        return Weather(float(medium["gravity"]), self.air_density, (x, y, z), float(medium["water_level"]))

    def _save(self, spawned: Spawned) -> CreatureState:
        self._refuse_mid_step("get a state")
        tables = self._world.extract(spawned.entity, without=(OBSTACLES,))
        tables[LINKS]["pose"] = spawned.rig.poses()
        return CreatureState(tables, spawned.rig.speeds(), spawned.motor_velocities.copy(), self._schedule.steps)

    def _restore(self, spawned: Spawned, state: CreatureState) -> None:
        self._refuse_mid_step("set a state")
        mover, entity = spawned.rig.mover, spawned.entity
        manual, obstacles = mover.controls["manual"], mover.build["first_obstacle"]
        self._world.assign(entity, state._tables)
        mover.controls["manual"], mover.build["first_obstacle"], mover.now["obstacle_count"] = manual, obstacles, 0
        spawned.restore(state)
        self._restore_grips(spawned)
        self._terrain.refresh(entity)
        if len(self._creatures) == 1:  # Then the schedule can go on from the same point of its cycle.
            self._epoch, self._schedule.steps = (self.time, state._steps), state._steps
        self._bind()
        self._draw(0.0)

    def _restore_grips(self, spawned: Spawned) -> None:
        """A host's world has nothing to hold on to, so a creature that was climbing lets go."""
        mover = spawned.rig.mover
        if mover.status["mode"] == GRIPPING:
            mover.status["mode"] = WALKING if mover.build["leg_count"] else CRAWLING

    def _refuse_mid_step(self, doing: str) -> None:
        if self._mid_step:
            raise InputError(f"You cannot {doing} between pre_step and post_step.")


def _level_world() -> BulletWorld:
    physics, ground = new_bullet_world("mask"), BulletRigidBodyNode("ground")
    physics.set_gravity(0, 0, -EARTH_GRAVITY)
    ground.add_shape(BulletPlaneShape(LVector3f(0, 0, 1), 0))
    physics.attach(ground)
    return physics


def _check_step(blueprint: Blueprint | None, body: World, seconds: float) -> None:
    if seconds * (rate := step_rate(body)) > 1 + 1e-6:
        name = blueprint.name if blueprint else "this creature"
        raise InputError(f"A timestep of {seconds:.4g} s is too long for {name}, which needs 1/{rate} s or less.")


def _numbers(name: str, value: ArrayLike, count: int = 0) -> Array:
    """`count` finite numbers, or with no count, one by itself."""
    with suppress(TypeError, ValueError):
        numbers = np.array(value)
        if numbers.shape == ((count,) if count else ()) and np.isfinite(numbers).all():
            return numbers.astype(float)
    raise InputError(f"{name} must be {f'{count} finite numbers' if count else 'a finite number'}, not {value!r}.")
