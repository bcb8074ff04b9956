"""What happens after an exception that we did not foresee, in an operator, a timer or a handler."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import bpy

from ...messages import fault_message
from .properties import read_values, write_values

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_ADDED_DATA = ("objects", "collections", "meshes", "cameras", "lights", "materials", "images")

_reported: set[tuple[str, type]] = set()


def guarded(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result | None]:
    """Makes a timer or a handler report each kind of fault once. A timer then stops."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result | None:
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            if (kind := (repr(function), type(error))) not in _reported:
                _reported.add(kind)
                _show(fault_message(error).render(bpy.app.translations.pgettext_iface))
            return None

    return call


def _show(text: str) -> None:
    """Prints it, and opens a popup from a timer, as a handler may not."""

    def draw(menu: Any, _context: object) -> None:
        menu.layout.label(text=text, translate=False)

    def pop_up() -> None:
        manager: Any = bpy.context.window_manager
        for window in manager.windows[:1]:
            with bpy.context.temp_override(window=window):
                manager.popup_menu(draw, title="XYangle", icon="ERROR")

    print(text)
    if not bpy.app.background:
        bpy.app.timers.register(pop_up)


def checkpoint(scene: Any) -> Callable[[], None]:
    """Returns a function that deletes the data added since, and puts our settings and the timeline
    back. An export undoes its own changes to the author's data."""
    existing = {block.session_uid for block in _data()}
    groups = {name: read_values(getattr(scene, name)) for name in ("xyangle", "xyangle_effects")}
    del groups["xyangle_effects"]["active"]  # Setting it would switch effects once more.
    timeline = scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base

    def go_back() -> None:
        with suppress(Exception):  # The first fault is the one to report.
            for name, values in groups.items():
                write_values(getattr(scene, name), values)
            scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = timeline
            bpy.data.batch_remove([each for each in _data() if each.session_uid not in existing])

    return go_back


def _data() -> list[Any]:
    return [b for kind in (*_ADDED_DATA, "actions", "texts") for b in getattr(bpy.data, kind)]
