"""The Advanced panel, with the settings that few people change."""

from bpy.types import Context

from ...messages import Message
from ..common.layout import AdvancedPanel, ClosedPanel, labelled, pair, paragraph
from ..common.registry import Registry
from ..settings import scene_settings
from .presets import XYANGLE_PT_presets
from .results import latest


class XYANGLE_PT_advanced(ClosedPanel):
    bl_label = "Advanced"
    bl_order = 40

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        layout.popover(XYANGLE_PT_presets.__name__, icon="PRESET")
        layout.prop(settings, "plain_action")
        layout.prop(settings, "sprite_budget")
        result = latest(context.scene)
        advice = " ".join(note.template for note in result.notes) if result else ""
        layout.prop(settings, "sharpness")
        # Few need these, so they show only with a Sharpness or a value, or if a note advises.
        for key in ("frame_step", "eight_bit"):
            if (
                settings.sharpness
                or getattr(settings, key)
                or settings.bl_rna.properties[key].name in advice
            ):
                layout.prop(settings, key)


class XYANGLE_PT_screen(AdvancedPanel):
    bl_label = "Game Screen"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        if settings.format != "ZSS":
            layout.row().prop(settings, "engine", expand=True)
        if settings.format == "ZSS" or settings.engine == "IKEMEN":
            labelled(layout, settings, "projection")
            if settings.projection == "PERSPECTIVE":
                layout.prop(settings, "focal_length")
        pair(layout, settings, "game_size")
        column = layout.column(align=True)
        column.prop(settings, "localcoord")
        column.prop(settings, "pixels_per_unit")


class XYANGLE_PT_timing(AdvancedPanel):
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


class XYANGLE_PT_code(AdvancedPanel):
    bl_label = "Code"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, scene_settings(context.scene)
        layout.row().prop(settings, "format", expand=True)
        if settings.format == "CSV":
            layout.prop(settings, "decimals")
            return
        column = layout.column(align=True)
        column.prop(settings, "helper", text="")
        if settings.self_contained or not settings.find_free_state:
            column.prop(settings, "state", text="Statedef")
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


class XYANGLE_PT_steering(AdvancedPanel):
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
    registry.add_classes(XYANGLE_PT_advanced, XYANGLE_PT_screen, XYANGLE_PT_timing)
    registry.add_classes(XYANGLE_PT_code, XYANGLE_PT_steering)
