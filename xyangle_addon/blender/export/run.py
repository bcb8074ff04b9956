"""The export as operators and the command line both run it.

Each function is a generator that yields how much is done, from 0 to 1, and returns its result.
Closing it cancels the work and puts the scene back. Files are written last, in one step.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...effect.encoding.encoder import MEGABYTE, Encoder
from ...effect.encoding.storage import SpriteFormat
from ...effect.encoding.subtracting import FILMIC, STANDARD
from ...effect.holding import with_actions_cut, with_held_cels
from ...effect.model import Effect
from ...export.anchors import anchor_path, measured_from
from ...export.build import Export, build
from ...export.options import Format, Options
from ...geometry.frames import points_to_screen
from ...install.exported_files import write_export
from ...install.installer import install, installed_anims
from ...install.placing.depth import sprite_format_of
from ...install.plan import Installed
from ...messages import Message, UserError
from ...preview.flattening import flattened
from ...progress import Steps, part
from ...progress import finish as finish
from ..scene import performer
from .decide.forms import LiveTrial, decide
from .decide.groups import groups_of
from .decide.report import described
from .frames.rendering import render_frames
from .job import ExportJob
from .live.making import LiveObjects
from .mode import Mode
from .read.boxes import is_box, is_drawn
from .read.conditions import compresses_highlights
from .read.reading import Reading, read_scene
from .render.studio import Studio

_SAMPLING_SHARE = 0.8
_OTHER_FILES = {".act", ".air", ".blend", ".cmd", ".def", ".png", ".sff", ".snd"}


def _stages(
    context: bpy.types.Context,
    job: ExportJob,
    boxes: Sequence[Any],
    pictures: bool,
    encoder: Encoder,
) -> Steps[tuple[Effect, Reading]]:
    """Reads the scene, decides each object's form, makes the pictures and encodes them."""
    mode, rendered = Mode.of(job.options, pictures), {}
    paints = pictures and mode is not Mode.ANGLES
    read = 0.15 if paints else 0.9
    with ExitStack() as afterwards:
        steps = read_scene(context, job.source, job.options, mode, boxes, afterwards)
        reading = yield from part(steps, 0, read)
        forms, live = decide(reading, LiveTrial()), LiveObjects(reading)
        forms = decide(reading, (yield from part(live.place(forms.live), read, read + 0.05)), forms)
        if paints:
            studio, painted = Studio(reading), 0.3 if forms.frames else 0.6
            trial = yield from part(live.paint(forms.live, studio, encoder), 0.2, painted)
            forms = decide(reading, trial, forms)
            groups, books = groups_of(reading, list(forms.frames)), live.flipbooks(forms.live)
            rendered = yield from part(render_frames(studio, groups, encoder, books), painted, 0.95)

    # A plain action is encoded once it has been drawn into one sprite.
    encode = encoder.in_full_colour if job.options.plain_action else encoder.encode
    encoded = encode([*live.flipbooks(forms.live), *chain(*rendered.values())])
    sprites = live.finished(forms.live, encoded)
    for group, its in rendered.items():
        shared = [sprite for book in its for sprite in encoded[book]]
        sprites |= dict.fromkeys(group.objects, shared)
    return described(reading, forms, sprites, live.trial, live.notes(forms.live), encoder), reading


def sample_steps(
    context: bpy.types.Context, job: ExportJob, with_pictures: bool = True
) -> Steps[Effect]:
    """Returns the scene as an Effect, with its boxes, and measured from its anchor."""
    source, options, scene = job.source, job.options, context.scene
    assert scene is not None
    sprite_format = SpriteFormat.EIGHT_BIT if options.eight_bit else source.sprite_format
    budget = options.sprite_budget * MEGABYTE
    encoder = Encoder(sprite_format, options.loop, budget, bool(options.sharpness))
    # Steered layers are ordered by their distance, and a plain action has one blend.
    if not (options.steering.used or options.plain_action):
        encoder.subtraction = FILMIC if compresses_highlights(scene) else STANDARD
    if options.format is Format.CSV or options.for_own_explod:
        return (yield from _stages(context, job, (), with_pictures, encoder))[0]
    performer.before_export(scene)
    boxes, drawn = list(filter(is_box, source.objects)), tuple(filter(is_drawn, source.objects))
    if not drawn:
        raise UserError("The effect has only boxes. Add a sprite, or turn on Drawn for a box.")
    first = encoder
    if options.plain_action:
        _refuse_unfit_for_plain_action(options, with_pictures)
        first = Encoder(SpriteFormat.ANY, options.loop, budget, bool(options.sharpness))
    job = job.with_source(objects=drawn)
    effect, reading = yield from _stages(context, job, boxes, with_pictures, first)
    path = anchor_path(options, performer.travel(scene, effect.frames))
    effect = measured_from(replace(effect, boxes=reading.boxes.action(effect.sprites, path)), path)
    if options.plain_action:
        places = [reading.recording.transforms.matrix(obj)[3, :, 0] for obj in reading.roles.drawn]
        middle = points_to_screen(np.mean(places, axis=0)) * source.pixels_per_unit
        origin = reading.view.project(middle) - path[0]
        steps = flattened(effect, options, origin, reading.view.density(), encoder)
        effect = yield from part(steps, 0.95, 1)
    effect = performer.with_own_pauses(scene, effect, source.character, options)
    effect = with_actions_cut(effect, at) if (at := options.loop_ticks(effect.frames)) else effect
    holds = options.freeze_in_hit_pause and with_pictures and not options.plain_action
    return with_held_cels(effect) if holds else effect


def _refuse_unfit_for_plain_action(options: Options, with_pictures: bool) -> None:
    if not with_pictures:
        raise UserError(
            "A plain action is made of pictures. Export it to a character or a folder, or turn "
            "off Plain Action."
        )
    if options.rotation_only or options.loop_frames:
        raise UserError(
            "A plain action simply plays from start to end. Turn off Rotation Only and the "
            "loop markers, or Plain Action."
        )


def format_of(path: Path) -> Format | None:
    return Format.__members__.get(path.suffix[1:].upper())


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


def character_steps(
    context: bpy.types.Context,
    job: ExportJob,
    definition: Path,
    sprite_format: SpriteFormat | None = None,
) -> Steps[Effect]:
    """Returns the effect for this character, by default with the sprites that its SFF can hold.

    Sprites that were taken from another character are added as pictures.
    """
    job = job.with_source(
        character=definition,
        replaced=frozenset(installed_anims(definition, job.options.name, job.origin)),
        sprite_format=sprite_format or sprite_format_of(definition),
    )
    return (yield from sample_steps(context, job))


def install_steps(
    context: bpy.types.Context,
    job: ExportJob,
    definition: Path,
    overwrite_edits: bool = False,
    overwrite: bool = False,
    convert_sff: bool = False,
    take_out_explods: bool = False,
) -> Steps[Installed]:
    steps = character_steps(context, job, definition, sprite_format_of(definition, convert_sff))
    effect = yield from part(steps, 0, _SAMPLING_SHARE)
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
