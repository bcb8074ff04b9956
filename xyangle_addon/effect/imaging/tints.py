"""One outline whose colour changes, as four sprites however many colours it passes through.

MUGEN cannot tint a single Explod. It can draw the outline in black, and add red, green and blue.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Pixels

MOST_LAYERS = 4


class TintLayer(NamedTuple):
    pixel: Pixels
    adds: bool
    opacity: Floats


def tint_layers(colours: Pixels, adding: bool) -> list[TintLayer]:
    """`colours` is (n, 4). The lowest layer is first, and `opacity` has a value for each colour."""
    alpha = colours[:, 3] / np.float32(255)
    black = np.array([[[0, 0, 0, 255]]], np.uint8)
    layers = [] if adding else [TintLayer(black, False, alpha)]
    for channel in np.flatnonzero(colours[:, :3].any(axis=0)):
        primary = black.copy()
        primary[..., channel] = 255
        layers.append(TintLayer(primary, True, alpha * colours[:, channel] / 255))
    return layers
