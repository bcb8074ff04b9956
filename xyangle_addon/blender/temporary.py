"""Changing a setting of the author's for a while."""

from contextlib import ExitStack
from typing import Any

import bpy


def set_for_now(owner: Any, name: str, value: object, afterwards: ExitStack) -> None:
    # Setting even the same value would empty a simulation's cache, or restart the renderer.
    if (before := getattr(owner, name)) != value:
        afterwards.callback(_set, owner, name, before)
        _set(owner, name, value)


def _set(owner: Any, name: str, value: object) -> None:
    setattr(owner, name, value)
    if isinstance(owner, bpy.types.NodeLink):  # It tells its tree nothing, but a node does.
        node: Any = owner.from_node
        node.mute = node.mute
