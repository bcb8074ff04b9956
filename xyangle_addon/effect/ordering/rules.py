"""Which sprite must be drawn over which, tick by tick, and where no order can be right."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Flags, Floats, Integers
from ..model import Blend, Sprite
from .layers import Rule
from .occlusion import FAR, TOUCHING, Eye, Separation, neighbours, overlap, separate

PLACES_ACROSS = (-1, -0.5, 0, 0.5, 1)
PLACES_DOWN = (-0.75, 0.1)
"""Where the eye is tried, as shares of its reach: from a player on the ground, and in a jump."""
PLACE_BITS = 1 << np.arange(len(PLACES_ACROSS) * len(PLACES_DOWN))
EVERYWHERE = int(PLACE_BITS.sum())
VISIBLE_FAULT = 0.25

_PAIRS_AT_ONCE = 4096
_OVERLAPS_AT_ONCE = 2048
_MIDDLE = np.zeros((1, 2), np.float32)
_NEAR_MISS = 2.0  # Pixels apart at a place that is tried, which may close between two of them.


def rectangles(sprites: Sequence[Sprite]) -> Floats:
    """(3, 3, sprites, ticks), as the occlusion module takes them."""
    boxes = np.empty((3, 3, len(sprites), len(sprites[0].visible)), np.float32)
    for index, sprite in enumerate(sprites):
        edges = sprite.rotation[..., :2].T * sprite.scale.T[:, None]
        half = np.array(sprite.art.size, np.float32) / 2
        across, down = half - np.array(sprite.art.axis, np.float32)
        boxes[0, :, index] = sprite.position.T + across * edges[0] + down * edges[1]
        boxes[1:, :, index] = edges * half[:, None, None]
    return boxes


class Geometry:
    """The sprites' rectangles, and the `faults` found in them so far."""

    def __init__(self, sprites: Sequence[Sprite], boxes: Floats, shown: Flags, eye: Eye) -> None:
        self.boxes, self.shown, self.eye = np.ascontiguousarray(boxes), shown, eye
        self.blend = np.array([list(Blend).index(sprite.blend) for sprite in sprites])
        self.backs = np.zeros(shown.shape, np.int8)
        for back, sprite in zip(self.backs, sprites, strict=True):
            if sprite.shown_side is not None:
                back[:] = sprite.shown_side * np.sign(sprite.scale.prod(axis=1))
        shares = [(across, down) for down in PLACES_DOWN for across in PLACES_ACROSS]
        self.places = (np.array(shares) * eye.reach).astype(np.float32)
        self.zone = Eye(eye.focal_length, (eye.reach[0] / 4, eye.reach[1] / 2))
        self.depth = self.boxes[0, 2]
        self.extent = np.abs(boxes[1, 2]) + np.abs(boxes[2, 2])
        self.faults: dict[Rule, tuple[int, int, float]] = {}
        """For each pair its first and last wrong tick, and by how many pixels."""

    def rules(self, ticks: slice) -> Integers:
        """Rows of tick, over, under, and two sets of place bits: where the rule may hold nearby,
        and where it holds exactly."""
        tick, a, b = self._pairs(ticks)
        close = self._close(tick, a, b)
        found = [np.array([tick, a, b, *np.full((2, len(a)), EVERYWHERE)])[:, ~close]]
        doubtful = np.array([tick, a, b])[:, close]
        for start in range(0, doubtful.shape[1], _PAIRS_AT_ONCE):
            found += self._close_rules(doubtful[:, start : start + _PAIRS_AT_ONCE])
        rules = np.concatenate(found, axis=1)
        if self.backs.any():
            facing = self._facing(ticks)
            for sprite in rules[1:3]:
                rules[3:] &= facing[:, sprite, rules[0] - ticks.start]
        return rules[:, rules[3] > 0]

    def proven(self, rules: Integers) -> Integers:
        """The rules, for only the places where their sprites really meet. That is slow to find."""
        for start in range(0, rules.shape[1], _PAIRS_AT_ONCE):
            some = rules[:, start : start + _PAIRS_AT_ONCE]
            depth = self.overlap_by_place(some[:3], some[3])
            some[3] &= PLACE_BITS @ (depth > -_NEAR_MISS)
            some[4] &= PLACE_BITS @ (depth > TOUCHING)
        return rules[:, rules[3] > 0]

    def crossing_pairs(self, ticks: slice) -> tuple[Integers, Floats]:
        """Rows of tick and the two sprites for those that cross, and by how many pixels."""
        pairs = np.array(self._pairs(ticks))
        pairs = pairs[:, self._close(*pairs)]
        depth = self.crossing(pairs)
        return pairs[:, depth > VISIBLE_FAULT], depth[depth > VISIBLE_FAULT]

    def report_crossing(self, a: int, b: int) -> None:
        tick = np.flatnonzero(self.shown[a] & self.shown[b])
        pairs = np.array([tick, tick * 0 + a, tick * 0 + b])
        self.report(pairs, self.crossing(pairs))

    def report(self, pairs: Integers, pixels: Floats) -> None:
        wrong = pixels > VISIBLE_FAULT
        (tick, a, b), pixels = pairs[:, wrong], pixels[wrong]
        keys, group = np.unique(
            np.minimum(a, b) * len(self.shown) + np.maximum(a, b), return_inverse=True
        )
        for index, key in enumerate(keys.tolist()):
            when, worst = tick[group == index], float(pixels[group == index].max())
            pair = divmod(key, len(self.shown))
            first, last, before = self.faults.get(pair, (int(when[0]), 0, 0.0))
            self.faults[pair] = (
                min(first, int(when.min())),
                max(last, int(when.max())),
                max(before, worst),
            )

    def crossing(self, pairs: Integers) -> Floats:
        return -self._separate(pairs).clearance

    def overlaps(self, pairs: Integers, place: int | Integers) -> Floats:
        return overlap(*self._boxes(pairs), self.eye.focal_length, self.places[place])

    def overlap_by_place(self, pairs: Integers, places: Integers) -> Floats:
        """(places, pairs), in pixels. Far apart wherever the pair's bit in `places` is not set."""
        depth = np.full((len(PLACE_BITS), len(places)), -FAR, np.float32)
        a, b = self._boxes(pairs)
        place, pair = np.nonzero(places & PLACE_BITS[:, None])
        for start in range(0, len(pair), _OVERLAPS_AT_ONCE):
            where, which = (index[start : start + _OVERLAPS_AT_ONCE] for index in (place, pair))
            one, other = a.take(which, axis=2), b.take(which, axis=2)
            depth[where, which] = overlap(one, other, self.eye.focal_length, self.places[where])
        return depth

    def _facing(self, ticks: slice) -> Integers:
        """(2, sprites, ticks): the places near which, and at which, each is not culled."""
        centre, across, down = self.boxes[..., ticks]
        back = np.cross(across, down, axis=0) * self.backs[:, ticks]
        level = (back * centre).sum(axis=0) + back[2] * min(self.eye.focal_length, FAR)
        sway = np.abs(back[0]) * self.zone.reach[0] + np.abs(back[1]) * self.zone.reach[1]
        bits = np.zeros((2, *level.shape), np.int64)
        for bit, (x, y) in zip(PLACE_BITS, self.places, strict=True):
            towards = level - back[0] * x - back[1] * y
            bits += bit * np.array([towards >= -sway, towards >= 0])
        return bits

    def _pairs(self, ticks: slice) -> tuple[Integers, Integers, Integers]:
        """Tick, nearer and further sprite of the pairs whose order may show."""
        present = np.flatnonzero(self.shown[:, ticks].any(axis=1))
        blend = self.blend[present]
        if len(present) < 2 or (blend[0] and (blend == blend[0]).all()):
            return present[:0], present[:0], present[:0]
        tick, a, b = neighbours(
            self.boxes[:, :, present, ticks], self.shown[present, ticks], self.eye
        )
        if blend.any():  # Sums come out the same in any order.
            matters = (blend[a] == 0) | (blend[a] != blend[b])
            tick, a, b = tick[matters], a[matters], b[matters]
        tick, a, b = tick * (ticks.step or 1) + ticks.start, present[a], present[b]
        swap = self._at(self.depth, a, tick) > self._at(self.depth, b, tick)
        return tick, np.where(swap, b, a), np.where(swap, a, b)

    def _at(self, values: Floats, sprite: Integers, tick: Integers) -> Floats:
        flat = values.reshape(*values.shape[:-2], -1)
        return np.asarray(flat.take(sprite * self.shown.shape[1] + tick, axis=-1))

    def _boxes(self, pairs: Integers) -> tuple[Floats, Floats]:
        return self._at(self.boxes, pairs[1], pairs[0]), self._at(self.boxes, pairs[2], pairs[0])

    def _separate(self, pairs: Integers) -> Separation:
        return separate(*self._boxes(pairs), self.backs[pairs[1:], pairs[0]])

    def _close(self, tick: Integers, a: Integers, b: Integers) -> Flags:
        """Whether their ranges of depth meet. If not, the nearer is on top for every eye."""
        ahead = self._at(self.depth, b, tick) - self._at(self.depth, a, tick)
        reach = self._at(self.extent, a, tick) + self._at(self.extent, b, tick)
        return np.asarray(ahead <= reach + 0.002)

    def _close_rules(self, pairs: Integers) -> list[Integers]:
        """Rules that go with depth can form no ring, so only the others are worth proving."""
        planes = self._separate(pairs)
        self.report(pairs, -planes.clearance)
        somewhere = planes.hiding(self.eye, _MIDDLE)[:, 0]
        always = planes.hiding(
            Eye(self.eye.focal_length, (-self.eye.reach[0], -self.eye.reach[1])), _MIDDLE
        )[:, 0]
        places = np.where(always, EVERYWHERE, 0)
        varying = np.flatnonzero((somewhere & ~always).any(axis=0))
        some = planes.of(varying)
        zones = some.hiding(self.zone, self.places)
        # Within one zone the two may swap; the zone's own place then decides.
        exact = some.hiding(Eye(self.eye.focal_length, (0, 0)), self.places)
        zones &= ~(zones[::-1] & ~exact) & somewhere[:, None, varying]
        exactly = places.copy()
        places[:, varying], exactly[:, varying] = PLACE_BITS @ zones, PLACE_BITS @ exact

        suspects = np.flatnonzero(places[1])
        hinged = planes.clearance[suspects] < TOUCHING
        least = np.where(places[0, suspects] > 0, TOUCHING, -_NEAR_MISS)
        proven = (self.overlap_by_place(pairs[:, suspects], places[1, suspects]) > least).any(0)
        places[1, suspects[~proven & ~(hinged & (least < 0))]] = 0
        tick, a, b = pairs
        return [
            np.array([tick, a, b, places[0], exactly[0]]),
            np.array([tick, b, a, places[1], exactly[1]]),
        ]
