"""Angles stored as custom properties, which drive an object's or a bone's quaternion.

The drivers are simple expressions, which Blender evaluates by itself: the file animates without
the add-on and without auto-run scripts. The property names are in users' files.
"""

import math
from typing import Any

import numpy as np

from ...geometry import quaternions
from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ..common.fcurves import full_path
from ..export.read.source import ObjectOrBone, object_of
from .turning import ROTATION_PATHS, SpriteAlignment

_DRIVEN = "rotation_quaternion"
_FORMER_MODE = "xyangle_rotation_mode"


def stored_names(system: Angles) -> list[str]:
    return [f"xyangle_{name}" for name in system.names]


def stored_paths(system: Angles) -> list[str]:
    return [f'["{name}"]' for name in stored_names(system)]


def stored_angles(owner: ObjectOrBone, system: Angles) -> Floats:
    return np.array([owner[name] for name in stored_names(system)], float)


def store_angles(owner: ObjectOrBone, system: Angles, angles: Floats) -> None:
    for name, angle in zip(stored_names(system), angles.tolist(), strict=True):
        owner[name] = angle
    object_of(owner).update_tag()


def rotation_drivers(owner: ObjectOrBone) -> list[Any]:
    animation = object_of(owner).animation_data
    paths = {full_path(owner, path) for path in ROTATION_PATHS}
    return [curve for curve in animation.drivers if curve.data_path in paths] if animation else []


def driving_system(owner: ObjectOrBone) -> Angles | None:
    """Returns the system of angles whose drivers turn this object or bone, if any."""
    for system in Angles:
        if all(owner.get(name) is not None for name in stored_names(system)):
            first = full_path(owner, stored_paths(system)[0])
            variables = (v for curve in rotation_drivers(owner) for v in curve.driver.variables)
            if any(variable.targets[0].data_path == first for variable in variables):
                return system
    return None


def add_drivers(
    owner: ObjectOrBone, system: Angles, alignment: SpriteAlignment, angles: Floats
) -> None:
    store_angles(owner, system, angles)
    for name in stored_names(system):
        owner.id_properties_ui(name).update(step=100, precision=1, default=0.0)
        owner.property_overridable_library_set(f'["{name}"]', True)
    owner[_FORMER_MODE] = owner.rotation_mode
    owner.rotation_mode = "QUATERNION"
    for index, expression in enumerate(_expressions(system, alignment)):
        curve: Any = owner.driver_add(_DRIVEN, index)
        curve.keyframe_points.clear()
        for letter, path in zip("abc", stored_paths(system), strict=True):
            variable = curve.driver.variables.new()
            variable.name = letter
            variable.targets[0].id = object_of(owner)
            variable.targets[0].data_path = full_path(owner, path)
        curve.driver.expression = expression


def remove_drivers(owner: ObjectOrBone, system: Angles) -> None:
    owner.driver_remove(_DRIVEN)
    for name in stored_names(system):
        del owner[name]
    owner.rotation_mode = owner.pop(_FORMER_MODE, "QUATERNION")


def _expressions(system: Angles, alignment: SpriteAlignment) -> list[str]:
    """Writes each part of the quaternion as a mix of the four phasor parts of geometry.euler.

    Written as two shifted cosines it fits in a driver's 256 characters.
    """
    before, after = quaternions.from_matrix(np.array([alignment.before, alignment.after]))
    mixes = quaternions.product(quaternions.product(before, system.phasor_basis.T), after)
    sign, offset = system.middle_map
    tilt = f"radians({sign}*(b{-offset:+}))/2"

    def wave(of_cos: float, of_sin: float, degrees: str) -> str:
        size, shift = math.hypot(of_cos, of_sin), math.atan2(of_sin, of_cos)
        return f"{size:.9f}*cos(radians({degrees})/2{-shift:+.9f})"

    return [
        f"cos({tilt})*{wave(p, q, 'a+c')}+sin({tilt})*{wave(r, s, 'a-c')}" for p, q, r, s in mixes
    ]
