"""Expressions that parse, but that MUGEN 1.1 refuses to load or stops the match on."""

from ..messages import Message
from .engine import MAX_TOKENS
from .expression.parser import excerpt
from .expression.tokens import most_tokens, walk
from .expression.tree import Binary, Call, Expression, Number, Redirect, Unary
from .expression.vocabulary import ARGUMENT_COUNTS, GIVE_FLOATS, starts_clause

_FOR_INTEGERS = ("%", "&", "|", "^")


def check_expression(node: Expression) -> list[Message]:
    if isinstance(node, Number):
        return []
    messages = [next(filter(None, map(_fault, walk(node))), None)]
    if (count := most_tokens(node)) > MAX_TOKENS:
        message = Message(
            "This expression has {count} operands and operators, and MUGEN loads {limit}. "
            "Split it over variables.",
            count=count,
            limit=MAX_TOKENS,
        )
        messages.append(message)
    return list(filter(None, messages))


def _fault(node: Expression) -> Message | None:
    if isinstance(node, Call):
        return _call_fault(node)
    if isinstance(node, Redirect) and isinstance(node.trigger, Redirect):
        return Message("MUGEN does not redirect twice in a row. Use PlayerID.")
    if not isinstance(node, Binary):
        return None
    if node.operator in _FOR_INTEGERS and (_is_float(node.left) or _is_float(node.right)):
        return _float_fault(node.operator)
    if node.operator == ":=" and isinstance(node.left, Call):
        if node.left.name.lower() not in ("var", "fvar"):
            return Message('":=" sets only var and fvar. Use a VarSet.')
        if node.left.name.lower() == "var" and _is_float(node.right):
            return _float_fault("var(n) :=")
    return None


def _float_fault(operator: str) -> Message:
    return Message(
        'MUGEN stops the match when "{operator}" is given a float. Put floor() round the value.',
        operator=operator,
    )


def _call_fault(call: Call) -> Message | None:
    name = call.name.lower()
    counts = ARGUMENT_COUNTS.get(name)
    if counts is None and starts_clause(name):
        return Message('"{name}" must be followed by = and its value.', name=excerpt(call.name))
    if counts is None:
        return Message(
            'MUGEN 1.1 has no trigger "{name}". Check its spelling.', name=excerpt(call.name)
        )
    if len(call.arguments) not in counts:
        return Message(
            '"{name}" takes {wanted} values in parentheses, not {given}.',
            name=call.name,
            wanted=counts[-1],
            given=len(call.arguments),
        )
    return None


def _is_float(node: Expression) -> bool:
    """Whatever the game's state. A `cond` that may give either kind does not count."""
    waiting = [node]
    while waiting:
        match waiting.pop():
            case Number(float()):
                return True
            case Call(name) if name.lower() in GIVE_FLOATS:
                return True
            case Call(name, (operand,)) if name.lower() == "abs":
                waiting.append(operand)
            case Binary("+" | "-" | "*" | "/" | "**", left, right):
                waiting += left, right
            case Unary("-", operand) | Redirect(_, operand):
                waiting.append(operand)
    return False
