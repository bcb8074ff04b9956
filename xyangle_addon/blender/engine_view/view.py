"""A sampled effect and its playback, from when the engine view opens until it closes.

It holds no Blender data, which undo would make invalid.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...effect.encoding.storage import SpriteFormat
from ...effect.model import Effect
from ...export.options import Options
from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...importing.performance import Performance
from ...install.placing.depth import in_eight_bits, sprite_format_of
from ...messages import Message, UserError
from ...mugen.character import Character
from ...mugen.engine import TICKS_PER_SECOND
from ...preview.assets import gather_assets
from ...preview.clip import BLANK, Box, Clip
from ...preview.playback import PlayableEffect, PlaybackSetup, clip_of, play_together
from ...progress import Steps, part
from ..common.faults import guarded
from ..common.operator import redraw
from ..export.job import ExportJob, read_job
from ..export.run import sample_steps
from ..scene.performer import performance_of
from ..settings.effect import name_of
from ..settings.effect_list import active_effect, effect_list, effects_of
from ..settings.moves import move_rows
from .watching import Watcher

_SLICE_SECONDS = 0.03
Samples = dict[str, tuple[Effect, Options]]
"""Sampled effects by their names."""


def _sample_companions(context: Any, job: ExportJob, known: Samples) -> Steps[Samples]:
    """Samples the other effects that the job's move starts, unless they are `known`."""
    scene, move, found = context.scene, job.options.move, {}
    for index, each in enumerate(effects_of(scene)):
        name, times = name_of(each), {row.move: row.start_time for row in move_rows(each)}
        if index == effect_list(scene).index or move not in times or each.source != "COLLECTION":
            continue
        if name in known:
            effect, options = known[name]
        else:
            try:
                with active_effect(scene, index):
                    other = read_job(context).with_source(hurried=job.source.hurried)
                    effect, options = (yield from _sample(context, other)), other.options
            except UserError:  # It says why when it is the active one.
                continue
        found[name] = effect, replace(options, move=move, start_time=times[move])
    return found


def _sample(context: bpy.types.Context, job: ExportJob) -> Steps[Effect]:
    """Returns the effect with the sprites that the chosen character would get."""
    if character := job.source.character:
        job = job.with_source(sprite_format=sprite_format_of(character))
    effect = yield from sample_steps(context, job)
    is_eight_bit = job.options.eight_bit or job.source.sprite_format is SpriteFormat.EIGHT_BIT
    return in_eight_bits(effect) if is_eight_bit else effect


def new_view(context: bpy.types.Context, job: ExportJob, known: Samples) -> Steps["EngineView"]:
    """Samples the active effect last, so that the character is left performing for it."""
    companions = yield from part(_sample_companions(context, job, known), 0, 0.3)
    effect = yield from part(_sample(context, job), 0.3, 1)
    return EngineView(context, job, effect, companions)


class EngineView:
    def __init__(
        self, context: bpy.types.Context, job: ExportJob, effect: Effect, companions: Samples
    ) -> None:
        self.effect, self.options = effect, job.options
        path, self._step = job.source.character, job.source.frames_per_second / TICKS_PER_SECOND
        character = Character(path) if path and path.is_file() else None
        self.samples = {job.options.name: (effect, job.options)} | (companions if character else {})
        self._parts: list[Callable[[bool], PlayableEffect]] = []
        """Each takes whether the sliders steer it."""
        performances = [self._add(*each, character) for each in self.samples.values()]
        ticks, self._first, self.timeline = len(effect.frames), 0, list(range(len(effect.frames)))
        """The clip's tick for each of the timeline's, from where the move begins."""
        if own := performances[0]:
            pairs = zip(performances, self.samples.values(), strict=True)
            ends = [
                p.timeline(len(e.frames))[p.first + len(e.frames) - 1] for p, (e, _) in pairs if p
            ]
            ticks, self._first = max(max(ends) + 1, len(own.poses) * own.ends), own.first
            self.timeline = [tick for tick in own.timeline(ticks) if tick < ticks]
        self._frames = [BLANK] * ticks
        self._replay: Iterator[float] = iter(())
        # Blender tells timers apart by identity, and each `self._work` is a new object.
        self._timer = self._work
        self.watcher = Watcher(context, job.source.objects)
        self.is_quick = True
        """Whether it refreshes by itself, which it does until that has once proved too slow."""
        self.progress: float | None = None
        self.error: Message | None = None
        self.angles: dict[tuple[str, Angles], Floats] = {}
        """The angle curves that have been drawn, by the sprite's name and the system."""
        self.clip: Clip
        self.bounds: Box = (0, 0, *self.options.screen.size)

    def _add(
        self, effect: Effect, options: Options, character: Character | None
    ) -> Performance | None:
        played = character and options.move is not None and performance_of(character, options)
        poses, first = (played.poses, played.first) if played else ([], 0)
        own = {pose.anim for pose in poses if pose.anim is not None}
        assets = gather_assets(effect, options.first_anim, character, own)
        self._parts.append(
            cache(lambda steered: PlayableEffect(effect, options, assets, steered, poses, first))
        )
        return played or None

    def play(self, playback: PlaybackSetup) -> Steps[None]:
        """Plays the effects into `clip`. Each tick replaces the old one as soon as it is played."""
        effects = [self._parts[0](bool(playback.sliders))]
        for companion in self._parts[1:]:
            with suppress(UserError):
                effects.append(companion(False))
        self.clip = clip_of(effects, self._frames, playback)
        for tick, frame in enumerate(play_together(effects, playback, len(self._frames))):
            self._frames[tick] = frame
            yield tick / len(self._frames)
        self.bounds = self.clip.bounds()

    def finish_later(self, replay: Iterator[float]) -> None:
        """Plays the rest between redraws, so that the author can go on working or drag a slider."""
        self._replay, self.progress, self.error = replay, 0, None
        if not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer)

    @property
    def frame_range(self) -> tuple[int, int]:
        """The frames on which the move begins, and on which it and all its effects are over."""
        ticks = np.array([0, len(self.timeline) - 1]) - self._first
        first, last = self.effect.frames[0] + ticks * self._step
        return math.floor(first), math.ceil(last)

    def tick_at(self, frame: float) -> int:
        """Returns the effect's tick that is nearest to a frame. It is negative before it starts."""
        tick = round((frame - float(self.effect.frames[0])) / self._step)
        return max(-self._first, min(tick, len(self.timeline) - 1 - self._first))

    def clip_tick(self, tick: int) -> int:
        return self.timeline[self._first + tick]

    def stop(self) -> None:
        self.watcher.stop()
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

    @guarded
    def _work(self) -> float | None:
        deadline = time.monotonic() + _SLICE_SECONDS
        redraw(bpy.context)
        try:
            for self.progress in self._replay:  # noqa: B020
                if time.monotonic() > deadline:
                    return 0.001
        except UserError as error:
            self.error = error.message
        self.progress = None
        return None


_open_view: EngineView | None = None


def open_view() -> EngineView | None:
    return _open_view


def set_open_view(view: EngineView | None) -> None:
    global _open_view
    if _open_view:
        _open_view.stop()
    _open_view = view
    if view:
        view.watcher.start()
