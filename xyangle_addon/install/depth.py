"""Which of an effect's sprites are stored with a palette."""

from collections.abc import Mapping, Sequence

from ..export.artwork import Artwork, Bitmap
from ..mugen.sff.base import paint
from ..mugen.sff.eight_bit import with_palettes


def with_crisp_palettes(artwork: Artwork) -> Artwork:
    crisp = [bitmap for bitmap in artwork.pictures.values() if bitmap.crisp]
    return _replaced(artwork, _indexed(crisp))


def _indexed(bitmaps: Sequence[Bitmap]) -> dict[str, Bitmap]:
    """By former digest. The new one is of the colours as stored, which is how they are known."""
    pictures = with_palettes([bitmap.pixels for bitmap in bitmaps])
    return {
        bitmap.digest: Bitmap.of(paint(each.samples, each.palette), bitmap.axis, True, each)
        for bitmap, each in zip(bitmaps, pictures, strict=True)
        if each.palette is not None
    }


def _replaced(artwork: Artwork, changes: Mapping[str, Bitmap]) -> Artwork:
    stored = {digest: changes.get(digest, bitmap) for digest, bitmap in artwork.pictures.items()}
    frames = {
        art: [f._replace(digest=stored[f.digest].digest) if f.digest else f for f in frames]
        for art, frames in artwork.frames.items()
    }
    return Artwork(artwork.anims, frames, {bitmap.digest: bitmap for bitmap in stored.values()})
