"""Tells the author what each object became, and what the game cannot show of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ....effect.encoding.encoder import Encoder
from ....effect.model import Effect, Sprite, frame_range
from ....geometry.arrays import Floats
from ....messages import Message, UserError, listed
from ..mode import Mode
from ..read.reading import Reading
from ..read.source import ObjectOrBone
from .forms import Forms, LiveTrial

_NOTICEABLE = 0.1
"""Local pixels."""
_MOST_NOTED = 8


def described(
    reading: Reading,
    forms: Forms,
    made: Mapping[ObjectOrBone, Sequence[Sprite]],
    trial: LiveTrial,
    notes: Sequence[Message],
    encoder: Encoder,
) -> Effect:
    """Returns the effect, with all that there is to say of it."""
    source, frames = reading.source, reading.recording.frames
    by_object = {obj: made[obj] for obj in reading.roles.drawn if made.get(obj)}
    sprites = list(dict.fromkeys(sprite for its in by_object.values() for sprite in its))
    if not sprites:
        raise UserError(
            "Nothing of {names} is visible on frames {first} to {last}. "
            "Check the range, and the keys that hide them.",
            names=listed([obj.name for obj in reading.roles.recorded]),
            first=source.first_frame,
            last=source.last_frame,
        )
    shear = {obj: trial.shear[obj] for obj in forms.live if obj in trial.shear}
    notes = [*_form_notes(reading, forms), *notes, *_shear_notes(shear, frames), *encoder.notes]
    lines = []
    if reading.recording.mode is Mode.PICTURES:
        lines = _form_lines(forms, by_object, trial.reduced, encoder)
    return Effect(sprites, frames, list({str(note): note for note in notes}.values()), lines)


def _form_lines(
    forms: Forms,
    sprites: Mapping[ObjectOrBone, Sequence[Sprite]],
    reduced: Sequence[str],
    encoder: Encoder,
) -> list[Message]:
    """Objects that are rendered together have the same list of sprites."""
    alike: dict[object, list[ObjectOrBone]] = defaultdict(list)
    for obj, its in sprites.items():
        alike[id(its) if obj in forms.frames else None].append(obj)
    lines = []
    for group, objects in alike.items():
        cost = encoder.cost({sprite.art for obj in objects for sprite in sprites[obj]})
        if group is None:
            names = listed([obj.name for obj in objects])
            lines.append(Message("{names}: Live. {cost}", names=names, cost=cost))
            continue
        for reason, names in _by_reason({obj: forms.frames[obj] for obj in objects}):
            lines.append(Message("{names}: Frames, since {reason}.", names=names, reason=reason))
        lines[-1] = Message("{line} {cost}", line=lines[-1], cost=cost)
    if names := listed(list(dict.fromkeys(reduced))):
        lines.append(Message("Reduced to the size that the game shows: {names}.", names=names))
    return lines


def _form_notes(reading: Reading, forms: Forms) -> list[Message]:
    roles, steering = reading.roles, reading.view.options.steering
    unseen = {obj: reason for obj, reason in roles.unseen.items() if obj in roles.drawn}
    notes = [
        Message("Left out, since {reason}: {names}.", reason=reason, names=names)
        for reason, names in _by_reason(roles.left_out | unseen)
    ]
    notes += [
        Message(
            "Each of these is one Explod with its angles, since {reason}: {names}.",
            reason=reason,
            names=names,
        )
        for reason, names in _by_reason(roles.markers)
    ]
    notes += [
        Message(
            "{names}: set to Live, but will differ from Blender's render, since {reason}.",
            names=names,
            reason=reason,
        )
        for reason, names in _by_reason(forms.forced)
    ]
    if (steering.yaw or steering.pitch) and forms.frames:
        notes.append(
            Message(
                "{names}: Frames are flat pictures. Yaw and Pitch turn them like a card, and show "
                "no other side. Set the Form to Live, or steer only Roll and Scale.",
                names=listed([obj.name for obj in forms.frames]),
            )
        )
    return notes


def _shear_notes(errors: Mapping[ObjectOrBone, Floats], frames: Floats) -> list[Message]:
    worst = sorted(errors, key=lambda obj: -errors[obj].max())
    noted = [obj for obj in worst if errors[obj].max() > _NOTICEABLE]
    notes = [
        Message(
            '"{name}" is sheared or bent on frames {frames}, by up to {pixels:.1f} px. '
            "Give its parents a uniform scale, and keep its faces flat and rectangular.",
            name=obj.name,
            frames=frame_range(frames, np.flatnonzero(errors[obj] > _NOTICEABLE)),
            pixels=errors[obj].max(),
        )
        for obj in noted[:_MOST_NOTED]
    ]
    if rest := [obj.name for obj in noted[_MOST_NOTED:]]:
        notes.append(
            Message(
                "{count} more are sheared by less: {names}.", count=len(rest), names=listed(rest)
            )
        )
    return notes


def _by_reason(reasons: Mapping[ObjectOrBone, Message | None]) -> list[tuple[Message, str]]:
    names = defaultdict(list)
    for obj, reason in reasons.items():
        if reason:
            names[reason].append(obj.name)
    return [(reason, listed(its)) for reason, its in names.items()]
