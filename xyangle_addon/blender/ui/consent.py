"""Exports that may replace something of the author's: a click asks, and a script is refused."""

import bpy

from ...install.errors import EditedByHand, IsCopy, NeedsConsent, NotRecognised, WouldReplace
from ...messages import Message, UserError
from ..common.operator import Result
from ..common.properties import BoolProperty
from .questions import REPLACE, Question, ask
from .results import ExportOperator

_BUTTONS: dict[type[NeedsConsent], Message] = {
    WouldReplace: REPLACE,
    IsCopy: REPLACE,
    EditedByHand: Message("Discard My Edits"),
    NotRecognised: Message("Leave It and Go On"),
}


class AskingOperator(ExportOperator):
    overwrite: bool = BoolProperty(
        name="Overwrite",
        description="Replace a file that no export wrote, or another effect of the same name",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @property
    def was_clicked(self) -> bool:
        return self.options.is_invoke and not bpy.app.background

    def confirm(self, question: Message, button: Message, **answer: object) -> Result:
        """The button starts this operator again, with the answer added to its properties."""
        return ask(Question(question, button, self.bl_idname, self.given() | answer))

    def given(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.properties.keys()}  # noqa: SIM118

    def refuse(self, error: UserError) -> Result:
        if not isinstance(error, NeedsConsent):
            return super().refuse(error)
        if self.was_clicked:
            return self.confirm(error.message, _BUTTONS[type(error)], **{error.consent: True})
        way_out = UserError(
            "{cause} To go on, pass {argument}=True.", cause=error.message, argument=error.consent
        )
        return super().refuse(way_out)
