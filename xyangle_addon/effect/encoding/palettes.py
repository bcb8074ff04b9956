"""Reduces pictures to the colours that a palette holds, alpha included."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Integers, Pixels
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

    It splits the groups of colours that vary most, until it has enough.
    """
    distinct, counts = np.unique(packed(samples[samples[:, 3] > 0]), return_counts=True)
    if len(distinct) <= MAX_COLOURS:
        return unpacked(distinct)
    colours = premultiplied(unpacked(distinct)).T.astype(np.float64)
    weights = np.sqrt(counts)  # Small details matter more than their area says.
    groups, count, places = np.zeros(len(counts), np.intp), 1, np.arange(len(counts))
    while True:
        totals = np.bincount(groups, weights, count)
        means = np.array([np.bincount(groups, weights * each, count) for each in colours]) / totals
        away = colours - means[:, groups]
        spreads = np.array([np.bincount(groups, weights * each**2, count) for each in away])
        variance = spreads.sum(axis=0)
        widest = np.argsort(-variance, kind="stable")[: MAX_COLOURS - count]
        widest = widest[variance[widest] > max(variance.max() / 3, 1e-3)]
        if not len(widest):
            return straight(means.T)
        moved_to = np.arange(count)
        moved_to[widest] = count + np.arange(len(widest))
        is_above = away[spreads.argmax(axis=0)[groups], places] > 0
        groups, count = np.where(is_above, moved_to[groups], groups), count + len(widest)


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
    distinct, which = _distinct(everything)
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
    indices = nearest.take(which)
    ends = np.cumsum([picture.size // 4 for picture in pictures], dtype=int)
    parts = zip(np.split(indices, ends[:-1]), pictures, strict=True)
    return [part.reshape(picture.shape[:-1]) for part, picture in parts]


def _distinct(values: Integers) -> tuple[Integers, Integers]:
    """Does what `np.unique` does, but faster, by sorting only what a hash table loses."""
    bits = min(len(values).bit_length() + 1, 18)
    slots = (values * np.uint32(0x9E3779B1) >> np.uint32(32 - bits)).astype(np.intp)
    table, numbers = np.zeros(1 << bits, np.uint32), np.zeros(1 << bits, np.int32)
    table[slots] = values
    used, lost = np.flatnonzero(table), np.flatnonzero(table.take(slots) != values)
    numbers[used] = np.arange(1, len(used) + 1)
    others, among_others = np.unique(values[lost], return_inverse=True)
    which = numbers.take(slots)
    which[lost] = among_others + len(used) + 1
    return np.concatenate([np.zeros(1, np.uint32), table[used], others]), which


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
