"""What tells an installed effect from others after it is renamed, and from copies of itself."""

import os
import secrets
from typing import Any

import bpy

from ...hashing import digest
from ..common.faults import guarded
from ..common.registry import Registry
from .effect import EffectSettings


def new_id() -> str:
    return secrets.token_hex(8)


def keep_id(settings: EffectSettings, effect_id: str) -> None:
    """Stores the ID that the effect was installed with. With a new ID, it is an original here."""
    if effect_id != settings.effect_id:
        settings.effect_id, settings.home = effect_id, _place(settings)


def copy_tag(settings: EffectSettings) -> str:
    """Returns "" in the file and scene where the effect got its ID, and elsewhere a hash of those.

    Save As, Append and a new scene all copy the ID, and none of them tells an add-on.
    """
    place = _place(settings)
    return "" if settings.home in ("", place) else place


def _place(settings: Any, path: str | None = None) -> str:
    scene = settings.id_data
    if scene.library:
        path = bpy.path.abspath(scene.library.filepath)
    path = bpy.data.filepath if path is None else path
    file = os.path.normcase(os.path.realpath(path)) if path else ""
    return digest([ascii((file, scene.name)).encode()], 12)


@guarded
def _move_in(path: str, *_more: object) -> None:
    """Makes the first file that a scene is saved to the home of its effects."""
    scenes: Any = () if bpy.data.filepath else bpy.data.scenes
    for scene in (each for each in scenes if each.is_property_set("xyangle")):
        for settings in (scene.xyangle, *scene.xyangle_effects.stored):
            if settings.home == _place(settings):
                settings.home = _place(settings, path)


def register(registry: Registry) -> None:
    registry.append_to(bpy.app.handlers.save_pre, bpy.app.handlers.persistent(_move_in))
