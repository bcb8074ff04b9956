"""Walking a tree, and counting it against MUGEN 1.1's limit on the size of an expression."""

from collections.abc import Iterator

from .arithmetic import COMPARISONS
from .tree import Binary, Call, Expression, Interval, Piecewise, Redirect, Unary, Word
from .vocabulary import starts_clause


def is_clause(node: Expression) -> bool:
    """Whether it is an old-style trigger with what it is compared to, such as `MoveType = H`."""
    return (
        isinstance(node, Binary)
        and isinstance(node.right, Word)
        and node.operator in COMPARISONS
        and isinstance(node.left, Call)
        and starts_clause(node.left.name.lower())
    )


def children(node: Expression) -> tuple[Expression, ...]:
    if isinstance(node, Binary):
        return () if is_clause(node) else (node.left, node.right)
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, Unary):
        return (node.operand,)
    if isinstance(node, Interval):
        return node.value, node.low, node.high
    if isinstance(node, Redirect):
        return *node.target.arguments, node.trigger
    return (node.clock,) if isinstance(node, Piecewise) else ()


def walk(node: Expression) -> Iterator[Expression]:
    """Yields every node, but for the insides of clauses and the targets of redirects."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += children(node)


def most_tokens(node: Expression) -> int:
    """Counts its largest part. Arguments of `cond` and of redirects are parts of their own.

    Operands, operators and functions cost one each, as does a whole clause. An interval costs two
    more than its three values. Parentheses, redirects and the sign of a number are free.
    """
    most, parts = 0, [node]
    while parts:
        count, waiting = 0, [parts.pop()]
        while waiting:
            node = waiting.pop()
            count += 1
            if isinstance(node, Binary) and node.operator == ":=":
                count -= 1  # Its variable is part of the operator.
                waiting += node.left, node.right
            elif isinstance(node, Call) and node.name.lower() == "cond":
                parts += node.arguments
            elif isinstance(node, Call):
                waiting += (item for item in node.arguments if not isinstance(item, Word))
            elif isinstance(node, Redirect):
                count -= 1
                parts += node.target.arguments
                waiting.append(node.trigger)
            elif isinstance(node, Piecewise):
                size = _polynomial_tokens(node)
                count += size - 1 if len(node.pieces) == 1 else 0
                most = max(most, size)
            else:
                count += isinstance(node, Interval)
                waiting += children(node)
        most = max(most, count)
    return most


def _polynomial_tokens(node: Piecewise) -> int:
    """Bounds the size of any piece: each degree adds `c+`, `*` and the clock less its origin."""
    clock = most_tokens(node.clock)
    degree = max(map(len, node.pieces)) - 2
    if len(node.pieces) > 1:
        return max(1 + degree * (clock + 5), clock + 2)
    origin, *coefficients = node.pieces[0]
    return 1 + degree * (clock + 1 + 2 * bool(origin)) + 2 * sum(map(bool, coefficients[:-1]))
