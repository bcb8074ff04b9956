"""Brings the settings that an earlier release stored, in a .blend or a preset, up to date.

No other code knows an old format. To change a stored setting, add a function to `MIGRATIONS`.
"""

from collections.abc import Callable
from typing import Any

import bpy

from ...install.ownership.installed import effect_name
from ..common.operator import before_operators
from ..common.registry import Registry

Stored = Any
"""The values in the file by name, those of retired settings included. An enum is its number."""


def _follow_to_anchor(settings: Any, stored: Stored) -> None:
    follows, other_anchor = stored.pop("follow", True), stored.pop("other_anchor", 1)
    if not follows and "anchor" not in stored:
        stored["anchor"] = other_anchor


def _installed_name_to_id(settings: Any, _stored: Stored) -> None:
    """The scene listed the names that it had installed. Such an install has its name for an ID."""
    names = str(settings.id_data.get("xyangle_installed_as", "")).splitlines()
    if not settings.effect_id and settings.effect_name.strip() in names:
        # This file may be a copy already, so it does not count as the effect's home.
        settings.effect_id, settings.home = effect_name(settings.effect_name), "unknown"


def _speed_to_text(settings: Any, stored: Stored) -> None:
    if "speed" in stored:
        settings.speed = stored.pop("speed")


MIGRATIONS: list[tuple[int, Callable[[Any, Stored], None]]] = [
    (3, _follow_to_anchor),
    (3, _installed_name_to_id),
    (3, _speed_to_text),
]
"""Each runs on every effect's settings that are older than its version.

Versions 1 and 2 stored no number, so they read as 0. So does a scene that has never been saved:
a migration must go by the old values that it finds, and leave other settings alone.
"""
VERSION = max(version for version, _ in MIGRATIONS)


def stored_values(settings: Any) -> Stored:
    """Returns the group's own storage, which Blender 5 keeps apart from custom properties."""
    if hasattr(settings, "bl_system_properties_get"):
        return settings.bl_system_properties_get(do_create=True)
    return settings


def migrate(settings: Any, version: int) -> None:
    """Updates one effect's settings, which were stored by this version."""
    for introduced, migration in MIGRATIONS:
        if version < introduced:
            migration(settings, stored_values(settings))


def migrate_file() -> None:
    """Updates every scene. A linked one is updated in memory, each time that it is loaded."""
    for scene in _scenes_to_update():
        for settings in (scene.xyangle, *scene.xyangle_effects.stored):
            migrate(settings, scene.xyangle.version)
        scene.pop("xyangle_installed_as", None)
        scene.xyangle.version = VERSION


def _scenes_to_update() -> list[Any]:
    """Leaves out scenes without settings, so that other people's files get nothing of ours."""
    scenes: Any = bpy.data.scenes
    used = (s for s in scenes if s.is_property_set("xyangle") and stored_values(s.xyangle).keys())
    return [scene for scene in used if scene.xyangle.version < VERSION]


def register(registry: Registry) -> None:
    registry.on(("load_post", "blend_import_post", "save_pre"), migrate_file)
    # The add-on may be enabled with a file open, and Blender hides `bpy.data` while it registers.
    # A window gets to the timer at once. A script has no timers, so operators migrate too.
    registry.soon(migrate_file)
    registry.append_to(before_operators, migrate_file)
