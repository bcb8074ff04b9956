"""The three rings of the active object or bone, drawn round it at a fixed size like a gizmo."""

from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...geometry.frames import BLENDER_TO_SCREEN
from ...geometry.rings import Ring, is_near_lock, rings
from ...messages import Message, UserError
from ..common import canvas
from ..common.operator import redraw_on_change
from ..common.properties import BoolProperty, EnumProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..export.read.source import object_of
from ..scene.guides import game_matrix
from . import angles
from .turning import active_object_or_bone, world_matrix

_RADIUS = 110
_LINE_HEIGHT = 17

SYSTEMS = [
    ("XYZ", "XYZ", "xangle, yangle and angle, as an Explod takes them", 0),
    ("YXY", "YXY", "y1, x2 and y3: a turn about the screen's vertical, a tilt and a twist", 1),
]


def _draw() -> None:
    context: Any = bpy.context
    owner, system = active_object_or_bone(context), Angles[ring_settings(context).system]
    if owner is None or not context.space_data.overlay.show_overlays:
        return
    try:
        reading = angles.read(owner, quick=object_of(owner).mode != "EDIT")
    except UserError:
        return  # The Angles panel says why.
    view = context.region_data
    found = location_3d_to_region_2d(context.region, view, world_matrix(owner).translation)
    if found is None:
        return
    values = reading.final(system)
    centre, radius = np.array(found), _RADIUS * canvas.ui_scale()
    in_game = game_matrix(context.scene).to_quaternion().inverted() @ view.view_rotation
    to_view = radius * BLENDER_TO_SCREEN @ np.array(in_game.to_matrix())
    locked = is_near_lock(values, system)

    labels = []
    for index, ring in enumerate(rings(values, system)):
        colour = canvas.ANGLE_COLOURS[index]
        _draw_ring(ring, centre, to_view, colour)
        if locked and index != 1:
            canvas.lines(
                centre + np.outer([-1.15, 1.15], ring.axis @ to_view[:, :2]), canvas.ALERT, 3
            )
        # Outside the rings, where the object does not lie behind the text.
        end = ring.sweep[-1] @ to_view[:, :2]
        x, y = end * radius / max(1, np.hypot(*end))
        labels.append((y, x, f"{system.names[index]} {values[index]:z.1f}\N{DEGREE SIGN}", colour))

    below, line = -np.inf, _LINE_HEIGHT * canvas.ui_scale()
    for y, x, words, colour in sorted(labels):
        below = max(y + line * (y / radius / 2 - 0.25), below + line)
        canvas.text(
            centre[0] + x + np.copysign(line / 2, x), centre[1] + below, words, colour, x < 0
        )
    if locked:
        first, _, third = system.names
        warning = Message(
            "Near gimbal lock: {first} and {third} turn alike", first=first, third=third
        )
        canvas.text(centre[0], centre[1] - 1.35 * radius, translated(warning), canvas.ALERT, 0.5)


def _draw_ring(ring: Ring, centre: Floats, to_view: Floats, colour: canvas.Rgba) -> None:
    circle, sweep = ring.circle @ to_view, centre + ring.sweep @ to_view[:, :2]
    wedge = np.empty((len(sweep) - 1, 3, 2))
    wedge[:, 0], wedge[:, 1], wedge[:, 2] = centre, sweep[:-1], sweep[1:]
    canvas.fill(wedge, (*colour[:3], 0.1))
    # The far half is dim, and the sweep is a thick line with a spoke at its end.
    colours = np.full((len(circle), 4), colour, np.float32)
    colours[circle[:, 2] < -1, 3] = 0.35
    canvas.lines(centre + circle[:, :2], colours, 2)
    canvas.lines(np.vstack([sweep, centre]), colour, 3)


overlay = canvas.Overlay(_draw)


class RingSettings(bpy.types.PropertyGroup):
    """The rings' settings, which are not saved. The engine view's curves show the same system."""

    show_rings: bool = BoolProperty(
        name="Angle Rings",
        description="Show a ring for each angle round the active object, and warn of gimbal lock",
        get=lambda _settings: overlay.shown,
        set=lambda _settings, shown: overlay.show(shown),
        update=redraw_on_change,
    )
    system: str = EnumProperty(name="Angles", items=SYSTEMS, update=redraw_on_change)


def ring_settings(context: Any) -> RingSettings:
    settings: RingSettings = context.window_manager.xyangle_rings
    return settings


def register(registry: Registry) -> None:
    registry.add_settings(RingSettings, "xyangle_rings", bpy.types.WindowManager)
    registry.close_with_file(lambda: overlay.show(False))
