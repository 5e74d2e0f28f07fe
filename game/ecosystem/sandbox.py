"""The sandbox: a crater whose animals and plants live, breed and die at a fixed tick. It needs no window."""

import copy
import math
from typing import Any

import numpy as np

from game.crater.crater import load_crater
from game.crater.setup import Setup
from game.ecosystem import chronicle, climate, clutches, heredity, rates
from game.ecosystem import components as c
from game.ecosystem.components import ANIMALS, GAMETES, PLANTS, STATE
from game.ecosystem.evolution.calibration import calibrate
from game.ecosystem.evolution.phenotypes import develop, develop_plants
from game.ecosystem.evolution.traits import founder_traits
from game.ecosystem.genes import inheritance
from game.ecosystem.genes.genome import PLANT_GENES
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.nearby import NearAnimals
from game.ecosystem.pasture import Pasture
from game.ecosystem.placing import ReleaseSite
from game.ecosystem.plugin_systems import run_plugins
from game.ecosystem.records import Records
from game.ecosystem.rules import ClimateChange, Rules
from game.ecosystem.species import FOUNDERS, Species, SpeciesRegistry, founding_strain
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.caste import MOST_CASTES
from oe.core.arrays import Array, Table, joined
from oe.core.errors import InputError
from oe.core.schedule import Schedule, System
from oe.core.world import World
from oe.habitat.conditions import Conditions
from oe.habitat.medium import MEDIUM, describe

SNAPSHOT_FIELDS = ("setup", "rules", "registry", "records", "world", "ticks", "forecast")
SAVED_GRIDS = ("forage", "lava")
SPLIT_EVERY = 6  # counts of the census
SCARCE = 4  # With fewer than this alive, a caste that its species needs is born first.
RETIMING_STARTS, RETIMING_ENDS = 2.0, 10.0  # seconds after a change of gravity or air


