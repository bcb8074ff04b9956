"""The harness itself: without it, the other window tests could pass on a blank screen."""

import numpy as np
import pytest

from tools.host import ToolError


def test_a_screenshot_shows_what_the_code_made(window):
    before = np.asarray(window.screenshot("WINDOW"))
    assert window.run("bpy.ops.mesh.primitive_cube_add(size=size)", size=6) == ["FINISHED"]
    after = np.asarray(window.screenshot("WINDOW"))
    assert (before != after).any(axis=-1).mean() > 0.05


def test_an_error_in_blender_reaches_the_test(window):
    with pytest.raises(ToolError, match="ZeroDivisionError"):
        window.run("1 / 0")


def test_keys_reach_the_viewport(window):
    left, top, right, bottom = window.box("WINDOW")
    window.xdotool("mousemove", (left + right) // 2, (top + bottom) // 2)
    window.xdotool("key", "n")
    assert window.run("bpy.context.space_data.show_region_ui")
