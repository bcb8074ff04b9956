"""Where the sprites are on each tick, and what can be measured of two of them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Integers
from ...hashing import digest
from ..model import Blend, Sprite
from .occlusion import FAR, NEAREST, Eye, Separation, neighbours, overlap_of_boxes, separate_boxes
from .polygons import in_space, overlap_of_polygons, separate_polygons, slabs_of
from .tables import PLACE_BITS, PLACES_ACROSS, PLACES_DOWN, Pairs, Rows

VISIBLE_FAULT = 0.25

_MOST_ZOOM = 2
_PAIRS_AT_ONCE = 4096  # Of rectangles. Outlines take fewer, by their edges.
_OVERLAPS_AT_ONCE = 2048


class Fault(NamedTuple):
    """When two sprites have no right order, and by how much at worst."""

    first_tick: int
    last_tick: int
    pixels: float


def rectangles(sprites: Sequence[Sprite]) -> Floats:
    """Returns boxes (3, 3, sprites, ticks), as the occlusion module takes them."""
    boxes = np.empty((3, 3, len(sprites), len(sprites[0].visible)), np.float32)
    for index, sprite in enumerate(sprites):
        edges = sprite.rotation[..., :2].T * sprite.scale.T[:, None]
        half = np.array(sprite.art.size, np.float32) / 2
        across, down = half - np.array(sprite.art.axis, np.float32)
        boxes[0, :, index] = sprite.position.T + across * edges[0] + down * edges[1]
        boxes[1:, :, index] = edges * half[:, None, None]
    return boxes


def reaches_eye(boxes: Floats, eye: Eye) -> Flags:
    centre, across, down = boxes[:, 2]
    return np.asarray(centre - (np.abs(across) + np.abs(down)) < -NEAREST * eye.focal_length)


def facing(sprite: Sprite, eye: Eye) -> Integers:
    """Returns for each tick 1 if the drawn side faces every possible eye, -1 if none, else 0."""
    if sprite.shown_side is None:
        return np.ones(len(sprite.visible), np.int8)
    normal = sprite.rotation[:, :, 2] * sprite.shown_side[:, None]
    sway = (
        np.abs((normal * sprite.position).sum(axis=1)) * _MOST_ZOOM
        + np.abs(normal[:, :2]) @ eye.reach
    )
    certain = np.abs(normal[:, 2]) > sway * eye.nearer / eye.focal_length
    return np.asarray(np.sign(normal[:, 2]) * certain, np.int8)


class Arrangement:
    """The sprites in space, and the `faults` found among them so far.

    Arrays are (sprites, ticks). Each sprite reaches `extent` to either side of its `depth`.
    """

    def __init__(self, sprites: Sequence[Sprite], boxes: Floats, shown: Flags, eye: Eye) -> None:
        self.boxes, self.shown, self.eye = np.ascontiguousarray(boxes), shown, eye
        self.axis_depth = np.array([sprite.position[:, 2] for sprite in sprites])
        self.backs = np.zeros(shown.shape, np.int8)
        for back, sprite in zip(self.backs, sprites, strict=True):
            if sprite.shown_side is not None:
                back[:] = sprite.shown_side * np.sign(sprite.scale.prod(axis=1))
        shares = [(across, down) for down in PLACES_DOWN for across in PLACES_ACROSS]
        self.places = (np.array(shares) * eye.reach).astype(np.float32)
        self.depth = self.boxes[0, 2].copy()
        self.extent = np.abs(boxes[1, 2]) + np.abs(boxes[2, 2])
        self.faults: dict[tuple[int, int], Fault] = {}
        self._sprites = sprites
        self._blend = np.array([list(Blend).index(sprite.blend) for sprite in sprites])
        self._outlined = np.array([sprite.art.outline is not None for sprite in sprites])
        if self._outlined.any():
            self._take_outlines(sprites)

    @cached_property
    def stack(self) -> Integers:
        """Equal for sprites that always lie on each other, as the layers of one picture do."""
        poses = [digest([sprite.position, sprite.rotation]) for sprite in self._sprites]
        return np.unique(poses, return_inverse=True)[1]

    def pairs(self, ticks: slice) -> Pairs:
        """Returns the pairs whose order may show, with the nearer sprite first."""
        present = np.flatnonzero(self.shown[:, ticks].any(axis=1))
        blend = self._blend[present]
        if len(present) < 2 or (blend[0] and (blend == blend[0]).all()):
            return Pairs(present[:0], present[:0], present[:0])
        tick, a, b = neighbours(
            self.boxes[:, :, present, ticks], self.shown[present, ticks], self.eye.widest
        )
        if blend.any():  # Sums come out the same in any order.
            matters = (blend[a] == 0) | (blend[a] != blend[b])
            tick, a, b = tick[matters], a[matters], b[matters]
        tick, a, b = tick * (ticks.step or 1) + ticks.start, present[a], present[b]
        swap = self._at(self.depth, a, tick) > self._at(self.depth, b, tick)
        return Pairs(tick, np.where(swap, b, a), np.where(swap, a, b))

    def close(self, pairs: Pairs) -> Flags:
        """Whether their ranges of depth meet. If not, the nearer is on top for every eye."""
        tick, a, b = pairs
        ahead = self._at(self.depth, b, tick) - self._at(self.depth, a, tick)
        reach = self._at(self.extent, a, tick) + self._at(self.extent, b, tick)
        return np.asarray(ahead <= reach + 0.002)

    def batches(self, pairs: Pairs) -> Iterator[Rows]:
        """Yields rows that `separate` can take together: of like shapes, and few, for speed."""
        count = len(pairs.tick)
        if not self._outlined.any():
            yield from (slice(i, i + _PAIRS_AT_ONCE) for i in range(0, count, _PAIRS_AT_ONCE))
            return
        a, b = self._edges[pairs.first], self._edges[pairs.second]
        kinds = (a * 256 + b) * (self._outlined[pairs.first] | self._outlined[pairs.second])
        for kind in np.unique(kinds).tolist():
            rows = np.flatnonzero(kinds == kind)
            size = _PAIRS_AT_ONCE * 4 // int(a[rows[0]] * b[rows[0]])
            yield from (rows[i : i + size] for i in range(0, len(rows), size))

    def separate(self, batch: Pairs) -> Separation:
        boxes, backs = self._boxes(batch), self.backs[[batch.first, batch.second], batch.tick]
        slabs = self._slabs_in_space(batch, *boxes)
        return separate_polygons(*slabs, *boxes, backs) if slabs else separate_boxes(*boxes, backs)

    def crossing(self, pairs: Pairs) -> Floats:
        """Returns how many pixels one would have to move to get clear of the other."""
        depth = np.empty(len(pairs.tick), np.float32)
        for rows in self.batches(pairs):
            depth[rows] = -self.separate(pairs.where(rows)).clearance
        return depth

    def overlaps(self, pairs: Pairs, place: Integers) -> Floats:
        """Returns how many pixels deep each pair overlaps on screen, seen from its `place`."""
        depth = np.empty(len(pairs.tick), np.float32)
        for rows in self.batches(pairs):
            batch, view = pairs.where(rows), (self.eye.focal_length, self.places[place[rows]])
            boxes = self._boxes(batch)
            slabs = self._slabs_in_space(batch, *boxes)
            depth[rows] = (
                overlap_of_polygons(*slabs, *view) if slabs else overlap_of_boxes(*boxes, *view)
            )
        return depth

    def overlap_by_place(self, pairs: Pairs, places: Integers) -> Floats:
        """Returns `overlaps` as (places, pairs). A place whose bit is not set gives -FAR."""
        depth = np.full((len(PLACE_BITS), len(places)), -FAR, np.float32)
        place, pair = np.nonzero(places & PLACE_BITS[:, None])
        for start in range(0, len(pair), _OVERLAPS_AT_ONCE):
            where, which = (index[start : start + _OVERLAPS_AT_ONCE] for index in (place, pair))
            depth[where, which] = self.overlaps(pairs.where(which), where)
        return depth

    def report(self, pairs: Pairs, pixels: Floats) -> None:
        """Adds to `faults` the pairs that are wrong by enough to be seen."""
        wrong = pixels > VISIBLE_FAULT
        (tick, a, b), pixels = pairs.where(wrong), pixels[wrong]
        ends = np.sort([a, b], axis=0).tolist()
        for one, other, when, depth in zip(*ends, tick.tolist(), pixels.tolist(), strict=True):
            first, last, worst = self.faults.get((one, other), (when, when, depth))
            self.faults[one, other] = Fault(min(first, when), max(last, when), max(worst, depth))

    def _take_outlines(self, sprites: Sequence[Sprite]) -> None:
        slabs = {art: slabs_of(art) for art in {sprite.art for sprite in sprites}}
        self._edges = np.array([slabs[sprite.art].shape[1] for sprite in sprites])
        self._slabs = np.zeros((3, self._edges.max(), 2, len(sprites)), np.float32)
        for index, sprite in enumerate(sprites):
            own = self._slabs[:, : self._edges[index], :, index] = slabs[sprite.art]
            if self._outlined[index]:
                depths = own.reshape(-1, 2) @ self.boxes[1:, 2, index]
                self.depth[index] += (depths.max(axis=0) + depths.min(axis=0)) / 2
                self.extent[index] = np.ptp(depths, axis=0) / 2

    def _slabs_in_space(self, batch: Pairs, a: Floats, b: Floats) -> tuple[Floats, Floats] | None:
        """Returns the slabs of both sides in space, or None for a batch of rectangles."""
        if not (self._outlined[batch.first[0]] or self._outlined[batch.second[0]]):
            return None
        one, other = (
            in_space(self._slabs[:, : self._edges[sprite[0]]].take(sprite, axis=-1), boxes)
            for sprite, boxes in ((batch.first, a), (batch.second, b))
        )
        return one, other

    def _at(self, values: Floats, sprite: Integers, tick: Integers) -> Floats:
        flat = values.reshape(*values.shape[:-2], -1)
        return np.asarray(flat.take(sprite * self.shown.shape[1] + tick, axis=-1))

    def _boxes(self, pairs: Pairs) -> tuple[Floats, Floats]:
        tick, a, b = pairs
        return self._at(self.boxes, a, tick), self._at(self.boxes, b, tick)
