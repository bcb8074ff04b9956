"""The author's own controllers, checked and made ready to go into the effect's state."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from ..messages import Message, UserError
from ..mugen.check import check_states
from ..mugen.cns import read_cns
from ..mugen.controllers import Controller, State
from ..mugen.engine import Engine
from ..mugen.expression.build import binary, formula, negation
from ..mugen.expression.tokens import walk
from ..mugen.expression.tree import Binary, Call, Expression, Number, Word
from ..mugen.parameters import constant, most_values
from ..mugen.problem import Problem
from ..mugen.text import code_lines, sections, split_lines
from ..mugen.zss import for_zss
from .helper_parts import CLOCK, FIRST_FREE_VAR, LAPS
from .options import Format, Options, OwnCode
from .text import OLDEST_VERSION

_TAKES_OVER = ("changeanim", "changeanim2", "changestate", "destroyself", "selfstate")


def own_controllers(options: Options, frames: Floats) -> tuple[list[Controller], list[Message]]:
    """One whose label is the name of timeline markers runs only on their ticks.

    A projectile loops only to last, so its launch is not heard again.
    """
    code, notes = options.own_code, []
    kept, once = [], [negation(LAPS).node] * (options.flies and options.repeats)
    _, stop = options.loop_ticks(frames) or (0, len(frames))
    for written in _read(code, options.target):
        if options.format is Format.ZSS:
            written, unknown = for_zss(written)
            for key in unknown:
                ignored = Message('"{key}" is left out, as Ikemen would refuse it in ZSS.', key=key)
                notes.append(Problem(code.source, written.lines[key], ignored).located)
        marked = [frame for name, frame in code.markers if _same(name, written.label)]
        ticks = sorted({t for frame in marked if (t := _tick_of(frame, frames)) is not None})
        if ticks:
            moments = [[binary("=", CLOCK, tick).node, *once * (tick < stop)] for tick in ticks]
            groups = [[*moment, *own] for moment in moments for own in written.triggers or [[]]]
            kept.append(replace(written, triggers=groups))
        elif written.triggers and not marked:
            kept.append(written)
        else:
            idle = Message(
                '"{label}" is left out: the range has no marker of that name. Add one, or give it '
                "a trigger1.",
                label=written.label,
            )
            notes.append(Problem(code.source, written.line, idle).located)
    return kept, notes


def has_controller(text: str, kind: str) -> bool:
    return any(each.values().get("type", "").lower() == kind for each in sections(text))


def _same(marker: str, label: str) -> bool:
    return marker.strip().casefold() == label.casefold()


def _tick_of(frame: int, frames: Floats) -> int | None:
    inside = frames[0] <= frame <= np.ceil(frames[-1])
    return int(np.abs(frames - frame).argmin()) if inside else None


def _read(code: OwnCode, engine: Engine) -> list[Controller]:
    states, problems = read_cns(code.text, code.source)
    controllers = [each for state in states for each in state.controllers]
    # One that waits for a marker has no trigger yet.
    timed = [replace(each, triggers=each.triggers or [[formula(1).node]]) for each in controllers]
    if engine is Engine.IKEMEN:
        problems = [problem for problem in problems if not problem.fatal]
    problems += check_states([State(None, timed, file=code.source)], engine, OLDEST_VERSION)
    faults = [*_text_faults(code.text), *(fault for c in controllers for fault in _faults(c))]
    problems = [Problem(code.source, *fault) for fault in faults] + problems * bool(controllers)
    if problems:
        raise UserError("{message}", message=min(problems, key=lambda each: each.line).located)
    lines = {line.number: line.key_value()[1] or "" for line in code_lines(code.text)}
    return [_as_typed(each, lines) for each in controllers]


def _text_faults(text: str) -> Iterator[tuple[int, Message]]:
    """What MUGEN would pass over in silence, or refuse."""
    inside, typed = set(), split_lines(text)
    for section in sections(text):
        if section.name.replace(",", " ").split()[:1] == ["state"]:
            inside |= {line.number for line in section.lines if "=" in line.text}
            inside.add(section.line)
            for line in section.lines:
                if not line.text.isascii():
                    wide = Message("Only a comment may have letters or spaces that are not ASCII.")
                    yield line.number, wide
                if line.text.count('"') % 2 and ";" in typed[line.number - 1]:
                    cut = Message(
                        "A semicolon starts a comment even between quotes, and the game would "
                        "refuse this line. Take it out of the text."
                    )
                    yield line.number, cut
    for line in code_lines(text):
        if line.number not in inside:
            stray = Message(
                "This line is no part of a controller. Write [State 0, name] and lines of "
                "key = value, or start it with a semicolon."
            )
            yield line.number, stray


def _faults(controller: Controller) -> Iterator[tuple[int, Message]]:
    kind, parameters = controller.kind.lower(), controller.parameters
    if kind in _TAKES_OVER:
        takes_over = Message(
            "{name} would take the helper away from the effect. Delete it, and choose how the "
            "effect ends in its settings.",
            name=controller.kind,
        )
        yield controller.lines["type"], takes_over
    values = [*controller.trigger_lines, *(v for each in parameters.values() for v in each)]
    parts = (part for value in values for part in walk(value))
    written = [p.left for p in parts if isinstance(p, Binary) and p.operator == ":="]
    if kind in ("varset", "varadd", "varrandom"):
        for key in parameters:
            name, _, index = key.rstrip(")").partition("(")
            if key in ("v", "fv"):
                written.append(Call(f"{key}ar", parameters[key][:1]))
            elif index.strip().isdigit():
                written.append(Call(name, (Number(int(index)),)))
    if kind == "varrangeset":
        first = Number(constant(parameters, "first") or 0)
        written.append(Call("fvar" if "fvalue" in parameters else "var", (first,)))
    if any(map(_is_ours, written)):
        taken = Message(
            "The effect itself uses every fvar, and the vars below {first}. Use var({first}) and "
            "up, or a sysfvar.",
            first=FIRST_FREE_VAR,
        )
        yield controller.line, taken


def _is_ours(variable: Expression) -> bool:
    match variable:
        case Call(name, (Number(index),)) if name.lower() == "var":
            return index < FIRST_FREE_VAR
    return isinstance(variable, Call) and variable.name.lower() == "fvar"


def _as_typed(controller: Controller, lines: dict[int, str]) -> Controller:
    """`S5, 0` and `S, NA` only look like expressions, so such values are never printed anew."""
    parameters = {
        key: values
        if most_values(controller.kind.lower(), key)
        else (Word(lines[controller.lines[key]]),)
        for key, values in controller.parameters.items()
    }
    if "reversal.attr" in controller.lines:  # Left empty, it ends a ReversalDef.
        parameters.setdefault("reversal.attr", (Word(""),))
    return replace(controller, parameters=parameters)
