"""A mesh's arrays, as read from Blender."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Flags, Floats, Integers
from ....hashing import digest
from .materials.reader import MaterialInfo

FLAT = 1e-3
"""How far a point may stray from a plane or a rectangle, as a share of the whole size."""

_GLANCE = 64


def read(collection: Any, name: str, width: int, kind: Any) -> Any:
    values = np.empty(len(collection) * width, kind)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def read_attribute(attribute: Any) -> Any:
    if not attribute.data or attribute.data_type == "STRING":
        return np.empty(0)
    field = next(p for p in attribute.data[0].bl_rna.properties if p.identifier != "rna_type")
    kind = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}[field.type]
    return read(attribute.data, field.identifier, max(field.array_length, 1), kind)


def mesh_digest(mesh: Any) -> str:
    """Returns a digest of all that a render can see of a mesh."""
    parts = [read(mesh.polygons, "loop_start", 1, np.int32)]
    parts.append(read(mesh.loops, "vertex_index", 1, np.int32))
    for attribute in sorted(mesh.attributes, key=lambda attribute: attribute.name):
        if not attribute.name.startswith("."):  # Those hold the topology and the selection.
            parts += [(attribute.name, attribute.domain), read_attribute(attribute)]
    if mesh.has_custom_normals:
        parts.append(read(mesh.corner_normals, "vector", 3, np.float32))
    defaults = [layer.active_render for layer in mesh.uv_layers]
    space = (*mesh.texspace_location, *mesh.texspace_size)
    materials = [material and material.name_full for material in mesh.materials]
    return digest([*parts, defaults, mesh.attributes.default_color_name, space, materials])


def read_positions(mesh: bpy.types.Mesh) -> Floats:
    if not mesh.vertices:
        return np.empty((0, 3), np.float32)
    position: Any = mesh.attributes["position"]
    return np.asarray(read(position.data, "vector", 3, np.float32))


@dataclass(frozen=True, eq=False)
class Faces:
    """Everything about a mesh but where its vertices are."""

    vertices: Integers
    """Of each face corner."""
    starts: Integers
    slots: Integers
    infos: tuple[MaterialInfo, ...]
    uvs: dict[str, Floats]

    @staticmethod
    def read(mesh: bpy.types.Mesh, infos: tuple[MaterialInfo, ...]) -> "Faces":
        vertices = read(mesh.loops, "vertex_index", 1, np.int32)
        slots = read(mesh.polygons, "material_index", 1, np.int32)
        layers = {info.uv_name: _read_uvs(mesh, info.uv_name, vertices) for info in infos}
        return Faces(
            vertices,
            read(mesh.polygons, "loop_start", 1, np.int32),
            np.minimum(slots, len(infos) - 1),
            infos,
            {name: uvs for name, uvs in layers.items() if uvs is not None},
        )

    @property
    def fingerprint(self) -> tuple[object, ...]:
        arrays = (self.vertices, self.starts, self.slots, *self.uvs.values())
        return (self.infos, *(hash(array.tobytes()) for array in arrays))

    @property
    def sizes(self) -> Integers:
        return np.diff(self.starts, append=len(self.vertices))

    def image_uvs(self, info: MaterialInfo, corners: Any) -> Floats | None:
        if info.uv_name not in self.uvs:
            return None
        uvs: Floats = self.uvs[info.uv_name][corners]
        transform = info.uv_transform
        return uvs if transform is None else uvs @ transform[:2] + transform[2]

    def parallelograms(self, positions: Floats, slack: float) -> Flags:
        found: Flags = self.sizes == 4
        a, b, c, d = positions[self.vertices[self.starts[found] + np.arange(4)[:, None]]]
        diagonal = np.maximum(np.linalg.norm(c - a, axis=-1), np.linalg.norm(d - b, axis=-1))
        found[found.copy()] = np.linalg.norm(a - b + c - d, axis=-1) <= slack * diagonal
        return found

    def border(self, corners: Integers) -> Integers:
        """Returns pairs of face corners, for the edges of these faces that no two of them share."""
        following = np.arange(1, len(self.vertices) + 1)
        following[self.starts + self.sizes - 1] = self.starts
        pairs = np.stack([corners, following[corners]], axis=1)
        ends = np.sort(self.vertices[pairs], axis=1).astype(np.int64)
        _, first, count = np.unique(ends @ (1 << 32, 1), return_index=True, return_counts=True)
        return np.asarray(pairs[first[count % 2 == 1]])


def plane_normal(points: Floats) -> Floats | None:
    """Returns None unless the points lie in one plane, and not in one line."""
    if len(points) < 3 or not np.isfinite(points.sum()):
        return None
    if len(points) > _GLANCE and _is_thick(points[:: len(points) // _GLANCE + 1]):
        return None
    centred = points - points.mean(axis=0, dtype=np.float64)
    directions = np.linalg.eigh(centred.T @ centred)[1]
    thickness, width, size = np.ptp(centred @ directions, axis=0)
    return (
        np.asarray(directions[:, 0]) if thickness <= FLAT * width and width > 1e-6 * size else None
    )


def _is_thick(points: Floats) -> bool:
    """Says whether points are plainly not flat. Trying a few first keeps the readout quick."""
    least, _, most = np.linalg.eigvalsh(np.cov(points.T))
    return bool(least > (10 * FLAT) ** 2 * most)


def _read_uvs(mesh: bpy.types.Mesh, name: str, vertices: Integers) -> Floats | None:
    if name not in mesh.attributes:
        layers = mesh.uv_layers
        name = next((layer.name for layer in [*layers] if layer.active_render), "")
        name = name or (layers[0].name if layers else "UVMap")
    # Geometry nodes store UVs as plain vectors, on points or on corners.
    attribute: Any = mesh.attributes.get(name)
    width = {"FLOAT2": 2, "FLOAT_VECTOR": 3}.get(attribute.data_type) if attribute else None
    if not width or attribute.domain not in {"POINT", "CORNER"}:
        return None
    uvs: Floats = read(attribute.data, "vector", width, np.float32)[:, :2]
    if not np.isfinite(uvs).all():
        return None
    return uvs[vertices] if attribute.domain == "POINT" else uvs
