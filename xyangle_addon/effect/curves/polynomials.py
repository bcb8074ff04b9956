"""Covering spans of samples with polynomials that print in few digits.

Every step works on all spans at once, since numpy's cost per call would otherwise dominate.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Integers

_DEGREES = np.array([3, 7])
"""A piece is of one of these kinds. Keyed curves are cubics; orbits and spins suit the other."""
_BYTES = 18 + 12 * _DEGREES[:, None]
DEGREE = int(_DEGREES[-1])
NODES = 20
"""A piece is judged on this many of its samples, so only shorter ones are certain to fit."""
LONGEST = 512
_TENS = np.array([float(10**power) for power in range(23)])  # Higher ones are inexact.
_FLOAT_SHARE = 0.3  # Of what the fit leaves over.
_FIT_SHARE = 0.8  # Of the tolerance; the rest pays for rounding the coefficients.


class Pieces(NamedTuple):
    """Piece i covers `length[i]` samples from `start[i]`, as a polynomial of tick - origin."""

    start: Integers
    length: Integers
    origin: Integers
    coefficients: Floats
    """(pieces, DEGREE + 1), lowest power first."""

    def where(self, chosen: Integers) -> "Pieces":
        return Pieces(*(field[chosen] for field in self))  # type: ignore[arg-type]


def joined(parts: list[Pieces]) -> Pieces:
    return Pieces(*(np.concatenate(fields) for fields in zip(*parts, strict=True)))


def ranges(start: Integers, length: Integers) -> Integers:
    """Returns all the indices of several spans, one after another."""
    offset: Integers = start - (np.cumsum(length) - length)
    return np.repeat(offset, length) + np.arange(int(length.sum()))


def evaluate(pieces: Pieces, first_tick: Integers) -> Floats:
    """Returns the value on each covered tick, rounded step by step as the engines round it."""
    elapsed = ranges(first_tick - pieces.origin, pieces.length).astype(np.float32)
    value = np.zeros_like(elapsed)
    for column in pieces.coefficients.T[::-1].astype(np.float32):
        value *= elapsed
        value += np.repeat(column, pieces.length)
    return value


def greedy_cover(
    values: Floats, tolerance: Floats, start: Integers, stop: Integers, longest: int
) -> tuple[Integers, Integers, Integers]:
    """Returns the start, length and kind of pieces, each with the most ticks for its bytes."""
    found = [np.zeros((3, 0), np.int64)]
    kinds = len(_DEGREES)
    while len(start):
        kind, at = np.repeat(np.arange(kinds), len(start)), np.tile(start, kinds)
        limit = np.tile(np.minimum(stop - start, longest), kinds)
        fits, fails = np.minimum(limit, _DEGREES[kind] + 1), limit + 1
        trial = limit
        while len(open_ := np.flatnonzero(fails - fits > 1 + fits // 16)):
            length = trial[open_]
            # Single precision is enough to choose a length, and halves the tables to be read.
            _, residual, allowed = _least_squares(
                values, tolerance, at[open_], length, kind[open_], np.float32
            )
            good = (residual <= _FIT_SHARE * allowed).all(axis=1)
            fits[open_[good]], fails[open_[~good]] = length[good], length[~good]
            trial = np.maximum(np.sqrt(fits * fails).astype(np.int64), fits + 1)
        lengths = fits.reshape(kinds, -1)
        finishes = lengths == stop - start  # Unused powers are dropped later, so that is cheap.
        best = np.where(finishes.any(axis=0), finishes.argmax(axis=0), (lengths / _BYTES).argmax(0))
        length = np.choose(best, lengths)
        found.append(np.array([start, length, best]))
        unfinished = start + length < stop
        start, stop = (start + length)[unfinished], stop[unfinished]
    start, length, kind = np.concatenate(found, axis=1)
    return start, length, kind


def polynomials(
    values: Floats,
    tolerance: Floats,
    start: Integers,
    length: Integers,
    kind: Integers,
    first_tick: Integers,
) -> Pieces:
    chebyshev, residual, allowed = _least_squares(values, tolerance, start, length, kind)
    slack = (allowed - residual).min(axis=1)
    # Powers of plain Time print shortest, but far from tick 0 they cancel beyond float32.
    powers = shorten(chebyshev, slack * (1 - _FLOAT_SHARE), first_tick, length)
    sizes = np.abs(powers) * (first_tick + length * 1.0)[:, None] ** np.arange(DEGREE + 1)
    far = sizes.sum(axis=1) * np.finfo(np.float32).eps > slack * _FLOAT_SHARE
    origin = np.where(far, first_tick + length // 2, 0)
    powers[far] = shorten(chebyshev[far], slack[far], (first_tick - origin)[far], length[far])
    return Pieces(start, length, origin, powers)


def shorten(chebyshev: Floats, slack: Floats, first: Integers, length: Integers) -> Floats:
    """Returns power coefficients with as few digits as `slack` allows, for u from `first` on.

    They are rounded from the highest down, and the lower ones make up for each rounding.
    """
    half = np.maximum(length - 1, 1) / 2
    middle = first + (length - 1) / 2
    terms = np.zeros((DEGREE + 1, DEGREE + 1, len(half)))  # Chebyshev term, power of u, piece
    terms[0, 0] = 1
    terms[1, :2] = -middle / half, 1 / half
    shift, stretch = 2 * terms[1, :2]
    for k in range(2, DEGREE + 1):
        terms[k, :k] = shift * terms[k - 1, :k] - terms[k - 2, :k]
        terms[k, 1 : k + 1] += stretch * terms[k - 1, :k]
    powers = np.einsum("pk,kjp->jp", chebyshev, terms)
    slack = np.maximum(slack, 1e-9)
    for k in range(DEGREE, -1, -1):
        leading = terms[k, k]
        droppable = np.abs(powers[k]) < leading * slack * (0.6 if k else 1)
        short = np.where(droppable, 0, _fewest_digits(powers[k], leading * slack / (k + 1)))
        change = (short - powers[k]) / leading
        powers[:k] += change * terms[k, :k]
        powers[k] = short
        slack = np.maximum(slack - np.abs(change), 1e-9)
    shortened: Floats = powers.T
    return shortened


def _fewest_digits(value: Floats, error: Floats) -> Floats:
    decimals = np.ceil(-np.log10(2 * error)).astype(np.int64)
    fine, coarse = _TENS.take([decimals, decimals - 1], mode="clip")
    shorter = np.round(value * coarse) / coarse
    rounded: Floats = np.round(value * fine) / fine
    return np.where(np.abs(shorter - value) <= error, shorter, rounded)


def _least_squares(
    values: Floats,
    tolerance: Floats,
    start: Integers,
    length: Integers,
    kind: Integers,
    precision: type = np.float64,
) -> tuple[Floats, Floats, Floats]:
    """Returns each span's Chebyshev coefficients, and its errors and tolerances at the nodes."""
    nodes, basis, inverse = _tables(precision)
    at, first = start[:, None] + nodes.take(length, 0), values.take(start)
    rise: Floats = (values.take(at) - first[:, None]).astype(precision, copy=False)
    chebyshev = np.einsum("pkn,pn->pk", inverse.take(kind * len(nodes) + length, 0), rise)
    residual = np.abs(np.einsum("pkn,pk->pn", basis.take(length, 0), chebyshev) - rise)
    chebyshev[:, 0] += first
    return chebyshev, residual, tolerance.take(at)


@cache
def _tables(precision: type) -> tuple[Integers, Floats, Floats]:
    """Returns the nodes, the Chebyshev basis and its pseudo-inverse, for each length of piece.

    Nodes crowd toward the ends, which brings least squares close to minimax.
    """
    last = np.maximum(np.arange(LONGEST + 1) - 1, 0)[:, None]
    even = np.linspace(0, 1, NODES)
    crowding = np.clip(last / NODES - 1, 0, 0.8)
    spread = even + crowding * ((1 - np.cos(np.pi * even)) / 2 - even)
    nodes = np.round(last * spread).astype(np.int64)
    angle = np.arccos((2 * nodes - last) / np.maximum(last, 1))
    order = np.arange(DEGREE + 1)
    basis = np.cos(order[:, None] * angle[:, None])
    usable = (order <= np.minimum(last, _DEGREES[:, None, None]))[..., None]
    terms = basis * usable
    gram = terms @ terms.swapaxes(-1, -2) + np.eye(DEGREE + 1) * ~usable
    inverse = np.concatenate(np.linalg.solve(gram, terms))
    return nodes, basis.astype(precision), inverse.astype(precision)
