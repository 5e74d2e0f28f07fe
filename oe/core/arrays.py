"""The array types used in annotations, and the bridge from Panda3D's arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Table = NDArray[Any]  # A structured array: one row an item, one field a column.


def shared_view(buffer: Any) -> Array:
    """A numpy view of one of Panda3D's arrays, with no copy."""
    return np.asarray(memoryview(buffer))


def joined(tables: list[Table]) -> Table:
    """Tables of one type, end to end. As plain bytes, since numpy would copy them a column at a time."""
    return np.concatenate([np.ascontiguousarray(table).view(np.uint8) for table in tables]).view(tables[0].dtype)


def kept(table: Table, rows: Array) -> Table:
    """Those rows, copied in the same way."""
    return table.view(f"V{table.itemsize}")[rows].view(table.dtype)
