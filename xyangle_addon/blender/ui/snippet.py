"""The panel that writes controllers which convert between XYZ and YXY in the game."""

from typing import Any

import bpy
from bpy.types import Context

from ...export import ranges
from ...export.options import Format, Options
from ...export.snippet import Use, snippet
from ...geometry.euler import Angles
from ...messages import Message
from ...mugen.engine import FVAR_COUNT
from ..common.layout import AdvancedPanel, labelled, paragraph
from ..common.operator import Operator
from ..common.properties import NOT_KEYED, BoolProperty, EnumProperty, IntProperty, StringProperty
from ..common.registry import Registry
from .texts import to_clipboard, to_text_block

DIRECTIONS = {"YXY_TO_XYZ": (Angles.YXY, Angles.XYZ), "XYZ_TO_YXY": (Angles.XYZ, Angles.YXY)}
INPUTS = ("first", "second", "third")

_FVAR: dict[str, Any] = {"min": 0, "max": FVAR_COUNT - 3, "options": NOT_KEYED}
_NUMBER: dict[str, Any] = {**ranges.NUMBER, "options": NOT_KEYED}


class SnippetSettings(bpy.types.PropertyGroup):
    """The converter's settings. They are in users' files: keep the names and the enum numbers."""

    direction: str = EnumProperty(
        name="Convert",
        items=[
            ("YXY_TO_XYZ", "YXY > XYZ", "From y1, x2 and y3 to the angles that an Explod takes", 0),
            ("XYZ_TO_YXY", "XYZ > YXY", "From an Explod's angles to y1, x2 and y3", 1),
        ],
        options=NOT_KEYED,
    )
    use_expressions: bool = BoolProperty(
        name="From Expressions",
        description="Read three CNS expressions in place of three fvars",
        options=NOT_KEYED,
    )
    first: str = StringProperty(description="A CNS expression, in degrees", default="Time*6")
    second: str = StringProperty(description="A CNS expression, in degrees", default="-30")
    third: str = StringProperty(description="A CNS expression, in degrees", default="0")
    read: int = IntProperty(
        name="Read fvar", description="The first of three fvars to read", **_FVAR
    )
    write: int = IntProperty(
        name="Write fvar", description="The first of three fvars for the result", default=3, **_FVAR
    )
    move_scratch: bool = BoolProperty(
        name="Move Scratch",
        description="Choose the fvars for working values. Otherwise they are the highest ones",
        options=NOT_KEYED,
    )
    scratch: int = IntProperty(
        name="Scratch fvar",
        description="The first of the fvars for working values",
        default=30,
        **_FVAR,
    )
    use: str = EnumProperty(
        name="Followed By",
        description="A controller to add that uses the result",
        items=[
            ("NOTHING", "Nothing More", "", 0),
            ("EXPLOD", "Explod", "Make an Explod with these angles", 1),
            ("MODIFY", "ModifyExplod", "Turn an Explod that you have already", 2),
        ],
        options=NOT_KEYED,
    )
    anim: int = IntProperty(
        name="Anim", description="The Explod's anim", default=Options.first_anim, **_NUMBER
    )
    explod_id: int = IntProperty(
        name="ID", description="The Explod's ID", default=Options.first_id, **_NUMBER
    )
    format: str = EnumProperty(
        name="Format", items=[("CNS", "CNS", "", 0), ("ZSS", "ZSS", "", 1)], options=NOT_KEYED
    )


def _settings(context: Any) -> SnippetSettings:
    settings: SnippetSettings = context.scene.xyangle_snippet
    return settings


def _code(settings: SnippetSettings) -> str:
    source, target = DIRECTIONS[settings.direction]
    expressions = settings.first, settings.second, settings.third
    return snippet(
        source,
        target,
        expressions if settings.use_expressions else settings.read,
        settings.write,
        scratch=settings.scratch if settings.move_scratch else None,
        format=Format[settings.format],
        use=Use[settings.use],
        anim=settings.anim,
        explod_id=settings.explod_id,
    )


class XYANGLE_OT_copy_snippet(Operator):
    bl_idname = "xyangle.copy_snippet"
    bl_label = "Copy Snippet"
    bl_description = "Copy controllers that convert the angles on every tick"
    bl_options = set()

    def run(self, context: Context) -> None:
        self.tell(to_clipboard(context, _code(_settings(context))))


class XYANGLE_OT_snippet_text(Operator):
    bl_idname = "xyangle.snippet_text"
    bl_label = "Snippet to Text Block"
    bl_description = "Put the code in a text block, to read in Blender's Text Editor"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        settings = _settings(context)
        self.tell(to_text_block(context, f"snippet.{settings.format.lower()}", _code(settings)))


class XYANGLE_PT_snippet(AdvancedPanel):
    bl_label = "In-Game Converter"

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, _settings(context)
        source, _ = DIRECTIONS[settings.direction]
        paragraph(layout, context, Message("Code that converts angles while the game runs."))
        layout.row().prop(settings, "direction", expand=True)
        layout.prop(settings, "use_expressions")
        column = layout.column(align=True)
        if settings.use_expressions:
            for key, name in zip(INPUTS, source.names, strict=True):
                labelled(column, settings, key, name)
            layout.prop(settings, "move_scratch")
            if settings.move_scratch:
                layout.prop(settings, "scratch")
        else:
            column.prop(settings, "read")
        layout.prop(settings, "write")
        column = layout.column(align=True)
        labelled(column, settings, "use")
        if settings.use == "EXPLOD":
            column.prop(settings, "anim")
        if settings.use != "NOTHING":
            column.prop(settings, "explod_id")
        layout.row().prop(settings, "format", expand=True)
        row = layout.row(align=True)
        row.operator("xyangle.copy_snippet", icon="COPYDOWN")
        row.operator("xyangle.snippet_text", text="", icon="TEXT")


def register(registry: Registry) -> None:
    registry.add_settings(SnippetSettings, "xyangle_snippet", bpy.types.Scene)
    registry.add_classes(XYANGLE_OT_copy_snippet, XYANGLE_OT_snippet_text, XYANGLE_PT_snippet)
