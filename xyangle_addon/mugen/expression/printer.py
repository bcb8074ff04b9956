"""Expressions as text that MUGEN and Ikemen both read, in CNS and in ZSS."""

import re

from .tree import (
    PRECEDENCE,
    Binary,
    Call,
    Expression,
    Interval,
    Number,
    Piecewise,
    Redirect,
    Unary,
    Word,
)

_OPERAND = max(PRECEDENCE.values()) + 1
_EXPONENT_WITHOUT_POINT = re.compile(r"e(?<=\de)(?<![\d.]\de)")


def number_text(value: float) -> str:
    """Prints a number so that the engines read it: they refuse `1e-05`, but take `1.0e-05`."""
    text = repr(value or abs(value))
    return text.replace("e", ".0e") if "e" in text and "." not in text else text


def print_expression(node: Expression, spaced: bool = False) -> str:
    """Prints an expression. `spaced` puts blanks round outer comparisons, as authors do."""
    match node:
        case Number(value):
            return number_text(value)
        case Word(text):
            return text
        case Piecewise():
            return _piecewise(node)
        case Call(name, arguments):
            return f"{name}({','.join(map(_argument, arguments))})" if arguments else name
        case Unary(operator, operand):
            return operator + _inside(operand, _OPERAND)
        case Redirect(target, trigger):
            return f"{print_expression(target)},{print_expression(trigger)}"
        case Interval(value, low, high, brackets, negated):
            operator = _operator("!=" if negated else "=", spaced)
            bounds = f"{brackets[0]}{_argument(low)},{_argument(high)}{brackets[1]}"
            return _inside(value, PRECEDENCE["="] + 1) + operator + bounds
        case Binary(operator, left, right):
            level = PRECEDENCE[operator]
            spaced = spaced and level <= PRECEDENCE["<"]
            # The engines disagree with mathematics on -2**2, so a power spells out its grouping.
            left_level = _OPERAND if operator == "**" else level
            left_text = _inside(left, left_level, spaced)
            return left_text + _operator(operator, spaced) + _inside(right, level + 1, spaced)


def _operator(operator: str, spaced: bool) -> str:
    return f" {operator} " if spaced else operator


def _argument(node: Expression) -> str:
    return _inside(node, 0)


def _inside(node: Expression, level: int, spaced: bool = False) -> str:
    if _binding(node) >= level:
        return print_expression(node, spaced)
    return f"({print_expression(node)})"


def _binding(node: Expression) -> int:
    match node:
        case Interval() | Redirect() | Binary(":="):
            return -1  # The engines misread these beside an operator or a comma.
        case Binary(operator):
            return PRECEDENCE[operator]
        case Piecewise(pieces=[only]):
            return PRECEDENCE["+"] if len(only) > 2 or only[1] < 0 else _OPERAND
        case Unary():
            return _OPERAND - 1
        case Number(value) if value < 0:
            return _OPERAND - 1
    return _OPERAND


def _piecewise(node: Piecewise) -> str:
    clock = _inside(node.clock, PRECEDENCE["*"])
    factor = _inside(node.clock, _OPERAND)
    leaves = [_polynomial(clock, factor, piece) for piece in node.pieces]

    def search(low: int, high: int) -> str:
        """Prints a binary search for the piece, which keeps the engine's work per tick small."""
        if high - low == 1:
            return leaves[low]
        middle = (low + high) // 2
        return f"cond({clock}<{node.starts[middle]},{search(low, middle)},{search(middle, high)})"

    text = _EXPONENT_WITHOUT_POINT.sub(".0e", search(0, len(leaves))).replace("+-", "-")
    for before in "(+-":  # Most coefficients are below 1, and both engines read .5.
        text = text.replace(before + "0.", before + ".")
    return text


def _polynomial(clock: str, factor: str, piece: tuple[float, ...]) -> str:
    """Returns Horner's form, with numbers as Python writes them. The caller mends those at once."""
    if len(piece) == 2:
        return repr(piece[1] or abs(piece[1]))
    elapsed = f"({clock}{-piece[0]:+})" if piece[0] else factor
    text = f"{piece[-1]!r}*{elapsed}"
    for coefficient in piece[-2:1:-1]:
        text = f"({coefficient!r}+{text})*{elapsed}" if coefficient else f"{text}*{elapsed}"
    return f"{piece[1]!r}+{text}" if piece[1] else text
