"""Copy Angles: the active thing's angles, for an Explod that the author has already."""

from bpy.types import Context

from ...export.angle_lines import animated_lines, still_lines, unsaid
from ...export.options import Format
from ...geometry.euler import Angles
from ...messages import UserError
from ...progress import Steps
from ..common.operator import LongOperator
from ..common.properties import BoolProperty
from ..common.registry import Registry
from ..export.job import read_job
from ..export.run import sample_steps
from ..posing import angles
from ..posing.turning import active_thing
from .texts import to_clipboard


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
        thing = active_thing(context)
        if thing is None:
            raise UserError("Select an object to see its angles.")
        context.view_layer.update()
        # The panel's values, since sampling would give the keyed pose in place of an unkeyed one.
        present = angles.read(thing).final(Angles.XYZ)
        job = read_job(context, things=[thing])
        options = job.options
        job = job.with_options(rotation_only=True, format=Format.CNS)
        if not self.all_frames:
            frame = context.scene.frame_current
            job = job.with_source(first_frame=frame, last_frame=frame)
        (sprite,) = (yield from sample_steps(context, job, with_pictures=False)).sprites
        if self.all_frames:
            code = animated_lines(sprite, options)
        else:
            code = still_lines(present, sprite.blend, options)
        self.tell(to_clipboard(context, code))
        for note in unsaid(sprite):
            self.warn(note)


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_copy_angles)
