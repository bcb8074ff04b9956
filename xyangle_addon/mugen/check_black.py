"""The ModifyExplods that make MUGEN draw a translucent Explod black.

It warns only where every Explod that the controller could reach is translucent.
"""

from collections import ChainMap, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ..messages import Message
from .controllers import Controller, State
from .expression.tokens import walk
from .expression.tree import Number
from .parameters import FIRST_OWN_STATE, TURN_BLACK, constant, keyword
from .problem import Problem

_EVERY_ID = -1
Translucent = dict[Hashable, bool]
"""By Explod ID: whether all of those Explods have a `trans` that must be repeated."""


def check_black(states: Sequence[State]) -> Iterator[Problem]:
    runners = _runners(states)
    by_runner: dict[int | None, list[Controller]] = defaultdict(list)
    for state in states:
        by_runner[runners.get(state.number)] += state.controllers
    further = {runner: _translucent(controllers) for runner, controllers in by_runner.items()}
    for state in states:
        # IDs are reused from move to move, so the state's own Explods come first.
        nearby = _translucent(state.controllers)
        reachable = ChainMap(nearby, further[runners.get(state.number)])
        dropping = set(map(id, _dropping_trans(state)))
        for controller in state.controllers:
            if controller.kind.lower() != "modifyexplod":
                continue
            key = _identity(controller)
            if trans := keyword(controller.parameters, "trans"):
                nearby[key] = trans in TURN_BLACK
            elif id(controller) in dropping and (
                any(nearby.values()) if key == _EVERY_ID else reachable.get(key)
            ):
                message = Message(
                    'This ModifyExplod has no "trans", so MUGEN draws the translucent sprite '
                    'black. Repeat "trans" and "alpha" in it.'
                )
                yield Problem(state.file, controller.line, message)


def _dropping_trans(state: State) -> Iterator[Controller]:
    """Those without `trans`, unless they hide the sprite or a later one gives `trans` back."""
    restored: set[Hashable] = set()
    for controller in reversed(state.controllers):
        parameters = controller.parameters
        if controller.kind.lower() != "modifyexplod":
            continue
        if "trans" in parameters:
            restored.add(_identity(controller))
        elif not (
            restored & {_identity(controller), _EVERY_ID}
            or Number(0) in parameters.get("scale", ())
            or constant(parameters, "removetime") == 0
        ):
            yield controller


def _runners(states: Sequence[State]) -> dict[int | None, int]:
    """For each state that a helper runs, the first state of that helper.

    A ModifyExplod reaches only the Explods of the player or helper that runs it.
    """
    numbered = {state.number: state for state in states}
    found: dict[int | None, int] = {}
    for first in [number for state in states for number in _targets(state, "helper", "stateno")]:
        waiting = [first]
        while waiting:
            if (number := waiting.pop()) in numbered and number not in found:
                found[number] = first
                waiting += _targets(numbered[number], "changestate", "value")
    return found


def _targets(state: State, kind: str, key: str) -> list[int]:
    of_kind = (each for each in state.controllers if each.kind.lower() == kind)
    numbers = (constant(each.parameters, key) for each in of_kind)
    return [int(number) for number in numbers if number and number >= FIRST_OWN_STATE]


def _translucent(controllers: Iterable[Controller]) -> Translucent:
    found: Translucent = {}
    for controller in controllers:
        if controller.kind.lower() == "explod":
            key, trans = _identity(controller), keyword(controller.parameters, "trans")
            found[key] = found.get(key, True) and trans in TURN_BLACK
    return found


def _identity(controller: Controller) -> Hashable:
    """Its ID, or for a computed one something that is equal when the code is."""
    node = controller.parameters.get("id", (Number(_EVERY_ID),))[0]
    if isinstance(node, Number):
        return node.value
    return tuple(
        part.value
        if isinstance(part, Number)
        else getattr(part, "name", getattr(part, "operator", "")).lower()
        for part in walk(node)
    )
