"""Small clips made by hand."""

import numpy as np

from xyangle_addon.mugen.engine import Screen
from xyangle_addon.preview.clip import Clip, Frame


def solid(colour, size=(4, 4)):
    return np.full((size[1], size[0], 4), colour, np.uint8)


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def frame_of(*quads):
    """Each quad is its corners, its image's index and its two blend factors."""
    corners, images, factors = zip(*quads, strict=True) if quads else ((), (), ())
    return Frame(
        np.array(corners, float).reshape(-1, 4, 2),
        np.array(images, int),
        np.array(factors, float).reshape(-1, 2),
    )


def clip_of(frames, images, size=(64, 48)):
    return Clip(frames, images, Screen(size), (0, 0))
