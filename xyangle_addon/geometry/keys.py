"""Choosing few keyframes for a value that is known on every frame."""

import numpy as np

from .arrays import Floats, Integers


def linear_keys(values: Floats, tolerance: float) -> Integers:
    """Indices such that straight lines between them pass within `tolerance` of every value."""
    series = values.tolist()
    keys = [0]
    lowest, highest = -np.inf, np.inf
    for index in range(1, len(series)):
        # The slopes from the last key that stay close enough to all the values since.
        if not lowest <= (series[index] - series[keys[-1]]) / (index - keys[-1]) <= highest:
            keys.append(index - 1)
            lowest, highest = -np.inf, np.inf
        rise, run = series[index] - series[keys[-1]], index - keys[-1]
        lowest = max(lowest, (rise - tolerance) / run)
        highest = min(highest, (rise + tolerance) / run)
    if np.ptp(values) > tolerance:
        keys.append(len(series) - 1)
        return np.array(keys)
    return np.array([0])


def step_keys(values: Floats) -> Integers:
    """Indices of the first value and of each change."""
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
