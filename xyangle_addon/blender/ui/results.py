"""What the last export said, kept on show since Blender's own reports vanish."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import bpy
from bpy.types import Context, Scene, UILayout

from ...messages import Message, UserError
from ..common.layout import paragraph
from ..common.operator import BrowsingOperator, Operator, Result, redraw
from ..common.properties import StringProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..settings import scene_settings
from ..settings.effect import name_of
from ..settings.effect_list import effect_list
from .texts import to_clipboard

NOTES_SHOWN = 5
CONVERT = Message("Convert to SFF 2")


@dataclass(frozen=True)
class ExportResult:
    lines: Sequence[Message] = ()
    notes: Sequence[Message] = ()
    starter: str = ""
    error: Message | None = None
    wants_sff2: bool = False
    triggers: Mapping[Message, str] = field(default_factory=dict)


_latest: dict[tuple[int, str], ExportResult] = {}


def _key(scene: Scene) -> tuple[int, str]:
    """Undo keeps a session_uid, and loading a file renews it. A lone effect may be renamed."""
    return scene.session_uid, name_of(scene_settings(scene)) if effect_list(scene).stored else ""


def latest(scene: Scene) -> ExportResult | None:
    return _latest.get(_key(scene))


def keep_result(context: Context, result: ExportResult) -> None:
    """For the active effect."""
    _latest[_key(context.scene)] = result
    redraw(context)


class ExportOperator(BrowsingOperator):
    """The Result panel shows its result."""

    def conclude(self, context: Context, result: ExportResult) -> None:
        keep_result(context, result)
        for line in reversed(result.lines):  # The status bar shows the last report.
            self.tell(line)
        for note in result.notes:
            self.warn(note)

    def refuse(self, error: UserError) -> Result:
        keep_result(bpy.context, ExportResult(error=error.message))
        return super().refuse(error)


def draw_result(layout: UILayout, context: Context, result: ExportResult) -> None:
    if result.error:
        alert = layout.column()
        alert.alert = True
        paragraph(alert, context, result.error, "CANCEL")
    for note in result.notes[:NOTES_SHOWN]:
        paragraph(layout, context, note, "ERROR")
    if result.wants_sff2:
        button = layout.operator(
            "xyangle.export_to_character",
            text=translated(CONVERT),
            translate=False,
            icon="FILE_REFRESH",
        )
        button.convert_sff = True
    if (more := len(result.notes) - NOTES_SHOWN) > 0:
        paragraph(layout, context, Message("{count} more in the Info editor.", count=more))
    for index, line in enumerate(result.lines):
        paragraph(layout, context, line, "NONE" if index else "CHECKMARK")
    if result.triggers:
        column = layout.column(align=True)
        column.label(text="Copy a trigger:")
        for asked, trigger in result.triggers.items():
            text = translated(asked)
            button = column.operator(
                "xyangle.copy_trigger", text=text, translate=False, icon="COPYDOWN"
            )
            button.code = trigger
    if result.starter:
        box = layout.box()
        paragraph(box, context, Message("To play it, paste this into the state of your move:"))
        box.operator("xyangle.copy_starter", icon="COPYDOWN")
        code = [line for line in result.starter.splitlines() if line.strip()[:1] not in ";#"]
        paragraph(box, context, Message("{code}", code="\n".join(code)))


class XYANGLE_OT_copy_starter(Operator):
    bl_idname = "xyangle.copy_starter"
    bl_label = "Copy Helper"
    bl_description = "Copy the Helper controller that starts the effect"
    bl_options = set()

    def run(self, context: Context) -> None:
        result = latest(context.scene)
        if result is None or not result.starter:
            raise UserError("There is no Helper to copy. Export to a character first.")
        self.tell(to_clipboard(context, result.starter))


class XYANGLE_OT_copy_trigger(Operator):
    bl_idname = "xyangle.copy_trigger"
    bl_label = "Copy Trigger"
    bl_description = "Copy a condition with which the character can ask this about the effect"
    bl_options = {"INTERNAL"}

    code: str = StringProperty(options={"HIDDEN"})

    def run(self, context: Context) -> None:
        self.tell(to_clipboard(context, self.code))


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_copy_starter, XYANGLE_OT_copy_trigger)