class Sandbox:
    def __init__(
        self, setup: Setup, rules: Rules, seed: int = 0, job_queue: JobQueue | None = None, processes: int = 0
    ) -> None:
        """`processes` is how many worker processes run Bullet. With 0 it runs in this one."""
        self.crater, self.seed, self.setup, self.rules = load_crater(setup.seed), seed, setup, rules
        self.registry, self.records = SpeciesRegistry(job_queue or JobQueue(), setup.conditions), Records()
        self.pasture, self.nearby = Pasture(self.crater), NearAnimals(self.crater.land, processes)
        self.world, self.ticks, self._changed_at = World(), 0, -math.inf
        self.forecast: tuple[ClimateChange, ...] = ()  # The changes still to come, in order.
        self.designs: dict[int, int] = {}  # For a species that the player designs: the strain of all its young.
        environment = self.world.spawn()  # Each animal, plant and gamete is a further entity.
        self.world.add(STATE, environment, 1, seed=seed)
        self.world.add(MEDIUM, environment, 1)
        self.schedule = Schedule(
            {
                "read back": [System(self._read_back), System(self._advance_clock)],
                "grow": [System(self._grow, rates.GROW_EVERY, last=True)],
                "think": [System(self._think, rates.THINK_EVERY, last=True)],
                "act": [System(self._act), System(self._keep_room)],
                "record": [System(self._record_deaths), System(self._evolve, rates.CENSUS_EVERY, last=True)],
                "physics": [System(self._start_physics)],
            }
        )
        self.set_rules(rules)
        self.pasture.fill()

    @property
    def animals(self) -> Table:
        return self.world[ANIMALS]

    @property
    def plants(self) -> Table:
        return self.world[PLANTS]

    @property
    def gametes(self) -> Table:
        return self.world[GAMETES]

    @property
    def clutches(self) -> Table:
        return self.world[clutches.CLUTCHES]

    @property
    def state(self) -> Table:
        return self.world[STATE]

    @property
    def medium(self) -> Table:
        return self.world[MEDIUM]

    @property
    def time(self) -> float:
        return self.ticks * rates.TICK

    @property
    def living(self) -> Table:
        living: Table = self.animals[self.animals["death"] == 0]
        return living

    def row_of(self, animal: int) -> int | None:
        """The row of `animals` that has an id, or None if that animal has been despawned."""
        row = int(self.animals["id"].searchsorted(animal))
        return row if row < len(self.animals) and self.animals["id"][row] == animal else None

    def set_rules(self, rules: Rules) -> None:
        switched, self.rules, self.state["selection"] = rules.selection != self.rules.selection, rules, rules.selection
        self.state["barrier"], self.state["territory"] = rules.barrier, rules.territory
        if switched:
            self.develop()
        self._set_temperatures()
        describe(self.medium, self.setup.conditions)
        self.pasture.set_climate(self.setup.conditions, rules.forage)

    def develop(self) -> None:
        """Work out every organism's figures again, after a change to its genes or to what they are scaled from."""
        develop(self.registry, self.animals, self.rules.selection)
        develop_plants(self.registry.plant_types, self.plants, self.rules.selection)
        self.clutches["body_type"] = self.registry.body_type_rows(self.clutches)

    def set_conditions(self, conditions: Conditions) -> None:
        if conditions != self.setup.conditions:
            self.setup, self._changed_at = self.setup.changed(conditions=conditions), self.time
            self.set_rules(self.rules)

    def release(
        self,
        blueprint: Blueprint,
        count: int,
        x: float,
        y: float,
        spread: float = 0.0,
        caste: int | None = None,
        genes: tuple[float, ...] = FOUNDERS,
        varied: bool = True,
    ) -> None:
        """Add grown animals or plants, on ground that suits them, within `spread` metres or as far as they need.

        If the species is new, `genes` are its founder's. Animals vary about those, if they are `varied`.
        """
        ground, registry = self.crater.land.ground, self.registry
        if max(abs(x), abs(y)) > ground.half_width:
            raise InputError("That is outside the crater.")
        site = ReleaseSite(x, y, spread, ground, self.pasture.ground.rough, self.setup.conditions.water_level)
        blueprint = castes.with_active(blueprint)
        species = registry.released_species(blueprint, aquatic := site.is_wet and blueprint.is_rooted)
        if species is None:
            species = self._add_species(Species(founder=blueprint, aquatic=aquatic, genes=genes, began=self.time))
        stream = [self.seed, self.ticks, self.records.next_id - 1, len(self.plants), heredity.RELEASE_STREAM]
        if blueprint.is_rooted:
            self._plant(species, count, site, np.random.default_rng(stream))
        else:
            self._release_animals(species, count, site, caste, varied, np.random.default_rng(stream))
        self.records.log(
            self.time, "release", f"{count:,} of {blueprint.name} were released.", species, np.array((x, y))
        )
        self._think()
        self._take_census()

    def _add_species(self, kind: Species) -> int:
        """A body that cannot be tried is refused before anything has changed."""
        registry = copy.copy(self.registry)
        species = registry.add_species(kind)
        registry.species[species] = kind.changed(traits=tuple(founder_traits(registry, species).tolist()))
        vars(self.registry).update(vars(registry))
        self.records.add_species()
        self.records.tallies["means"][species] = registry.species[species].traits
        return species

    def _plant(self, species: int, count: int, site: ReleaseSite, rng: np.random.Generator) -> None:
        plant_types, most = self.registry.plant_types, self.rules.max_plants
        if (growing := int((self.plants["species"] == species).sum())) + count > most:
            room = f"{most:,} of each plant" + f", and has {growing:,} of this" * bool(growing)
            raise InputError(f"{count:,} of {self.registry.species[species].name} are too many: a world holds {room}.")
        places = site.plant_places(count, float(plant_types["spacing"][species]), rng)
        seeds = np.column_stack([places, [(species, 0)] * count, np.ones((count, len(PLANT_GENES)))])
        self.world.spawn_each(PLANTS, heredity.new_plants(plant_types, seeds, self.rules, rng, grown=True))

    def _release_animals(
        self, species: int, count: int, site: ReleaseSite, caste: int | None, varied: bool, rng: np.random.Generator
    ) -> None:
        registry, kind = self.registry, self.registry.species[species]
        strain = registry.strain_like(founding_strain(species, kind))
        kinds = heredity.founding_castes(registry.castes(strain), count) if caste is None else np.full(count, caste)
        rows = heredity.new_animals(registry, strain, kinds, 1.0, rng)
        body_types = registry.body_type_rows(rows)
        site.place_animals(rows, registry.body_types["gills"][body_types] > 0, rng)
        rows["age"] = rng.uniform(rates.GROWING_DAYS, rates.LIFE_DAYS / 2, count)
        rows["fat"] = rates.RELEASED_FAT * rows["fat"] / rates.NEWBORN_FAT
        deviations = heredity.spreads_of(registry, strain) * self.rules.variation * varied
        rows["genes"] = inheritance.varied(np.tile(kind.genes, (count, 1)), deviations, rng)
        self.records.register(rows, self.time)
        self._spawn_animals([rows])

    def hatch(self, strain: int, count: int, mother: Table) -> int:
        """Bear a litter of a strain now, in place of any that a mother is carrying. Returns the id of its first."""
        young = heredity.Breeding(self.registry, self.rules, self.seed, self.ticks).litter_of(mother, strain, count)
        self.records.register(young, self.time, int(mother["id"]), int(mother["sire"]))
        mother["due"] = 0
        self._spawn_animals([young])
        self._think()  # This gives them their mass.
        return int(young["id"][0])

    def remove(self, species: int) -> None:
        """Remove every organism of a species. Its animals stay in the lineage."""
        self.animals["death"][(self.animals["species"] == species) & (self.animals["death"] == 0)] = c.REMOVED
        self.animals["meat"][self.animals["species"] == species] = 0
        self.animals["seed_species"][self.animals["seed_species"] == species + 1] = 0
        self.gametes["expiry"][self.gametes["species"] == species] = 0
        self.world.despawn(self.clutches["entity"][self.clutches["species"] == species])
        self.keep_plants(self.plants["species"] != species)
        self._record_deaths()
        self._think()

    def advance(self, seconds: float) -> None:
        self.schedule.steps = self.ticks  # Loading and undoing set the clock.
        self.schedule.run(round(seconds / rates.TICK))

    def tick(self) -> None:
        self.advance(rates.TICK)

    def snapshot(self) -> dict[str, Any]:
        """A copy of all that changes, for `restore`."""
        copies = {name: copy.copy(getattr(self, name)) for name in SNAPSHOT_FIELDS}
        return copies | {name: getattr(self.pasture.ground, name).copy() for name in SAVED_GRIDS}

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.nearby.clear(self.animals)
        vars(self).update({name: copy.copy(snapshot[name]) for name in SNAPSHOT_FIELDS})
        self.animals["near"] = self.animals["driven"] = False
        for name in SAVED_GRIDS:
            getattr(self.pasture.ground, name)[:] = snapshot[name]
        self.set_rules(self.rules)

    def close(self) -> None:
        self.nearby.close()

    def _read_back(self) -> None:
        self.nearby.finish(self.animals, self.registry.body_types)

    def _advance_clock(self) -> None:
        self.ticks += 1
        self.state["tick"], self.state["time"] = self.ticks, self.time
        self._set_temperatures()

    def _set_temperatures(self) -> None:
        air, water = climate.temperatures(self.setup.conditions, self.rules.seasons, self.time)
        self.state["air_temperature"], self.state["water_temperature"] = air, water

    def _act(self) -> None:
        from game.ecosystem.kernels.acting import act
        from game.ecosystem.kernels.gesturing import gesture

        body_types, plant_types = self.registry.body_types, self.registry.plant_types
        act(self.animals, body_types, self.plants, plant_types, self.pasture.ground, self.state, self.medium)
        gesture(self.animals, body_types, self.plants, plant_types, self.pasture.ground, self.state, self.medium)

    def _keep_room(self) -> None:
        from game.ecosystem.kernels.room import keep_room

        body_types, plant_types = self.registry.body_types, self.registry.plant_types
        keep_room(self.animals, body_types, self.plants, plant_types, self.pasture.ground, self.state, self.medium)

    def _record_deaths(self) -> None:
        self.records.record_deaths(self.animals, self.time)

    def _evolve(self) -> None:
        """Follow the forecast, keep the trials up to date, notice new species, and take the census."""
        records, registry, selection = self.records, self.registry, self.rules.selection
        while self.forecast and self.forecast[0].at <= self.time:
            change, self.forecast = self.forecast[0], self.forecast[1:]
            self.set_conditions(change.applied_to(self.setup.conditions))
            records.log(self.time, "climate", change.text)
        registry.job_queue.forget_abandoned(self.time)
        if calibrate(registry, self.animals, self.time, selection):
            self.develop()
        is_due = selection and self.ticks % (SPLIT_EVERY * rates.CENSUS_EVERY) == 0
        if is_due and chronicle.split_species(records, registry, self.rules, self.animals, self.clutches, self.time):
            self.develop()
        self._take_census()

    def _take_census(self) -> None:
        chronicle.take_census(self.records, self.registry, self.rules, self.living, self.plants, self.time)

    def _start_physics(self) -> None:
        self.nearby.begin(self.animals, self.plants, self.registry, self.setup.conditions, self.ticks)

    def _think(self) -> None:
        from game.ecosystem.kernels.family import keep_together
        from game.ecosystem.kernels.mind import think

        breeding = heredity.Breeding(self.registry, self.rules, self.seed, self.ticks)
        self._lay_eggs()
        self._spawn_animals(self._births(breeding))
        self._despawn_spent()
        self._retime_gaits()
        self.registry.body_types["fertile"] = self.fertile_species()[self.registry.body_types["species"]]
        animals, body_types, plant_types = self.animals, self.registry.body_types, self.registry.plant_types
        animals["body_type"], was_pregnant = self.registry.body_type_rows(animals), animals["due"] > 0
        self.clutches["body_type"] = self.registry.body_type_rows(self.clutches)
        run_plugins(animals, self.time)
        think(animals, body_types, self.plants, plant_types, self.gametes, self.pasture.ground, self.state, self.medium)
        keep_together(animals, body_types, self.clutches, self.pasture.ground, self.medium)
        if self.rules.new_bodies or animals["irradiated"].any():
            herds = np.bincount(animals["species"][animals["death"] == 0])
            for row in np.flatnonzero((animals["due"] > 0) & ~was_pregnant):
                altitude = self.crater.land.ground.height_at(*animals["place"][row, :2]) - self.medium["water_level"][0]
                herd = int(herds[animals["species"][row]])
                animals["mutant_brood"][row] = breeding.draw_mutation(animals[row], altitude, herd)
            animals["mutant_brood"][np.isin(animals["species"], list(self.designs))] = 0
        if self.registry.job_queue.works_ahead:
            for row in np.flatnonzero(animals["mutant_brood"]):
                self.registry.job_queue.send(breeding.mutation_job(animals[row]), float(animals["due"][row]))
        if animals["shedding"].any():
            self.world.spawn_each(GAMETES, breeding.gametes_of(animals[animals["shedding"] > 0]))
            animals["shedding"] = 0

    def fertile_species(self) -> Array:
        """Whether each species may have births now: it has all the castes that it needs, and is under the cap."""
        counts = self._caste_counts()
        complete = ((counts > 0) | ~self.registry.needed).all(1)
        return np.asarray(complete & (counts.sum(1) < self.rules.max_population) & ~self.state["contest"])

    def _caste_counts(self) -> Array:
        """How many are alive, by species and caste."""
        alive, needed = self.animals["death"] == 0, self.registry.needed
        keys = self.animals["species"][alive] * MOST_CASTES + self.animals["caste"][alive]
        return np.bincount(keys, minlength=needed.size).reshape(needed.shape)

    def _lay_eggs(self) -> None:
        ground, level = self.crater.land.ground, self.setup.conditions.water_level
        if len(laid := clutches.lay(self.animals, self.clutches, self.registry, self.time, ground, level)):
            self.world.spawn_each(clutches.CLUTCHES, laid)

    def _births(self, breeding: heredity.Breeding) -> list[Table]:
        """The broods that are due, born or hatched. One is lost if its species may have no births now."""
        broods, fertile = [], self.fertile_species()
        scarce = self.registry.needed & (self._caste_counts() < SCARCE)
        for mother, time in clutches.take_due(self.animals, self.clutches, self.registry, self.time):
            if fertile[species := int(mother["species"])]:
                known = self.registry.strain_count
                needed = np.flatnonzero(scarce[species]).tolist()
                broods.append(breeding.brood_of(mother, needed, self.designs.get(species)))
                self.records.register(broods[-1], time, int(mother["id"]), int(mother["sire"]))
                if self.registry.strain_count > known:
                    change, name = self.registry.strains[known].changes[-1], self.registry.species[species].name
                    text = f"{name}: a brood was born with a new body ({change})."
                    self.records.log(self.time, "body", text, species, mother["place"])
        return broods

    def _spawn_animals(self, newcomers: list[Table]) -> None:
        for rows in newcomers:
            rows["previous"], rows["aim"] = np.column_stack([rows["place"], rows["heading"]]), rows["place"]
        if newcomers:
            develop(self.registry, rows := joined(newcomers), self.rules.selection)
            self.world.spawn_each(ANIMALS, rows)

    def _despawn_spent(self) -> None:
        """Despawn eaten carcasses, spoiled gametes and old shells. Targets are rows, so animals then choose anew."""
        eaten = self.animals["entity"][(self.animals["death"] > 0) & (self.animals["meat"] <= 0)]
        spoiled = self.gametes["entity"][self.gametes["expiry"] <= self.time]
        shells = self.clutches["entity"][clutches.are_gone(self.clutches, self.time)]
        if len(eaten) or len(spoiled) or len(shells):
            self.world.despawn(np.concatenate([eaten, spoiled, shells]))
        if self.ticks % rates.CENSUS_EVERY == 0:
            animals = self.animals
            strains = (animals["strain"], animals["sire_strain"][animals["due"] > 0], self.gametes["sire_strain"])
            in_eggs = self.clutches["strain"], self.clutches["sire_strain"]
            self.registry.keep_only({*np.unique(np.concatenate(strains + in_eggs)).tolist(), *self.designs.values()})

    def _retime_gaits(self) -> None:
        """After a change of gravity or air, measure every body type's speeds again."""
        conditions = self.setup.conditions
        if conditions != self.registry.conditions and self.time >= self._changed_at + RETIMING_STARTS:
            for job in self.registry.profile_jobs(conditions):
                self.registry.job_queue.send(job, self._changed_at + RETIMING_ENDS)
            if self.time >= self._changed_at + RETIMING_ENDS:
                self.registry.measure_under(conditions)
                self.develop()

    def _grow(self) -> None:
        from game.ecosystem.kernels.growing import DAYS, grow

        if self.state["contest"][0]:
            return
        plants, plant_types, animals = self.plants, self.registry.plant_types, self.animals
        self.pasture.grow(DAYS, float(self.state["air_temperature"][0]), plants, plant_types, animals)
        seeds = grow(plants, plant_types, animals, self.pasture.growth, self.pasture.ground, self.state, self.medium)
        self.keep_plants((plants["withered"] < 1) & (plants["age"] < plants["lifespan"]))
        if len(seeds):
            kinds, counts = seeds[:, 3].astype(int), np.bincount(self.plants["species"], minlength=len(plant_types))
            places_in_line = (kinds[:, None] == np.arange(len(counts))).cumsum(0)[np.arange(len(kinds)), kinds]
            seeds = seeds[counts[kinds] + places_in_line <= self.rules.max_plants]
            rng = np.random.default_rng([self.seed, self.ticks, heredity.SEEDLING_STREAM])
            self.world.spawn_each(PLANTS, heredity.new_plants(plant_types, seeds, self.rules, rng, grown=False))

    def keep_plants(self, staying: Array) -> None:
        """Despawn the other plants, and keep each animal's target on the same plant."""
        if not staying.all():
            eating, targets = self.animals["target_kind"] == c.PLANT, self.animals["target"]
            targets[eating] = np.where(staying, staying.cumsum() - 1, -1)[targets[eating]]
            self.animals["target_kind"][eating & (targets < 0)] = c.NOTHING
            self.world.despawn(self.plants["entity"][~staying])
