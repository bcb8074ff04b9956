"""Separation and overlap of convex outlines, for the sprites that do not fill their rectangle.

An outline is kept as slabs, an array (3, edges, ...): the start and the end of each edge, and the
point furthest from it. Across any plane along that edge, the outline lies between the two.
"""

import numpy as np

from ...geometry.arrays import Floats, Integers
from ...geometry.projection import project
from ..model import Art
from .occlusion import Separation, Span, separation, unit_normals

MOST_EDGES = 16
"""A pair costs the product of their edges, so of a rounder outline only these many are tried."""


def slabs_of(art: Art) -> Floats:
    """Returns the outline's slabs (3, edges, 2), from -1 to 1 across the art's rectangle."""
    start = art.polygon.astype(np.float64)
    end = np.roll(start, -1, axis=0)
    length = np.hypot(*(end - start).T)
    tried = np.flatnonzero(length >= length.max() * 1e-4)
    if len(tried) > MOST_EDGES:  # Evenly round the outline, which never misses a long edge.
        marks = (np.arange(MOST_EDGES) + 0.5) * length.sum() / MOST_EDGES
        tried = np.unique(np.searchsorted(length.cumsum(), marks))
    (dx, dy), offset = (end - start)[tried].T[..., None], start - start[tried, None]
    furthest = np.abs(dx * offset[..., 1] - dy * offset[..., 0]).argmax(axis=1)
    slabs = np.array([start[tried], end[tried], start[furthest]])
    return np.asarray((slabs + art.axis) * 2 / np.maximum(art.size, 1) - 1, np.float32)


def in_space(slabs: Floats, boxes: Floats) -> Floats:
    """Lays slabs (3, edges, 2, n) on their boxes, which gives (3, edges, 3, n)."""
    return np.asarray(boxes[0] + slabs[:, :, :1] * boxes[1] + slabs[:, :, 1:] * boxes[2])


def separate_polygons(
    a: Floats, b: Floats, box_a: Floats, box_b: Floats, backs: Integers
) -> Separation:
    """Finds the planes between two outlines, which are given as slabs in space."""
    edge_a, edge_b = np.divmod(np.arange(a.shape[1] * b.shape[1]), b.shape[1])
    edges = np.concatenate([box_a[1:], box_b[1:], a[1] - a[0], b[1] - b[0]])
    one, other = [0, 2, *(4 + edge_a).tolist()], [1, 3, *(4 + a.shape[1] + edge_b).tolist()]
    normals, real = unit_normals(edges, one, other)

    def span(slabs: Floats, edge: Integers) -> Span:
        on_faces = np.einsum("acn,secn->sean", normals[:2], slabs)
        on_edges = np.einsum("acn,sacn->san", normals[2:], slabs[::2, edge])
        low = np.concatenate([on_faces.min(axis=(0, 1)), on_edges.min(axis=0)])
        high = np.concatenate([on_faces.max(axis=(0, 1)), on_edges.max(axis=0)])
        return Span((low + high) / 2, (high - low) / 2)

    first, second = span(a, edge_a), span(b, edge_b)
    return separation(normals, real, Span(first.middle - second.middle, first.half), second, backs)


def overlap_of_polygons(a: Floats, b: Floats, focal_length: float, places: Floats) -> Floats:
    """Returns the pixels of overlap on screen, seen from places (n, 2). A gap is negative."""
    seen = [project(slabs.swapaxes(2, 3), places, focal_length) for slabs in (a, b)]
    dx, dy = np.moveaxis(np.concatenate([end - start for start, end, _ in seen]), -1, 0)
    corners = (slabs[:2].reshape(-1, 1, *slabs.shape[2:]) for slabs in seen)
    one, other = (dx * points[..., 1] - dy * points[..., 0] for points in corners)
    low = np.maximum(one.min(axis=0), other.min(axis=0))
    high = np.minimum(one.max(axis=0), other.max(axis=0))
    return np.asarray(((high - low) / (np.hypot(dx, dy) + np.float32(1e-12))).min(axis=0))
