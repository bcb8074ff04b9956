"""What a .blend stores for XYangle. Names and enum numbers are in users' files: keep them."""

from typing import Any, cast

import bpy
from bpy.props import PointerProperty

from .scene import SceneSettings
from .sprite import SpriteSettings

GUIDE = "xyangle_guide"
"""An object with this custom property is there to look at, and is never exported."""

SpriteOwner = bpy.types.Object | bpy.types.Material | bpy.types.PoseBone

_OWNERS: dict[Any, type[bpy.types.PropertyGroup]] = {
    bpy.types.Scene: SceneSettings,
    bpy.types.Object: SpriteSettings,
    bpy.types.Material: SpriteSettings,
    bpy.types.PoseBone: SpriteSettings,
}


def scene_settings(scene: bpy.types.Scene | None) -> SceneSettings:
    return cast(SceneSettings, cast(Any, scene).xyangle)


def sprite_settings(owner: SpriteOwner) -> SpriteSettings:
    return cast(SpriteSettings, cast(Any, owner).xyangle)


def register() -> None:
    bpy.utils.register_class(SceneSettings)
    bpy.utils.register_class(SpriteSettings)
    for owner, settings in _OWNERS.items():
        owner.xyangle = PointerProperty(type=settings)


def unregister() -> None:
    for owner in _OWNERS:
        del owner.xyangle
    bpy.utils.unregister_class(SpriteSettings)
    bpy.utils.unregister_class(SceneSettings)
