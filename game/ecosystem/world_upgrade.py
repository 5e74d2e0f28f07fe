"""Upgrading an older `.world`, which has fewer columns. Version 1 also had other names for rules and tables."""

import numpy as np

from game.ecosystem.components import ADULT, ANIMALS, GROWN_PLANT
from game.ecosystem.evolution.traits import TRAIT_KEYS, founder_traits
from game.ecosystem.genes.genome import ORGAN_GENES
from game.ecosystem.records import TALLIES
from game.ecosystem.sandbox import Sandbox
from oe.blueprint.caste import MOST_CASTES
from oe.core.arrays import Array, Table
from oe.core.documents import Document
from oe.core.errors import InputError
from oe.core.world import Component
from oe.physiology.rates import DAY

OLD_TABLES = {"plants": "crops", "gametes": "parcels"}  # by their present names
NEW_RULES = {"sports": "new_bodies", "most": "max_population"}
NEW_COLUMNS = {
    "aimed_at": "target_kind",
    "busy": "cooldown",
    "chosen": "chosen_node",
    "elbow": "separation",
    "fat_room": "fat_capacity",
    "flesh_room": "flesh_capacity",
    "foe": "attacker",
    "form": "body_type",
    "foulness": "toxicity",
    "gut_room": "gut_capacity",
    "lit": "active_nodes",
    "mourned": "death_recorded",
    "oxygen_room": "oxygen_capacity",
    "pip": "seed_species",
    "pip_generation": "seed_generation",
    "plugged": "plugin_senses",
    "ready": "can_breed",
    "roaming": "wander_heading",
    "span": "lifespan",
    "sport": "mutant_brood",
    "spot": "target_place",
    "stand": "stand_height",
    "sugar_room": "sugar_capacity",
    "turn": "rotation",
    "until": "expiry",
    "veer": "veer_side",
    "was": "previous",
    "way": "element",
}
INHERITED = ("circulation", "least_oxygen", "poisoning", "filtering", "lit_area", "plant_upkeep")
ADDED_IN_VERSION_2 = (*INHERITED, "needy", "clock", "condition", "throttle_limit")
# The columns that version 3 added. Zero is the right value for each in an older world.
ADDED_TO_ANIMALS: tuple[str, ...] = (
    *("marks", "stalking", "strike_time", "kicking", "seized", "crouched"),
    *("gesture", "gesture_time", "chewing", "panting", "food_height", "attending", "attention", "gaze"),
    *("recording", "recording_depth", "shown_before", "watering_place", "refreshed"),
)
# Version 4 added these, and lengthened the lists of genes and of traits. `add_genomes` works out those that are not 0.
ADDED_IN_VERSION_4 = {
    "animals": (
        *ADULT,
        *("mother", "father", "born", "died", "scale", "seed_genes"),
        *("temperature", "warming", "exposure", "chill", "protected", "irradiated", "spoiling", "provision"),
    ),
    "plants": ("genes", *GROWN_PLANT),
    "clutches": ("irradiated", "provision"),
    "census": ("deviations", "ranges", "histograms"),
}
OLD_TRAITS = ("lungs", "gills", "heart", "gut", "filters", "mass_kg", "top_speed_m_s", "generation")
LENGTHENED = {
    "genes": list(range(ORGAN_GENES)),
    "sire_genes": list(range(ORGAN_GENES)),
    "traits": [TRAIT_KEYS.index(key) for key in OLD_TRAITS],
}


def fill_new_columns(table: Table, component: Component, stored: Array, version: int) -> set[str]:
    """Fill in the columns that a file of this version lacks, or has shorter. Returns their names."""
    if version >= 4:
        return set()
    filled = set(ADDED_IN_VERSION_4.get(component.name, ()))
    if component == ANIMALS:
        filled |= {*ADDED_IN_VERSION_2 * (version < 2), *ADDED_TO_ANIMALS * (version < 3)}
    for name in {*LENGTHENED, "seed_genes", "spoiling", "provision"} & set(component.columns):
        table[name] = 1
        if name in LENGTHENED and stored.ndim == 1 and name in (stored.dtype.names or ()):
            old, places = stored[name], LENGTHENED[name]
            if old.shape[1:] == (len(places),) and old.dtype == float and np.isfinite(old).all():
                table[name][:, places] = old
                filled.add(name)
    return filled


def add_genomes(sandbox: Sandbox) -> None:
    """Work out what version 4 added. Each new gene is the founder's, and mutates from here on."""
    records, registry, animals = sandbox.records, sandbox.registry, sandbox.animals
    lineage = records.lineage
    for name in ("mother", "father", "born", "died"):
        animals[name] = lineage[name][animals["id"] - 1]
    if not np.isin(lineage["caste"], range(MOST_CASTES)).all():
        raise InputError("it is damaged: some records are of no caste.")
    records.tallies = tallies = np.zeros(len(registry.species), TALLIES.dtype)
    np.add.at(tallies["births"], (lineage["species"], lineage["caste"]), lineage["mother"] > 0)
    np.add.at(tallies["deaths"], (lineage["species"], lineage["death"]), lineage["death"] > 0)
    np.maximum.at(tallies["max_generation"], lineage["species"], lineage["generation"])
    sandbox.develop()
    for k, kind in enumerate(registry.species):
        traits = founder_traits(registry, k)
        counted = (records.census["species"] == k) & (records.census["alive"] > 0)
        unknown = np.setdiff1d(range(len(traits)), LENGTHENED["traits"])
        records.census["traits"][np.ix_(counted, unknown)] = traits[unknown]
        tallies["means"][k], began = traits, 0.0
        if len(counts := records.census[counted]):
            tallies["means"][k], tallies["last_seen"][k] = counts["traits"][-1], counts["time"][-1]
            began = counts["time"][0]
        alive = (sandbox.living["species"] == k).sum() + (sandbox.plants["species"] == k).sum()
        tallies["alive"][k], tallies["reported"][k] = alive, tallies["means"][k]
        registry.species[k] = kind.changed(traits=tuple(traits.tolist()), began=max(float(began), 0.0))


def list_species(header: Document) -> Document:
    """Version 3 kept only whether each species is aquatic. It had no seasons."""
    aquatic, rules = header.get("aquatic"), header.get("rules")
    if not (isinstance(aquatic, list) and isinstance(rules, dict)):
        return header  # The usual check reports it.
    rest = {key: value for key, value in header.items() if key != "aquatic"}
    return rest | {"species": [{"aquatic": each} for each in aquatic], "rules": {"seasons": 0} | rules}


def rename_rules(header: Document) -> Document:
    if not isinstance(rules := header.get("rules"), dict):
        return header  # The usual check reports it.
    return header | {"rules": {NEW_RULES.get(key, key): value for key, value in rules.items()}}


def upgrade_table(stored: Array) -> Array:
    """Rename a stored table's columns. What is no version 1 table is left for the usual check."""
    if not stored.dtype.names or set(stored.dtype.names) & set(NEW_COLUMNS.values()):
        return stored
    stored.dtype.names = tuple(NEW_COLUMNS.get(name, name) for name in stored.dtype.names)
    return stored


def fill_animals(animals: Table, body_types: Table) -> None:
    """Fill in ADDED_IN_VERSION_2 as for healthy adults. Within half a second the kernels have set each animal's own."""
    adults = body_types[animals["body_type"]]
    for name in INHERITED:
        animals[name] = adults[name]
    animals["needy"], animals["clock"] = adults["mortal"], DAY / adults["day_length"]
    animals["condition"] = animals["throttle_limit"] = 1
