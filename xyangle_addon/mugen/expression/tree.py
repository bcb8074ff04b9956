"""The nodes of an expression. Names keep their spelling and compare in lower case."""

from dataclasses import dataclass, field

PRECEDENCE = {
    operator: level
    for level, operators in enumerate(
        ("||", "^^", "&&", "|", "^", "&", ":=", "= !=", "< <= > >=", "+ -", "* / %", "**")
    )
    for operator in operators.split()
}


@dataclass(frozen=True, slots=True)
class Number:
    """An int or a float, and the engines keep them apart: 7/2 is 3."""

    value: int | float


@dataclass(frozen=True, slots=True)
class Word:
    """A keyword such as `p1` or `addalpha`, a quoted string, or other text that has no value."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """A trigger or a function: `Time`, `ScreenPos x`, `sin(a)`, `fvar(3)`, `cond(a,b,c)`."""

    name: str
    arguments: tuple["Expression", ...] = ()


@dataclass(frozen=True, slots=True)
class Unary:
    operator: str
    operand: "Expression"


@dataclass(frozen=True, slots=True)
class Binary:
    """Any operator of PRECEDENCE, `:=` included."""

    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True, slots=True)
class Interval:
    """`value = [low,high)`, where `brackets` is "[)". `negated` is the form with `!=`."""

    value: "Expression"
    low: "Expression"
    high: "Expression"
    brackets: str = "[]"
    negated: bool = False
    goes_on: bool = field(default=False, compare=False)
    """Whether an operator follows with no parenthesis between, which only Ikemen reads."""


@dataclass(frozen=True, slots=True)
class Redirect:
    """`parent,fvar(3)` or `helper(7),Time`."""

    target: Call
    trigger: "Expression"


@dataclass(frozen=True, slots=True)
class Piecewise:
    """Polynomials of an integer clock. Stands for a tree of `cond`, and is far quicker to make.

    Piece i holds from starts[i] to starts[i+1]; the first and last reach outward for ever. Its
    value is c0+(clock-origin)*(c1+(clock-origin)*(...)) for pieces[i] = (origin, c0, c1, ...).
    Only exports make one: text that is read back gives the plain nodes.
    """

    clock: "Expression"
    starts: tuple[int, ...]
    pieces: tuple[tuple[float, ...], ...]


Expression = Number | Word | Call | Unary | Binary | Interval | Redirect | Piecewise
