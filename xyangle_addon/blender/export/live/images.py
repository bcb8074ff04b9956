"""The cels of a plain image, which keep its own pixels unless those are far too many or few."""

from typing import Any

import numpy as np

from ....effect.imaging.masks import masked
from ....effect.imaging.resizing import resampled
from ....effect.model import Cel
from ....geometry.arrays import Pixels
from ...scene.planes import Pair
from .outlines import outline_coverage
from .pixels import cropped, read_image, read_sequence_frame
from .sources import ImagePicture

_FAR_LARGER = 3
_SMALL = 256
"""A sprite of no more pixels each way costs too little to be worth reducing."""


def size_for(picture: ImagePicture, drawn: Pair) -> Pair:
    """`drawn` is the most pixels that it ever covers."""
    own = np.array(picture.size)
    wanted = np.where((own > _SMALL) & (own > _FAR_LARGER * np.array(drawn)), drawn, own)
    if picture.outline:  # It would be as coarse as the image.
        wanted = np.where(2 * own < drawn, drawn, wanted)
    return int(wanted[0]), int(wanted[1])


class ImageReader:
    """Reads an image once for all the faces that ask for it in a row."""

    def __init__(self) -> None:
        self._image: Any = None
        self._frames: dict[int | None, Pixels] = {}

    def cels(self, picture: ImagePicture, size: Pair) -> list[Cel]:
        steps: Any = picture.cels or [(None, -1)]
        parts = {number: self._part(picture, number, size) for number in dict(steps)}
        return [Cel(parts[number], ticks) for number, ticks in steps]

    def _part(self, picture: ImagePicture, number: int | None, size: Pair) -> Pixels:
        if picture.image != self._image:
            self._image, self._frames = picture.image, {}
        if number not in self._frames:
            self._frames[number] = (
                read_image(picture.image)
                if number is None
                else read_sequence_frame(picture.image, number)
            )
        pixels = cropped(self._frames[number], picture.box, picture.extension)
        pixels = pixels if size == picture.size else resampled(pixels, size)
        if picture.outline:
            return masked(pixels, outline_coverage(picture.outline, size) >= 0.5)
        return np.ascontiguousarray(pixels)
