"""Cutting pixels to an outline."""

import numpy as np

from ...geometry.arrays import Flags, Floats, Pixels

_ROWS_PER_PIXEL = 4
_TOUCHED = 0.01
_BLEED_STEPS = 3


def coverage(edges: Floats, size: tuple[int, int]) -> Floats:
    """Returns how much of each pixel lies inside. `edges` (n, 2, 2) are in pixels, and go round
    every piece the same way, so that pieces may touch or overlap."""
    width, height = size
    rows = height * _ROWS_PER_PIXEL
    x, y = edges[..., 0].astype(np.float64), edges[..., 1] * np.float64(_ROWS_PER_PIXEL) - 0.5
    first, stop = np.ceil(np.sort(y, axis=1)).clip(0, rows).astype(int).T
    counts = stop - first
    edge = np.repeat(np.arange(len(edges)), counts)
    row = np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts - first, counts)
    (x0, x1), (y0, y1) = x[edge].T, y[edge].T
    across = (x0 + (row - y0) * (x1 - x0) / (y1 - y0)).clip(0, width)
    column = across.astype(int)
    past = (across - column) * np.sign(y1 - y0)
    steps = np.zeros((rows, width + 2), np.float32)
    np.add.at(steps, (row, column), np.sign(y1 - y0) - past)
    np.add.at(steps, (row, column + 1), past)
    inside = np.minimum(np.abs(np.cumsum(steps[:, :width], axis=1)), 1)
    return np.asarray(inside.reshape(height, _ROWS_PER_PIXEL, width).mean(axis=1))


def overlapping(covered: Floats, smoothed: bool) -> Flags:
    """Returns the pixels that an opaque face must keep to leave no seam. Where the engine smooths
    a sprite, its last pixel is half clear, so it takes one more."""
    inside = np.pad((covered >= 0.5) & smoothed, 1)
    beside = inside[2:, 1:-1] | inside[:-2, 1:-1] | inside[1:-1, 2:] | inside[1:-1, :-2]
    return np.asarray((covered > _TOUCHED) | beside)


def masked(pixels: Pixels, mask: Floats | Flags) -> Pixels:
    """Multiplies the alpha of straight pixels by the mask."""
    result = pixels.copy()
    result[..., 3] = result[..., 3] * mask.astype(np.float32) + 0.5
    return result


def bled(pixels: Pixels, known: Flags) -> Pixels:
    """Carries the known pixels a little way outward, over the others."""
    if not known.any():  # A sliver has no whole pixel.
        known = pixels[..., 3] >= pixels[..., 3].max()
    pixels, known = pixels.copy(), known.copy()
    before, after = slice(None, -1), slice(1, None)
    for _ in range(_BLEED_STEPS):
        for source, target in ((before, after), (after, before)):
            for values, flags in ((pixels, known), (pixels.swapaxes(0, 1), known.T)):
                reached = flags[source] & ~flags[target]
                values[target][reached] = values[source][reached]
                flags[target] |= reached
    return pixels


def trimmed(pixels: Pixels, glows: bool = False) -> tuple[Pixels, tuple[int, int]]:
    """Returns the part that shows, and the offset of its top left corner. One clear pixel stays
    round it where there was one, as the engines filter toward it. In a premultiplied picture that
    `glows`, a pixel may show without alpha."""
    shown = (
        np.ascontiguousarray(pixels).view(np.uint32)[..., 0] > 0 if glows else pixels[..., 3] > 0
    )
    rows, columns = (np.flatnonzero(shown.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return pixels[:0, :0], (0, 0)
    top, left = max(int(rows[0]) - 1, 0), max(int(columns[0]) - 1, 0)
    return pixels[top : rows[-1] + 2, left : columns[-1] + 2].copy(), (left, top)
