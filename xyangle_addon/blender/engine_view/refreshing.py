"""Sampling the scene for the engine view: on a click, and by itself when that is quick."""

import time
from contextlib import closing
from typing import Any

import bpy

from ...messages import UserError
from ...progress import Steps, TooSlow, part
from ..common.operator import redraw
from ..common.registry import Registry
from ..common.temporary import is_sampling
from ..export.job import ExportJob, read_job
from ..export.run import sample_steps
from ..settings import scene_settings
from .inset import inset
from .session import Session, current_session
from .settings import view_settings

QUICK_SECONDS = 0.25
_LOOK_EVERY = 0.2


def refresh(context: bpy.types.Context, job: ExportJob) -> Steps[None]:
    settings, former = view_settings(context), current_session()
    if former is None or former.options.target is not job.options.target:
        settings.engine = job.options.target.name
    session = Session(context, job, (yield from part(sample_steps(context, job), 0, 0.9)))
    playback = session.play(settings.controls())
    next(playback)  # This exports, and so raises whatever Export would.
    inset.open(session)
    session.finish_later(playback)
    redraw(context)
    if not bpy.app.timers.is_registered(follow_edits):
        bpy.app.timers.register(follow_edits, first_interval=_LOOK_EVERY)


def follow_edits() -> float | None:
    context, session = bpy.context, current_session()
    if session is None:
        return None
    watcher = session.watcher
    watcher.compare_settings(context.scene)
    if not (watcher.has_news and session.is_quick and _is_idle(context, session)):
        return _LOOK_EVERY
    watcher.has_news, deadline = False, time.monotonic() + QUICK_SECONDS
    try:
        # Selecting something to move it must not change what the view shows.
        by_selection = scene_settings(context.scene).source == "SELECTED"
        job = read_job(context, things=watcher.things(context.scene) if by_selection else ())
        with closing(refresh(context, job.with_source(hurried=True))) as steps:
            for _ in steps:
                if time.monotonic() > deadline:
                    raise TooSlow
        (current_session() or session).is_quick = time.monotonic() < deadline
    except TooSlow:
        session.is_quick = False
    except UserError as error:  # The next edit may mend it.
        session.error = error.message
    redraw(context)
    return _LOOK_EVERY


def _is_idle(context: Any, session: Session) -> bool:
    """Stepping through the frames would disturb a drag, a render, or Edit Mode's own undo."""
    return (
        context.scene.session_uid == session.watcher.scene_id
        and context.mode in {"OBJECT", "POSE"}
        and not (is_sampling() or bpy.app.is_job_running("RENDER"))
        and not any(window.modal_operators for window in context.window_manager.windows)
    )


def _stop() -> None:
    if bpy.app.timers.is_registered(follow_edits):
        bpy.app.timers.unregister(follow_edits)


def register(registry: Registry) -> None:
    registry.callback(_stop)
