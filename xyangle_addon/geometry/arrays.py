"""Names for the array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""Straight-alpha sRGB as (height, width, 4), top row first."""


def components(count: int, one: Integers, other: Integers) -> Integers:
    """Returns the connected components of a graph with these edges, as each node's lowest peer."""
    first = np.arange(count)
    while (first[one] != first[other]).any():
        lower = np.minimum(first[one], first[other])
        np.minimum.at(first, first[one], lower)
        np.minimum.at(first, first[other], lower)
        first = first[first]
    return first
