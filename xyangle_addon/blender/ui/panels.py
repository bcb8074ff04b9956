"""The three numbered panels, which hold the whole job. All else is folded away."""

from bpy.types import Context

from ...messages import Message
from ...version import VERSION
from ..common.layout import ClosedPanel, Panel, labelled, pair, paragraph
from ..common.registry import Registry
from ..common.translation import translated
from ..engine_view.panel import draw_engine_view
from ..scene import guides
from ..scene.planes import OPACITY
from ..settings import GUIDE, scene_settings, sprite_settings
from ..settings.sprite import NO_ANIM
from .effects import draw_effects, draw_export_all
from .export_text import can_export_again
from .moves import draw_moves, draw_start_and_end
from .paths import file_name
from .results import draw_result, latest


class XYANGLE_PT_move(Panel):
    bl_label = "1. Move"
    bl_order = 10

    def draw(self, context: Context) -> None:
        layout, chosen = self.layout, scene_settings(context.scene).character
        is_set_up = guides.find(context.scene, guides.CAMERA) is not None
        row = layout.split(factor=0.68, align=True) if is_set_up else layout
        row.operator("xyangle.set_up_scene", icon="CHECKMARK" if is_set_up else "CAMERA_DATA")
        if is_set_up:
            row.operator("xyangle.fit")
        if not chosen:
            layout.operator("xyangle.choose_character", icon="FILEBROWSER")
            return
        column = layout.column(align=True)
        row = column.row(align=True)
        name = file_name(chosen)
        row.operator("xyangle.choose_character", text=name, translate=False, icon="FILEBROWSER")
        row.operator("xyangle.forget_character", text="", icon="X")
        draw_moves(column, context.scene)


class XYANGLE_PT_start_and_end(ClosedPanel):
    bl_label = "Start, End and Pauses"
    bl_parent_id = "XYANGLE_PT_move"

    def draw(self, context: Context) -> None:
        draw_start_and_end(self.layout, context.scene)


class XYANGLE_PT_effect(Panel):
    bl_label = "2. Effect"
    bl_order = 20

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        draw_effects(layout, context)
        row = layout.row(align=True)
        row.prop(settings, "source", text="")
        if settings.source == "COLLECTION":
            row.prop(settings, "collection", text="")
        row = layout.split(factor=0.68)
        row.menu("XYANGLE_MT_add", text="Add Sprite", icon="ADD")
        row.prop(settings, "loop")


class XYANGLE_PT_sprite(ClosedPanel):
    bl_label = "Active Sprite"
    bl_parent_id = "XYANGLE_PT_effect"

    def draw(self, context: Context) -> None:
        layout, item = self.layout, context.object
        if item is None or item.get(GUIDE):
            paragraph(layout, context, Message("Click a sprite to see its settings."))
            return
        obj = context.active_pose_bone or item
        own, material = sprite_settings(obj), item.active_material
        shared = sprite_settings(material) if material else own
        # An object's own values come before its material's, so those are shown where it has any.
        art = own if own.anim != NO_ANIM or own.use_size else shared
        labelled(layout, sprite_settings(item), "form")
        layout.prop(art, "anim")
        labelled(layout, own if own.blend != "AUTO" else shared, "blend")
        layout.prop(item, OPACITY[0], index=OPACITY[1], text="Opacity", slider=True)
        if material:
            layout.prop(material, "use_backface_culling", text="Hide Back Side")
        layout.prop(own, "use_priority")
        if own.use_priority:
            layout.prop(own, "priority")
        layout.prop(art, "use_size")
        if art.use_size:
            pair(layout, art, "size")
            pair(layout, art, "axis")
            pair(layout, art, "offset")
        labelled(layout, own, "twist", placeholder="Time*20")


class XYANGLE_PT_export(Panel):
    bl_label = "3. Export"
    bl_order = 30

    def draw_header_preset(self, context: Context) -> None:
        result = latest(context.scene)
        if result and (count := len(result.notes) + bool(result.error)):
            # In a small window the Result panel is below the edge.
            self.layout.popover("XYANGLE_PT_result", text=str(count), icon="ERROR")

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        draw_engine_view(layout, context)
        column = layout.column(align=True)
        large = column.row(align=True)
        large.scale_y, large.enabled = 1.4, bool(settings.character)
        large.operator("xyangle.export_to_character", icon="OUTLINER_OB_ARMATURE")
        draw_export_all(large, context)
        row = column.row(align=True)
        trial = row.row(align=True)
        trial.enabled = large.enabled
        trial.operator("xyangle.try_it", icon="PLAY")
        row.menu("XYANGLE_MT_more")
        if can_export_again(context.scene):
            again = translated(Message("{name} Again", name=file_name(settings.path)))
            column.operator("xyangle.export", text=again, translate=False, icon="FILE_REFRESH")
        elif not settings.character:
            hint = Message("Choose a character, or get only the code under More.")
            paragraph(layout, context, hint, "INFO")


class XYANGLE_PT_result(Panel):
    bl_label = "Result"
    bl_ui_units_x = 14
    bl_parent_id = "XYANGLE_PT_export"
    bl_order = 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        return latest(context.scene) is not None

    def draw_header_preset(self, context: Context) -> None:
        self.layout.label(text=f"XYangle {VERSION}  ", translate=False)

    def draw(self, context: Context) -> None:
        if result := latest(context.scene):
            draw_result(self.layout, context, result)


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_PT_move, XYANGLE_PT_start_and_end, XYANGLE_PT_effect)
    registry.add_classes(XYANGLE_PT_sprite, XYANGLE_PT_export, XYANGLE_PT_result)
