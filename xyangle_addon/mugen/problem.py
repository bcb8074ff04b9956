"""Something to tell the author about one line of a character's code."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..messages import Message


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int
    """The line's number from 1, or 0 for code that was never text."""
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


def grouped(notes: Iterable[Problem]) -> list[Problem]:
    """Merges equal messages within each file, since characters repeat their code many times."""
    groups: dict[tuple[str, str], list[Problem]] = {}
    for note in notes:
        groups.setdefault((note.file, str(note.message)), []).append(note)
    merged = []
    for first, *others in groups.values():
        lines = ", ".join(str(other.line) for other in others)
        more = Message("{message} Also on line {lines}.", message=first.message, lines=lines)
        merged.append(replace(first, message=more) if others else first)
    return merged
