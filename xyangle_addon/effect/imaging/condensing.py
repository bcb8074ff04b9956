"""Many pictures as few, each of which the engine fades or darkens."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Integers, Pixels
from ..model import Cel
from .resizing import premultiplied

_SAME = 3.0
"""Of 255: the mean error at which one picture may stand for another."""
_SPOTS = 512
_MOST_HUES = 6
_ROUNDS = 8


class Condensed(NamedTuple):
    chosen: Integers
    """For each picture, the one that stands for it."""
    factors: Floats
    """From 0 to 1."""


def as_fades(pictures: Pixels, adding: bool) -> Condensed:
    """`pictures` is (n, height, width, 4). The strongest are kept first."""
    flat = pictures.reshape(len(pictures), -1, 4)
    spots = np.flatnonzero(flat[..., 3].any(axis=0))
    values = premultiplied(flat[:, spots[:: len(spots) // _SPOTS + 1]])[..., : 3 if adding else 4]
    vectors = values.reshape(len(values), -1)
    power = (vectors * vectors).sum(axis=1)
    chosen, factors = np.zeros(len(values), int), np.zeros(len(values), np.float32)
    waiting = np.argsort(-power, kind="stable")
    while len(waiting):
        kept = waiting[0]
        share = (vectors[waiting] @ vectors[kept] / max(power[kept], 1e-6)).clip(0, 1)
        share = share.round(3)  # Or rounding would make a picture a fade of itself, and not opaque.
        theirs, ours = values[waiting], share[:, None, None] * values[kept]
        shown = (np.maximum(theirs, ours).max(axis=2, initial=0) >= 1).sum(axis=1)
        # A faint picture has small errors whatever its hue, so it gets a share of its own strength.
        room = np.minimum(_SAME * shown, shown / 2 + theirs.max(axis=2, initial=0).sum(axis=1) / 12)
        alike = np.abs(theirs - ours).max(axis=2, initial=0).sum(axis=1) <= room
        alike |= (shown == 0) | (waiting == kept)
        chosen[waiting[alike]], factors[waiting[alike]] = kept, share[alike]
        waiting = waiting[~alike]
    return Condensed(chosen, factors)


def hues(colours: Floats) -> Floats:
    """The fewest colours (k, 3), at full brightness, of which these (n, 3) are nearly shades."""
    by_brightness = colours[np.argsort(colours.sum(axis=1), kind="stable")] + 1e-3
    for count in range(1, _MOST_HUES + 1):
        groups = np.array_split(by_brightness, count)
        for _ in range(_ROUNDS):
            sums = np.array([group.sum(axis=0) for group in groups if len(group)])
            found: Floats = np.round(255 * sums / sums.max(axis=1, keepdims=True))
            chosen, shades = as_shades(by_brightness, found)
            groups = [by_brightness[chosen == index] for index in range(len(found))]
        error = np.abs(by_brightness - shades[:, None] * found[chosen]).max(axis=1)
        if error.mean() <= _SAME:
            break
    return found


def as_shades(colours: Floats, palette: Floats) -> Condensed:
    shades = (colours @ palette.T / (palette * palette).sum(axis=1)).clip(0, 1)
    chosen = np.abs(colours[:, None] - shades[..., None] * palette).max(axis=2).argmin(axis=1)
    return Condensed(chosen, shades[np.arange(len(colours)), chosen].astype(np.float32))


def timed(numbers: Integers, repeats: bool) -> tuple[tuple[int, int], ...]:
    """A picture's number for each tick, as the number and ticks of each frame of an action."""
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[0] - 1))
    ticks = np.diff(starts, append=len(numbers))
    if not repeats or len(starts) == 1:
        ticks[-1] = -1
    return tuple(zip(numbers[starts].tolist(), ticks.tolist(), strict=True))


def look_alike(one: Cel, other: Cel) -> bool:
    """Whether they differ by no more than a render's noise."""
    if not (one.pixels.size and other.pixels.size):
        return one.pixels.size == other.pixels.size
    lows = np.array([one.offset, other.offset])
    highs = lows + [cel.pixels.shape[1::-1] for cel in (one, other)]
    if max(np.ptp(lows, axis=0).max(), np.ptp(highs, axis=0).max()) > 1:
        return False
    both = np.zeros((2, *(highs.max(axis=0) - lows.min(axis=0))[::-1], 4), np.uint8)
    for canvas, cel, (x, y) in zip(both, (one, other), lows - lows.min(axis=0), strict=True):
        canvas[y : y + cel.pixels.shape[0], x : x + cel.pixels.shape[1]] = cel.pixels
    step = 1 + max(both.shape) // 128
    first, second = premultiplied(both[:, ::step, ::step])
    shown = (np.maximum(first[..., 3], second[..., 3]) > 0).sum()
    error = np.abs(first - second).max(axis=2)
    return bool(error.sum() <= _SAME / 2 * shown and error.max() < 128)
