"""Gives an effect's sprites their palettes, as far as the SFF allows or demands."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...effect.encoding.layers import VISIBLE_LOSS
from ...effect.encoding.palettes import colour_error, shown_sample
from ...effect.encoding.storage import SpriteFormat
from ...effect.model import Art, Blend, Effect
from ...export.artwork import Artwork, Bitmap
from ...messages import UserError
from ...mugen.engine import FULL_ALPHA
from ...mugen.sff.base import Sff, paint
from ...mugen.sff.version2 import Sff2
from ...mugen.threads import on_all_cores
from ..ownership.opening import open_character
from .eight_bit import Flattened, cut_out, onto_black, with_palettes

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
    full: int | None
    """The alpha of the most opaque pixel in its Art. None if its palette may hold its alpha."""


def format_held_by(sff: Sff, converting: bool = False) -> SpriteFormat:
    if isinstance(sff, Sff2):
        return SpriteFormat.ANY if sff.palettes_have_alpha else SpriteFormat.OPAQUE_PALETTES
    return SpriteFormat.ANY if converting else SpriteFormat.EIGHT_BIT


def sprite_format_of(definition: Path, converting: bool = False) -> SpriteFormat:
    """Returns what a character's SFF holds. An unreadable one is refused when it is needed."""
    try:
        return format_held_by(open_character(definition).sff, converting)
    except UserError:
        return SpriteFormat.ANY


def as_stored(effect: Effect, artwork: Artwork, sprite_format: SpriteFormat) -> Stored:
    eight_bit = sprite_format is SpriteFormat.EIGHT_BIT
    blends: dict[Art, set[Blend]] = defaultdict(set)
    for sprite in effect.sprites:
        blends[sprite.art].add(sprite.blend)
    uses: dict[Art, dict[str, _Use]] = {}
    for art, frames in artwork.frames.items():
        bitmaps = [artwork.pictures[frame.digest] for frame in frames if frame.digest]
        may_index = art.paletted and (
            sprite_format is SpriteFormat.ANY or all(map(_is_hard, bitmaps))
        )
        if eight_bit or may_index:
            is_light = Blend.NORMAL not in blends[art]
            full = (255 if is_light else _fullest(bitmaps)) if eight_bit else None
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

    opacities = {art: (use.full or 255) / 255 for art, own in uses.items() for use in own.values()}
    sprites = [replace(s, opacity=s.opacity * opacities.get(s.art, 1)) for s in effect.sprites]
    for sprite in (sprite for sprite in sprites if sprite.art.scale):
        blend = _air_blend(sprite.blend, round(FULL_ALPHA * float(sprite.opacity[0])))
        stored.frames[sprite.art] = [f._replace(blend=blend) for f in stored.frames[sprite.art]]
    suffering = [
        art
        for art, own in uses.items()
        if art.needs_alpha or _suffers([reduced[use] for use in own.values()])
    ]
    return Stored(replace(effect, sprites=sprites), stored, suffering)


def in_eight_bits(effect: Effect) -> Effect:
    """Returns it with the very pixels and opacities that an SFF 1 would get."""
    anims = {art: 0 if art.anim is None else 1 for art in effect.arts}
    effect, artwork, _ = as_stored(effect, Artwork.of(anims, [1]), SpriteFormat.EIGHT_BIT)
    arts = {}
    for art, frames in artwork.frames.items():
        pairs = zip(art.cels, (artwork.pictures.get(f.digest or "") for f in frames), strict=True)
        cels = [replace(cel, pixels=bitmap.pixels) if bitmap else cel for cel, bitmap in pairs]
        arts[art] = replace(art, cels=cels, paletted=True)
    return replace(effect, sprites=[replace(s, art=arts.get(s.art, s.art)) for s in effect.sprites])


def _air_blend(blend: Blend, alpha: int) -> str:
    if blend is not Blend.NORMAL:
        return "A" if blend is Blend.ADD else "S"
    return f"AS{alpha}D{FULL_ALPHA - alpha}" if alpha < FULL_ALPHA else ""


class _Reduced(NamedTuple):
    bitmap: Bitmap
    """Its digest is of the colours as stored, by which it is known later."""
    loss: float


def _is_hard(bitmap: Bitmap) -> bool:
    return bool((bitmap.pixels[..., 3] + np.uint8(1) <= 1).all())


def _fullest(bitmaps: list[Bitmap]) -> int:
    """An Explod's own opacity can show this much exactly, which is all that glass needs."""
    most = max((int(bitmap.pixels[..., 3].max()) for bitmap in bitmaps), default=0)
    return most if 0 < most < _AS_GOOD_AS_OPAQUE else 255


def _reduced(uses: list[_Use], bitmaps: Mapping[str, Bitmap]) -> list[_Reduced]:
    def flatten(use: _Use) -> Flattened:
        pixels = bitmaps[use.digest].pixels
        if use.full is None:
            return Flattened(pixels, 0)
        return onto_black(pixels) if use.is_light else cut_out(pixels, use.full)

    def finish(row: int) -> _Reduced:
        flat, picture = flats[row], pictures[row]
        assert picture.palette is not None
        pixels = paint(picture.samples, picture.palette)
        bitmap = Bitmap.of(pixels, bitmaps[uses[row].digest].axis, True, picture)
        return _Reduced(
            bitmap, flat.loss + colour_error(shown_sample(flat.pixels), shown_sample(pixels))
        )

    flats = on_all_cores(flatten, uses)
    pictures = with_palettes([flat.pixels for flat in flats])
    return on_all_cores(finish, range(len(uses)))


def _suffers(pictures: list[_Reduced]) -> bool:
    """Weighed by area, so that the last specks of an animation do not decide."""
    areas = [np.count_nonzero(each.bitmap.pixels[..., 3]) + 1 for each in pictures]
    losses = [each.loss for each in pictures]
    return bool(pictures) and bool(np.average(losses, weights=areas) > VISIBLE_LOSS)
