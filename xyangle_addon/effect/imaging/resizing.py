"""Giving a sprite more or fewer pixels, while it covers the same place."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, Pixels
from ..model import Art, Sprite

Size = tuple[int, int]

_ROWS_AT_ONCE = 256


def premultiplied(pixels: Pixels) -> Floats:
    """Colour from 0 to 255, and alpha too."""
    values = pixels.astype(np.float32)
    values[..., :3] *= values[..., 3:] / 255
    return values


def straight(values: Floats) -> Pixels:
    colour = values[..., :3] * (255 / np.maximum(values[..., 3:], 1e-3))
    joined = np.concatenate([colour, values[..., 3:]], axis=-1)
    return np.asarray(joined.clip(0, 255) + 0.5, np.uint8)


def resampled(pixels: Pixels, size: Size) -> Pixels:
    """Averaged where it shrinks, and bilinear where it grows."""
    strips = (pixels[top : top + _ROWS_AT_ONCE] for top in range(0, len(pixels), _ROWS_AT_ONCE))
    narrow = [_along_rows(premultiplied(strip).swapaxes(0, 1), size[0]) for strip in strips]
    return straight(_along_rows(np.concatenate(narrow, axis=1).swapaxes(0, 1), size[1]))


def _along_rows(values: Floats, count: int) -> Floats:
    have = len(values)
    if count < have:
        starts = np.round(np.arange(count) * have / count).astype(int)
        widths = np.diff(starts, append=have).astype(np.float32)
        return np.asarray(np.add.reduceat(values, starts) / widths[:, None, None])
    places = ((np.arange(count) + 0.5) * have / count - 0.5).clip(0, have - 1)
    low = places.astype(int)
    share = (places - low).astype(np.float32)[:, None, None]
    return np.asarray(values[low] * (1 - share) + values[np.minimum(low + 1, have - 1)] * share)


def regridded(art: Art, inner: Size, margin: int = 0) -> Art:
    """With `inner` pixels over its rectangle, a margin round them, and no cels yet."""
    zoom = np.divide(inner, art.size)
    x, y = (np.round(art.axis * zoom).astype(int) + margin).tolist()
    outline = art.corners if art.outline is None and margin else art.outline
    if outline is not None:
        outline = ((outline + art.axis) * zoom + margin - (x, y)).astype(np.float32)
    size = (inner[0] + 2 * margin, inner[1] + 2 * margin)
    return replace(art, size=size, axis=(x, y), outline=outline, cels=())


def wearing(sprite: Sprite, art: Art, margin: int = 0) -> Sprite:
    """The sprite with an Art that `regridded` made from its own."""
    zoom = (np.subtract(art.size, 2 * margin) / sprite.art.size).astype(np.float32)
    scale = sprite.scale / zoom
    moved = (np.subtract(art.axis, margin) - sprite.art.axis * zoom).astype(np.float32)
    shift = np.einsum("tij,tj->ti", sprite.rotation[..., :2], scale * moved)
    return replace(sprite, art=art, scale=scale, position=sprite.position + shift)
