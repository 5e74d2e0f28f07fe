"""The runtime in one of OE's own landscapes, such as the crater, where creatures of any size have needs and aids."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.control.mover import Movers
from oe.core.arrays import Array, Table
from oe.core.schedule import Schedule, System
from oe.core.world import World
from oe.habitat.conditions import DRY, Conditions
from oe.habitat.landscape import Landscape
from oe.habitat.medium import describe
from oe.physics.harness import Harness
from oe.physics.land import LandPatch, LandTerrain
from oe.physics.tether import Tether
from oe.physics.things import LOOK_SECONDS, LooseThings, Thing
from oe.physiology.components import ALIVE, MUSCLES, VITALS
from oe.sim.creature import Creature, CreatureState, Spawned
from oe.sim.feet import FootfallLog
from oe.sim.gripping import Gripping
from oe.sim.placement import Placement, put_down
from oe.sim.simulation import Simulation
from oe.sim.stages import CONTROL_EVERY


class LandscapeSimulation(Simulation):
    """A Simulation whose tables are open to OE's own scenes and tasks. Entities are numbered as `creatures` is."""

    def __init__(
        self,
        creatures: Sequence[tuple[World, Placement | None]],
        land: Landscape,
        conditions: Conditions = DRY,
        refinement: int = 1,
        together: bool = False,
    ) -> None:
        """Start with these rigged bodies. One with no placement goes on from the pose and the state in its World.

        `refinement` multiplies the step rate, to check that a result does not depend on it. Creatures collide only
        if they are `together`.
        """
        self.land, self._land_terrain = land, LandTerrain(land, together, self._is_watched)
        self.things: list[Thing] = []  # That lie about. Add to them, and never take any away.
        self.gripping: list[Gripping] = []  # by entity
        self._tick_systems: list[tuple[str, System]] = []
        self._start(self._land_terrain, refinement)
        self.world, self.medium, self.rigs = self._world, self._medium, self._rigs
        self.harness, self.tether = Harness(self.rigs), Tether(self.world, self.rigs)
        self._added_systems.append(("apply", System(self._apply_aids)))
        self._loose_things = LooseThings(self.things, self.patches, self._is_taken)
        self._has_step_systems = False
        self.set_conditions(conditions)
        self.add_bodies(creatures)

    def add_bodies(self, creatures: Sequence[tuple[World, Placement | None]]) -> list[Creature]:
        """Add more, as at the start. If they are `together`, their sizes must be within the range of the first."""
        placed = [copy.copy(body) for body, _ in creatures]
        for world, (_, placement) in zip(placed, creatures, strict=True):
            if placement:
                surface = self.land.tops if placement.on_top else self.land.ground
                put_down(world, placement, surface.height_at, self.medium)
        return self._add([(None, body, world) for (body, _), world in zip(creatures, placed, strict=True)])

    @property
    def movers(self) -> Movers:
        return self._movers

    @property
    def vitals(self) -> Table:
        return self.world[VITALS]

    @property
    def patches(self) -> list[LandPatch]:
        return self._land_terrain.patches

    @property
    def schedule(self) -> Schedule:
        return self._schedule

    @property
    def tick(self) -> float:
        """The seconds between two runs of the controllers."""
        return CONTROL_EVERY * self.timestep

    @property
    def substep(self) -> float:
        """The seconds in one step of Bullet, which is less than `timestep` while a creature runs fast."""
        return self.timestep / self._schedule.substeps

    @property
    def lag(self) -> float:
        """The seconds by which `smooth_poses` are behind the tables."""
        return self._lag()

    @property
    def smooth_poses(self) -> Array:
        """Every link's pose between the last two ticks, so that motion looks smooth at any frame rate."""
        return self._smooth_poses()

    @cached_property
    def footfalls(self) -> FootfallLog:
        """Each landing of a foot, from the first time that this is asked for."""
        log = FootfallLog(self.world, self.rigs)
        self.add_system("physics", lambda: log.read(self.time), self.tick, last=True)
        return log

    def add_system(self, stage: str, run: Callable[[], object], period: float = 0.0, last: bool = False) -> None:
        """Call `run` at the end of a stage, on the first or the `last` step of every `period` seconds."""
        self._added_systems.append((stage, System(run, every := max(round(period / self.timestep), 1), last)))
        self._has_step_systems |= every == 1 and stage != "decide"
        self._bind()

    def add_tick_system(self, stage: str, run: Callable[[], object], last: bool = False) -> None:
        """Call `run` at the end of a stage whenever the controllers run, however finely steps are cut."""
        self._tick_systems.append((stage, System(run, CONTROL_EVERY, last)))
        self._bind()

    def advance(self, seconds: float) -> None:
        """Run the whole number of steps nearest to `seconds`, for a task with no frames to keep in time with."""
        self._run(round(seconds * self._rate))

    def set_conditions(self, conditions: Conditions) -> None:
        self.conditions = conditions
        describe(self.medium, conditions)
        self._land_terrain.set_gravity(conditions.gravity)

    def set_fixtures(self, solids: Table) -> None:
        """Replace the solids that stand among creatures that are `together`, besides those of the land."""
        self._land_terrain.fixtures.replace(solids, self.rigs[0].space)

    def extract(self, entity: int) -> tuple[World, Array]:
        """A creature's tables and its links' speeds, from which it can go on in another simulation."""
        state = self._save(self._spawned()[entity])
        return state._tables, state._speeds

    def set_needs(self, on: bool) -> None:
        """Switching them off also revives and heals."""
        vitals, muscles = self.vitals, self.world[MUSCLES]
        vitals["needy"] = on & vitals["mortal"]
        if not on:
            self.movers.controls["limp"] &= vitals["death"] == ALIVE
            vitals["death"], vitals["oxygen"], vitals["poison"], vitals["wasted"] = ALIVE, 1, 0, 0
            muscles["torn"] = muscles["broken"] = 0

    def joint_gaps(self) -> Array:
        """How far apart the two halves of each creature's worst joint are, in metres."""
        from oe.core.compiler import direct
        from oe.physics.copies import measure_gaps

        direct(partial(measure_gaps, self.world[LINKS], worst := np.zeros(self.world.entity_count)))()
        return worst

    def despawn(self, creature: Creature) -> None:
        if creature in self._creatures:
            self.gripping.pop(self._creatures.index(creature)).remove()
        super().despawn(creature)

    def nearest_thing(self, entity: int) -> Thing | None:
        """The nearest thing that a creature could go and fetch, leaving out those that others have."""
        return self.gripping[entity].nearest_thing({gripping.thing for gripping in self.gripping})

    def pick_up(self, entity: int, thing: Thing) -> bool:
        """Send a creature to fetch one of `things`. Returns False if it cannot try, or another has the thing."""
        if any(gripping.thing is thing for gripping in self.gripping):
            return False
        for gripping in self.gripping:
            if gripping is not self.gripping[entity]:
                gripping.forget(thing)
        return self.gripping[entity].pick_up(thing)

    def _add(self, newcomers: Sequence[tuple[Blueprint | None, World, World]]) -> list[Creature]:
        creatures = super()._add(newcomers)
        for patch in self.patches[len(self.gripping) :]:
            self.gripping.append(Gripping(self.world, patch, self.medium, self.things, self._schedule_grips))
            self.gripping[-1].restore(set(self.things))  # A body that goes on from its tables arrives with nothing.
        self._schedule_grips()
        return creatures

    def _restore(self, spawned: Spawned, state: CreatureState) -> None:
        self.gripping[spawned.entity].remove()
        super()._restore(spawned, state)

    def _restore_grips(self, spawned: Spawned) -> None:
        own = self.gripping[spawned.entity]
        others = [gripping for gripping in self.gripping if gripping is not own]
        own.restore({gripping.thing for gripping in others})
        if thing := own.thing:
            for gripping in others:
                gripping.forget(thing)

    def _run(self, steps: int) -> None:
        super()._run(steps)
        if self._uses_grips:
            self._schedule_grips()

    def _substeps_needed(self, present: int) -> int:
        needed = super()._substeps_needed(present)
        if self._uses_grips:
            return max(needed, *(gripping.substeps(self.timestep * self._rate_scale) for gripping in self.gripping))
        return needed

    def _is_watched(self) -> bool:
        """Whether something pushes the bodies or reads them between the two steps of a tick."""
        return self._has_step_systems or self._uses_grips or self.harness.on or self.tether.hold is not None

    def _is_taken(self, thing: Thing) -> bool:
        return any(gripping.has(thing) for gripping in self.gripping)

    def _look_for_things(self) -> None:
        self._loose_things.look(self.conditions.water_level, self.conditions.gravity)

    def _schedule_grips(self) -> None:
        if any(gripping.busy != gripping.scheduled for gripping in self.gripping):
            earlier = self._earlier_poses
            self._bind()
            self._earlier_poses = earlier

    def _grip_systems(self) -> list[tuple[str, System]]:
        systems = [system for gripping in self.gripping for system in gripping.systems()]
        self._uses_grips = bool(systems)
        looks = CONTROL_EVERY * max(round(LOOK_SECONDS / CONTROL_EVERY / self.rigs[0].step), 1) if self.rigs else 1
        reading = System(self._loose_things.read, CONTROL_EVERY, last=True)
        return [*systems, *self._tick_systems, ("decide", System(self._look_for_things, looks)), ("read back", reading)]

    def _apply_aids(self) -> None:
        if self.harness.on:
            self.harness.apply()
        if self.tether.hold:
            self.tether.apply()
