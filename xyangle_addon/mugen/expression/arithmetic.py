"""The engines' numbers: 32-bit integers, single-precision floats, and what a fault gives."""

import math
import operator
from array import array
from collections.abc import Callable
from functools import cache

Value = int | float
BOTTOM = False
"""The value of a fault, such as 1/0. Whatever its manual says, every operator of MUGEN 1.1 takes it
for 0. Only `cond` tells the two apart."""
MAX_INTEGER = 2**31 - 1
MIN_INTEGER = -(2**31)

_cell = array("f", [0])


def single(value: float) -> float:
    _cell[0] = value
    return _cell[0]


def narrowed(value: Value) -> Value:
    """Rounds a float to single precision, or wraps an integer to 32 bits, as the engines do."""
    if value.__class__ is float:
        _cell[0] = value
        return _cell[0]
    return value if MIN_INTEGER <= value <= MAX_INTEGER else (value + 2**31) % 2**32 - 2**31


def to_integer(value: Value) -> int:
    if MIN_INTEGER <= value <= MAX_INTEGER:
        return int(value)
    return MAX_INTEGER if value > 0 else MIN_INTEGER if value < 0 else 0  # NaN gives 0.


def to_float(value: Value) -> float:
    _cell[0] = value if value == value else 0
    return _cell[0]


Operation = Callable[..., Value]
ARITHMETIC: dict[str, Operation] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
"""The operators that cannot fail. Their results still have to be narrowed."""
COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _with_faults(function: Operation) -> Operation:
    """Wraps a function so that it gives BOTTOM outside its domain, and narrows its result."""

    def operation(*operands: Value) -> Value:
        try:
            return narrowed(function(*operands))
        except (ValueError, ZeroDivisionError):
            return BOTTOM
        except OverflowError:
            return math.inf

    return operation


def _divide(left: Value, right: Value) -> Value:
    return int(left / right) if isinstance(left, int) and isinstance(right, int) else left / right


def _divide_to_infinity(left: Value, right: Value) -> Value:
    if left and not right and not (isinstance(left, int) and isinstance(right, int)):
        return math.copysign(math.inf, left)
    return _divide(left, right)


def _power(left: Value, right: Value, wraps: bool) -> Value:
    if not (isinstance(left, int) and isinstance(right, int) and right >= 0):
        return math.pow(left, right)
    if wraps:
        return pow(left, right, 2**32)
    # Any larger exponent overflows just the same, and would take long.
    return to_integer(left ** min(right, 32 + right % 2))


def _on_integers(function: Callable[[int, int], int]) -> Callable[[Value, Value], Value]:
    return lambda left, right: function(to_integer(left), to_integer(right))


def _rounding(function: Callable[[float], int]) -> Operation:
    return lambda value: to_integer(function(value) if math.isfinite(value) else value)


@cache
def operations(ikemen: bool) -> dict[tuple[str, int], Operation]:
    """Returns an engine's operators and functions, by lower-case name and number of operands."""
    unary: dict[str, Operation] = {
        "-": operator.neg,
        "~": lambda value: ~to_integer(value),
        "abs": abs,
        "floor": _rounding(math.floor),
        "ceil": _rounding(math.ceil),
        "ln": math.log,
        "exp": math.exp,
        **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    }
    binary: dict[str, Callable[[Value, Value], Value]] = {
        "/": _divide_to_infinity if ikemen else _divide,
        "%": _on_integers(lambda left, right: int(math.fmod(left, right))),
        "**": lambda left, right: _power(left, right, ikemen),
        "&": _on_integers(operator.and_),
        "|": _on_integers(operator.or_),
        "^": _on_integers(operator.xor),
        "log": lambda base, value: math.log(value, base),
    }
    if ikemen:
        unary |= {"rad": math.radians, "deg": math.degrees, "float": float}
        unary["sign"] = lambda value: (value > 0) - (value < 0)
        binary |= {"atan2": math.atan2, "min": min, "max": max}
    return {
        ("!", 1): lambda value: 0 if value else 1,
        ("&&", 2): lambda left, right: 1 if left and right else 0,
        ("||", 2): lambda left, right: 1 if left or right else 0,
        ("^^", 2): lambda left, right: int(bool(left) != bool(right)),
        **{(name, 1): _with_faults(function) for name, function in unary.items()},
        **{(name, 2): _with_faults(function) for name, function in binary.items()},
    }
