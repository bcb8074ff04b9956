"""Played ticks with their pictures: what the viewport and the rasteriser both draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers, Pixels
from ..mugen.engine import Engine, Screen

Colour = tuple[int, int, int]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in screen pixels."""

BACKGROUND: Colour = (24, 26, 36)
FAINTEST = 0.5 / 255
"""The least alpha that covers a pixel at all."""
_MARGIN = 0.04


@dataclass(frozen=True, eq=False)
class Frame:
    """The quads of one tick, last on top. Each array has a row for each quad."""

    corners: Floats
    """(quads, 4, 2) in screen pixels: top left, top right, bottom right, bottom left."""
    images: Integers
    """Each quad's index into the clip's images."""
    factors: Floats
    """(quads, 2): an opaque pixel gives source * [0] + screen * [1]. Subtracting is (-1, 1)."""
    attack: Sequence[Box] = ()
    hurt: Sequence[Box] = ()
    """The attack and hurt boxes, in screen pixels."""

    def dims_evenly(self, engine: Engine) -> Flags:
        """Tells which quads dim the screen in full under a pixel that they only partly cover.

        MUGEN does, unless the two factors add up to one.
        """
        uneven = np.abs(self.factors.sum(axis=1) - 1) > 1e-4
        return np.asarray(uneven & (engine is Engine.MUGEN))


BLANK = Frame(np.zeros((0, 4, 2)), np.zeros(0, np.int32), np.zeros((0, 2)))


@dataclass(frozen=True, eq=False)
class Clip:
    frames: Sequence[Frame]
    images: Sequence[Pixels]
    screen: Screen
    axis: tuple[float, float]
    """Where the player stands, in screen pixels."""
    unfiltered: Collection[int] = ()
    """The indices of the images with a palette, which MUGEN does not smooth."""
    engine: Engine = Engine.MUGEN

    @property
    def window(self) -> Box:
        return (0, 0, *self.screen.size)

    def bounds(self) -> Box:
        """Returns the part of the screen that anything is ever drawn on, with a margin."""
        points = [frame.corners.reshape(-1, 2) for frame in self.frames if len(frame.images)]
        points += [np.reshape(box, (2, 2)) for f in self.frames for box in (*f.attack, *f.hurt)]
        if not points:
            return self.window
        inside = np.clip(np.concatenate(points), 0, self.screen.size)
        (left, top), (right, bottom) = inside.min(axis=0).tolist(), inside.max(axis=0).tolist()
        if right <= left or bottom <= top:
            return self.window
        margin = _MARGIN * max(right - left, bottom - top)
        return (left - margin, top - margin, right + margin, bottom + margin)


def widen(box: Box, shape: float) -> Box:
    """Returns the smallest box round `box` whose height is `shape` times its width."""
    left, top, right, bottom = box
    reach = max(right - left, (bottom - top) / shape) / 2
    x, y = (left + right) / 2, (top + bottom) / 2
    return (x - reach, y - reach * shape, x + reach, y + reach * shape)


def corner_depths(corners: Floats) -> Floats:
    """Returns the relative distance (..., 4) from the eye of each corner of a projected rectangle.

    The diagonals of a rectangle halve each other, so where they cross on screen gives the ratio of
    the depths at their ends. That is all that perspective-correct texturing needs.
    """
    a, b, c, d = np.moveaxis(np.asarray(corners, np.float64), -2, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        along_ac = _cross(b - a, d - b) / _cross(c - a, d - b)
        along_bd = _cross(b - a, c - a) / _cross(c - a, d - b)
    depths = 2 * np.stack([1 - along_ac, 1 - along_bd, along_ac, along_bd], axis=-1)
    edge_on = ~np.all(depths > 0, axis=-1) | ~np.all(np.isfinite(depths), axis=-1)
    return np.where(edge_on[..., None], 1.0, depths)


def _cross(first: Floats, second: Floats) -> Floats:
    area: Floats = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return area
