"""Sets of settings: ours for the usual jobs, and those that the author saves."""

import ast
from pathlib import Path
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
from ..settings.migration import VERSION, migrate, migrate_file, stored_values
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


def _read_preset(path: Path) -> dict[str, Any]:
    """Returns the values that the script sets. It is not run, as it may name retired settings."""
    values = {}
    for statement in ast.parse(path.read_bytes()).body:
        match statement:
            case ast.Assign([ast.Attribute(ast.Attribute(_, "xyangle"), name)], value):
                values[name] = ast.literal_eval(value)
            case ast.Import():
                pass
            case _:
                raise ValueError(ast.unparse(statement))
    return values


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
            values = _read_preset(Path(self.filepath))
            version = values.pop("version", 0)
            for name, value in values.items():
                if name in before:
                    setattr(settings, name, value)
                else:
                    stored_values(settings)[name] = value
            migrate(settings, version)
        except (OSError, SyntaxError, TypeError, ValueError) as error:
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

    def pre_cb(self, context: Context, _filepath: str = "") -> None:
        """Blender calls this before it writes the preset, which then has its version."""
        migrate_file()
        scene_settings(context.scene).version = VERSION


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
