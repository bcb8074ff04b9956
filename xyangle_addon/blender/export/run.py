"""The export as operators and the command line both run it.

Each function is a generator that yields how much is done, from 0 to 1, and returns its result.
Closing it cancels the work and puts the scene back. Files are written last, in one step.
"""

from dataclasses import replace
from pathlib import Path

import bpy

from ...effect.boxes import box_action
from ...effect.holding import with_actions_cut, with_held_cels
from ...effect.model import Effect
from ...export.anchors import anchor_path, measured_from
from ...export.build import Export, build
from ...export.options import Format
from ...install.exported_files import write_export
from ...install.installer import install, installed_anims
from ...install.plan import Installed
from ...messages import Message, UserError
from ...progress import Steps, part
from ...progress import finish as finish
from ..scene import performer
from .forms.sample import sample
from .job import ExportJob
from .read.boxes import is_box, is_drawn, sample_boxes

_SAMPLING_SHARE = 0.8
_BOXES_SHARE = 0.1
_OTHER_FILES = {".act", ".air", ".blend", ".cmd", ".def", ".png", ".sff", ".snd"}


def format_of(path: Path) -> Format | None:
    return Format.__members__.get(path.suffix[1:].upper())


def sample_steps(
    context: bpy.types.Context, job: ExportJob, with_pictures: bool = True
) -> Steps[Effect]:
    """With its boxes, and measured from its anchor."""
    source, options, scene = job.source, job.options, context.scene
    if options.format is Format.CSV or options.for_own_explod:
        return (yield from sample(context, source, options, with_pictures))
    assert scene is not None
    performer.before_export(scene)
    boxes, drawn = list(filter(is_box, source.things)), tuple(filter(is_drawn, source.things))
    if not drawn:
        raise UserError("The effect has only boxes. Add a sprite, or turn on Drawn for a box.")
    share = 1 - _BOXES_SHARE * bool(boxes)
    steps = sample(context, replace(source, things=drawn), options, with_pictures)
    effect = yield from part(steps, 0, share)
    path = anchor_path(options, performer.travel(scene, effect.frames))
    if boxes:
        outlines = sample_boxes(context, boxes, effect, source.pixels_per_unit, path)
        ticks = yield from part(outlines, share, 1)
        effect = replace(effect, boxes=box_action(ticks, options.screen.local_width))
    effect = measured_from(effect, path)
    effect = performer.with_own_pauses(scene, effect, source.character, options)
    effect = with_actions_cut(effect, at) if (at := options.loop_ticks(effect.frames)) else effect
    return with_held_cels(effect) if options.freeze_in_hit_pause and with_pictures else effect


def export_steps(
    context: bpy.types.Context, job: ExportJob, path: Path | None = None, overwrite: bool = False
) -> Steps[Export]:
    if path is not None and path.suffix.lower() in _OTHER_FILES:
        raise UserError(
            'Exporting would destroy "{path}". Choose a .cns, .zss or .csv file, or export to '
            "the character.",
            path=path,
        )
    steps = sample_steps(context, job, with_pictures=False)
    effect = yield from part(steps, 0, _SAMPLING_SHARE)
    export = build(effect, job.options)
    if effect.boxes and not job.options.pasted:
        lacking = Message(
            "The boxes are action {anim}, which only Export to Character and Export to Folder "
            "write.",
            anim=export.anims[effect.boxes],
        )
        export = replace(export, notes=[*export.notes, lacking])
    if path is not None:
        yield 0.99  # The last chance to cancel.
        write_export(path, export.data, overwrite=overwrite)
    return export


def character_steps(context: bpy.types.Context, job: ExportJob, definition: Path) -> Steps[Effect]:
    """The effect for this character. Sprites taken from another one are added as pictures."""
    replaced = frozenset(installed_anims(definition, job.options.name, job.origin))
    return (
        yield from sample_steps(context, job.with_source(character=definition, replaced=replaced))
    )


def install_steps(
    context: bpy.types.Context,
    job: ExportJob,
    definition: Path,
    overwrite_edits: bool = False,
    overwrite: bool = False,
    convert_sff: bool = False,
    take_out_explods: bool = False,
) -> Steps[Installed]:
    effect = yield from part(character_steps(context, job, definition), 0, _SAMPLING_SHARE)
    return install(
        replace(effect, notes=[*effect.notes, *performer.timing_notes(definition, job.options)]),
        job.options,
        definition,
        origin=job.origin,
        overwrite=overwrite,
        overwrite_edits=overwrite_edits,
        convert_sff=convert_sff,
        imported=job.imported,
        take_out_explods=take_out_explods,
    )
