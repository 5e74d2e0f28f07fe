"""Upgrading an older `.world`, which has fewer columns. Version 1 also had other names for rules and tables."""

from oe.core.arrays import Array, Table
from oe.core.documents import Document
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


def missing_columns(version: int) -> tuple[str, ...]:
    """The columns of the animals' table that a file of this version does not have."""
    return ADDED_IN_VERSION_2 * (version < 2) + ADDED_TO_ANIMALS * (version < 3)


def upgrade_header(header: Document) -> Document:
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
