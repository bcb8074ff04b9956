"""Evaluating quickly what fitted effects consist of: `cond` trees of polynomials in one clock.

It gives the same bits as evaluating node by node, at a fraction of the calls and of the memory.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from itertools import islice, pairwise
from typing import Any

import numpy as np

from .arithmetic import Value, narrowed
from .tokens import walk
from .tree import Binary, Call, Expression, Number

Evaluate = Callable[[Any], Value]
"""A compiled expression. It takes a player with `vars`, `fvars`, `sysvars` and `sysfvars`."""
Polynomial = tuple[Value, ...]
"""The clock's origin, then the coefficients from the highest."""
_MAX_CLOCK_NODES = 12
_TICKS_AT_ONCE = 128


def compile_table(root: Call, compile_node: Callable[[Expression], Evaluate]) -> Evaluate | None:
    """Compiles a `cond` that is a search by `clock < number`. Returns None for any other."""
    test = root.arguments[0]
    if not isinstance(test, Binary) or not _is_clock(clock := test.left):
        return None
    starts, leaves = _flatten(root, clock)
    if not starts or any(first > second for first, second in pairwise(starts)):
        return None
    read_clock = compile_node(clock)
    pieces: list[Polynomial | Evaluate | None] = [None] * len(leaves)
    ahead: dict[Value, Value] = {}
    """The values for the times that the next ticks will ask for."""

    def evaluate(player: Any) -> Value:
        nonlocal ahead
        if (time := read_clock(player)) in ahead:
            return ahead[time]
        index = bisect_right(starts, time)
        if (piece := pieces[index]) is None:
            piece = pieces[index] = _polynomial(leaves[index], clock) or compile_node(leaves[index])
        if not isinstance(piece, tuple):
            return piece(player)
        end = min([time + _TICKS_AT_ONCE, *starts[index : index + 1]])
        ahead = _values(piece, range(int(time), math.ceil(end)))
        return ahead[time]

    return evaluate


def _values(polynomial: Polynomial, times: range) -> dict[Value, Value]:
    """Evaluates it for these times, rounding after each step as the engines do."""
    origin, highest, *lower = polynomial
    if not lower:
        return dict.fromkeys(times, highest)
    elapsed = np.arange(times.start - origin, times.stop - origin).astype(np.float32)
    values = np.full(len(times), highest, np.float32)
    with np.errstate(all="ignore"):
        for coefficient in np.array(lower, np.float32):
            values *= elapsed
            values += coefficient
    return dict(zip(times, values.tolist(), strict=True))


def _is_clock(node: Expression) -> bool:
    """Whether it is a small integer expression that is the same however often it is read."""
    parts = list(islice(walk(node), _MAX_CLOCK_NODES + 1))
    return len(parts) <= _MAX_CLOCK_NODES and all(
        (isinstance(part, Number) and isinstance(part.value, int))
        or (isinstance(part, Call) and part.name.lower() in ("time", "var"))
        or (isinstance(part, Binary) and part.operator in ("+", "-", "%"))
        for part in parts
    )


def _flatten(root: Expression, clock: Expression) -> tuple[list[Value], list[Expression]]:
    """Returns the search's bounds and the branches between them, from left to right."""
    starts: list[Value] = []
    leaves: list[Expression] = []
    waiting: list[tuple[Value, Expression]] = []
    node = root
    while True:
        if (
            isinstance(node, Call)
            and len(node.arguments) == 3
            and node.name.lower() == "cond"
            and isinstance(test := node.arguments[0], Binary)
            and test.operator == "<"
            and isinstance(test.right, Number)
            and (test.left is clock or test.left == clock)
        ):
            waiting.append((narrowed(test.right.value), node.arguments[2]))
            node = node.arguments[1]
            continue
        leaves.append(node)
        if not waiting:
            return starts, leaves
        start, node = waiting.pop()
        starts.append(start)


def _polynomial(node: Expression, clock: Expression) -> Polynomial | None:
    """Reads `c0+(c1-c2*(clock-o))*(clock-o)` and the like. Moving a sign inward is exact."""
    coefficients: list[Value] = []
    origin, sign = 0, 1
    while isinstance(node, Binary):
        constant: Value = 0
        if node.operator in ("+", "-") and isinstance(node.left, Number):
            constant = sign * narrowed(node.left.value)
            sign, node = -sign if node.operator == "-" else sign, node.right
        if not isinstance(node, Binary) or node.operator != "*":
            return None
        if (found := _origin(node.right, clock)) is None or (coefficients and found != origin):
            return None
        origin = found
        coefficients.append(constant)
        node = node.left
    # With an integer here, the first steps would be integer arithmetic.
    if not isinstance(node, Number) or (coefficients and isinstance(node.value, int)):
        return None
    return origin, sign * narrowed(node.value), *reversed(coefficients)


def _origin(elapsed: Expression, clock: Expression) -> int | None:
    if elapsed is clock:
        return 0
    match elapsed:
        case Binary("-" | "+" as operator, left, Number(int(shift))) if left == clock:
            return shift if operator == "-" else -shift
    return 0 if elapsed == clock else None
