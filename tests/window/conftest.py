"""Tests that drive a real Blender window from plain Python."""

import pytest

from tools.window import Window, why_no_window


@pytest.fixture(scope="session")
def open_window(blender):
    if reason := why_no_window(blender):
        pytest.skip(reason)
    with Window(blender) as window:
        window.run("bpy.context.preferences.system.viewport_aa = 'OFF'")  # Far quicker to draw.
        yield window


@pytest.fixture
def window(open_window):
    """An empty file in English. The test fails if Blender prints a traceback meanwhile."""
    open_window.reset()
    seen = len(open_window.log)
    yield open_window
    printed = open_window.log[seen:]
    assert "Traceback" not in printed, printed
