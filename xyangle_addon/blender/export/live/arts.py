"""Which anim a patch shows, with its size and axis. Patches that look the same share one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from mathutils.geometry import convex_hull_2d

from ....effect.model import Art
from ....geometry.arrays import Floats
from ....messages import Message, UserError
from ....mugen.character import Character
from ...scene.planes import Pair, flipped_axis
from ...settings.sprite import NO_ANIM, SpriteSettings
from ..mode import Mode
from ..read.patches import Patch
from ..read.source import Source
from .sources import (
    ColourPicture,
    ImagePicture,
    NoPicture,
    PictureSource,
    RenderedPicture,
    image_picture,
    whole_size,
)

_DEFAULT_GREY = (0.8, 0.8, 0.8)
"""What Blender renders of a face without a material."""
_FARTHEST_AXIS = 4096
_AROUND = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


@dataclass(frozen=True)
class _Fixed:
    """A sprite that is in an SFF already, as its action draws it."""

    size: Pair
    axis: Pair
    offset: Pair = (0, 0)


@dataclass(frozen=True)
class Wanted:
    """A patch that needs an Art."""

    name: str
    patch: Patch
    local: Floats
    """Its middle, right and down."""
    settings: Sequence[SpriteSettings]
    """The first that says something counts."""
    cels: tuple[Pair, ...]
    identity: object
    """Tells sprites without a picture apart."""
    is_marker: bool


class Arts:
    def __init__(self, source: Source, mode: Mode, has_light: bool) -> None:
        self.notes: list[Message] = []
        self.offsets: dict[Art, Pair] = {}
        self.pictures: dict[Art, PictureSource] = {}
        self._pixels_per_unit, self._path = source.pixels_per_unit, source.character
        self._strict, self._replaced = source.replaced is not None, source.replaced or frozenset()
        self._mode, self._has_light = mode, has_light
        self._character: Character | None = None
        self._known: dict[object, Art] = {}
        self._images: dict[int, object] = {}

    def of(self, wanted: Wanted) -> Art:
        anim = next((each.anim for each in wanted.settings if each.anim != NO_ANIM), None)
        sized = next((each for each in wanted.settings if each.use_size), None)
        fixed = _Fixed(*map(_pair, (sized.size, sized.axis, sized.offset))) if sized else None
        picture = self._picture(wanted, is_authors=anim is not None or fixed is not None)
        needs_its_size = anim is None and not self._mode.one_sprite_each
        if isinstance(picture, NoPicture) and picture.problem and needs_its_size:
            raise picture.problem
        anim, fixed = self._in_sff(wanted.name, picture, anim, fixed)
        if fixed and wanted.patch.info.image is None and not isinstance(picture, ImagePicture):
            picture = replace(picture, size=fixed.size)
        elif fixed and anim is None and fixed.size != picture.size:
            fixed = None  # The image is what gets installed.

        image = picture.image if isinstance(picture, ImagePicture) else None
        if anim is not None and self._images.setdefault(anim, image) != image:
            self.notes.append(
                Message(
                    '"{name}" has anim {anim}, as does a sprite with another image. '
                    "Give it its own number, or -1.",
                    name=wanted.name,
                    anim=anim,
                )
            )
        axis = fixed.axis if fixed else _axis(wanted.patch, wanted.local, picture.size)
        key = anim if anim is not None else (picture, axis)
        if key not in self._known:
            size = fixed.size if fixed else picture.size
            outline = _outline(wanted.patch, size, axis) if anim is None else None
            name = image.name if image else wanted.name
            art = self._known[key] = Art(name, size, axis, anim, outline=outline)
            self.pictures[art] = picture
            if fixed and anim is not None:
                self.offsets[art] = fixed.offset
        return self._known[key]

    def _picture(self, wanted: Wanted, is_authors: bool) -> PictureSource:
        patch, info = wanted.patch, wanted.patch.info
        natural = whole_size(np.linalg.norm(wanted.local[1:], axis=1) * self._pixels_per_unit)
        if patch.facet and (info.image or not info.is_plain):
            return RenderedPicture(patch, natural)
        if info.image:
            try:
                return image_picture(patch, wanted.cels)
            except UserError as error:
                return NoPicture(natural, info.image, error)
        generated = self._mode is Mode.PICTURES and not (is_authors or wanted.is_marker)
        if colour := info.colour or (_DEFAULT_GREY if generated else None):
            lit = generated and self._has_light and info.lit
            return ColourPicture(colour, natural, patch.outline, info if lit else None)
        return NoPicture(natural, wanted.identity)

    def _in_sff(
        self, name: str, picture: PictureSource, anim: int | None, fixed: _Fixed | None
    ) -> tuple[int | None, _Fixed | None]:
        """The anim and the sprite that the settings name, as far as they can be used."""
        has_image = isinstance(picture, ImagePicture)
        if fixed and isinstance(picture, ImagePicture) and picture.is_part_of(fixed.size):
            return None, None  # An Explod cannot show a part of a sprite: it needs a new one.
        if anim is None or (fixed and not self._strict):
            return anim, fixed
        theirs = self._in_character(anim)
        if not (fixed and has_image and theirs != fixed):
            return anim, theirs or fixed
        self.notes.append(
            Message(
                'This character\'s action {anim} is not the one that "{name}" was made '
                "from, so its picture is added as a new sprite.",
                anim=anim,
                name=name,
            )
        )
        return None, _Fixed(fixed.size, fixed.axis)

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


def _outline(patch: Patch, size: Pair, axis: Pair) -> Floats | None:
    if not patch.outline:
        return None
    points = np.frombuffer(patch.outline, np.float32).reshape(-1, 2) * size - axis
    hull = points[convex_hull_2d(points.tolist())]
    if len(hull) > len(_AROUND):  # An octagon round it is nearly as tight, and quicker to order.
        reach = (hull @ _AROUND.T).max(axis=0)
        sides = np.stack([_AROUND, np.roll(_AROUND, -1, axis=0)], axis=1)
        hull = np.linalg.solve(sides, np.stack([reach, np.roll(reach, -1)], 1)[..., None])[..., 0]
    (x, y), (next_x, next_y) = hull.T, np.roll(hull, -1, axis=0).T
    apart = np.hypot(next_x - x, next_y - y) > 1e-3
    if apart.sum() < 3:
        return None
    return np.asarray(hull[apart][:: 1 if (x * next_y - next_x * y).sum() > 0 else -1], np.float32)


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
