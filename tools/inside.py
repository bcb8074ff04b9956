"""First steps for a script that runs inside Blender."""

from contextlib import redirect_stdout

import addon_utils
import bpy

from xyangle_addon.blender.examples import add_example
from xyangle_addon.mugen.engine import TICKS_PER_SECOND

PLANE_EXAMPLES = ("rings", "cube", "drill", "burst")
"""Those that code alone can draw, as they need no rendered picture."""


def reraise(error: Exception | None) -> None:
    raise RuntimeError("The add-on did not register.") from error


def enable_addon() -> None:
    """Enables the source tree as Blender does an add-on, so that it has preferences too."""
    with redirect_stdout(None):  # It reports a package that is imported already as changed.
        addon_utils.enable("xyangle_addon", default_set=True, handle_error=reraise)


def start_empty_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def start_scene(ticks: int = 60) -> bpy.types.Scene:
    """An empty file with one frame for each tick."""
    start_empty_file()
    scene = bpy.context.scene
    assert scene is not None
    scene.render.fps, scene.frame_end = TICKS_PER_SECOND, ticks
    return scene


def open_example(name: str) -> tuple[bpy.types.Scene, bpy.types.Collection]:
    return start_scene(), add_example(bpy.context, name)
