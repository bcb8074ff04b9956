"""Making a pasted Explod go when its state does.

Nothing runs once the player has left the state. So the Explod is always about to end, and the
state puts that off on every tick. Ikemen has a parameter for it, which MUGEN ignores.
"""

from collections.abc import Callable

from ..mugen.controllers import Parameters
from ..mugen.engine import Engine
from ..mugen.expression.build import Formula, nodes
from .options import Options

_GRACE = 2
"""Ticks. With one, it would end as soon as a pause held its state."""

FIRST_TERM: Parameters = {
    "removetime": nodes(_GRACE),
    "removeongethit": nodes(1),
    "removeonchangestate": nodes(1),
    "ignorehitpause": nodes(0),
}
"""The parameters of the Explod controller."""


def renewal(age: Callable[[int], Formula], options: Options) -> Parameters:
    """Returns what a ModifyExplod sets on every tick. `age(n)` is the Explod's age in n ticks.

    In MUGEN it must age just when its state does, whoever pauses the game: with less it would
    outstay the state, and with more it would end in the pause.
    """
    in_mugen = options.target is Engine.MUGEN
    keys = [key for key, frozen in options.freezes.items() if in_mugen or not frozen]
    return {"removetime": nodes(age(_GRACE))} | dict.fromkeys(keys, nodes(age(1)))
