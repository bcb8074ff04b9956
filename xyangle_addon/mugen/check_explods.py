"""Explod code that loads, but does not draw what its author meant."""

from collections.abc import Iterator, Sequence

from ..messages import Message
from .check_black import check_black
from .controllers import Controller, State
from .engine import Engine
from .expression.tree import Number
from .problem import Problem


def check_explods(states: Sequence[State], engine: Engine, mugen_version: float) -> list[Problem]:
    problems = [
        Problem(state.file, controller.lines.get(key, controller.line), message)
        for state in states
        for controller in state.controllers
        for key, message in _placement_faults(controller, engine, mugen_version)
    ]
    return [*problems, *check_black(states)] if engine is Engine.MUGEN else problems


def _placement_faults(
    controller: Controller, engine: Engine, mugen_version: float
) -> Iterator[tuple[str, Message]]:
    """Each with the key that it is about."""
    kind, keys = controller.kind.lower(), controller.parameters.keys()
    # Templates write `pos = 0,0` where no place is meant, as on an Explod that is only a timer.
    if "postype" in keys or all(node == Number(0) for node in controller.parameters.get("pos", ())):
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
