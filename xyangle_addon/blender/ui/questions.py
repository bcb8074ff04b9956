"""Asking before an operator replaces something that the author made."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ...messages import Message
from ..layout import paragraph
from ..operator import Operator, Result
from ..translation import translated

WIDTH = 380
REPLACE = Message("Replace It")

_pending: dict[str, Any] = {}


def ask(question: Message, button: Message, operator: str, **properties: object) -> Result:
    """Opens a dialog whose button starts `operator`. Whoever asks ends with the result."""
    _pending.update(question=question, button=button, operator=operator, properties=properties)
    bpy.ops.xyangle.ask("INVOKE_DEFAULT")  # type: ignore[attr-defined]
    return {"CANCELLED"}


class XYANGLE_OT_ask(Operator):
    bl_idname = "xyangle.ask"
    bl_label = "XYangle"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> Result:
        return context.window_manager.invoke_props_dialog(self, width=WIDTH)

    def draw(self, context: Context) -> None:
        layout = self.layout
        paragraph(layout, context, _pending["question"], "ERROR", width=WIDTH)
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        button = layout.template_popup_confirm(
            _pending["operator"],
            text=translated(_pending["button"]),
            translate=False,
            cancel_text=bpy.app.translations.pgettext_iface("Cancel"),
            cancel_default=True,
        )
        for name, value in _pending["properties"].items():
            setattr(button, name, value)

    def run(self, context: Context) -> None:
        """The button does the work."""


CLASSES = (XYANGLE_OT_ask,)
