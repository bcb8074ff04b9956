"""What the view layer's collections, and an object's own flags, let a render show of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bpy.types import Object, ViewLayer

from ...common.animation import animated_paths
from .materials.reader import MaterialInfo


class Visibility:
    """A collection that holds the whole effect counts as on, since authors switch off the effects
    that they are not working on."""

    def __init__(self, layer: ViewLayer, effect: Iterable[Object]) -> None:
        self._layer = layer
        root: Any = layer.layer_collection
        self.objects = dict.fromkeys(_switched_on(root, set(effect)))
        """All of the scene that is in a collection which renders."""
        self._shelved = set(root.collection.all_objects) - self.objects.keys()

    def is_disabled(self, obj: Object) -> bool:
        is_off = obj.hide_render and "hide_render" not in animated_paths(obj)
        return is_off or obj in self._shelved

    def only_lights(self, obj: Object) -> bool:
        """Says whether the camera misses it, while its shadow and its light fall on others."""
        is_off = not obj.visible_camera and "visible_camera" not in animated_paths(obj)
        return is_off or obj.indirect_only_get(view_layer=self._layer)

    def is_holdout(self, obj: Object, infos: Collection[MaterialInfo]) -> bool:
        """Says whether it shows nothing, and hides what is behind it."""
        by_material = bool(infos) and all(info.holdout for info in infos)
        return by_material or obj.is_holdout or obj.holdout_get(view_layer=self._layer)


def _switched_on(entry: Any, effect: set[Object]) -> Iterator[Object]:
    yield from entry.collection.objects
    for child in entry.children:
        # Excluding a collection also marks all those in it, which then says nothing of them.
        is_off = child.collection.hide_render or (child.exclude and not entry.exclude)
        if not is_off or effect <= set(child.collection.all_objects):
            yield from _switched_on(child, effect)
