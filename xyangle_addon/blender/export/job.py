"""The settings of a scene as frozen values, which is all that the rest of the export sees."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ...export.options import Options
from ...install.ownership.record import Origin
from ...messages import UserError
from ..scene.guides import placement
from ..settings import GUIDE, scene_settings
from ..settings.identity import copy_tag
from ..settings.options import as_typed, frames_per_second, read_options
from ..settings.paths import resolve_path
from .read.source import ObjectOrBone, Source, object_of


@dataclass(frozen=True)
class ExportJob:
    source: Source
    options: Options
    origin: Origin | None = None
    imported: tuple[str, ...] = ()
    """The fingerprints of the move's Explods that the effect was imported from."""

    def with_id(self, effect_id: str) -> "ExportJob":
        """Returns it as an effect of its own, which replaces no install of another name."""
        return replace(self, origin=self.origin and replace(self.origin, id=effect_id, copy=""))

    def with_options(self, **changes: Any) -> "ExportJob":
        return replace(self, options=replace(self.options, **changes))

    def with_source(self, **changes: Any) -> "ExportJob":
        return replace(self, source=replace(self.source, **changes))


def read_job(
    context: bpy.types.Context,
    *,
    objects: Iterable[ObjectOrBone] = (),
    collection: bpy.types.Collection | None = None,
    installing: bool = False,
) -> ExportJob:
    """The scene's export. `objects` and `collection` stand in for the scene's own choice."""
    scene = context.scene
    assert scene is not None
    settings = scene_settings(scene)
    picked = tuple(objects)
    if not picked and collection is None:
        if settings.source == "SELECTED":
            picked = selection(context)
        elif (collection := settings.collection) is None:
            raise UserError("No collection is chosen. Choose one, or export the selection.")
    members = sorted(collection.all_objects, key=_name) if collection else []
    chosen = tuple(t for t in dict.fromkeys([*picked, *members]) if not object_of(t).get(GUIDE))
    if not chosen and collection:
        raise UserError(
            'The collection "{name}" has nothing to export. Put the sprites in it.',
            name=collection.name,
        )
    if not chosen:
        raise UserError("Nothing is selected. Select the objects to export.")

    frames: Any = scene if settings.use_scene_range else settings
    source = Source(
        objects=chosen,
        from_collection=not picked,
        first_frame=frames.frame_start,
        last_frame=frames.frame_end,
        frames_per_second=frames_per_second(scene),
        pixels_per_unit=as_typed(settings.pixels_per_unit),
        character=_character_if_there(settings.character),
        placement=placement(scene),
    )
    # Every scene's own collection has the same name.
    named = collection.name if collection and not collection.is_embedded_data else ""
    origin = Origin(
        named, sorted({obj.name for obj in chosen}), settings.effect_id, copy_tag(settings)
    )
    imported = tuple(settings.imported_explods.split())
    return ExportJob(source, read_options(scene, installing=installing), origin, imported)


def file_name_for(job: ExportJob) -> str:
    return f"{bpy.path.clean_name(job.options.name)}.{job.options.format.value}"


def selection(context: bpy.types.Context) -> tuple[ObjectOrBone, ...]:
    assert context.view_layer is not None
    bones = context.selected_pose_bones if context.mode == "POSE" else None
    return tuple(sorted(bones or context.view_layer.objects.selected, key=_name))


def _name(obj: ObjectOrBone) -> tuple[str, str]:
    """Sorted by this, the same scene gives the same IDs however it was selected."""
    return object_of(obj).name_full, obj.name


def _character_if_there(text: str) -> Path | None:
    """A .blend from another machine still exports: few scenes need anything from the DEF."""
    try:
        return resolve_path(text)
    except UserError:
        return None
