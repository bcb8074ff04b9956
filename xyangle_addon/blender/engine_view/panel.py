"""The engine view's buttons and panels."""

from bpy.types import Context, UILayout

from ...preview.playback import SLIDERS
from ...progress import Steps
from ..common.layout import ClosedPanel, paragraph
from ..common.operator import LongOperator, Operator, redraw
from ..common.registry import Registry
from ..export.job import read_job
from ..posing.rings import ring_settings
from .inset import inset
from .movies import XYANGLE_OT_save_movie
from .refreshing import refresh
from .settings import view_settings
from .view import open_view


class XYANGLE_OT_engine_view(LongOperator):
    bl_idname = "xyangle.engine_view"
    bl_label = "Show Engine View"
    bl_description = (
        "Export the effect without writing it, and show what the game will draw as the timeline "
        "plays"
    )
    bl_options = set()  # It changes nothing that could be undone.

    def steps(self, context: Context) -> Steps[None]:
        return refresh(context, read_job(context))


class XYANGLE_OT_close_engine_view(Operator):
    bl_idname = "xyangle.close_engine_view"
    bl_label = "Close Engine View"
    bl_description = "Hide the engine view and free its memory"
    bl_options = set()

    def run(self, context: Context) -> None:
        inset.close()
        redraw(context)


class XYANGLE_OT_show_whole_move(Operator):
    bl_idname = "xyangle.show_whole_move"
    bl_label = "Whole Move"
    bl_description = (
        "Set the timeline's preview range to the whole move with all of its effects, or turn that "
        "range off. The export does not change"
    )

    def run(self, context: Context) -> None:
        scene, view = context.scene, open_view()
        scene.use_preview_range = not scene.use_preview_range
        if view and scene.use_preview_range:
            scene.frame_preview_start, scene.frame_preview_end = view.frame_range


def draw_engine_view(layout: UILayout, context: Context) -> None:
    view = open_view()
    if view is None:
        layout.operator(XYANGLE_OT_engine_view.bl_idname, icon="RESTRICT_VIEW_OFF")
        return
    view.watcher.compare_settings(context.scene)
    stale = view.watcher.is_stale or view.watcher.scene_id != context.scene.session_uid
    row = layout.row(align=True)
    button = row.row(align=True)
    button.alert = stale
    button.operator(XYANGLE_OT_engine_view.bl_idname, text="Refresh", icon="FILE_REFRESH")
    row.operator(XYANGLE_OT_close_engine_view.bl_idname, text="", icon="X")
    if view.options.move is not None:
        is_on = context.scene.use_preview_range
        layout.operator("xyangle.show_whole_move", icon="PREVIEW_RANGE", depress=is_on)
    if view.error:
        paragraph(layout, context, view.error, "ERROR")


class OpenViewPanel(ClosedPanel):
    bl_parent_id = "XYANGLE_PT_export"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return open_view() is not None


class XYANGLE_PT_engine_display(OpenViewPanel):
    bl_label = "Engine View"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, view_settings(context)
        column = layout.column(align=True)
        for name in ("engine", "facing"):
            column.row(align=True).prop(settings, name, expand=True)
        column = layout.column(align=True)
        for name in ("place_x", "place_y"):
            column.prop(settings, name)
        layout.prop(settings, "size")
        layout.row().prop(settings, "background")
        layout.prop(settings, "close_up")
        layout.prop(settings, "show_curves")
        if settings.show_curves:
            layout.row().prop(ring_settings(context), "system", expand=True)
        layout.operator(XYANGLE_OT_save_movie.bl_idname, icon="FILE_MOVIE")


class XYANGLE_PT_engine_steering(OpenViewPanel):
    bl_label = "Try Steering"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(view_settings(context), "steer", text="")

    def draw(self, context: Context) -> None:
        settings = view_settings(context)
        column = self.layout.column(align=True)
        column.enabled = settings.steer
        for name in SLIDERS:
            column.prop(settings, name, slider=True)


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_engine_view,
        XYANGLE_OT_close_engine_view,
        XYANGLE_OT_show_whole_move,
        XYANGLE_PT_engine_display,
        XYANGLE_PT_engine_steering,
    )
