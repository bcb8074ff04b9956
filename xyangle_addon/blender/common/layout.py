"""What the panels of the sidebar share."""

import unicodedata
from collections.abc import Iterator
from typing import Any

import blf
import bpy
from bpy.types import Context, UILayout

from ...messages import Message
from .translation import translated

MARGIN = 62
"""How much of the sidebar's width its tabs, padding and a box take, in unscaled pixels."""
ICON_WIDTH = 22
NEVER_FIRST = "、。，．）」』ー"


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "XYangle"


class ClosedPanel(Panel):
    bl_options = {"DEFAULT_CLOSED"}


class AdvancedPanel(ClosedPanel):
    bl_parent_id = "XYANGLE_PT_advanced"


def labelled(layout: UILayout, data: Any, key: str, label: str = "", **options: Any) -> None:
    """Draws a text field or a menu, with more room for its name than Blender leaves it."""
    split = layout.split(factor=0.4, align=True)
    split.label(text=label or data.bl_rna.properties[key].name)
    split.prop(data, key, text="", **options)


def pair(layout: UILayout, data: Any, key: str) -> None:
    """Draws two numbers side by side, under their name."""
    column = layout.column(align=True)
    column.label(text=data.bl_rna.properties[key].name)
    column.row(align=True).prop(data, key, text="")


def paragraph(
    layout: UILayout, context: Context, message: Message, icon: str = "NONE", width: float = 0
) -> None:
    """Draws a label that wraps, where Blender's would lose its middle. A dialog gives `width`."""
    scale = context.preferences.system.ui_scale or 1
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    room = width * scale if width else context.region.width - MARGIN * scale
    room -= (icon != "NONE") * ICON_WIDTH * scale
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in wrap(translated(message), room):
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
