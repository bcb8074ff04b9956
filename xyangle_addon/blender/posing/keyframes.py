"""The export behind Copy Keyframes and `xyangle angles`: Rotation Only with Keyframes."""

from collections.abc import Sequence
from dataclasses import replace

from bpy.types import Context

from ...export.options import Format, Options
from ...export.ranges import EXPLOD_BUDGET
from ...messages import UserError
from ..export.job import ExportJob, read_job, selection
from ..export.read.source import ObjectOrBone
from .turning import active_object_or_bone


def keyframes_job(context: Context, objects: Sequence[ObjectOrBone] = ()) -> ExportJob:
    """Returns the job for `objects`, or else the selection, over the scene's range.

    It starts from the default options, so that no setting of the file's effect can get in the
    way. It takes over only the language, the game, the numbers and the time of the first frame.
    """
    # With nothing selected, the Angles panel still shows the active object.
    objects = objects or selection(context) or [*filter(None, [active_object_or_bone(context)])]
    if not objects:
        raise UserError("Select an object to see its angles.")
    job = read_job(context, objects=objects)
    given = job.options
    options = Options(
        name=job.source.objects[0].name,
        format=Format.ZSS if given.format is Format.ZSS else Format.CNS,
        engine=given.engine,
        screen=given.screen,
        ikemen_orthographic=given.ikemen_orthographic,
        ikemen_focal_length=given.ikemen_focal_length,
        first_anim=given.first_anim,
        first_id=given.first_id,
        start_time=given.start_time,
        decimals=max(given.decimals, Options.decimals),
        explod_budget=int(EXPLOD_BUDGET["max"]),
        rotation_only=True,
        keyframes=True,
        for_own_explod=True,
    )
    first, last = context.scene.frame_start, context.scene.frame_end
    return replace(job, options=options).with_source(first_frame=first, last_frame=last)
