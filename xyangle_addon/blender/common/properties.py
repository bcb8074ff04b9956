"""Blender's properties with types. They are declared as the fields of a dataclass are:

    loop: bool = BoolProperty(name="Loop")

Blender itself wants them as annotations, which mypy cannot read. `Registry` moves them there.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_type_hints

import bpy

from .compat import HAS_RELATIVE_PATH_OPTION

_props: Any = bpy.props
_types: Any = bpy.types

BoolProperty: Callable[..., bool] = _props.BoolProperty
IntProperty: Callable[..., int] = _props.IntProperty
FloatProperty: Callable[..., float] = _props.FloatProperty
StringProperty: Callable[..., str] = _props.StringProperty
EnumProperty: Callable[..., str] = _props.EnumProperty
IntVectorProperty: Callable[..., Sequence[int]] = _props.IntVectorProperty
FloatVectorProperty: Callable[..., Sequence[float]] = _props.FloatVectorProperty
PointerProperty: Callable[..., Any] = _props.PointerProperty
CollectionProperty: Callable[..., Any] = _props.CollectionProperty

NOT_KEYED: set[str] = set()
"""The `options` of a setting that cannot be animated. Blender's default is {"ANIMATABLE"}."""

RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if HAS_RELATIVE_PATH_OPTION else set()
"""The option that allows `//` in a path. Older versions refuse it, and newer ones need it."""


class NotInPresets(set[str]):
    """The `options` of a setting that saved presets leave alone, such as a name or a number.

    Blender 4.3 refuses its own SKIP_PRESET on an enum.
    """


def browsed_path(subtype: str = "FILE_PATH") -> str:
    """Declares the property that a file browser or a dropped file fills in."""
    return StringProperty(subtype=subtype, options={"HIDDEN", "SKIP_SAVE", *RELATIVE_PATH})


def move_to_annotations(cls: type) -> None:
    """Moves the properties of a class and its bases to where Blender looks for them."""
    for base in cls.__mro__:
        for name, value in list(vars(base).items()):
            if isinstance(value, _props._PropertyDeferred):
                base.__annotations__[name] = value
                delattr(base, name)


def preset_names(cls: type) -> list[str]:
    return [
        name
        for name, declared in _declared(cls).items()
        if not isinstance(declared.keywords.get("options"), NotInPresets)
    ]


def read_values(group: Any, cls: type | None = None) -> dict[str, Any]:
    """Copies a group's properties for `write_values`: all, or those of the base class `cls`."""
    return {name: _copy(getattr(group, name)) for name in _declared(cls or type(group))}


def write_values(group: Any, values: dict[str, Any]) -> None:
    """Sets a group's properties. Equal values are skipped, so that their `update` is not called."""
    for name, value in values.items():
        old = getattr(group, name)
        if _copy(old) == value:
            continue
        if isinstance(value, dict):
            write_values(old, value)
        elif isinstance(value, list):
            old.clear()
            for item in value:
                write_values(old.add(), item)
        else:
            setattr(group, name, value)


@cache
def _declared(cls: type) -> dict[str, Any]:
    move_to_annotations(cls)
    return get_type_hints(cls)


def _copy(value: Any) -> Any:
    if isinstance(value, bpy.types.PropertyGroup):
        return read_values(value)
    if isinstance(value, _types.bpy_prop_collection):
        return [read_values(item) for item in value]
    return value[:] if isinstance(value, _types.bpy_prop_array) else value
