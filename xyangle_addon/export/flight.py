"""An effect with a speed: moving it, and seeing when it has left the screen."""

import math

from ..effect.model import Effect
from ..messages import UserError
from ..mugen.controllers import Controller
from ..mugen.expression.build import Formula, assign, binary, call, formula, negation
from .anchors import corners_in_space, eye_place, half_view
from .conditions import parents_formula
from .helper_parts import CLOCK, RUNNING, SPEEDS, STARTER, controller
from .options import Options

_FAR = 1e6
_EDGE_BOUND = 40 / 320
"""Of the screen's width, as for MUGEN's Projectile. A cornered opponent is partly off it."""
_FASTEST = 1000
_STEPS = 1000
"""A speed that is worked out in the game is kept in a var, in this many steps to the pixel."""


def flight(options: Options) -> list[Controller]:
    """A speed that is an expression is read once, on the tick that the effect starts."""
    if not options.flies:
        return []
    read = controller("Null", negation(STARTER), "Read the speed")
    fly = controller("PosAdd", STARTER, "Fly")
    for key, way, speed, kept in zip("xy", (1, -1), options.speeds, SPEEDS, strict=True):
        if isinstance(speed, str):
            steps = call("floor", parents_formula(speed) * _STEPS + 0.5)
            read.assignments.append(assign(kept, steps))
        elif not abs(speed) <= _FASTEST:
            raise UserError("A speed must be from -{most} to {most}.", most=_FASTEST)
        if speed:
            value = kept / float(_STEPS) if isinstance(speed, str) else formula(speed)
            fly.parameters[key] = ((way * value).node,)
    fly.triggers[0] += [binary(">=", CLOCK, 0).node] * bool(options.start_time)
    fly.triggers[0] += [RUNNING.node] * options.freeze_in_hit_pause
    return [read] * bool(read.assignments) + [fly]


def has_left_screen(effect: Effect, options: Options) -> list[Formula]:
    """Returns for each edge that it may fly toward whether all of it is past that edge."""
    if not options.flies:
        return []
    # What lies deep is drawn nearer the middle, so it leaves later.
    deepest = max(float(s.position[s.visible, 2].max(initial=0)) for s in effect.sprites)
    half_width = half_view() * round(1 + deepest * options.eye.nearer / options.focal_length, 2)
    edges = half_width, half_width * call("GameHeight") / call("GameWidth")
    # Forward and up, from the middle of the screen.
    places = call("Facing") * call("Pos x"), eye_place(options)[1]
    found = []
    for axis, speed in enumerate(options.speeds):
        for way in (1, -1):
            tail = _reach(effect, axis, way if axis else -way)
            edge = edges[axis] + math.ceil(tail + _EDGE_BOUND * options.screen.local_width)
            is_past = binary(">", way * places[axis], edge)
            if isinstance(speed, str):
                found.append(call("cond", binary(">", way * SPEEDS[axis], 0), is_past, 0))
            elif way * speed > 0:
                found.append(is_past)
    return found


def _reach(effect: Effect, axis: int, way: int) -> float:
    """Returns how far the sprites ever reach one way along an axis of the screen."""
    along = (way * corners_in_space(each)[each.visible, :, axis] for each in effect.sprites)
    return max(float(each.max(initial=-_FAR)) for each in along)
