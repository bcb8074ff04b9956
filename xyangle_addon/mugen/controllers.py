"""States and their controllers: what the CNS reader gives and both printers take."""

from dataclasses import dataclass, field

from .expression.tokens import walk
from .expression.tree import Binary, Call, Expression
from .problem import Problem

Parameters = dict[str, tuple[Expression, ...]]
"""Values by lower-case key. `pos = 1, 2` has two; `var(3) = 1` has the key "var(3)"."""


@dataclass(slots=True)
class Controller:
    """Runs when all of `trigger_all` hold, and all of one group in `triggers`.

    `assignments` are `:=` nodes that run in order just before it does. CNS prints them as further
    trigger lines, so a controller that was read has none.
    """

    kind: str
    triggers: list[list[Expression]]
    parameters: Parameters = field(default_factory=dict)
    trigger_all: list[Expression] = field(default_factory=list)
    assignments: list[Binary] = field(default_factory=list)
    label: str = ""
    heading: tuple[str, ...] = ()
    """Comment lines above it."""
    remark: str = ""
    """A comment line below it."""
    line: int = 0
    lines: dict[str, int] = field(default_factory=dict)
    """The line of each key, when read from a file."""

    @property
    def trigger_lines(self) -> list[Expression]:
        return [line for group in (self.trigger_all, *self.triggers) for line in group]

    @property
    def trigger_names(self) -> set[str]:
        """The lower-case names of the triggers and functions that its trigger lines use."""
        parts = (part for line in self.trigger_lines for part in walk(line))
        return {part.name.lower() for part in parts if isinstance(part, Call)}


@dataclass(slots=True)
class State:
    """A Statedef, or loose controllers to paste into one when `number` is None."""

    number: int | None
    controllers: list[Controller]
    parameters: Parameters = field(default_factory=dict)
    heading: tuple[str, ...] = ()
    file: str = ""
    line: int = 0
    last_line: int = 0
    lines: dict[str, int] = field(default_factory=dict)
    """The line of each parameter."""

    def holds(self, problem: Problem) -> bool:
        return problem.file == self.file and self.line <= problem.line <= self.last_line
