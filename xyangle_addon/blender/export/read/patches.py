"""A patch: a flat part of a mesh that one sprite draws, and where its corners are on it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....geometry.arrays import Floats
from .materials.reader import MaterialInfo
from .meshes import FLAT
from .surfaces import Facet, Surface

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
"""UVs that show a whole image, anticlockwise from its bottom left."""

_MAX_POINTS = 256
_UP, _RIGHT = np.array([0, 0.5, 1]), np.array([1, 0.5, 0])
"""Without UVs: up is Z, or Y on a plane that lies down, and right is X."""


@dataclass(frozen=True, eq=False)
class Patch:
    info: MaterialInfo
    spots: Floats
    """(points, 2), from 0, 0 at the sprite's top left to 1, 1."""
    solver: Floats
    """(3, points): from the points to the sprite's middle, its top side and its left side."""
    crop: tuple[float, ...]
    """Least u and v, then greatest."""
    outline: bytes
    """Edges as pairs of float32 spots, or nothing if it fills the sprite's rectangle."""
    winding: int
    """1 if the face's front is the side from which the picture reads correctly."""
    alone: bool
    """Whether it is the whole object, so that the object's origin is its axis."""
    surface: Surface | None = None
    facet: Facet | None = None
    """Of that surface. Its picture is laid out flat, and not by the mesh's UVs."""
    local: Floats | None = None
    """The facet's middle, right and down in its object."""

    def fit(self, points: Floats) -> Floats:
        """Middle, right and down (3, 3, ticks) for points (ticks, points, 3)."""
        return np.ascontiguousarray((self.solver @ points).transpose(1, 2, 0))

    def misfit(self, points: Floats) -> Floats:
        """How far (ticks,) the points are from any parallelogram."""
        placed = _with_ones(self.spots) @ (self.solver @ points)
        return np.asarray(np.linalg.norm(placed - points, axis=-1).max(axis=-1))

    def is_exact(self, points: Floats) -> bool:
        """Whether a rectangle, which is all that an Explod can be, puts its picture on these."""
        _, right, down = self.solver @ points
        width, height = np.linalg.norm([right, down], axis=1)
        square = abs(right @ down) <= FLAT * width * height
        return bool(square and self.misfit(points[None])[0] <= FLAT * max(width, height))


def spans_area(uvs: Floats) -> bool:
    (uu, uv), (_, vv) = (centred := uvs - uvs.mean(axis=0, dtype=np.float64)).T @ centred
    return bool(uu * vv - uv * uv > 1e-6 * uu * vv > 0)


def new_patch(
    info: MaterialInfo, uvs: Floats, edges: Floats, alone: bool
) -> tuple[Patch, np.ndarray]:
    """Also says which of the points to follow. `edges` (n, 2, 2) go round it in UV space."""
    low, high = uvs.min(axis=0), uvs.max(axis=0)

    def to_spots(coordinates: Floats) -> Floats:
        return np.asarray((coordinates - low) / (high - low) * (1, -1) + (0, 1), np.float32)

    spots, border = to_spots(uvs), to_spots(edges)
    followed = np.arange(len(spots))
    if len(spots) > _MAX_POINTS:
        diagonals = spots @ np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
        spread = np.linspace(0, len(spots) - 1, _MAX_POINTS).astype(int)
        followed = np.concatenate([spread, diagonals.argmax(axis=0)])
    area = np.sum(border[:, 0, 1] * border[:, 1, 0] - border[:, 0, 0] * border[:, 1, 1]) / 2
    patch = Patch(
        info=info,
        spots=spots[followed],
        solver=_solver(spots[followed].tobytes()),
        crop=(*low.tolist(), *high.tolist()),
        outline=b"" if abs(area) > 0.999 else border.tobytes(),
        winding=1 if area >= 0 else -1,
        alone=alone,
    )
    return patch, followed


def quad_patch(info: MaterialInfo, uvs: Floats, alone: bool) -> Patch:
    return new_patch(info, uvs, np.stack([uvs, uvs[[1, 2, 3, 0]]], axis=1), alone)[0]


def quad_uvs(corners: Floats) -> Floats:
    """UVs for a four-sided face that has none: the whole image, as upright as it can be."""
    a, b, c, d = corners
    sides = [side / max(np.linalg.norm(side), 1e-12) for side in (b - a + c - d, d - a + c - b)]
    uvs = SQUARE
    if abs(sides[0] @ _UP) > abs(sides[1] @ _UP):
        sides, uvs = sides[::-1], uvs[:, ::-1]
    backward = np.array([sides[0] @ _RIGHT, sides[1] @ _UP]) < 0
    return np.where(backward, 1 - uvs, uvs)


def plane_uvs(points: Floats, normal: Floats) -> Floats:
    """The same for any flat shape."""
    flat = points @ upright_axes(normal).T
    return np.asarray((flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-12))


def upright_axes(normal: Floats) -> Floats:
    """Right and up, in a plane that has no UVs to say so."""
    up = np.eye(3)[1 if abs(normal[2]) > 0.9 else 2]
    up = up - (up @ normal) * normal
    right = np.cross(up, normal)
    return np.asarray(np.array([right if right @ _RIGHT >= 0 else -right, up]) / np.linalg.norm(up))


@lru_cache(maxsize=64)
def _solver(spots: bytes) -> Floats:
    design = _with_ones(np.frombuffer(spots, np.float32).reshape(-1, 2))
    return np.linalg.pinv(design.astype(np.float64)).astype(np.float32)


def _with_ones(spots: Floats) -> Floats:
    return np.concatenate([np.ones_like(spots[:, :1]), spots - np.float32(0.5)], axis=1)
