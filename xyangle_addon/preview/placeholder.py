"""A picture for sprites that have none."""

import numpy as np

from ..geometry.arrays import Pixels

_SIDE = 64


def placeholder(size: tuple[int, int] = (_SIDE, _SIDE)) -> Pixels:
    """Draws a card with a letter F, which looks different in every turn and mirror."""
    pixels = np.full((_SIDE, _SIDE, 4), 255, np.uint8)
    pixels[2:-2, 2:-2, :3] = (70, 110, 200)
    pixels[12:52, 20:28] = pixels[12:20, 20:46] = pixels[28:36, 20:40] = 255
    columns, rows = (np.arange(side) * _SIDE // side for side in size)
    return pixels[rows][:, columns]
