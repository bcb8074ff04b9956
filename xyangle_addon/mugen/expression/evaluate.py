"""Compiling expression trees to closures, which take the player that evaluates them."""

import math
from array import array
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, Protocol

from ..engine import FVAR_COUNT, VAR_COUNT, Engine
from . import arithmetic
from .arithmetic import ARITHMETIC, BOTTOM, COMPARISONS, Operation, Value, narrowed, single
from .parser import is_variable
from .printer import print_expression
from .tables import Evaluate, compile_table
from .tokens import is_clause
from .tree import Binary, Call, Expression, Interval, Number, Redirect, Unary, Word

_CONSTANTS = {"pi": single(math.pi), "e": single(math.e)}
_LONG_CHAIN = 8
_cell = array("f", [0])


class Triggers(Protocol):
    """All that an expression can ask about the game."""

    def trigger(self, call: Call, arguments: Sequence[Evaluate]) -> Evaluate: ...

    def clause(self, name: str, operator: str, value: str) -> Evaluate: ...

    def target(self, call: Call, arguments: Sequence[Evaluate]) -> Callable[[Any], Any]:
        """Finds the player that a redirect names, or None."""


class Compiler:
    def __init__(self, engine: Engine, triggers: Triggers) -> None:
        self.triggers = triggers
        self.ikemen = engine is Engine.IKEMEN
        self.operations = arithmetic.operations(self.ikemen)

    def compile(self, node: Expression) -> Evaluate:
        if isinstance(node, Binary):
            return self.binary(node)
        if isinstance(node, Number):
            value = narrowed(node.value)
            return lambda _: value
        if isinstance(node, Call):
            return self.call(node)
        if isinstance(node, Unary):
            return _calling(self.operations[node.operator, 1], [self.compile(node.operand)])
        if isinstance(node, Interval):
            return self.interval(node)
        if isinstance(node, Redirect):
            return self.redirect(node)
        return lambda _: BOTTOM

    def binary(self, node: Binary) -> Evaluate:
        if node.operator == ":=":
            return self.assignment(node)
        if is_clause(node) and isinstance(node.left, Call):
            value = print_expression(node.right)
            return self.triggers.clause(node.left.name.lower(), node.operator, value)
        chain = [node]
        while isinstance(left := chain[-1].left, Binary) and left.operator in ARITHMETIC:
            chain.append(left)
        if len(chain) > _LONG_CHAIN and node.operator in ARITHMETIC:
            return self.long_sum(chain)
        left, right = node.left, node.right
        if node.operator in ("+", "*") and isinstance(left, Number):
            left, right = right, left
        first = self.compile(left)
        if node.operator in ARITHMETIC and isinstance(right, Number):
            return _with_constant(ARITHMETIC[node.operator], first, narrowed(right.value))
        second = self.compile(right)
        if node.operator in ARITHMETIC:
            return _arithmetic(ARITHMETIC[node.operator], first, second)
        if node.operator == "/":
            return _quotient(self.operations["/", 2], first, second)
        if node.operator in COMPARISONS:
            test = COMPARISONS[node.operator]
            return lambda player: 1 if test(first(player), second(player)) else 0
        return _calling(self.operations[node.operator, 2], [first, second])

    def long_sum(self, chain: list[Binary]) -> Evaluate:
        """Compiles a long sum as a loop: Ikemen takes more terms than Python can nest calls."""
        first = self.compile(chain[-1].left)
        steps = [(ARITHMETIC[link.operator], self.compile(link.right)) for link in reversed(chain)]

        def evaluate(player: Any) -> Value:
            value = first(player)
            for operation, operand in steps:
                value = narrowed(operation(value, operand(player)))
            return value

        return evaluate

    def call(self, node: Call) -> Evaluate:
        name, count = node.name.lower(), len(node.arguments)
        if name == "cond" and count == 3:
            return compile_table(node, self.compile) or self.cond(*node.arguments)
        if name in _CONSTANTS:
            return self.compile(Number(_CONSTANTS[name]))
        if is_variable(node):
            return self.variable(name, node.arguments[0])
        arguments = [self.compile(item) for item in node.arguments if not isinstance(item, Word)]
        if name == "ifelse" and len(arguments) == 3:
            return _calling(_if_else, arguments)
        if operation := self.operations.get((name, len(arguments))):
            return _calling(operation, arguments)
        return self.triggers.trigger(node, arguments)

    def cond(self, *nodes: Expression) -> Evaluate:
        """Compiles a `cond`. A branch is compiled when first taken, which many never are."""
        test = self.compile(nodes[0])
        then: Evaluate | None = None
        otherwise: Evaluate | None = None

        def evaluate(player: Any) -> Value:
            nonlocal then, otherwise
            if value := test(player):
                return (then or (then := self.compile(nodes[1])))(player)
            if value is BOTTOM and not self.ikemen:
                return value
            return (otherwise or (otherwise := self.compile(nodes[2])))(player)

        return evaluate

    def variable(self, name: str, index: Expression) -> Evaluate:
        bank = attrgetter(name + "s")
        if name == "fvar" and isinstance(index, Number) and index.value in range(FVAR_COUNT):
            place = int(index.value)
            return lambda player: player.fvars[place]
        if name == "var" and isinstance(index, Number) and index.value in range(VAR_COUNT):
            place = int(index.value)
            return lambda player: player.vars[place]
        find = self.compile(index)

        def evaluate(player: Any) -> Value:
            values, place = bank(player), find(player)
            value: Value = values[int(place)] if 0 <= place < len(values) else BOTTOM
            return value

        return evaluate

    def assignment(self, node: Binary) -> Evaluate:
        assert isinstance(node.left, Call)
        name = node.left.name.lower()
        bank = attrgetter(name + "s")
        convert = arithmetic.to_float if "f" in name else arithmetic.to_integer
        find, compute = self.compile(node.left.arguments[0]), self.compile(node.right)

        def evaluate(player: Any) -> Value:
            values, place, value = bank(player), find(player), compute(player)
            if not 0 <= place < len(values):
                return BOTTOM
            values[int(place)] = stored = convert(value)
            return stored

        return evaluate

    def interval(self, node: Interval) -> Evaluate:
        above = COMPARISONS[">=" if node.brackets[0] == "[" else ">"]
        below = COMPARISONS["<=" if node.brackets[1] == "]" else "<"]

        def inside(value: Value, low: Value, high: Value) -> Value:
            return int((above(value, low) and below(value, high)) != node.negated)

        return _calling(inside, [self.compile(part) for part in (node.value, node.low, node.high)])

    def redirect(self, node: Redirect) -> Evaluate:
        find = self.triggers.target(node.target, list(map(self.compile, node.target.arguments)))
        trigger = self.compile(node.trigger)
        return lambda player: BOTTOM if (other := find(player)) is None else trigger(other)


