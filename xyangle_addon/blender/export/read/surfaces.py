"""A rigid mesh that is not just rectangles with images, as the flat facets that it is made of."""

from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats, Integers, components
from .materials.reader import MaterialInfo, MaterialReader
from .meshes import Faces, mesh_digest, plane_normal, read, read_positions

MESH_LIKE = {"MESH", "CURVE", "FONT", "META", "SURFACE"}
FACELESS = {"CURVES", "GPENCIL", "GREASEPENCIL", "POINTCLOUD", "VOLUME"}
"""Object types that Blender renders, but not from faces."""

PARTICLE = "XYangle particle "
"""Before an output's name, it makes an attribute that stands for that output."""

_MOST_FACES = 2048
"""Of a solid. It is past any Explod budget, and keeps the search for facets quick."""
_SAME_DIRECTION = 1 - 1e-5
_FLAT_SHADED = 0.9995


class Irregular(Enum):
    """What was met in an object, after which its faces are no longer recorded."""

    FACELESS = auto()
    DENSE = auto()
    DEFORMS = auto()
    CROWDED = auto()
    """It makes too many instances."""
    UNREADABLE = auto()
    """Its instances tell their material something that Python cannot read."""


@dataclass(frozen=True, eq=False)
class Facet:
    """Faces of one material that lie side by side in one plane."""

    info: MaterialInfo
    triangles: Integers
    """(n, 3) vertices, all anticlockwise round `normal`."""
    faces: Integers
    normal: Floats


@dataclass(frozen=True, eq=False)
class Surface:
    positions: Floats
    facets: list[Facet]
    mesh: bpy.types.Mesh
    """A copy that lasts as long as the export, to render stand-ins from."""
    digest: str
    is_smooth: bool
    is_opaque_solid: bool
    """Closed, with its normals pointing outward, so that no face is ever seen from behind."""

    @cached_property
    def inputs(self) -> list[str]:
        """What its materials ask of an instance: Particle Info's outputs, then attributes."""
        infos = [facet.info for facet in self.facets]
        particle = [PARTICLE + name for each in infos for name in each.particle_inputs]
        return list(dict.fromkeys(particle + [name for each in infos for name in each.attributes]))


class Surfaces:
    """Equal meshes give the same Surface, whichever object or tick they come from."""

    def __init__(self, infos: MaterialReader, afterwards: ExitStack) -> None:
        self._materials, self._afterwards = infos, afterwards
        self._known: dict[object, Surface] = {}

    def of(self, evaluated: Any) -> Surface | Irregular | None:
        """Returns None if there is nothing to see."""
        if evaluated.type not in MESH_LIKE:
            return Irregular.FACELESS if evaluated.type in FACELESS else None
        if evaluated.type == "MESH":
            return self._of_mesh(evaluated, evaluated.data)
        try:
            return self._of_mesh(evaluated, evaluated.to_mesh())
        finally:
            evaluated.to_mesh_clear()

    def _of_mesh(self, evaluated: Any, mesh: Any) -> Surface | Irregular | None:
        if mesh is None or not mesh.polygons:
            return None
        positions = read_positions(mesh)
        if len(mesh.polygons) > _MOST_FACES and plane_normal(positions) is None:
            return Irregular.DENSE
        infos = self._materials.of_slots(evaluated)
        key = (infos, digest := mesh_digest(mesh))
        if key not in self._known:
            copy = bpy.data.meshes.new_from_object(evaluated)
            self._afterwards.callback(bpy.data.meshes.remove, copy)
            self._known[key] = _surface(copy, positions, infos, digest)
        return self._known[key] if self._known[key].facets else None


def _surface(mesh: Any, positions: Floats, infos: tuple[MaterialInfo, ...], digest: str) -> Surface:
    faces = Faces.read(mesh, infos)
    triangles = read(mesh.loop_triangles, "vertices", 3, np.int32)
    owners = read(mesh.loop_triangles, "polygon_index", 1, np.int32)
    a, b, c = positions[triangles.T].astype(np.float64)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1)
    is_closed = _is_closed(triangles) and (a * normals).sum() > 0
    real = areas > 1e-9 * areas.max()
    triangles, owners, normals, areas = (part[real] for part in (triangles, owners, normals, areas))
    slots = faces.slots[owners]
    flat = plane_normal(positions[np.unique(triangles)])
    groups = slots if flat is not None else _joined(triangles, normals / areas[:, None], slots)
    facets = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        largest = members[areas[members].argmax()]
        normal = normals[largest] / areas[largest]
        backward = (normals[members] @ normal < 0)[:, None]
        turned = np.where(backward, triangles[members, ::-1], triangles[members])
        facets.append(Facet(infos[slots[largest]], turned, np.unique(owners[members]), normal))
    shading = read(mesh.corner_normals, "vector", 3, np.float32)
    own = np.repeat(read(mesh.polygon_normals, "vector", 3, np.float32), faces.sizes, axis=0)
    is_smooth = flat is None and bool(((shading * own).sum(axis=1) < _FLAT_SHADED).any())
    opaque = all(facet.info.opaque for facet in facets)
    return Surface(positions, facets, mesh, digest, is_smooth, bool(is_closed and opaque))


def directed_edges(triangles: Integers) -> Integers:
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64)


def _is_closed(triangles: Integers) -> bool:
    edges = directed_edges(triangles)
    return np.array_equal(np.sort(edges @ (1 << 32, 1)), np.sort(edges @ (1, 1 << 32)))


def _joined(triangles: Integers, normals: Floats, slots: Integers) -> Integers:
    """Returns for each triangle the first of those that it reaches over edges without a bend."""
    codes = np.sort(directed_edges(triangles), axis=1) @ (1 << 32, 1)
    order = np.argsort(codes, kind="stable")
    shared = np.flatnonzero(np.diff(codes[order]) == 0)
    one, other = order[shared] // 3, order[shared + 1] // 3
    level = (normals[one] * normals[other]).sum(axis=1) > _SAME_DIRECTION
    level &= slots[one] == slots[other]
    return components(len(triangles), one[level], other[level])
