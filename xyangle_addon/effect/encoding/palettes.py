"""Reduces pictures to the colours that a palette holds, alpha included."""

import heapq
from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Floats, Integers, Pixels
from ..imaging.resizing import premultiplied, straight
from .blending import largest
from .flipbook import scattered

MAX_COLOURS = 255
"""A palette's other entry is the transparent one."""
_MATCHED_AT_ONCE = 4096
_SAMPLES, _SAMPLES_EACH = 1 << 14, 512
_HARMLESS_ERROR = 3.0
"""Of 255: the mean error that a picture may have under a palette that it shares."""


def choose_palette(samples: Pixels) -> Pixels:
    """Returns up to 255 RGBA colours for these pixels (n, 4).

    It splits the group of colours with the most variance until it has enough.
    """
    distinct, counts = np.unique(packed(samples[samples[:, 3] > 0]), return_counts=True)
    if len(distinct) <= MAX_COLOURS:
        return unpacked(distinct)
    colours = premultiplied(unpacked(distinct))
    weights = np.sqrt(counts, dtype=np.float32)  # Small details matter more than their area says.

    def group(members: Integers) -> tuple[float, int, int, Floats, Integers]:
        own, weight = colours[members], weights[members]
        mean = weight @ own / weight.sum()
        spread = weight @ (own - mean) ** 2
        return -float(spread.sum()), int(members[0]), int(spread.argmax()), mean, members

    groups = [group(np.arange(len(counts)))]
    while len(groups) < MAX_COLOURS:
        _, _, widest, mean, members = heapq.heappop(groups)
        values = colours[members, widest]
        lower = values <= min(mean[widest], np.nextafter(values.max(), np.float32(0)))
        for half in filter(len, (members[lower], members[~lower])):
            heapq.heappush(groups, group(half))
    return straight(np.array([mean for *_, mean, _ in groups]))


def in_palettes(pictures: Sequence[Pixels]) -> list[Pixels]:
    """Returns the pictures with 255 colours each. Neighbours share them unless that harms one."""
    most = max(_SAMPLES // len(pictures), _SAMPLES_EACH)
    samples = [shown_sample(picture, most) for picture in pictures]
    palette = choose_palette(np.concatenate(samples))
    errors = map(colour_error, samples, in_palette(samples, palette))
    if len(pictures) == 1 or max(errors) <= _HARMLESS_ERROR:
        return in_palette(pictures, palette)
    half = len(pictures) // 2
    return in_palettes(pictures[:half]) + in_palettes(pictures[half:])


def in_palette(pictures: Sequence[Pixels], palette: Pixels) -> list[Pixels]:
    """Returns the pictures with the nearest of these colours in each pixel that shows."""
    colours = np.insert(packed(palette), 0, 0)
    return [unpacked(colours.take(indices)) for indices in palette_indices(pictures, palette)]


def shown_sample(pixels: Pixels, most: int = _SAMPLES_EACH) -> Pixels:
    places = np.flatnonzero(pixels[..., 3] > 0)
    return pixels.reshape(-1, 4)[places[scattered(len(places), most)]]


def colour_error(wanted: Pixels, got: Pixels) -> float:
    """Returns the mean error of 255, over rows of colours, of the worst channel."""
    errors = largest(np.abs(premultiplied(wanted) - premultiplied(got)))
    return float(errors.sum()) / max(len(got), 1)


def palette_indices(pictures: Sequence[Pixels], palette: Pixels) -> list[Pixels]:
    """Returns for each pixel its nearest colour, counted from 1, or 0 where it is clear."""
    everything = np.concatenate([packed(picture).ravel() for picture in pictures])
    # Runs of one colour are common, and only their starts have to be sorted.
    starts = np.flatnonzero(np.diff(everything, prepend=everything[:1] + np.uint32(1)))
    distinct, which = np.unique(everything[starts], return_inverse=True)
    nearest = np.zeros(len(distinct), np.uint8)
    if len(palette):
        nearest[:] = (_nearest_colours(unpacked(distinct), palette) + 1) * (distinct > 0)
        order = np.argsort(packed(palette))  # Rounding must not move a colour that it has.
        rows = order[
            np.searchsorted(packed(palette), distinct, sorter=order).clip(0, len(order) - 1)
        ]
        nearest[:] = np.where(
            (packed(palette)[rows] == distinct) & (distinct > 0), rows + 1, nearest
        )
    indices = np.repeat(nearest[which], np.diff(starts, append=len(everything)))
    ends = np.cumsum([picture.size // 4 for picture in pictures], dtype=int)
    parts = zip(np.split(indices, ends[:-1]), pictures, strict=True)
    return [part.reshape(picture.shape[:-1]) for part, picture in parts]


def _nearest_colours(colours: Pixels, palette: Pixels) -> Integers:
    """Returns the palette's row for each of these colours (n, 4)."""
    entries, found = premultiplied(palette), np.empty(len(colours), np.intp)
    lengths, doubled = (entries**2).sum(axis=1), -2 * entries.T
    for start in range(0, len(colours), _MATCHED_AT_ONCE):
        part = slice(start, start + _MATCHED_AT_ONCE)
        distances = premultiplied(colours[part]) @ doubled
        distances += lengths
        found[part] = distances.argmin(axis=1)
    return found


def packed(pixels: Pixels) -> Integers:
    """Returns each pixel as one number, and every clear one as 0."""
    return np.asarray(np.ascontiguousarray(pixels).view(np.uint32)[..., 0] * (pixels[..., 3] > 0))


def unpacked(numbers: Integers) -> Pixels:
    return np.ascontiguousarray(numbers, np.uint32)[..., None].view(np.uint8)
