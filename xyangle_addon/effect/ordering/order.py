"""Stacking sprites so that each hides the right ones. The engines have no depth buffer."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Flags, Floats
from ..model import Sprite
from .arrangement import VISIBLE_FAULT, Arrangement, facing, reaches_eye, rectangles
from .layers import Layers, Rule
from .occlusion import Eye
from .priorities import Order, OwnHeight, numbered
from .rules import find_rules, proven
from .tables import EVERYWHERE, PLACE_BITS, PLACES_ACROSS, Pairs, Rules

TANGLE = 8
"""With this many pairs crossing on an average tick, an exact order of the rest is not sought."""

_USUAL_PLACE = PLACES_ACROSS.index(0)
_PAIRS_AT_ONCE = 4_000_000
_RULES_WORTH_A_CYCLE = 500  # Undoing one cycle takes as long as proving a good part of these.
_TICKS_TRIED = 8
_TICKS_OF_A_TANGLE = 64
_FORESIGHT = 20  # Ticks. A sprite that has to move takes the height that it will soon want.


class _TooManyCycles(Exception):
    pass


def crossings(sprites: Sequence[Sprite], eye: Eye) -> dict[tuple[int, int], float]:
    """Returns the pairs (i < j) that no draw order gets right, with their worst error in pixels.

    Two that both add or both subtract need no order, nor does one with a priority of its own.
    Of a long tangle only some ticks are looked at.
    """
    if len(sprites) < 2:
        return {}
    boxes = rectangles(sprites)
    shown = np.array([s.visible & (facing(s, eye) >= 0) & (s.priority is None) for s in sprites])
    shown &= ~reaches_eye(boxes, eye)
    arrangement = Arrangement(sprites, boxes * shown, shown, eye)
    if report_if_tangle(arrangement, 1):
        ticks = _spread_ticks(arrangement, _TICKS_OF_A_TANGLE)
        for start in range(0, len(ticks), _TICKS_TRIED):
            arrangement.report(*_crossing_pairs(arrangement, ticks[start : start + _TICKS_TRIED]))
    else:
        draw_order(arrangement)
    return {pair: fault.pixels for pair, fault in arrangement.faults.items()}


def report_if_tangle(arrangement: Arrangement, count: int) -> bool:
    """Whether the effect is a tangle. If so, reports the `count` pairs that cross most deeply."""
    ticks = _spread_ticks(arrangement, _TICKS_TRIED)
    pairs, depth = _crossing_pairs(arrangement, ticks)
    if len(depth) < TANGLE * len(ticks):
        return False
    deepest = pairs.where(np.argsort(-depth)[: count * _TICKS_TRIED])
    ends = np.sort([deepest.first, deepest.second], axis=0).tolist()
    for a, b in list(dict.fromkeys(zip(*ends, strict=True)))[:count]:
        tick = np.flatnonzero(arrangement.shown[a] & arrangement.shown[b])
        pair = Pairs(tick, np.full_like(tick, a), np.full_like(tick, b))
        arrangement.report(pair, arrangement.crossing(pair))
    return True


def draw_order(arrangement: Arrangement) -> Order:
    """Returns priorities with no ties, which change only when two sprites must swap."""
    sorter = _Sorter(arrangement)
    for ticks in sorter.spans():
        rules = sorter.choose_sides(find_rules(arrangement, ticks))
        try:
            sorter.settle(ticks, rules, patience=len(rules.tick) // _RULES_WORTH_A_CYCLE)
        except _TooManyCycles:  # They come of rules between sprites that only nearly overlap.
            sorter.settle(ticks, proven(arrangement, rules), patience=math.inf)
    return numbered(sorter.heights, sorter.in_front, sorter.exceptions)


def _spread_ticks(arrangement: Arrangement, most: int) -> range:
    total = arrangement.shown.shape[1]
    step = -(-total // most)
    return range(step // 2, total, step)


def _crossing_pairs(arrangement: Arrangement, ticks: range) -> tuple[Pairs, Floats]:
    pairs = arrangement.pairs(slice(ticks.start, ticks.stop, ticks.step))
    pairs = pairs.where(arrangement.close(pairs))
    depth = arrangement.crossing(pairs)
    return pairs.where(depth > VISIBLE_FAULT), depth[depth > VISIBLE_FAULT]


def _broken(heights: Floats, rules: Rules) -> Flags:
    return np.asarray(heights[rules.over] <= heights[rules.under])


class _Sorter:
    """Gives each sprite a height in the stack on each tick, and a side of the player."""

    def __init__(self, arrangement: Arrangement) -> None:
        self.arrangement, self.shown = arrangement, arrangement.shown
        depth, extent = arrangement.depth, arrangement.extent
        # A sprite that turns about an axis in the player's plane should not flicker through it.
        self.in_front = arrangement.axis_depth.clip(depth - extent, depth + extent) <= 1e-3
        self.heights = np.empty(self.shown.shape)
        sprites = np.arange(len(self.shown))
        self.now = sprites * 1e-4 - depth[sprites, self.shown.argmax(axis=1)].round(3)
        self.given_up = np.zeros((len(PLACE_BITS), len(sprites), len(sprites)), bool)
        """The rules that were in a cycle, by place and sprites. They count only where exact."""
        self.exceptions: list[OwnHeight] = []
        self.patience = math.inf
        """How many more cycles may be undone."""

    def spans(self) -> Iterator[slice]:
        """Yields ticks to take together, few enough that their pairs fit in memory."""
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

    def choose_sides(self, rules: Rules) -> Rules:
        """Puts each sprite that reaches through the player's plane on the side its rules need.

        Returns the rules that the sides alone do not settle.
        """
        over, under = (s * self.shown.shape[1] + rules.tick for s in (rules.over, rules.under))
        front = self.in_front.ravel()
        if (front[under] & ~front[over]).any():
            behind = (self.arrangement.depth - self.arrangement.extent > 1e-3).ravel()
            while (spread := behind[over] & ~behind[under]).any():
                behind[under[spread]] = True
            front &= ~behind
            while (spread := front[under] & ~front[over]).any():
                front[over[spread]] = True
        return rules.where(front[over] == front[under])

    def settle(self, ticks: slice, rules: Rules, patience: float) -> None:
        self.patience = patience
        heights = self.now.copy()
        self._follow(heights, ticks, rules)
        self.exceptions += self._other_places(rules)
        self.now = heights

    def _follow(self, heights: Floats, ticks: slice, rules: Rules) -> None:
        """Finds one order for the usual place, which also suits the others where it can."""
        edges = np.searchsorted(rules.tick, np.arange(ticks.start, ticks.stop + 1)).tolist()
        depth = self.arrangement.depth
        for tick, (low, high) in enumerate(pairwise(edges), ticks.start):
            if high > low and _broken(heights, own := rules.where(slice(low, high))).any():
                wished = -depth[:, min(tick + _FORESIGHT, depth.shape[1] - 1)]
                self._mend(heights, wished, self._kept(own, _USUAL_PLACE), _USUAL_PLACE)
            self.heights[:, tick] = heights

    def _kept(self, rules: Rules, place: int) -> Rules:
        exact = rules.exactly & PLACE_BITS[place] > 0
        return rules.where(exact | ~self.given_up[place, rules.over, rules.under])

    def _other_places(self, rules: Rules) -> list[OwnHeight]:
        """Returns other heights for the places from which the usual ones are visibly wrong."""
        exceptions = []
        broken = self.heights[rules.over, rules.tick] <= self.heights[rules.under, rules.tick]
        suspects = rules.where(broken & (rules.near != EVERYWHERE))
        elsewhere = suspects.near & ~PLACE_BITS[_USUAL_PLACE]
        depth = self.arrangement.overlap_by_place(suspects.pairs, elsewhere)
        places, rows = np.nonzero(depth > VISIBLE_FAULT)
        wrong = set(zip(suspects.tick[rows].tolist(), places.tolist(), strict=True))
        latest: dict[int, tuple[int, Floats]] = {}
        for tick, place in sorted(wrong):
            own = rules.where(slice(*np.searchsorted(rules.tick, [tick, tick + 1])))
            own = self._kept(own.where(own.near & PLACE_BITS[place] > 0), place)
            usual = self.heights[:, tick]
            # Starting from a neighbour's order, or the last tick's, keeps the code short.
            known = [
                latest.get(other, (-2, usual))
                for other in (place, place - 1, place - len(PLACES_ACROSS))
            ]
            starts = [heights for when, heights in known[::-1] if when >= tick - 1] + [usual]
            heights = min(starts, key=lambda start: int(_broken(start, own).sum())).copy()
            self._mend(heights, heights, own, place)
            latest[place] = tick, heights
            for sprite in np.flatnonzero(heights != usual).tolist():
                exceptions.append(OwnHeight(sprite, tick, place, heights[sprite]))
        return exceptions

    def _mend(self, heights: Floats, wished: Floats, rules: Rules, place: int) -> None:
        """Changes `heights` so that they obey the rules of one tick."""
        over, under, broken = rules.over, rules.under, _broken(heights, rules)
        if not broken.any():
            return
        layers = Layers(heights.tolist(), wished.tolist(), over, under)
        layers.mend(
            list(zip(over[broken].tolist(), under[broken].tolist(), strict=True)),
            lambda cycle: self._weakest(cycle, rules, place),
        )
        for sprite in layers.moved:
            heights[sprite] = layers.heights[sprite]

    def _weakest(self, cycle: list[Rule], rules: Rules, place: int) -> Rule:
        """Returns the rule of a cycle whose breaking shows least."""
        for top, bottom in cycle:
            places = rules.exactly[(rules.over == top) & (rules.under == bottom)]
            if not (places & PLACE_BITS[place]).any():
                self.given_up[place, top, bottom] = True
                return top, bottom
        self.patience -= 1
        if self.patience < 0:
            raise _TooManyCycles
        pairs = Pairs(np.full(len(cycle), rules.tick[0]), *np.array(cycle).T)
        crossing = self.arrangement.crossing(pairs)
        if crossing.max() > VISIBLE_FAULT:
            return cycle[crossing.argmax()]  # No order was right for that pair anyway.
        depth = self.arrangement.overlaps(pairs, np.full(len(cycle), place))
        self.arrangement.report(pairs, np.where(depth == depth.min(), depth, 0))
        return cycle[depth.argmin()]
