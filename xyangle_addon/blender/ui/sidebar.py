"""Adds the sidebar to Blender. Apart from __init__.py, so that any one module can be imported."""

import bpy

from ..settings.scene import screen_listeners
from . import (
    actions,
    character,
    export_panels,
    export_text,
    guides,
    menus,
    preferences,
    presets,
    questions,
    results,
    scene_panels,
    set_up,
    snippet,
    sprites,
)

CLASSES = (
    *preferences.CLASSES,
    *questions.CLASSES,
    *set_up.CLASSES,
    *sprites.CLASSES,
    *actions.CLASSES,
    *export_text.CLASSES,
    *character.CLASSES,
    *presets.CLASSES,
    *results.CLASSES,
    *snippet.CLASSES,
    *menus.CLASSES,
    *scene_panels.CLASSES,
    *export_panels.CLASSES,
)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    actions.add_properties()
    snippet.add_properties()
    menus.add_entries()
    screen_listeners.append(guides.follow_settings)


def unregister() -> None:
    screen_listeners.remove(guides.follow_settings)
    menus.remove_entries()
    snippet.remove_properties()
    actions.remove_properties()
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
