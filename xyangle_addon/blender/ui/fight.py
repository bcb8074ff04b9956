"""The Hits and Sounds panel, and the Projectile preset."""

from bpy.types import Context

from ...messages import Message, UserError
from ..common.layout import ClosedPanel, labelled, paragraph
from ..common.operator import Operator
from ..common.registry import Registry
from ..settings import GUIDE, scene_settings, sprite_settings
from ..settings.moves import known_move
from .own_code import add_hitdef, attacks, effect_objects

_PROJECTILE_SPEED = 5 / 320
"""Of the screen's width, a tick."""


class XYANGLE_OT_make_projectile(Operator):
    bl_idname = "xyangle.make_projectile"
    bl_label = "Make Projectile"
    bl_description = (
        "Make the effect fly from where it is, in a loop, until it hits or leaves the screen. "
        "If it has no attack box yet, the active object becomes one"
    )

    def run(self, context: Context) -> None:
        settings, objects = scene_settings(context.scene), effect_objects(context)
        if not any(map(attacks, objects)):
            if context.object not in objects:
                raise UserError("Click the object of the effect that is to hit, then try again.")
            sprite_settings(context.object).box = "BOTH"
        settings.anchor, settings.ending = "STAGE", "AUTO"
        if not (settings.speed_forward or settings.speed_up):
            settings.speed = _PROJECTILE_SPEED * settings.localcoord
        settings.loop = settings.self_contained = True
        settings.freeze_in_hit_pause = False
        if settings.on_contact == "GO_ON":
            settings.on_contact = "END"
        add_hitdef(context.scene)
        self.tell(Message("It flies in the engine view and the game. In the scene it stays put."))


class XYANGLE_PT_fight(ClosedPanel):
    bl_label = "Hits and Sounds"
    bl_parent_id = "XYANGLE_PT_effect"

    def draw(self, context: Context) -> None:
        layout, settings, item = self.layout, scene_settings(context.scene), context.object
        layout.operator(XYANGLE_OT_make_projectile.bl_idname, icon="FORWARD")
        move = known_move(context.scene, settings.move)
        if move and move.hits and any(map(attacks, effect_objects(context))):
            hint = Message("The HitDef of state {move} still hits too.", move=settings.move)
            paragraph(layout, context, hint, "INFO")
        column = layout.column(align=True)
        labelled(column, settings, "anchor")
        if settings.anchor == "STAGE":
            for key in ("speed_forward", "speed_up"):
                labelled(column, settings, key, placeholder="0")

        column = layout.column(align=True)
        if item is None or item.get(GUIDE):
            paragraph(column, context, Message("Click an object to make it a box."))
        else:
            labelled(column, sprite_settings(item), "box")
            if sprite_settings(item).box != "NONE":
                column.prop(sprite_settings(item), "drawn")
        labelled(column, settings, "hit_by")
        labelled(column, settings, "on_contact")
        if settings.on_contact == "NEXT":
            column.prop(settings, "next_effect", text="", placeholder="Next Effect")

        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("xyangle.add_sound", icon="MARKER_HLT")
        row.operator("xyangle.add_shake", icon="MARKER_HLT")
        column.operator("xyangle.edit_controllers", icon="TEXT")
        if settings.controllers:
            column.prop(settings, "controllers", text="")


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_make_projectile, XYANGLE_PT_fight)
