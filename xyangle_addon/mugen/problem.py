"""Something to tell the author about one line of a character's code."""

from dataclasses import dataclass

from ..messages import Message


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int
    """From 1, or 0 for code that was never text."""
    message: Message
    fatal: bool = False
    """Whether MUGEN refuses the character or stops the match."""

    @property
    def located(self) -> Message:
        """The message after its file and line, as far as they are known."""
        if self.file:
            place = f"{self.file}:{self.line}" if self.line else self.file
            return Message("{place}: {message}", place=place, message=self.message)
        if self.line:
            return Message("Line {line}: {message}", line=self.line, message=self.message)
        return self.message
