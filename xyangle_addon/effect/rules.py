"""Which sprite must be drawn over which, tick by tick, and where no order can be right."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers
from .layers import Rule
from .model import Blend, Sprite
from .occlusion import TOUCHING, Eye, Separation, neighbours, overlap, separate

PLACES_ACROSS = (-1, -0.5, 0, 0.5, 1)
PLACES_DOWN = (-0.75, 0.1)
"""Where the eye is tried, as shares of its reach: from a player on the ground, and in a jump."""
EVERYWHERE = -1
VISIBLE_FAULT = 0.25

_PAIRS_AT_ONCE = 4096
_ANY_PLACE = np.zeros((1, 2), np.float32)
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

    def __init__(self, boxes: Floats, shown: Flags, blends: Sequence[Blend], eye: Eye) -> None:
        self.boxes, self.shown, self.eye = np.ascontiguousarray(boxes), shown, eye
        self.blend = np.array([list(Blend).index(blend) for blend in blends])
        shares = [(across, down) for down in PLACES_DOWN for across in PLACES_ACROSS]
        self.places = (np.array(shares) * eye.reach).astype(np.float32)
        self.depth = self.boxes[0, 2]
        self.extent = np.abs(boxes[1, 2]) + np.abs(boxes[2, 2])
        self.faults: dict[Rule, tuple[int, int, float]] = {}
        """For each pair its first and last wrong tick, and by how many pixels."""

    def rules(self, ticks: slice) -> Integers:
        """Rows of tick, over, under, and the one place that the rule is for."""
        tick, a, b = self._pairs(ticks)
        close = self._close(tick, a, b)
        found = [np.array([tick, a, b, np.full(len(a), EVERYWHERE)])[:, ~close]]
        doubtful = np.array([tick, a, b])[:, close]
        for start in range(0, doubtful.shape[1], _PAIRS_AT_ONCE):
            found += self._close_rules(doubtful[:, start : start + _PAIRS_AT_ONCE])
        return np.concatenate(found, axis=1)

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
        return -separate(*self._boxes(pairs)).clearance

    def overlaps(self, pairs: Integers, place: int | Integers) -> Floats:
        return overlap(*self._boxes(pairs), self.eye.focal_length, self.places[place])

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
        return flat.take(sprite * self.shown.shape[1] + tick, axis=-1)

    def _boxes(self, pairs: Integers) -> tuple[Floats, Floats]:
        return self._at(self.boxes, pairs[1], pairs[0]), self._at(self.boxes, pairs[2], pairs[0])

    def _close(self, tick: Integers, a: Integers, b: Integers) -> Flags:
        """Whether their ranges of depth meet. If not, the nearer is on top for every eye."""
        ahead = self._at(self.depth, b, tick) - self._at(self.depth, a, tick)
        return ahead <= self._at(self.extent, a, tick) + self._at(self.extent, b, tick) + 0.002

    def _close_rules(self, pairs: Integers) -> list[Integers]:
        """Rules that go with depth can form no ring, so only the others are worth proving."""
        planes = separate(*self._boxes(pairs))
        self.report(pairs, -planes.clearance)
        nearer, further = planes.hiding(self.eye, _ANY_PLACE)[:, 0]
        suspects = np.flatnonzero(further)
        contrary = self._seen(pairs[:, suspects], planes.of(suspects), 1, nearer[suspects])
        hinged = ~nearer[suspects] & (planes.clearance[suspects] < TOUCHING)
        proven = contrary.any(axis=0) | hinged
        suspects, contrary = suspects[proven], contrary[:, proven]
        agreeing = self._seen(pairs[:, suspects], planes.of(suspects), 0, nearer[suspects])
        nearer[suspects] = False

        def rows(chosen: Flags | Integers, reverse: bool, place: int | Integers) -> Integers:
            tick, a, b = pairs[:, chosen]
            return np.array([tick, *((b, a) if reverse else (a, b)), tick * 0 + place])

        varies = agreeing.any(axis=0)
        found = [rows(nearer, False, EVERYWHERE), rows(suspects[~varies], True, EVERYWHERE)]
        for seen, reverse in ((agreeing, False), (contrary & varies, True)):
            place, pair = np.nonzero(seen)
            found.append(rows(suspects[pair], reverse, place))
        return found

    def _seen(self, pairs: Integers, planes: Separation, hider: int, contested: Flags) -> Flags:
        """(places, pairs): where the nearer (0) or the further (1) really hides the other."""
        seen = planes.hiding(Eye(self.eye.focal_length, (0, 0)), self.places)[hider]
        place, pair = np.nonzero(seen)
        if len(pair):
            least = np.where(contested[pair], TOUCHING, -_NEAR_MISS)
            seen[place, pair] = self.overlaps(pairs[:, pair], place) > least
        return seen
