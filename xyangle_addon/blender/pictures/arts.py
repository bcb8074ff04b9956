"""Which anim a patch shows, with its size and axis. Patches that look the same share one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...effect.model import Art
from ...geometry.arrays import Floats
from ...messages import Message, UserError
from ...mugen.character import Character
from ..planes import Pair, flipped_axis
from ..sampling.patches import Patch
from ..settings.sprite import NO_ANIM, SpriteSettings
from .sources import Picture, image_picture, plain_picture

_FARTHEST_AXIS = 4096


@dataclass(frozen=True)
class _Fixed:
    """A sprite that is in an SFF already, as its action draws it."""

    size: Pair
    axis: Pair
    offset: Pair = (0, 0)


class Arts:
    def __init__(
        self,
        pixels_per_unit: float,
        character: Path | None,
        replaced: set[int] | None = None,
        with_pictures: bool = True,
    ) -> None:
        """An install gives `replaced`, the actions that it put in the character before. Sprites
        then refer to an action only if this character really has it."""
        self.notes: list[Message] = []
        self.offsets: dict[Art, Pair] = {}
        self._pixels_per_unit, self._path = pixels_per_unit, character
        self._strict, self._replaced = replaced is not None, replaced or set()
        self._with_pictures = with_pictures
        self._character: Character | None = None
        self._known: dict[object, Art] = {}
        self._pictures: dict[int, Picture] = {}

    def of(
        self,
        name: str,
        patch: Patch,
        local: Floats,
        settings: Sequence[SpriteSettings],
        cels: tuple[Pair, ...],
        identity: object,
        whole: bool,
    ) -> Art:
        """`local` is the patch's middle, right and down. `identity` tells blank sprites apart."""
        look = patch.look
        anim = next((each.anim for each in settings if each.anim != NO_ANIM), None)
        sized = next((each for each in settings if each.use_size), None)
        fixed = sized and _Fixed(_pair(sized.size), _pair(sized.axis), _pair(sized.offset))
        natural = np.linalg.norm(local[1:], axis=1) * self._pixels_per_unit
        picture = _picture(patch, cels, natural, needed=anim is None and not whole)

        if fixed and picture.is_part_of(fixed.size):
            anim = fixed = None  # An Explod cannot show a part of a sprite: it needs a new one.
        if anim is not None and (self._strict or fixed is None):
            theirs = self._in_character(anim)
            if self._strict and fixed and picture.image and theirs != fixed:
                self.notes.append(
                    Message(
                        'This character\'s action {anim} is not the one that "{name}" was made '
                        "from, so its picture is added as a new sprite.",
                        anim=anim,
                        name=name,
                    )
                )
                anim, fixed = None, _Fixed(fixed.size, fixed.axis)
            else:
                fixed = theirs or fixed
        has_pixels = look.image is not None or look.colour is not None
        if fixed and look.image is None:
            picture = plain_picture(patch, np.array(fixed.size))
        elif fixed and anim is None and fixed.size != picture.size:
            fixed = None  # The image is what gets installed.

        axis = fixed.axis if fixed else _axis(patch, local, picture.size)
        key = anim if anim is not None else (picture, axis, None if has_pixels else identity)
        if anim is not None and self._pictures.setdefault(anim, picture).image != picture.image:
            self.notes.append(
                Message(
                    '"{name}" has anim {anim}, as does a sprite with another image. '
                    "Give it its own number, or -1.",
                    name=name,
                    anim=anim,
                )
            )
        if key not in self._known:
            self._known[key] = Art(
                name=look.image.name if look.image else name,
                size=fixed.size if fixed else picture.size,
                axis=axis,
                anim=anim,
                cels=picture.load_cels() if has_pixels and self._loads(picture, anim) else (),
            )
            if fixed and anim is not None:
                self.offsets[self._known[key]] = fixed.offset
        return self._known[key]

    def _loads(self, picture: Picture, anim: int | None) -> bool:
        return self._with_pictures and not (picture.problem and anim is not None)

    def _in_character(self, anim: int) -> _Fixed | None:
        if self._path is None or anim in self._replaced:
            return None
        try:
            self._character = self._character or Character(self._path)
            found = self._character.first_frame(anim)
        except UserError as error:
            if self._strict:
                raise
            self._path = None
            self.notes.append(
                Message(
                    "Sprite sizes and axes come from the scene, not from the character. {cause}",
                    cause=error.message,
                )
            )
            return None
        if found is None:
            return None
        frame, sprite = found
        flip = (frame.flip_x, frame.flip_y)
        return _Fixed(
            sprite.size, flipped_axis(sprite.size, sprite.axis, flip), _pair(frame.offset)
        )


def _picture(patch: Patch, cels: tuple[Pair, ...], natural: Floats, needed: bool) -> Picture:
    """A lost image stops the export only if it is `needed` for the sprite's size, or installed."""
    if patch.look.image is None:
        return plain_picture(patch, natural)
    try:
        return image_picture(patch, cels)
    except UserError as error:
        if needed:
            raise
        return replace(plain_picture(patch, natural), problem=error)


def _axis(patch: Patch, local: Floats, size: Pair) -> Pair:
    """The pixel corner nearest the object's origin, or the middle of one face among several."""
    middle = np.array(size) / 2
    axis = middle
    if patch.alone:
        axis = (
            middle - local[1:] @ local[0] / np.maximum((local[1:] ** 2).sum(axis=1), 1e-24) * size
        )
    if np.abs(axis - middle).max() > _FARTHEST_AXIS:
        axis = middle
    return _pair(np.floor(axis + 0.49))  # Not 0.5, where rounding noise would decide odd sizes.


def _pair(values: Sequence[float] | Floats) -> Pair:
    return int(values[0]), int(values[1])
