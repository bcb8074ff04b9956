"""The `sprpriority` of every sprite on every tick. The engines have no depth buffer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers
from .layers import Layers, Rule
from .model import Blend, Sprite
from .occlusion import Eye, judge, neighbours, overlap

CLEAR_OF_PLAYERS = 6
"""Characters keep their own priority within -5 to 5."""

PLACES_ACROSS = (-1, -0.5, 0, 0.5, 1)
PLACES_DOWN = (-0.65, 0.1)
"""Where the eye is tried, as shares of its reach: from a player on the ground, and in a jump."""
USUAL_PLACE = PLACES_ACROSS.index(0)

_PAIRS_AT_ONCE = 2_000_000
_JUDGED_AT_ONCE = 4096
_EVERYWHERE = -1


@dataclass
class Order:
    priority: Integers
    """(sprites, ticks), from the usual place."""
    shifts: dict[int, dict[int, Integers]] = field(default_factory=dict)
    """By sprite and place (across first), what to add on each tick, where the order differs."""
    faults: dict[Rule, tuple[int, int, float]] = field(default_factory=dict)
    """Pairs that no order draws right: their first and last tick, and by how many pixels."""


def rectangles(sprites: Sequence[Sprite]) -> Floats:
    """(3, 3, sprites, ticks), as the occlusion module takes them."""
    boxes = np.empty((3, 3, len(sprites), len(sprites[0].visible)), np.float32)
    for index, sprite in enumerate(sprites):
        edges = sprite.rotation[..., :2].T * sprite.scale.T[:, None]
        half = np.array(sprite.art.size) / 2
        across, down = half - sprite.art.axis
        boxes[0, :, index] = sprite.position.T + across * edges[0] + down * edges[1]
        boxes[1:, :, index] = edges * half[:, None, None]
    return boxes


def draw_order(boxes: Floats, shown: Flags, blends: Sequence[Blend], eye: Eye) -> Order:
    """Priorities with no ties, that change only when two sprites must swap."""
    return _Sorter(boxes, shown, blends, eye).run()


class _Sorter:
    def __init__(self, boxes: Floats, shown: Flags, blends: Sequence[Blend], eye: Eye) -> None:
        self.boxes, self.shown, self.eye = boxes, shown, eye
        self.blend = np.array([list(Blend).index(blend) for blend in blends])
        self.places = [
            (across * eye.reach[0], down * eye.reach[1])
            for down in PLACES_DOWN
            for across in PLACES_ACROSS
        ]
        self.order = Order(np.zeros(shown.shape, np.int32))
        self.extent = np.abs(boxes[1, 2]) + np.abs(boxes[2, 2])
        self.in_front = boxes[0, 2] <= 1e-3
        self.heights = np.empty(shown.shape)
        first_depth = boxes[0, 2, np.arange(len(shown)), shown.argmax(axis=1)]
        self.now = np.argsort(np.argsort(-first_depth.round(2), kind="stable")).astype(np.float64)
        self.exceptions: list[tuple[int, int, int, float]] = []

    def run(self) -> Order:
        for ticks, present in self._spans():
            tick, over, under, place = self._rules(ticks, present)
            self._choose_sides(tick, over, under)
            alike = self.in_front[over, tick] == self.in_front[under, tick]
            rules = np.array([tick, over, under, place])[:, alike]
            self._follow(ticks, rules[:, np.argsort(rules[0], kind="stable")])
        self._number()
        return self.order

    def _spans(self) -> Iterator[tuple[slice, Integers]]:
        """Ticks to take together, and the sprites shown in them."""
        start, total = 0, self.shown.shape[1]
        while start < total:
            length = 1024
            while True:
                ticks = slice(start, min(start + length, total))
                present = np.flatnonzero(self.shown[:, ticks].any(axis=1))
                if length == 8 or len(present) ** 2 * (ticks.stop - start) <= 2 * _PAIRS_AT_ONCE:
                    break
                length //= 2
            yield ticks, present
            start = ticks.stop

    def _rules(self, ticks: slice, present: Integers) -> Integers:
        """Rows of tick, over, under, and the one place that the rule is for."""
        rules = [np.zeros((4, 0), np.int64)]
        blend = self.blend[present]
        if len(present) < 2 or (blend[0] and (blend == blend[0]).all()):
            return rules[0]
        tick, a, b = neighbours(
            self.boxes[:, :, present, ticks], self.shown[present, ticks], self.eye
        )
        matters = (blend[a] == 0) | (blend[a] != blend[b])  # Sums are the same in any order.
        tick, a, b = tick[matters] + ticks.start, present[a[matters]], present[b[matters]]

        def add(pairs: Integers, first_hides: Flags, second_hides: Flags, place: int) -> None:
            for over, under, chosen in ((a, b, pairs[first_hides]), (b, a, pairs[second_hides])):
                rules.append(
                    np.array([tick[chosen], over[chosen], under[chosen], chosen * 0 + place])
                )

        at_a, at_b = a * self.shown.shape[1] + tick, b * self.shown.shape[1] + tick
        ahead = self.boxes[0, 2].take(at_b) - self.boxes[0, 2].take(at_a)
        margin = self.extent.take(at_a) + self.extent.take(at_b) + 0.002
        add(np.arange(len(tick)), ahead > margin, -ahead > margin, _EVERYWHERE)
        close = np.flatnonzero(np.abs(ahead) <= margin)
        boxes, crossing, unsure = self.boxes.reshape(3, 3, -1), np.zeros(len(tick)), [close[:0]]
        for start in range(0, len(close), _JUDGED_AT_ONCE):
            pairs = close[start : start + _JUDGED_AT_ONCE]
            one, other = boxes.take(at_a[pairs], axis=2), boxes.take(at_b[pairs], axis=2)
            first, second, crossing[pairs] = judge(one, other, self.eye)
            add(pairs, first & ~second, second & ~first, _EVERYWHERE)
            unsure.append(pairs[first & second])
        self._report_crossing(tick, a, b, crossing)

        # Either could hide the other. Most such pairs really overlap in one order at most.
        doubtful = np.concatenate(unsure)
        for start in range(0, len(doubtful), _JUDGED_AT_ONCE):
            pairs = doubtful[start : start + _JUDGED_AT_ONCE]
            seen = self._seen(boxes.take(at_a[pairs], axis=2), boxes.take(at_b[pairs], axis=2))
            first, second = seen.any(axis=0)
            add(pairs, first & ~second, second & ~first, _EVERYWHERE)
            for place, hides in enumerate(seen & first & second):
                add(pairs, hides[0], hides[1], place)
        return np.concatenate(rules, axis=1)

    def _seen(self, a: Floats, b: Floats) -> Flags:
        """(places, 2, pairs): whether the first hides the second there, and the reverse."""
        still = Eye(self.eye.focal_length, (0, 0))
        seen = np.zeros((len(self.places), 2, a.shape[2]), bool)
        for hides, place in zip(seen, self.places, strict=True):
            meet = np.flatnonzero(overlap(a, b, still.focal_length, place) > 0.05)
            hides[:, meet] = judge(a[..., meet], b[..., meet], still, place)[:2]
        return seen

    def _report_crossing(self, tick: Integers, a: Integers, b: Integers, depth: Floats) -> None:
        cut = np.flatnonzero(depth > 0.25)
        cut = cut[np.argsort(a[cut] * len(self.shown) + b[cut], kind="stable")]
        start = np.flatnonzero(np.diff(a[cut] * len(self.shown) + b[cut], prepend=-1))
        if len(cut):
            first, last = (f.reduceat(tick[cut], start) for f in (np.minimum, np.maximum))
            columns = (
                a[cut[start]],
                b[cut[start]],
                first,
                last,
                np.maximum.reduceat(depth[cut], start),
            )
            for one, other, *fault in zip(*(column.tolist() for column in columns), strict=True):
                self._report((one, other), *fault)

    def _report(self, pair: Rule, first: int, last: int, pixels: float) -> None:
        old = self.order.faults.get(pair, (first, last, pixels))
        self.order.faults[pair] = min(old[0], first), max(old[1], last), max(old[2], pixels)

    def _choose_sides(self, tick: Integers, over: Integers, under: Integers) -> None:
        """A sprite that reaches through the player's plane takes the side that its rules need."""
        front = self.in_front
        behind = self.boxes[0, 2] - self.extent > 1e-3
        if not (~front[over, tick] & front[under, tick]).any():
            return
        while (spread := behind[over, tick] & ~behind[under, tick]).any():
            behind[under[spread], tick[spread]] = True
        front &= ~behind
        while (spread := front[under, tick] & ~front[over, tick]).any():
            front[over[spread], tick[spread]] = True

    def _follow(self, ticks: slice, rules: Integers) -> None:
        usual = rules[:, (rules[3] == _EVERYWHERE) | (rules[3] == USUAL_PLACE)]
        every_tick = np.arange(ticks.start, ticks.stop + 1)
        edges = np.searchsorted(usual[0], every_tick).tolist()
        for tick, low, high in zip(every_tick.tolist(), edges, edges[1:], strict=False):
            if high > low:
                self._mend(self.now, tick, usual[1, low:high], usual[2, low:high], USUAL_PLACE)
            self.heights[:, tick] = self.now

        tick_of, over, under, place_of = rules
        broken = self.heights[over, tick_of] <= self.heights[under, tick_of]
        broken &= (place_of != _EVERYWHERE) & (place_of != USUAL_PLACE)
        for tick, place in np.unique(rules[[0, 3]][:, broken], axis=1).T.tolist():
            own = rules[:, slice(*np.searchsorted(tick_of, [tick, tick + 1]))]
            own = own[:, (own[3] == _EVERYWHERE) | (own[3] == place)]
            heights = self.heights[:, tick].copy()
            for sprite in self._mend(heights, tick, own[1], own[2], place):
                self.exceptions.append((sprite, tick, place, heights[sprite]))

    def _mend(
        self, heights: Floats, tick: int, over: Integers, under: Integers, place: int
    ) -> set[int]:
        broken = heights[over] <= heights[under]
        if not broken.any():
            return set()

        def weakest(ring: list[Rule]) -> Rule:
            a, b = (self.boxes[:, :, side, tick] for side in np.transpose(ring))
            depth = overlap(a, b, self.eye.focal_length, self.places[place])
            rule = ring[depth.argmin()]
            if depth.min() > 0.25:
                self._report((min(rule), max(rule)), tick, tick, float(depth.min()))
            return rule

        layers = Layers(heights.tolist(), over.tolist(), under.tolist())
        layers.mend(list(zip(over[broken].tolist(), under[broken].tolist(), strict=True)), weakest)
        heights[:] = layers.heights
        return layers.moved

    def _number(self) -> None:
        """Ranks every height that was ever used, so equal heights of two sprites do not tie."""
        changes = np.ones(self.shown.shape, bool)
        changes[:, 1:] = (np.diff(self.heights) != 0) | np.diff(self.in_front)
        sprite, tick = np.nonzero(changes)
        usual = len(sprite)
        extra = np.array(self.exceptions).reshape(-1, 4).T
        height = np.concatenate([self.heights[sprite, tick], extra[3]])
        sprite, tick = np.concatenate([[sprite, tick], extra[:2].astype(np.int64)], axis=1)
        front = self.in_front[sprite, tick]
        ranking = np.lexsort((sprite, height, front))
        keys = np.array([sprite, height, front])[:, ranking]
        rank = np.empty(len(ranking), np.int32)
        rank[ranking] = np.cumsum((np.diff(keys, prepend=np.nan) != 0).any(axis=0))
        rank -= rank[~front].max(initial=0)
        rank += np.where(front, CLEAR_OF_PLAYERS - 1, -CLEAR_OF_PLAYERS).astype(np.int32)
        priority = rank[np.cumsum(changes) - 1].reshape(changes.shape)
        self.order.priority = priority
        for (owner, when, place, _), value in zip(self.exceptions, rank[usual:], strict=True):
            shifts = self.order.shifts.setdefault(owner, {})
            if place not in shifts:
                shifts[place] = np.zeros_like(priority[owner])
            shifts[place][when] = value - priority[owner, when]
