"""Clips as an animated picture to share."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..files import replacing
from ..messages import UserError
from ..progress import Steps
from .apng import ApngWriter
from .clip import BACKGROUND, Clip, Colour, widen
from .gif import GifWriter
from .raster import Rasteriser, Screenshot

_GIF_TICKS = 2
"""A GIF frame lasts this long, since browsers slow down GIFs of more than 50 frames a second."""
_PALETTE_SAMPLES = 12
_OVERSAMPLING = 2
_TALLEST = 1.5
"""Neither side of a single clip's picture is more than this many times the other."""


class Movie:
    """Clips side by side, each cropped to its action. Shorter ones repeat.

    A background that is a picture has twice the pixels that each clip gets.
    """

    def __init__(
        self,
        clips: Sequence[Clip],
        width: int,
        background: Colour | Screenshot = BACKGROUND,
        crop: bool = True,
    ) -> None:
        boxes = [clip.bounds() if crop else clip.window for clip in clips]
        left, top, right, bottom = boxes[0]
        shape = (bottom - top) / (right - left) if len(clips) == 1 else 1
        shape = min(max(shape, 1 / _TALLEST), _TALLEST) if crop else shape
        # Video codecs need even sizes.
        across = max(2, width // len(clips) // 2 * 2)
        down = max(2, round(across * shape / 2) * 2)
        fine = (across * _OVERSAMPLING, down * _OVERSAMPLING)
        self.size = (across * len(clips), down)
        self.ticks = max(len(clip.frames) for clip in clips)
        self._tiles = [
            (Rasteriser(clip, widen(box, down / across), fine, background), len(clip.frames))
            for clip, box in zip(clips, boxes, strict=True)
        ]

    def picture(self, tick: int) -> Screenshot:
        fine = np.hstack([tile.render(tick % ticks) for tile, ticks in self._tiles])
        total = np.full((self.size[1], self.size[0], 3), _OVERSAMPLING**2 // 2, np.uint16)
        for row, column in np.ndindex(_OVERSAMPLING, _OVERSAMPLING):
            total += fine[row::_OVERSAMPLING, column::_OVERSAMPLING]
        return (total // _OVERSAMPLING**2).astype(np.uint8)


def write_movie(path: Path, movie: Movie) -> Steps[None]:
    """Writes a GIF or an animated PNG, by the path's ending."""
    suffix = path.suffix.lower()
    if suffix not in (".gif", ".png"):
        raise UserError('"{path}" must end in .gif or .png.', path=path)
    step = _GIF_TICKS if suffix == ".gif" else 1
    ticks = range(0, movie.ticks, step)
    with replacing(path) as stream:
        writer: GifWriter | ApngWriter
        samples: dict[int, Screenshot] = {}
        if suffix == ".gif":
            for tick in ticks[:: math.ceil(len(ticks) / _PALETTE_SAMPLES)]:
                samples[tick] = movie.picture(tick)
                yield 0
            writer = GifWriter(stream, list(samples.values()))
        else:
            writer = ApngWriter(stream, movie.size, len(ticks))
        for tick in ticks:
            picture = samples.pop(tick) if tick in samples else movie.picture(tick)
            writer.add(picture, min(step, movie.ticks - tick))
            yield tick / movie.ticks
        writer.finish()
