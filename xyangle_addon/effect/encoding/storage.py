"""Chooses the resolution and colour depth of each layer by measured error, within a budget."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ...geometry.arrays import Floats, Pixels
from ..imaging.resizing import premultiplied, sampled, shrunk, straight
from ..model import Art, Blend, Cel
from .blending import difference, largest
from .flipbook import sample_cels, sample_pixels, scattered
from .layers import Layer, as_premultiplied
from .palettes import choose_palette, in_palette, in_palettes, shown_sample

TOLERANCE = 4.0
"""Of 255: the root mean square error that is not seen in a match."""
FACTORS = (1, 2, 3, 4, 6, 8, 16, 32)
_NATIVE_BLOCK, _MOST_FOR_BLOCKS = 2, 3
"""Unsmoothed pixels that are larger than the character's own show as blocks, so their error
counts up to three times."""
_PALETTE_SAVES = 4096
"""A picture of fewer pixels keeps its full colour, as a palette itself takes a kilobyte."""


class SpriteFormat(Enum):
    """What the character's SFF can hold."""

    ANY = auto()
    OPAQUE_PALETTES = auto()
    """In SFF 2.00 only 32-bit sprites have soft transparency."""
    EIGHT_BIT = auto()
    """SFF 1 and MUGEN 1.0 have no soft transparency at all."""


class Storage(NamedTuple):
    size: float
    """Bytes, unpacked as the game holds them."""
    error: float
    factor: int = 1
    """So many pixels each way become one."""
    is_paletted: bool = False


class Candidate(Protocol):
    @property
    def size(self) -> float: ...
    @property
    def error(self) -> float: ...


Chosen = TypeVar("Chosen", bound=Candidate)


def ways_to_store(
    layer: Layer, coarseness: float | None, sprite_format: SpriteFormat, is_complete: bool
) -> list[Storage]:
    """Returns ways to store a layer. Unless `is_complete`, it stops where they begin to show."""
    art, pixels = layer.art, sample_pixels(layer.art.cels)
    count = sum({id(cel.pixels): cel.pixels.size for cel in art.cels}.values()) / 4
    is_hard = not ((pixels[:, 3] > 0) & (pixels[:, 3] < 255)).any()
    must_index = art.paletted or sprite_format is SpriteFormat.EIGHT_BIT
    depths = [] if must_index else [False]
    may_index = sprite_format is SpriteFormat.ANY or layer.blend is not Blend.NORMAL
    if must_index or (may_index and coarseness is not None and count > _PALETTE_SAVES):
        depths.append(True)
    # Without alpha, the soft edge of a reduced cut-out would become a scatter of pixels.
    is_fixed = coarseness is None or (must_index and is_hard and layer.blend is Blend.NORMAL)
    if is_fixed and len(depths) == 1:
        return [Storage((1 if must_index else 4) * count, 0, 1, must_index)]
    samples = [
        (cel.pixels, choose_palette(shown_sample(cel.pixels, 2048)))
        for cel in sample_cels(art.cels)
    ]
    ways: list[Storage] = []
    for factor in FACTORS[:1] if is_fixed else FACTORS:
        errors = _errors(samples, layer.blend, factor, depths, coarseness or 1)
        for is_paletted, error in zip(depths, errors, strict=True):
            depth = 1 if is_paletted else 4
            if is_paletted:
                error *= min(max(factor * (coarseness or 1) / _NATIVE_BLOCK, 1), _MOST_FOR_BLOCKS)
            ways.append(Storage(depth * _pixel_count(art, factor), error, factor, is_paletted))
        if min(errors) > TOLERANCE and not is_complete:
            break
    return ways


def lightest_unseen(ways: Sequence[Chosen]) -> Chosen:
    """Returns the smallest of those that look the same as the best."""
    allowed = max(TOLERANCE, min(way.error for way in ways))
    return min((way for way in ways if way.error <= allowed), key=lambda way: way.size)


