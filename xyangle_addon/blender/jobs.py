"""The settings of a scene as frozen values, which is all that the rest of the export sees."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ..export.options import Anchor, Contact, Ending, Format, Options, OwnCode, Steering
from ..install.record import Origin
from ..messages import UserError
from ..mugen.engine import TICKS_PER_SECOND, Engine, Screen
from .sampling.source import Source, Thing, object_of
from .settings import GUIDE, scene_settings
from .settings.effect import NO_MOVE, name_of
from .settings.effect_list import effects_of


@dataclass(frozen=True)
class ExportJob:
    source: Source
    options: Options
    origin: Origin | None = None

    def with_options(self, **changes: Any) -> "ExportJob":
        return replace(self, options=replace(self.options, **changes))

    def with_source(self, **changes: Any) -> "ExportJob":
        return replace(self, source=replace(self.source, **changes))


def read_job(
    context: bpy.types.Context,
    *,
    things: Iterable[Thing] = (),
    collection: bpy.types.Collection | None = None,
    installing: bool = False,
) -> ExportJob:
    """The scene's export. `things` and `collection` stand in for the scene's own choice."""
    scene = context.scene
    assert scene is not None
    settings = scene_settings(scene)
    picked = tuple(things)
    if not picked and collection is None:
        if settings.source == "SELECTED":
            picked = _selection(context)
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
        things=chosen,
        from_collection=not picked,
        first_frame=frames.frame_start,
        last_frame=frames.frame_end,
        frames_per_second=frames_per_second(scene),
        pixels_per_unit=_typed(settings.pixels_per_unit),
        character=_character_if_there(settings.character),
    )
    # Every scene's own collection has the same name.
    named = collection.name if collection and not collection.is_embedded_data else ""
    origin = Origin(named, sorted({thing.name for thing in chosen}))
    return ExportJob(source, read_options(scene, installing=installing), origin)


def frames_per_second(scene: bpy.types.Scene) -> float:
    as_ticks = scene_settings(scene).frame_is_tick
    return TICKS_PER_SECOND if as_ticks else scene.render.fps / scene.render.fps_base


def read_options(scene: bpy.types.Scene, *, installing: bool = False) -> Options:
    settings = scene_settings(scene)
    has_state = not settings.find_free_state if installing else settings.self_contained
    own_focal_length = settings.projection == "PERSPECTIVE"
    return Options(
        name=name_of(settings),
        format=Format[settings.format],
        engine=Engine[settings.engine],
        screen=Screen((settings.game_size[0], settings.game_size[1]), settings.localcoord),
        ikemen_orthographic=settings.projection == "ORTHOGRAPHIC",
        ikemen_focal_length=_typed(settings.focal_length) if own_focal_length else None,
        rotation_only=settings.rotation_only,
        offset=(_typed(settings.offset[0]), _typed(settings.offset[1])),
        first_anim=settings.first_anim,
        first_id=settings.first_id,
        start_time=settings.start_time,
        loop=settings.loop,
        sharpness=settings.sharpness,
        frame_step=settings.frame_step,
        eight_bit=settings.eight_bit,
        keyframes=settings.keyframes,
        decimals=settings.decimals,
        tolerance=_typed(settings.tolerance),
        yxy_fvar=settings.yxy_fvar if settings.use_yxy else None,
        state=settings.state if has_state else None,
        move=None if settings.move == NO_MOVE else settings.move,
        anchor=Anchor[settings.anchor],
        speed=_typed(settings.speed),
        on_contact=Contact[settings.on_contact],
        next_effect=settings.next_effect,
        next_state=None if installing else _state_of(scene, settings.next_effect),
        own_code=_own_code(scene),
        ending=Ending[settings.ending],
        freeze_in_hit_pause=settings.freeze_in_hit_pause,
        freeze_in_pause=settings.freeze_in_pause,
        freeze_in_super_pause=settings.freeze_in_super_pause,
        steering=Steering(
            yaw=settings.steer_yaw.strip(),
            pitch=settings.steer_pitch.strip(),
            roll=settings.steer_roll.strip(),
            scale=settings.steer_scale.strip(),
            pivot=(_typed(settings.steer_pivot[0]), _typed(settings.steer_pivot[1])),
        ),
        explod_budget=settings.explod_budget,
    )


def _state_of(scene: bpy.types.Scene, name: str) -> int | None:
    """Of another effect in the file, when that is exported as text."""
    return next((each.state for each in effects_of(scene) if name_of(each) == name), None)


def _own_code(scene: bpy.types.Scene) -> OwnCode:
    text = scene_settings(scene).controllers
    if text is None:
        return OwnCode()
    markers = sorted((marker.name, marker.frame) for marker in scene.timeline_markers)
    return OwnCode(text.as_string(), text.name, tuple(markers))


def resolve_path(text: str) -> Path:
    """A path as typed in Blender, or pasted with the quotes that Explorer's Copy as Path adds."""
    text = text.strip().strip('"')
    if not text:
        raise UserError("No file is chosen. Choose one first.")
    if not text.startswith("//"):
        return Path(text).expanduser() if text.startswith(("~/", "~\\")) else Path(text)
    if not bpy.data.filepath:
        raise UserError(
            '"{path}" is relative to a .blend file that is not saved yet. '
            "Save it, or give a full path.",
            path=text,
        )
    # A .blend saved on Windows has backslashes here.
    return Path(bpy.data.filepath).parent / text[2:].replace("\\", "/").lstrip("/")


def character_path(scene: bpy.types.Scene | None) -> Path:
    chosen = scene_settings(scene).character
    if not chosen:
        raise UserError("No character is chosen. Press Choose Character first.")
    return resolve_path(chosen)


def file_name_for(job: ExportJob) -> str:
    return f"{bpy.path.clean_name(job.options.name)}.{job.options.format.value}"


def claim_file(path: Path, claimed: set[str]) -> None:
    """Keeps two effects of one run out of the same file, as Windows compares names."""
    key = str(path.resolve()).casefold()
    if key in claimed:
        raise UserError(
            'Two effects would be written to "{path}". Give one another file.', path=path
        )
    claimed.add(key)


def _selection(context: bpy.types.Context) -> tuple[Thing, ...]:
    assert context.view_layer is not None
    bones = context.selected_pose_bones if context.mode == "POSE" else None
    return tuple(sorted(bones or context.view_layer.objects.selected, key=_name))


def _name(thing: Thing) -> tuple[str, str]:
    """Sorted by this, the same scene gives the same IDs however it was selected."""
    return object_of(thing).name_full, thing.name


def _character_if_there(text: str) -> Path | None:
    """A .blend from another machine still exports: few scenes need anything from the DEF."""
    try:
        return resolve_path(text)
    except UserError:
        return None


def _typed(value: float) -> float:
    """0.1 as the author typed it, and not as single precision keeps it."""
    return float(f"{value:.7g}")
