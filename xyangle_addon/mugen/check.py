"""What would stop MUGEN 1.1, or draw wrongly in it."""

from collections.abc import Iterator, Sequence

from ..messages import Message
from .check_explods import check_explods
from .check_expressions import check_expression
from .cns import STATEDEF, is_zss, missing_state_files, read_cns, read_state_files, trigger_key
from .controllers import Controller, State
from .definition import Definition
from .engine import MAX_CONTROLLERS, MAX_LINE_LENGTH, Engine
from .expression.parser import excerpt
from .expression.tree import Binary, Expression, Number
from .parameters import CONTROLLERS, most_values, too_many
from .problem import Problem
from .text import code_lines, encode


def check_text(text: str, file: str = "") -> list[Problem]:
    """Everything about one file, or about controllers to paste, in the order of its lines."""
    states, problems = read_cns(text, file)
    problems += check_lines(text, file) + check_states(states)
    return sorted(problems, key=lambda problem: problem.line)


def check_character(definition: Definition) -> list[Problem]:
    """Everything about the state files that a DEF names."""
    problems, states = missing_state_files(definition), []
    for file in read_state_files(definition):
        if is_zss(file.path):
            message = Message("This is ZSS, which MUGEN does not read.")
            problems.append(Problem(str(file.path), 0, message, fatal=True))
        elif not any(line.text[0] == "[" for line in code_lines(file.text)):
            message = Message(
                "MUGEN refuses a state file without a section. Delete its line under [Files]."
            )
            problems.append(Problem(str(file.path), 0, message, fatal=True))
        else:
            states += file.states
            problems += file.problems + check_lines(file.text, str(file.path))
    problems += check_states(states, Engine.MUGEN, definition.mugen_version)
    return sorted(problems, key=lambda problem: (problem.file, problem.line))


def check_lines(text: str, file: str = "") -> list[Problem]:
    problems = []
    for number, code in code_lines(text):
        if len(code) > MAX_LINE_LENGTH // 4 and (length := len(encode(code))) > MAX_LINE_LENGTH:
            message = Message(
                "This line has {length} characters, and MUGEN reads about {limit}. Split it.",
                length=length,
                limit=MAX_LINE_LENGTH,
            )
            problems.append(Problem(file, number, message, fatal=True))
    return problems


def check_states(
    states: Sequence[State], engine: Engine = Engine.MUGEN, mugen_version: float = 1.1
) -> list[Problem]:
    """Ikemen has none of MUGEN's limits, and more triggers and controllers."""
    problems = check_explods(states, engine, mugen_version)
    if engine is Engine.MUGEN:
        # By identity, since hashing a tree would walk it. Holding the node keeps its id its own.
        verdicts: dict[int, tuple[Expression, list[Message]]] = {}
        for state in states:
            faults = list(_state_faults(state))
            for line, node in _expressions(state):
                if id(node) not in verdicts:
                    verdicts[id(node)] = node, check_expression(node, mugen_version)
                faults += ((line, message) for message in verdicts[id(node)][1])
            problems += (Problem(state.file, line, message, fatal=True) for line, message in faults)
    return problems


def _state_faults(state: State) -> Iterator[tuple[int, Message]]:
    count = len(state.controllers)
    if not count:
        empty = Message(
            "Statedef {number} has no controller, so MUGEN refuses it. Add a Null.",
            number=state.number,
        )
        yield state.line, empty
    if count > MAX_CONTROLLERS:
        full = Message(
            "This state has {count} controllers, and MUGEN stops the match past {limit}. "
            "Move some to another state.",
            count=count,
            limit=MAX_CONTROLLERS,
        )
        yield state.line, full
    for controller in state.controllers:
        if fault := _controller_fault(controller):
            yield controller.lines.get("type", controller.line), fault
        for key, values in controller.parameters.items():
            if 0 < (most := most_values(controller.kind.lower(), key)) < len(values):
                yield controller.lines.get(key, controller.line), too_many(values, most)


def _controller_fault(controller: Controller) -> Message | None:
    if not controller.kind:
        return Message('This controller has no "type = ..." line. Add one.')
    if controller.kind.lower() not in CONTROLLERS:
        return Message(
            'MUGEN 1.1 has no controller "{name}". Check its spelling.',
            name=excerpt(controller.kind),
        )
    if not controller.triggers:
        return Message('This controller has no trigger1. Add "trigger1 = 1".')
    return None


def _expressions(state: State) -> Iterator[tuple[int, Expression]]:
    """Each that MUGEN compiles, with its line."""
    for key, values in state.parameters.items():
        if most_values(STATEDEF, key):
            yield from ((state.line, value) for value in values)
    for controller in state.controllers:
        lines, kind = controller.lines, controller.kind.lower()
        for group, triggers in enumerate([controller.trigger_all, *controller.triggers]):
            for index, trigger in enumerate(triggers):
                yield lines.get(trigger_key(group, index), 0), trigger
        for assignment in controller.assignments:
            yield controller.line, Binary("||", assignment, Number(1))
        for key, values in controller.parameters.items():
            if most_values(kind, key):
                yield from ((lines.get(key, 0), value) for value in values)
