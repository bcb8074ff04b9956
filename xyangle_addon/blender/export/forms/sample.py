"""A scene as an Effect."""

from collections import defaultdict

import bpy

from ....effect.model import Effect
from ....export.options import Options
from ....messages import UserError, listed
from ....progress import Steps, part
from ..live.arts import Arts
from ..live.drafts import UnpaintedSprite
from ..mode import Mode
from ..obstacles import Obstacle
from ..read.recording import Recording, Track
from ..read.shapes import TooManySprites
from ..read.source import ObjectOrBone, Source, object_of
from ..read.stepper import SceneStepper, stepping
from ..render.game_view import GameView
from ..render.setting import RenderConditions
from ..render.studio import Studio
from .choice import Choice, Form
from .drawing import Drawing
from .live import SpriteMaker
from .report import choice_notes, form_lines, shear_notes
from .visibility import Visibility


def sample(
    context: bpy.types.Context, source: Source, options: Options, carries_pictures: bool
) -> Steps[Effect]:
    frames, mode = source.tick_frames(options.loop), Mode.of(options, carries_pictures)
    paints = carries_pictures and mode is not Mode.ANGLES
    stepped, placing = (0.15, 0.2) if paints else (0.9, 1)
    assert context.view_layer is not None
    visibility = Visibility(context.view_layer, map(object_of, source.things))
    choice = Choice(source, options, mode, visibility)
    things = choice.having(Form.LIVE)
    reduced: list[str] = []

    objects = list(dict.fromkeys(map(object_of, things)))
    with stepping(context, objects, as_rendered=mode is Mode.PICTURES) as stage:
        recording = Recording(stage, source, things, choice.unseen, frames, mode)
        yield from part(_step_through(stage, recording), 0, stepped)
        setting = RenderConditions(
            stage.scene, stage.layer, visibility.objects, bool(recording.lamp_makers)
        )
        tracks = choice.after_recording(recording, setting)
        arts = Arts(source, mode, setting.has_lamps)
        maker = SpriteMaker(recording, arts, source.pixels_per_unit, options.loop)
        drafts = yield from part(_place(tracks, maker, recording, choice), stepped, placing)
        if mode is Mode.PICTURES:
            choice.after_placing(drafts, maker.errors)
        by_thing = {thing: [draft.sprite for draft in its] for thing, its in drafts.items()}
        if paints:
            studio = Studio(stage, setting, frames, source.hurried)
            view = GameView(options, source.pixels_per_unit)
            drawing = Drawing(studio, view, recording, choice, drafts)
            by_thing = yield from part(drawing.sprites(), placing, 1)
            reduced = drawing.painter.reduced

    sprites = list(dict.fromkeys(sprite for its in by_thing.values() for sprite in its))
    if not sprites:
        raise UserError(
            "Nothing of {names} is visible on frames {first} to {last}. "
            "Check the range, and the keys that hide them.",
            names=listed([thing.name for thing in things]),
            first=source.first_frame,
            last=source.last_frame,
        )
    live = choice.having(Form.LIVE)
    notes = choice_notes(choice, bool(options.steering.yaw or options.steering.pitch))
    if not mode.one_sprite_each:
        patches = (draft.patch for thing in live for draft in drafts.get(thing, ()))
        notes += [note for patch in patches if not patch.facet for note in patch.look.notes]
        notes += shear_notes({t: maker.errors[t] for t in live if t in maker.errors}, frames)
    notes = list({str(note): note for note in (*notes, *arts.notes)}.values())
    forms = form_lines(choice, by_thing, reduced) if mode is Mode.PICTURES else ()
    return Effect(sprites, frames, notes, forms)


def _step_through(stage: SceneStepper, recording: Recording) -> Steps[None]:
    times = recording.frames.tolist()
    warm_up = stage.warm_up_frames(times[-1])
    for step, frame in enumerate([*warm_up, *times]):
        stage.go_to(frame)
        if step >= len(warm_up):
            recording.record(step - len(warm_up))
        yield step / (len(warm_up) + len(times))


def _place(
    tracks: dict[ObjectOrBone, list[Track]],
    maker: SpriteMaker,
    recording: Recording,
    choice: Choice,
) -> Steps[dict[ObjectOrBone, list[UnpaintedSprite]]]:
    drafts: dict[ObjectOrBone, list[UnpaintedSprite]] = defaultdict(list)
    count = 0
    for done, (thing, its) in enumerate(tracks.items()):
        try:
            for track in its:
                for draft in maker.drafts(track):
                    drafts[thing].append(draft)
                    recording.require_room(count + len(drafts[thing]), thing.name)
                yield done / len(tracks)
        except TooManySprites:
            if not choice.render_instead([thing], Obstacle.BUDGET):
                raise
            drafts[thing] = []
        count += len(drafts[thing])
    return drafts
