"""The side of `xyangle export` that needs Blender: the open file, and things in it by name."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import bpy

from ..messages import UserError, listed
from . import settings
from .common.registry import Registry
from .export.job import ExportJob, read_job
from .settings import effect_list, migration, moves
from .settings.effect import name_of


def open_blend(path: Path | None) -> None:
    """With the bpy package the add-on is not enabled, so its settings are registered here."""
    if not hasattr(bpy.types.Scene, "xyangle"):
        for module in (settings, effect_list, migration):
            module.register(Registry())
    if path is None:
        migration.migrate_file()
        return
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False)
    except RuntimeError as error:
        raise UserError(
            'Blender cannot open "{path}". {cause}',
            path=path,
            cause=str(error).strip().removeprefix("Error: "),
        ) from error


def named_objects(objects: Sequence[str], bones: Sequence[Sequence[str]]) -> list[Any]:
    found = [_named(bpy.data.objects, name) for name in objects]
    for armature, bone in bones:
        found.append(_named(getattr(_named(bpy.data.objects, armature).pose, "bones", {}), bone))
    return found


def named_job(
    objects: Sequence[str], bones: Sequence[Sequence[str]], collection: str | None, installing: bool
) -> ExportJob:
    return read_job(
        bpy.context,
        objects=named_objects(objects, bones),
        collection=None if collection is None else _collection(collection),
        installing=installing,
    )


def chosen_effects(name: str | None, every: bool) -> Generator[None, None, None]:
    """Makes each the active one in turn: all of them, the named one, or that which is active."""
    scene: Any = bpy.context.scene
    moves.follow_retiming()
    names = [name_of(effect) for effect in effect_list.effects_of(scene)]
    indices: Sequence[int] = [effect_list.effect_list(scene).index]
    if every:
        effect_list.require_own_collections_and_names(scene)
        indices = effect_list.started_first(scene)
    elif name is not None:
        indices = [_named({each: index for index, each in enumerate(names)}, name)]
    for index in indices:
        with effect_list.active_effect(scene, index):
            yield


def state_of_effect(name: str) -> int:
    scene: Any = bpy.context.scene
    effects = {name_of(each): each for each in effect_list.effects_of(scene)}
    return int(_named(effects, name).state)


def context() -> bpy.types.Context:
    return bpy.context


def _collection(name: str) -> Any:
    scene: Any = bpy.context.scene
    return scene.collection if name == scene.collection.name else _named(bpy.data.collections, name)


def _named(items: Any, name: str) -> Any:
    if (found := next((item for key, item in items.items() if key == name), None)) is None:
        raise UserError(
            'There is no "{name}" in this file. It has: {names}.',
            name=name,
            names=listed(list(items.keys())) or "-",
        )
    return found
