"""Adds everything to Blender, and takes it out again in the reverse order."""

from collections.abc import Callable
from contextlib import ExitStack

import bpy

from . import engine_view, settings, translation
from .ui import sidebar

PARTS = (translation, settings, sidebar, engine_view)

_registered = ExitStack()


def register(command_line: Callable[[list[str]], int]) -> None:
    # A failure half way leaves nothing behind, so enabling can be tried again.
    with ExitStack() as undo:
        for part in PARTS:
            part.register()
            undo.callback(part.unregister)
        command = bpy.utils.register_cli_command("xyangle", command_line)
        undo.callback(bpy.utils.unregister_cli_command, command)
        _registered.push(undo.pop_all())


def unregister() -> None:
    _registered.close()
