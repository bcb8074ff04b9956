"""Where a sprite's picture comes from. Equal ones look the same, and none holds pixels yet."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....geometry.arrays import Floats, Integers
from ....messages import UserError
from ...scene.planes import Pair, image_size
from ..read.materials.reader import MaterialInfo
from ..read.patches import Patch
from .pixels import Box

MAX_SIDE = 8192


@dataclass(frozen=True)
class ImagePicture:
    image: Any
    box: Box
    outline: bytes
    extension: str
    cels: tuple[Pair, ...]
    """File number and ticks of each step of an image sequence."""
    image_size: Pair

    @property
    def size(self) -> Pair:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    def is_part_of(self, size: Pair) -> bool:
        """Whether it is cut from an image of this size, and is not all of it."""
        return size == self.image_size and (self.box != (0, 0, *size) or bool(self.outline))


@dataclass(frozen=True)
class ColourPicture:
    colour: tuple[float, ...]
    """Linear."""
    size: Pair
    outline: bytes
    lit: MaterialInfo | None
    """The material that lamps shade, if there are any."""


@dataclass(frozen=True)
class RenderedPicture:
    patch: Patch
    size: Pair
    """For the time being. How large it is drawn decides in the end."""


@dataclass(frozen=True)
class NoPicture:
    """The author supplies the sprite."""

    size: Pair
    identity: object
    """Tells one such sprite from another."""
    problem: UserError | None = None
    """Why the image that it should have cannot be read."""


PictureSource = ImagePicture | ColourPicture | RenderedPicture | NoPicture


def whole_size(size: Floats) -> Pair:
    width, height = np.round(size).clip(1, MAX_SIDE).astype(int).tolist()
    return width, height


def image_picture(patch: Patch, cels: tuple[tuple[int, int], ...]) -> ImagePicture:
    """The part that the UVs cover, to the nearest whole pixel."""
    image = patch.info.image
    assert image is not None
    width, height = image_size(image)
    low_u, low_v, high_u, high_v = patch.crop
    left, top = round(low_u * width), round((1 - high_v) * height)
    right = max(left + 1, round(high_u * width))
    bottom = max(top + 1, round((1 - low_v) * height))
    if max(right - left, bottom - top) > MAX_SIDE:
        raise UserError(
            'The UVs cover {width} x {height} pixels of "{name}", and a sprite may have {limit} '
            "each way. Use a smaller image, or repeat it less.",
            width=right - left,
            height=bottom - top,
            name=image.name,
            limit=MAX_SIDE,
        )
    inside = left >= 0 and top >= 0 and right <= width and bottom <= height
    extension = "" if inside else patch.info.extension
    box = (left, top, right, bottom)
    return ImagePicture(image, box, patch.outline, extension, cels, (width, height))


def sequence_numbers(info: MaterialInfo, frames: Floats) -> Integers:
    """The file that Blender shows on each tick."""
    assert info.frame_offset is not None
    user = info.image_user
    count = max(1, user.frame_duration)
    step = np.floor(frames).astype(int) - user.frame_start
    # Before its first frame Blender looks for a file 0, which few sequences have.
    step = step % count if user.use_cyclic else step.clip(0, count - 1)
    return np.asarray(step + 1 + info.frame_offset.astype(int))
