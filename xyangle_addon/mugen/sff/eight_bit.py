"""True-colour pictures as 8-bit sprites: 255 opaque colours, and index 0 for what is clear."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ..colours import MAX_COLOURS, Matcher, choose_colours
from ..png import Picture
from .base import rgb_palette

_SAMPLES = 1 << 17
_SAMPLES_EACH = 512
_HARMLESS_ERROR = 3.0
"""Of 255: the mean error that a picture may have under a palette that it shares."""


def with_palettes(pictures: Sequence[Pixels]) -> list[Picture]:
    """Every pixel must be opaque or clear. Pictures share a palette unless that harms one, and
    keep their very colours if they have no more than 255."""
    if not pictures:
        return []
    most = max(_SAMPLES // len(pictures), _SAMPLES_EACH)
    samples = [_shown_sample(pixels, most) for pixels in pictures]
    pooled = np.concatenate(samples)
    if exact := _exactly(pictures, pooled):
        return exact
    colours = choose_colours(pooled) if len(pooled) else np.zeros((1, 3), np.uint8)
    matcher = Matcher(colours)
    if len(pictures) > 1 and any(
        _error(sample, colours[matcher.indices(sample)]) > _HARMLESS_ERROR for sample in samples
    ):
        half = len(pictures) // 2
        return with_palettes(pictures[:half]) + with_palettes(pictures[half:])
    palette = _palette(colours)
    return [
        Picture((matcher.indices(pixels) + np.uint8(1)) * (pixels[..., 3] > 0), palette)
        for pixels in pictures
    ]


def _exactly(pictures: Sequence[Pixels], samples: Pixels) -> list[Picture] | None:
    if len(np.unique(_packed(samples))) > MAX_COLOURS:
        return None
    shown = [_packed(pixels) * (pixels[..., 3] > 0) for pixels in pictures]
    colours = np.zeros(1, np.uint32)
    for packed in shown:
        flat = packed.ravel()
        colours = np.union1d(colours, np.append(flat[:1], flat[1:][flat[1:] != flat[:-1]]))
        if len(colours) > MAX_COLOURS + 1:
            return None
    palette = _palette(colours[1:, None].view(np.uint8)[:, :3])
    return [Picture(np.searchsorted(colours, each).astype(np.uint8), palette) for each in shown]


def _packed(pixels: Pixels) -> NDArray[Any]:
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def _shown_sample(pixels: Pixels, most: int) -> Pixels:
    """Spread by the golden ratio, as an even stride may follow a column."""
    places = np.flatnonzero(pixels[..., 3] > 0)
    if len(places) > most:
        places = places[(np.arange(most) * 0.6180339887 % 1 * len(places)).astype(np.intp)]
    return pixels.reshape(-1, 4)[places]


def _error(wanted: Pixels, got: Pixels) -> float:
    """The mean, over rows of colours, of the largest channel's error."""
    errors = np.abs(wanted[:, :3].astype(np.int16) - got[:, :3]).T
    return float(np.maximum(np.maximum(errors[0], errors[1]), errors[2]).sum()) / max(len(got), 1)


def _palette(colours: Pixels) -> Pixels:
    return rgb_palette(bytes(3) + colours.tobytes())
