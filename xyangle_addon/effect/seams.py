"""Finding the faces of solids. The least error opens pinholes between them unless they overlap."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Flags
from .model import Blend, Sprite

_TICKS_TRIED = 5
_SAME_POINT = 0.05  # Pixels.


def joined_at_edges(sprites: Sequence[Sprite], shown: Flags) -> Flags:
    """Which opaque sprites share two corners or more of their outline with others."""
    joined = np.zeros(len(sprites), bool)
    used = np.flatnonzero(shown.any(axis=0))
    polygons = [sprite.art.polygon for sprite in sprites]
    tracks = list(zip(*((s.scale, s.rotation, s.position) for s in sprites), strict=True))
    for tick in np.unique(used[np.linspace(0, len(used) - 1, _TICKS_TRIED).astype(int)]):
        solid = [
            index
            for index in np.flatnonzero(shown[:, tick]).tolist()
            if sprites[index].blend is Blend.NORMAL and sprites[index].opacity[tick] >= 1
        ]
        if len(solid) < 2:
            continue
        scale, rotation, position = (
            np.array([track[index][tick] for index in solid]) for track in tracks
        )
        edges = (rotation[:, :, :2] * scale[:, None]).swapaxes(1, 2)
        owner = np.repeat(np.arange(len(solid)), [len(polygons[index]) for index in solid])
        flat = np.concatenate([polygons[index] for index in solid])
        corners = position[owner] + (flat[:, None] @ edges[owner])[:, 0]
        # Two grids, so that points close to a line of one still meet in the other.
        shared = np.zeros(len(corners), bool)
        for shift in (0.13, 0.63):
            cells = np.floor(corners / _SAME_POINT + shift).astype(np.int64) @ (1, 2**19, 2**38)
            _, cell, count = np.unique(cells, return_inverse=True, return_counts=True)
            shared |= count[cell] > 1
        count = np.bincount(owner, shared)
        joined[solid] |= (count >= 2) & (np.abs(scale).min(axis=1) > _SAME_POINT)
    return joined