def within_budget(ways: Sequence[Sequence[Chosen]], budget: float) -> list[Chosen]:
    """Returns one of each list, giving up first what saves the most bytes for the least error.

    An error counts for as many pixels as it is seen on.
    """
    chosen = [lightest_unseen(its) for its in ways]
    areas = [max(way.size for way in its) for its in ways]
    while (excess := sum(way.size for way in chosen) - budget) > 0:
        prices = [
            (area * (way.error**2 - now.error**2) / min(now.size - way.size, excess), place, number)
            for place, (its, now, area) in enumerate(zip(ways, chosen, areas, strict=True))
            for number, way in enumerate(its)
            if way.size < now.size
        ]
        if not prices:
            break
        _, place, number = min(prices)
        chosen[place] = ways[place][number]
    return chosen


def stored(layer: Layer, storage: Storage) -> Art:
    """Returns the layer's Art in that storage. A sprite's scale has to grow by the factor."""
    art, factor = layer.art, storage.factor
    if factor > 1:
        cels = [_shrunk(art, cel, factor, layer.blend) for cel in art.cels]
        low = np.negative(art.axis) // factor - 1
        width, height = (-(np.subtract(art.axis, art.size) // factor) + 1 - low).tolist()
        cels = [replace(cel, offset=tuple((cel.offset - low).tolist())) for cel in cels]
        x, y = (-low).tolist()
        art = replace(
            art, size=(width, height), axis=(x, y), cels=cels, outline=art.polygon / factor
        )
    if not storage.is_paletted:
        return art
    pictures = in_palettes([cel.pixels for cel in art.cels])
    cels = [replace(cel, pixels=pixels) for cel, pixels in zip(art.cels, pictures, strict=True)]
    return replace(art, cels=cels, paletted=True)


def _pixel_count(art: Art, factor: int) -> float:
    sizes = np.array([cel.pixels.shape[:2] for cel in art.cels if cel.pixels.size])
    return float((sizes if factor == 1 else sizes / factor + 4).prod(axis=1).sum())


def _shrunk(art: Art, cel: Cel, factor: int, blend: Blend) -> Cel:
    """The result's offset is from the axis."""
    if not cel.pixels.size:
        return cel
    left, top = art.axis_of(cel)
    values, offset = shrunk(premultiplied(cel.pixels), (-left, -top), factor)
    if blend is not Blend.NORMAL:
        values[..., 3] = 255 * (values[..., :3] >= 0.5).any(axis=-1)
    return Cel(straight(values), offset=offset)


def _errors(
    samples: Sequence[tuple[Pixels, Pixels]],
    blend: Blend,
    factor: int,
    depths: Sequence[bool],
    coarseness: float,
) -> list[float]:
    """Compares some pictures, each with a palette, with how they are drawn without it and with it.

    Large pixels are compared between their middles too, as MUGEN does not smooth a paletted sprite.
    """
    wanted: list[Floats] = []
    drawn: list[list[Floats]] = [[] for _ in depths]
    for pixels, palette in samples:
        height, width = pixels.shape[:2]
        places = scattered(width * height)
        points = np.column_stack([places % width, places // width]) + 0.5
        points += (np.column_stack([places % 2, places // 2 % 2]) - 0.5) * (1 - 1 / coarseness) / 2
        values = as_premultiplied(pixels, blend)
        wanted.append(sampled(values, points))
        small, offset = shrunk(values, (0, 0), factor) if factor > 1 else (values, (0, 0))
        points = points / factor - offset
        for is_paletted, found in zip(depths, drawn, strict=True):
            if not is_paletted:
                found.append(sampled(small, points))
                continue
            nearest = sampled(small, np.floor(points) + 0.5)
            if blend is not Blend.NORMAL:
                nearest[:, 3] = 255 * (largest(nearest) >= 0.5)
            found.append(as_premultiplied(in_palette([straight(nearest)], palette)[0], blend))
    return [difference(np.concatenate(wanted), np.concatenate(found)) for found in drawn]
