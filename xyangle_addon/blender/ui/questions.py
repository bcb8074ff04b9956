"""Dialogs with one question, and a button that starts an operator."""

from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Context, Event

from ...messages import Message
from ..common.layout import paragraph
from ..common.operator import Operator, Result
from ..common.registry import Registry
from ..common.translation import translated

WIDTH = 380
PADDING = 16
"""Blender cuts off a label that fills the dialog to its edge."""
REPLACE = Message("Replace It")


@dataclass(frozen=True)
class Question:
    text: Message
    button: Message
    operator: str
    properties: dict[str, object]
    is_risky: bool = True
    """Then Enter cancels."""
    other_answer: tuple[Message, dict[str, object]] | None = None
    """A second button, which starts the same operator with other properties."""


_asked: list[Question] = []


def ask(question: Question) -> Result:
    """Returns at once, with the result for an operator that leaves the rest to the button."""
    _asked[:] = [question]
    bpy.ops.xyangle.ask("INVOKE_DEFAULT")  # type: ignore[attr-defined]
    return {"CANCELLED"}


def _fill(button: Any, properties: dict[str, object]) -> None:
    for name, value in properties.items():
        setattr(button, name, value)


class XYANGLE_OT_ask(Operator):
    bl_idname = "xyangle.ask"
    bl_label = "XYangle"
    bl_description = "Confirm or cancel"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> Result:
        return context.window_manager.invoke_props_dialog(self, width=WIDTH)

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        for question in _asked:
            icon = "ERROR" if question.is_risky else "INFO"
            paragraph(layout, context, question.text, icon, width=WIDTH - PADDING)
            layout.separator()
            layout.operator_context = "INVOKE_DEFAULT"
            if question.other_answer:
                label, properties = question.other_answer
                _fill(
                    layout.template_popup_confirm(
                        question.operator, text=translated(label), cancel_text="", translate=False
                    ),
                    properties,
                )
            button = layout.template_popup_confirm(
                question.operator,
                text=translated(question.button),
                cancel_text=translated(Message("Cancel" if question.is_risky else "Not Now")),
                cancel_default=question.is_risky,
                translate=False,
            )
            _fill(button, question.properties)

    def run(self, context: Context) -> None:
        """The button does the work."""


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_ask)
