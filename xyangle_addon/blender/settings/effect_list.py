"""Several effects in one scene.

The active effect's settings are always `scene.xyangle`, and its range the timeline's. Switching
puts them away in the list and takes out another's. So the rest of the add-on, and users' scripts,
need know of one effect only, and a file without a list simply has one.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Collection, Scene

from ...messages import UserError
from ...mugen.engine import MAX_NUMBER
from ..common.properties import (
    NOT_KEYED,
    CollectionProperty,
    IntProperty,
    IntVectorProperty,
    read_values,
    write_values,
)
from ..common.registry import Registry
from . import scene_settings
from .effect import EffectSettings, name_of, source_listeners

NUMBERS = ("first_anim", "first_id", "state")
NUMBER_STEP = 1000
"""A new effect's numbers are this far above the others', so that their files do not clash."""

_GIVEN_NAME = "xyangle_name"
"""A custom property of a collection that was made for an effect: the name that we gave it."""

_switching: list[None] = []


class StoredEffect(EffectSettings):
    timeline: Sequence[int] = IntVectorProperty(size=2, options={"HIDDEN"})


def _choose(effects: "EffectList", index: int) -> None:
    scene: Any = effects.id_data
    if index != effects.index and index in range(len(effects.stored)):
        _switch(scene, index)
        show_active_effect(scene)


class EffectList(bpy.types.PropertyGroup):
    stored: Any = CollectionProperty(type=StoredEffect)
    """Empty while there is one effect. The active effect's entry is out of date."""
    index: int = IntProperty(options={"HIDDEN"})
    active: int = IntProperty(
        name="Effect",
        description="The effect that the panels show and export",
        get=lambda effects: effects.index,
        set=_choose,
        options=NOT_KEYED,
    )


def effect_list(scene: Any) -> EffectList:
    effects: EffectList = scene.xyangle_effects
    return effects


def effects_of(scene: Scene) -> list[EffectSettings]:
    """The present settings of each, in the list's order."""
    effects = effect_list(scene)
    found = list(effects.stored)
    found[effects.index : effects.index + 1] = [scene_settings(scene)]
    return found


def started_first(scene: Scene) -> list[int]:
    """The effects' places in the list, with each ahead of those that start it on contact."""
    effects = effects_of(scene)
    following = {name_of(e): e.next_effect for e in effects if e.on_contact == "NEXT"}

    def chain_length(index: int) -> int:
        name, length = name_of(effects[index]), 0
        while name in following and length < len(effects):
            name, length = following[name], length + 1
        return length

    return sorted(range(len(effects)), key=chain_length)


def add_effect(scene: Scene, name: str) -> None:
    """Makes it the active one. It has default settings, but for its numbers and kind of code."""
    effects, others, settings = effect_list(scene), effects_of(scene), scene_settings(scene)
    taken = {name_of(effect).casefold() for effect in others}
    names = [name, *(f"{name} {number}" for number in range(2, len(others) + 2))]
    values = {
        "effect_name": next(each for each in names if each.casefold() not in taken),
        "format": settings.format,
        "self_contained": settings.self_contained,
        "timeline": (scene.frame_start, scene.frame_end),
    }
    for key in NUMBERS:
        highest = max(getattr(effect, key) for effect in others)
        values[key] = min(highest + NUMBER_STEP, MAX_NUMBER)
    if not effects.stored:
        effects.stored.add()
    write_values(effects.stored.add(), values)
    _switch(scene, len(effects.stored) - 1)


def remove_effect(scene: Scene) -> None:
    """Forgets the active one's settings. The one before it, or else after it, becomes active."""
    effects = effect_list(scene)
    gone = effects.index
    effects.active = gone - 1 if gone else 1
    effects.stored.remove(gone)
    effects.index = max(gone - 1, 0)
    if len(effects.stored) == 1:
        effects.stored.clear()


@contextmanager
def active_effect(scene: Scene, index: int) -> Iterator[None]:
    """Makes another effect the active one for a while, without showing it."""
    before = effect_list(scene).index
    _switch(scene, index)
    try:
        yield
    finally:
        _switch(scene, before)


def require_own_collections_and_names(scene: Scene) -> None:
    """Exporting them all must not give one the objects of another, or replace one by another."""
    effects, seen = effects_of(scene), set()
    for effect in effects if len(effects) > 1 else ():
        name = name_of(effect)
        if effect.source != "COLLECTION":
            raise UserError(
                'The effect "{name}" exports whatever is selected. Put its objects in a '
                "collection, and choose that under 2. Effect.",
                name=name,
            )
        if name.casefold() in seen:
            raise UserError('Two effects are named "{name}". Rename one.', name=name)
        seen.add(name.casefold())


def show_active_effect(scene: Scene) -> None:
    """Closes the eye of the other effects' collections, and sends new objects to this one's."""
    settings, layer = scene_settings(scene), bpy.context.view_layer
    own = settings.collection if settings.source == "COLLECTION" else None
    if layer is None or layer.id_data != scene or own is None:
        return
    others = {each.collection for each in effects_of(scene) if each.source == "COLLECTION"}
    entries = list(layer.layer_collection.children)
    for entry in entries:
        entries += entry.children
        collection: Any = entry.collection
        if collection == own:
            entry.hide_viewport = False
            if not entry.exclude:
                layer.active_layer_collection = entry
        elif collection in others:
            is_nested = own in collection.children_recursive or collection in own.children_recursive
            entry.hide_viewport = not is_nested
    # The panels edit the active object, which Blender leaves active when it is hidden.
    active = layer.objects.active
    theirs = {item for collection in others if collection for item in collection.all_objects}
    if active in theirs.difference(own.all_objects):
        layer.update()
        shown = (item for item in own.all_objects if item.visible_get(view_layer=layer))
        layer.objects.active = next(shown, None)


def export_collection(scene: Scene, collection: Collection) -> None:
    """Gives the active effect a collection that was made for it."""
    settings = scene_settings(scene)
    settings.source, settings.collection = "COLLECTION", collection
    collection[_GIVEN_NAME] = collection.name


def _name_collection(scene: Scene) -> None:
    """A collection that the author has named, or that another effect uses, keeps its name."""
    settings = scene_settings(scene)
    own, name = settings.collection, name_of(settings)
    if _switching or not own or own.library or own.get(_GIVEN_NAME) != own.name:
        return
    is_shared = sum(effect.collection == own for effect in effects_of(scene)) > 1
    if not is_shared and own.name.casefold() != name.casefold():
        own.name = name
        own[_GIVEN_NAME] = own.name


def _show_new_source(scene: Scene) -> None:
    """The collection that the author has chosen may be hidden, as that of another effect."""
    if effect_list(scene).stored and not _switching:
        show_active_effect(scene)


def _switch(scene: Scene, index: int) -> None:
    effects, settings = effect_list(scene), scene_settings(scene)
    if index == effects.index:
        return
    old, new = effects.stored[effects.index], effects.stored[index]
    _switching.append(None)
    try:
        write_values(old, read_values(settings, EffectSettings))
        write_values(settings, read_values(new, EffectSettings))
    finally:
        _switching.pop()
    old.timeline = scene.frame_start, scene.frame_end
    scene.frame_start, scene.frame_end = new.timeline
    effects.index = index


def register(registry: Registry) -> None:
    registry.append_to(source_listeners, _show_new_source)
    registry.append_to(source_listeners, _name_collection)
    registry.add_classes(StoredEffect)
    registry.add_settings(EffectList, "xyangle_effects", Scene)
