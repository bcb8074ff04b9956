"""Finding the faces of solids, between which the least error shows as a seam."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Flags, Integers
from .cutting import in_space
from .model import Art, Blend, Sprite

_TICKS_TRIED = 5
_SAME_POINT = 0.05  # Pixels.
_PIXELS_TRIED = 64  # Along each side.


class Seams(NamedTuple):
    overlapping: Flags
    """(sprites, ticks): an opaque face, which can close its seams by growing into the others."""
    abutting: Flags
    """(sprites, ticks): a see-through face. An overlap would show as much as a gap."""


def find_seams(sprites: Sequence[Sprite], shown: Flags) -> Seams:
    joined, tried = _joins(sprites, shown)
    opaque = np.zeros(shown.shape, bool)
    for index in np.flatnonzero(joined).tolist():
        sprite = sprites[index]
        if sprite.blend is Blend.NORMAL and _is_opaque(sprite.art):
            opaque[index] = sprite.opacity >= 1
    # Particles that start from one point meet on one tick, and need no care.
    lasting = joined >= np.clip(tried, 1, 2)
    return Seams(opaque, lasting[:, None] & ~opaque)


def _is_opaque(art: Art) -> bool:
    """Whether most of what it shows hides what is behind."""
    if not art.cels:
        return True
    alpha = art.cels[len(art.cels) // 2].pixels[..., 3]
    down, across = (side // _PIXELS_TRIED + 1 for side in alpha.shape)
    alpha = alpha[::down, ::across]
    return bool(2 * np.count_nonzero(alpha == 255) >= np.count_nonzero(alpha))


def _joins(sprites: Sequence[Sprite], shown: Flags) -> tuple[Integers, Integers]:
    """Counts the ticks on which each sprite shares two corners with others, and those tried."""
    joined = np.zeros(len(sprites), np.int32)
    used = np.flatnonzero(shown.any(axis=0))
    ticks = np.unique(used[np.linspace(0, len(used) - 1, _TICKS_TRIED).astype(int)])
    outlines = [in_space(sprite, sprite.art.polygon, ticks) for sprite in sprites]
    owner = np.repeat(np.arange(len(sprites)), [outline.shape[1] for outline in outlines])
    sizes = np.abs([sprite.scale[ticks] for sprite in sprites]).min(axis=2)
    for tick, all_corners, size in zip(ticks, np.hstack(outlines), sizes.T, strict=True):
        present = shown[owner, tick]
        corners = all_corners[present]
        # Two grids, so that points close to a line of one still meet in the other.
        shared = np.zeros(len(corners), bool)
        for shift in (0.13, 0.63):
            cells = np.floor(corners / _SAME_POINT + shift).astype(np.int64) @ (1, 2**19, 2**38)
            _, cell, count = np.unique(cells, return_inverse=True, return_counts=True)
            shared |= count[cell] > 1
        joined += (np.bincount(owner[present], shared, len(sprites)) >= 2) & (size > _SAME_POINT)
    return joined, shown[:, ticks].sum(axis=1)
