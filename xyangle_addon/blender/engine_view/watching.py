"""Noticing, at almost no cost, that the scene is no longer what was sampled."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..exporting import is_sampling
from ..jobs import read_options
from ..settings import GUIDE, scene_settings

_DRAWN_DATA = (bpy.types.Action, bpy.types.Material, bpy.types.Image, bpy.types.NodeTree)


class Watcher:
    """Its handler runs on edits. Playing the timeline does not call it."""

    def __init__(self, context: bpy.types.Context) -> None:
        scene: Any = context.scene
        self.scene_id = scene.session_uid
        self.is_stale = False
        self._settings = _fingerprint(scene)
        self._played_from: int | None = None

    def start(self) -> None:
        # Evaluate the scene that sampling restored now, or the handler would take that for an edit.
        bpy.context.view_layer.update()
        for handlers, hook in self._hooks():
            handlers.append(hook)

    def stop(self) -> None:
        for handlers, hook in self._hooks():
            if hook in handlers:
                handlers.remove(hook)

    def _hooks(self) -> list[tuple[Any, Any]]:
        handlers = bpy.app.handlers
        return [
            (handlers.depsgraph_update_post, self._notice),
            (handlers.animation_playback_pre, self._playback_starts),
            (handlers.animation_playback_post, self._playback_stops),
        ]

    def _playback_starts(self, scene: Scene, *_depsgraph: object) -> None:
        self._played_from = scene.frame_current

    def _playback_stops(self, *_scene: object) -> None:
        self._played_from = None

    def compare_settings(self, scene: Scene | None) -> None:
        """The panel calls this too, since Blender reports no update when a script sets one."""
        if not self.is_stale and scene and scene.session_uid == self.scene_id:
            self.is_stale = _fingerprint(scene) != self._settings

    def _notice(self, scene: Scene, depsgraph: Depsgraph) -> None:
        if self.is_stale or is_sampling() or scene.session_uid != self.scene_id:
            return
        # Pressing Play evaluates the animation once more, which looks just like an edit.
        played_from, self._played_from = self._played_from, None
        if played_from is not None and abs(scene.frame_current - played_from) <= 1:
            return
        self.is_stale = any(map(_is_edit, depsgraph.updates))
        self.compare_settings(scene)


def _is_edit(update: bpy.types.DepsgraphUpdate) -> bool:
    changed = update.is_updated_transform or update.is_updated_geometry or update.is_updated_shading
    if isinstance(update.id, bpy.types.Object):
        return changed and not update.id.original.get(GUIDE)
    return isinstance(update.id, _DRAWN_DATA)


def _fingerprint(scene: Scene) -> Hashable:
    """Selecting also counts as an update of the scene, so its settings are compared instead."""
    settings = scene_settings(scene)
    ranged = scene if settings.use_scene_range else settings
    collection = settings.collection
    return (
        replace(read_options(scene), name=""),
        (ranged.frame_start, ranged.frame_end, scene.render.fps, scene.render.fps_base),
        (settings.frame_is_tick, settings.pixels_per_unit, settings.character, settings.source),
        collection and (collection.session_uid, len(collection.all_objects)),
        len(scene.objects),
    )
