"""Refusals that an interface can turn into a question."""

from ..messages import UserError


class NeedsConsent(UserError):
    """Nothing was changed. Ask, then repeat the call with the argument `consent` set to True."""

    consent = "overwrite"


class WouldReplace(NeedsConsent):
    """A file that no export wrote, or another effect, is in the way."""


class IsCopy(WouldReplace):
    """The effect in the way came from the scene that this one is a copy of, or from a copy."""


class EditedByHand(NeedsConsent):
    """Going on would discard the author's changes to our code."""

    consent = "overwrite_edits"


class NotRecognised(NeedsConsent):
    """Going on would leave in the character what may be a part of the effect."""

    consent = "overwrite_edits"
