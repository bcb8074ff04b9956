"""The tables that the ordering passes round. Each field is a column, with a row for each pair."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Integers

PLACES_ACROSS = (-1, -0.5, 0, 0.5, 1)
PLACES_DOWN = (-0.75, 0.1)
"""Where the eye is tried, as shares of its reach: from a player on the ground, and in a jump."""
PLACE_BITS = 1 << np.arange(len(PLACES_ACROSS) * len(PLACES_DOWN))
"""A set of places is one number, with a bit for each. They count across first."""
EVERYWHERE = int(PLACE_BITS.sum())

Rows = Flags | Integers | slice


class Pairs(NamedTuple):
    """Two sprites on a tick."""

    tick: Integers
    first: Integers
    second: Integers

    def where(self, rows: Rows) -> "Pairs":
        return Pairs(self.tick[rows], self.first[rows], self.second[rows])


class Rules(NamedTuple):
    """On `tick`, the sprite `over` must be drawn after the sprite `under`."""

    tick: Integers
    over: Integers
    under: Integers
    near: Integers
    """The places somewhere near which it may hold."""
    exactly: Integers
    """The places at which it holds."""

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.tick, self.over, self.under)

    def where(self, rows: Rows) -> "Rules":
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = rows.nonzero()[0]  # Once, and not for each column.
        return Rules(
            self.tick[rows], self.over[rows], self.under[rows], self.near[rows], self.exactly[rows]
        )
