"""Reads the active effect's settings as the frozen Options that code is generated from."""

import bpy

from ...export.options import (
    Anchor,
    Contact,
    Ending,
    Format,
    HitBy,
    Options,
    OwnCode,
    Steering,
    speed_of,
)
from ...export.ranges import FRAME
from ...mugen.engine import TICKS_PER_SECOND, Engine, Screen
from . import scene_settings
from .effect import NO_MOVE, name_of
from .effect_list import effects_of


def frames_per_second(scene: bpy.types.Scene) -> float:
    as_ticks = scene_settings(scene).frame_is_tick
    return TICKS_PER_SECOND if as_ticks else scene.render.fps / scene.render.fps_base


def read_options(scene: bpy.types.Scene, *, installing: bool = False) -> Options:
    settings = scene_settings(scene)
    has_state = not settings.find_free_state if installing else settings.self_contained
    own_focal_length = settings.projection == "PERSPECTIVE"
    loop_frames = _loop_frames(scene)
    return Options(
        name=name_of(settings),
        format=Format[settings.format],
        engine=Engine[settings.engine],
        screen=Screen((settings.game_size[0], settings.game_size[1]), settings.localcoord),
        ikemen_orthographic=settings.projection == "ORTHOGRAPHIC",
        ikemen_focal_length=as_typed(settings.focal_length) if own_focal_length else None,
        rotation_only=settings.rotation_only,
        offset=(as_typed(settings.offset[0]), as_typed(settings.offset[1])),
        first_anim=settings.first_anim,
        first_id=settings.first_id,
        start_time=settings.start_time,
        loop=settings.loop and not loop_frames,
        loop_frames=loop_frames,
        sprite_budget=as_typed(settings.sprite_budget),
        sharpness=settings.sharpness,
        frame_step=settings.frame_step,
        eight_bit=settings.eight_bit,
        plain_action=settings.plain_action,
        keyframes=settings.keyframes,
        decimals=settings.decimals,
        tolerance=as_typed(settings.tolerance),
        yxy_fvar=settings.yxy_fvar if settings.use_yxy else None,
        state=settings.state if has_state else None,
        move=None if settings.move == NO_MOVE else settings.move,
        more_moves=tuple((each.move, each.start_time) for each in settings.more_moves),
        start_when=settings.start_when.strip(),
        end_when=settings.end_when.strip(),
        anchor=Anchor[settings.anchor],
        speed=speed_of(settings.speed_forward),
        speed_up=speed_of(settings.speed_up),
        on_contact=Contact[settings.on_contact],
        hit_by=HitBy[settings.hit_by],
        next_effect=settings.next_effect,
        next_state=None if installing else _state_of(scene, settings.next_effect),
        own_code=_own_code(scene),
        ending=Ending[settings.ending],
        freeze_in_hit_pause=settings.freeze_in_hit_pause,
        freeze_in_pause=settings.freeze_in_pause,
        freeze_in_super_pause=settings.freeze_in_super_pause,
        play_own_pauses=settings.play_own_pauses,
        steering=Steering(
            yaw=settings.steer_yaw.strip(),
            pitch=settings.steer_pitch.strip(),
            roll=settings.steer_roll.strip(),
            scale=settings.steer_scale.strip(),
            pivot=(as_typed(settings.steer_pivot[0]), as_typed(settings.steer_pivot[1])),
        ),
        explod_budget=settings.explod_budget,
    )


def _loop_frames(scene: bpy.types.Scene) -> tuple[float, float] | None:
    """Where one marker is missing, the loop reaches that end of the range."""
    settings, frames = (
        scene_settings(scene),
        {m.name: m.frame for m in scene.timeline_markers if m.name},
    )
    if not (settings.loop and frames.keys() & {settings.loop_start, settings.loop_end}):
        return None
    return frames.get(settings.loop_start, FRAME["min"]), frames.get(
        settings.loop_end, FRAME["max"]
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


def as_typed(value: float) -> float:
    """Returns 0.1 as the author typed it, and not as single precision keeps it."""
    return float(f"{value:.7g}")
