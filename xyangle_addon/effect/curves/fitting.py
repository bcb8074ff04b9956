"""Channels of samples as curves: fitted to a tolerance, or a step for every change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Integers
from .polynomials import (
    DEGREE,
    LONGEST,
    NODES,
    Pieces,
    evaluate,
    greedy_cover,
    joined,
    polynomials,
    ranges,
    shorten,
)

_SPAN = 4 * LONGEST  # Longer runs are cut, so that their parts are fitted side by side.
_LONGEST_BY_RETRY = (LONGEST, LONGEST, 4 * NODES, NODES, NODES, NODES, DEGREE, 1, 1, 1)


class Curve(NamedTuple):
    """The first tick of each piece, and its origin and coefficients, lowest power first."""

    starts: tuple[int, ...]
    pieces: tuple[tuple[float, ...], ...]

    @property
    def constant(self) -> float | None:
        return self.pieces[0][1] if len(self.pieces) == 1 and len(self.pieces[0]) == 2 else None


@dataclass(frozen=True)
class Samples:
    """The ticks on which some sprites are shown, laid end to end."""

    cell: Integers
    """Where each is in a flattened (sprites, ticks) array."""
    sprite: Integers
    tick: Integers
    run_start: Integers
    run_length: Integers
    sprites: int

    @classmethod
    def where(cls, shown: Flags, first_tick: int) -> "Samples":
        cell = np.flatnonzero(shown)
        sprite, tick = np.divmod(cell, shown.shape[1])
        breaks = (np.diff(tick, prepend=-2) != 1) | (np.diff(sprite, prepend=-1) != 0)
        start = np.flatnonzero(breaks)
        length = np.diff(start, append=len(tick))
        return cls(cell, sprite, tick + first_tick, start, length, len(shown))

    def of(self, tracks: Sequence[Floats] | Floats) -> Floats:
        """Picks the samples from a track (ticks, ...) for each sprite, as (values, samples)."""
        cells = np.asarray(tracks)
        return cells.reshape(self.sprites * cells.shape[1], -1).T.take(self.cell, axis=1)

    def runs(self, channels: int) -> tuple[Integers, Integers]:
        """Returns the runs' starts and lengths in a flattened (channels, samples) array."""
        start = np.arange(channels)[:, None] * len(self.tick) + self.run_start
        return start.ravel(), np.tile(self.run_length, channels)

    def tick_at(self, flat: Integers) -> Integers:
        return self.tick[flat % len(self.tick)]


Judge = Callable[[Floats, Integers], Floats]
"""From channel values (channels, n) and their sample numbers, the error of each sample, as a
share of what is allowed."""


def fit(
    samples: Samples, values: Floats, reach: Floats, judge: Judge | None = None
) -> list[list[Curve]]:
    """Returns curves by sprite and channel, whose judged error is within 1.

    `reach` (channels, samples) is how far one channel alone may be off. A judge measures the
    error of all channels together, so each gets only a share of its reach. The first fit gives
    large shares, as the errors seldom add up. Pieces that then miss are fitted with even ones.
    """
    count = values.shape[1]
    flat = values.ravel()
    start, length = samples.runs(len(values))
    sharing = _moving_channels(samples, values, reach) if judge else np.float32(1)
    strict = (reach / (sharing + 0.05)).ravel()
    tolerance = (reach / sharing**0.45).ravel()

    lines, straight = _lines(samples, flat, strict, start, length)
    start, length = start[~straight], length[~straight]
    fresh = joined([lines, _cover(samples, flat, tolerance, start, length, LONGEST)])
    kept = fresh.where(start[:0])
    drawn, error = np.empty(len(flat), np.float32), np.zeros(count)
    for retry, longest in enumerate((*_LONGEST_BY_RETRY, 0)):
        covered = ranges(fresh.start, fresh.length)
        drawn[covered] = evaluate(fresh, samples.tick_at(fresh.start))
        changed = np.flatnonzero(np.bincount(covered % count)) if retry else np.arange(count)
        now = drawn.reshape(values.shape)[:, changed]
        if judge:
            error[changed] = judge(now, changed)
        else:
            error[changed] = (np.abs(now - values[:, changed]) / reach[:, changed]).max(axis=0)
        kept = joined([kept, fresh])
        kept = kept.where(np.argsort(kept.start, kind="stable"))
        bad = np.flatnonzero(error > 1)
        if not len(bad) or not longest:
            break
        tolerance = strict * np.float32(0.8**retry)
        blamed = _blame(kept, bad, np.abs(drawn - flat), tolerance, count)
        redo, kept = kept.where(np.flatnonzero(blamed)), kept.where(np.flatnonzero(~blamed))
        fresh = _cover(samples, flat, tolerance, redo.start, redo.length, longest)
    return _curves(samples, kept, len(values))


