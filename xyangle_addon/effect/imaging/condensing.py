"""Replaces many pictures by a few, each of which the engine fades or darkens."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Integers, Pixels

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


def is_worth_fading(faded: Integers, steady: Integers) -> bool:
    """Compares two choices of pictures. A glow that fades cannot subtract, and so looks worse."""
    return 2 * len(np.unique(faded)) <= len(np.unique(steady))


def as_fades(pictures: Pixels) -> Condensed:
    """Finds the premultiplied pictures (n, height, width, 4) that are fades of stronger ones."""
    faded, steady = _condensed(pictures, 0), _condensed(pictures, 1)
    return faded if is_worth_fading(faded.chosen, steady.chosen) else steady


def _condensed(pictures: Pixels, faintest: float) -> Condensed:
    flat = pictures.reshape(len(pictures), -1, 4)
    spots = np.flatnonzero(flat.any(axis=(0, 2)))
    values = flat[:, spots[:: len(spots) // _SPOTS + 1]].astype(np.float32)
    vectors = values.reshape(len(values), -1)
    power = (vectors * vectors).sum(axis=1)
    chosen, factors = np.zeros(len(values), int), np.zeros(len(values), np.float32)
    waiting = np.argsort(-power, kind="stable")
    while len(waiting):
        kept = waiting[0]
        share = (vectors[waiting] @ vectors[kept] / max(power[kept], 1e-6)).clip(faintest, 1)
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
    """Returns the fewest bright colours (k, 3) of which these (n, 3) are nearly shades."""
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
    """Turns a picture's number on each tick into the number and ticks of an action's frames."""
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[0] - 1))
    ticks = np.diff(starts, append=len(numbers))
    if not repeats or len(starts) == 1:
        ticks[-1] = -1
    return tuple(zip(numbers[starts].tolist(), ticks.tolist(), strict=True))
