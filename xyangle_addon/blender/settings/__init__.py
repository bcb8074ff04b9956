"""What a .blend stores for XYangle. Names and enum numbers are in users' files: keep them."""

from typing import Any, cast, get_args

import bpy

from ..common.registry import Registry
from .effect import OtherMove
from .scene import SceneSettings
from .sprite import SpriteSettings

GUIDE = "xyangle_guide"
"""An object with this custom property is there to look at, and is never exported."""

SpriteOwner = bpy.types.Object | bpy.types.Material | bpy.types.PoseBone


def scene_settings(scene: bpy.types.Scene | None) -> SceneSettings:
    return cast(SceneSettings, cast(Any, scene).xyangle)


def sprite_settings(owner: SpriteOwner) -> SpriteSettings:
    return cast(SpriteSettings, cast(Any, owner).xyangle)


def register(registry: Registry) -> None:
    registry.add_classes(OtherMove)
    registry.add_settings(SceneSettings, "xyangle", bpy.types.Scene)
    registry.add_settings(SpriteSettings, "xyangle", *get_args(SpriteOwner))
