"""Small pictures of a character's actions, decoded only once they are on screen."""

from typing import Any

import bpy.utils.previews
import numpy as np

from ...geometry.arrays import Pixels
from ...messages import UserError
from ...mugen.character import Character

ICON_SIDE = 32
IMAGE_SIDE = 192


class Thumbnails:
    def __init__(self, character: Character) -> None:
        self.character = character
        self._previews: Any = bpy.utils.previews.new()

    def icon(self, anim: int) -> int:
        """Returns an action's `icon_value`. It is blank if the sprite is missing or damaged."""
        name = str(anim)
        if name not in self._previews:
            preview, pixels = self._previews.new(name), self._pixels(anim)
            preview.icon_size, preview.image_size = (ICON_SIDE,) * 2, (IMAGE_SIDE,) * 2
            preview.icon_pixels.foreach_set(fit(pixels, ICON_SIDE).view(np.int32).ravel())
            preview.image_pixels.foreach_set(fit(pixels, IMAGE_SIDE).view(np.int32).ravel())
        return int(self._previews[name].icon_id)

    def close(self) -> None:
        bpy.utils.previews.remove(self._previews)

    def _pixels(self, anim: int) -> Pixels:
        try:
            found = self.character.first_frame(anim)
            if found and min(found[1].size):
                return self.character.pixels(found[0].key)
        except UserError:
            pass  # Adding the action tells why.
        return np.zeros((1, 1, 4), np.uint8)


def fit(pixels: Pixels, side: int) -> Pixels:
    """Centres a picture in a square, bottom row first and premultiplied, as Blender's icons are."""
    height, width = pixels.shape[:2]
    steps = (np.arange(side) + 0.5 - side / 2) * max(width, height) / side
    rows, columns = (np.floor(steps + length / 2).astype(int) for length in (height, width))
    inside = ((rows >= 0) & (rows < height))[:, None] & (columns >= 0) & (columns < width)
    square = pixels[rows.clip(0, height - 1)[:, None], columns.clip(0, width - 1)]
    square[~inside] = 0
    square[..., :3] = square[..., :3] * (square[..., 3:] / 255)
    return np.ascontiguousarray(square[::-1])
