"""The pose of one object or bone as it stands, without touching the timeline."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....geometry.decompose import length
from ....geometry.frames import rotation_to_blender
from ...common.animation import Watches
from ...scene import guides
from ...settings.scene import PIXELS_PER_UNIT
from ..mode import Mode
from .materials.reader import MaterialReader
from .placing import place
from .recording import deformed, motion_of
from .shapes import Shapes
from .source import ObjectOrBone, can_deform, object_of
from .transforms import Transforms


@dataclass(frozen=True)
class PresentPose:
    rotation: Floats
    """In the screen frame, as it would be exported."""
    scale: Floats
    world_rotation: Floats
    """Of the object or bone in the game, with Blender's axes, whatever its scale."""

    def world_rotation_for(self, rotation: Floats) -> Floats:
        """The `world_rotation` at which the sprite would have this `rotation`."""
        return rotation_to_blender(rotation @ self.rotation.T) @ self.world_rotation


def current_pose(obj: ObjectOrBone) -> PresentPose:
    """Writes nothing, so a panel may call it while drawing."""
    scene: Any = bpy.context.scene
    shape = Shapes(
        MaterialReader(Watches(1), Mode.ANGLES, scene.render.engine, True), PIXELS_PER_UNIT
    ).of_whole(obj)
    if can_deform(obj) and not shape.layout.is_marker:
        layer: Any = bpy.context.view_layer
        if layer.depsgraph is not None and object_of(obj).mode != "EDIT":
            shape = deformed(shape, object_of(obj).evaluated_get(layer.depsgraph))
    ((patch, _),) = shape.layout.patches.values()
    transforms = Transforms([obj], guides.placement(scene))
    motion = motion_of(obj, transforms, np.array([scene.frame_current_final]))
    placement = place(patch, shape.points[None], motion)
    sizes = np.maximum(length(placement.local[1:, :, 0].T), 1e-12)
    return PresentPose(
        rotation=placement.axes[..., 0].T,
        scale=placement.sides[:, 0] / sizes,
        world_rotation=motion.rotation()[..., 0].T,
    )
