"""The World: one table for each component, shared by any number of entities."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oe.core.arrays import Array, Table, joined, kept

NO_ROW = -1


@dataclass(frozen=True)
class Column:
    meaning: str
    unit: str = ""
    shape: tuple[int, ...] = ()
    dtype: type = np.float64
    refers_to: str = ""  # The component whose rows this column indexes, if any.
    is_state: bool = False  # Whether it is part of what a controller remembers from one tick to the next.


def reference(component: str, meaning: str, shape: tuple[int, ...] = ()) -> Column:
    """A column of row numbers in another table, or NO_ROW."""
    return Column(meaning, shape=shape, dtype=np.int32, refers_to=component)


def integer(meaning: str) -> Column:
    return Column(meaning, dtype=np.int32)


def boolean(meaning: str) -> Column:
    return Column(meaning, dtype=np.bool_)


def vector(meaning: str, unit: str = "") -> Column:
    return Column(meaning, unit, (3,))


def state(**columns: Column) -> dict[str, Column]:
    return {name: replace(column, is_state=True) for name, column in columns.items()}


class Component:
    """The declaration of a table. Every table also has an `entity` column: the owner of each row."""

    def __init__(self, name: str, /, **columns: Column) -> None:
        self.name = name
        self.columns = {"entity": integer("The entity that owns the row"), **columns}
        self.dtype = np.dtype([(key, c.dtype, c.shape) for key, c in self.columns.items()], align=True)
        self.references = {key: column.refers_to for key, column in columns.items() if column.refers_to}
        self.state = [key for key, column in columns.items() if column.is_state]
        self._hash = hash(name)

    def __eq__(self, other: object) -> bool:
        """Components are equal by declaration, so that a World finds its tables again after pickling."""
        return isinstance(other, Component) and (self.name, self.dtype) == (other.name, other.dtype)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Component, self.name, **self.columns), ()


class World:
    """Tables are numpy record arrays, so `world[BONES]["length"]` is a column of every bone.

    Entities are numbered from 0 with no gaps, so a table with one row for each is indexed by entity. Adding or
    removing rows replaces a table's array, so code that keeps one across calls must fetch it again afterwards.
    """

    def __init__(self) -> None:
        self._tables: dict[Component, Table] = {}
        self.entity_count = 0

    def __getitem__(self, component: Component) -> Table:
        if component not in self._tables:
            self._tables[component] = np.zeros(0, component.dtype)
        return self._tables[component]

    def __iter__(self) -> Iterator[Component]:
        """The components that have rows."""
        return iter([component for component, table in self._tables.items() if len(table)])

    def __copy__(self) -> "World":
        twin = World()
        twin.merge(self)
        return twin

    def spawn(self) -> int:
        self.entity_count += 1
        return self.entity_count - 1

    def spawn_each(self, component: Component, rows: Table) -> None:
        """Spawn one entity for each of `rows`, which is its only row."""
        rows = rows.copy()
        rows["entity"] = np.arange(self.entity_count, self.entity_count + len(rows))
        self.entity_count += len(rows)
        self._append(component, rows)

    def despawn(self, entities: ArrayLike) -> Array:
        """Remove one entity or several, with all their rows. References to those rows become NO_ROW.

        Later entities move down to close the gaps. Returns each old entity's new number, or NO_ROW.
        """
        stays = np.ones(self.entity_count, bool)
        stays[np.asarray(entities, int)] = False
        masks = {component: stays[table["entity"]] for component, table in self._tables.items()}
        numbers, new_rows = _renumbered(stays), {component.name: _renumbered(mask) for component, mask in masks.items()}
        for component, mask in masks.items():
            table = self._tables[component] = kept(self._tables[component], mask)
            table["entity"] = numbers[table["entity"]]
            for key, target in component.references.items():
                if target in new_rows:
                    table[key] = new_rows[target][np.minimum(table[key], len(new_rows[target]) - 1)]
        self.entity_count = int(stays.sum())
        return numbers[:-1]

    def extract(self, entity: int, without: Container[Component] = ()) -> "World":
        """A copy of one entity, as entity 0 of a World of its own."""
        single = World()
        single._tables = {component: table for component, table in self._tables.items() if component not in without}
        single.entity_count = self.entity_count
        single.despawn(np.delete(np.arange(self.entity_count), entity))
        return single

    def add(self, component: Component, entity: int, count: int, /, **columns: Any) -> Table:
        """Append `count` rows and return a view of them. Columns left out are zero, or NO_ROW."""
        rows = np.zeros(count, component.dtype)
        rows["entity"] = entity
        for key in component.references:
            rows[key] = NO_ROW
        for key, values in columns.items() if count else ():
            rows[key] = values
        return self._append(component, rows)

    def clear(self, component: Component) -> None:
        """Remove every row of a table to which no other refers."""
        self._tables.pop(component, None)

    def merge(self, other: "World") -> range:
        """Copy in all the entities of `other`, and return their new ids."""
        offsets = {component.name: len(table) for component, table in self._tables.items()}
        first = self.entity_count
        for component, table in other._tables.items():
            rows = table.copy()
            rows["entity"] += first
            for key, target in component.references.items():
                rows[key][rows[key] != NO_ROW] += offsets.get(target, 0)
            self._append(component, rows)
        self.entity_count += other.entity_count
        return range(first, self.entity_count)

    def assign(self, entity: int, single: "World") -> None:
        """Overwrite an entity's rows in place with those of `single`, which `extract` made of one with as many."""
        for component in single:
            rows = single[component].copy()
            rows["entity"] = entity
            for key, target in component.references.items():
                starts = [self.rows_of(other, entity).start for other in self if other.name == target]
                rows[key][rows[key] != NO_ROW] += sum(starts)
            self[component][self.rows_of(component, entity)] = rows

    def rows_of(self, component: Component, entity: int) -> slice:
        """Where an entity's rows lie. They are always adjacent."""
        rows = np.flatnonzero(self[component]["entity"] == entity)
        return slice(int(rows[0]), int(rows[-1]) + 1) if len(rows) else slice(0, 0)

    def _append(self, component: Component, rows: Table) -> Table:
        before = self[component]
        self._tables[component] = joined([before, rows]) if len(before) else rows
        return self._tables[component][len(before) :]


def _renumbered(stays: Array) -> Array:
    """The new number of each row, or NO_ROW if it goes. One more NO_ROW at the end maps NO_ROW to itself."""
    return np.append(np.where(stays, np.cumsum(stays) - 1, NO_ROW), NO_ROW)
