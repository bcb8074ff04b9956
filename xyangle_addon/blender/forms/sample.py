"""A scene as an Effect."""

import bpy
import numpy as np

from ...effect.model import Effect, Sprite, frame_range
from ...export.options import Format, Options
from ...geometry.arrays import Floats
from ...messages import Message, UserError
from ...progress import Steps
from ..pictures.arts import Arts
from ..sampling.choosing import choose, has_anim, listed, makes_instances
from ..sampling.recording import Recording, Track
from ..sampling.source import Source, object_of
from ..sampling.stage import staged
from .live import SpriteMaker

_NOTICEABLE = 0.1
"""Local pixels."""
_MOST_NOTED = 8
_STEPPING_SHARE = 0.9


def sample(
    context: bpy.types.Context, source: Source, options: Options, arts: Arts
) -> Steps[Effect]:
    frames = source.tick_frames(options.loop)
    notes: list[Message] = []
    things = list(source.things) if options.format is Format.CSV else choose(source, notes)

    with staged(context, list(dict.fromkeys(map(object_of, things)))) as stage:
        recording = Recording(source, things, frames, options)
        times = frames.tolist()
        warm_up = stage.warm_up_frames(times[-1])
        for step, frame in enumerate([*warm_up, *times]):
            stage.go_to(frame)
            if step >= len(warm_up):
                recording.record(step - len(warm_up), stage.depsgraph)
            yield _STEPPING_SHARE * step / (len(warm_up) + len(times))

    maker = SpriteMaker(recording, arts, source.pixels_per_unit, options.loop)
    tracks = list(recording.tracks.values()) if recording.whole else _drawn_tracks(recording, notes)
    sprites: list[Sprite] = []
    for done, track in enumerate(tracks):
        for sprite in maker.sprites(track):
            sprites.append(sprite)
            recording.require_room(len(sprites), track.thing.name)
        yield _STEPPING_SHARE + (1 - _STEPPING_SHARE) * done / len(tracks)
    if not sprites:
        raise UserError(
            "Nothing of {names} is visible on frames {first} to {last}. "
            "Check the range, and the keys that hide them.",
            names=listed([thing.name for thing in things]),
            first=source.first_frame,
            last=source.last_frame,
        )
    if not recording.whole:
        notes += [*recording.looks.notes, *_shear_notes(maker.errors, frames)]
    notes += arts.notes
    return Effect(sprites, frames, list({str(note): note for note in notes}.values()))


def _drawn_tracks(recording: Recording, notes: list[Message]) -> list[Track]:
    """Objects that have no rectangle get a marker, and emitters give way to what they emit."""
    emitters = {track.thing for track in recording.instances.values()}
    tracks, shapeless = [], []
    for thing, track in recording.tracks.items():
        layouts = {shape.layout for shape in track.shapes}
        looks = {patch.look for layout in layouts for patch, _ in layout.patches.values()}
        left_out = max((layout.left_out for layout in layouts), default=0)
        if thing in emitters and _only_carries(track):
            pictured = any(
                look.image or (look.material and has_anim(look.material)) for look in looks
            )
            if not (pictured and object_of(thing).show_instancer_for_render):
                continue
        if not looks:
            if thing in emitters or (makes_instances(thing) and not left_out):
                continue
            track.shapes = [recording.shapes.marker(thing)]
            drawn = left_out or getattr(thing, "type", "") in {"CURVE", "FONT", "META", "SURFACE"}
            shapeless += [thing.name] if drawn and not has_anim(thing) else []
        elif left_out:
            notes.append(
                Message(
                    '{count} faces of "{name}" are not flat rectangles, and are left out. '
                    "Give each its own plane, with the shape in the image's alpha.",
                    count=left_out,
                    name=thing.name,
                )
            )
        tracks.append(track)
    if shapeless:
        notes.append(
            Message(
                "Each of these has no flat rectangular face, and is one Explod without a picture: "
                "{names}.",
                names=listed(shapeless),
            )
        )
    return [*tracks, *recording.instances.values()]


def _only_carries(track: Track) -> bool:
    """Whether its faces only say where instances go. What geometry nodes output is meant."""
    owner = object_of(track.thing)
    return bool(owner.particle_systems) or owner.instance_type != "NONE"


def _shear_notes(errors: dict[str, Floats], frames: Floats) -> list[Message]:
    worst = sorted(errors, key=lambda name: -errors[name].max())
    noted = [name for name in worst if errors[name].max() > _NOTICEABLE]
    notes = [
        Message(
            '"{name}" is sheared or bent on frames {frames}, by up to {pixels:.1f} px. '
            "Give its parents a uniform scale, and keep its faces flat and rectangular.",
            name=name,
            frames=frame_range(frames, np.flatnonzero(errors[name] > _NOTICEABLE)),
            pixels=errors[name].max(),
        )
        for name in noted[:_MOST_NOTED]
    ]
    if rest := noted[_MOST_NOTED:]:
        notes.append(
            Message(
                "{count} more are sheared by less: {names}.", count=len(rest), names=listed(rest)
            )
        )
    return notes
