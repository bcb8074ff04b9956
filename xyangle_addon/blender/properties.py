"""Blender's properties with types. They are declared as the fields of a dataclass are:

    loop: bool = BoolProperty(name="Loop")

Blender itself wants them as annotations, which mypy cannot read. `Registry` moves them there.
"""

from collections.abc import Callable, Sequence
from typing import Any, get_type_hints

import bpy

_props: Any = bpy.props
_ARRAY: Any = bpy.types.bpy_prop_array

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

RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
"""Older versions refuse this option, and newer ones warn about `//` without it."""


def browsed_path(subtype: str = "FILE_PATH") -> str:
    """The property that a file browser or a dropped file fills in."""
    return StringProperty(subtype=subtype, options={"HIDDEN", "SKIP_SAVE", *RELATIVE_PATH})


def move_to_annotations(cls: type) -> None:
    """Those of its base classes too."""
    for base in cls.__mro__:
        for name, value in list(vars(base).items()):
            if isinstance(value, _props._PropertyDeferred):
                base.__annotations__[name] = value
                delattr(base, name)


def property_names(cls: type) -> list[str]:
    move_to_annotations(cls)
    return list(get_type_hints(cls))


def read_values(settings: Any, cls: type) -> dict[str, Any]:
    """A copy of each property that `cls` declares, for `write_values`."""
    values = {name: getattr(settings, name) for name in property_names(cls)}
    return {
        name: value[:] if isinstance(value, _ARRAY) else value for name, value in values.items()
    }


def write_values(settings: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(settings, name, value)
