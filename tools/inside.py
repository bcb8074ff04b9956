"""First steps for a script that runs inside Blender."""

import addon_utils
import bpy


def reraise(error: Exception | None) -> None:
    raise RuntimeError("The add-on did not register.") from error


def enable_addon() -> None:
    """Enables the source tree as Blender does an add-on, so that it has preferences too."""
    addon_utils.enable("xyangle_addon", default_set=True, handle_error=reraise)


def start_empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
