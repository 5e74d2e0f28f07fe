"""The array types used in annotations, and the bridge from Panda3D's arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Table = NDArray[Any]  # A structured array: one row an item, one field a column.


def shared_view(buffer: Any) -> Array:
    """A numpy view of one of Panda3D's arrays, with no copy."""
    return np.asarray(memoryview(buffer))
