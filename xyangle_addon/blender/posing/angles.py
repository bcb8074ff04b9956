"""The XYZ and YXY fields, which show the pose of the active object or bone, and turn it."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.arrays import Floats
from ...geometry.euler import Angles, from_matrix, solve, to_matrix
from ...geometry.frames import BLENDER_TO_SCREEN
from ...geometry.nearest import is_same_pose, nearest_angles
from ...messages import UserError
from ..common.properties import FloatProperty
from ..common.registry import Registry
from ..export.read.present_pose import current_pose
from ..export.read.source import ObjectOrBone, can_deform
from . import drivers, turning

_TO_SCREEN = Matrix(BLENDER_TO_SCREEN.tolist())


@dataclass(frozen=True, eq=False)
class DisplayedAngles:
    """The angles in the fields. With drivers they are the stored ones, relative to the parent."""

    angles: dict[Angles, Floats]
    driver: Angles | None
    on_screen: Floats
    is_on_screen: bool
    """Whether the game needs these angles: no parent or constraint turns the sprite further."""

    def final(self, system: Angles) -> Floats:
        """Returns the angles that the game needs, after parents and constraints."""
        return self.angles[system] if self.is_on_screen else from_matrix(self.on_screen, system)


_typed: dict[Angles, tuple[int, Floats]] = {}
"""The angles last typed, and their owner's address. Several triples give one rotation, and showing
the usual one instead would make all three fields jump as yangle is dragged past 90."""
_latest: dict[object, DisplayedAngles] = {}
_measured: dict[int, tuple[Matrix, Floats]] = {}
"""The inverse axes and the rotation of the last object or bone whose mesh was read."""


def read(owner: ObjectOrBone, quick: bool = False) -> DisplayedAngles:
    """Reads the angles. Pass `quick` if only time or the view has moved, not the mesh or UVs."""
    if quick and not can_deform(owner) and (known := _latest.get(_fingerprint(owner))):
        return known
    on_screen = _rotation_on_screen(owner, quick)
    driver = drivers.driving_system(owner)
    rotation = to_matrix(drivers.stored_angles(owner, driver), driver) if driver else on_screen
    quaternion = np.array(Matrix(rotation.tolist()).to_quaternion())
    angles = {}
    for system in Angles:
        pointer, typed = _typed.get(system, (0, None))
        if system is driver:
            angles[system] = drivers.stored_angles(owner, system)
        elif (
            typed is not None
            and pointer == owner.as_pointer()
            and is_same_pose(rotation, typed, system)
        ):
            angles[system] = typed
        else:
            angles[system] = solve(quaternion, system)[0].round(3) + 0.0
    reading = DisplayedAngles(
        angles, driver, on_screen, bool(abs(rotation - on_screen).max() < 1e-3)
    )
    _latest.clear()
    _latest[_fingerprint(owner)] = reading
    return reading


def _rotation_on_screen(owner: ObjectOrBone, quick: bool) -> Floats:
    """Measures the sprite's rotation. `quick` turns the last result instead, and reads no mesh."""
    axes = _TO_SCREEN @ turning.matrix_in_game(owner).to_3x3()
    if quick and not can_deform(owner) and (known := _measured.get(owner.as_pointer())):
        change = axes @ known[0]
        if change.is_orthogonal and not change.is_negative:
            return np.asarray(np.array(change) @ known[1])
    rotation = current_pose(owner).rotation
    _measured.clear()
    _measured[owner.as_pointer()] = axes.inverted_safe(), rotation
    return rotation


def turn(owner: ObjectOrBone, system: Angles, angles: Floats) -> None:
    rotation = to_matrix(angles, system)
    if driver := drivers.driving_system(owner):
        near = angles if driver is system else drivers.stored_angles(owner, driver)
        drivers.store_angles(owner, driver, nearest_angles(rotation, near, driver))
        paths = drivers.stored_paths(driver)
    else:
        turning.set_local_rotation(owner, turning.alignment_of(owner).to_local(rotation))
        paths = [turning.rotation_path(owner.rotation_mode)]
    _typed[system] = owner.as_pointer(), angles
    _latest.clear()
    if bpy.context.scene.tool_settings.use_keyframe_insert_auto:
        for path in paths:
            owner.keyframe_insert(path)
    bpy.context.view_layer.update()


def _fingerprint(owner: ObjectOrBone) -> object:
    stored = (owner.get(name) for system in Angles for name in drivers.stored_names(system))
    return owner.as_pointer(), turning.matrix_in_game(owner).freeze(), tuple(stored)


def _shown(owner: ObjectOrBone | None, system: Angles) -> Floats | None:
    """Returns a system's angles, cached since Blender asks each field several times a redraw."""
    if owner is None:
        return None
    try:
        return (_latest.get(_fingerprint(owner)) or read(owner)).angles[system]
    except UserError:
        return None  # The panel says why.


def _accessors(name: str) -> dict[str, Any]:
    system = next(system for system in Angles if name in system.names)
    index = system.names.index(name)

    def get(_fields: object) -> float:
        angles = _shown(turning.active_object_or_bone(bpy.context), system)
        return 0.0 if angles is None else float(angles[index])

    def put(_fields: object, value: float) -> None:
        owner = turning.active_object_or_bone(bpy.context)
        angles = _shown(owner, system)
        if owner and angles is not None and turning.is_editable(owner) and np.isfinite(value):
            turn(owner, system, np.where(np.arange(3) == index, value, angles))

    limits = {"min": -1e6, "max": 1e6, "step": 100, "precision": 1}
    return {"name": name, "get": get, "set": put, "options": set(), **limits}


class AngleFields(bpy.types.PropertyGroup):
    """The six fields. They store nothing, but belong to the scene so that edits can be undone."""

    xangle: float = FloatProperty(
        description="Tumbles the sprite about the screen's horizontal axis. Positive tips the top "
        "away",
        **_accessors("xangle"),
    )
    yangle: float = FloatProperty(
        description="Turns the sprite after angle and before xangle. Positive moves the right "
        "edge away",
        **_accessors("yangle"),
    )
    angle: float = FloatProperty(
        description="Spins the sprite in its own plane. Positive is anticlockwise",
        **_accessors("angle"),
    )
    y1: float = FloatProperty(
        description="Turns the sprite about the screen's vertical axis", **_accessors("y1")
    )
    x2: float = FloatProperty(
        description="Tips the sprite's own vertical axis away from the screen's", **_accessors("x2")
    )
    y3: float = FloatProperty(
        description="Twists the sprite about its own vertical axis", **_accessors("y3")
    )


def register(registry: Registry) -> None:
    registry.add_settings(AngleFields, "xyangle_angles", bpy.types.Scene)
