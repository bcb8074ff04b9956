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
    """For each of `count` things, the first that these pairs link it to."""
    first = np.arange(count)
    while (first[one] != first[other]).any():
        lower = np.minimum(first[one], first[other])
        np.minimum.at(first, first[one], lower)
        np.minimum.at(first, first[other], lower)
        first = first[first]
    return first
