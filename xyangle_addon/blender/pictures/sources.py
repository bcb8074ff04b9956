"""The pixels that a patch shows over time, described without reading them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...effect.model import Cel
from ...geometry.arrays import Floats, Integers
from ...messages import UserError
from ..materials.looks import Look
from ..planes import image_size
from ..sampling.patches import Patch
from .pixels import Box, cropped, masked, read_image, read_sequence_frame, solid

MAX_SIDE = 8192


@dataclass(frozen=True)
class Picture:
    """Equal ones look the same."""

    box: Box
    outline: bytes
    image: Any = None
    extension: str = ""
    colour: tuple[float, ...] | None = None
    cels: tuple[tuple[int, int], ...] = ()
    """File number and ticks of each step of an image sequence."""
    image_size: tuple[int, int] | None = None
    problem: UserError | None = None
    """Why its pixels cannot be read."""

    @property
    def size(self) -> tuple[int, int]:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    def is_part_of(self, size: tuple[int, int]) -> bool:
        """Whether it is cut from an image of this size, and is not all of it."""
        return size == self.image_size and (self.box != (0, 0, *size) or bool(self.outline))

    def load_cels(self) -> list[Cel]:
        if self.problem:
            raise self.problem
        if self.colour is not None:
            return [Cel(masked(solid(self.colour, self.size), self.outline))]
        frames = {}
        for number in {number for number, _ in self.cels} or {0}:
            whole = read_sequence_frame(self.image, number) if self.cels else read_image(self.image)
            frames[number] = masked(cropped(whole, self.box, self.extension), self.outline)
        return [Cel(frames[number], ticks) for number, ticks in self.cels or [(0, -1)]]


def plain_picture(patch: Patch, size: Floats) -> Picture:
    width, height = np.round(size).clip(1, MAX_SIDE).astype(int).tolist()
    return Picture((0, 0, width, height), patch.outline, colour=patch.look.colour)


def image_picture(patch: Patch, cels: tuple[tuple[int, int], ...]) -> Picture:
    """The part that the UVs cover, to the nearest whole pixel."""
    image = patch.look.image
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
    box = (left, top, right, bottom)
    return Picture(
        box,
        patch.outline,
        image,
        extension="" if inside else patch.look.extension,
        cels=cels,
        image_size=(width, height),
    )


def sequence_numbers(look: Look, frames: Floats) -> Integers:
    """The file that Blender shows on each tick."""
    assert look.frame_offset is not None
    user = look.image_user
    count = max(1, user.frame_duration)
    step = np.floor(frames).astype(int) - user.frame_start
    # Before its first frame Blender looks for a file 0, which few sequences have.
    step = step % count if user.use_cyclic else step.clip(0, count - 1)
    return np.asarray(step + 1 + look.frame_offset.astype(int))


def cels_of(numbers: Integers, repeats: bool) -> tuple[tuple[int, int], ...]:
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[0] - 1))
    ticks = np.diff(starts, append=len(numbers))
    if not repeats or len(starts) == 1:
        ticks[-1] = -1
    return tuple(zip(numbers[starts].tolist(), ticks.tolist(), strict=True))
