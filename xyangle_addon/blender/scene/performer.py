"""The character performing the effect's move on the timeline, as keyed guides.

Keys, unlike a handler, also play where the add-on is not enabled. An export takes the player's
way from them, so the game always agrees with what the scene shows.
"""

import json
import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...effect.model import Effect
from ...export.anchors import opponent_distance
from ...export.options import Anchor, Options
from ...geometry.arrays import Floats
from ...hashing import digest
from ...importing.performance import Performance, depends_on_opponent, perform
from ...importing.sources import state_content
from ...install.disk.transaction import stamp
from ...messages import Message, UserError
from ...mugen.character import Character
from ...mugen.engine import TICKS_PER_SECOND
from ...mugen.player.content import Content
from ...mugen.sff.layout import Key
from ...preview.playback import CharacterPose
from ..common.faults import guarded
from ..common.fcurves import curves_of, key_track
from ..common.registry import Registry
from ..common.temporary import is_sampling
from ..settings import scene_settings
from ..settings.effect import NO_MOVE
from ..settings.options import frames_per_second, read_options
from ..settings.paths import character_path
from . import guides
from .planes import new_plane

MOVE, POSE, OPPONENT = "move", "pose", "opponent"
_KEYED_FOR, _KEYED_AS, _SPRITE = "xyangle_keyed_for", "xyangle_keyed_as", "xyangle_sprite"
"""Custom properties: the settings and the performance that the axis has keys for, and what a
plane shows."""
_PAUSES = "xyangle_pauses"

_failed: set[str] = set()


def performance_of(character: Character, options: Options) -> Performance:
    return perform(_content_of(character, options), options)


def _content_of(character: Character, options: Options) -> Content:
    """Reading a large character takes too long to repeat while Start Time is dragged."""
    definition = character.definition
    files = (definition.path, definition.require("anim"), *definition.state_files)
    return _content(definition.path, options.move, tuple(map(stamp, files)))


@lru_cache(1)
def _content(path: Path, move: int, _stamps: object) -> Content:
    return state_content(Character(path), move)


def timing_notes(definition: Path, options: Options) -> list[Message]:
    """Returns where the game may differ from the timeline. The install judges a broken move."""
    depends = Message(
        "In state {move} his travel depends on where the opponent is, and the scene shows it as "
        "at the start of a round. Parent what must stay with him to Player Axis.",
        move=options.move,
    )
    notes: list[Message] = []
    with suppress(UserError):
        if options.move is not None:
            content = _content_of(Character(definition), options)
            notes += [depends] * depends_on_opponent(content, options)
        for move, time in options.moves:
            never = Message(
                "State {move} seems to end before Time = {time}, so the effect would never start. "
                "Start it earlier, or choose the state that follows.",
                move=move,
                time=time,
            )
            is_late = perform(content, replace(options, move=move, start_time=time)).start is None
            notes += [never] * is_late
    return notes


def with_own_pauses(scene: Scene, effect: Effect, path: Path | None, options: Options) -> Effect:
    """Adds the move's pauses. Without the character, they are those of the keyed move."""
    if options.move is None or not options.play_own_pauses:
        return effect
    pauses = json.loads(guides.player_axis(scene).get(_PAUSES, "{}"))
    with suppress(UserError):
        pauses = performance_of(Character(path), options).own_pauses if path else pauses
    last = math.inf if options.repeats else len(effect.frames)
    return replace(effect, own_pauses={key: t for key, t in pauses.items() if t[0] < last})


def travel(scene: Scene, frames: Floats) -> Floats:
    """(frames, 2): where the scene has the player's axis, in local pixels."""
    way = np.zeros((len(frames), 3))
    if (axis := guides.find(scene, guides.AXIS)) and axis.get(_KEYED_AS):
        for curve in curves_of(axis, "location"):
            way[:, curve.array_index] = [curve.evaluate(frame) for frame in frames.tolist()]
    return way[:, ::2] * (1, -1) * scene_settings(scene).pixels_per_unit


def keep_in_step(scene: Scene, afresh: bool = False) -> Performance | None:
    """With `afresh` it looks at the character's files even if no setting has changed."""
    wanted = _wanted(scene)
    if wanted == _shown(scene) and not (afresh and wanted):
        return None
    options, settings = read_options(scene), scene_settings(scene)
    axis, performance = guides.player_axis(scene), None
    if options.move is not None and settings.character:
        character = Character(character_path(scene))
        performance = performance_of(character, options)
        poses = [performance.poses[tick] for tick in performance.timeline()]
        shown = [(s.x, s.y, s.quad and (s.quad.sprite, s.quad.pose)) for s in poses]
        checksum = digest([(wanted, performance.first, shown)], 16)
        axis[_PAUSES] = json.dumps(performance.own_pauses)
        if axis.get(_KEYED_AS) != checksum:
            _key(scene, character, poses, performance.first)
            axis[_KEYED_AS] = checksum
    elif axis.pop(_KEYED_AS, None):
        _keep_planes(scene, set())
        bpy.data.batch_remove(guides.find_all(scene, MOVE))
        _clear_keys(axis)
        axis.location = (0, 0, 0)
    axis.hide_select = performance is None  # What is parented to it travels with him.
    if standing := guides.find(scene, guides.STANDING):
        standing.hide_viewport = standing.hide_render = performance is not None
    _show_opponent(scene, options, standing)
    axis[_KEYED_FOR] = wanted
    return performance