def _if_else(test: Value, then: Value, otherwise: Value) -> Value:
    return then if test else otherwise


def _calling(operation: Operation, operands: Sequence[Evaluate]) -> Evaluate:
    if len(operands) == 1:
        [only] = operands
        return lambda player: operation(only(player))
    if len(operands) == 2:
        first, second = operands
        return lambda player: operation(first(player), second(player))
    first, second, third = operands
    return lambda player: operation(first(player), second(player), third(player))


# Most nodes are one of the next three, so they round without a further call.
def _arithmetic(operation: Operation, first: Evaluate, second: Evaluate) -> Evaluate:
    def evaluate(player: Any) -> Value:
        value = operation(first(player), second(player))
        if value.__class__ is not float:
            return narrowed(value)
        _cell[0] = value
        return _cell[0]

    return evaluate


def _quotient(divide: Operation, first: Evaluate, second: Evaluate) -> Evaluate:
    def evaluate(player: Any) -> Value:
        left, right = first(player), second(player)
        if right.__class__ is not float or not right:
            return divide(left, right)
        _cell[0] = left / right
        return _cell[0]

    return evaluate


def _with_constant(operation: Operation, first: Evaluate, constant: Value) -> Evaluate:
    def evaluate(player: Any) -> Value:
        value = operation(first(player), constant)
        if value.__class__ is not float:
            return value if -2147483648 <= value <= 2147483647 else narrowed(value)
        _cell[0] = value
        return _cell[0]

    return evaluate
