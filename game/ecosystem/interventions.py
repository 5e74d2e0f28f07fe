"""What the player does to a world in order to select: feeding, culling, carrying, floods, eruptions and the like.

Each is logged. One that would do nothing raises an InputError, and changes nothing.
"""

import inspect

import numpy as np

from game.ecosystem import chronicle, heredity
from game.ecosystem import components as c
from game.ecosystem.evolution.traits import TRAITS
from game.ecosystem.placing import ReleaseSite
from game.ecosystem.reports import members_traits
from game.ecosystem.rules import ClimateChange
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.core.errors import InputError
from oe.core.quantities import format_quantity

NO_ANIMALS = "There are no animals there."


def within(things: Table, centres: Array, radius: float, species: int | None = None) -> Array:
    """Whether each animal, plant or clutch is within `radius` of any of some places, and is of the species."""
    gaps = np.linalg.norm(things["place"][:, None, :2] - np.atleast_2d(centres)[:, :2], axis=2)
    return np.asarray((gaps <= radius).any(1) & ((things["species"] == species) | (species is None)))


def animals_within(sandbox: Sandbox, centre: Array, radius: float, species: int | None = None) -> Array:
    """The ids of the living animals in a circle."""
    animals = sandbox.animals
    return np.asarray(animals["id"][within(animals, centre, radius, species) & (animals["death"] == 0)])


def feed(sandbox: Sandbox, ids: Array) -> None:
    """Fill the animals' stores of sugar and fat, and give back any flesh that starvation has taken."""
    animals, rows = sandbox.animals, _rows_of(sandbox, ids)
    for store in ("sugar", "fat"):
        animals[store][rows] = animals[f"{store}_capacity"][rows]
    animals["wasted"][rows] = animals["hunger"][rows] = 0
    _log(sandbox, "You fed {}.", animals[rows])


def protect(sandbox: Sandbox, ids: Array, on: bool = True) -> None:
    rows = _switch(sandbox, ids, "protected", on)
    _log(sandbox, "You protected {}." if on else "You stopped protecting {}.", sandbox.animals[rows])


def irradiate(sandbox: Sandbox, ids: Array, on: bool = True) -> None:
    rows = _switch(sandbox, ids, "irradiated", on)
    _log(sandbox, "You irradiated {}." if on else "You cured {} of radiation.", sandbox.animals[rows])


def cull(sandbox: Sandbox, ids: Array) -> None:
    """Kill the animals that are not protected. They leave carcasses."""
    rows = _rows_of(sandbox, ids)
    if not len(rows := rows[~sandbox.animals["protected"][rows]]):
        raise InputError("The protected are never culled.")
    _log(sandbox, "You culled {}.", sandbox.animals[rows])
    _kill(sandbox, rows, c.CULLED)
    recount(sandbox)


def uproot(sandbox: Sandbox, chosen: Array) -> None:
    """Remove plants. `chosen` says, for each, whether it goes."""
    if not chosen.any():
        raise InputError("None of those plants grows there.")
    _log(sandbox, "You pulled up {}.", sandbox.plants[chosen])
    sandbox.keep_plants(~chosen)
    recount(sandbox)


def extremes(sandbox: Sandbox, species: int, trait: int, share: float, highest: bool) -> Array:
    """The rows, of `plants` or `animals`, of the share of a species that has the most or the least of one of TRAITS.

    The protected are left out.
    """
    rooted = sandbox.registry.species[species].founder.is_rooted
    things = sandbox.plants if rooted else sandbox.animals
    rows = np.flatnonzero((things["species"] == species) & (rooted or things["death"] == 0))
    values = members_traits(sandbox, species)[:, trait]
    rows = rows[np.argsort(-values if highest else values, kind="stable")[: round(share * len(rows))]]
    return rows if rooted else rows[~things["protected"][rows]]


def cull_share(sandbox: Sandbox, species: int, trait: int, share: float, highest: bool) -> None:
    """Cull the `extremes` of a species, as a breeder would."""
    if not len(rows := extremes(sandbox, species, trait, share, highest)):
        raise InputError("That share has none in it that can be culled.")
    text = f"You culled {{}}: the {'top' if highest else 'bottom'} {share:.0%} by {TRAITS[trait].label.lower()}."
    if sandbox.registry.species[species].founder.is_rooted:
        _log(sandbox, text, sandbox.plants[rows])
        sandbox.keep_plants(~np.isin(np.arange(len(sandbox.plants)), rows))
    else:
        _log(sandbox, text, sandbox.animals[rows])
        _kill(sandbox, rows, c.CULLED)
    recount(sandbox)


def carry(sandbox: Sandbox, ids: Array, x: float, y: float, spread: float = 0.0) -> None:
    """Set animals down within `spread` metres of a place, on open ground or in the water there."""
    animals, ground, rows = sandbox.animals, sandbox.crater.land.ground, _rows_of(sandbox, ids)
    if max(abs(x), abs(y)) > ground.half_width:
        raise InputError("That is outside the crater.")
    sandbox.nearby.clear(animals)
    moved = animals[rows]
    for name in ("speed", "pitch", "throttle", "held", "aloft", "timers"):
        moved[name] = 0
    moved["element"], moved["target_kind"] = LAND, c.NOTHING
    site = ReleaseSite(x, y, spread, ground, sandbox.pasture.ground.rough, sandbox.setup.conditions.water_level)
    rng = np.random.default_rng([sandbox.seed, sandbox.ticks, int(moved["id"][0]), heredity.RELEASE_STREAM])
    site.place_animals(moved, sandbox.registry.body_types["gills"][moved["body_type"]] > 0, rng)
    moved["previous"], moved["aim"] = np.column_stack([moved["place"], moved["heading"]]), moved["place"]
    animals[rows] = moved
    animals["target_kind"][(animals["target_kind"] == c.ANIMAL) & np.isin(animals["target"], rows)] = c.NOTHING
    _log(sandbox, "You carried {} here.", moved)


