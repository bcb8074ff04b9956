"""Adding things to Blender so that each is taken out again, in the reverse order."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

import bpy

from .faults import guarded
from .properties import PointerProperty, move_to_annotations


class Registry(ExitStack):
    """Adds things to Blender, and takes them out when closed. Each `register` is given one."""

    def add_classes(self, *classes: Any) -> None:
        for cls in classes:
            move_to_annotations(cls)
            bpy.utils.register_class(cls)
            self.callback(bpy.utils.unregister_class, cls)

    def add_property(self, owner: type, name: str, definition: object) -> None:
        setattr(owner, name, definition)
        self.callback(delattr, owner, name)

    def add_settings(self, group: type[bpy.types.PropertyGroup], name: str, *owners: type) -> None:
        """Makes the group an attribute of each of these Blender types."""
        self.add_classes(group)
        for owner in owners:
            self.add_property(owner, name, PointerProperty(type=group))

    def append_to(self, listeners: Any, function: Callable[..., None]) -> None:
        """Appends a function to a menu or to a list of handlers."""
        listeners.append(function)
        self.callback(listeners.remove, function)

    def on(self, events: Iterable[str], function: Callable[[], None]) -> None:
        """Calls it on each of these events of `bpy.app.handlers` that this Blender has."""
        for event in events:
            if (handlers := getattr(bpy.app.handlers, event, None)) is not None:
                self.append_to(
                    handlers, bpy.app.handlers.persistent(lambda *_: guarded(function)())
                )

    def soon(self, function: Callable[[], None]) -> None:
        """Calls it from a timer, unless the add-on is disabled first."""
        timers, function = bpy.app.timers, guarded(function)
        timers.register(function, persistent=True)
        self.callback(lambda: timers.unregister(function) if timers.is_registered(function) else 0)

    def close_with_file(self, close: Callable[[], None]) -> None:
        """Calls `close` before another file is opened, and when the add-on is disabled."""
        self.on(["load_pre"], close)
        self.callback(close)
