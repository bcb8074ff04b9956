"""`ontop` and huge priorities as ordinary ones, in the same order."""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Floats
from .sightings import ON_TOP, PRIORITY, Identity

_ORDINARY = 10_000
"""Priorities up to this size are kept as they are."""
_ABOVE_ANY = 2.0**33


def with_plain_priorities(tables: Mapping[Identity, Floats]) -> dict[Identity, Floats]:
    heights = {name: t[:, PRIORITY] + _ABOVE_ANY * t[:, ON_TOP] for name, t in tables.items()}
    levels = np.unique(np.concatenate([[0], *heights.values()]))
    plain = np.clip(levels, -_ORDINARY, _ORDINARY)
    plain += np.cumsum(levels > _ORDINARY) - np.cumsum(levels[::-1] < -_ORDINARY)[::-1]
    changed = {name: table.copy() for name, table in tables.items()}
    for name, table in changed.items():
        table[:, PRIORITY] = plain[np.searchsorted(levels, heights[name])]
    return changed
