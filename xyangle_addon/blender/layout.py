"""What the panels of the sidebar share."""

import unicodedata
from collections.abc import Iterator

import blf
import bpy
from bpy.types import Context, UILayout

from ..messages import Message
from .translation import translated

MARGIN = 62
"""Of the sidebar's width, what its tabs, padding and a box take, in unscaled pixels."""
ICON_WIDTH = 22
NEVER_FIRST = "、。，．）」』ー"


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "XYangle"


def paragraph(layout: UILayout, context: Context, message: Message, icon: str = "NONE") -> None:
    """A label that wraps, where Blender's own would lose its middle."""
    scale = context.preferences.system.ui_scale or 1
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    width = context.region.width - scale * (MARGIN + (icon != "NONE") * ICON_WIDTH)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in wrap(translated(message), width):
        column.label(text=line, icon=icon, translate=False)  # type: ignore[arg-type]
        icon = icon if icon == "NONE" else "BLANK1"


def wrap(text: str, width: float) -> Iterator[str]:
    """Breaks at spaces and between Japanese characters, or else wherever the line is full."""
    for part in text.splitlines():
        start = last_break = 0
        for end in range(1, len(part)):
            if _may_break(part[end - 1], part[end]):
                last_break = end
            if blf.dimensions(0, part[start : end + 1].rstrip())[0] > width:
                cut = last_break if last_break > start else end
                yield part[start:cut].rstrip()
                start = cut
        yield part[start:]


def _may_break(before: str, after: str) -> bool:
    wide = any(unicodedata.east_asian_width(letter) == "W" for letter in (before, after))
    return (wide or before in " /\\") and after != " " and after not in NEVER_FIRST
