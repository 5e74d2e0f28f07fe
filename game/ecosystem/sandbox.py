"""A living crater, at a fixed tick. It needs no window."""

import copy
import math
from typing import Any

import numpy as np

from game.crater.crater import load_crater
from game.crater.setup import Setup
from game.ecosystem import components as c
from game.ecosystem import heredity, rates
from game.ecosystem.components import ANIMALS, CROPS, PARCELS, STATE
from game.ecosystem.job_queue import Errands
from game.ecosystem.nearby import Nearby
from game.ecosystem.pasture import Pasture
from game.ecosystem.plugin_systems import run_plugins
from game.ecosystem.records import Records
from game.ecosystem.rules import Rules
from game.ecosystem.species import Species, Stock
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.caste import MOST_CASTES
from oe.control.components import MEDIUM
from oe.core.arrays import Array, Table, joined
from oe.core.elements import WATER
from oe.core.errors import InputError
from oe.core.schedule import Schedule, System
from oe.core.world import World
from oe.habitat.conditions import Conditions
from oe.sim.engine import describe

MOST_PLANTS, PLACING_TRIES = 5000, 30  # of one species
CHANGING = ("setup", "rules", "stock", "records", "world", "ticks")
SETTLING, MEASURING = 2.0, 10.0  # Seconds after a change of gravity or air, when new trials start and when they count.


