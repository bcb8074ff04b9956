"""Outlines as collision boxes, and the boxes of every tick as an action of few frames."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats
from ..messages import UserError
from .model import Art, Box, Cel, Clsn, Sprite

MOST_STRIPS = 4
SLACK = 2
"""Local pixels at a localcoord width of 320: how much larger a frame's box may be than that of
any of its ticks."""
_GOOD_ENOUGH = 1.25
"""Fewer boxes are taken if they cover at most this many times the area of the best."""
_MOST_FRAMES = 256
"""The line that picks the frame must stay within MUGEN's length."""
_PLAINLY_SEEN = 64
_NOISE = 1e-3
_NO_PIXELS = np.zeros((0, 0, 4), np.uint8)


def cover(edges: Floats) -> tuple[Box, ...]:
    """Boxes side by side that hold these lines, (n, 2, 2). A slanted shape takes several."""
    if not len(edges) or np.ptp(edges.reshape(-1, 2), axis=0).max() < _NOISE:
        return ()
    tries = [_strips(edges, axis, n) for n in range(1, MOST_STRIPS + 1) for axis in (0, 1)]
    areas = [sum((r - x) * (b - y) for x, y, r, b in boxes) for boxes in tries]
    enough = _GOOD_ENOUGH * min(areas)
    return next(boxes for boxes, area in zip(tries, areas, strict=True) if area <= enough)


def picture_outline(art: Art) -> Floats | None:
    """(points, 2) from the axis: a convex polygon round what is plainly seen of any of its cels."""
    ends = []
    for cel in art.cels:
        seen = cel.pixels[..., 3] >= _PLAINLY_SEEN
        if len(rows := np.flatnonzero(seen.any(axis=1))):
            first, stop = seen[rows].argmax(axis=1), seen.shape[1] - seen[rows, ::-1].argmax(axis=1)
            corners = [np.c_[x, y] for x in (first, stop) for y in (rows, rows + 1)]
            ends.append(np.concatenate(corners) - art.axis_of(cel))
    if not ends:
        return None
    points, turns = np.concatenate(ends), np.linspace(0, 2 * np.pi, 32, endpoint=False) + 0.01
    farthest = (points @ np.array([np.cos(turns), np.sin(turns)])).argmax(axis=0)
    return np.asarray(points[farthest], np.float64)


def outline_edges(sprite: Sprite, outline: Floats, tick: int) -> Floats:
    points = (outline * sprite.scale[tick]) @ sprite.rotation[tick, :2, :2].T
    points += sprite.position[tick, :2]
    return np.stack([points, np.roll(points, 1, axis=0)], axis=1)


def _strips(edges: Floats, axis: int, number: int) -> tuple[Box, ...]:
    along = edges[..., axis]
    least, most, run = along.min(axis=1), along.max(axis=1), along[:, 1] - along[:, 0]
    boxes = []
    for low, high in pairwise(np.linspace(least.min(), most.max(), number + 1).tolist()):
        inside = (least <= high) & (most >= low)
        if inside.any():
            lines, steps = edges[inside], run[inside, None]
            reach = np.clip(along[inside], low, high) - along[inside, :1]
            shares = np.divide(reach, steps, np.tile([0.0, 1.0], (len(lines), 1)), where=steps != 0)
            ends = lines[:, :1] + shares[..., None] * (lines[:, 1:] - lines[:, :1])
            left, top = np.floor(ends.min(axis=(0, 1)) + _NOISE).astype(int).tolist()
            right, bottom = np.ceil(ends.max(axis=(0, 1)) - _NOISE).astype(int).tolist()
            boxes.append((left, top, max(right, left + 1), max(bottom, top + 1)))
    return tuple(boxes)


def box_action(ticks: Sequence[Clsn], local_width: float) -> Art | None:
    """Its last frame has no boxes. None if no tick has any."""
    if not any(clsn.attack or clsn.hurt for clsn in ticks):
        return None
    for factor in (1, 2, 4, 8):
        if len(cels := _merged(ticks, factor * SLACK * local_width / 320)) <= _MOST_FRAMES:
            return Art("Collision boxes", (0, 0), (0, 0), cels=[*cels, Cel(_NO_PIXELS)])
    raise UserError(
        "The attack and hurt boxes change {count} times, and the limit is {limit}. Shorten the "
        "range, or mark an object that moves less.",
        count=len(cels),
        limit=_MOST_FRAMES,
    )


def _merged(ticks: Sequence[Clsn], slack: float) -> list[Cel]:
    cels, start = [], 0
    while start < len(ticks):
        first, stop = ticks[start], start + 1
        low = high = _sides(first)
        while stop < len(ticks) and _counts(ticks[stop]) == _counts(first):
            sides = _sides(ticks[stop])
            if (np.maximum(high, sides) - np.minimum(low, sides)).max(initial=0) > slack:
                break
            low, high, stop = np.minimum(low, sides), np.maximum(high, sides), stop + 1
        boxes = tuple(map(tuple, np.hstack([low[:, :2], high[:, 2:]]).astype(int).tolist()))
        clsn = Clsn(boxes[: len(first.attack)], boxes[len(first.attack) :])
        cels.append(Cel(_NO_PIXELS, stop - start, clsn=clsn))
        start = stop
    return cels


def _counts(clsn: Clsn) -> tuple[int, int]:
    return len(clsn.attack), len(clsn.hurt)


def _sides(clsn: Clsn) -> Floats:
    return np.array([*clsn.attack, *clsn.hurt], np.float64).reshape(-1, 4)
