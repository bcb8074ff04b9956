"""What the controllers of an effect's helper share: its variables, and a short way to write one."""

from ..mugen.controllers import Controller
from ..mugen.expression.build import Value, call, negation, nodes, parent

CLOCK, STARTER, STARTER_STATE, STARTED_IN_ROUND, OVER = (call("var", i) for i in range(5))
"""var(5) to var(7) are the window's."""
STEPPED, OPPONENT, LAPS = (call("var", i) for i in range(8, 11))
RESULT, RESULT_TIME, DEPTH, LIVE_HITDEF = (call("var", i) for i in range(11, 15))
"""RESULT is 1 once the effect has hit a player, and 2 once one has guarded it."""
ENDING, STARTER_TIME, *SPEEDS = (call("var", i) for i in range(16, 20))
FIRST_FREE_VAR = 20
"""From here on they are the author's."""

STARTER_LIVES = call("PlayerIDExist", STARTER)
RUNNING = call("cond", STARTER_LIVES, negation(parent("HitPauseTime")), 1)


def controller(
    kind: str, trigger: Value, label: str, **parameters: Value | tuple[Value, ...]
) -> Controller:
    values = {
        key: nodes(*value) if isinstance(value, tuple) else nodes(value)
        for key, value in parameters.items()
    }
    return Controller(kind, [list(nodes(trigger))], values, label=label)
