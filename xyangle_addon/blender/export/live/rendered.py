"""The few pictures that show a rendered facet on all ticks, and on all copies of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ....effect.imaging.condensing import Condensed, as_fades
from ....effect.imaging.layers import added_light
from ....geometry.arrays import Floats, Pixels
from ....geometry.tracks import last_known, renewals
from ....progress import Steps, part
from ...scene.planes import Pair
from ..read.recording import Recording
from ..read.source import object_of
from ..render.stand_ins import Sitter, StandIns
from ..render.studio import Light
from .drafts import UnpaintedSprite

_THUMBNAIL, _THUMBNAIL_OF_MANY = 64, 16
"""Pixels across. Small renders tell which pictures are alike, before any is made at full size."""
_MANY = 200


@dataclass(frozen=True)
class _Moment:
    """All that decides a picture."""

    material: tuple[float, ...]
    sitter: Sitter


class RenderedFacet:
    """`drafts` share one patch."""

    def __init__(
        self,
        stand_ins: StandIns,
        recording: Recording,
        drafts: Sequence[UnpaintedSprite],
        step: int,
    ) -> None:
        self._stand_ins, self._patch = stand_ins, drafts[0].patch
        self._frames: dict[tuple[float, ...], float] = {}
        self._moments: dict[_Moment, int] = {}
        self._numbers = {draft: self._note(draft, recording, step) for draft in drafts}

    def render(
        self, size: Pair | None, light: Light, reserve: Callable[[int], None]
    ) -> Steps[tuple[dict[int, Pixels], dict[UnpaintedSprite, Condensed]]]:
        """`reserve` hears how many pictures there will be. With no `size`, each is one pixel."""
        moments, small = list(self._moments), size
        if size and len(moments) > 1:
            most = _THUMBNAIL if len(moments) < _MANY else _THUMBNAIL_OF_MANY
            small = (min(size[0], most), min(size[1], most))
        first = yield from part(self._pictures(moments, small, light), 0, 0.5)
        chosen, fades = as_fades(np.array(first), light.glows)
        kept = np.unique(chosen).tolist()
        reserve(len(kept))
        pictures = [first[number] for number in kept]
        if small != size:
            steps = self._pictures([moments[number] for number in kept], size, light)
            pictures = yield from part(steps, 0.5, 1)
        shown = {
            d: Condensed(chosen[numbers], fades[numbers]) for d, numbers in self._numbers.items()
        }
        return dict(zip(kept, pictures, strict=True)), shown

    def _note(self, draft: UnpaintedSprite, recording: Recording, step: int) -> list[int]:
        """The number of its moment on each tick."""
        look, track, visible = self._patch.look, draft.track, draft.sprite.visible
        frames = recording.frames
        keyed = [*look.keyed, *[np.floor(frames)] * look.traits.plays_images]
        material: Floats = np.reshape(keyed, (len(keyed), len(frames))).T.round(5)
        colour: Floats = np.ones((4, 1), np.float32)
        if look.traits.reads_object:
            colour = recording.transforms.channel(object_of(track.thing), "color")
        colour = np.broadcast_to(colour.T.round(4), (len(frames), 4))
        inputs = dict(zip(track.ticks, track.inputs, strict=False))
        renewed = renewals(visible, step)
        numbers = np.zeros(len(frames), int)
        for tick in np.flatnonzero(renewed).tolist():
            told = tuple(map(tuple, inputs[tick].round(3).tolist())) if inputs else ()
            moment = _Moment(
                tuple(material[tick].tolist()), Sitter(tuple(colour[tick].tolist()), told)
            )
            self._frames.setdefault(moment.material, float(frames[tick]))
            numbers[tick] = self._moments.setdefault(moment, len(self._moments))
        return list(numbers[last_known(renewed)].tolist())

    def _pictures(
        self, moments: Sequence[_Moment], size: Pair | None, light: Light
    ) -> Steps[list[Pixels]]:
        sitters = defaultdict(list)
        for moment in moments:
            sitters[moment.material].append(moment.sitter)
        found: dict[_Moment, Pixels] = {}
        at_once = self._stand_ins.at_once(size or (1, 1))
        for material, waiting in sitters.items():
            for start in range(0, len(waiting), at_once):
                batch, frame = waiting[start : start + at_once], self._frames[material]
                pictures = self._stand_ins.pictures(
                    self._patch, size, batch, frame, material, light
                )
                for sitter, layers in zip(batch, pictures, strict=True):
                    picture = added_light(0 * layers[0], layers[1]) if light.glows else layers[0]
                    found[_Moment(material, sitter)] = picture
                yield len(found) / len(moments)
        return [found[moment] for moment in moments]
