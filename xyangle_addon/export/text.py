"""Printing states, once they are known to load and to draw right."""

from collections.abc import Sequence

from ..messages import UserError
from ..mugen.check import check_lines, check_states
from ..mugen.controllers import State
from ..mugen.engine import Engine
from ..mugen.printing import print_cns, print_zss
from .options import Format, Options

OLDEST_VERSION = 1.0
"""Code must load in characters with this `mugenversion`, as most have."""


def checked_text(states: Sequence[State], options: Options) -> str:
    text = print_zss(states) if options.format is Format.ZSS else print_cns(states)
    problems = check_states(states, options.target, OLDEST_VERSION)
    if options.target is Engine.MUGEN:
        problems += check_lines(text)
    if problems:
        raise UserError(
            "The code would not work in the game, so none was written: {problem}",
            problem=problems[0].message,
        )
    return text
