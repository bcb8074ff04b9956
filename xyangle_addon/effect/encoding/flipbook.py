"""A sprite with generated pictures, from when they are made until they become an action."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats, Integers, Pixels
from ...geometry.tracks import runs
from ..imaging.condensing import timed
from ..model import Art, Blend, Cel, Sprite

NOTHING = Cel(np.zeros((0, 0, 4), np.uint8))
_SAMPLED_CELS = 3
_SAMPLED_PIXELS = 2048


@dataclass(frozen=True, eq=False)
class Flipbook:
    sprite: Sprite
    """The cels of its Art are premultiplied, and their ticks mean nothing. Its opacity, blend and
    priority are the author's settings, which no render shows."""
    pages: Integers
    """The cel that it shows on each tick."""
    fade: Floats
    """The opacity on each tick with which that cel looks as Blender renders it."""
    coarseness: float | None = None
    """The width of its pixels, counted in the sharpest that the export would make. None keeps the
    size as it is, because the faces of a solid have to meet."""
    is_veiled: bool = False
    """It is one of two pictures that add up to Blender's render only under the ordinary blend."""

    @property
    def may_subtract(self) -> bool:
        """MUGEN can neither fade nor shade `sub`, and a tie must not put it over the light."""
        sprite = self.sprite
        fades = (sprite.opacity * self.fade < 1)[sprite.visible].any()
        return sprite.shade is None and sprite.priority is None and not (fades or self.is_veiled)

    def as_rendered(self, ticks: Integers) -> "Flipbook":
        """Returns it with only these ticks, and without the author's settings."""
        opacity, sprite = np.ones(len(ticks), np.float32), self.sprite.on_ticks(ticks)
        sprite = replace(sprite, opacity=opacity, blend=Blend.NORMAL, priority=None)
        return Flipbook(sprite, self.pages[ticks], self.fade[ticks], self.coarseness)


def with_actions(
    sprite: Sprite, pages: Integers, loop: bool, known: dict[object, Art]
) -> Iterator[Sprite]:
    """Yields the sprite with an action that shows these cels on these ticks.

    An action starts when its Explod appears, so a sprite that comes back needs another. Equal
    actions share an Art through `known`.
    """
    visible, pool = sprite.visible, sprite.art
    if not visible.any() or np.ptp(pages[visible]) == 0:
        spells = [(visible, timed(pages[visible.argmax(), None], False))]
    else:
        spells = [(run, timed(pages[run], loop and bool(run.all()))) for run in runs(visible)]
    for run, timing in spells:
        if (pool, timing) not in known:
            cels = [replace(pool.cels[page], ticks=ticks) for page, ticks in timing]
            known[pool, timing] = replace(pool, cels=cels)
        if any(pool.cels[page].pixels.size for page, _ in timing):
            yield replace(sprite, art=known[pool, timing], visible=run)


def sample_cels(cels: Sequence[Cel]) -> list[Cel]:
    """Returns a few cels that stand for all, each for an equal share of their pixels."""
    ends = np.cumsum([cel.pixels.size for cel in cels])
    marks = (np.arange(_SAMPLED_CELS) + 0.5) * ends[-1] / _SAMPLED_CELS
    return [cels[index] for index in dict.fromkeys(np.searchsorted(ends, marks).tolist())]


def scattered(count: int, most: int = _SAMPLED_PIXELS) -> Integers:
    """Returns places below `count`, spread by the golden ratio. A stride could follow a column."""
    if count <= most:
        return np.arange(count)
    return np.asarray((np.arange(most) * 0.6180339887 % 1 * count).astype(np.intp))


def sample_pixels(cels: Sequence[Cel], most: int = 4 * _SAMPLED_PIXELS) -> Pixels:
    """Returns (n, 4): pixels from all over the cels, in proportion to their size."""
    total = max(sum(cel.pixels.size for cel in cels), 1)
    flats = (cel.pixels.reshape(-1, 4) for cel in cels)
    return np.concatenate([f[scattered(len(f), most * f.size // total + 1)] for f in flats])
