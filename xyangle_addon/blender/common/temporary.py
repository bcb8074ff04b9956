"""Changing a setting of the author's for a while."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

_borrowers: list[None] = []


def is_sampling() -> bool:
    """Says whether the changes that a handler sees are an export's, and about to be undone."""
    return bool(_borrowers)


@contextmanager
def borrowing_scene() -> Iterator[None]:
    _borrowers.append(None)
    try:
        yield
    finally:
        _borrowers.pop()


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
