"""Enabling and disabling the add-on."""

from collections.abc import Callable

import bpy

from . import settings
from .common import operator, translation
from .common.registry import Registry
from .engine_view import inset, movies, refreshing
from .engine_view import panel as engine_view_panel
from .engine_view import settings as engine_view_settings
from .importing import panel as importing_panel
from .posing import angles, rings
from .posing import panel as posing_panel
from .scene import performer
from .settings import effect_list, identity, migration
from .ui import (
    actions,
    advanced,
    character,
    copy_angles,
    effects,
    export_text,
    fight,
    menus,
    moves,
    own_code,
    panels,
    preferences,
    presets,
    questions,
    results,
    set_up,
    snippet,
    sprites,
)

MODULES = (
    *(
        translation,
        settings,
        effect_list,
        identity,
        migration,
        preferences,
        questions,
        results,
        menus,
    ),
    *(set_up, sprites, actions, performer, moves, panels, own_code, fight),
    *(effects, export_text, character, presets, advanced, snippet),
    *(angles, rings, copy_angles, posing_panel),
    *(engine_view_settings, inset, movies, refreshing, engine_view_panel),
    importing_panel,
    operator,  # Last, so that running work is cancelled while all else is still there.
)
"""Each has `register(registry)`."""

_enabled = Registry()


def register(command_line: Callable[[list[str]], int]) -> None:
    # A failure half way leaves nothing behind, so enabling can be tried again.
    with Registry() as registry:
        for module in MODULES:
            module.register(registry)
        command = bpy.utils.register_cli_command("xyangle", command_line)
        registry.callback(bpy.utils.unregister_cli_command, command)
        _enabled.push(registry.pop_all())


def unregister() -> None:
    _enabled.close()
