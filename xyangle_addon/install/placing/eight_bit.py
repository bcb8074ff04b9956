"""Turns true-colour pictures into 8-bit sprites: 255 colours, and index 0 for what is clear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...effect.encoding.palettes import (
    MAX_COLOURS,
    in_palettes,
    packed,
    palette_indices,
    unpacked,
)
from ...geometry.arrays import Pixels
from ...mugen.png import Picture
from ...mugen.sff.base import rgb_palette

# The R2 sequence: thresholds that are spread evenly and form no grid to flicker as a sprite turns.
_NOISE = np.add.outer(np.arange(256) * 0.5698402910, np.arange(256) * 0.7548776662) % 1
_GLANCE = 512


def with_palettes(pictures: Sequence[Pixels]) -> list[Picture]:
    """A picture of up to 255 colours keeps them exactly. Neighbours share a palette if they can."""
    own = list(map(_few_colours, pictures))
    many = [pixels for pixels, colours in zip(pictures, own, strict=True) if not colours]
    reduced = iter(in_palettes(many) if many else ())
    groups: list[tuple[set[int], list[Pixels]]] = []
    for pixels, colours in zip(pictures, own, strict=True):
        exact = pixels if colours else next(reduced)
        colours = colours or _few_colours(exact)
        if not groups or len(groups[-1][0] | colours) > MAX_COLOURS + 1:
            groups.append((set(), []))
        groups[-1][0].update(colours)
        groups[-1][1].append(exact)
    found = []
    for colours, members in groups:
        listed, palette = unpacked(np.array(sorted(colours)[1:])), rgb_palette(b"").copy()
        palette[1 : len(listed) + 1] = listed
        found += [Picture(indices, palette) for indices in palette_indices(members, listed)]
    return found


def _few_colours(pixels: Pixels) -> set[int]:
    """Returns them packed, with 0 for clear, or none if they are too many for a palette."""
    flat = packed(pixels).ravel()
    changes = flat[1:][flat[1:] != flat[:-1]]
    # A sample settles most pictures, and spares sorting all their pixels.
    for step in (len(changes) // _GLANCE + 1, 1):
        colours = {0, *flat[:1].tolist(), *np.unique(changes[::step]).tolist()}
        if len(colours) > MAX_COLOURS + 1:
            return set()
    return colours


class Flattened(NamedTuple):
    pixels: Pixels
    """Each is opaque or clear."""
    loss: float
    """Of 255: the mean error that this causes where the picture shows, hard edges apart."""


def onto_black(pixels: Pixels) -> Flattened:
    """For a picture that is added or subtracted, which then draws the very same."""
    alpha = pixels[..., 3].astype(np.uint16)
    flat = np.empty(pixels.shape, np.uint8)
    for channel in range(3):
        flat[..., channel] = (pixels[..., channel] * alpha + 127) // 255
    flat[..., 3] = np.uint8(255) * ((flat[..., 0] | flat[..., 1] | flat[..., 2]) > 0)
    return Flattened(flat, 0.0)


def cut_out(pixels: Pixels, full: int = 255) -> Flattened:
    """For an ordinary picture, whose Explod will have an opacity of `full` / 255. An edge is cut
    where it is half covered. What is soft gets a scatter of pixels as dense as it was opaque."""
    alpha = np.minimum(pixels[..., 3], np.uint8(full))
    around = np.pad(alpha, 1)
    contrast = _extreme(np.maximum, around) - _extreme(np.minimum, around)
    is_edge = contrast > full // 2
    height, width = alpha.shape
    noise = (_NOISE * full).astype(np.uint8)
    limits = np.tile(noise, (-(-height // len(noise)), -(-width // len(noise))))[:height, :width]
    limits[is_edge] = full // 2
    shown = alpha > limits
    flat = unpacked(packed(pixels) * shown)
    flat[..., 3] = np.uint8(255) * shown
    errors = np.where(shown, np.uint8(full) - alpha, alpha) * ~is_edge
    return Flattened(flat, float(errors.sum()) / max(int(np.count_nonzero(alpha)), 1))


def _extreme(pick: np.ufunc, padded: Pixels) -> Pixels:
    """Of each pixel and the eight around it."""
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    found: Pixels = pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return found
