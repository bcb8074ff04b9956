"""Sets of settings: ours for the usual jobs, and those that the author saves."""

from typing import Any

import bpy
from bl_operators.presets import AddPresetBase
from bl_ui.utils import PresetPanel
from bpy.types import Context

from ...messages import UserError
from ..common.operator import Operator
from ..common.properties import EnumProperty, browsed_path, preset_names, read_values, write_values
from ..common.registry import Registry
from ..settings import scene_settings
from ..settings.scene import SceneSettings

FOLDER = "xyangle"

_PASTED = {"format": "CNS", "self_contained": False}
_WHOLE = {"rotation_only": False, "keyframes": False}
STOCK: dict[str, dict[str, Any]] = {
    "EFFECT": {**_WHOLE, "format": "CNS", "self_contained": True},
    "PASTE": {**_WHOLE, **_PASTED},
    "ROTATION": {**_PASTED, "rotation_only": True, "keyframes": True},
    "ZSS": {**_WHOLE, "format": "ZSS", "engine": "IKEMEN", "self_contained": True},
    "TABLE": {"format": "CSV"},
}


class XYANGLE_OT_use_preset(Operator):
    bl_idname = "xyangle.use_preset"
    bl_label = "Use Preset"
    bl_description = "Change the export settings for a common job"
    bl_options = {"UNDO"}

    preset: str = EnumProperty(
        items=[
            ("EFFECT", "Effect in a Helper", "A whole effect that one Helper starts", 0),
            ("PASTE", "Effect to Paste", "A whole effect as controllers for a state of yours", 1),
            ("ROTATION", "Rotation Keyframes", "Only the three angles, tick by tick", 2),
            ("ZSS", "Effect in ZSS", "A whole effect in Ikemen GO's own language", 3),
            ("TABLE", "Table of Angles", "XYZ and YXY on each tick, as CSV", 4),
        ]
    )

    def run(self, context: Context) -> None:
        write_values(scene_settings(context.scene), STOCK[self.preset])


class XYANGLE_OT_load_preset(Operator):
    """Blender's own operator for this cannot be undone."""

    bl_idname = "xyangle.load_preset"
    bl_label = "Use Preset"
    bl_description = "Use the settings that you saved under this name"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: str = browsed_path()

    def run(self, context: Context) -> None:
        settings = scene_settings(context.scene)
        before = read_values(settings)
        try:
            bpy.utils.execfile(self.filepath)
        except Exception as error:  # A preset is a script, so it can fail in any way.
            write_values(settings, before)
            raise UserError(
                'The preset "{path}" is damaged: {cause}. Remove it and save it again.',
                path=self.filepath,
                cause=error,
            ) from error


class XYANGLE_OT_save_preset(AddPresetBase, bpy.types.Operator):
    bl_idname = "xyangle.save_preset"
    bl_label = "Save Preset"
    bl_description = "Save the export settings under this name, or remove this preset"

    preset_menu = "XYANGLE_PT_presets"
    preset_subdir = FOLDER
    # No `preset_defines`: Blender 4.3 loses their names on Python 3.13.
    preset_values = [f"bpy.context.scene.xyangle.{name}" for name in preset_names(SceneSettings)]


class XYANGLE_PT_presets(PresetPanel, bpy.types.Panel):
    bl_label = "Presets"

    preset_subdir = FOLDER
    preset_operator = XYANGLE_OT_load_preset.bl_idname
    preset_add_operator = XYANGLE_OT_save_preset.bl_idname

    def draw(self, context: Context) -> None:
        self.layout.emboss = "PULLDOWN_MENU"
        self.layout.column(align=True).operator_enum(XYANGLE_OT_use_preset.bl_idname, "preset")
        self.layout.separator()
        # Without the folder, Blender's list would say that a path is missing.
        bpy.utils.user_resource("SCRIPTS", path=f"presets/{FOLDER}", create=True)
        super().draw(context)


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_use_preset,
        XYANGLE_OT_load_preset,
        XYANGLE_OT_save_preset,
        XYANGLE_PT_presets,
    )
