"""Names for the array types used in annotations."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Table = NDArray[Any]  # A structured array: one row an item, one field a column.