def choose_move(scene: Scene, move: int) -> Performance | None:
    """A state that cannot be performed changes nothing."""
    settings = scene_settings(scene)
    former, plays = settings.move, settings.play_own_pauses
    settings.move, settings.play_own_pauses = move, plays or former == NO_MOVE
    try:
        performance = keep_in_step(scene, afresh=True)
    except UserError:
        settings.move, settings.play_own_pauses = former, plays
        raise
    if performance and former == NO_MOVE and settings.anchor == "PLAYER":
        settings.freeze_in_hit_pause = True  # Or it would run ahead of his hands.
    return performance


def before_export(scene: Scene) -> None:
    """A .blend whose character is on another machine still has the keys."""
    try:
        keep_in_step(scene, afresh=True)
    except UserError:
        if _wanted(scene) != _shown(scene):
            raise


def _timing(scene: Scene) -> tuple[int, float]:
    """The frame of the effect's first tick, and the frames in a tick."""
    settings = scene_settings(scene)
    first = scene.frame_start if settings.use_scene_range else settings.frame_start
    return first, frames_per_second(scene) / TICKS_PER_SECOND


def _wanted(scene: Scene) -> str:
    """All that the guides depend on. Empty if he simply stands."""
    settings = scene_settings(scene)
    if settings.move == NO_MOVE and settings.anchor != "OPPONENT":
        return ""
    keys = "character move start_time pixels_per_unit localcoord freeze_in_pause"
    values = [getattr(settings, key) for key in (*keys.split(), "freeze_in_super_pause")]
    values += [True] * settings.play_own_pauses  # Older files have their keys without it.
    return repr((*values, settings.anchor == "OPPONENT", _timing(scene)))


def _shown(scene: Scene) -> str:
    axis = guides.find(scene, guides.AXIS)
    return str(axis.get(_KEYED_FOR, "")) if axis else ""


def _key(scene: Scene, character: Character, poses: list[CharacterPose], start: int) -> None:
    settings = scene_settings(scene)
    unit, (first, step) = settings.pixels_per_unit, _timing(scene)
    # Between whole frames, rounding must not put a tick just before its own key.
    early = 0 if step == 1 else 0.5
    frames = first + step * (np.arange(len(poses)) - start - early)

    def key(guide: Object, path: str, index: int, values: Floats) -> None:
        key_track(guide, path, index, frames, values, None)

    axis = guides.player_axis(scene)
    _clear_keys(axis)
    key(axis, "location", 0, np.array([pose.x for pose in poses]) / unit)
    key(axis, "location", 2, np.array([-pose.y for pose in poses]) / unit)

    sprites = {f"{settings.character} {s.quad.sprite}": s.quad.sprite for s in poses if s.quad}
    planes = _keep_planes(scene, set(sprites))
    quads = np.array([s.quad.pose[:7] if s.quad else [0] * 7 for s in poses], np.float64)
    for name, sprite in sprites.items():
        plane = planes.get(name) or _new_plane(scene, character, sprite, name)
        shown = np.array([bool(s.quad and s.quad.sprite == sprite) for s in poses])
        x, y, width, height, _, _, angle = (quads * shown[:, None]).T
        _clear_keys(plane)
        plane.location.y = guides.BEHIND / unit
        for index, place, size in ((0, x, width), (2, -y, height)):
            key(plane, "location", index, place / unit)
            key(plane, "scale", index, size / unit)
        key(plane, "rotation_euler", 1, -np.radians(angle))


def _new_plane(scene: Scene, character: Character, sprite: Key, name: str) -> Object:
    title, axis = "Character {},{}".format(*sprite), character.sff.sprites[sprite].axis
    plane = new_plane(title, character.pixels(sprite), guides.own_collection(scene), 1, axis=axis)
    plane[_SPRITE] = name
    # So that they take one row in the Outliner.
    plane.parent = guides.ensure(scene, MOVE, "Move", lambda _name: None)
    plane.parent.empty_display_size = 0
    guides.mark_figure(plane, POSE)
    return plane


def _keep_planes(scene: Scene, wanted: set[str]) -> dict[str, Object]:
    kept = {}
    for plane in guides.find_all(scene, POSE):
        if (name := plane.get(_SPRITE)) in wanted:
            kept[name] = plane
        else:
            _clear_keys(plane)
            guides.delete_with_picture(plane)
    return kept


def _clear_keys(guide: Object) -> None:
    action = guide.animation_data.action if guide.animation_data else None
    guide.animation_data_clear()
    if action and not action.users:
        bpy.data.actions.remove(action)


def _show_opponent(scene: Scene, options: Options, standing: Object | None) -> None:
    for old in guides.find_all(scene, OPPONENT):
        bpy.data.objects.remove(old)
    if options.anchor is Anchor.OPPONENT:
        other: Any = bpy.data.objects.new("Opponent", standing.data if standing else None)
        guides.own_collection(scene).objects.link(other)
        guides.mark(other, OPPONENT)
        unit = scene_settings(scene).pixels_per_unit
        other.location = (opponent_distance(options.screen) / unit, guides.BEHIND / unit, 0)
        other.scale = (-1 / unit, 1 / unit, 1 / unit) if standing else (1, 1, 1)


@guarded
def _notice(scene: Scene, *_depsgraph: object) -> None:
    """Blender has no callback for the timeline's start or its frame rate."""
    is_behind = not is_sampling() and _wanted(scene) not in (_shown(scene), *_failed)
    if is_behind and not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up)


@guarded
def _catch_up() -> None:
    """A handler may not add or remove objects. An export reports what fails here."""
    scene = bpy.context.scene
    if scene and not is_sampling():
        _failed.clear()
        _failed.add(_wanted(scene))
        with suppress(UserError):
            keep_in_step(scene)
            _failed.clear()


def _stop() -> None:
    _content.cache_clear()
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)


def register(registry: Registry) -> None:
    registry.append_to(bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.persistent(_notice))
    registry.callback(_stop)
