"""The formulas of geometry.euler, as expressions for the game to evaluate."""

import math
from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.euler import Angles
from ..messages import Message, UserError
from ..mugen.check_expressions import check_expression
from ..mugen.expression.build import Formula, assign, binary, call, dot, formula
from ..mugen.expression.parser import parse_expression
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tokens import children
from ..mugen.expression.tree import Binary, Call, Redirect
from .text import OLDEST_VERSION

RADIANS = float(f"{math.radians(1):.8g}")
_HALF_RADIANS = float(f"{math.radians(0.5):.8g}")
_DEGREES = float(f"{math.degrees(1):.8g}")
_TINY = 1e-20
_NUDGE = 1e-6  # Outweighs rounding noise, so that 0, 0, 0 does not come out as 180, 0, -180.


def typed_formula(text: str) -> Formula:
    """Parses an expression that the author typed, and refuses one that MUGEN would not load."""
    try:
        node = parse_expression(text)
        problems: list[Message] = check_expression(node, OLDEST_VERSION)
    except UserError as error:
        problems = [error.message]
    if problems:
        raise UserError('In "{text}": {problem}', text=text[:80], problem=problems[0])
    return formula(node)


def steering_formula(text: str) -> Formula:
    """Parses an expression for the helper. It may not read the helper's own variables."""
    value = typed_formula(text)
    waiting = [value.node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Call) and node.name.lower() in ("var", "fvar"):
            raise UserError(
                "\"{text}\" reads a variable of the effect's helper. For the character's, write "
                "parent,{variable}.",
                text=text[:80],
                variable=print_expression(node),
            )
        waiting += () if isinstance(node, Redirect) else children(node)
    return value


def turn(axis: str, degrees: Formula) -> list[Formula]:
    """Returns the quaternion that adds `degrees` about a screen axis, with the engine's sign."""
    half = degrees * _HALF_RADIANS
    vector = [-call("sin", half) if name == axis else formula(0) for name in "xyz"]
    return [call("cos", half), *vector]


def convert(
    angles: Sequence[Formula], source: Angles, target: Angles, into: Sequence[Formula]
) -> list[Binary]:
    """Returns assignments that put the rotation's `target` angles into three variables."""
    first, middle, third = angles
    sign, offset = source.middle_map
    tilt = (middle - offset) * (sign * _HALF_RADIANS)
    total, difference = (first + third) * _HALF_RADIANS, (first - third) * _HALF_RADIANS
    phasors = [
        call(length, tilt) * call(part, phase)
        for length, phase in (("cos", total), ("sin", difference))
        for part in ("cos", "sin")
    ]
    return _solve(_mixed(target.phasor_basis @ source.phasor_basis.T, phasors), target, into)


def quaternion_to_xyz(quaternion: Sequence[Formula], into: Sequence[Formula]) -> list[Binary]:
    return _solve(_mixed(Angles.XYZ.phasor_basis, quaternion), Angles.XYZ, into)


def _mixed(basis: Floats, parts: Sequence[Formula]) -> list[Formula]:
    """Multiplies the parts by the basis, but for a common factor that changes no angle."""
    signs = np.sign(basis.round(6)).astype(int).tolist()
    return [dot(parts, row) for row in signs]


def _solve(phasors: Sequence[Formula], system: Angles, into: Sequence[Formula]) -> list[Binary]:
    """Returns assignments from phasors to angles. They use no variables but the three results."""
    a, b, c, d = phasors
    first, middle, third = into
    sign, offset = system.middle_map
    tangent = ((first * first + d**2) / (third * third + b**2 + _TINY)) ** 0.5
    return [
        assign(first, c + _NUDGE),
        assign(third, a),
        assign(middle, call("atan", tangent) * (2 * sign * _DEGREES) + offset),
        assign(third, _phase(b, third)),
        assign(first, third + _phase(d, first)),
        assign(third, 2 * third - first),
    ]


def _phase(y: Formula, x: Formula) -> Formula:
    """Returns atan2 in degrees, which MUGEN lacks. It never divides by zero."""
    slope = y / (x + binary("=", x, 0) * _TINY)
    return call("atan", slope) * _DEGREES + binary("<", x, 0) * 180
