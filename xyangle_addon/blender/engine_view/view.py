"""A sampled effect and its playback, from when the engine view opens until it closes.

It holds no Blender data, which undo would make invalid.
"""

import time
from collections.abc import Iterator

import bpy
import numpy as np

from ...effect.model import Effect
from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...messages import Message, UserError
from ...mugen.character import Character
from ...preview.assets import gather_assets
from ...preview.clip import BLANK, Box, Clip
from ...preview.playback import CharacterPose, PlayableEffect, PlaybackSetup
from ...progress import Steps
from ..common.faults import guarded
from ..common.operator import redraw
from ..export.job import ExportJob
from ..scene.performer import performance_of
from .watching import Watcher

_SLICE_SECONDS = 0.03


class EngineView:
    def __init__(self, context: bpy.types.Context, job: ExportJob, effect: Effect) -> None:
        self.effect, self.options = effect, job.options
        path = job.source.character
        character = Character(path) if path and path.is_file() else None
        self._poses: list[CharacterPose] = []
        if character and self.options.move is not None:
            performance = performance_of(character, self.options)
            self._poses = performance.character_poses[performance.first :]
        own = {pose.anim for pose in self._poses if pose.anim is not None}
        self._assets = gather_assets(effect, self.options.first_anim, character, own)
        self._playables: dict[bool, PlayableEffect] = {}
        self._frames = [BLANK] * len(effect.frames)
        self._replay: Iterator[float] = iter(())
        # Blender tells timers apart by identity, and each `self._work` is a new object.
        self._timer = self._work
        self.watcher = Watcher(context, job.source.things)
        self.is_quick = True
        """Whether it refreshes by itself, which it does until that has once proved too slow."""
        self.progress: float | None = None
        self.error: Message | None = None
        self.angles: dict[tuple[str, Angles], Floats] = {}
        """The angle curves that have been drawn, by the sprite's name and the system."""
        self.clip: Clip
        self.bounds: Box = (0, 0, *self.options.screen.size)

    def play(self, playback: PlaybackSetup) -> Steps[None]:
        """Plays the effect into `clip`. Each tick replaces the old one as soon as it is played."""
        steerable = bool(playback.sliders)
        if steerable not in self._playables:
            self._playables[steerable] = PlayableEffect(
                self.effect, self.options, self._assets, steerable, self._poses
            )
        playable = self._playables[steerable]
        self.clip = playable.clip(self._frames, playback)
        for tick, frame in enumerate(playable.frames(playback)):
            self._frames[tick] = frame
            yield tick / playable.ticks
        self.bounds = self.clip.bounds()

    def finish_later(self, replay: Iterator[float]) -> None:
        """Plays the rest between redraws, so that the author can go on working or drag a slider."""
        self._replay, self.progress, self.error = replay, 0, None
        if not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer)

    def tick_at(self, frame: float) -> int:
        """Returns the tick nearest to a frame. Outside the range that is the first or the last."""
        frames = self.effect.frames
        after = min(int(np.searchsorted(frames, frame)), len(frames) - 1)
        return after - int(after > 0 and frame - frames[after - 1] < frames[after] - frame)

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
