"""Turning an object or a bone so that its sprite has a given rotation on screen."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...geometry.arrays import Floats
from ...geometry.frames import BLENDER_TO_SCREEN
from ..export.read.present_pose import current_pose
from ..export.read.source import ObjectOrBone, object_of
from ..export.read.transforms import Transforms
from ..scene.guides import game_matrix

ROTATION_PATHS = ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")


@dataclass(frozen=True, eq=False)
class SpriteAlignment:
    """The object's or bone's own rotation is `before` @ its sprite's on screen @ `after`.

    `before` holds its parents as they stand now, and `after` the way that the sprite lies in it.
    """

    before: Floats
    after: Floats

    def to_local(self, on_screen: Floats) -> Floats:
        return self.before @ on_screen @ self.after

    def to_screen(self, local: Floats) -> Floats:
        return self.before.T @ local @ self.after.T


def active_object_or_bone(context: bpy.types.Context) -> ObjectOrBone | None:
    active = context.view_layer.objects.active
    return context.active_pose_bone if active and active.mode == "POSE" else active


def is_editable(owner: ObjectOrBone) -> bool:
    return not owner.is_property_readonly("rotation_quaternion")


def world_matrix(owner: ObjectOrBone) -> Matrix:
    if isinstance(owner, bpy.types.PoseBone):
        return object_of(owner).matrix_world @ owner.matrix
    return owner.matrix_world


def matrix_in_game(owner: ObjectOrBone) -> Matrix:
    return game_matrix(bpy.context.scene).inverted_safe() @ world_matrix(owner)


def alignment_of(owner: ObjectOrBone) -> SpriteAlignment:
    # An earlier edit may not have reached the world matrix yet.
    bpy.context.view_layer.update()
    pose = current_pose(owner)
    # Under a mirrored parent, some of its axes point against those of its world rotation.
    own = np.array(owner.scale) * np.array(getattr(owner, "delta_scale", 1))
    signs = Transforms([owner]).signs(owner)[:, 0] * np.where(own < 0, -1.0, 1.0)
    signs *= signs.prod()
    local = local_rotation(owner.rotation_mode, rotation_values(owner))
    return SpriteAlignment(
        before=(local * signs) @ pose.world_rotation.T @ BLENDER_TO_SCREEN.T,
        after=BLENDER_TO_SCREEN @ pose.world_rotation_for(np.eye(3)) * signs,
    )


def rotation_path(mode: str) -> str:
    return ROTATION_PATHS[{"QUATERNION": 1, "AXIS_ANGLE": 2}.get(mode, 0)]


def rotation_values(owner: ObjectOrBone) -> list[float]:
    return list(getattr(owner, rotation_path(owner.rotation_mode)))


def local_rotation(mode: str, values: Any) -> Floats:
    """Returns the matrix that a rotation mode's values stand for."""
    if mode == "QUATERNION":
        return np.array(Quaternion(values).normalized().to_matrix())
    if mode == "AXIS_ANGLE":
        return np.array(Quaternion(values[1:], values[0]).to_matrix())
    return np.array(Euler(values, mode).to_matrix())


def values_for(mode: str, local: Floats, near: list[float]) -> list[float]:
    """Returns a rotation mode's values for a matrix: of all that give it, the nearest to `near`."""
    matrix = Matrix(local.tolist())
    if mode not in ("QUATERNION", "AXIS_ANGLE"):
        return list(matrix.to_euler(mode, Euler(near, mode))[:])  # type: ignore[arg-type]
    turn = matrix.to_quaternion()
    if turn.dot(Quaternion(near) if mode == "QUATERNION" else Quaternion(near[1:], near[0])) < 0:
        turn.negate()
    return list(turn[:]) if mode == "QUATERNION" else [turn.angle, *turn.axis[:]]


def set_local_rotation(owner: ObjectOrBone, local: Floats) -> None:
    mode = owner.rotation_mode
    setattr(owner, rotation_path(mode), values_for(mode, local, rotation_values(owner)))
