"""Where a sprite needs another ModifyExplod, so that no line grows too long for MUGEN."""

from bisect import bisect_right
from itertools import accumulate

from ..effect.curves.fitting import Curve
from ..geometry.euler import Angles
from ..mugen.engine import MAX_LINE_LENGTH
from ..mugen.expression.printer import print_expression
from .channels import ALPHA, POSITION, SCALE, Curves
from .pose import PRIORITY, SHIFTS, SIDE
from .rig import Rig

_BUDGET = MAX_LINE_LENGTH - 3600  # The formulas, and the pieces that span a cut, come on top.
_COEFFICIENT = 12  # Characters; more than a piece's coefficients have on average.


def line_cuts(curves: Curves, rig: Rig) -> list[int]:
    """The ticks on which a new controller starts."""
    last_tick = max(curve.starts[-1] for curve in curves.values())
    clock = len(print_expression(rig.clock.node)) + len(str(last_tick + 512))
    value = rig.options.decimals + 7 if rig.options.keyframes else _COEFFICIENT
    per_piece, per_term = clock + len("cond(<,,)") + value, clock + 7 + _COEFFICIENT
    filling = []
    for line in _lines(curves, inline=rig.options.state is None):
        terms = sum(sum(map(len, curve.pieces)) - 2 * len(curve.pieces) for curve in line)
        if terms * per_term + sum(len(curve.pieces) for curve in line) * per_piece > _BUDGET:
            costs = sorted(
                (start, per_piece + per_term * (len(piece) - 2))
                for curve in line
                for start, piece in zip(*curve, strict=True)
            )
            filling.append(([tick for tick, _ in costs], [*accumulate(cost for _, cost in costs)]))
    cuts = [-1]
    while True:
        full_at = []
        for ticks, filled in filling:
            done = bisect_right(ticks, cuts[-1])
            next_piece = bisect_right(filled, (filled[done - 1] if done else 0) + _BUDGET)
            full_at += ticks[next_piece : next_piece + 1]
        if not full_at:
            return cuts[1:]
        cuts.append(min(full_at))


def _lines(curves: Curves, inline: bool) -> list[list[Curve]]:
    """The curves that may share a line. Without fvars to hold them, some are repeated."""
    depth = [POSITION[2]] * 2 * inline
    facing = [SIDE, *POSITION, *Angles.XYZ.names[:2] * 2] if inline and SIDE in curves else [SIDE]
    groups = [[*POSITION[:2], *depth], [*SCALE, *depth, *facing], [PRIORITY, *SHIFTS], [ALPHA] * 2]
    groups += [[name] for name in curves]
    return [[curves[name] for name in group if name in curves] for group in groups]
