"""What belongs to this computer and not to a .blend."""

from pathlib import Path
from typing import cast

import bpy
from bpy.types import Context

from ...messages import Message
from ..common.operator import Operator
from ..common.properties import StringProperty
from ..common.registry import Registry
from ..export.render.cache import clear_cache

_PACKAGE = __name__.rsplit(".", 3)[0]
ADDON = _PACKAGE.rpartition(".")[0] or _PACKAGE
"""Installed as an extension, our package lies inside the one that Blender knows."""


class XYANGLE_OT_clear_cache(Operator):
    bl_idname = "xyangle.clear_cache"
    bl_label = "Clear Cache"
    bl_description = "Delete the pictures that were kept from earlier exports"
    bl_options = set()

    def run(self, context: Context) -> None:
        clear_cache()
        self.tell(Message("The next export renders every picture afresh."))


class Preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    engine_path: str = StringProperty(
        name="Game Program",
        description="The mugen.exe or Ikemen_GO.exe that Try It starts",
        subtype="FILE_PATH",
    )
    offered_sff2: str = StringProperty(options={"HIDDEN"})

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "engine_path")
        self.layout.operator(XYANGLE_OT_clear_cache.bl_idname)
        self.layout.label(text="XYangle is a tab in the 3D Viewport's sidebar (press N).")


def preferences(context: Context) -> Preferences:
    return cast(Preferences, context.preferences.addons[ADDON].preferences)


def is_first_offer(context: Context, definition: Path) -> bool:
    """Says whether converting this character has yet to be offered, and notes that it now is."""
    stored, path = preferences(context), str(definition.resolve())
    if is_first := path not in stored.offered_sff2.splitlines():
        stored.offered_sff2 += f"{path}\n"
        context.preferences.is_dirty = True
    return is_first


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_clear_cache, Preferences)
