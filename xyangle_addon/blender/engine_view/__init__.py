"""Seeing and posing effects in the viewport, and importing them from code."""

from typing import Any

import bpy

from ..importing import panel as import_panel
from ..posing import angles
from ..posing import panel as angle_panel
from . import movies as sharing
from . import panel as engine_panel
from . import settings
from .inset import inset

_CLASSES = (
    settings.ViewSettings,
    angles.AngleFields,
    angle_panel.KeyAngles,
    angle_panel.ReleaseAngles,
    angle_panel.AnglePanel,
    sharing.SaveMovie,
    engine_panel.RefreshEngineView,
    engine_panel.CloseEngineView,
    engine_panel.EnginePanel,
    engine_panel.DisplayPanel,
    engine_panel.SteeringPanel,
    import_panel.ImportState,
    import_panel.PickState,
    import_panel.ImportCode,
    import_panel.ImportPanel,
)
_GROUPS: tuple[tuple[Any, str, Any], ...] = (
    (bpy.types.WindowManager, "xyangle_view", settings.ViewSettings),
    (bpy.types.Scene, "xyangle_angles", angles.AngleFields),
)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _close_previews(*_files: object) -> None:
    inset.close()
    settings.rings.show(False)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for owner, name, group in _GROUPS:
        setattr(owner, name, bpy.props.PointerProperty(type=group))
    bpy.app.handlers.load_pre.append(_close_previews)


def unregister() -> None:
    _close_previews()
    bpy.app.handlers.load_pre.remove(_close_previews)
    for owner, name, _ in _GROUPS:
        delattr(owner, name)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