class Sandbox:
    def __init__(
        self, setup: Setup, rules: Rules, seed: int = 0, errands: Errands | None = None, helpers: int = 0
    ) -> None:
        """`helpers` is how many processes run Bullet."""
        self.crater, self.seed, self.setup, self.rules = load_crater(setup.seed), seed, setup, rules
        self.stock, self.records = Stock(errands or Errands(), setup.conditions), Records()
        self.pasture, self.nearby = Pasture(self.crater), Nearby(self.crater.land, helpers)
        self.world, self.ticks, self._changed = World(), 0, -math.inf
        environment = self.world.spawn()  # Each animal, plant and parcel is a further entity.
        self.world.add(STATE, environment, 1, seed=seed)
        self.world.add(MEDIUM, environment, 1)
        self.schedule = Schedule(
            {
                "read back": [System(self._read_back), System(self._advance_clock)],
                "grow": [System(self._grow, rates.GROW_EVERY, last=True)],
                "think": [System(self._think, rates.THINK_EVERY, last=True)],
                "act": [System(self._act)],
                "record": [System(self._record_deaths), System(self._take_census, rates.COUNT_EVERY)],
                "physics": [System(self._start_physics)],
            }
        )
        self.set_rules(rules)
        self.pasture.fill()

    @property
    def animals(self) -> Table:
        return self.world[ANIMALS]

    @property
    def crops(self) -> Table:
        return self.world[CROPS]

    @property
    def parcels(self) -> Table:
        return self.world[PARCELS]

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
        row = int(self.animals["id"].searchsorted(animal))
        return row if row < len(self.animals) and self.animals["id"][row] == animal else None

    def set_rules(self, rules: Rules) -> None:
        self.rules, self.state["selection"] = rules, rules.selection
        describe(self.medium, self.setup.conditions)
        self.pasture.set_climate(self.setup.conditions, rules.forage)

    def set_conditions(self, conditions: Conditions) -> None:
        if conditions != self.setup.conditions:
            self.setup, self._changed = self.setup.changed(conditions=conditions), self.time
            self.set_rules(self.rules)

    def release(
        self, blueprint: Blueprint, count: int, x: float, y: float, spread: float = 0.0, caste: int | None = None
    ) -> None:
        """Grown ones, within `spread` metres of a place or as far as they need. They keep to ground that suits them."""
        if max(abs(x), abs(y)) > self.crater.land.ground.half_width:
            raise InputError("That is outside the crater.")
        blueprint, wet = castes.with_active(blueprint), bool(self._depth(np.array([(x, y)]))[0] > 0)
        species = self.stock.add_species(Species(founder=blueprint, aquatic=wet and blueprint.is_rooted))
        chance = np.random.default_rng([self.seed, self.ticks, len(self.records.lineage), len(self.crops), 3])
        if blueprint.is_rooted:
            room = float(self.stock.sorts["room"][species])
            places = self._scatter(count, x, y, max(spread, 0.7 * room * math.sqrt(count - 1)), wet, 0.0, chance)
            self._sprout(np.column_stack([places, [(species, 0)] * count]), chance, grown=True)
        else:
            strain = self.stock.strain_of(species, blueprint)
            kinds = (
                heredity.founding_castes(self.stock.castes(strain), count) if caste is None else np.full(count, caste)
            )
            rows = heredity.new_animals(self.stock, strain, kinds, 1.0, chance)
            size, level = float(rows["size"].max()), self.setup.conditions.water_level
            rows["place"] = self._scatter(
                count, x, y, max(spread, 0.8 * size * math.sqrt(count - 1)), wet, size / 2, chance
            )
            rows["way"], heights = WATER * wet, rows["place"][:, 2] + rows["stand"]
            gilled = self.stock.table["gills"][self.stock.form_rows(rows)] > 0
            rows["place"][:, 2] = np.maximum(heights, level - 1.5 * size * gilled) if wet else heights
            rows["age"], rows["fat"] = (
                chance.uniform(rates.GROWING_DAYS, rates.LIFE_DAYS / 2, count),
                0.6 * rows["fat"] / rates.NEWBORN_FAT,
            )
            self.records.enrol(rows, self.time)
            self._admit([rows])
        self._think()

    def remove(self, species: int) -> None:
        """All of it. The lineage still has its animals."""
        self.animals["death"][(self.animals["species"] == species) & (self.animals["death"] == 0)] = c.REMOVED
        self.animals["meat"][self.animals["species"] == species] = 0
        self.animals["pip"][self.animals["pip"] == species + 1] = 0
        self.parcels["until"][self.parcels["species"] == species] = 0
        self._keep_crops(self.crops["species"] != species)
        self._record_deaths()
        self._think()

    def advance(self, seconds: float) -> None:
        self.schedule.steps = self.ticks  # Loading and undoing set the clock.
        self.schedule.run(round(seconds / rates.TICK))

    def tick(self) -> None:
        self.advance(rates.TICK)

    def snapshot(self) -> dict[str, Any]:
        """For `restore`."""
        return {name: copy.copy(getattr(self, name)) for name in CHANGING} | {
            "forage": self.pasture.ground.forage.copy()
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.nearby.clear(self.animals)
        vars(self).update({name: copy.copy(snapshot[name]) for name in CHANGING})
        self.animals["near"], self.animals["driven"], self.pasture.ground.forage[:] = False, False, snapshot["forage"]
        self.set_rules(self.rules)

    def close(self) -> None:
        self.nearby.close()

    def _read_back(self) -> None:
        self.nearby.finish(self.animals)

    def _advance_clock(self) -> None:
        self.ticks += 1
        self.state["tick"], self.state["time"] = self.ticks, self.time

    def _act(self) -> None:
        from game.ecosystem.kernels.acting import act

        act(self.animals, self.stock.table, self.crops, self.stock.sorts, self.pasture.ground, self.state, self.medium)

    def _record_deaths(self) -> None:
        self.records.mourn(self.animals, self.time)

    def _take_census(self) -> None:
        if self.stock.species:
            self.records.count(self.time, len(self.stock.species), self.animals, self.stock.table, self.crops)

    def _start_physics(self) -> None:
        self.nearby.begin(self.animals, self.stock, self.setup.conditions, self.ticks)

    def _think(self) -> None:
        from game.ecosystem.kernels.mind import think

        breeding = heredity.Breeding(self.stock, self.rules, self.seed, self.ticks)
        self._check_castes()
        self._admit(self._births(breeding))
        self._tidy()
        self._measure_again()
        animals, stock = self.animals, self.stock
        animals["form"], expecting = stock.form_rows(animals), animals["due"] > 0
        run_plugins(animals, self.time)
        think(animals, stock.table, self.crops, stock.sorts, self.parcels, self.pasture.ground, self.state, self.medium)
        for row in np.flatnonzero((animals["due"] > 0) & ~expecting) if self.rules.sports else ():
            animals["sport"][row] = heredity.draw_sport(
                breeding, animals[row], -float(self._depth(animals["place"][row]))
            )
        for row in np.flatnonzero(animals["sport"]) if stock.errands.works_ahead else ():
            stock.errands.send(heredity.sport_of(breeding, animals[row]), float(animals["due"][row]))
        if animals["shedding"].any():
            shed = heredity.parcels_of(breeding, animals[animals["shedding"] > 0])
            self.world.spawn_each(PARCELS, shed)
            animals["shedding"] = 0

    def _check_castes(self) -> None:
        alive, stock = self.animals["death"] == 0, self.stock
        keys = self.animals["species"][alive] * MOST_CASTES + self.animals["caste"][alive]
        counts = np.bincount(keys, minlength=stock.needed.size).reshape(stock.needed.shape)
        self.state["fertile"] = (
            ((counts > 0) | ~stock.needed).all(1) & (counts.sum(1) < self.rules.most) & ~self.state["contest"]
        )

    def _births(self, breeding: heredity.Breeding) -> list[Table]:
        """A brood is lost if its species can have no births when it is due."""
        broods, due = [], self.animals["due"]
        for row in np.flatnonzero((due > 0) & (due <= self.time)):
            mother = self.animals[row]
            if self.state["fertile"][0, mother["species"]]:
                broods.append(heredity.brood_of(breeding, mother))
                self.records.enrol(broods[-1], self.time, mother["id"], mother["sire"])
            mother["due"] = mother["sport"] = 0
        return broods

    def _admit(self, newcomers: list[Table]) -> None:
        for rows in newcomers:
            rows["was"], rows["aim"] = np.column_stack([rows["place"], rows["heading"]]), rows["place"]
        if newcomers:
            self.world.spawn_each(ANIMALS, joined(newcomers))

    def _tidy(self) -> None:
        """Targets are rows, so this is done only just before minds pick new ones."""
        eaten = self.animals["entity"][(self.animals["death"] > 0) & (self.animals["meat"] <= 0)]
        spoiled = self.parcels["entity"][self.parcels["until"] <= self.time]
        if len(eaten) or len(spoiled):
            self.world.despawn(np.concatenate([eaten, spoiled]))
        if self.ticks % rates.COUNT_EVERY == 0:
            animals = self.animals
            strains = (animals["strain"], animals["sire_strain"][animals["due"] > 0], self.parcels["sire_strain"])
            self.stock.keep_only(set(np.unique(np.concatenate(strains)).tolist()))

    def _measure_again(self) -> None:
        conditions = self.setup.conditions
        if conditions != self.stock.conditions and self.time >= self._changed + SETTLING:
            for job in self.stock.surveys(conditions):
                self.stock.errands.send(job, self._changed + MEASURING)
            if self.time >= self._changed + MEASURING:
                self.stock.measure_under(conditions)

    def _grow(self) -> None:
        from game.ecosystem.kernels.growing import DAYS, grow

        if self.state["contest"][0]:
            return
        crops, sorts, animals = self.crops, self.stock.sorts, self.animals
        self.pasture.grow(DAYS, crops, sorts, animals)
        seeds = grow(crops, sorts, animals, self.pasture.ground, self.state, self.medium)
        self._keep_crops((crops["withered"] < 1) & (crops["age"] < crops["span"]))
        if len(seeds):
            room = np.bincount(self.crops["species"], minlength=len(sorts)) < MOST_PLANTS
            self._sprout(
                seeds[room[seeds[:, 3].astype(int)]], np.random.default_rng([self.seed, self.ticks, 4]), grown=False
            )

    def _keep_crops(self, staying: Array) -> None:
        if not staying.all():
            eating, targets = self.animals["aimed_at"] == c.CROP, self.animals["target"]
            targets[eating] = np.where(staying, staying.cumsum() - 1, -1)[targets[eating]]
            self.animals["aimed_at"][eating & (targets < 0)] = c.NOTHING
            self.world.despawn(self.crops["entity"][~staying])

    def _sprout(self, seeds: Array, chance: np.random.Generator, grown: bool) -> None:
        rows, count = np.zeros(len(seeds), CROPS.dtype), len(seeds)
        rows["place"], rows["species"], rows["generation"] = seeds[:, :3], seeds[:, 3], seeds[:, 4]
        rows["span"] = (
            rates.PLANT_DAYS * self.stock.sorts["height"][rows["species"]] ** 0.3 * chance.uniform(0.7, 1.3, count)
        )
        rows["turn"], rows["leaves"], rows["grown"] = (
            chance.uniform(0, math.tau, count),
            1,
            1 if grown else rates.SEEDLING,
        )
        rows["age"] = rows["span"] * chance.uniform(0, 0.7, count) * grown
        self.world.spawn_each(CROPS, rows)

    def _depth(self, places: Array) -> Array:
        return self.setup.conditions.water_level - self.crater.land.ground.height_at(places[..., 0], places[..., 1])

    def _scatter(
        self, count: int, x: float, y: float, radius: float, wet: bool, depth: float, chance: np.random.Generator
    ) -> Array:
        """(count, 3), on the ground. Each has the first of its tries that is open, and wet or dry as the middle is."""
        turns = (
            np.exp(1j * chance.uniform(0, math.tau, (count, PLACING_TRIES)))
            * radius
            * np.sqrt(chance.random((count, PLACING_TRIES)))
        )
        tries, ground = np.dstack([turns.real + x, turns.imag + y]), self.crater.land.ground
        i, j = (
            np.round((tries + ground.half_width) / ground.cell)
            .astype(int)
            .clip(0, len(ground.heights) - 1)
            .transpose(2, 0, 1)
        )
        suits = (self._depth(tries) > depth if wet else self._depth(tries) < 0) & ~self.pasture.ground.rough[i, j]
        places = np.where(suits.any(1)[:, None], tries[np.arange(count), suits.argmax(1)], (x, y))
        return np.column_stack([places, ground.height_at(*places.T)])
