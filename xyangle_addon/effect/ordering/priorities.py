"""From heights in the stack to the `sprpriority` of every sprite on every tick."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Integers

CLEAR_OF_PLAYERS = 6
"""Characters keep their own priority within -5 to 5."""


class OwnHeight(NamedTuple):
    """A height that a sprite has from one place only."""

    sprite: int
    tick: int
    place: int
    height: float


@dataclass
class Order:
    priority: Integers
    """(sprites, ticks), from the usual place."""
    shifts: dict[int, dict[int, Integers]] = field(default_factory=dict)
    """By sprite and place (across first), what to add on each tick, where the order differs."""


def numbered(heights: Floats, in_front: Flags, exceptions: list[OwnHeight]) -> Order:
    """Ranks every height that was ever used, so equal heights of two sprites do not tie."""
    changes = np.ones(heights.shape, bool)
    changes[:, 1:] = (np.diff(heights) != 0) | np.diff(in_front)
    sprite, tick = np.nonzero(changes)
    usual = len(sprite)
    own_sprite, own_tick, _, own_height = np.array(exceptions).reshape(-1, 4).T
    height = np.concatenate([heights[sprite, tick], own_height])
    sprite = np.concatenate([sprite, own_sprite.astype(np.int64)])
    tick = np.concatenate([tick, own_tick.astype(np.int64)])
    front = in_front[sprite, tick]
    ranking = np.lexsort((sprite, height, front))
    keys = np.array([sprite, height, front])[:, ranking]
    rank = np.empty(len(ranking), np.int32)
    rank[ranking] = np.cumsum((np.diff(keys, prepend=np.nan) != 0).any(axis=0))
    rank -= rank[~front].max(initial=0)
    rank += np.where(front, CLEAR_OF_PLAYERS - 1, -CLEAR_OF_PLAYERS).astype(np.int32)
    order = Order(rank[np.cumsum(changes) - 1].reshape(changes.shape))
    for (owner, when, place, _), value in zip(exceptions, rank[usual:], strict=True):
        shifts = order.shifts.setdefault(owner, {})
        if place not in shifts:
            shifts[place] = np.zeros_like(order.priority[owner])
        shifts[place][when] = value - order.priority[owner, when]
    return order
