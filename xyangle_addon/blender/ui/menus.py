"""Our menus, our entries in Blender's, and the files that can be dropped on the viewport."""

from typing import Any

import bpy
from bpy.types import Context, FileHandler, Menu

from ...install.installer import installed_effects
from ...install.restore import backups_of
from ...messages import UserError
from ..common.layout import Panel
from ..common.registry import Registry
from ..common.translation import translated
from ..scene import guides
from ..settings.effect_list import effect_list
from ..settings.paths import character_path


class XYANGLE_MT_add(Menu):
    bl_label = "XYangle Sprite"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator(
            "xyangle.browse_actions", text="From Character", icon="OUTLINER_OB_ARMATURE"
        )
        layout.operator("xyangle.add_images", text="From Images", icon="IMAGE_DATA")
        layout.operator_menu_enum(
            "xyangle.add_example", "name", text="From an Example", icon="SOLO_OFF"
        )


class XYANGLE_MT_remove(Menu):
    bl_label = "Remove from Character"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        try:
            names = installed_effects(character_path(context.scene))
        except UserError as error:
            layout.label(text=translated(error.message), translate=False, icon="ERROR")
            return
        for name in names:
            layout.operator("xyangle.remove_from_character", text=name, translate=False).name = name
        if not names:
            layout.label(text="The character has no effect from XYangle.")


class XYANGLE_MT_restore(Menu):
    bl_label = "Restore Backup"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        try:
            backups = backups_of(character_path(context.scene))
        except UserError as error:
            layout.label(text=translated(error.message), translate=False, icon="ERROR")
            return
        for backup in backups:
            text = translated(backup.label)
            layout.operator("xyangle.restore_backup", text=text, translate=False).name = backup.name
        if not backups:
            layout.label(text="The character has no backups.")


class XYANGLE_MT_more(Menu):
    bl_label = "More"
    bl_description = "Other ways to export, and removing an effect"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("xyangle.copy", icon="COPYDOWN")
        layout.operator("xyangle.export_file", icon="EXPORT")
        if effect_list(context.scene).stored:
            layout.operator("xyangle.export_all", text="Export All to Files").to = "FILES"
        layout.operator("xyangle.export_text", icon="TEXT")
        layout.operator("xyangle.export_folder", icon="FILE_FOLDER")
        layout.separator()
        layout.menu("XYANGLE_MT_remove", icon="TRASH")
        layout.menu("XYANGLE_MT_restore", icon="RECOVER_LAST")


class DropHandler(FileHandler):
    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        """Takes drops only in scenes that use XYangle. Elsewhere a file does what it always did."""
        if context.area is None or context.area.type != "VIEW_3D":
            return False
        regions = (region for region in context.area.regions if region.type == "UI")
        tab_is_open = any(region.active_panel_category == Panel.bl_category for region in regions)
        return tab_is_open or guides.find(context.scene, guides.CAMERA) is not None


class XYANGLE_FH_images(DropHandler):
    bl_label = "Add XYangle Sprites"
    bl_import_operator = "xyangle.add_images"
    bl_file_extensions = ".png;.bmp;.tga;.jpg;.jpeg;.webp;.tif;.tiff"


class XYANGLE_FH_character(DropHandler):
    bl_label = "Choose Character"
    bl_import_operator = "xyangle.choose_character"
    bl_file_extensions = ".def"


class XYANGLE_FH_effect(FileHandler):
    bl_label = "MUGEN Effect"
    bl_export_operator = "xyangle.export_collection"
    bl_file_extensions = ".cns;.zss;.csv"

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return False


def _export_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator("xyangle.export_file", text="MUGEN Effect (.cns/.zss/.csv)")


def _add_entry(menu: Any, _context: Any) -> None:
    menu.layout.menu("XYANGLE_MT_add", icon="IMAGE_PLANE")


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_MT_add,
        XYANGLE_MT_remove,
        XYANGLE_MT_restore,
        XYANGLE_MT_more,
        XYANGLE_FH_images,
        XYANGLE_FH_character,
        XYANGLE_FH_effect,
    )
    registry.append_to(bpy.types.TOPBAR_MT_file_export, _export_entry)
    registry.append_to(bpy.types.VIEW3D_MT_add, _add_entry)
