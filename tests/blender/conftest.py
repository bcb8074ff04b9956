"""Every test here starts with the add-on enabled, in an empty unsaved file."""

import bpy
import pytest

from tools.inside import enable_addon, start_empty_file


@pytest.fixture(scope="session", autouse=True)
def addon():
    enable_addon()


@pytest.fixture(autouse=True)
def scene(addon):
    """Blender's factory scene (24 fps, frames 1 to 250) without its objects.

    Without a GPU, EEVEE takes seconds for each picture, so what has to be rendered uses Cycles.
    """
    start_empty_file()
    bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 4
    return bpy.context.scene
