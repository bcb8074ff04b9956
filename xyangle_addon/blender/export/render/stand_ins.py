"""Rendering a facet head-on, as a copy that is alone in the studio."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ....geometry.arrays import Floats, Pixels
from ..read.materials.looks import MaterialInfo
from ..read.patches import Patch
from ..read.surfaces import PARTICLE
from .studio import Light, Studio, View

_GAP = 2
"""Pixels round each copy, which the film's filter reaches into."""
_MOST_PIXELS = 4_000_000
"""In one render."""
_PIXEL = 0.01


@dataclass(frozen=True)
class Sitter:
    """What one copy tells its material."""

    colour: tuple[float, ...]
    inputs: tuple[tuple[float, ...], ...]
    """For each of the surface's `inputs`."""


class StandIns:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._digests: dict[MaterialInfo, bytes | None] = {}
        self._materials: dict[MaterialInfo, Any] = {}

    def at_once(self, size: tuple[int, int]) -> int:
        return max(1, _MOST_PIXELS // ((size[0] + 2 * _GAP) * (size[1] + 2 * _GAP)))

    def pictures(
        self,
        patch: Patch,
        size: tuple[int, int] | None,
        sitters: Sequence[Sitter],
        frame: float,
        state: tuple[float, ...],
        light: Light,
    ) -> Pixels:
        """(sitters, layers, height + 2, width + 2, 4): the patch's rectangle and a pixel round it.

        With no `size` it is one pixel of the material. `state` says how that is on `frame`.
        """
        look, surface, facet = patch.look, patch.surface, patch.facet
        assert surface and facet
        if look not in self._digests:
            self._digests[look] = self._studio.fingerprint(look.material).digest
        shape = () if size is None else (surface.digest, facet.faces.tobytes(), size)
        corners = () if size is None else patch.spots.tobytes()
        key = (self._digests[look], shape, corners, state, repr(sitters), surface.inputs)
        found: Pixels = self._studio.cached(
            key, light, lambda: self._render(patch, size, sitters, frame, light)
        )
        return found

    def _render(
        self,
        patch: Patch,
        size: tuple[int, int] | None,
        sitters: Sequence[Sitter],
        frame: float,
        light: Light,
    ) -> Pixels:
        assert patch.surface
        inner = np.array(size or (3, 3))
        cell = inner + 2 * _GAP
        columns = min(len(sitters), max(1, round(math.sqrt(len(sitters) * cell[1] / cell[0]))))
        rows = -(-len(sitters) // columns)
        with ExitStack() as afterwards:
            mesh, local = _facet_mesh(patch) if size else _square()
            made = [mesh, bpy.data.objects.new("XYangle", None)]
            afterwards.callback(bpy.data.batch_remove, made)
            mesh.materials.clear()
            mesh.materials.append(self._material(patch.look))
            to_cell = _laying_flat(local, inner * _PIXEL)
            for place, sitter in enumerate(sitters):
                copy: Any = bpy.data.objects.new("XYangle", mesh)
                made.append(copy)
                x, y = (np.array(divmod(place, columns))[::-1] + 0.5) * cell * _PIXEL
                # A basis cannot hold a scale along other axes than the object's own.
                copy.parent, copy.color = made[1], sitter.colour
                copy.matrix_parent_inverse = Matrix.Translation((x, 0, -y)) @ to_cell
                for name, values in zip(patch.surface.inputs, sitter.inputs, strict=False):
                    copy[name] = values
            width, height = (cell * (columns, rows)).tolist()
            centre = (width * _PIXEL / 2, 0, -height * _PIXEL / 2)
            self._studio.show(made[1:], light)
            sheet = self._studio.shoot(View(centre, _PIXEL, (width, height), None, (-1, 1)), frame)
        cells = sheet.reshape(-1, rows, cell[1], columns, cell[0], 4).transpose(1, 3, 0, 2, 4, 5)
        edge = _GAP - 1 if size else _GAP + 1
        return cells.reshape(-1, *cells.shape[2:])[: len(sitters), :, edge:-edge, edge:-edge]

    def _material(self, look: MaterialInfo) -> Any:
        """A copy is no particle, so attributes take the place of Particle Info."""
        if not look.traits.particle_inputs:
            return look.material
        if look not in self._materials:
            assert look.material
            self._materials[look] = self._studio.own(look.material.copy())
            tree = self._materials[look].node_tree
            for link in [link for link in tree.links if link.from_node.type == "PARTICLE_INFO"]:
                node = tree.nodes.new("ShaderNodeAttribute")
                node.attribute_type = "OBJECT"
                node.attribute_name = PARTICLE + link.from_socket.identifier
                tree.links.new(node.outputs[2], link.to_socket)
        return self._materials[look]


def _facet_mesh(patch: Patch) -> tuple[Any, Floats]:
    """Where it was in its object, so that its texture coordinates stay the same."""
    assert patch.surface and patch.facet and patch.local is not None
    whole = patch.surface.mesh
    mesh: Any = whole.copy()
    mesh.use_auto_texspace = False
    mesh.texspace_location, mesh.texspace_size = whole.texspace_location, whole.texspace_size
    if len(patch.facet.faces) < len(whole.polygons):
        kept, editable = set(patch.facet.faces.tolist()), bmesh.new()
        editable.from_mesh(mesh)
        others: Any = [face for number, face in enumerate(editable.faces) if number not in kept]
        bmesh.ops.delete(editable, geom=others, context="FACES")
        editable.to_mesh(mesh)
        editable.free()
    return mesh, patch.local


def _square() -> tuple[Any, Floats]:
    mesh = bpy.data.meshes.new("XYangle")
    mesh.from_pydata([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)], [], [(0, 1, 2, 3)])
    return mesh, np.array([(0, 0, 0), (1.5, 0, 0), (0, 0, -1.5)])


def _laying_flat(local: Floats, size: Floats) -> Matrix:
    """Takes a patch's middle to the origin, and its right and down to `size` in the front view."""
    middle, right, down = local.astype(np.float64)
    away = np.cross(right, down)
    away *= np.linalg.norm(right) / np.linalg.norm(away)
    target = np.array([(size[0], 0, 0), (0, 0, -size[1]), (0, size[0], 0)]).T
    matrix = np.eye(4)
    matrix[:3, :3] = target @ np.linalg.inv(np.column_stack([right, down, away]))
    matrix[:3, 3] = -matrix[:3, :3] @ middle
    return Matrix(matrix.tolist())
