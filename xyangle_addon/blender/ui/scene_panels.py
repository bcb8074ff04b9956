"""The panels for getting ready: the scene, the character and the sprites."""

from bpy.types import Context

from ...messages import Message
from ..common.layout import ClosedPanel, Panel, labelled, pair, paragraph
from ..common.registry import Registry
from ..scene import guides
from ..scene.planes import OPACITY
from ..settings import GUIDE, scene_settings, sprite_settings
from ..settings.sprite import NO_ANIM
from .moves import draw_moves, draw_start_and_end
from .paths import file_name


class XYANGLE_PT_scene(Panel):
    bl_label = "1. Scene"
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
    bl_label = "Start and End"
    bl_parent_id = "XYANGLE_PT_scene"

    def draw(self, context: Context) -> None:
        draw_start_and_end(self.layout, context.scene)


class XYANGLE_PT_screen(ClosedPanel):
    bl_label = "Game Screen"
    bl_parent_id = "XYANGLE_PT_scene"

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
        column = layout.column(align=True)
        column.prop(settings, "sprite_budget")
        column.prop(settings, "sharpness")
        column.prop(settings, "frame_step")
        layout.prop(settings, "eight_bit")


class XYANGLE_PT_sprites(Panel):
    bl_label = "2. Sprites"
    bl_order = 20

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        column.menu_contents("XYANGLE_MT_add")


class XYANGLE_PT_sprite(ClosedPanel):
    bl_label = "Active Sprite"
    bl_parent_id = "XYANGLE_PT_sprites"

    def draw(self, context: Context) -> None:
        layout, item = self.layout, context.object
        if item is None or item.get(GUIDE):
            paragraph(layout, context, Message("Click a sprite to see its settings."))
            return
        thing = context.active_pose_bone or item
        own, material = sprite_settings(thing), item.active_material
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


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_PT_scene, XYANGLE_PT_start_and_end, XYANGLE_PT_screen)
    registry.add_classes(XYANGLE_PT_sprites, XYANGLE_PT_sprite)
