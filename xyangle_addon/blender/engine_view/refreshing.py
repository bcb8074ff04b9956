"""Sampling the scene for the engine view: on a click, and by itself when that is quick."""

import time
from contextlib import closing
from typing import Any

import bpy

from ...messages import UserError
from ...progress import Steps, TooSlow, part
from ..common.faults import guarded
from ..common.operator import redraw
from ..common.registry import Registry
from ..common.temporary import is_sampling
from ..export.job import ExportJob, read_job
from ..settings import scene_settings
from .inset import inset
from .settings import view_settings
from .view import EngineView, new_view, open_view

QUICK_SECONDS = 0.25
_POLL_SECONDS = 0.2


def refresh(context: bpy.types.Context, job: ExportJob) -> Steps[None]:
    settings, former = view_settings(context), open_view()
    if former is None or former.options.target is not job.options.target:
        settings.engine = job.options.target.name
    known = former.samples if former and job.source.hurried else {}
    view = yield from part(new_view(context, job, known), 0, 0.9)
    playback = view.play(settings.controls())
    next(playback)  # This exports, and so raises whatever Export would.
    inset.open(view)
    view.finish_later(playback)
    redraw(context)
    if not bpy.app.timers.is_registered(follow_edits):
        bpy.app.timers.register(follow_edits, first_interval=_POLL_SECONDS)


@guarded
def follow_edits() -> float | None:
    context, view = bpy.context, open_view()
    if view is None:
        return None
    watcher = view.watcher
    watcher.compare_settings(context.scene)
    if not (watcher.needs_refresh and view.is_quick and _is_idle(context, view)):
        return _POLL_SECONDS
    watcher.needs_refresh, deadline = False, time.monotonic() + QUICK_SECONDS
    try:
        # Selecting something to move it must not change what the view shows.
        by_selection = scene_settings(context.scene).source == "SELECTED"
        job = read_job(context, objects=watcher.objects(context.scene) if by_selection else ())
        with closing(refresh(context, job.with_source(hurried=True))) as steps:
            for _ in steps:
                if time.monotonic() > deadline:
                    raise TooSlow
        (open_view() or view).is_quick = time.monotonic() < deadline
    except TooSlow:
        view.is_quick = False
    except UserError as error:  # The next edit may mend it.
        view.error = error.message
    redraw(context)
    return _POLL_SECONDS


def _is_idle(context: Any, view: EngineView) -> bool:
    """Whether sampling now would disturb no drag, no render and not Edit Mode's own undo."""
    return (
        context.scene.session_uid == view.watcher.scene_id
        and context.mode in {"OBJECT", "POSE"}
        and not (is_sampling() or bpy.app.is_job_running("RENDER"))
        and not any(window.modal_operators for window in context.window_manager.windows)
    )


def _stop() -> None:
    if bpy.app.timers.is_registered(follow_edits):
        bpy.app.timers.unregister(follow_edits)


def register(registry: Registry) -> None:
    registry.callback(_stop)
