"""A clip as one texture and ready-made triangles, so that a tick takes few calls to draw."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Flags, Floats, Pixels
from ..mugen.engine import Engine
from .clip import Frame, corner_depths

MAX_SIDE = 4096
_TRIANGLES = [0, 1, 2, 0, 2, 3]


@dataclass(frozen=True, eq=False)
class Atlas:
    pixels: Pixels
    corners: Floats
    """(images, 4, 2): texture coordinates, in the order of a quad's corners."""
    unfiltered: Flags


@dataclass(frozen=True, eq=False)
class Triangles:
    """Quads that follow each other in the draw order and blend in the same way."""

    subtract: bool
    points: Floats
    """(vertices, 4): screen x and y, the relative depth, and a style: the sum of 1 if it is not
    smoothed and 2 if it dims evenly."""
    paint: Floats
    """(vertices, 4): u, v, the factor of the colour and the factor of the alpha."""


def pack(
    images: Sequence[Pixels], unfiltered: Collection[int] = (), max_side: int = MAX_SIDE
) -> Atlas:
    """Rows of images, tallest first. They are halved until they fit."""
    while True:
        sizes = [(image.shape[1] + 2, image.shape[0] + 2) for image in images]
        places, (width, height) = _shelves(sizes)
        if max(width, height) <= max_side or all(size == (3, 3) for size in sizes):
            break
        images = [image[::2, ::2] for image in images]

    pixels = np.zeros((height, width, 4), np.uint8)
    corners = np.empty((len(images), 4, 2), np.float32)
    for image, (x, y), (across, down), quad in zip(images, places, sizes, corners, strict=True):
        # The repeated edge keeps filtering from reaching into the next image.
        pixels[y : y + down, x : x + across] = np.pad(image, ((1, 1), (1, 1), (0, 0)), mode="edge")
        left, top, right, bottom = x + 1, y + 1, x + across - 1, y + down - 1
        quad[:] = [(left, top), (right, top), (right, bottom), (left, bottom)]
    flags = np.array([index in unfiltered for index in range(len(images))], bool)
    corners /= np.array([width, height], np.float32)
    return Atlas(pixels, corners, flags)


def _shelves(sizes: list[tuple[int, int]]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    width = max([math.isqrt(sum(w * h for w, h in sizes)) + 1, *(w for w, _ in sizes)])
    places = [(0, 0)] * len(sizes)
    x, top, bottom = 0, 0, 1
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        across, down = sizes[index]
        if x + across > width:
            x, top = 0, bottom
        places[index] = x, top
        x, bottom = x + across, max(bottom, top + down)
    return places, (width, bottom)


def triangles(frame: Frame, atlas: Atlas, engine: Engine = Engine.MUGEN) -> list[Triangles]:
    """With premultiplied alpha, normal and additive quads can be drawn together."""
    count = len(frame.images)
    points, paint = np.empty((2, count, 4, 4), np.float32)
    points[..., :2], points[..., 2] = frame.corners, corner_depths(frame.corners)
    points[..., 3] = (atlas.unfiltered[frame.images] + 2 * frame.dims_evenly(engine))[:, None]
    paint[..., :2] = atlas.corners[frame.images]
    paint[..., 2], paint[..., 3] = np.abs(frame.factors[:, :1]), 1 - frame.factors[:, 1:]
    subtract = frame.factors[:, 0] < 0
    cuts = [0, *(np.flatnonzero(subtract[1:] != subtract[:-1]) + 1).tolist(), count]
    return [
        Triangles(
            bool(subtract[start]),
            points[start:stop].take(_TRIANGLES, axis=1).reshape(-1, 4),
            paint[start:stop].take(_TRIANGLES, axis=1).reshape(-1, 4),
        )
        for start, stop in pairwise(cuts)
        if stop > start
    ]
