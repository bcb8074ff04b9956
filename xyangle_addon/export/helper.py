"""A self-contained effect: the states of an invisible helper that owns the Explods."""

from ..mugen.controllers import Controller, Parameters, State
from ..mugen.engine import MAX_CONTROLLERS
from ..mugen.expression.build import (
    TIME,
    Formula,
    Value,
    assign,
    binary,
    call,
    formula,
    negation,
    nodes,
    parent,
)
from ..mugen.expression.tree import Binary, Call, Redirect, Word
from .explods import FOR_EVER, P1, pause_parameters
from .options import Ending, Options
from .variables import Shared
from .window import gauge_exit

_CLOCK, _STARTER, _STARTER_STATE, _STARTED_IN_ROUND, _OVER = (call("var", i) for i in range(5))
_ROUND_OVER = 4
_ROOM = MAX_CONTROLLERS - 16
"""For sprites, beside the helper's own controllers."""


def helper_clock(options: Options, controllers: int) -> Formula:
    """`Time` where that will do. It cannot pause or loop, and ChangeState resets it."""
    plain = not (options.freeze_in_hit_pause or options.start_time or options.loop)
    return TIME if plain and controllers <= _ROOM else _CLOCK


def starter(options: Options) -> Controller:
    """It has no `ownpal`, or Ikemen would darken the effect in its own player's SuperPause."""
    assert options.state is not None
    parameters: Parameters = {
        "stateno": nodes(options.state),
        "id": nodes(options.state),
        "postype": P1,
        "pos": nodes(0, 0),
    }
    trigger = binary("=", TIME, 0)
    return Controller(
        "Helper", [[trigger.node]], parameters | pause_parameters(options), label=options.name
    )


def helper_states(shared: Shared, ticks: int, body: list[Controller]) -> list[State]:
    """Past MUGEN's limit the body is spread over a ring of states, all run on every tick."""
    options = shared.options
    assert options.state is not None
    parts = [body[start : start + _ROOM] for start in range(0, len(body), _ROOM)]
    states = [
        State(options.state + i, part, {"physics": (Word("N"),)}) for i, part in enumerate(parts)
    ]
    states[0].controllers[:0] = _housekeeping(shared, ticks)
    states[0].parameters |= {"type": (Word("A"),), "ctrl": nodes(0)}
    for following, state in enumerate(states[:-1], options.state + 1):
        state.controllers.append(
            _controller("ChangeState", 1, "On to more sprites", value=following)
        )
    if len(states) > 1:
        again = _controller("ChangeState", binary(">", TIME, 0), "Next tick", value=options.state)
        states[-1].controllers.insert(0, again)
    return states


def _controller(kind: str, trigger: Value, label: str, **parameters: Value) -> Controller:
    values = {key: nodes(value) for key, value in parameters.items()}
    return Controller(kind, [list(nodes(trigger))], values, label=label)


def _housekeeping(shared: Shared, ticks: int) -> list[Controller]:
    options, clock, window = shared.options, shared.clock, shared.window
    start = _controller("Null", negation(_STARTER), "Remember who started it")
    start.assignments = [
        assign(_STARTER_STATE, parent("StateNo")),
        assign(_STARTED_IN_ROUND, binary("<", call("RoundState"), _ROUND_OVER)),
        *([assign(_CLOCK, -1 - options.start_time)] if clock == _CLOCK else []),
        *(window.assumed() if window else []),
        assign(_STARTER, parent("ID")),
    ]
    alive = call("PlayerIDExist", _STARTER)
    tick = _controller("Null", 1, "Each tick")
    tick.assignments = [
        *([assign(_CLOCK, _next_tick(options, ticks, alive))] if clock == _CLOCK else []),
        *_ending(options, clock, ticks, alive),
        *shared.scratch.assignments,
    ]
    hidden = {"flag": Word("invisible"), "flag2": Word("noshadow")}
    controllers = [
        *([gauge_exit(), start, *window.controllers()] if window else [start]),
        tick,
        _controller("RemoveExplod", _OVER, "Leave nothing behind"),
        _controller("AssertSpecial", 1, "Unseen", **hidden),
        _controller("NotHitBy", 1, "Untouchable", value=Word("SCA"), time=FOR_EVER),
        _controller("PlayerPush", 1, "Not in the way", value=0),
        _controller("DestroySelf", _OVER, "The end"),
    ]
    if options.follow:
        controllers.append(_controller("BindToParent", alive, "Follow"))
    return controllers


def _next_tick(options: Options, ticks: int, alive: Formula) -> Formula:
    step = formula(1)
    if options.freeze_in_hit_pause:
        running = call("cond", alive, negation(parent("HitPauseTime")), 1)
        step = binary("||", binary("<", _CLOCK, 0), running)
    later = _CLOCK + step
    return call("cond", binary("<", later, ticks), later, 0) if options.loop else later


def _ending(options: Options, clock: Formula, ticks: int, alive: Formula) -> list[Binary]:
    ending = options.ending
    if ending is Ending.AUTO:
        ending = Ending.STATE if options.loop else Ending.HIT
    if options.loop:
        over = binary("&&", _STARTED_IN_ROUND, binary("=", call("RoundState"), _ROUND_OVER))
    else:
        over = binary(">=", clock, ticks)
    interrupted = binary("!=", parent("StateNo"), _STARTER_STATE)
    if ending is Ending.HIT:  # An effect that starts in a get-hit state plays on through it.
        hit = Redirect(Call("parent"), Binary("=", Call("MoveType"), Word("H")))
        interrupted = binary("&&", interrupted, hit)
    if ending is not Ending.NEVER:
        over = binary("||", over, call("cond", alive, interrupted, int(options.loop)))
    return [assign(_OVER, over)]
