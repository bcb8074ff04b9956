"""Which of two flat rectangles hides the other.

The eye faces the middle of the screen, so seen from the player it moves as the player does.
Rectangles are arrays (3, 3, n): centre and two half-edges, by x, y and z, for n of them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers
from ..geometry.projection import project, shrink

_BLOCK = 8
_TOUCHING = 0.02  # Pixels. Faces of a solid share edges, but for rounding.
_COPLANAR = 0.002
_SHALLOW = 2.0  # Planes that cross by fewer pixels still have a clearly better order.
_FAR = 1e6


@dataclass(frozen=True)
class Eye:
    focal_length: float
    reach: tuple[float, float]
    """How far it can be from the player's axis, across and down."""


class Verdict(NamedTuple):
    first_hides: Flags
    """From some place of the eye, if they overlap there."""
    second_hides: Flags
    crossing: Floats
    """By how many pixels they cut into each other."""


def neighbours(boxes: Floats, shown: Flags, eye: Eye) -> tuple[Integers, Integers, Integers]:
    """Tick, first and second of the pairs that may overlap on screen, for (3, 3, sprites, ticks)."""
    centre, extent = boxes[0], np.abs(boxes[1]) + np.abs(boxes[2])
    k = shrink(centre[2], eye.focal_length)
    nearest = shrink(centre[2] - extent[2], eye.focal_length)
    reach = np.array(eye.reach, np.float32)[:, None, None]
    radius = extent[:2] * nearest + (np.abs(centre[:2]) + reach) * (nearest - k)
    spots = np.concatenate([centre[:2] * k, k[None], np.where(shown, radius, -_FAR)])
    spots = np.pad(spots, ((0, 0), (0, 0), (0, -shown.shape[1] % _BLOCK)), mode="edge")
    spots = spots.astype(np.float32).reshape(5, len(shown), -1, _BLOCK)

    def near(a: Floats, b: Floats) -> Flags:
        parallax = np.abs(a[2] - b[2])
        across = np.abs(a[0] - b[0]) < a[3] + b[3] + eye.reach[0] * parallax
        return across & (np.abs(a[1] - b[1]) < a[4] + b[4] + eye.reach[1] * parallax)

    # A coarse pass over blocks of ticks leaves few pairs for the fine one.
    coarse = spots[..., _BLOCK // 2].copy()
    drift = np.abs(spots[:3] - coarse[:3, ..., None])
    coarse[3:] = (spots[3:] + drift[:2] + reach[..., None] * drift[2]).max(axis=-1)
    coarse = coarse.transpose(0, 2, 1).copy()
    block, first, second = np.nonzero(np.triu(near(coarse[..., None], coarse[:, :, None]), 1))
    rows = spots.reshape(5, -1, _BLOCK)
    one, other = (rows.take(side * spots.shape[2] + block, axis=1) for side in (first, second))
    pair, step = np.nonzero(near(one, other))
    tick = block[pair] * _BLOCK + step
    real = tick < shown.shape[1]
    return tick[real], first[pair[real]], second[pair[real]]


def judge(a: Floats, b: Floats, eye: Eye, place: tuple[float, float] = (0, 0)) -> Verdict:
    """A rectangle can hide another only from its own side of every plane that separates them."""
    edges = np.array([a[1], a[2], b[1], b[2]])
    u, v = edges[[0, 2, 0, 0, 1, 1]], edges[[1, 3, 2, 3, 2, 3]]
    normals = np.empty_like(u)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        normals[:, i] = u[:, j] * v[:, k] - u[:, k] * v[:, j]
    size = np.einsum("acn,acn->an", normals, normals)
    lengths = np.einsum("acn,acn->an", edges, edges)
    real = size > 1e-6 * lengths[[0, 2, 0, 0, 1, 1]] * lengths[[1, 3, 2, 3, 2, 3]]
    normals /= np.sqrt(size + np.float32(1e-30))[:, None]

    def along(vector: Floats) -> Floats:
        product: Floats = np.einsum("acn,cn->an", normals, vector)
        return product

    apart = along(a[0] - b[0])
    half_a, half_b = (np.abs(along(box[1])) + np.abs(along(box[2])) for box in (a, b))
    gap = np.where(real, np.abs(apart) - half_a - half_b, np.float32(-_FAR))
    crossing = np.maximum(-gap.max(axis=0), 0) * real.any(axis=0)
    separating = (gap >= -crossing - _TOUCHING) & (np.abs(apart) > _COPLANAR)
    decided = separating.any(axis=0) & (crossing < _SHALLOW)

    viewer = np.array([*place, -min(eye.focal_length, _FAR)], np.float32)[:, None]
    height = along(viewer - b[0]) * np.sign(apart) - half_b  # Of the eye, above b toward a.
    spread = np.abs(normals[:, 0]) * eye.reach[0] + np.abs(normals[:, 1]) * eye.reach[1]
    return Verdict(
        decided & ~(separating & (height + spread <= gap)).any(axis=0),
        decided & ~(separating & (height - spread >= 0)).any(axis=0),
        crossing,
    )


def overlap(a: Floats, b: Floats, focal_length: float, place: tuple[float, float]) -> Floats:
    """How many pixels deep they overlap on screen; negative when apart."""
    signs = np.array([[1, -1, -1], [1, 1, -1], [1, 1, 1], [1, -1, 1]], np.float32)
    corners = np.moveaxis(np.einsum("ke,becn->cbkn", signs, np.array([a, b])), 0, -1)
    x, y = np.moveaxis(project(corners, np.array(place, np.float32), focal_length), -1, 0)
    dx, dy = ((part[:, [1, 2, 3, 0]] - part).reshape(8, 1, 1, -1) for part in (x, y))
    shadow = (dx * y - dy * x) / (np.sqrt(dx * dx + dy * dy) + np.float32(1e-12))
    depth: Floats = (shadow.max(axis=2).min(axis=1) - shadow.min(axis=2).max(axis=1)).min(axis=0)
    return depth
