"""A helper's clock: how it counts, where it loops, and what ends it."""

from functools import partial, reduce

from ..effect.model import Effect
from ..mugen.controllers import Controller
from ..mugen.expression.build import Formula, assign, binary, call, formula, negation, parent
from ..mugen.expression.tree import Binary, Call, Redirect, Word
from .conditions import parents_formula
from .flight import has_left_screen
from .helper_parts import (
    CLOCK,
    ENDING,
    LAPS,
    OVER,
    RUNNING,
    STARTED_IN_ROUND,
    STARTER_LIVES,
    STARTER_STATE,
    STARTER_TIME,
    STEPPED,
    controller,
)
from .options import Ending, Options

ROUND_OVER = 4


def end_when(options: Options) -> list[Controller]:
    """It has a controller to itself, as a trigger without a value would stop the lines below."""
    if not options.end_when:
        return []
    holds = controller("Null", STARTER_LIVES, "End When")
    holds.triggers[0].append(parents_formula(options.end_when).node)
    holds.assignments = [assign(ENDING, 1)]
    return [holds]


def each_tick(
    effect: Effect, options: Options, clock: Formula, *, holds: bool, counts_laps: bool
) -> list[Binary]:
    """Returns the assignments that move the clock on, and say whether the effect is over."""
    ticks, loop = len(effect.frames), options.loop_ticks(effect.frames)
    step = formula(1)
    if options.freeze_in_hit_pause:
        step = binary("||", binary("<", CLOCK, 0), RUNNING)
    count = CLOCK + step
    lines = [assign(STEPPED, binary("&&", step, binary(">=", CLOCK, -1)))] * holds
    stops, remembered = _stops(options)
    stops += [ENDING] * bool(options.end_when or loop)
    if loop:
        first, stop = loop
        lines.append(assign(ENDING, _any(stops)))
        comes_round = binary("&&", binary("=", CLOCK, stop - 1), negation(ENDING))
        # An effect that has shown nothing yet has no end to play.
        the_end = call("cond", binary("<", CLOCK, 0), ticks, stop)
        onward = call("cond", comes_round, first, CLOCK + 1)
        onward = call("cond", binary("&&", ENDING, binary("<", CLOCK, stop)), the_end, onward)
        count = call("cond", step, onward, CLOCK) if options.freeze_in_hit_pause else onward
        lines += [assign(LAPS, LAPS + step * comes_round)] * counts_laps
        stops = []
    elif options.loop:
        lines += [assign(LAPS, LAPS + binary(">=", count, ticks))] * counts_laps
        count = call("cond", binary("<", count, ticks), count, 0)
    lines += [assign(CLOCK, count)] * (clock == CLOCK)
    over = [binary(">=", clock, ticks)] * (not options.loop) + has_left_screen(effect, options)
    return [*lines, assign(OVER, _any(over + stops)), *remembered]


def _stops(options: Options) -> tuple[list[Formula], list[Binary]]:
    """Returns what stops it early, and what that needs kept for the next tick."""
    ending, repeats = options.ending, options.repeats
    if ending is Ending.AUTO:
        ending = Ending.NEVER if options.flies else Ending.STATE if repeats else Ending.HIT
    stops = [binary("&&", STARTED_IN_ROUND, binary("=", call("RoundState"), ROUND_OVER))] * repeats
    if ending is Ending.NEVER:
        return stops, []
    has_left, kept = binary("!=", parent("StateNo"), STARTER_STATE), []
    if ending is Ending.HIT:  # An effect that starts in a get-hit state plays on through it.
        hit = Redirect(Call("parent"), Binary("=", Call("MoveType"), Word("H")))
        has_left = binary("&&", has_left, hit)
    else:  # A state that enters itself again starts another, so they would pile up.
        has_left = binary("||", has_left, binary("<", parent("Time"), STARTER_TIME))
        kept = [assign(STARTER_TIME, call("cond", STARTER_LIVES, parent("Time"), 0))]
    return [*stops, call("cond", STARTER_LIVES, has_left, int(repeats))], kept


def _any(conditions: list[Formula]) -> Formula:
    return reduce(partial(binary, "||"), conditions)
