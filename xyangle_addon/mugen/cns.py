"""Reading CNS text into states. What cannot be read is reported, and the rest is kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..messages import Message, UserError
from .controllers import Controller, Parameters, State
from .definition import Definition
from .expression.parser import TooDeep, parse_values
from .expression.tree import Expression, Word
from .parameters import KEYWORDS, most_values, too_many
from .problem import Problem
from .text import (
    BLANKS,
    MAX_TEXT_BYTES,
    MAX_TEXT_LINES,
    Line,
    Section,
    code_lines,
    count_lines,
    leading_integer,
    read_text,
    readable,
    sections,
)

STATEDEF = "statedef"
_STATEDEF = re.compile(r"statedef [+-]? ?[0-9]")
_STATE = re.compile(r"state\b")
_TRIGGER = re.compile(r"trigger(all|[1-9][0-9]{0,8})")
_BLANK = re.compile(r"[ \t]")
_VARIABLE = re.compile(r"((?:sys)?f?var)[ \t]*\(", re.IGNORECASE)
_COMMON_ANIM = re.compile(r"f(?!loor|var|acing|ront)", re.IGNORECASE)
_ZSS_STATEDEF = re.compile(r"(?im)^\[[ \t]*statedef[ \t]+(-?[0-9]+)([^\[\]]*)")


@dataclass(frozen=True)
class StateFile:
    name: str
    text: str
    states: list[State]
    """Those of a ZSS file have no controllers."""
    problems: list[Problem]


def is_zss(file: Path | str) -> bool:
    return str(file).lower().endswith(".zss")


def read_cns(text: str, file: str = "") -> tuple[list[State], list[Problem]]:
    """Reads the states. Controllers above the first Statedef make one whose number is None."""
    reader = _Reader(file)
    states: list[State] = []
    for section in sections(text):
        name = section.name
        if _STATEDEF.match(name):
            number = leading_integer(name.removeprefix(STATEDEF))
            state = State(number, [], file=file, line=section.line)
            state.parameters = reader.parameters(STATEDEF, _entries(section), state.lines)
            states.append(state)
        elif _STATE.match(name):
            if not states:
                states.append(State(None, [], file=file, line=section.line))
            states[-1].controllers.append(reader.controller(section))
        else:
            continue
        states[-1].last_line = section.lines[-1].number if section.lines else section.line
    return states, reader.problems


def read_state_files(definition: Definition) -> Iterator[StateFile]:
    """Yields them in the order that they load. Together they have the limits of one file."""
    size = lines = 0
    for path in definition.state_files:
        file, text = str(path), read_text(path)
        size, lines = size + len(text), lines + count_lines(text)
        if size > MAX_TEXT_BYTES or lines > MAX_TEXT_LINES:
            raise UserError(
                'The state files of "{path}" are over {limit} MB or {lines:,} lines in all, too '
                "much to read.",
                path=definition.path,
                limit=MAX_TEXT_BYTES >> 20,
                lines=MAX_TEXT_LINES,
            )
        if is_zss(path):
            yield StateFile(file, text, list(_zss_states(text, file)), [])
        else:
            states, problems = read_cns(text, file)
            numbered = [state for state in states if state.number is not None]
            yield StateFile(file, text, numbered, problems)


def _zss_states(text: str, file: str) -> Iterator[State]:
    code = "\n".join(line.text for line in code_lines(re.sub(r"#[^\r\n]*|;", "\n", text)))
    for number, parameters in _ZSS_STATEDEF.findall(code):
        [state], _ = read_cns(f"[Statedef {number}]\n{parameters.replace(':', '=')}")
        yield State(state.number, [], state.parameters, file=file)


def missing_state_files(definition: Definition) -> list[Problem]:
    messages = (
        Message('There is no file "{name}". Correct its line under [Files].', name=name)
        for name in definition.missing_state_files
    )
    return [Problem(str(definition.path), 0, message, fatal=True) for message in messages]


def trigger_key(group: int, index: int) -> str:
    """Returns a trigger line's key in `Controller.lines`. Group 0 is triggerall."""
    return f"trigger{group or 'all'}.{index}"


