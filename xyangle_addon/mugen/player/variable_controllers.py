"""VarSet and its kin."""

from ..expression.arithmetic import narrowed, to_float, to_integer
from .actor import Actor
from .actor_controllers import Act
from .arguments import Arguments

_MAX_RANDOM = 1000


def setting(adds: bool, in_parent: bool) -> Act:
    def set_variable(actor: Actor, arguments: Arguments) -> None:
        owner = actor.parent if in_parent else actor
        if owner is None or not owner.alive or arguments.variable is None:
            return
        name, find, compute = arguments.variable
        values, index, value = getattr(owner, name + "s"), find(actor), compute(actor)
        if 0 <= index < len(values):
            convert = to_float if "f" in name else to_integer
            values[int(index)] = narrowed(convert(value) + (values[int(index)] if adds else 0))

    return set_variable


def set_range(actor: Actor, arguments: Arguments) -> None:
    values: list[int] | list[float] = actor.fvars if "fvalue" in arguments else actor.vars
    first = max(0, arguments.integer(actor, "first"))
    last = min(arguments.integer(actor, "last", len(values)), len(values) - 1)
    for index in range(first, last + 1):
        if "fvalue" in arguments:
            actor.fvars[index] = arguments.decimal(actor, "fvalue")
        else:
            actor.vars[index] = arguments.integer(actor, "value")


def set_random(actor: Actor, arguments: Arguments) -> None:
    low, high = 0, arguments.integer(actor, "range", _MAX_RANDOM)
    if len(arguments.parameters.get("range", ())) > 1:
        low, high = high, arguments.integer(actor, "range", index=1)
    if 0 <= (index := arguments.integer(actor, "v")) < len(actor.vars):
        actor.vars[index] = arguments.world.random.randint(min(low, high), max(low, high))
