"""Renders a facet head-on, as copies that are alone in the studio."""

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
from ....geometry.frames import BLENDER_TO_SCREEN
from ..game_view import CameraView
from ..read.materials.reader import MaterialInfo
from ..read.patches import Patch
from ..read.surfaces import PARTICLE
from .studio import Studio
from .style import RenderStyle

_GAP = 2
"""Pixels round each copy, which the film's filter reaches into."""
_MOST_PIXELS = 4_000_000
"""In one render."""
_PIXEL = 0.01
_FRONT_VIEW = np.eye(4)
_FRONT_VIEW[:3, :3] = BLENDER_TO_SCREEN.T


@dataclass(frozen=True)
class CopyInputs:
    """What one copy tells its material."""

    colour: tuple[float, ...]
    values: tuple[tuple[float, ...], ...]
    """For each of the surface's `inputs`."""


class StandIns:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._digests: dict[MaterialInfo, str | None] = {}
        self._materials: dict[MaterialInfo, Any] = {}

    def at_once(self, size: tuple[int, int]) -> int:
        return max(1, _MOST_PIXELS // ((size[0] + 2 * _GAP) * (size[1] + 2 * _GAP)))

    def pictures(
        self,
        patch: Patch,
        size: tuple[int, int] | None,
        copies: Sequence[CopyInputs],
        frame: float,
        state: tuple[float, ...],
        style: RenderStyle,
    ) -> Pixels:
        """Returns (copies, height + 2, width + 2, 4): the patch's rectangle and a pixel round it.

        With no `size` it is one pixel of the material. `state` says how that is on `frame`.
        """
        info, surface, facet = patch.info, patch.surface, patch.facet
        assert surface and facet
        if info not in self._digests:
            self._digests[info] = self._studio.fingerprint(info.material).digest
        shape = () if size is None else (surface.digest, facet.faces.tobytes(), size)
        corners = () if size is None else patch.spots.tobytes()
        key = (self._digests[info], shape, corners, state, repr(copies), surface.inputs)
        found: Pixels = self._studio.cached(
            (*key, style), lambda: [self._render(patch, size, copies, frame, style)]
        )[0]
        return found

    def _render(
        self,
        patch: Patch,
        size: tuple[int, int] | None,
        copies: Sequence[CopyInputs],
        frame: float,
        style: RenderStyle,
    ) -> Pixels:
        assert patch.surface
        inner = np.array(size or (3, 3))
        cell = inner + 2 * _GAP
        columns = min(len(copies), max(1, round(math.sqrt(len(copies) * cell[1] / cell[0]))))
        rows = -(-len(copies) // columns)
        with ExitStack() as afterwards:
            mesh, local = _facet_mesh(patch) if size else _square()
            made = [mesh, bpy.data.objects.new("XYangle", None)]
            afterwards.callback(bpy.data.batch_remove, made)
            afterwards.callback(self._studio.show_nothing)
            mesh.materials.clear()
            mesh.materials.append(self._material(patch.info))
            to_cell = _laying_flat(local, inner * _PIXEL)
            for place, inputs in enumerate(copies):
                copy: Any = bpy.data.objects.new("XYangle", mesh)
                made.append(copy)
                x, y = (np.array(divmod(place, columns))[::-1] + 0.5) * cell * _PIXEL
                # A basis cannot hold a scale along other axes than the object's own.
                copy.parent, copy.color = made[1], inputs.colour
                copy.matrix_parent_inverse = Matrix.Translation((x, 0, -y)) @ to_cell
                for name, values in zip(patch.surface.inputs, inputs.values, strict=False):
                    copy[name] = values
            width, height = (cell * (columns, rows)).tolist()
            centre = np.array([width, height, 0]) * _PIXEL / 2
            view = CameraView(centre, _PIXEL, (width, height), None, (-1, 1), _FRONT_VIEW)
            self._studio.show(made[1:], style, keeps_data=False)
            sheet = self._studio.shoot(view, frame)
        cells = sheet.reshape(rows, cell[1], columns, cell[0], 4).swapaxes(1, 2)
        edge = _GAP - 1 if size else _GAP + 1
        cells = cells.reshape(-1, *cells.shape[2:])[: len(copies), edge:-edge, edge:-edge]
        return self._studio.fitter(style).fit(cells)

    def _material(self, info: MaterialInfo) -> Any:
        """Returns it with attributes in place of Particle Info, as a copy is no particle."""
        if not info.particle_inputs:
            return info.material
        if info not in self._materials:
            assert info.material
            self._materials[info] = self._studio.own(info.material.copy())
            tree = self._materials[info].node_tree
            for link in [link for link in tree.links if link.from_node.type == "PARTICLE_INFO"]:
                node = tree.nodes.new("ShaderNodeAttribute")
                node.attribute_type = "OBJECT"
                node.attribute_name = PARTICLE + link.from_socket.identifier
                tree.links.new(node.outputs[2], link.to_socket)
        return self._materials[info]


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
