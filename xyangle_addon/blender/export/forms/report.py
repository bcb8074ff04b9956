"""Telling the author what each object became, and what the game cannot show of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ....effect.model import Sprite, frame_range
from ....geometry.arrays import Floats
from ....messages import Message, listed
from ..read.source import ObjectOrBone
from .choice import Choice, Form

_NOTICEABLE = 0.1
"""Local pixels."""
_MOST_NOTED = 8


def form_lines(
    choice: Choice, sprites: Mapping[ObjectOrBone, Sequence[Sprite]], reduced: Sequence[str]
) -> list[Message]:
    """Objects that are rendered together have the same list of sprites."""
    alike: dict[object, list[ObjectOrBone]] = defaultdict(list)
    for thing, its in sprites.items():
        is_frames = choice.verdicts[thing].form is Form.FRAMES
        alike[id(its) if is_frames else None].append(thing)
    lines = []
    for group, things in alike.items():
        arts = {
            sprite.art for thing in things for sprite in sprites[thing] if sprite.art.anim is None
        }
        cels = {id(cel.pixels): cel.pixels for art in arts for cel in art.cels if cel.pixels.size}
        size = sum(pixels.nbytes for pixels in cels.values())
        cost = Message(
            "Sprites: {count}, {size:.2f} MB unpacked.", count=len(cels), size=size / 2**20
        )
        if group is None:
            names = listed([thing.name for thing in things])
            lines.append(Message("{names}: Live. {cost}", names=names, cost=cost))
            continue
        for reason, names in _by_reason(choice, things).items():
            lines.append(Message("{names}: Frames, since {reason}.", names=names, reason=reason))
        lines[-1] = Message("{line} {cost}", line=lines[-1], cost=cost)
    if names := listed(list(dict.fromkeys(reduced))):
        lines.append(Message("Reduced to the size that the game shows: {names}.", names=names))
    return lines


def choice_notes(choice: Choice, steered: bool) -> list[Message]:
    notes = [
        Message("Left out, since {reason}: {names}.", reason=reason, names=names)
        for reason, names in _by_reason(choice, choice.having(Form.NOTHING)).items()
    ]
    for reason in set(filter(None, choice.unseen.values())):
        things = [t for t in choice.having(Form.LIVE) if choice.unseen.get(t) is reason]
        if names := listed([thing.name for thing in things]):
            notes.append(Message("Left out, since {reason}: {names}.", reason=reason, names=names))
    notes += [
        Message(
            "Each of these is one Explod with its angles, since {reason}: {names}.",
            reason=reason,
            names=names,
        )
        for reason, names in _by_reason(choice, choice.having(Form.MARKER)).items()
    ]
    notes += [
        Message(
            "{names}: set to Live, but will differ from Blender's render, since {reason}.",
            names=names,
            reason=reason,
        )
        for reason, names in _by_reason(choice, choice.having(Form.LIVE)).items()
    ]
    if steered and (frames := choice.having(Form.FRAMES)):
        notes.append(
            Message(
                "{names}: Frames are flat pictures. Yaw and Pitch turn them like a card, and show "
                "no other side. Set the Form to Live, or steer only Roll and Scale.",
                names=listed([thing.name for thing in frames]),
            )
        )
    return notes


def shear_notes(errors: Mapping[ObjectOrBone, Floats], frames: Floats) -> list[Message]:
    worst = sorted(errors, key=lambda thing: -errors[thing].max())
    noted = [thing for thing in worst if errors[thing].max() > _NOTICEABLE]
    notes = [
        Message(
            '"{name}" is sheared or bent on frames {frames}, by up to {pixels:.1f} px. '
            "Give its parents a uniform scale, and keep its faces flat and rectangular.",
            name=thing.name,
            frames=frame_range(frames, np.flatnonzero(errors[thing] > _NOTICEABLE)),
            pixels=errors[thing].max(),
        )
        for thing in noted[:_MOST_NOTED]
    ]
    if rest := [thing.name for thing in noted[_MOST_NOTED:]]:
        notes.append(
            Message(
                "{count} more are sheared by less: {names}.", count=len(rest), names=listed(rest)
            )
        )
    return notes


def _by_reason(choice: Choice, things: Sequence[ObjectOrBone]) -> dict[Message, str]:
    names = defaultdict(list)
    for thing in things:
        if reason := choice.verdicts[thing].reason:
            names[reason].append(thing.name)
    return {reason: listed(its) for reason, its in names.items()}
