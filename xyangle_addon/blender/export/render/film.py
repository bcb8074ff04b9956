"""Gets pixels out of Blender. Python cannot read a render, so they go through a file."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats, Pixels
from ....messages import UserError
from ...common.compat import set_media_type
from ..read.conditions import view_tones

_ROW = 1024
_TARGA_HEADER = 18
_EXR_ROW_HEADER = 2
"""In floats."""


class Film:
    def __init__(self, scene: Any, afterwards: ExitStack) -> None:
        """`scene` is the studio's own."""
        self._scene, self._settings = scene, scene.render.image_settings
        self._file = Path(afterwards.enter_context(tempfile.TemporaryDirectory())) / "picture"
        afterwards.callback(_remove_new_results, set(bpy.data.images))
        if theirs := _render_result():
            # A render goes to the first by name, and would empty the slot that the author looks at.
            theirs.copy().name = "\x01"
        set_media_type(self._settings, "IMAGE")
        self._settings.color_management = "FOLLOW_SCENE"
        with suppress(TypeError):  # A colour configuration may have no such display.
            scene.display_settings.display_device = "sRGB"

    def take_tones_from(self, scene: Any) -> None:
        for name, value in view_tones(scene).items():
            # The sRGB display has no "AgX - HDR 1000 nits", but it has "AgX".
            for choice in [value.partition(" - ")[0], value] if isinstance(value, str) else [value]:
                with suppress(TypeError):
                    setattr(self._scene.view_settings, name, choice)

    def last_render(self, width: int, height: int) -> Floats:
        """Returns (height, width, 4): linear and premultiplied."""
        self._save(_render_result(), "OPEN_EXR", color_mode="RGBA", color_depth="32")
        # An uncompressed file ends with its rows, and each holds all its A, then B, G and R.
        count = height * (_EXR_ROW_HEADER + 4 * width)
        rows = np.fromfile(self._file, "<f4", offset=self._file.stat().st_size - 4 * count)
        channels = rows.reshape(height, -1)[:, _EXR_ROW_HEADER:].reshape(height, 4, width)
        pixels: Floats = channels[:, ::-1].swapaxes(1, 2).copy()
        return np.nan_to_num(pixels, copy=False, posinf=1e6)

    def displayed(self, linear: Floats) -> Pixels:
        """Returns colours (n, 3) as the scene's view transform shows them."""
        width, height = min(len(linear) + 1, _ROW), len(linear) // _ROW + 1
        values = np.ones((width * height, 4), np.float32)
        values[: len(linear), :3] = linear
        image: Any = bpy.data.images.new("XYangle", width, height, float_buffer=True)
        try:
            image.pixels.foreach_set(values.ravel())
            self._save(image, "TARGA_RAW", color_mode="RGB")
        finally:
            bpy.data.images.remove(image)
        stored = np.fromfile(self._file, np.uint8, 3 * len(linear), offset=_TARGA_HEADER)
        return stored.reshape(-1, 3)[:, ::-1]

    def _save(self, image: Any, file_format: str, **settings: str) -> None:
        for name, value in {"file_format": file_format, "exr_codec": "NONE", **settings}.items():
            if getattr(self._settings, name) != value:
                setattr(self._settings, name, value)
        with rendering():
            image.save_render(str(self._file), scene=self._scene)


@contextmanager
def rendering() -> Iterator[None]:
    """Turns Blender's errors into messages, and hides the progress that it prints without a
    window, as the command line prints code there."""
    kept = None
    if bpy.app.background:
        sys.stdout.flush()
        kept = os.dup(1)
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
    try:
        yield
    except RuntimeError as error:
        raise UserError("Blender could not render: {cause}", cause=str(error).strip()) from error
    finally:
        if kept is not None:
            os.dup2(kept, 1)
            os.close(kept)


def _render_result() -> Any:
    return next((image for image in bpy.data.images if image.type == "RENDER_RESULT"), None)


def _remove_new_results(before: set[bpy.types.Image]) -> None:
    for image in set(bpy.data.images) - before:
        if image.type in {"RENDER_RESULT", "COMPOSITING"}:
            bpy.data.images.remove(image)
