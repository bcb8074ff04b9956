"""Which sprites a tick shows, in what order and where."""

import math
from dataclasses import replace
from typing import Any

from ...geometry.projection import ORTHOGRAPHIC
from ...messages import Message
from ..air import Action, Frame
from ..engine import FULL_ALPHA, IKEMEN_FOCAL_LENGTH, MUGEN_FOCAL_PIXELS
from .actor import Actor
from .entity import Entity
from .explod import Explod
from .quads import Quad, ScreenPose
from .world import World

_PLAIN = Frame(0, 0)


def all_quads(world: World) -> list[Quad]:
    """Returns quads in drawing order. In a tie players cover Explods, and earlier covers later.

    Sprites without area or without opacity are among them, though the engines skip those.
    """
    entities: list[Actor | Explod] = [
        *(explod.as_drawn() for _, explod in sorted(world.explods.items(), reverse=True)),
        *(actor for actor in reversed(world.actors) if not actor.invisible),
    ]
    entities.sort(key=lambda each: (isinstance(each, Explod) and each.on_top != 0, each.priority))
    return [quad for entity in entities if (quad := quad_of(entity, world))]


def shown_quads(world: World) -> list[Quad]:
    return [quad for quad in all_quads(world) if is_shown(quad, world.ikemen)]


def is_shown(quad: Quad, ikemen: bool) -> bool:
    # Ikemen scales alpha to 255 steps, so 1 of 256 is invisible there.
    clear = quad.blend and quad.alpha[0] <= ikemen and quad.alpha[1] >= FULL_ALPHA - ikemen
    return bool(quad.pose.scale_x and quad.pose.scale_y and not clear)


def quad_of(entity: Actor | Explod, world: World) -> Quad | None:
    action = entity.action
    if action is None or not action.frames:
        return None
    frame = action.frames[0] if len(action.frames) == 1 else _frame(action, entity.anim_time)
    sprite = world.content.sprites.get(key := frame.key)
    if sprite is None:
        if min(key) >= 0 and entity.origin[1]:  # -1 is how an action shows nothing.
            message = Message("There is no sprite {group},{number}.", group=key[0], number=key[1])
            world.note(entity.origin, message)
        return None
    blend, alpha = entity.blending or (frame.blend, frame.alpha)
    if isinstance(entity, Explod):
        kind, black, facing = "explod", entity.black, entity.facing * entity.relative_facing
        pose = _explod_pose(entity, frame, facing, world)
    else:
        kind, black, facing = "helper" if entity.parent else "player", False, entity.facing
        pose = _actor_pose(entity, frame, world)
    if not math.isfinite(sum(pose[:7])):
        return None
    identity = entity.id, kind, entity.serial, action.number, key
    style = entity.priority, blend, alpha, black, facing
    box = (*sprite.size, *sprite.axis)
    darkened = world.is_darkened(entity.owner if isinstance(entity, Explod) else entity)
    return Quad(*identity, *style, pose, box, entity.anim_time, entity, darkened)


def _frame(action: Action, time: int) -> Frame:
    """Returns the frame at this time, moved towards the next where that says `Interpolate`."""
    index = action.frame_index(time)
    frame = action.frames[index]
    goal = action.frames[index + 1 if index + 1 < len(action.frames) else action.loop_start]
    if not goal.interpolate or frame.ticks <= 0:
        return frame
    loop = action.ticks - action.starts[min(action.loop_start, len(action.starts) - 1)]
    elapsed = time - action.starts[index]
    share = (elapsed % loop if action.ticks > 0 and loop else elapsed) / frame.ticks
    changes: dict[str, Any] = {}
    for name in goal.interpolate - {"angle"}:
        name = "alpha" if name == "blend" else name
        pairs = zip(getattr(frame, name), getattr(goal, name), strict=True)
        values = (start + (end - start) * share for start, end in pairs)
        changes[name] = tuple(map(round, values) if name == "alpha" else values)
    if "angle" in goal.interpolate:
        changes["angle"] = frame.angle + (goal.angle - frame.angle) * share
    return replace(frame, **changes)


def _explod_pose(explod: Explod, frame: Frame, facing: int, world: World) -> ScreenPose:
    scale = explod.scale_x * facing, explod.scale_y * explod.vfacing
    x, y, scale_x, scale_y = _placed(explod, frame, scale, explod.on_screen, world)
    xangle, yangle, angle = explod.xangle, explod.yangle, explod.angle + frame.angle
    if facing < 0:
        yangle, angle = -yangle, -angle
    if explod.vfacing < 0:  # Only MUGEN gives the true mirror image.
        angle = -angle
        xangle, yangle = (xangle, -yangle) if world.ikemen else (-xangle, yangle)
    centre = world.setup.size[0] / 2, world.setup.size[1] / 2
    focal_length = MUGEN_FOCAL_PIXELS
    if world.ikemen:
        content = world.content
        as_mugen = content.mugen_version == 1.1 and not content.for_ikemen
        projection = explod.projection or ("perspective" if as_mugen else "orthographic")
        focal_length = explod.focal_length if explod.focal_length > 0 else IKEMEN_FOCAL_LENGTH
        focal_length *= world.screen.pixels_per_local if explod.on_screen else world.stage_scale
        focal_length *= world.lens_stretch
        if projection == "perspective2":
            centre = _placed(explod, _PLAIN, scale, explod.on_screen, world)[:2]
        elif projection != "perspective":
            focal_length = ORTHOGRAPHIC
    return ScreenPose(x, y, scale_x, scale_y, xangle, yangle, angle, focal_length, *centre)


def _actor_pose(actor: Actor, frame: Frame, world: World) -> ScreenPose:
    scale = actor.scale_x * actor.size[0] * actor.facing, actor.scale_y * actor.size[1]
    x, y, scale_x, scale_y = _placed(actor, frame, scale, False, world)
    angle = (frame.angle + (actor.angle if actor.rotated else 0)) * actor.facing
    return ScreenPose(x, y, scale_x, scale_y, 0, 0, angle, ORTHOGRAPHIC, x, y)


def _placed(
    entity: Entity, frame: Frame, scale: tuple[float, float], on_screen: bool, world: World
) -> tuple[float, float, float, float]:
    """Returns the axis and scale on screen. An AIR offset is scaled and mirrored, not rotated."""
    x = entity.x + entity.offset_x + frame.offset[0] * scale[0]
    y = entity.y + entity.offset_y + frame.offset[1] * scale[1]
    pixels = world.screen.pixels_per_local if on_screen else world.stage_scale
    if not on_screen:
        x, y = x + world.width / 2, y - world.top
    scale_x = scale[0] * frame.scale[0] * (-pixels if frame.flip_x else pixels)
    scale_y = scale[1] * frame.scale[1] * (-pixels if frame.flip_y else pixels)
    return x * pixels, y * pixels, scale_x, scale_y
