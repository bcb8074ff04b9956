"""Explod code that loads, but does not draw what its author meant."""

from collections.abc import Hashable, Iterator, Sequence

from ..messages import Message
from .controllers import Controller, State
from .engine import Engine
from .expression.tokens import walk
from .expression.tree import Number
from .parameters import TURN_BLACK, keyword
from .problem import Problem

_EVERY_ID = -1
Translucent = dict[Hashable, bool]
"""By Explod ID: whether a controller gives it a `trans` that has to be repeated."""


def check_explods(states: Sequence[State], engine: Engine, mugen_version: float) -> list[Problem]:
    by_state = [_translucent(state) for state in states]
    anywhere = {key: True for found in by_state for key, value in found.items() if value}
    problems = []
    for state, nearby in zip(states, by_state, strict=True):
        any_nearby = any(nearby.values())
        for controller in state.controllers:
            faults = list(_placement_faults(controller, engine, mugen_version))
            if engine is Engine.MUGEN and _modifies_without_trans(controller):
                # IDs are reused from move to move, so the state's own Explods come first.
                key = _identity(controller)
                if any_nearby if key == _EVERY_ID else nearby.get(key, key in anywhere):
                    message = Message(
                        'This ModifyExplod has no "trans", so MUGEN draws the translucent sprite '
                        'black. Repeat "trans" and "alpha" in it.'
                    )
                    faults.append(("", message))
            for name, message in faults:
                line = controller.lines.get(name, controller.line)
                problems.append(Problem(state.file, line, message))
    return problems


def _placement_faults(
    controller: Controller, engine: Engine, mugen_version: float
) -> Iterator[tuple[str, Message]]:
    """Each with the key that it is about."""
    kind, keys = controller.kind.lower(), controller.parameters.keys()
    if "pos" not in keys or "postype" in keys:
        return
    if kind == "modifyexplod" and engine is Engine.MUGEN:
        ignored = Message('ModifyExplod ignores "pos" without "postype". Add "postype = p1".')
        yield "pos", ignored
    elif kind == "explod" and mugen_version >= 1.1 and not keys & {"space", "bindid"}:
        from_origin = Message(
            'Without "postype", a MUGEN 1.1 character measures "pos" from the centre of the stage. '
            'Add "postype = p1", or "space = stage" if that is meant.'
        )
        yield "pos", from_origin


def _modifies_without_trans(controller: Controller) -> bool:
    return "trans" not in controller.parameters and controller.kind.lower() == "modifyexplod"


def _translucent(state: State) -> Translucent:
    found: Translucent = {}
    for controller in state.controllers:
        kind = controller.kind.lower()
        if kind == "explod" or (kind == "modifyexplod" and "trans" in controller.parameters):
            key = _identity(controller)
            found[key] = found.get(key) or keyword(controller.parameters, "trans") in TURN_BLACK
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
