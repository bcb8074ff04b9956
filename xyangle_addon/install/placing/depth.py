"""Giving an effect's sprites palettes: the crisp ones always, and all of them for 8-bit."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...effect.model import Art, Blend, Effect
from ...export.artwork import Artwork, Bitmap
from ...mugen.sff.base import paint
from ...mugen.sff.eight_bit import (
    VISIBLE_LOSS,
    Flattened,
    colour_loss,
    cut_out,
    onto_black,
    with_palettes,
)
from ...mugen.threads import on_all_cores

_AS_GOOD_AS_OPAQUE = 250


class Stored(NamedTuple):
    effect: Effect
    """With the translucency that moved from its pictures to their Explods."""
    artwork: Artwork
    suffering: list[Art]
    """Those that plainly look worse than in full colour."""


class _Use(NamedTuple):
    """A picture, and how it is drawn."""

    digest: str
    is_light: bool
    """It is added or subtracted."""
    full: int
    """The alpha of the most opaque pixel in its Art."""


def as_stored(effect: Effect, artwork: Artwork, *, eight_bit: bool) -> Stored:
    blends: dict[Art, set[Blend]] = defaultdict(set)
    for sprite in effect.sprites:
        blends[sprite.art].add(sprite.blend)
    uses: dict[Art, dict[str, _Use]] = {}
    for art, frames in artwork.frames.items():
        if eight_bit or art.crisp:
            bitmaps = [artwork.pictures[frame.digest] for frame in frames if frame.digest]
            is_light = Blend.NORMAL not in blends[art] and not art.crisp
            full = 255 if is_light else _fullest(bitmaps)
            uses[art] = {bitmap.digest: _Use(bitmap.digest, is_light, full) for bitmap in bitmaps}
    distinct = list(dict.fromkeys(use for own in uses.values() for use in own.values()))
    reduced = dict(zip(distinct, _reduced(distinct, artwork.pictures), strict=True))

    stored = Artwork(artwork.anims, {}, {})
    for art, frames in artwork.frames.items():
        stored.frames[art] = []
        for frame in frames:
            if frame.digest:
                own = uses.get(art)
                bitmap = (
                    reduced[own[frame.digest]].bitmap if own else artwork.pictures[frame.digest]
                )
                if bitmap.indexed or bitmap.digest not in stored.pictures:
                    stored.pictures[bitmap.digest] = bitmap
                frame = frame._replace(digest=bitmap.digest)
            stored.frames[art].append(frame)

    opacities = {art: use.full / 255 for art, own in uses.items() for use in own.values()}
    sprites = [replace(s, opacity=s.opacity * opacities.get(s.art, 1)) for s in effect.sprites]
    suffering = [
        art
        for art, own in uses.items()
        if not art.crisp and _suffers([reduced[use] for use in own.values()])
    ]
    return Stored(replace(effect, sprites=sprites), stored, suffering)


class _Reduced(NamedTuple):
    bitmap: Bitmap
    """Its digest is of the colours as stored, by which it is known later."""
    loss: float


def _fullest(bitmaps: list[Bitmap]) -> int:
    """An Explod's own opacity can show this much exactly, which is all that glass needs."""
    most = max((int(bitmap.pixels[..., 3].max()) for bitmap in bitmaps), default=0)
    return most if 0 < most < _AS_GOOD_AS_OPAQUE else 255


def _reduced(uses: list[_Use], bitmaps: Mapping[str, Bitmap]) -> list[_Reduced]:
    def flatten(use: _Use) -> Flattened:
        pixels = bitmaps[use.digest].pixels
        return onto_black(pixels) if use.is_light else cut_out(pixels, use.full)

    def finish(row: int) -> _Reduced:
        flat, picture = flats[row], pictures[row]
        assert picture.palette is not None
        pixels = paint(picture.samples, picture.palette)
        bitmap = Bitmap.of(pixels, bitmaps[uses[row].digest].axis, True, picture)
        return _Reduced(bitmap, flat.loss + colour_loss(flat.pixels, pixels))

    flats = on_all_cores(flatten, uses)
    pictures = with_palettes([flat.pixels for flat in flats])
    return on_all_cores(finish, range(len(uses)))


def _suffers(pictures: list[_Reduced]) -> bool:
    """Weighed by area, so that the last specks of an animation do not decide."""
    areas = [np.count_nonzero(each.bitmap.pixels[..., 3]) + 1 for each in pictures]
    losses = [each.loss for each in pictures]
    return bool(pictures) and bool(np.average(losses, weights=areas) > VISIBLE_LOSS)
