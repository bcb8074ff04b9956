"""Drawing a clip's frames with numpy, blended as the engines blend: on the stored sRGB values."""

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Integers, Pixels
from .clip import BACKGROUND, FAINTEST, Box, Clip, Colour, corner_depths

Screenshot = NDArray[np.uint8]
"""Opaque sRGB as (height, width, 3), top row first."""

_THINNEST_AREA = 1e-6


class Rasteriser:
    """Draws `window` of a clip's screen at `size`, which is one pixel each by default."""

    def __init__(
        self,
        clip: Clip,
        window: Box | None = None,
        size: tuple[int, int] | None = None,
        background: Colour | Screenshot = BACKGROUND,
    ) -> None:
        left, top, right, bottom = window or clip.window
        self._clip = clip
        self._size = size or (round(right - left), round(bottom - top))
        self._origin = np.array([left, top])
        self._zoom = np.array(self._size) / (right - left, bottom - top)
        self._blank = np.full((self._size[1], self._size[0], 3), background, np.float32)
        self._textures: dict[int, Floats] = {}

    def render(self, tick: int) -> Screenshot:
        frame = self._clip.frames[tick]
        canvas = self._blank.copy()
        corners = (frame.corners - self._origin) * self._zoom
        for quad, depths, image, factors, evenly in zip(
            corners,
            corner_depths(corners),
            frame.images.tolist(),
            frame.factors.tolist(),
            frame.dims_evenly(self._clip.engine).tolist(),
            strict=True,
        ):
            if image not in self._textures:
                self._textures[image] = _texture(self._clip.images[image])
            smooth = image not in self._clip.unfiltered
            _draw(canvas, quad, depths, self._textures[image], smooth, evenly, *factors)
        picture: Screenshot = (canvas + 0.5).astype(np.uint8)
        return picture


def _texture(pixels: Pixels) -> Floats:
    """Premultiplies, with alpha from 0 to 1, and repeats the edge all round for filtering."""
    texture = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), mode="edge").astype(np.float32)
    texture[..., 3] /= 255
    texture[..., :3] *= texture[..., 3:]
    return texture


def _draw(
    canvas: Floats,
    quad: Floats,
    depths: Floats,
    texture: Floats,
    smooth: bool,
    dims_evenly: bool,
    source: float,
    screen: float,
) -> None:
    limit = canvas.shape[1::-1]
    left, top = np.clip(np.floor(quad.min(axis=0)), 0, limit).astype(int)
    right, bottom = np.clip(np.ceil(quad.max(axis=0)), 0, limit).astype(int)
    origin, across, _, down = np.column_stack([quad - (left, top), np.ones(4)]) * depths[:, None]
    to_screen = np.column_stack([across - origin, down - origin, origin])
    if right == left or bottom == top or abs(np.linalg.det(to_screen)) < _THINNEST_AREA:
        return

    x = np.arange(right - left, dtype=np.float32) + np.float32(0.5)
    y = np.arange(bottom - top, dtype=np.float32)[:, None] + np.float32(0.5)
    u, v, w = (a * x + (b * y + c) for a, b, c in np.linalg.inv(to_screen).astype(np.float32))
    inside = (u >= 0) & (u < w) & (v >= 0) & (v < w)
    rows, columns = np.nonzero(inside)
    colour = _sample(texture, u[inside] / w[inside], v[inside] / w[inside], smooth)

    pixels = canvas.reshape(-1, 3)
    covered = (rows + top) * limit[0] + columns + left
    cover = (colour[:, 3:] > FAINTEST).astype(np.float32) if dims_evenly else colour[:, 3:]
    below = pixels.take(covered, axis=0) * (1 - cover * (1 - screen))
    pixels[covered] = np.clip(below + colour[:, :3] * source, 0, 255)


def _sample(texture: Floats, u: Floats, v: Floats, smooth: bool) -> Floats:
    """Samples bilinearly or by the nearest pixel, at coordinates from 0 to 1."""
    height, width = texture.shape[:2]
    x, y = u * (width - 2) + 0.5, v * (height - 2) + 0.5
    texels = texture.reshape(-1, 4)
    if not smooth:
        nearest: Integers = (y + 0.5).astype(np.intp) * width + (x + 0.5).astype(np.intp)
        return texels.take(nearest, axis=0)
    column, row = np.floor(x), np.floor(y)
    right, down = (x - column)[:, None], (y - row)[:, None]
    first = row.astype(np.intp) * width + column.astype(np.intp)
    a, b, c, d = (texels.take(first + step, axis=0) for step in (0, 1, width, width + 1))
    upper, lower = a + (b - a) * right, c + (d - c) * right
    colour: Floats = upper + (lower - upper) * down
    return colour
