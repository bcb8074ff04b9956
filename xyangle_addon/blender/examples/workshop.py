"""What the examples are built with. Lengths are local pixels, and angles are degrees."""

from collections.abc import Sequence
from typing import Any, cast

import bmesh
import bpy
import numpy as np

from ...effect.model import Blend
from ...geometry.arrays import Floats, Integers, Pixels
from ...mugen.engine import Screen
from ..common.fcurves import curves_of
from ..scene.guides import game_matrix
from ..scene.planes import new_plane
from ..settings import scene_settings

DETAIL = 3
"""Art pixels for each local pixel, so that the art stays sharp in a large window."""

Triple = Sequence[float]


class Workshop:
    """A new collection, whose root scales it from a localcoord of 320 to the scene's."""

    def __init__(self, scene: bpy.types.Scene, name: str, frames: int) -> None:
        settings = scene_settings(scene)
        self.pixels_per_unit: float = settings.pixels_per_unit
        self.scene, self._frames = scene, frames
        self.collection = bpy.data.collections.new(name)
        scene.collection.children.link(self.collection)
        self.root = self.link(bpy.data.objects.new(name, None))
        self.root.scale = [settings.localcoord / Screen().local_width] * 3
        self.root.matrix_basis = game_matrix(scene) @ self.root.matrix_basis

    def link(self, obj: bpy.types.Object) -> bpy.types.Object:
        self.collection.objects.link(obj)
        obj.empty_display_size = 8 / self.pixels_per_unit
        return obj

    def place(
        self,
        obj: bpy.types.Object,
        parent: bpy.types.Object | None = None,
        at: Triple = (0, 0, 0),
        turned: Triple = (0, 0, 0),
    ) -> bpy.types.Object:
        obj.parent = parent or self.root
        obj.location = np.divide(at, self.pixels_per_unit).tolist()
        obj.rotation_euler = np.radians(turned).tolist()
        return obj

    def pivot(self, name: str) -> bpy.types.Object:
        return self.link(bpy.data.objects.new(name, None))

    def sprites(
        self, name: str, art: Pixels, count: int, blend: Blend = Blend.NORMAL, cull: bool = False
    ) -> list[bpy.types.Object]:
        """Planes that share one mesh, and so one anim."""
        scale = self.pixels_per_unit * DETAIL
        first = new_plane(name, art, self.collection, scale, blend=blend, cull=cull)
        return [first, *(self.link(cast(bpy.types.Object, first.copy())) for _ in range(count - 1))]

    def mesh(self, name: str, points: Floats, faces: Integers, uvs: Floats | None = None) -> Any:
        """`uvs` has a row for each point."""
        mesh: Any = bpy.data.meshes.new(name)
        mesh.from_pydata((points / self.pixels_per_unit).tolist(), [], faces.tolist())
        if uvs is not None:
            mesh.uv_layers.new().uv.foreach_set("vector", uvs[faces].ravel().tolist())
        return self.link(bpy.data.objects.new(name, mesh))

    def lathed(self, name: str, profile: Floats, sides: int) -> Any:
        """A closed solid round Z, from the radius and height of each ring, bottom first."""
        angles = np.arange(sides) * 2 * np.pi / sides
        around = np.column_stack([np.cos(angles), np.sin(angles), np.ones(sides)])
        grid = np.arange(len(profile) * sides).reshape(-1, sides)
        beside = np.roll(grid, -1, axis=1)
        faces = np.dstack([grid[:-1], beside[:-1], beside[1:], grid[1:]]).reshape(-1, 4)
        solid = self.mesh(name, (profile[:, None, [0, 0, 1]] * around).reshape(-1, 3), faces)
        editable: Any = bmesh.new()
        editable.from_mesh(solid.data)
        bmesh.ops.remove_doubles(editable, verts=editable.verts, dist=1e-5)
        editable.to_mesh(solid.data)
        editable.free()
        return solid

    def frame(self, passed: float) -> int:
        """When that fraction of the effect has passed. 1 is where a loop starts again."""
        return self.scene.frame_start + round(passed * self._frames)

    def animate(
        self,
        obj: bpy.types.Object,
        path: str,
        keys: dict[float, Triple],
        interpolation: str = "LINEAR",
    ) -> None:
        """Keys by the fraction of the effect that has passed."""
        unit = {"location": 1 / self.pixels_per_unit, "rotation_euler": np.pi / 180}.get(path, 1)
        for passed, value in keys.items():
            setattr(obj, path, np.multiply(value, unit).tolist())
            obj.keyframe_insert(path, frame=self.frame(passed))
        for curve in curves_of(obj, path):
            for point in cast(Any, curve).keyframe_points:
                point.interpolation, point.easing = interpolation, "EASE_OUT"

    def spin(self, obj: bpy.types.Object, by: Triple) -> None:
        start = np.degrees(obj.rotation_euler[:])
        self.animate(obj, "rotation_euler", {0: start.tolist(), 1: (start + by).tolist()})

    def fade(self, obj: bpy.types.Object, opacities: dict[float, float]) -> None:
        self.animate(obj, "color", {at: (1, 1, 1, alpha) for at, alpha in opacities.items()})
