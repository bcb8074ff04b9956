"""The pictures of a group of objects that Blender renders together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....effect.encoding.blending import to_bytes
from ....effect.encoding.flipbook import NOTHING
from ....effect.encoding.layers import behind_and_in_front
from ....effect.imaging.masks import trimmed
from ....effect.imaging.resizing import enlarged
from ....effect.model import Cel
from ..decide.groups import Group
from ..render.cache import Arrays, nearly_same
from ..render.shot import Moment, Shot, State
from ..render.studio import Studio
from ..render.style import LIT_SAMPLES, RenderStyle
from .bounds import AROUND, Bounds
from .framing import Cropped, InFrames

_FEWER_SAMPLES = (2, 4, 8, 16)
_ROUGH_SAMPLES = 2


class Quality(NamedTuple):
    factor: int
    """The width of a pixel, counted in the finest."""
    style: RenderStyle


class Due(NamedTuple):
    """A picture, and the tick from which it shows."""

    tick: int
    moment: Moment
    state: State
    """Pictures that look the same have the very same."""


class GroupPictures:
    def __init__(self, studio: Studio, group: Group) -> None:
        self.group, self._studio, self._reading = group, studio, studio.reading
        self.bounds = Bounds(self._reading, group)
        self._shot = Shot(studio, group.objects, group.masks)
        self._taken: dict[object, Cel] = {}
        self._states: dict[str, list[State]] = defaultdict(list)
        self.has_rendered = False
        reads_window = any(info.reads_window for info in self._shot.materials)
        self._composites = bool(self._reading.conditions.compositor)
        is_framed = self.bounds.present.any() and (self._composites or reads_window)
        self.framing = (InFrames if is_framed else Cropped)(studio, self._shot, self.bounds)

    @property
    def best(self) -> Quality:
        """It is as the author would render it, and is what cheaper ways are compared with."""
        shot, conditions = self._shot, self._reading.conditions
        # Only Cycles lets the stage show through glass.
        needs_cycles = conditions.has_cycles and any(info.refracts for info in shot.materials)
        style = replace(shot.style, own_engine=not needs_cycles)
        if any(info.lit for info in shot.materials):
            style = replace(style, samples=LIT_SAMPLES)
        if self._composites:  # Several of the author's pixels become one, so each needs fewer.
            samples = max(style.samples >> 2 * (self.framing.halvings or 0), _ROUGH_SAMPLES)
            style = replace(style, halvings=0, samples=samples)
        return Quality(1, style)

    def cheaper(self, factor: int, fewest_samples: int) -> Iterator[Quality]:
        """Yields ways to render with pixels of this width, the quickest first."""
        studio, shot, (_, best) = self._studio, self._shot, self.best
        styles = [best]
        if (most := self.framing.halvings) is not None and self._composites:
            factor = 2 ** (factor.bit_length() - 1)
            most += factor.bit_length() - 1
            styles = [replace(best, halvings=n, samples=LIT_SAMPLES) for n in range(most, 0, -1)]
        may_stand_in = shot.is_only_meshes and not shot.is_lit
        if may_stand_in and styles and studio.engine(best) != studio.engine(shot.style):
            styles.insert(0, replace(styles[0], own_engine=False))
        for style in styles:
            counts = [n for n in _FEWER_SAMPLES if fewest_samples <= n < studio.samples(style)]
            yield from (
                Quality(factor, replace(style, samples=n)) for n in (*counts, style.samples)
            )
        yield Quality(factor, best)

    def due(self, step: int) -> list[Due]:
        """Returns the pictures that are needed if every `step`th frame has one."""
        found, bounds = [], self.bounds
        for tick, frame in zip(*self._reading.picture_frames(bounds.present, step), strict=True):
            moment = bounds.moment(int(tick), float(frame))
            is_cut_off = (bounds.box(moment) == bounds.reach).any()
            state = self._shot.state(moment, bool(is_cut_off or bounds.split[tick]))
            known = self._states[state.digest]
            twins = (
                each for each in known[-1:] + known if nearly_same(each.offsets, state.offsets)
            )
            if (twin := next(twins, None)) is None:
                known.append(state)
            found.append(Due(int(tick), moment, twin or state))
        return found

    def whole(self, due: Due, quality: Quality, **far: float) -> Cel:
        def render() -> Arrays:
            self.has_rendered = True
            cel = self.framing.picture(due.moment, quality.factor, quality.style, **far)
            return cel.pixels, np.array(cel.offset)

        if (key := (id(due.state), quality, *far)) not in self._taken:
            detail = (self.framing.pixel, self.framing.detail, quality, far)
            pixels, offset = self._shot.cached(due.state, detail, render)
            self._taken[key] = Cel(pixels, offset=(int(offset[0]), int(offset[1])))
        return self._taken[key]

    def sides(self, due: Due, quality: Quality) -> Sequence[Cel]:
        """Returns what is behind the player, and what is in front of him."""
        whole, bounds = self.whole(due, quality), self.bounds
        if not (bounds.split[due.tick] and whole.pixels.size):
            is_behind = bounds.split.any() and (bounds.near + bounds.far)[due.tick] > 2 * AROUND
            return (whole, NOTHING) if is_behind else (NOTHING, whole)
        # It only says how to share the whole picture out, so a quarter of the pixels will do.
        style = replace(quality.style, samples=min(quality.style.samples, 2 * _ROUGH_SAMPLES))
        rough = self.whole(due, Quality(2 * quality.factor, style), far=0)
        parts = behind_and_in_front(whole.pixels, to_bytes(enlarged(rough, 2, whole)))
        cuts = (trimmed(part, glows=True) for part in parts)
        x, y = whole.offset
        return [Cel(pixels, offset=(x + left, y + top)) for pixels, (left, top) in cuts]