Entry = tuple[int, str, str]
"""A line's number, key and value."""


def _entries(section: Section) -> list[Entry]:
    return [entry for entry in map(_entry, section.lines) if entry]


def _entry(line: Line) -> Entry | None:
    if _VARIABLE.match(line.text):
        # The index may hold an `=` of its own, as in `var(Time = 0) = 1`.
        depth = 0
        for place, letter in enumerate(line.text):
            depth += (letter == "(") - (letter == ")")
            if letter == "=" and depth <= 0:
                key = "".join(line.text[: line.text.index("(")].split())
                key += line.text[line.text.index("(") : place].rstrip(BLANKS)
                return line.number, key.lower(), line.text[place + 1 :].lstrip(BLANKS)
    key, value = line.key_value()
    # The key ends at the first blank, so MUGEN reads `trigger1 != 0` as `trigger1 = 0`.
    return None if value is None else (line.number, _BLANK.split(key, 1)[0], value)


class _Reader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.known: dict[str, tuple[Expression, ...]] = {}
        """Characters repeat most of their expressions many times."""

    def controller(self, section: Section) -> Controller:
        groups: dict[int, list[Entry]] = {}
        others: list[Entry] = []
        for entry in _entries(section):
            if match := _TRIGGER.fullmatch(entry[1]):
                groups.setdefault(leading_integer(match[1]), []).append(entry)
            else:
                others.append(entry)
        line, _, kind = next((entry for entry in others if entry[1] == "type"), (0, "", ""))
        label = readable(section.title.partition(",")[2].strip(BLANKS))
        controller = Controller(kind, [], label=label, line=section.line)
        controller.lines["type"] = line or section.line
        controller.parameters = self.parameters(kind.lower(), others, controller.lines)
        controller.trigger_all = self.triggers(0, groups.pop(0, []), controller)
        while (group := len(controller.triggers) + 1) in groups:
            controller.triggers.append(self.triggers(group, groups.pop(group), controller))
        if groups and controller.triggers and "explod" in kind.lower():
            line, key, _ = groups[min(groups)][0]
            message = Message(
                "{key} is ignored, since there is no trigger{missing}. Number them without gaps.",
                key=key,
                missing=group,
            )
            self.problems.append(Problem(self.file, line, message))
        return controller

    def triggers(self, group: int, entries: list[Entry], owner: Controller) -> list[Expression]:
        for index, (line, _, _) in enumerate(entries):
            owner.lines[trigger_key(group, index)] = line
        return [self.trigger(text, line) for line, _, text in entries]

    def parameters(self, kind: str, entries: list[Entry], lines: dict[str, int]) -> Parameters:
        found: Parameters = {}
        for line, key, text in entries:
            if key in lines:
                continue
            lines[key] = line
            required = most_values(kind, key) > 0
            if not text and not required:
                continue
            if key in KEYWORDS or (key == "anim" and _COMMON_ANIM.match(text)):
                found[key] = (Word(text),)
            else:
                found[key] = self.values(text, line, required)
        return found

    def values(self, text: str, line: int, required: bool) -> tuple[Expression, ...]:
        """Parses a value. Other text stays a Word, which is a fault if one is `required`."""
        try:
            values = self.known[text] = self.known.get(text) or parse_values(text)
        except UserError as error:
            if required:
                fatal = not isinstance(error, TooDeep)
                self.problems.append(Problem(self.file, line, error.message, fatal))
            return (Word(text),)
        return values

    def trigger(self, text: str, line: int) -> Expression:
        values = self.values(text, line, required=True)
        if len(values) > 1:
            self.problems.append(Problem(self.file, line, too_many(values, 1), fatal=True))
        return values[0]
