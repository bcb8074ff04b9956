"""Moving an object's or a bone's animation between Blender's rotation channels, XYZ and YXY."""

import math
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.euler import Angles, to_matrix
from ...geometry.nearest import nearest_angles
from ...geometry.tracks import track_angles
from ...messages import Message, UserError
from ...mugen.engine import TICKS_PER_SECOND
from ..common.compat import curves_in
from ..common.fcurves import curves_of, full_path, key_track, work_on_copy
from ..export.read.source import ObjectOrBone, object_of
from . import drivers, turning

_TOLERANCE = 0.02
"""How many degrees the new keys may be off in each channel."""
_DECIMALS = 3
"""Angles are rounded, or a field would show the noise of single precision, such as 0.000002."""


def keys_to_convert(owner: ObjectOrBone, target: Angles | None) -> list[bpy.types.FCurve]:
    """Returns the curves that turn it now, and would stop doing so under the `target` angles."""
    system = drivers.driving_system(owner)
    curves = [] if system is target else curves_of(owner, *_paths(owner, system))
    return [curve for curve in curves if curve.keyframe_points or curve.modifiers]


def change_system(
    owner: ObjectOrBone, target: Angles | None, angles: Floats | None
) -> Message | None:
    """Turns it by `target` from now on, starting at `angles`. None is Blender's own rotation.

    Keys are converted in a copy of the action, and the message says so.
    """
    system = drivers.driving_system(owner)
    _refuse_what_cannot_move(owner, system)
    alignment = turning.alignment_of(owner)
    local = turning.local_rotation(owner.rotation_mode, turning.rotation_values(owner))
    curves = keys_to_convert(owner, target)
    if system:
        # Its angles are from the parent as that stood when the drivers were made.
        posed = to_matrix(drivers.stored_angles(owner, system), system)
        alignment = turning.SpriteAlignment(local @ alignment.after.T @ posed.T, alignment.after)
    if curves:
        frames = _frames(curves)
        motion = _motion(owner, system, alignment, curves, frames)

    paths = _paths(owner, system)
    if target:
        paths += drivers.stored_paths(target)
    if system:
        paths += turning.ROTATION_PATHS
    original = work_on_copy(object_of(owner)) if curves_of(owner, *paths) else None
    for curve in curves_of(owner, *paths):
        curves_in(object_of(owner).animation_data).remove(curve)
    if system:
        drivers.remove_drivers(owner, system)
    turning.set_local_rotation(owner, local)
    if target and angles is not None:
        drivers.add_drivers(owner, target, alignment, angles)
    if curves and target:
        _key_angles(owner, target, frames, motion)
    elif curves:
        _key_rotation(owner, frames, alignment.to_local(motion))
    if original is None:
        return None
    return Message(
        'Converted the rotation keys. The action "{name}" keeps the old ones.', name=original
    )


def _paths(owner: ObjectOrBone, system: Angles | None) -> list[str]:
    return drivers.stored_paths(system) if system else [turning.rotation_path(owner.rotation_mode)]


def _refuse_what_cannot_move(owner: ObjectOrBone, system: Angles | None) -> None:
    if system is None and drivers.rotation_drivers(owner):
        raise UserError(
            'The rotation of "{name}" has drivers of its own. Remove them first.', name=owner.name
        )
    animation = object_of(owner).animation_data
    paths = {full_path(owner, path) for path in _paths(owner, system)}
    strips: list[Any] = (
        [s for track in animation.nla_tracks if not track.mute for s in track.strips]
        if animation
        else []
    )
    for strip in strips:
        strips += strip.strips
        if any(curve.data_path in paths for curve in curves_in(strip)):
            raise UserError(
                'The NLA strip "{strip}" turns "{name}". Bake it to an action first.',
                strip=strip.name,
                name=owner.name,
            )


def _frames(curves: list[bpy.types.FCurve]) -> Floats:
    """Returns frames that cover the curves' motion, at least one for each tick."""
    scene = bpy.context.scene
    ends = [frame for curve in curves for frame in curve.range()[:]]
    if any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves):
        ends += [scene.frame_start, scene.frame_end + 1]
    parts = math.ceil(TICKS_PER_SECOND / scene.render.fps)
    return np.arange(math.floor(min(ends)) * parts, math.ceil(max(ends)) * parts + 1) / parts


def _motion(
    owner: ObjectOrBone,
    system: Angles | None,
    alignment: turning.SpriteAlignment,
    curves: list[bpy.types.FCurve],
    frames: Floats,
) -> Floats:
    """Reads screen rotations from the curves, as stepping the timeline would lose unkeyed poses."""
    now = drivers.stored_angles(owner, system) if system else turning.rotation_values(owner)
    values = np.tile(now, (len(frames), 1))
    paths = [full_path(owner, path) for path in _paths(owner, system)]
    for curve in curves:
        if not curve.mute:
            column = paths.index(curve.data_path) + curve.array_index
            values[:, column] = [curve.evaluate(frame) for frame in frames.tolist()]
    if system:
        return to_matrix(values, system)
    return alignment.to_screen(
        np.array([turning.local_rotation(owner.rotation_mode, row) for row in values])
    )


def _key_angles(owner: ObjectOrBone, system: Angles, frames: Floats, motion: Floats) -> None:
    """Keys the motion, and keeps the present pose as the angles nearest to the keys round it."""
    track = track_angles(motion, system).round(_DECIMALS)
    nearest = np.abs(frames - bpy.context.scene.frame_current_final).argmin()
    now = nearest_angles(
        to_matrix(drivers.stored_angles(owner, system), system), track[nearest], system
    )
    for path, values in zip(drivers.stored_paths(system), track.T, strict=True):
        key_track(owner, path, -1, frames, values, _TOLERANCE)
    drivers.store_angles(owner, system, now.round(_DECIMALS))


def _key_rotation(owner: ObjectOrBone, frames: Floats, motion: Floats) -> None:
    if owner.rotation_mode == "AXIS_ANGLE":
        owner.rotation_mode = "QUATERNION"  # An axis jumps about whenever its angle passes 0.
    track = [turning.rotation_values(owner)]
    for local in motion:
        track.append(turning.values_for(owner.rotation_mode, local, track[-1]))
    path = turning.rotation_path(owner.rotation_mode)
    for index, values in enumerate(np.array(track[1:]).T):
        key_track(owner, path, index, frames, values, math.radians(_TOLERANCE) / 2)
