import json
import shutil
from pathlib import Path

import bpy
import pytest

from ...small_character import write_character

DATA = Path(__file__).parent / "data"
"""Saved by that release in Blender 4.3.2, with each setting changed to its value in the JSON."""
STORED = json.loads((DATA / "settings.json").read_text(encoding="utf-8"))


def plain_values(settings, names):
    values = {name: getattr(settings, name) for name in names}
    return json.loads(json.dumps(values, default=lambda v: getattr(v, "name", None) or list(v)))


@pytest.fixture
def old_scene(scene, tmp_path):
    """Its card's y1 goes from 10 on frame -2 by 5 a frame, with an x2 of -30."""
    write_character(tmp_path / "boxer", info="ikemenversion = 1.0\nlocalcoord = 640, 480")
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(DATA / "settings.blend", tmp_path), load_ui=False)
    return bpy.context.scene
