"""Keeping a sandbox's history as it runs: the census, new species, and the events that the log tells."""

import numpy as np

from game.ecosystem.components import MOST_SPECIES
from game.ecosystem.evolution import speciation
from game.ecosystem.evolution.traits import (
    FIRST_GENE,
    FIRST_PLANT_GENE,
    TRAITS,
    animal_traits,
    plant_traits,
    traits_shown,
)
from game.ecosystem.records import Records
from game.ecosystem.rules import Rules
from game.ecosystem.species import Species, SpeciesRegistry
from oe.core.arrays import Array, Table

NOTABLE = 0.25  # The log tells of a trait each time that its mean has moved by this share,
FEWEST = 10  # while at least this many are alive.


def take_census(
    records: Records, registry: SpeciesRegistry, rules: Rules, living: Table, plants: Table, time: float
) -> None:
    """It replaces any census that was taken at the same time."""
    if len(records.census) and records.census["time"][-1] == time:
        records.census = records.census[(records.census["time"] < time) | (records.census["alive"] == 0)]
    for species, kind in enumerate(registry.species):
        members = plants if kind.founder.is_rooted else living
        members, tally = members[members["species"] == species], records.tallies[species]
        if len(members):
            cap = rules.max_plants if kind.founder.is_rooted else rules.max_population
            if len(members) >= cap and not any(e.kind == "cap" and e.species == species for e in records.events):
                records.log(time, "cap", f"{kind.name} has reached the cap of {cap:,}, which Rules sets.", species)
            traits = plant_traits(members) if kind.founder.is_rooted else animal_traits(registry, members)
            records.count(time, species, traits)
            places = members["place"][:, :2]
            tally["place"] = places[np.linalg.norm(places - places.mean(0), axis=1).argmin()]
            _note_commonest(records, registry, species, members, time)
            _note_traits(records, registry, species, time)
        elif tally["alive"]:
            records.count(time, species, np.zeros((0, len(TRAITS))))
            records.log(time, "extinction", f"{kind.name} died out.", species, tally["place"])
    records.thin_census()


def _note_commonest(records: Records, registry: SpeciesRegistry, species: int, members: Table, time: float) -> None:
    kind = registry.species[species]
    if kind.founder.is_rooted:
        return
    strain = registry.strains[int(np.bincount(members["strain"]).argmax())]
    if strain.changes != kind.changes or kind.commonest is None:
        registry.species[species] = kind.changed(commonest=strain.blueprint, changes=strain.changes)
        if gained := [change for change in strain.changes if change not in kind.changes]:
            text = f"{kind.name}: the commonest body now has {'; '.join(gained[-3:])}."
            records.log(time, "body", text, species, records.tallies["place"][species])


def _note_traits(records: Records, registry: SpeciesRegistry, species: int, time: float) -> None:
    kind, tally = registry.species[species], records.tallies[species]
    before = np.where(tally["reported"] > 0, tally["reported"], kind.traits)
    moved = (np.abs(tally["means"] - before) > NOTABLE * before) & (before > 0) & (tally["alive"] >= FEWEST)
    if moved.any():
        for k in (k for k in traits_shown(registry, species) if moved[k]):
            trait, change = TRAITS[k], tally["means"][k] / kind.traits[k] - 1 if kind.traits[k] else 0.0
            words = trait.more if tally["means"][k] > before[k] else trait.less
            text = f"{kind.name}: {words}, now {change:+.0%} on its founder."
            records.log(time, "trait", text, species, tally["place"])
        tally["reported"] = np.where(moved, tally["means"], before)


def split_species(
    records: Records, registry: SpeciesRegistry, rules: Rules, animals: Table, clutches: Table, time: float
) -> bool:
    """Make a new species of each group that can no longer breed with the rest of its own. Returns whether any did."""
    before, alive = len(registry.species), animals["death"] == 0
    for parent in np.unique(animals["species"][alive]).tolist():
        own, kind = alive & (animals["species"] == parent), registry.species[parent]
        is_new = speciation.find_split(animals["genes"][own], np.array(kind.genes), rules.barrier)
        if is_new is None or len(registry.species) >= MOST_SPECIES:
            continue
        leaving = own & is_new(animals["genes"])
        species = _found_species(registry, parent, animals[leaving], animals["genes"][own & ~leaving].mean(0), time)
        records.add_species()
        _move(registry, animals, leaving, species)
        _move(registry, clutches, (clutches["species"] == parent) & is_new(clutches["genes"]), species)
        text = f"{registry.species[species].name} is a new species, which no longer breeds with {kind.name}."
        records.log(time, "species", text, species, animals["place"][leaving][0])
    return len(registry.species) > before


def _found_species(registry: SpeciesRegistry, parent: int, members: Table, others: Array, time: float) -> int:
    traits, strain = animal_traits(registry, members).mean(0), int(np.bincount(members["strain"]).argmax())
    genes, commonest = traits[FIRST_GENE:FIRST_PLANT_GENE], registry.strains[strain]
    founder = commonest.blueprint.changed(name=speciation.name_for(registry, parent, genes, others))
    species = Species(founder=founder, genes=tuple(genes.tolist()), traits=tuple(traits.tolist()), parent=parent)
    return registry.add_species(
        species.changed(began=time, changes=commonest.changes, inherited_changes=len(commonest.changes))
    )


def _move(registry: SpeciesRegistry, table: Table, leaving: Array, species: int) -> None:
    """Put some animals or clutches, and the young that they carry, into strains of another species."""
    carrying = leaving & (table["due"] > 0)
    for column, rows in (("strain", leaving), ("sire_strain", carrying)):
        old = table[column].copy()
        for number in np.unique(old[rows]).tolist():
            table[column][rows & (old == number)] = registry.strain_like(
                registry.strains[number].changed(species=species)
            )
    table["species"][leaving] = species
    table["body_type"] = registry.body_type_rows(table)
