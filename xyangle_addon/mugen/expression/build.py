"""Writing expression trees with Python's operators."""

from collections.abc import Sequence
from dataclasses import dataclass

from .tree import Binary, Call, Expression, Interval, Number, Redirect, Unary

_ZERO, _ONE, _MINUS_ONE = Number(0), Number(1), Number(-1)


@dataclass(frozen=True, slots=True)
class Formula:
    """An expression with Python's operators. They leave out zeros and ones, which cost tokens."""

    node: Expression

    def __add__(self, other: "Value") -> "Formula":
        right = node_of(other)
        if self.node == _ZERO or right == _ZERO:
            return Formula(right if self.node == _ZERO else self.node)
        if (positive := _unsigned(right)) is not None:
            return binary("-", self, positive)
        return binary("+", self, right)

    def __mul__(self, other: "Value") -> "Formula":
        left, right = self.node, node_of(other)
        if _ZERO in (left, right):
            return Formula(_ZERO)
        for factor, rest in ((left, right), (right, left)):
            if factor == _ONE:
                return Formula(rest)
            if factor == _MINUS_ONE:
                return -Formula(rest)
        return binary("*", left, right)

    def __neg__(self) -> "Formula":
        match self.node:
            case Number(value):
                return Formula(Number(-value))
            case Unary("-", operand):
                return Formula(operand)
        return Formula(Unary("-", self.node))

    def __sub__(self, other: "Value") -> "Formula":
        return self + -formula(other)

    def __truediv__(self, other: "Value") -> "Formula":
        return binary("/", self, other)

    def __pow__(self, other: "Value") -> "Formula":
        return binary("**", self, other)

    def __radd__(self, other: float) -> "Formula":
        return formula(other) + self

    def __rsub__(self, other: float) -> "Formula":
        return formula(other) - self

    def __rmul__(self, other: float) -> "Formula":
        return formula(other) * self

    def __rtruediv__(self, other: float) -> "Formula":
        return formula(other) / self


Value = Formula | Expression | int | float


def node_of(value: Value) -> Expression:
    if isinstance(value, Formula):
        return value.node
    return Number(value) if isinstance(value, int | float) else value


def formula(value: Value) -> Formula:
    return Formula(node_of(value))


def nodes(*values: Value) -> tuple[Expression, ...]:
    return tuple(map(node_of, values))


def call(name: str, *arguments: Value) -> Formula:
    return Formula(Call(name, nodes(*arguments)))


def binary(operator: str, left: Value, right: Value) -> Formula:
    return Formula(Binary(operator, node_of(left), node_of(right)))


def dot(left: Sequence[Formula], right: Sequence[Value]) -> Formula:
    return sum((a * b for a, b in zip(left, right, strict=True)), formula(0))


def negation(value: Value) -> Formula:
    return Formula(Unary("!", node_of(value)))


def between(value: Value, low: int, high: int) -> Formula:
    if low == high:
        return binary("=", value, low)
    return Formula(Interval(node_of(value), Number(low), Number(high)))


def parent(trigger: str) -> Formula:
    return Formula(Redirect(Call("parent"), Call(trigger)))


def fvar(index: int) -> Formula:
    return call("fvar", index)


def assign(variable: Formula, value: Value) -> Binary:
    return Binary(":=", variable.node, node_of(value))


def _unsigned(node: Expression) -> Expression | None:
    """Returns the node without its leading minus, or None if it does not start with one."""
    match node:
        case Unary("-", operand):
            return operand
        case Number(value) if value < 0:
            return Number(-value)
        case Binary("*", left, right) if (positive := _unsigned(left)) is not None:
            return Binary("*", positive, right)
    return None


TIME = call("Time")
