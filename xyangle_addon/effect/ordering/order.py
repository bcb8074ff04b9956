"""Stacking sprites so that each hides the right ones. The engines have no depth buffer."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Floats, Integers
from .layers import Layers, Rule
from .priorities import Order, OwnHeight, numbered
from .rules import EVERYWHERE, PLACE_BITS, PLACES_ACROSS, VISIBLE_FAULT, Geometry

TANGLE = 8
"""With this many pairs crossing on an average tick, an exact order of the rest is not sought."""

_USUAL_PLACE = PLACES_ACROSS.index(0)
_USUAL_BIT = 1 << _USUAL_PLACE
_PAIRS_AT_ONCE = 4_000_000
_RULES_WORTH_A_RING = 500  # Undoing one ring takes as long as proving a good part of these.
_TICKS_TRIED = 8
_FORESIGHT = 20  # Ticks. A sprite that has to move takes the height that it will soon want.


class _TooManyRings(Exception):
    pass


def worst_of_tangle(geometry: Geometry, count: int) -> list[Rule]:
    """The pairs that cross most deeply if the effect is a tangle, and otherwise none."""
    total = geometry.shown.shape[1]
    step = -(-total // _TICKS_TRIED)
    pairs, depth = geometry.crossing_pairs(slice(step // 2, total, step))
    if len(depth) < TANGLE * len(range(step // 2, total, step)):
        return []
    deepest = np.sort(pairs[1:, np.argsort(-depth)[: count * _TICKS_TRIED]], axis=0)
    return list(dict.fromkeys(zip(*deepest.tolist(), strict=True)))[:count]


def draw_order(geometry: Geometry, axis_depth: Floats) -> Order:
    """Priorities with no ties, that change only when two sprites must swap."""
    sorter = _Sorter(geometry, axis_depth)
    for ticks in sorter.spans():
        rules = geometry.rules(ticks)
        rules = sorter.choose_sides(rules[:, np.argsort(rules[0].astype(np.int32), kind="stable")])
        try:
            sorter.settle(ticks, rules, patience=rules.shape[1] // _RULES_WORTH_A_RING)
        except _TooManyRings:  # They come of rules between sprites that only nearly overlap.
            sorter.settle(ticks, geometry.proven(rules), patience=math.inf)
    return numbered(sorter.heights, sorter.in_front, sorter.exceptions)


class _Sorter:
    def __init__(self, geometry: Geometry, axis_depth: Floats) -> None:
        self.geometry, self.shown = geometry, geometry.shown
        # A sprite that turns about an axis in the player's plane should not flicker through it.
        self.in_front = (
            axis_depth.clip(geometry.depth - geometry.extent, geometry.depth + geometry.extent)
            <= 1e-3
        )
        self.heights = np.empty(self.shown.shape)
        sprites = np.arange(len(self.shown))
        self.now = sprites * 1e-4 - geometry.depth[sprites, self.shown.argmax(axis=1)].round(3)
        self.given_up = np.zeros((len(PLACE_BITS), len(sprites), len(sprites)), bool)
        self.exceptions: list[OwnHeight] = []
        self.patience = math.inf

    def spans(self) -> Iterator[slice]:
        """Ticks to take together, few enough that their pairs fit in memory."""
        start, total = 0, self.shown.shape[1]
        while start < total:
            stop = min(start + 1024, total)
            while stop - start > 8:
                present = int(self.shown[:, start:stop].any(axis=1).sum())
                if present**2 * (stop - start) <= _PAIRS_AT_ONCE:
                    break
                stop = (start + stop) // 2
            yield slice(start, stop)
            start = stop

    def choose_sides(self, rules: Integers) -> Integers:
        """A sprite that reaches through the player's plane takes the side that its rules need.

        Returns the rules that the sides alone do not settle.
        """
        over, under = rules[1:3] * self.shown.shape[1] + rules[0]
        front = self.in_front.ravel()
        if (front[under] & ~front[over]).any():
            behind = (self.geometry.depth - self.geometry.extent > 1e-3).ravel()
            while (spread := behind[over] & ~behind[under]).any():
                behind[under[spread]] = True
            front &= ~behind
            while (spread := front[under] & ~front[over]).any():
                front[over[spread]] = True
        return rules[:, front[over] == front[under]]

    def settle(self, ticks: slice, rules: Integers, patience: float) -> None:
        self.patience = patience
        heights = self.now.copy()
        self._follow(heights, ticks, rules)
        self.exceptions += self._other_places(rules)
        self.now = heights

    def _follow(self, heights: Floats, ticks: slice, rules: Integers) -> None:
        """One order for the usual place, which also suits the others where it can."""
        edges = np.searchsorted(rules[0], np.arange(ticks.start, ticks.stop + 1)).tolist()
        depth = self.geometry.depth
        for tick, (low, high) in enumerate(pairwise(edges), ticks.start):
            if high > low:
                own = rules[:, low:high]
                own = own[
                    :, (own[4] & _USUAL_BIT > 0) | ~self.given_up[_USUAL_PLACE, own[1], own[2]]
                ]
                wished = -depth[:, min(tick + _FORESIGHT, depth.shape[1] - 1)]
                self._mend(heights, wished, own, _USUAL_PLACE)
            self.heights[:, tick] = heights

    def _other_places(self, rules: Integers) -> list[OwnHeight]:
        exceptions = []
        broken = self.heights[rules[1], rules[0]] <= self.heights[rules[2], rules[0]]
        suspects = rules[:, broken & (rules[3] != EVERYWHERE)]
        depth = self.geometry.overlap_by_place(suspects[:3], suspects[3] & ~_USUAL_BIT)
        place, pair = np.nonzero(depth > VISIBLE_FAULT)
        latest: dict[int, tuple[int, Floats]] = {}
        for tick, where in sorted(
            set(zip(suspects[0, pair].tolist(), place.tolist(), strict=True))
        ):
            own = rules[:, slice(*np.searchsorted(rules[0], [tick, tick + 1]))]
            own = own[:, own[3] & PLACE_BITS[where] > 0]
            own = own[:, (own[4] & PLACE_BITS[where] > 0) | ~self.given_up[where, own[1], own[2]]]
            usual = self.heights[:, tick]
            # Starting from a neighbour's order, or the last tick's, keeps the code short.
            known = [
                latest.get(other, (-2, usual))
                for other in (where, where - 1, where - len(PLACES_ACROSS))
            ]
            starts = [heights for when, heights in known[::-1] if when >= tick - 1] + [usual]
            heights = min(starts, key=lambda h: int((h[own[1]] <= h[own[2]]).sum())).copy()
            self._mend(heights, heights, own, where)
            latest[where] = tick, heights
            for sprite in np.flatnonzero(heights != usual).tolist():
                exceptions.append((sprite, tick, where, heights[sprite]))
        return exceptions

    def _mend(self, heights: Floats, wished: Floats, rules: Integers, place: int) -> None:
        """`rules` are those of one tick."""
        ticks, over, under, _, places = rules
        broken = heights[over] <= heights[under]
        if not broken.any():
            return

        def weakest(ring: list[Rule]) -> Rule:
            for top, bottom in ring:
                if not (places[(over == top) & (under == bottom)] & PLACE_BITS[place]).any():
                    self.given_up[place, top, bottom] = True
                    return top, bottom
            self.patience -= 1
            if self.patience < 0:
                raise _TooManyRings
            pairs = np.array([(ticks[0], *rule) for rule in ring]).T
            crossing = self.geometry.crossing(pairs)
            if crossing.max() > VISIBLE_FAULT:
                return ring[crossing.argmax()]  # No order was right for that pair anyway.
            depth = self.geometry.overlaps(pairs, place)
            if depth.min() > VISIBLE_FAULT:
                self.geometry.report(pairs, np.where(depth == depth.min(), depth, 0))
            return ring[depth.argmin()]

        layers = Layers(heights.tolist(), wished.tolist(), over, under)
        layers.mend(list(zip(over[broken].tolist(), under[broken].tolist(), strict=True)), weakest)
        for sprite in layers.moved:
            heights[sprite] = layers.heights[sprite]
