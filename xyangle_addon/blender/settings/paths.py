"""Turns the paths that the author has typed into real ones."""

from pathlib import Path

import bpy

from ...messages import UserError
from . import scene_settings


def resolve_path(text: str) -> Path:
    """A path as typed in Blender, or pasted with the quotes that Explorer's Copy as Path adds."""
    text = text.strip().strip('"')
    if not text:
        raise UserError("No file is chosen. Choose one first.")
    if not text.startswith("//"):
        return Path(text).expanduser() if text.startswith(("~/", "~\\")) else Path(text)
    if not bpy.data.filepath:
        raise UserError(
            '"{path}" is relative to a .blend file that is not saved yet. '
            "Save it, or give a full path.",
            path=text,
        )
    # A .blend saved on Windows has backslashes here.
    return Path(bpy.data.filepath).parent / text[2:].replace("\\", "/").lstrip("/")


def character_path(scene: bpy.types.Scene | None) -> Path:
    chosen = scene_settings(scene).character
    if not chosen:
        raise UserError("No character is chosen. Press Choose Character first.")
    return resolve_path(chosen)


def claim_file(path: Path, claimed: set[str]) -> None:
    """Keeps two effects of one run out of the same file, as Windows compares names."""
    key = str(path.resolve()).casefold()
    if key in claimed:
        raise UserError(
            'Two effects would be written to "{path}". Give one another file.', path=path
        )
    claimed.add(key)
