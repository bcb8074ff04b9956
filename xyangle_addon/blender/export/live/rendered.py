"""The few pictures that show a rendered facet on all ticks, and on all copies of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....effect.encoding.encoder import Encoder
from ....effect.encoding.flipbook import Flipbook
from ....effect.imaging.condensing import Condensed, as_fades
from ....effect.model import Cel
from ....geometry.arrays import Floats, Pixels
from ....geometry.tracks import last_known
from ....progress import Steps, part
from ...scene.planes import Pair
from ..read.reading import Reading
from ..read.source import object_of
from ..render.stand_ins import CopyInputs, StandIns
from ..render.style import RenderStyle
from .unpainted import UnpaintedSprite

_THUMBNAIL, _THUMBNAIL_OF_MANY = 48, 16
"""Pixels across. Small renders tell which pictures are alike, before any is made at full size."""
_MANY = 200
_WORTH_A_TRIAL = 4
"""Pictures."""
_SAMPLES_OF_MANY = 8


@dataclass(frozen=True)
class _Appearance:
    """All that decides a picture."""

    material: tuple[float, ...]
    copy: CopyInputs


class RenderedFacet:
    """Its sprites share one patch."""

    def __init__(
        self,
        stand_ins: StandIns,
        reading: Reading,
        sharing: Sequence[UnpaintedSprite],
        style: RenderStyle,
    ) -> None:
        self._stand_ins, self._first, self._style = stand_ins, sharing[0], style
        self._frames: dict[tuple[float, ...], float] = {}
        self._appearances: dict[_Appearance, int] = {}
        self._numbers = {each: self._note(each, reading) for each in sharing}

    def render(
        self, size: Pair | None, encoder: Encoder
    ) -> Steps[tuple[list[Pixels], dict[UnpaintedSprite, Condensed], int]]:
        """Returns the pictures, which one each sprite shows, and by what factor they are smaller
        than `size`. With no `size`, each is one pixel."""
        appearances, small, factor = list(self._appearances), size, 1
        if len(appearances) >= _WORTH_A_TRIAL:
            self._style = replace(self._style, samples=_SAMPLES_OF_MANY)
        if size and len(appearances) > 1:
            most = _THUMBNAIL if len(appearances) < _MANY else _THUMBNAIL_OF_MANY
            small = (min(size[0], most), min(size[1], most))
        first = yield from part(self._pictures(appearances, small), 0, 0.3)
        chosen, fades = as_fades(np.array(first))
        kept, chosen = np.unique(chosen, return_inverse=True)
        pictures = [first[number] for number in kept]
        if size and small != size:
            if len(kept) >= _WORTH_A_TRIAL and self._first.patch.alone:
                busiest = max(kept, key=lambda number: first[number].std(axis=(0, 1)).sum())
                (trial,) = yield from part(self._pictures([appearances[busiest]], size), 0.3, 0.3)
                factor = encoder.factor_for(self._flipbook(trial), len(kept))
            size = (max(size[0] // factor, 2), max(size[1] // factor, 2))
            pictures = yield from part(self._pictures([appearances[n] for n in kept], size), 0.3, 1)
        shown = {each: Condensed(chosen[n], fades[n]) for each, n in self._numbers.items()}
        return pictures, shown, factor

    def _flipbook(self, picture: Pixels) -> Flipbook:
        sprite = self._first.sprite
        art = replace(sprite.art, cels=[Cel(picture)])
        return Flipbook(replace(sprite, art=art), 0 * sprite.visible, sprite.opacity, 1)

    def _note(self, unpainted: UnpaintedSprite, reading: Reading) -> list[int]:
        """Returns the number of its appearance on each tick."""
        info, track, frames = self._first.patch.info, unpainted.track, reading.recording.frames
        keyed = [*info.keyed, *[np.floor(frames)] * info.plays_images]
        material: Floats = np.reshape(keyed, (len(keyed), len(frames))).T.round(5)
        colour: Floats = np.ones((4, 1), np.float32)
        if info.reads_object_colour:
            colour = reading.recording.transforms.channel(object_of(track.obj), "color")
        colour = np.broadcast_to(colour.T.round(4), (len(frames), 4))
        inputs = dict(zip(track.ticks, track.inputs, strict=False))
        numbers = np.full(len(frames), -1)
        for tick in reading.picture_frames(unpainted.sprite.visible)[0].tolist():
            told = tuple(map(tuple, inputs[tick].round(3).tolist())) if inputs else ()
            copy = CopyInputs(tuple(colour[tick].tolist()), told)
            appearance = _Appearance(tuple(material[tick].tolist()), copy)
            self._frames.setdefault(appearance.material, float(frames[tick]))
            numbers[tick] = self._appearances.setdefault(appearance, len(self._appearances))
        return list(numbers[last_known(numbers >= 0)].tolist())

    def _pictures(
        self, appearances: Sequence[_Appearance], size: Pair | None
    ) -> Steps[list[Pixels]]:
        copies = defaultdict(list)
        for appearance in appearances:
            copies[appearance.material].append(appearance.copy)
        found: dict[_Appearance, Pixels] = {}
        at_once, patch = self._stand_ins.at_once(size or (1, 1)), self._first.patch
        for material, waiting in copies.items():
            for start in range(0, len(waiting), at_once):
                batch, frame = waiting[start : start + at_once], self._frames[material]
                pictures = self._stand_ins.pictures(
                    patch, size, batch, frame, material, self._style
                )
                found |= {_Appearance(material, c): p for c, p in zip(batch, pictures, strict=True)}
                yield len(found) / len(appearances)
        return [found[appearance] for appearance in appearances]
