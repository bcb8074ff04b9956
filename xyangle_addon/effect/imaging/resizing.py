"""Giving a sprite more or fewer pixels, while it covers the same place."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, Pixels
from ..model import Art, Cel, Sprite

Size = tuple[int, int]

_ROWS_AT_ONCE = 256


def premultiplied(pixels: Pixels) -> Floats:
    """Returns colour times alpha. Both stay between 0 and 255."""
    values = pixels.astype(np.float32)
    values[..., :3] *= values[..., 3:] / 255
    return values


def straight(values: Floats) -> Pixels:
    colour = values[..., :3] * (255 / np.maximum(values[..., 3:], 1e-3))
    joined = np.concatenate([colour, values[..., 3:]], axis=-1)
    return np.asarray(joined.clip(0, 255) + 0.5, np.uint8)


def resampled(pixels: Pixels, size: Size) -> Pixels:
    """Resizes straight pixels: averaged where they shrink, and bilinear where they grow."""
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


def shrunk(values: Floats, offset: Size, factor: int) -> tuple[Floats, Size]:
    """Averages squares of pixels on a grid through 0, 0, and leaves a clear border round them.

    `offset` is that of the top left corner. Returns the new pixels, and their offset.
    """
    start = np.mod(offset, factor) + factor
    size = -(-(start + values.shape[1::-1]) // factor) + 1
    padded = np.zeros((size[1] * factor, size[0] * factor, 4), np.float32)
    padded[start[1] : start[1] + len(values), start[0] : start[0] + values.shape[1]] = values
    rows = padded.reshape(size[1], factor, -1).sum(axis=1).reshape(size[1], size[0], factor, 4)
    left, top = (np.floor_divide(offset, factor) - 1).tolist()
    return np.einsum("ijkc->ijc", rows) / factor**2, (left, top)


def sampled(pixels: Floats | Pixels, points: Floats) -> Floats:
    """Returns (n, 4): the picture, filtered bilinearly, at points from its top left corner."""
    found = np.zeros((len(points), 4), np.float32)
    if not pixels.size:
        return found
    height, width = pixels.shape[:2]
    low = np.floor(points - 0.5).astype(np.intp)
    (right, down), flat = (points - 0.5 - low).astype(np.float32).T, pixels.reshape(-1, 4)
    for x, across in ((low[:, 0], 1 - right), (low[:, 0] + 1, right)):
        for y, along in ((low[:, 1], 1 - down), (low[:, 1] + 1, down)):
            weight = across * along * ((x >= 0) & (x < width) & (y >= 0) & (y < height))
            found += flat.take(y * width + x, axis=0, mode="clip") * weight[:, None]
    return found


def enlarged(cel: Cel, factor: int, like: Cel) -> Floats:
    """Returns a cel filtered onto the pixels of another, which are smaller by the factor."""
    values = cel.pixels.astype(np.float32)
    for axis, (have, start) in enumerate(zip(cel.offset[::-1], like.offset[::-1], strict=True)):
        places = (np.arange(like.pixels.shape[axis]) + start + 0.5) / factor - have + 0.5
        low = np.floor(places).astype(np.intp)
        padded = np.pad(values, [(1, 1) if each == axis else (0, 0) for each in range(3)])
        before, after = (padded.take(low + step, axis, mode="clip") for step in (0, 1))
        share = np.expand_dims((places - low).astype(np.float32), (1 - axis, 2))
        values = before + (after - before) * share
    return values


def regridded(art: Art, inner: Size, margin: int = 0) -> Art:
    """Returns the Art with `inner` pixels over its rectangle, a margin, and no cels yet."""
    zoom = np.divide(inner, art.size)
    x, y = (np.round(art.axis * zoom).astype(int) + margin).tolist()
    outline = art.corners if art.outline is None and margin else art.outline
    if outline is not None:
        outline = ((outline + art.axis) * zoom + margin - (x, y)).astype(np.float32)
    size = (inner[0] + 2 * margin, inner[1] + 2 * margin)
    return replace(art, size=size, axis=(x, y), outline=outline, cels=())


def with_regridded_art(sprite: Sprite, art: Art, margin: int = 0) -> Sprite:
    """Returns the sprite with an Art that `regridded` made from its own."""
    zoom = (np.subtract(art.size, 2 * margin) / sprite.art.size).astype(np.float32)
    scale = sprite.scale / zoom
    moved = (np.subtract(art.axis, margin) - sprite.art.axis * zoom).astype(np.float32)
    shift = np.einsum("tij,tj->ti", sprite.rotation[..., :2], scale * moved)
    return replace(sprite, art=art, scale=scale, position=sprite.position + shift)
