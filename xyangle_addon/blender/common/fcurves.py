"""Reading and writing whole F-curves, of an object or a pose bone."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.keys import linear_keys, step_keys
from .compat import curves_in

_CONSTANT, _LINEAR = 0, 1


def full_path(owner: Any, path: str) -> str:
    """Returns the data path that an F-curve has for this property or `["custom"]` property."""
    prefix = "" if owner == owner.id_data else owner.path_from_id()
    return f"{prefix}.{path}" if prefix and not path.startswith("[") else prefix + path


def curves_of(owner: Any, *paths: str) -> list[bpy.types.FCurve]:
    wanted = {full_path(owner, path) for path in paths}
    return [c for c in curves_in(owner.id_data.animation_data) if c.data_path in wanted]


def key_track(
    owner: Any, path: str, index: int, frames: Floats, values: Floats, tolerance: float | None
) -> None:
    """Keys a property that has no keys yet, at evenly spaced frames, with as few as will do.

    Without a tolerance the value jumps from key to key.
    """
    keys = step_keys(values) if tolerance is None else linear_keys(values, tolerance)
    owner.keyframe_insert(path, index=index, frame=float(frames[0]))
    curve = next(c for c in curves_of(owner, path) if c.array_index == max(index, 0))
    points = curve.keyframe_points
    points.add(len(keys) - 1)
    points.foreach_set("co", np.column_stack([frames[keys], values[keys]]).ravel().tolist())
    points.foreach_set("interpolation", [_CONSTANT if tolerance is None else _LINEAR] * len(keys))
    curve.update()


def work_on_copy(owner: bpy.types.Object) -> str:
    """Gives the object a copy of its action. Returns the name of the original, which is kept."""
    animation: Any = owner.animation_data
    original = animation.action
    slot = getattr(animation, "action_slot", None)
    original.use_fake_user = True
    animation.action = original.copy()
    if slot:
        animation.action_slot = animation.action.slots[slot.identifier]
    return str(original.name)
