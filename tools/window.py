"""A real Blender window on a virtual X screen, driven from outside. Needs Pillow."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from PIL import Image, ImageGrab

from .blenders import Blender, call_main, profile
from .host import ToolError, output

PATIENCE = 240
"""Seconds. Software OpenGL compiles its shaders slowly."""


def why_no_window(blender: Blender) -> str | None:
    if blender.is_wheel:
        return "the bpy wheel has no window"
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        return "a window needs Xvfb and xdotool"
    return None


class Window:
    """Blender with the add-on enabled, in an empty profile. Use it in a `with` block."""

    def __init__(self, blender: Blender, size: tuple[int, int] = (1400, 1000)) -> None:
        self.blender = blender
        self.size = size

    def __enter__(self) -> Self:
        width, height = map(str, self.size)
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            screen = subprocess.Popen(
                ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-noreset"],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
            stack.enter_context(screen)
            stack.callback(screen.terminate)
            assert screen.stdout
            self.display = f":{screen.stdout.readline().strip()}"
            self.process = subprocess.Popen(
                [
                    *self.blender.program,
                    *("--factory-startup", "-noaudio", "--window-geometry", "0", "0"),
                    *(width, height, "--python-exit-code", "1"),
                    *("--python-expr", call_main("tools.window_server"), "--", self.folder),
                ],
                env={
                    **os.environ,
                    **profile(self.folder / "profile"),
                    "DISPLAY": self.display,
                    "WAYLAND_DISPLAY": "",
                },
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(open(self.folder / "log", "wb")),
                stderr=subprocess.STDOUT,
            )
            stack.enter_context(self.process)
            stack.callback(self.process.kill)
            self.reset()
            self.running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.running.close()

    @property
    def log(self) -> str:
        """All that Blender has printed."""
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    def run(self, code: str, **values: object) -> Any:
        """Runs code in the 3D View, and gives the value of its last line after a redraw.

        `bpy`, `values` and the names of earlier calls are defined. Values travel as JSON.
        """
        draft, reply = self.folder / "draft", self.folder / "reply"
        draft.write_text(json.dumps([textwrap.dedent(code), values], default=str))
        draft.rename(self.folder / "request")
        deadline = time.monotonic() + PATIENCE
        while not reply.exists():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise ToolError(f"Blender stopped answering:\n{self.log}")
            time.sleep(0.01)
        value, error = json.loads(reply.read_text())
        reply.unlink()
        if error:
            raise ToolError(error)
        return value

    def reset(self) -> None:
        self.run("""
            bpy.context.preferences.view.language = "en_US"
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        """)

    def xdotool(self, *words: object) -> None:
        """Real mouse and keyboard input, such as ("mousemove", 80, 40, "click", 1)."""
        output("xdotool", *map(str, words), env={"DISPLAY": self.display})
        self.run("")

    def screenshot(self, region: str | None = None) -> Image.Image:
        """The screen, or one region of the 3D View such as "WINDOW" or "UI".

        Blender's own screenshots are black on a virtual screen.
        """
        box = self.box(region)
        return ImageGrab.grab(box, xdisplay=self.display)

    def box(self, region: str | None = None) -> tuple[int, int, int, int]:
        """Left, top, right and bottom on the screen."""
        x, y, width, height = self.run(
            """
            next(
                ((r.x, r.y, r.width, r.height) for r in bpy.context.area.regions if r.type == kind),
                (0, 0, *size),
            )
            """,
            kind=region,
            size=self.size,
        )
        return x, self.size[1] - y - height, x + width, self.size[1] - y
