"""Explod code that loads, but does not draw what its author meant."""

from collections import ChainMap, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ..messages import Message
from .controllers import Controller, State
from .engine import Engine
from .expression.tokens import walk
from .expression.tree import Number
from .parameters import FIRST_OWN_STATE, TURN_BLACK, constant, keyword
from .problem import Problem

_EVERY_ID = -1


def check_explods(states: Sequence[State], engine: Engine, mugen_version: float) -> list[Problem]:
    problems = [
        Problem(state.file, controller.lines.get("pos", controller.line), message)
        for state in states
        for controller in state.controllers
        if (message := _placement_fault(controller, engine, mugen_version))
    ]
    return [*problems, *_drawn_black(states)] if engine is Engine.MUGEN else problems


def _placement_fault(controller: Controller, engine: Engine, version: float) -> Message | None:
    kind, keys = controller.kind.lower(), controller.parameters.keys()
    # Templates write `pos = 0,0` where no place is meant, as on an Explod that is only a timer.
    if "postype" in keys or all(node == Number(0) for node in controller.parameters.get("pos", ())):
        return None
    if kind == "modifyexplod" and engine is Engine.MUGEN:
        return Message('ModifyExplod ignores "pos" without "postype". Add "postype = p1".')
    if kind == "explod" and version >= 1.1 and not keys & {"space", "bindid"}:
        return Message(
            'Without "postype", a MUGEN 1.1 character measures "pos" from the centre of the stage. '
            'Add "postype = p1", or "space = stage" if that is meant.'
        )
    return None


def _drawn_black(states: Sequence[State]) -> Iterator[Problem]:
    """Finds each ModifyExplod without `trans` that can reach only translucent Explods."""
    entries = _helper_entry_states(states)
    by_helper: dict[int | None, list[Controller]] = defaultdict(list)
    for state in states:
        by_helper[entries.get(state.number)] += state.controllers
    further = {helper: _translucent(controllers) for helper, controllers in by_helper.items()}
    for state in states:
        # IDs are reused from move to move, so the state's own Explods come first.
        nearby = _translucent(state.controllers)
        reachable = ChainMap(nearby, further[entries.get(state.number)])
        dropping = set(map(id, _without_trans(state)))
        for controller in _of_kind(state.controllers, "modifyexplod"):
            key = _explod_id(controller)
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


def _without_trans(state: State) -> Iterator[Controller]:
    """Yields ModifyExplods that lack `trans` and show, unless a later one gives it back."""
    restored: set[Hashable] = set()
    for controller in reversed(_of_kind(state.controllers, "modifyexplod")):
        parameters = controller.parameters
        if "trans" in parameters:
            restored.add(_explod_id(controller))
        elif not (
            restored & {_explod_id(controller), _EVERY_ID}
            or Number(0) in parameters.get("scale", ())
            or constant(parameters, "removetime") == 0
        ):
            yield controller


def _helper_entry_states(states: Sequence[State]) -> dict[int | None, int]:
    """Maps each state that a helper runs to the first state of that helper.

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


def _of_kind(controllers: Iterable[Controller], kind: str) -> list[Controller]:
    return [controller for controller in controllers if controller.kind.lower() == kind]


def _targets(state: State, kind: str, key: str) -> list[int]:
    numbers = (constant(each.parameters, key) for each in _of_kind(state.controllers, kind))
    return [int(number) for number in numbers if number and number >= FIRST_OWN_STATE]


def _translucent(controllers: Iterable[Controller]) -> dict[Hashable, bool]:
    """Tells for each ID whether all its Explods have a `trans` that must be repeated."""
    found: dict[Hashable, bool] = {}
    for controller in _of_kind(controllers, "explod"):
        key, trans = _explod_id(controller), keyword(controller.parameters, "trans")
        found[key] = found.get(key, True) and trans in TURN_BLACK
    return found


def _explod_id(controller: Controller) -> Hashable:
    """Returns its ID, or for a computed one a key that is equal when the code is."""
    node = controller.parameters.get("id", (Number(_EVERY_ID),))[0]
    if isinstance(node, Number):
        return node.value
    return tuple(
        part.value
        if isinstance(part, Number)
        else getattr(part, "name", getattr(part, "operator", "")).lower()
        for part in walk(node)
    )
