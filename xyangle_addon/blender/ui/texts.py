"""Handing code over inside Blender. Its lines end in LF there: Blender adds the CR on Windows."""

import bpy
from bpy.types import Context

from ...hashing import digest
from ...messages import Message

WRITTEN = "xyangle_written"
"""A custom property of a text block: the name and the digest of what we put in it."""


def to_clipboard(context: Context, code: str) -> Message:
    context.window_manager.clipboard = code.replace("\r\n", "\n")
    return Message("Copied to the clipboard.")


def to_text_block(context: Context, name: str, code: str) -> Message:
    """Uses the same block again, unless the author has typed in it."""
    untouched = (t for t in bpy.data.texts if t.get(WRITTEN) == _stamp(name, t) and not t.library)
    block = next(untouched, None) or bpy.data.texts.new(name)
    block.from_string(code.replace("\r\n", "\n"))
    block[WRITTEN] = _stamp(name, block)
    block.cursor_set(0)
    for area in context.screen.areas if context.screen else ():
        editor = area.spaces.active
        if isinstance(editor, bpy.types.SpaceTextEditor):
            editor.text, editor.top = block, 0
            break
    return Message('Wrote "{name}" in the Text Editor.', name=block.name)


def _stamp(name: str, block: bpy.types.Text) -> str:
    return f"{name} {digest([block.as_string().encode(errors='replace')], 64)}"
