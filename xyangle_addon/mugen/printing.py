"""States as CNS or ZSS text: ASCII, with CRLF line ends."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from .controllers import Controller, Parameters, State
from .expression.printer import print_expression
from .expression.tree import Binary, Expression, Number

_ALWAYS = Number(1)


def plain_text(text: str) -> str:
    """Escapes a user's name, so that no engine reads it as code and any code page shows it."""
    return re.sub(r"[^ -~]|[;\[\]#]", lambda found: f"\\u{ord(found[0]):04x}", text)


def print_cns(states: Iterable[State]) -> str:
    return _joined(line for state in states for line in _cns_state(state))


def print_zss(states: Iterable[State]) -> str:
    return _joined(line for state in states for line in _zss_state(state))


def _joined(lines: Iterable[str]) -> str:
    return "\r\n".join(lines).strip() + "\r\n"


def _comments(mark: str, lines: Iterable[str]) -> list[str]:
    # A comment may quote code, so only what could end the line or break a code page is escaped.
    return [
        f"{mark} {line if line.isascii() and line.isprintable() else plain_text(line)}".rstrip()
        for line in (line.expandtabs(4) for line in lines)
    ]


def _pairs(parameters: Parameters, separator: str) -> list[str]:
    return [
        key + separator + ", ".join([print_expression(value) for value in values])
        for key, values in parameters.items()
    ]


def _cns_state(state: State) -> Iterator[str]:
    yield from _comments(";", state.heading)
    if state.number is not None:
        yield f"[Statedef {state.number}]"
        yield from _pairs(state.parameters, " = ")
    for controller in state.controllers:
        yield ""
        yield from _comments(";", controller.heading)
        yield f"[State {state.number or 0}, {plain_text(controller.label or controller.kind)}]"
        yield f"type = {controller.kind}"
        for condition in controller.trigger_all:
            yield f"triggerall = {print_expression(condition, spaced=True)}"
        for number, group in enumerate(controller.triggers, 1):
            if group != [_ALWAYS] or not controller.assignments:
                for condition in group:
                    yield f"trigger{number} = {print_expression(condition, spaced=True)}"
            for assignment in controller.assignments:
                yield f"trigger{number} = ({print_expression(assignment)}) || 1"
        yield from _pairs(controller.parameters, " = ")
        if controller.remark:
            yield from _comments(";", [controller.remark])
    yield ""


def _zss_state(state: State) -> Iterator[str]:
    yield from _comments("#", state.heading)
    if state.number is not None:
        yield f"[{'; '.join([f'StateDef {state.number}', *_pairs(state.parameters, ': ')])};]"
    for controller in state.controllers:
        yield ""
        yield from _comments("#", controller.heading)
        yield from _zss_controller(controller)
    yield ""


def _zss_controller(controller: Controller) -> Iterator[str]:
    body = [f"{print_expression(assignment)};" for assignment in controller.assignments]
    # In ZSS these stand before a block. An Explod has an `ignorehitpause` of its own.
    keys = ("persistent", *["ignorehitpause"] * (controller.kind.lower() != "explod"))
    flags = {k: print_expression(v[0]) for k in keys if (v := controller.parameters.get(k))}
    prefix = "ignoreHitPause " * (flags.get("ignorehitpause", "0") != "0")
    prefix += f"persistent({flags['persistent']}) " if flags.get("persistent", "1") != "1" else ""
    parameters = {key: values for key, values in controller.parameters.items() if key not in flags}
    if setter := _zss_setter(controller.kind.lower(), parameters):
        body.append(setter)
    elif controller.kind != "Null":
        name = controller.kind[0].lower() + controller.kind[1:]
        pairs = _pairs(parameters, ": ")
        if sum(map(len, pairs)) < 80:
            body.append(f"{name}{{{'; '.join(pairs)}}}")
        else:
            body += [f"{name}{{", *(f"\t{pair};" for pair in pairs), "}"]
    if controller.remark:
        body += _comments("#", [controller.remark])
    any_group = _chain("||", [_chain("&&", group) for group in controller.triggers])
    conditions = [node for node in (*controller.trigger_all, any_group) if node != _ALWAYS]
    if conditions or prefix:
        condition = _chain("&&", conditions or [_ALWAYS])
        yield f"{prefix}if {print_expression(condition, spaced=True)} {{"
        yield from (f"\t{line}" for line in body)
        yield "}"
    else:
        yield from body


def _zss_setter(kind: str, parameters: Parameters) -> str:
    """Prints a VarSet or one of its kin, or else nothing.

    ZSS has no key such as `var(3)`, and older versions of Ikemen have no `varSet` there.
    """
    texts = {key: print_expression(values[0]) for key, values in parameters.items()}
    if kind in ("varset", "varadd") and "value" in texts and "redirectid" not in texts:
        texts |= {f"{key}ar({texts[key]})": texts["value"] for key in ("v", "fv") if key in texts}
    variable = next((key for key in texts if key.endswith(")")), "")
    if not variable:
        return ""
    (name, _, index), text = variable[:-1].partition("("), texts[variable]
    if kind.startswith("parent"):
        return f"{kind}{{{name.removesuffix('ar')}: {index}; value: {text}}}"
    return f"{variable} := {f'{variable} + ' * (kind == 'varadd')}({text});"


def _chain(operator: str, operands: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Binary(operator, left, right), operands)
