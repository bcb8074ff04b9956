"""A sampled effect and its playback, from when the engine view opens until it closes.

It holds no Blender data, which undo would make invalid.
"""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import bpy
import numpy as np

from ...effect.model import Effect
from ...messages import Message, UserError
from ...mugen.character import Character
from ...preview.clip import BLANK, Box, Clip
from ...preview.gallery import gather
from ...preview.playback import CharacterPose, PlaybackSetup, Show
from ..common.operator import redraw
from ..export.job import ExportJob
from ..scene.performer import performance_of
from .watching import Watcher

_SLICE_SECONDS = 0.03


@dataclass(frozen=True)
class Controls:
    playback: PlaybackSetup
    sliders: tuple[float, ...]
    """Empty while the effect's own steering is used."""


class Session:
    def __init__(self, context: bpy.types.Context, job: ExportJob, effect: Effect) -> None:
        self.effect, self.options = effect, job.options
        path = job.source.character
        character = Character(path) if path and path.is_file() else None
        self._stances: list[CharacterPose] = []
        if character and self.options.move is not None:
            performance = performance_of(character, self.options)
            self._stances = performance.character_poses[performance.first :]
        own = {
            character_pose.anim
            for character_pose in self._stances
            if character_pose.anim is not None
        }
        self._gallery = gather(effect, self.options.first_anim, character, own)
        self._shows: dict[bool, Show] = {}
        self._frames = [BLANK] * len(effect.frames)
        self._replay: Iterator[float] = iter(())
        # Blender tells timers apart by identity, and each `self._work` is a new object.
        self._timer = self._work
        self.watcher = Watcher(context, job.source.things)
        self.is_quick = True
        """Until sampling it again has proved too slow to do unasked."""
        self.progress: float | None = None
        self.error: Message | None = None
        self.clip: Clip
        self.bounds: Box = (0, 0, *self.options.screen.size)

    def play(self, controls: Controls) -> Generator[float, None, None]:
        """Each tick replaces the old one as soon as it is played."""
        steerable = bool(controls.sliders)
        if steerable not in self._shows:
            self._shows[steerable] = Show(
                self.effect, self.options, self._gallery, steerable, self._stances
            )
        show = self._shows[steerable]
        self.clip = show.clip(self._frames, controls.playback)
        for tick, frame in enumerate(show.frames(controls.playback, controls.sliders)):
            self._frames[tick] = frame
            yield tick / show.ticks
        self.bounds = self.clip.bounds()

    def finish_later(self, playback: Iterator[float]) -> None:
        """In slices between redraws, so that the author can go on working or dragging a slider."""
        self._replay, self.progress, self.error = playback, 0, None
        if not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer)

    def tick_at(self, frame: float) -> int:
        """The nearest one. Outside the range that is the first or the last."""
        frames = self.effect.frames
        after = min(int(np.searchsorted(frames, frame)), len(frames) - 1)
        return after - int(after > 0 and frame - frames[after - 1] < frames[after] - frame)

    def stop(self) -> None:
        self.watcher.stop()
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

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


_session: Session | None = None


def current_session() -> Session | None:
    return _session


def set_session(session: Session | None) -> None:
    global _session
    if _session:
        _session.stop()
    _session = session
    if session:
        session.watcher.start()
