"""Refusals that an interface can turn into a question."""

from ..messages import Message, UserError


class NeedsConsent(UserError):
    """Nothing was changed. Ask, then repeat the call with the argument `consent` set to True."""

    consent = "overwrite"


class WouldReplace(NeedsConsent):
    """A file that no export wrote, or another effect, is in the way."""


class EditedByHand(NeedsConsent):
    """Going on would discard the author's changes to our code."""

    consent = "overwrite_edits"


class NotRecognised(NeedsConsent):
    """Going on would leave in the character what may be a part of the effect."""

    consent = "overwrite_edits"


class StateInUse(UserError):
    """The state number that was given is the character's. Each interface has its own way out."""

    def __init__(self, number: int, file: str) -> None:
        self.cause = Message(
            'State {number} is already used in "{file}".', number=number, file=file
        )
        message = Message("{cause} Give another, or turn on Find Free State.", cause=self.cause)
        super().__init__(message.template, **message.values)
