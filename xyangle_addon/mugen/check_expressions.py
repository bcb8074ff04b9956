"""Expressions that parse, but that MUGEN 1.1 refuses to load or stops the match on."""

from ..messages import Message
from .engine import MAX_TOKENS
from .expression import vocabulary
from .expression.parser import excerpt
from .expression.tokens import most_tokens, walk
from .expression.tree import Binary, Call, Expression, Interval, Number, Redirect, Unary, Word

_FOR_INTEGERS = ("%", "&", "|", "^")


def check_expression(node: Expression, mugen_version: float = 1.1) -> list[Message]:
    if isinstance(node, Number):
        return []
    faults = (_fault(part, mugen_version) for part in walk(node))
    messages = [next(filter(None, faults), None)]
    if (count := most_tokens(node)) > MAX_TOKENS:
        message = Message(
            "This expression has {count} operands and operators, and MUGEN loads {limit}. "
            "Split it over variables.",
            count=count,
            limit=MAX_TOKENS,
        )
        messages.append(message)
    return list(filter(None, messages))


def _fault(node: Expression, mugen_version: float) -> Message | None:
    if isinstance(node, Call):
        return _call_fault(node, mugen_version)
    if isinstance(node, Redirect) and isinstance(node.trigger, Redirect):
        return Message("MUGEN does not redirect twice in a row. Use PlayerID.")
    if isinstance(node, Redirect) and node.target.name.lower() not in vocabulary.REDIRECTS:
        return Message('Only Ikemen has the redirect "{name}".', name=node.target.name)
    if isinstance(node, Interval) and node.goes_on:
        return Message("MUGEN reads nothing after an interval. Put that comparison in parentheses.")
    if isinstance(node, Unary) and node.operator == "~":
        return Message('MUGEN 1.1 stops the match at "~". Write -1-x in place of ~x.')
    if not isinstance(node, Binary):
        return None
    if isinstance(node.left, Call) and isinstance(node.right, Word):
        return _word_fault(node.left.name, node.right.text)
    if node.operator in _FOR_INTEGERS and (_is_float(node.left) or _is_float(node.right)):
        return _float_fault(node.operator)
    if node.operator == ":=" and isinstance(node.left, Call):
        if node.left.name.lower() not in ("var", "fvar"):
            return Message('":=" sets only var and fvar. Use a VarSet.')
        if node.left.name.lower() == "var" and _is_float(node.right):
            return _float_fault("var(n) :=")
    return None


def _word_fault(name: str, word: str) -> Message | None:
    words = vocabulary.COMPARED_WITH_WORD.get(name.lower())
    if words is None or word.capitalize() in words:
        return None
    return Message(
        'In MUGEN "{name}" is one of {words}, not "{word}".',
        name=name,
        words=", ".join(words),
        word=excerpt(word),
    )


def _float_fault(operator: str) -> Message:
    return Message(
        'MUGEN stops the match when "{operator}" is given a float. Put floor() round the value.',
        operator=operator,
    )


def _call_fault(call: Call, mugen_version: float) -> Message | None:
    name = call.name.lower()
    counts = vocabulary.ARGUMENT_COUNTS.get(name)
    if counts is None and vocabulary.starts_clause(name):
        return Message('"{name}" must be followed by = and its value.', name=excerpt(call.name))
    if name in vocabulary.WITH_AXIS:
        return Message('"{name}" must be followed by X or Y.', name=call.name)
    if counts is None:
        return Message(
            'MUGEN 1.1 has no trigger "{name}". It is misspelt, or only Ikemen has it.',
            name=excerpt(call.name),
        )
    if mugen_version < 1.1 and name in vocabulary.NEED_VERSION_1_1:
        return Message('"{name}" needs "mugenversion = 1.1" in the DEF.', name=call.name)
    if len(call.arguments) not in counts:
        return Message(
            '"{name}" takes {wanted} values in parentheses, not {given}.',
            name=call.name,
            wanted=counts[-1],
            given=len(call.arguments),
        )
    return None


def _is_float(node: Expression) -> bool:
    """Whether it is always a float. A `cond` that may give either kind does not count."""
    waiting = [node]
    while waiting:
        match waiting.pop():
            case Number(float()):
                return True
            case Call(name) if name.lower() in vocabulary.GIVE_FLOATS:
                return True
            case Call(name, (operand,)) if name.lower() == "abs":
                waiting.append(operand)
            case Binary("+" | "-" | "*" | "/" | "**", left, right):
                waiting += left, right
            case Unary("-", operand) | Redirect(_, operand):
                waiting.append(operand)
    return False
