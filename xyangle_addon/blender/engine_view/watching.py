"""Noticing, at almost no cost, that the scene is no longer what was sampled."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..common.animation import animated_paths
from ..common.faults import guarded
from ..common.registry import Registry
from ..common.temporary import is_sampling
from ..export.read.conditions import film_exposure, view_tones
from ..export.read.dependencies import Dependencies
from ..export.read.source import ObjectOrBone, object_of
from ..scene.guides import GAME, find_all
from ..settings import scene_settings
from ..settings.options import read_options

_DRAWN_DATA = {"ACTION", "IMAGE", "LIGHT", "MATERIAL", "NODETREE", "WORLD"}
_OBJECT_FLAGS = {"hide_render", "is_holdout", "visible_camera"}


class Watcher:
    """Notices edits that change the effect. Playing the timeline does not count as one."""

    def __init__(self, context: bpy.types.Context, objects: Sequence[ObjectOrBone]) -> None:
        scene: Any = context.scene
        self.scene_id = scene.session_uid
        self.is_stale = False
        self.needs_refresh = False
        """Whether there was an edit since the last attempt to refresh."""
        self._sampled = [
            (object_of(obj).session_uid, obj.name if obj != object_of(obj) else "")
            for obj in objects
        ]
        watched = Dependencies(
            scene, [*map(object_of, objects), *find_all(scene, GAME)]
        ).that_may_show()
        self._watched = {block.session_uid for block in watched}
        # A keyed flag changes as the timeline plays, which is no edit.
        self._unkeyed_flags = {
            block.session_uid: sorted(_OBJECT_FLAGS.difference(animated_paths(block)))
            for block in watched
            if block.id_type == "OBJECT"
        }
        self._layer_name = getattr(context.view_layer, "name", "")
        self._settings = self._fingerprint(scene)
        self._played_from: int | None = None
        self._hooks = Registry()

    def objects(self, scene: Any) -> list[ObjectOrBone]:
        """Returns the objects and bones that were sampled and are still there."""
        objects = {obj.session_uid: obj for obj in scene.objects}
        there = ((objects[uid], bone) for uid, bone in self._sampled if uid in objects)
        return list(filter(None, (o.pose.bones.get(bone) if bone else o for o, bone in there)))

    def start(self) -> None:
        # Evaluate the scene that sampling restored now, or the handler would take that for an edit.
        bpy.context.view_layer.update()
        handlers = bpy.app.handlers
        self._hooks.append_to(handlers.depsgraph_update_post, self._notice)
        self._hooks.append_to(handlers.animation_playback_pre, self._playback_starts)
        self._hooks.append_to(handlers.animation_playback_post, self._playback_stops)

    def stop(self) -> None:
        self._hooks.close()

    def _playback_starts(self, scene: Scene, *_depsgraph: object) -> None:
        self._played_from = scene.frame_current

    def _playback_stops(self, *_scene: object) -> None:
        self._played_from = None

    def compare_settings(self, scene: Scene | None) -> None:
        """Looks for changed settings, since Blender reports no update when a script sets one."""
        if scene and scene.session_uid == self.scene_id and not is_sampling():
            before, self._settings = self._settings, self._fingerprint(scene)
            if before != self._settings:
                self.is_stale = self.needs_refresh = True

    @guarded
    def _notice(self, scene: Scene, depsgraph: Depsgraph) -> None:
        if self.needs_refresh or is_sampling() or scene.session_uid != self.scene_id:
            return
        # Pressing Play evaluates the animation once more, which looks just like an edit.
        played_from, self._played_from = self._played_from, None
        if played_from is not None and abs(scene.frame_current - played_from) <= 1:
            return
        # Adding an object to a collection counts as new shading for all the others in it.
        regrouped = depsgraph.id_type_updated("COLLECTION")
        if any(self._is_edit(update, regrouped) for update in depsgraph.updates):
            self.is_stale = self.needs_refresh = True
        self.compare_settings(scene)

    def _is_edit(self, update: Any, regrouped: bool) -> bool:
        block = update.id.original
        if block.session_uid not in self._watched:
            return isinstance(block, bpy.types.CompositorNodeTree)
        if block.id_type == "OBJECT":
            reshaded = update.is_updated_shading and not regrouped
            return bool(update.is_updated_transform or update.is_updated_geometry or reshaded)
        return block.id_type in _DRAWN_DATA

    def _fingerprint(self, scene: Any) -> Hashable:
        """Returns the settings to compare, since even selecting counts as a scene update."""
        settings = scene_settings(scene)
        ranged = scene if settings.use_scene_range else settings
        collection = settings.collection
        layer = scene.view_layers.get(self._layer_name)
        return (
            replace(read_options(scene), name=""),
            tuple(guide.session_uid for guide in find_all(scene, GAME)),
            (ranged.frame_start, ranged.frame_end, scene.render.fps, scene.render.fps_base),
            (settings.frame_is_tick, settings.pixels_per_unit, settings.character, settings.source),
            (scene.render.engine, film_exposure(scene), *view_tones(scene).values()),
            collection and (collection.session_uid, len(collection.all_objects)),
            layer and layer.material_override and layer.material_override.session_uid,
            layer and tuple(self._collection_flags(layer.layer_collection)),
            tuple(map(self._flags, filter(self._may_show, scene.objects))),
        )

    def _flags(self, obj: Any) -> Hashable:
        names = self._unkeyed_flags.get(obj.session_uid, ())
        return tuple(getattr(obj, name) for name in names)

    def _may_show(self, obj: Any) -> bool:
        return obj.type == "LIGHT" or obj.session_uid in self._watched

    def _collection_flags(self, entry: Any) -> Iterator[Hashable]:
        """Yields the flags of each collection that hides or masks a part of the effect."""
        for child in entry.children:
            flags = child.exclude, child.holdout, child.indirect_only, child.collection.hide_render
            if any(flags) and any(map(self._may_show, child.collection.all_objects)):
                yield child.collection.session_uid, flags
            yield from self._collection_flags(child)
