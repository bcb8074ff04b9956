"""The Angles panel's buttons that hand over angles: as keyframes, or as three lines."""

from pathlib import Path

import bpy
from bpy.types import Context, Event

from ...export.angle_lines import animated_lines, pose_warnings, still_lines
from ...export.options import Format
from ...geometry.euler import Angles
from ...messages import Message, UserError
from ...progress import Steps
from ..common.operator import LongOperator, Result
from ..common.properties import BoolProperty
from ..common.registry import Registry
from ..export.job import file_name_for, read_job
from ..export.run import export_steps, sample_steps
from ..posing import angles
from ..posing.keyframes import keyframes_job
from ..posing.turning import active_object_or_bone
from .consent import AskingOperator
from .export_text import FileExportOperator
from .texts import to_clipboard


class XYANGLE_OT_copy_keyframes(LongOperator):
    bl_idname = "xyangle.copy_keyframes"
    bl_label = "Copy Keyframes"
    bl_description = (
        "Copy the XYZ and YXY angles of the selected objects or bones as one ModifyExplod for "
        "each tick, to paste into a state"
    )
    bl_options = set()

    def steps(self, context: Context) -> Steps[None]:
        export = yield from export_steps(context, keyframes_job(context))
        to_clipboard(context, export.text)
        self.tell(
            Message(
                "Copied the keyframes of {ticks} ticks. Paste them into a state.",
                ticks=export.ticks,
            )
        )
        for note in export.notes:
            self.warn(note)


class XYANGLE_OT_save_keyframes(FileExportOperator):
    bl_idname = "xyangle.save_keyframes"
    bl_label = "Save Keyframes"
    bl_description = (
        "Save the same keyframes to a .cns or .zss file, or both sets of angles to a .csv table"
    )
    bl_options = set()

    def invoke(self, context: Context, event: Event) -> Result:
        if self.filepath:
            return self.start(context)
        name = file_name_for(keyframes_job(context))
        self.filepath = str(Path(bpy.data.filepath).parent / name)
        return AskingOperator.browse(self, context)

    def confirm(self, question: Message, button: Message, **answer: object) -> Result:
        # The question's button runs this operator again, and not Export Again.
        return AskingOperator.confirm(self, question, button, **answer)

    def steps(self, context: Context) -> Steps[None]:
        if not self.filepath:  # The effect's own file is no place for keyframes.
            raise UserError("No file is chosen. Choose one first.")
        yield from self.write(context, keyframes_job(context), self.destination(context))


class XYANGLE_OT_copy_angles(LongOperator):
    bl_idname = "xyangle.copy_angles"
    bl_label = "Copy Angles"
    bl_description = (
        "Copy xangle, yangle and angle, to paste into a ModifyExplod of yours. All Frames gives "
        "lines that play the whole animation"
    )
    bl_options = set()

    all_frames: bool = BoolProperty(name="All Frames", options={"SKIP_SAVE"})

    def steps(self, context: Context) -> Steps[None]:
        obj = active_object_or_bone(context)
        if obj is None:
            raise UserError("Select an object to see its angles.")
        context.view_layer.update()
        # The panel's values, since sampling would give the keyed pose in place of an unkeyed one.
        present = angles.read(obj).final(Angles.XYZ)
        job = read_job(context, objects=[obj])
        options = job.options
        job = job.with_options(rotation_only=True, for_own_explod=True, format=Format.CNS)
        if not self.all_frames:
            frame = context.scene.frame_current
            job = job.with_source(first_frame=frame, last_frame=frame)
        (sprite,) = (yield from sample_steps(context, job, with_pictures=False)).sprites
        if self.all_frames:
            code = animated_lines(sprite, options)
        else:
            code = still_lines(present, sprite.blend, options)
        self.tell(to_clipboard(context, code))
        for note in pose_warnings(sprite):
            self.warn(note)


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_copy_keyframes, XYANGLE_OT_save_keyframes, XYANGLE_OT_copy_angles
    )
