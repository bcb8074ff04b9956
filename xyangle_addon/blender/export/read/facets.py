"""Laying a sprite's rectangle over each facet of a surface."""

from dataclasses import replace

import numpy as np

from ....geometry.arrays import Floats
from .patches import new_patch, upright_axes
from .shapes import Layout, Shape
from .surfaces import Facet, Surface, directed_edges

_SQUARE_ENOUGH = 1e-3


def stretch_of(matrix: Floats) -> Floats:
    """The metric (3, 3) of a motion's matrix, on the tick when its scale is least even."""
    metric = np.einsum("ict,jct->tij", matrix[:3], matrix[:3], dtype=np.float64)
    size = np.trace(metric, axis1=1, axis2=2)[:, None, None] / 3
    even = np.where(size > 1e-4 * size.max(), metric / np.maximum(size, 1e-30), np.eye(3))
    return np.asarray(even[np.abs(even - np.eye(3)).sum(axis=(1, 2)).argmax()].round(4) + 0.0)


def facet_shape(surface: Surface, stretch: Floats) -> Shape:
    patches, vertices, start = {}, [], 0
    alone = len(surface.facets) == 1
    for number, facet in enumerate(surface.facets):
        used, corners = np.unique(facet.triangles, return_inverse=True)
        edges = directed_edges(corners.reshape(-1, 3))
        edges = edges[~np.isin(edges @ (1 << 32, 1), edges @ (1, 1 << 32))]
        points = surface.positions[used]
        flat = points @ _axes(facet, points[edges], stretch, alone).T
        uvs = ((flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-12)).round(5)
        # Rounded and sorted, the outlines of faces that are alike are equal, and share a picture.
        border = uvs[edges] if alone else np.unique(uvs[edges].round(3), axis=0)
        patch, followed = new_patch(facet.info, uvs, border, alone)
        patches[number] = (
            replace(patch, surface=surface, facet=facet, local=patch.solver @ points[followed]),
            slice(start, start := start + len(followed)),
        )
        vertices.append(used[followed])
    layout = Layout(patches, np.concatenate(vertices))
    return Shape(layout, surface.positions[layout.vertices])


def _axes(facet: Facet, edges: Floats, stretch: Floats, alone: bool) -> Floats:
    """Right and up. An Explod cannot shear, so they must stay square under the object's scale."""
    axes = upright_axes(facet.normal)
    if not alone:  # Along an edge, a rectangle fills its sprite, and equal faces get equal ones.
        sides = edges[:, 1] - edges[:, 0]
        longest = sides[np.linalg.norm(sides, axis=1).round(5).argmax()].astype(np.float64)
        right = longest / np.linalg.norm(longest)
        axes = np.array([right, np.cross(facet.normal, right)])
    within = axes @ stretch @ axes.T
    if abs(within[0, 1]) <= _SQUARE_ENOUGH * np.sqrt(within[0, 0] * within[1, 1]):
        return axes
    right = np.linalg.eigh(within)[1][:, 1] @ axes
    return np.array([right, np.cross(facet.normal, right)])
