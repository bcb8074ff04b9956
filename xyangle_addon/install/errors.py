"""The refusal that an interface can turn into a question."""

from ..messages import UserError


class EditedByHand(UserError):
    """Going on would replace the author's own changes. Ask, then pass `overwrite_edits=True`."""
