"""What would stop MUGEN 1.1, or draw wrongly in it or in Ikemen."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from ..messages import Message
from . import cns
from .check_explods import check_explods
from .check_expressions import check_expression
from .controllers import Controller, State
from .definition import Definition
from .engine import MAX_CONTROLLERS, MAX_LINE_LENGTH, Engine
from .expression.parser import excerpt
from .expression.tree import Binary, Expression, Number
from .parameters import CONTROLLERS, EVERY_TICK, most_values, too_many
from .problem import Problem
from .text import code_lines, encode


def check_text(text: str, file: str = "", engine: Engine = Engine.MUGEN) -> list[Problem]:
    """Checks one file, or controllers to paste. The problems are in the order of their lines."""
    return _check_files([cns.StateFile(file, text, *cns.read_cns(text, file))], engine, 1.1)


def check_character(definition: Definition, engine: Engine = Engine.MUGEN) -> list[Problem]:
    """Checks the state files that a DEF names, for every language."""
    problems = []
    for each in (definition, *definition.localized):
        files = [file for file in cns.read_state_files(each) if not _is_ikemens_common(file, each)]
        problems += cns.missing_state_files(each)
        if engine is Engine.MUGEN:
            problems += filter(None, map(_file_fault, files))
        readable = [file for file in files if not cns.is_zss(file.name)]
        problems += _check_files(readable, engine, each.mugen_version)
    once = {(problem.file, problem.line, str(problem.message)): problem for problem in problems}
    return [once[key] for key in sorted(once)]


def _is_ikemens_common(file: cns.StateFile, definition: Definition) -> bool:
    """Whether it is the ZSS that Ikemen puts in place of "common1.cns". MUGEN has its own."""
    is_common = file.name == str(definition.find("stcommon"))
    return is_common and cns.is_zss(file.name) and not cns.is_zss(definition.files["stcommon"])


def _file_fault(file: cns.StateFile) -> Problem | None:
    if cns.is_zss(file.name):
        message = Message("This is ZSS, which MUGEN does not read.")
    elif not file.states:
        message = Message(
            "This state file has no Statedef, so MUGEN refuses it. "
            "Add one, or delete the file's line under [Files]."
        )
    else:
        return None
    return Problem(file.name, 0, message, fatal=True)


def _check_files(
    files: Sequence[cns.StateFile], engine: Engine, mugen_version: float
) -> list[Problem]:
    """Checks files, skipping a Statedef whose number came earlier in its file, as MUGEN does."""
    states: list[State] = []
    problems: list[Problem] = []
    for file in files:
        loaded: dict[int | None, State] = {}
        starts = [state.line for state in file.states]
        kept = [loaded.setdefault(state.number, state) is state for state in file.states]
        problems += (
            problem
            for problem in file.problems
            if (index := bisect_right(starts, problem.line)) and kept[index - 1]
        )
        problems += check_lines(file.text, file.name)
        states += loaded.values()
    if engine is Engine.IKEMEN:  # Its grammar is wider than MUGEN's, and grows with each release.
        problems = [problem for problem in problems if not problem.fatal]
    problems += check_states(states, engine, mugen_version)
    return sorted(problems, key=lambda problem: problem.line)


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
    """Checks states. Ikemen has none of MUGEN's limits, and more triggers and controllers."""
    problems = check_explods(states, engine, mugen_version)
    problems += (
        Problem(state.file, controller.lines.get("type", controller.line), fault, fatal=True)
        for state in states
        for controller in state.controllers
        if (fault := _controller_fault(controller, engine))
    )
    if engine is Engine.MUGEN:
        # By identity, since hashing a tree would walk it. Holding the node keeps its id its own.
        verdicts: dict[int, tuple[Expression, list[Message]]] = {}
        for state in states:
            faults = list(_state_faults(state, mugen_version))
            for line, node in _expressions(state):
                if id(node) not in verdicts:
                    verdicts[id(node)] = node, check_expression(node, mugen_version)
                faults += ((line, message) for message in verdicts[id(node)][1])
            problems += (Problem(state.file, line, message, fatal=True) for line, message in faults)
    return problems


def _state_faults(state: State, mugen_version: float) -> Iterator[tuple[int, Message]]:
    count = len(state.controllers)
    if not count:
        empty = Message(
            "Statedef {number} has no controller, so MUGEN refuses it. Add a Null.",
            number=state.number,
        )
        yield state.line, empty
    if len(velocity := state.parameters.get("velset", ())) > 2 and mugen_version >= 1:
        yield state.lines.get("velset", state.line), too_many(velocity, 2)
    if count > MAX_CONTROLLERS and state.number not in EVERY_TICK:
        full = Message(
            "This state has {count} controllers, and MUGEN stops the match past {limit}. "
            "Move some to another state.",
            count=count,
            limit=MAX_CONTROLLERS,
        )
        yield state.line, full
    for controller in state.controllers:
        for key, values in controller.parameters.items():
            if 0 < (most := most_values(controller.kind.lower(), key)) < len(values):
                yield controller.lines.get(key, controller.line), too_many(values, most)


def _controller_fault(controller: Controller, engine: Engine) -> Message | None:
    if not controller.kind:
        return Message('This controller has no "type = ..." line. Add one.')
    if engine is Engine.MUGEN and controller.kind.lower() not in CONTROLLERS:
        return Message(
            'MUGEN 1.1 has no controller "{name}". It is misspelt, or only Ikemen has it.',
            name=excerpt(controller.kind),
        )
    if not controller.triggers:
        return Message('This controller has no trigger1. Add "trigger1 = 1".')
    return None


def _expressions(state: State) -> Iterator[tuple[int, Expression]]:
    """Yields each expression that MUGEN compiles, with its line."""
    for key, values in state.parameters.items():
        if most_values(cns.STATEDEF, key):
            yield from ((state.lines.get(key, state.line), value) for value in values)
    for controller in state.controllers:
        lines, kind = controller.lines, controller.kind.lower()
        for group, triggers in enumerate([controller.trigger_all, *controller.triggers]):
            for index, trigger in enumerate(triggers):
                yield lines.get(cns.trigger_key(group, index), 0), trigger
        for assignment in controller.assignments:
            yield controller.line, Binary("||", assignment, Number(1))
        for key, values in controller.parameters.items():
            if most_values(kind, key):
                yield from ((lines.get(key, 0), value) for value in values)
