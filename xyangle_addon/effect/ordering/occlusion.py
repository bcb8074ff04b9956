"""Which of two flat shapes hides the other, and the quick way for two rectangles.

The eye faces the middle of the screen, so seen from the player it moves as the player does.
Boxes are rectangles, as arrays (3, 3, n): centre and two half-edges, by x, y and z, for n of them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Integers
from ...geometry.decompose import cross
from ...geometry.projection import project, shrink

TOUCHING = 0.02  # Pixels. Faces of a solid share edges, but for rounding.
FAR = 1e6
NEAREST = 0.9
"""The share of the way to the eye past which a sprite is not drawn."""

_BLOCK = 8
_COPLANAR = 0.002
_SHALLOW = 2.0  # Planes that cross by fewer pixels still have a clearly better order.
_ACROSS, _DOWN = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]], np.float32)[..., None, None]


@dataclass(frozen=True)
class Eye:
    focal_length: float
    reach: tuple[float, float]
    """How far it can be from the player's axis, across and down."""
    nearer: float = 1
    """How many times nearer it may be in a larger window."""

    @property
    def widest(self) -> "Eye":
        """An eye that reaches further, and so sees the wider angles that a nearer one would."""
        across, down = self.reach
        return Eye(self.focal_length, (across * self.nearer, down * self.nearer))


class Span(NamedTuple):
    """The stretch that a shape takes up along each of some normals."""

    middle: Floats
    half: Floats


class Separation(NamedTuple):
    """Planes for each of n pairs. If the two do not cross, one of these lies between them.

    The first two are the shapes' own planes. The rest run along an edge of each.
    """

    separating: Flags
    normal: Floats
    """(planes, 3, n), from the second shape toward the first."""
    level: Floats
    """Along the normal, where the second ends."""
    gap: Floats
    clearance: Floats
    """(n,): the widest gap, negative where they cut into each other."""
    culled: Flags
    """(2, n): whether the first could hide the second only with one's back to the eye, and the
    reverse."""

    def of(self, pairs: Integers) -> "Separation":
        return Separation(*(part.take(pairs, axis=-1) for part in self))  # type: ignore[arg-type]

    def hiding(self, focal_length: float, places: Floats, reach: Floats) -> Flags:
        """Tells as (2, places, n) whether the first can hide the second, and the reverse.

        The eye is within `reach` of each place; both are (places, 2).
        One hides another only from its own side of every plane between them.
        """
        x, y, z = (self.normal[:, axis, None] for axis in range(3))
        height = x * places[:, :1] + y * places[:, 1:]
        height -= z * min(focal_length, FAR) + self.level[:, None]
        spread = np.abs(x) * reach[:, :1] + np.abs(y) * reach[:, 1:]
        barred = np.array([height <= self.gap[:, None] - spread, height >= spread])
        possible = ~(barred & self.separating[:, None]).any(axis=1) & self.separating.any(axis=0)
        return np.asarray(possible & ~self.culled[:, None])


def neighbours(boxes: Floats, shown: Flags, eye: Eye) -> tuple[Integers, Integers, Integers]:
    """Returns the tick and both sprites of each pair that may overlap on screen."""
    centre, extent = boxes[0], np.abs(boxes[1]) + np.abs(boxes[2])
    k = shrink(centre[2], eye.focal_length)
    nearest = shrink(centre[2] - extent[2], eye.focal_length)
    reach = np.array(eye.reach, np.float32)[:, None, None]
    radius = extent[:2] * nearest + (np.abs(centre[:2]) + reach) * (nearest - k)
    spots = np.concatenate([centre[:2] * k, k[None], np.where(shown, radius, -FAR)])
    spots = np.pad(spots, ((0, 0), (0, 0), (0, -shown.shape[1] % _BLOCK)), mode="edge")
    spots = spots.astype(np.float32).reshape(5, len(shown), -1, _BLOCK)

    def near(a: Floats, b: Floats) -> Flags:
        x, y, k, half_width, half_height = range(5)
        parallax = np.abs(a[k] - b[k])
        across = np.abs(a[x] - b[x]) < a[half_width] + b[half_width] + eye.reach[0] * parallax
        down = np.abs(a[y] - b[y]) < a[half_height] + b[half_height] + eye.reach[1] * parallax
        return np.asarray(across & down)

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


def separate_boxes(a: Floats, b: Floats, backs: Integers) -> Separation:
    edges = np.array([a[1], a[2], b[1], b[2]])
    normals, real = unit_normals(edges, [0, 2, 0, 0, 1, 1], [1, 3, 2, 3, 2, 3])

    def along(vector: Floats) -> Floats:
        product: Floats = np.einsum("acn,cn->an", normals, vector)
        return product

    half_a, half_b = (np.abs(along(box[1])) + np.abs(along(box[2])) for box in (a, b))
    first, second = Span(along(a[0] - b[0]), half_a), Span(along(b[0]), half_b)
    return separation(normals, real, first, second, backs)


def unit_normals(edges: Floats, one: list[int], other: list[int]) -> tuple[Floats, Flags]:
    """Returns the normals to these pairs of edges (edges, 3, n), and which pairs span a plane."""
    normals = cross(edges[one].swapaxes(0, 1), edges[other].swapaxes(0, 1)).swapaxes(0, 1)
    size = np.einsum("acn,acn->an", normals, normals)
    lengths = np.einsum("acn,acn->an", edges, edges)
    normals /= np.sqrt(size + np.float32(1e-30))[:, None]
    return normals, size > 1e-6 * lengths[one] * lengths[other]


def separation(
    normals: Floats, real: Flags, first: Span, second: Span, backs: Integers
) -> Separation:
    """Finds the planes that separate two shapes, by the separating axis theorem.

    The middle of `first` is measured from that of `second`.
    `backs` (2, n) is 1 or -1 where a shape's side along or against its normal is culled, else 0.
    """
    apart = first.middle
    gap = np.where(real, np.abs(apart) - first.half - second.half, np.float32(-FAR))
    clearance = gap.max(axis=0) * real.any(axis=0)
    separating = (gap >= np.minimum(clearance, 0) - TOUCHING) & (np.abs(apart) > _COPLANAR)
    separating &= clearance > -_SHALLOW
    toward_first = np.sign(apart)
    toward_back = separating[:2] * apart[:2] * backs
    culled = np.array([toward_back.max(axis=0) > 0, toward_back.min(axis=0) < 0])
    level = toward_first * second.middle + second.half
    return Separation(separating, normals * toward_first[:, None], level, gap, clearance, culled)


def overlap_of_boxes(a: Floats, b: Floats, focal_length: float, places: Floats) -> Floats:
    """Returns the pixels of overlap on screen, seen from places (n, 2). A gap is negative."""
    both = np.array([a, b])[:, None]
    corners = both[:, :, 0] + _ACROSS * both[:, :, 1] + _DOWN * both[:, :, 2]
    seen = project(corners.swapaxes(2, 3), places, focal_length)
    x, y = seen[..., 0].copy(), seen[..., 1].copy()
    dx, dy = ((part[:, [1, 2, 3, 0]] - part).reshape(8, 1, 1, -1) for part in (x, y))
    shadow = dx * y - dy * x
    common = shadow.max(axis=2).min(axis=1) - shadow.min(axis=2).max(axis=1)
    depth: Floats = (common / (np.sqrt(dx * dx + dy * dy)[:, 0, 0] + np.float32(1e-12))).min(axis=0)
    return depth