def set_water_level(sandbox: Sandbox, level: float, place: Array | None = None) -> None:
    """`place` is where the log's entry leads."""
    before = sandbox.setup.conditions
    if not (rise := (after := before.changed(water_level=level)).water_level - before.water_level):
        raise InputError("The water can go no further that way.")
    sandbox.set_conditions(after)
    text = f"You {'raised' if rise > 0 else 'lowered'} the water by {format_quantity(abs(rise), 'm')}."
    sandbox.records.log(sandbox.time, "tool", text, place=place)


def set_temperature(sandbox: Sandbox, celsius: float) -> None:
    """Set the air's mean temperature, about which the seasons swing."""
    before = sandbox.setup.conditions
    after = ClimateChange(at=sandbox.time, temperature=celsius).applied_to(before)
    if not (rise := after.air.temperature - before.air.temperature):
        raise InputError(f"The mean is {before.air.temperature:.0f} °C already.")
    sandbox.set_conditions(after)
    text = f"You made the climate {'warmer' if rise > 0 else 'colder'}: the mean is now {after.air.temperature:.0f} °C."
    sandbox.records.log(sandbox.time, "climate", text)


def nearest_vent(sandbox: Sandbox, place: Array) -> Array:
    """The x and y of the volcano's vent that is nearest to a place."""
    vents = sandbox.crater.sites.vents[:, :2]
    return np.asarray(vents[np.linalg.norm(vents - place[:2], axis=1).argmin()], float)


def erupt(sandbox: Sandbox, vent: Array, radius: float) -> None:
    """Burn every animal, plant and egg within `radius` of a vent, even the protected, and cover the ground in lava."""
    rows = np.flatnonzero(within(sandbox.animals, vent, radius) & (sandbox.animals["death"] == 0))
    burnt = within(sandbox.plants, vent, radius)
    lost = [_counted(count, noun) for count, noun in ((len(rows), "animal"), (int(burnt.sum()), "plant")) if count]
    text = f"The volcano erupted, and burnt {' and '.join(lost)}." if lost else "The volcano erupted."
    sandbox.records.log(sandbox.time, "eruption", text, place=vent)
    _kill(sandbox, rows, c.BURNT)
    sandbox.keep_plants(~burnt)
    for things in (sandbox.clutches, sandbox.gametes):
        sandbox.world.despawn(things["entity"][within(things, vent, radius)])
    sandbox.pasture.cover_with_lava(float(vent[0]), float(vent[1]), radius)
    sandbox.set_rules(sandbox.rules)
    recount(sandbox)


def recount(sandbox: Sandbox) -> None:
    """Take the census now, so that the graphs and the tree need not wait for the next."""
    chronicle.take_census(
        sandbox.records, sandbox.registry, sandbox.rules, sandbox.living, sandbox.plants, sandbox.time
    )


def _rows_of(sandbox: Sandbox, ids: Array) -> Array:
    """The rows of those that are still alive."""
    if not len(rows := np.flatnonzero(np.isin(sandbox.animals["id"], ids) & (sandbox.animals["death"] == 0))):
        raise InputError(NO_ANIMALS)
    return rows


def _switch(sandbox: Sandbox, ids: Array, column: str, on: bool) -> Array:
    """Set a column, and return the rows that it changed."""
    rows = _rows_of(sandbox, ids)
    if not len(rows := rows[sandbox.animals[column][rows] != on]):
        raise InputError(f"They are {column} already." if on else f"None of them is {column}.")
    sandbox.animals[column][rows] = on
    return np.asarray(rows)


def _kill(sandbox: Sandbox, rows: Array, cause: int) -> None:
    from game.ecosystem.kernels.physiology import die

    animals = sandbox.animals.view(np.recarray)
    for row in rows.tolist():
        inspect.unwrap(die)(animals[row], cause)  # Only kernels can call it compiled.
    sandbox.records.record_deaths(sandbox.animals, sandbox.time)


def _log(sandbox: Sandbox, sentence: str, things: Table) -> None:
    """Log a sentence, with the number and the name of some animals or plants in place of its `{}`."""
    kinds, places = np.unique(things["species"]).tolist(), things["place"][:, :2]
    species = kinds[0] if len(kinds) == 1 else None
    first = sandbox.registry.species[kinds[0]]
    plain = _counted(len(things), "plant" if first.founder.is_rooted else "animal")
    text = sentence.format(plain if species is None else f"{len(things):,} of {first.name}")
    middle = places[np.linalg.norm(places - places.mean(0), axis=1).argmin()]
    sandbox.records.log(sandbox.time, "tool", text, species, middle)


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
