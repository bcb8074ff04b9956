"""Choosing few keyframes for a value that is known on every frame."""

import numpy as np

from .arrays import Floats, Integers


def linear_keys(values: Floats, tolerance: float) -> Integers:
    """Returns indices such that lines between them pass within `tolerance` of every value."""
    if np.ptp(values) <= tolerance:
        return np.array([0])
    series = values.tolist()
    keys, start = [0], series[0]
    # The range of slopes from the last key that stay close enough to all the values since.
    lowest, highest = -np.inf, np.inf
    for index in range(1, len(series)):
        rise, run = series[index] - start, index - keys[-1]
        if not lowest * run <= rise <= highest * run:
            keys.append(index - 1)
            start = series[index - 1]
            rise, run, lowest, highest = series[index] - start, 1, -np.inf, np.inf
        if rise - tolerance > lowest * run:
            lowest = (rise - tolerance) / run
        if rise + tolerance < highest * run:
            highest = (rise + tolerance) / run
    return np.array([*keys, len(series) - 1])


def step_keys(values: Floats) -> Integers:
    """Returns the indices of the first value and of each change."""
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