def steps(samples: Samples, values: Floats) -> list[list[Curve]]:
    """Returns curves by sprite and channel that take exactly these values (channels, samples)."""
    changes = np.diff(values, prepend=np.nan) != 0
    changes[:, np.flatnonzero(np.diff(samples.sprite)) + 1] = True
    start = np.flatnonzero(changes)
    levels = Pieces(start, start * 0, start * 0, values.ravel()[start, None])
    return _curves(samples, levels, len(values))


def _moving_channels(samples: Samples, values: Floats, reach: Floats) -> Floats:
    """Counts for each sample the channels of its run that need a share of the tolerance."""
    highest = np.maximum.reduceat(values, samples.run_start, axis=1)
    swing = highest - np.minimum.reduceat(values, samples.run_start, axis=1)
    moving = swing > 0.02 * np.minimum.reduceat(reach, samples.run_start, axis=1)
    share = np.maximum(np.where(moving, 1, 0.1).sum(axis=0), 1)
    return np.repeat(share.astype(np.float32), samples.run_length)


def _lines(
    samples: Samples, values: Floats, tolerance: Floats, start: Integers, length: Integers
) -> tuple[Pieces, Flags]:
    """Returns a piece for each run that is straight, however long, and which runs those are."""
    first, last = values[start], values[start + length - 1]
    slope = (last - first) / np.maximum(length - 1, 1)
    line = np.repeat(first, length) + np.repeat(slope, length) * ranges(start * 0, length)
    slack = np.minimum.reduceat(tolerance - np.abs(values - line), start)
    straight = slack > 0
    chebyshev = np.zeros((len(start), DEGREE + 1))
    chebyshev[:, 0], chebyshev[:, 1] = (first + last) / 2, (last - first) / 2
    # Rounding gets only a tenth of the slack, or it would round a slow spin to no spin at all.
    powers = shorten(chebyshev, slack / 10, samples.tick_at(start), length)
    return Pieces(start, length, start * 0, powers).where(np.flatnonzero(straight)), straight


def _cover(
    samples: Samples,
    values: Floats,
    tolerance: Floats,
    start: Integers,
    length: Integers,
    longest: int,
) -> Pieces:
    parts = -(-length // _SPAN)
    cuts = np.repeat(start, parts) + ranges(parts * 0, parts) * _SPAN
    stop = np.minimum(cuts + _SPAN, np.repeat(start + length, parts))
    start, length, kind = greedy_cover(values, tolerance, cuts, stop, longest)
    return polynomials(values, tolerance, start, length, kind, samples.tick_at(start))


def _blame(pieces: Pieces, bad: Integers, miss: Floats, tolerance: Floats, count: int) -> Flags:
    """Marks the pieces that are furthest past their share of the tolerance on a bad sample."""
    at = np.arange(0, len(miss), count)[:, None] + bad
    excess = miss[at] / tolerance[at]
    culprits = at[excess >= 0.8 * excess.max(axis=0)]
    blamed = np.zeros(len(pieces.start), bool)
    blamed[np.searchsorted(pieces.start, culprits, side="right") - 1] = True
    return blamed


def _curves(samples: Samples, pieces: Pieces, channels: int) -> list[list[Curve]]:
    """Groups pieces, which are in order of their start, into curves by sprite and channel."""
    channel, sample = np.divmod(pieces.start, len(samples.tick))
    owner = channel * samples.sprites + samples.sprite[sample]
    used = pieces.coefficients != 0
    used[:, 0] = True
    size = used.shape[1] + 1 - np.argmax(used[:, ::-1], axis=1)
    table = np.column_stack([np.where(size > 2, pieces.origin, 0), pieces.coefficients])
    news = np.flatnonzero(
        (np.diff(owner, prepend=-1) != 0) | (np.diff(table, axis=0, prepend=np.nan) != 0).any(1)
    )
    table = table[news]
    # Whole numbers print without ".0", as long as their products stay within an int.
    whole = (table == np.round(table)) & (np.abs(table) < 1e6)
    cells = table.astype(object)
    cells[whole] = table[whole].astype(np.int64)
    rows = [tuple(row[:n]) for row, n in zip(cells.tolist(), size[news].tolist(), strict=True)]
    ticks = samples.tick[sample[news]].tolist()
    edges = np.searchsorted(owner[news], np.arange(channels * samples.sprites + 1)).tolist()
    curves = [Curve(tuple(ticks[low:high]), tuple(rows[low:high])) for low, high in pairwise(edges)]
    return [curves[sprite :: samples.sprites] for sprite in range(samples.sprites)]
