"""Where a sprite needs another ModifyExplod, so that no line grows too long for MUGEN."""

from bisect import bisect_right
from itertools import accumulate

from ..mugen.engine import MAX_LINE_LENGTH
from ..mugen.expression.printer import print_expression
from ..mugen.expression.tokens import walk
from ..mugen.expression.tree import Piecewise
from .parameters import ExplodParameters

_BUDGET = MAX_LINE_LENGTH - 3600  # The formulas, and the pieces that span a cut, come on top.
_COEFFICIENT = 12  # Characters; more than a piece's coefficients have on average.


def line_cuts(whole: ExplodParameters) -> list[int]:
    """Returns the ticks on which a new controller starts, from the parameters for all ticks."""
    shared = whole.shared
    lines = [
        [part for node in line for part in walk(node) if isinstance(part, Piecewise)]
        for line in (*whole.values.values(), *zip(whole.scratch.assignments))
    ]
    last_tick = max((curve.starts[-1] for line in lines for curve in line), default=0)
    clock = len(print_expression(shared.clock.node)) + len(str(last_tick + 512))
    value = shared.options.decimals + 7 if shared.options.keyframes else _COEFFICIENT
    per_piece, per_term = clock + len("cond(<,,)") + value, clock + 7 + _COEFFICIENT
    filling = []
    for line in lines:
        terms = sum(sum(map(len, curve.pieces)) - 2 * len(curve.pieces) for curve in line)
        if terms * per_term + sum(len(curve.pieces) for curve in line) * per_piece > _BUDGET:
            costs = sorted(
                (start, per_piece + per_term * (len(piece) - 2))
                for curve in line
                for start, piece in zip(curve.starts, curve.pieces, strict=True)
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
