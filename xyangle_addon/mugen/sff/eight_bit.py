"""True-colour pictures as 8-bit sprites: 255 opaque colours, and index 0 for what is clear."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ..colours import MAX_COLOURS, Matcher, choose_colours
from ..png import Picture
from ..threads import on_all_cores
from .base import rgb_palette

VISIBLE_LOSS = 10.0
"""Of 255: the mean error from which a picture is plainly not the same."""
# The R2 sequence: thresholds that are spread evenly and form no grid to flicker as a sprite turns.
_NOISE = np.add.outer(np.arange(256) * 0.5698402910, np.arange(256) * 0.7548776662) % 1
_SAMPLES = 1 << 15
_SAMPLES_EACH = 512
_HARMLESS_ERROR = 3.0
"""Of 255: the mean error that a picture may have under a palette that it shares."""


def with_palettes(pictures: Sequence[Pixels]) -> list[Picture]:
    """Every pixel must be opaque or clear. A picture of up to 255 colours keeps them exactly.
    Neighbours in the list share a palette unless that harms one."""
    own = on_all_cores(_few_colours, pictures)
    few = [(pixels, colours) for pixels, colours in zip(pictures, own, strict=True) if colours]
    many = [pixels for pixels, colours in zip(pictures, own, strict=True) if not colours]
    exact, approximate = _exactly(few), iter(_approximately(many))
    return [next(exact if colours else approximate) for colours in own]


def _few_colours(pixels: Pixels) -> set[int] | None:
    """As packed numbers, with 0 for clear. None if they are too many for a palette."""
    flat = _shown(pixels).ravel()
    changes = flat[1:][flat[1:] != flat[:-1]]
    # A sample settles most pictures, and spares sorting all their pixels.
    for step in (len(changes) // _SAMPLES_EACH + 1, 1):
        colours = {0, *flat[:1].tolist(), *np.unique(changes[::step]).tolist()}
        if len(colours) > MAX_COLOURS + 1:
            return None
    return colours


def _exactly(pictures: Sequence[tuple[Pixels, set[int]]]) -> Iterator[Picture]:
    groups: list[tuple[set[int], list[Pixels]]] = []
    for pixels, colours in pictures:
        if not groups or len(groups[-1][0] | colours) > MAX_COLOURS + 1:
            groups.append((set(), []))
        groups[-1][0].update(colours)
        groups[-1][1].append(pixels)
    for colours, members in groups:
        listed = np.array(sorted(colours), np.uint32)
        palette = _palette(listed[1:, None].view(np.uint8)[:, :3])
        for pixels in members:
            yield Picture(np.searchsorted(listed, _shown(pixels)).astype(np.uint8), palette)


def _approximately(pictures: Sequence[Pixels]) -> list[Picture]:
    if not pictures:
        return []
    most = max(_SAMPLES // len(pictures), _SAMPLES_EACH)
    samples = [_shown_sample(pixels, most) for pixels in pictures]
    colours = choose_colours(np.concatenate(samples))
    matcher = Matcher(colours)
    if len(pictures) > 1 and any(
        _error(sample, colours[matcher.indices(sample)]) > _HARMLESS_ERROR for sample in samples
    ):
        half = len(pictures) // 2
        return _approximately(pictures[:half]) + _approximately(pictures[half:])
    palette = _palette(colours)

    def indexed(pixels: Pixels) -> Picture:
        return Picture((matcher.indices(pixels) + np.uint8(1)) * (pixels[..., 3] > 0), palette)

    return on_all_cores(indexed, pictures)


def _shown(pixels: Pixels) -> NDArray[Any]:
    found: NDArray[Any] = _packed(pixels) * (pixels[..., 3] > 0)
    return found


def _packed(pixels: Pixels) -> NDArray[Any]:
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def _shown_sample(pixels: Pixels, most: int) -> Pixels:
    """Spread by the golden ratio, as an even stride may follow a column."""
    places = np.flatnonzero(pixels[..., 3] > 0)
    if len(places) > most:
        places = places[(np.arange(most) * 0.6180339887 % 1 * len(places)).astype(np.intp)]
    return pixels.reshape(-1, 4)[places]


def _error(wanted: Pixels, got: Pixels) -> float:
    """The mean, over rows of colours, of the largest channel's error."""
    errors = np.abs(wanted[:, :3].astype(np.int16) - got[:, :3]).T
    return float(np.maximum(np.maximum(errors[0], errors[1]), errors[2]).sum()) / max(len(got), 1)


def _palette(colours: Pixels) -> Pixels:
    return rgb_palette(bytes(3) + colours.tobytes())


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
    flat = (_packed(pixels) * shown)[..., None].view(np.uint8)
    flat[..., 3] = np.uint8(255) * shown
    errors = np.where(shown, np.uint8(full) - alpha, alpha) * ~is_edge
    return Flattened(flat, float(errors.sum()) / max(int(np.count_nonzero(alpha)), 1))


def _extreme(pick: np.ufunc, padded: Pixels) -> Pixels:
    """Of each pixel and the eight around it."""
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    found: Pixels = pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return found


def colour_loss(wanted: Pixels, got: Pixels) -> float:
    """Of 255: the mean error of a picture's shown pixels under its palette."""
    return _error(_shown_sample(wanted, _SAMPLES_EACH), _shown_sample(got, _SAMPLES_EACH))
