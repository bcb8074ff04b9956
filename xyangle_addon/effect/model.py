"""An effect, tick by tick, in local pixels and the screen frame (x right, y down, z away)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers, Pixels
from ..messages import Message

MAX_TICKS = 100_000


class Blend(Enum):
    NORMAL = "normal"
    ADD = "add"
    SUBTRACT = "subtract"


Box = tuple[int, int, int, int]
"""Left, top, right and bottom, from the axis."""


class Clsn(NamedTuple):
    """The collision boxes of one frame."""

    attack: tuple[Box, ...] = ()
    hurt: tuple[Box, ...] = ()


@dataclass(frozen=True, eq=False)
class Cel:
    """One frame of an action. -1 ticks is for ever."""

    pixels: Pixels
    """With none at all, the frame draws nothing."""
    ticks: int = -1
    offset: tuple[int, int] = (0, 0)
    """Where its top left pixel lies in its Art's rectangle, which a trimmed cel does not fill."""
    clsn: Clsn = field(default_factory=Clsn)


@dataclass(frozen=True, eq=False)
class Art:
    """What one anim shows. Sprites that look the same share one Art object."""

    name: str
    size: tuple[int, int]
    axis: tuple[int, int]
    anim: int | None = None
    """An action that the character has already. Without it, the export picks a number."""
    cels: Sequence[Cel] = ()
    """Empty when it has no picture, or the export carries none."""
    outline: Floats | None = None
    """(points, 2) from the axis: a convex polygon round all that it shows, clockwise on screen.
    None is its whole rectangle. Pixels that only close a seam may overhang it."""
    paletted: bool = False
    """It is stored with a palette, which MUGEN does not smooth. A shaded cut-out needs that: see
    `Sprite.shade`."""
    needs_alpha: bool = False
    """It was made for 8-bit sprites, and would look plainly better with soft transparency."""
    scale: float | None = None
    """Only a plain action has one. Its frames then hold this scale and its sprite's blend."""

    @classmethod
    def around(cls, name: str, cels: Sequence[Cel]) -> "Art":
        """Returns the smallest that holds these cels, whose offsets are from the axis."""
        boxes = np.array([(c.offset, np.add(c.offset, c.pixels.shape[1::-1])) for c in cels])
        boxes = boxes[[cel.pixels.size > 0 for cel in cels]]
        (left, top), (right, bottom) = boxes[:, 0].min(0).tolist(), boxes[:, 1].max(0).tolist()
        placed = [replace(cel, offset=(cel.offset[0] - left, cel.offset[1] - top)) for cel in cels]
        return cls(name, (right - left, bottom - top), (-left, -top), None, placed)

    def axis_of(self, cel: Cel) -> tuple[int, int]:
        """From the top left of the cel's own pixels."""
        return self.axis[0] - cel.offset[0], self.axis[1] - cel.offset[1]

    @property
    def corners(self) -> Floats:
        """Top left, top right, bottom right and bottom left, from the axis."""
        (width, height), axis = self.size, self.axis
        return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - np.array(
            axis, np.float32
        )

    @property
    def polygon(self) -> Floats:
        """(points, 2) from the axis: its outline, or else its corners."""
        return self.corners if self.outline is None else np.asarray(self.outline, np.float32)


@dataclass(frozen=True, eq=False)
class Sprite:
    """One Explod. Pixel (x, y) from the axis lies at position + rotation @ (scale * (x, y), 0).

    Arrays have a row for each tick of the effect, and are finite on all of them.
    """

    name: str
    art: Art
    rotation: Floats
    """(ticks, 3, 3), never mirrored. The identity faces the viewer."""
    scale: Floats
    """(ticks, 2), negative where mirrored."""
    position: Floats
    """(ticks, 3), from the player's axis."""
    opacity: Floats
    visible: Flags
    blend: Blend = Blend.NORMAL
    shown_side: Integers | None = None
    """With back-face culling, per tick: 1 if only the side that faces the viewer at the identity
    is drawn, -1 if only the other."""
    twist: str = ""
    """A CNS expression: degrees about its own vertical axis, at run time."""
    priority: Integers | None = None
    """A `sprpriority` for each tick, in place of the one that depth would give."""
    shade: Floats | None = None
    """Per tick, from 0 to 1: multiplies the sRGB colour. MUGEN then also darkens the background
    under partly covered pixels, so the art should fill its rectangle or be a `paletted` cut-out."""
    in_object: Floats | None = None
    """(3, 3): the middle, the right and the down of its rectangle, in its object's own space."""

    def on_ticks(self, ticks: Integers) -> "Sprite":
        """Returns it with only these ticks."""
        arrays = (pair for pair in vars(self).items() if isinstance(pair[1], np.ndarray))
        rows: dict[str, Any] = {name: each[ticks] for name, each in arrays if name != "in_object"}
        return replace(self, twist="", **rows)

    @property
    def pivot(self) -> tuple[float, float, float]:
        """Its object's origin, in the art's pixels from the axis. Zero within that pixel."""
        if self.in_object is None:
            return 0, 0, 0
        size = np.array(self.art.size)
        pixel = self.in_object[1:] / size[:, None]
        normal = np.cross(*pixel)
        if not normal.any():
            return 0, 0, 0
        axis = self.in_object[0] + (self.art.axis - size / 2) @ pixel
        away = normal / np.linalg.norm(normal) ** 0.5
        x, y, z = np.linalg.solve(np.array([*pixel, away]).T, -axis).tolist()
        return (x, y, z) if max(abs(x), abs(y), abs(z)) > 0.75 else (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Effect:
    sprites: Sequence[Sprite]
    frames: Floats
    """The Blender frame of each tick."""
    notes: Sequence[Message] = field(default_factory=tuple)
    """What the engines cannot show of the scene, such as shear."""
    forms: Sequence[Message] = field(default_factory=tuple)
    """What each object became, and why."""
    boxes: Art | None = None
    """The helper's own action, which draws nothing and has the collision boxes."""
    own_pauses: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The ticks that fall in its move's own pauses, by "pausemovetime" or "supermovetime"."""

    @property
    def arts(self) -> list[Art]:
        shown = dict.fromkeys(sprite.art for sprite in self.sprites)
        return [*shown, *filter(None, [self.boxes])]


def frame_range(frames: Floats, ticks: Integers | Sequence[int]) -> str:
    """For a message: the frames from the first of these ticks to the last, such as 12-30."""
    return "-".join(dict.fromkeys(str(round(float(frames[ticks[end]]))) for end in (0, -1)))


def anim_numbers(effect: Effect, first: int, used: Collection[int] = ()) -> dict[Art, int]:
    """Each Art's own anim, or else the next number from `first` that no other Art has."""
    arts = effect.arts
    taken = {*used, *(art.anim for art in arts)}
    free = (number for number in count(first) if number not in taken)
    return {art: next(free) if art.anim is None else art.anim for art in arts}
