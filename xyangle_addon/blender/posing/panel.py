"""The Angles panel, and its buttons that key XYZ or YXY."""

from typing import Any

from bpy.types import Context, Event, UILayout

from ...geometry.euler import Angles
from ...messages import Message, UserError
from ..common.layout import ClosedPanel, paragraph
from ..common.operator import Operator, Result
from ..common.properties import EnumProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..export.read.source import ObjectOrBone
from . import angles, drivers, keying
from .rings import SYSTEMS, ring_settings
from .turning import active_object_or_bone, is_editable
from .unkeyed import keep_unkeyed_edits


class SystemOperator(Operator):
    """Changes which angles turn the object. It asks first if there are keys to convert."""

    @property
    def target(self) -> Angles | None:
        return None

    @classmethod
    def poll(cls, context: Context) -> bool:
        owner = active_object_or_bone(context)
        return owner is not None and is_editable(owner)

    def invoke(self, context: Context, event: Event) -> Result:
        owner = active_object_or_bone(context)
        if owner is None or not keying.keys_to_convert(owner, self.target):
            return self.execute(context)
        question = Message("Convert the rotation keys? A copy of the old action is kept.")
        return context.window_manager.invoke_confirm(
            self, event, message=translated(question), icon="QUESTION"
        )

    def run(self, context: Context) -> None:
        owner, target = active_object_or_bone(context), self.target
        assert owner is not None
        context.view_layer.update()
        reading = angles.read(owner)
        if reading.driver is not target and (
            note := keying.change_system(owner, target, reading.angles[target] if target else None)
        ):
            self.tell(note)
        for path in drivers.stored_paths(target) if target else ():
            owner.keyframe_insert(path)
        if reading.driver is not target:
            keep_unkeyed_edits(context)


class XYANGLE_OT_key_angles(SystemOperator):
    bl_idname = "xyangle.key_angles"
    bl_label = "Key Angles"
    bl_description = (
        "Insert a keyframe on these three angles. From then on they turn the object, and a key at "
        "0 and one at 720 spin it twice"
    )

    system: str = EnumProperty(name="Angles", items=SYSTEMS)

    @property
    def target(self) -> Angles:
        return Angles[self.system]


class XYANGLE_OT_release_angles(SystemOperator):
    bl_idname = "xyangle.release_angles"
    bl_label = "Release Angles"
    bl_description = (
        "Go back to Blender's own rotation, which R and the gizmo change. The motion is kept"
    )


class XYANGLE_PT_angles(ClosedPanel):
    bl_label = "Angles"
    bl_order = 0

    def draw_header_preset(self, context: Context) -> None:
        row = self.layout.row()
        row.operator("xyangle.copy_keyframes", icon="COPYDOWN")
        row.separator()

    def draw(self, context: Context) -> None:
        assert self.layout is not None
        layout, owner = self.layout, active_object_or_bone(context)
        if owner is None:
            paragraph(layout, context, Message("Select an object to see its angles."))
            return
        try:
            reading = angles.read(owner, quick=context.screen.is_animation_playing)
        except UserError as error:
            paragraph(layout, context, error.message, "ERROR")
            return
        row = layout.row()
        row.enabled = is_editable(owner)
        split = row.split(factor=0.57)
        for system in Angles:
            _draw_fields(split.column(align=True), context, owner, system, reading.driver is system)
        buttons = layout.column(align=True)
        row = buttons.split(factor=0.57, align=True)
        row.operator("xyangle.copy_angles")
        row.operator("xyangle.copy_angles", text="All Frames").all_frames = True
        rings, row = ring_settings(context), buttons.row(align=True)
        row.operator("xyangle.save_keyframes", icon="FILE_TICK")
        row.prop(rings, "show_rings", text="", icon="ORIENTATION_GIMBAL")
        if rings.show_rings:
            buttons.row(align=True).prop(rings, "system", expand=True)
        if not reading.is_on_screen:
            xyz, yxy = (
                ", ".join(f"{angle:z.1f}" for angle in reading.final(system)) for system in Angles
            )
            message = Message(
                "With parents and constraints:\nXYZ {xyz}\nYXY {yxy}", xyz=xyz, yxy=yxy
            )
            paragraph(layout, context, message)


def _draw_fields(
    column: UILayout, context: Context, owner: ObjectOrBone, system: Angles, driving: bool
) -> None:
    scene: Any = context.scene
    header = column.row(align=True)
    key = header.operator(
        XYANGLE_OT_key_angles.bl_idname,
        text=system.name,
        icon="KEY_HLT",
        depress=driving,
        translate=False,
    )
    key.system = system.name
    if driving:
        header.operator(XYANGLE_OT_release_angles.bl_idname, text="", icon="X")
    for name, path in zip(system.names, drivers.stored_paths(system), strict=True):
        data, field = (owner, path) if driving else (scene.xyangle_angles, name)
        column.prop(data, field, text=name, translate=False)


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_key_angles, XYANGLE_OT_release_angles, XYANGLE_PT_angles)
