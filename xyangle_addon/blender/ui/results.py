"""What the last export said, kept on show since Blender's own reports vanish."""

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
from bpy.types import Context, Scene, UILayout

from ...messages import Message, UserError
from ..layout import paragraph
from ..operator import BrowsingOperator, Operator, Result, redraw
from ..registry import Registry
from ..settings import scene_settings
from ..settings.effect import name_of
from ..settings.effect_list import effect_list
from ..translation import translated
from .texts import to_clipboard

NOTES_SHOWN = 5
CONVERT = Message("Convert to SFF 2")


@dataclass(frozen=True)
class Outcome:
    lines: Sequence[Message] = ()
    notes: Sequence[Message] = ()
    starter: str = ""
    error: Message | None = None
    wants_sff2: bool = False


_latest: dict[tuple[int, str], Outcome] = {}


def _key(scene: Scene) -> tuple[int, str]:
    """Undo keeps a session_uid, and loading a file renews it. A lone effect may be renamed."""
    return scene.session_uid, name_of(scene_settings(scene)) if effect_list(scene).stored else ""


def latest(scene: Scene) -> Outcome | None:
    return _latest.get(_key(scene))


def keep_outcome(context: Context, outcome: Outcome) -> None:
    """For the active effect."""
    _latest[_key(context.scene)] = outcome
    redraw(context)


class ExportOperator(BrowsingOperator):
    """The Result panel shows its outcome."""

    def conclude(self, context: Context, outcome: Outcome) -> None:
        keep_outcome(context, outcome)
        for line in reversed(outcome.lines):  # The status bar shows the last report.
            self.tell(line)
        for note in outcome.notes:
            self.warn(note)

    def refuse(self, error: UserError) -> Result:
        keep_outcome(bpy.context, Outcome(error=error.message))
        return super().refuse(error)


def draw_outcome(layout: UILayout, context: Context, outcome: Outcome) -> None:
    if outcome.error:
        alert = layout.column()
        alert.alert = True
        paragraph(alert, context, outcome.error, "CANCEL")
    for note in outcome.notes[:NOTES_SHOWN]:
        paragraph(layout, context, note, "ERROR")
    if outcome.wants_sff2:
        button = layout.operator(
            "xyangle.export_to_character",
            text=translated(CONVERT),
            translate=False,
            icon="FILE_REFRESH",
        )
        button.convert_sff = True
    if (more := len(outcome.notes) - NOTES_SHOWN) > 0:
        paragraph(layout, context, Message("{count} more in the Info editor.", count=more))
    for index, line in enumerate(outcome.lines):
        paragraph(layout, context, line, "NONE" if index else "CHECKMARK")
    if outcome.starter:
        box = layout.box()
        paragraph(box, context, Message("To play it, paste this into the state of your move:"))
        box.operator("xyangle.copy_starter", icon="COPYDOWN")
        code = [line for line in outcome.starter.splitlines() if line.strip()[:1] not in ";#"]
        paragraph(box, context, Message("{code}", code="\n".join(code)))


class XYANGLE_OT_copy_starter(Operator):
    bl_idname = "xyangle.copy_starter"
    bl_label = "Copy Helper"
    bl_description = "Copy the Helper controller that starts the effect"
    bl_options = set()

    def run(self, context: Context) -> None:
        outcome = latest(context.scene)
        if outcome is None or not outcome.starter:
            raise UserError("There is no Helper to copy. Export to a character first.")
        self.tell(to_clipboard(context, outcome.starter))


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_copy_starter)
