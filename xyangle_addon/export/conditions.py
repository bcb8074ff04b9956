"""Start When, End When and speeds: expressions that the author writes as the character's own."""

from dataclasses import replace

from ..messages import UserError
from ..mugen.expression.build import Formula, formula, parent
from ..mugen.expression.tokens import is_clause, walk
from ..mugen.expression.tree import Binary, Call, Expression, Interval, Redirect, Unary
from .conversion import typed_formula

_MATHEMATICS = {"abs", "acos", "asin", "atan", "ceil", "cond", "cos", "e", "exp", "floor"}
_MATHEMATICS |= {"ifelse", "ln", "log", "pi", "sin", "tan"}


def own_formula(text: str) -> Formula:
    """Returns the expression for a state of the character's, once it is known to load."""
    value = typed_formula(text)
    if not text.isascii() or {*text} & {*";#"}:
        raise UserError(
            '"{text}" has a name with ; or # or letters outside ASCII. Give that command a second, '
            "plain name in the CMD file.",
            text=text[:80],
        )
    if any(isinstance(part, Binary) and part.operator == ":=" for part in walk(value.node)):
        raise UserError('"{text}" sets a variable. To compare, write = alone.', text=text[:80])
    return value


def parents_formula(text: str) -> Formula:
    """Returns the expression for the effect's helper, with each trigger asking its starter."""

    def asked(node: Expression) -> Expression:
        match node:
            case Redirect(Call(name)) if name.lower() == "target":
                raise UserError(
                    '"{text}" asks the target, which the effect cannot reach. Write enemynear.',
                    text=text[:80],
                )
            case Redirect(target, trigger):
                trigger = with_arguments(trigger) if isinstance(trigger, Call) else trigger
                return Redirect(with_arguments(target), trigger)
            case Call(name) if name.lower() in ("time", "statetime"):
                return (parent("Time") - 1).node  # It has counted on before its helpers run.
            case Call(name) if name.lower() in _MATHEMATICS:
                return with_arguments(node)
            case Binary(operator, left, right) if not is_clause(node):
                return Binary(operator, asked(left), asked(right))
            case Call() | Binary():
                return asked(Redirect(Call("parent"), node))
            case Unary(operator, operand):
                return Unary(operator, asked(operand))
            case Interval(value, low, high):
                return replace(node, value=asked(value), low=asked(low), high=asked(high))
        return node

    def with_arguments(call: Call) -> Call:
        return Call(call.name, tuple(map(asked, call.arguments)))

    return formula(asked(own_formula(text).node))
