"""The paths that a scene remembers."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

import bpy


def to_remember(path: Path) -> str:
    """Relative when it is in the .blend's folder or below, so that the folder can be moved."""
    path = path.absolute()
    if bpy.data.filepath:
        with suppress(ValueError):
            return f"//{path.relative_to(Path(bpy.data.filepath).parent).as_posix()}"
    return str(path)


def file_name(remembered: str) -> str:
    """Whichever system the .blend was saved on."""
    return PureWindowsPath(remembered.lstrip("/")).name
