"""The Export panel, with the common path on top and the settings folded away below."""

from bpy.types import Context

from ...messages import Message
from ..common.layout import ClosedPanel, Panel, labelled, pair, paragraph
from ..common.registry import Registry
from ..common.translation import translated
from ..settings import scene_settings
from .effects import draw_effects, draw_export_all
from .export_text import can_export_again
from .paths import file_name
from .presets import XYANGLE_PT_presets
from .results import draw_result, latest


class XYANGLE_PT_export(Panel):
    bl_label = "3. Export"
    bl_order = 30

    def draw_header_preset(self, context: Context) -> None:
        result = latest(context.scene)
        if result and (count := len(result.notes) + bool(result.error)):
            # In a small window the Result panel is below the edge.
            self.layout.popover("XYANGLE_PT_result", text=str(count), icon="ERROR")
        XYANGLE_PT_presets.draw_panel_header(self.layout)

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        draw_effects(layout, context)
        column = layout.column(align=True)
        column.row(align=True).prop(settings, "source", expand=True)
        if settings.source == "COLLECTION":
            column.prop(settings, "collection", text="")
        row = layout.row()
        row.prop(settings, "loop")
        row.prop(settings, "plain_action")

        column = layout.column(align=True)
        column.enabled = bool(settings.character)
        large = column.row(align=True)
        large.scale_y = 1.4
        large.operator("xyangle.export_to_character", icon="OUTLINER_OB_ARMATURE")
        draw_export_all(large, context, "CHARACTER")
        column.operator("xyangle.try_it", icon="PLAY")
        if not settings.character:
            paragraph(layout, context, Message("These two need a character."), "INFO")

        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("xyangle.export_file", icon="EXPORT")
        draw_export_all(row, context, "FILES")
        if can_export_again(context.scene):
            again = translated(Message("{name} Again", name=file_name(settings.path)))
            column.operator("xyangle.export", text=again, translate=False, icon="FILE_REFRESH")
        row = column.row(align=True)
        row.operator("xyangle.copy", icon="COPYDOWN")
        row.menu("XYANGLE_MT_more", text="", icon="DOWNARROW_HLT")


class XYANGLE_PT_result(Panel):
    bl_label = "Result"
    bl_ui_units_x = 14
    bl_parent_id = "XYANGLE_PT_export"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return latest(context.scene) is not None

    def draw(self, context: Context) -> None:
        if result := latest(context.scene):
            draw_result(self.layout, context, result)


class SettingsPanel(ClosedPanel):
    bl_parent_id = "XYANGLE_PT_export"


class XYANGLE_PT_timing(SettingsPanel):
    bl_label = "Timing"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        layout.prop(settings, "use_scene_range")
        frames = context.scene if settings.use_scene_range else settings
        column = layout.column(align=True)
        column.prop(frames, "frame_start", text="First Frame")
        column.prop(frames, "frame_end", text="Last Frame")
        layout.prop(settings, "frame_is_tick")
        layout.prop(settings, "start_time")


class XYANGLE_PT_code(SettingsPanel):
    bl_label = "Code"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        layout.row().prop(settings, "format", expand=True)
        if settings.format == "CSV":
            layout.prop(settings, "decimals")
            return
        layout.prop(settings, "rotation_only")
        if settings.rotation_only:
            pair(layout, settings, "offset")
        layout.prop(settings, "keyframes")
        layout.prop(settings, "decimals" if settings.keyframes else "tolerance")
        layout.prop(settings, "use_yxy")
        if settings.use_yxy:
            layout.prop(settings, "yxy_fvar")
        column = layout.column(align=True)
        for key in ("first_anim", "first_id", "explod_budget"):
            column.prop(settings, key)


class XYANGLE_PT_helper(SettingsPanel):
    bl_label = "Helper Settings"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        layout.prop(settings, "self_contained")
        if not settings.self_contained:
            paragraph(layout, context, Message("Export to Character always uses a helper."))
        layout.prop(settings, "find_free_state")
        row = layout.row()
        row.active = settings.self_contained or not settings.find_free_state
        row.prop(settings, "state", text="Statedef")
        column = layout.column(align=True)
        column.label(text="Stop Early")
        column.prop(settings, "ending", text="")
        column = layout.column(align=True)
        column.label(text="Hold Still During")
        for key in ("freeze_in_hit_pause", "freeze_in_pause", "freeze_in_super_pause"):
            column.prop(settings, key)
        layout.prop(settings, "play_own_pauses")


class XYANGLE_PT_steering(SettingsPanel):
    bl_label = "Steering"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        hint = Message("CNS expressions that turn the effect in the game. They need a helper.")
        paragraph(layout, context, hint)
        column = layout.column(align=True)
        for key, example in (("yaw", "Time*3"), ("pitch", "0"), ("roll", "0"), ("scale", "1")):
            labelled(column, settings, f"steer_{key}", placeholder=example)
        pair(layout, settings, "steer_pivot")


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_PT_export,
        XYANGLE_PT_result,
        XYANGLE_PT_timing,
        XYANGLE_PT_code,
        XYANGLE_PT_helper,
        XYANGLE_PT_steering,
    )
