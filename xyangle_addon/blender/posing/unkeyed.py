"""Keeping unkeyed poses when a new key or driver makes Blender evaluate the frame again."""

from typing import Any

import bpy

from ..common.animation import UnkeyedEdits
from ..common.registry import Registry


def keep_unkeyed_edits(context: Any) -> None:
    """Protects unkeyed poses. Call it after changing an action or driver, before any update.

    A changed action is played at the next update. For a new driver a window also plays the whole
    frame again, once the operator has returned.
    """
    scene, frame = context.scene, context.scene.frame_current_final
    edits = [UnkeyedEdits(scene.objects)]
    context.view_layer.update()
    edits.pop().restore()
    if bpy.app.background:
        return

    def before(played: Any, *_depsgraph: object) -> None:
        if played == scene and played.frame_current_final == frame:
            edits.append(UnkeyedEdits(played.objects))

    def after(*_scene: object) -> None:
        if edits:
            edits.pop().restore()

    hooks = Registry()
    hooks.append_to(bpy.app.handlers.frame_change_pre, before)
    hooks.append_to(bpy.app.handlers.frame_change_post, after)
    # Timers run just before that replay, so it takes a second one to come after it.
    bpy.app.timers.register(lambda: bpy.app.timers.register(hooks.close, first_interval=0.05))
