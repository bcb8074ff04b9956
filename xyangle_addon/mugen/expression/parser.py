"""Text to expression trees. Names are not looked up here, so Ikemen's own triggers parse too."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ...messages import UserError
from ..text import readable
from . import vocabulary
from .arithmetic import COMPARISONS, MAX_INTEGER
from .tree import PRECEDENCE, Binary, Call, Expression, Interval, Number, Redirect, Unary, Word

MAX_NESTING = 300
NO_VALUE = Word("")
"""The missing value after a comma at the end of a line."""

_TOKEN = re.compile(
    r"""(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[0-9]+|[A-Za-z_][A-Za-z0-9_.]*
    |"[^"]*"|\*\*|&&|\|\||\^\^|[:!<>]=|[^ \t\f\v\r\n]""",
    re.VERBOSE,
)
_ATTACK = re.compile(r"[nsha][atp]?", re.IGNORECASE)
_END = " "
_UNARY = max(PRECEDENCE.values()) + 1
_GROUP = -1


def parse_expression(text: str) -> Expression:
    first, *more = parse_values(text)
    if more:
        raise UserError('"{text}" is a list. Write a single expression.', text=excerpt(text))
    return first


def parse_values(text: str) -> tuple[Expression, ...]:
    """Parses the comma-separated values of a parameter."""
    return _Parser(text).values()


def excerpt(text: str) -> str:
    return readable(text if len(text) <= 60 else text[:57] + "...")


@dataclass(slots=True)
class _Group:
    """An open bracket, with the values that it holds so far."""

    name: str = ""
    bracket: str = "("
    items: list[Expression] = field(default_factory=list)


class _Parser:
    """Parses by operator precedence on its own stack, so that depth costs no Python recursion."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[str] = [*_TOKEN.findall(text), _END, _END, _END]
        self.position = 0
        self.pending: list[tuple[int, str, Expression | None]] = [(_GROUP, "", None)]
        """The precedence, operator and left operand of all that waits for its right side."""
        self.groups = [_Group()]

    def values(self) -> tuple[Expression, ...]:
        node = self.operand()
        while True:
            token = self.take()
            if (level := PRECEDENCE.get(token)) is not None:
                # `:=` groups from the right.
                node = self.reduce(node, level + (token == ":="))
                if token == ":=" and not is_variable(node):
                    raise self.misplaced()
                self.pending.append((level, token, node))
                node = self.operand()
                continue
            if token == "!" and self.peek() in (_END, ")"):  # MUGEN lets `AnimTime!` through.
                node = Unary(token, node)
                continue
            group = self.groups[-1]
            group.items.append(self.reduce(node, 0))
            if token == ",":
                node = NO_VALUE if self.peek() == _END else self.operand()
            elif token in (")", "]") and len(self.groups) > 1:
                node = self.close(group, token)
            elif token == _END and len(self.groups) == 1:
                return tuple(group.items)
            else:
                raise self.misplaced()

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1]

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead]

    def reduce(self, node: Expression, level: int) -> Expression:
        """Gives `node` to each waiting operator that binds at least this tightly."""
        pending = self.pending
        while pending[-1][0] >= level:
            _, operator, left = pending.pop()
            if left is None:
                node = Unary(operator, node)
            elif operator == "," and isinstance(left, Call):
                node = Redirect(left, node)
            else:
                node = Binary(operator, left, node)
        return node

    def operand(self) -> Expression:
        """Reads the next number or trigger. Brackets and prefixes before it are left pending."""
        while len(self.pending) <= MAX_NESTING:
            token = self.take()
            if _is_number(token):
                return _number(token)
            if token in ("(", "["):
                self.open(_Group(bracket=token))
            elif token == "-" and _is_number(self.peek()):
                return _number(self.take(), -1)
            elif token in ("-", "!", "~"):
                self.pending.append((_UNARY, token, None))
            elif token[0] == '"' and len(token) > 1:
                return Word(token)
            elif not _is_name(token):
                raise self.misplaced()
            elif node := self.trigger(token):
                return node
        raise TooDeep(
            '"{text}" is nested more than {limit} deep. Split it over variables.',
            text=excerpt(self.text),
            limit=MAX_NESTING,
        )

    def open(self, group: _Group) -> None:
        self.groups.append(group)
        self.pending.append((_GROUP, "", None))

    def trigger(self, name: str) -> Expression | None:
        """Reads a trigger. Returns None if its arguments or what it redirects are to come."""
        lower, following = name.lower(), self.peek()
        # MUGEN skips the stray comma of `MoveType, = H`.
        is_value = following == ")" or (following == "," and self.peek(1) not in ("=", "!="))
        is_clause = vocabulary.starts_clause(lower) and not is_value
        if following == "(" and lower in vocabulary.WITH_FIELD and self.peek(2) == ")":
            call = Call(name, (Word(self.peek(1)),))
            self.position += 3
        elif is_clause:
            call = _plain_call(name)
        elif following == "(":
            self.position += 1
            self.open(_Group(name))
            return None
        elif following in ("x", "y", "z", "X", "Y", "Z"):
            return Call(f"{name} {self.take()}")
        else:
            call = _plain_call(name)
        if is_clause:
            return Binary(self.clause_operator(name), call, Word(self.clause_value(lower)))
        return None if self.redirects(call) else call

    def redirects(self, call: Call) -> bool:
        if self.peek() != "," or call.name.lower() not in vocabulary.ANY_REDIRECTS:
            return False
        self.pending.append((_UNARY, self.take(), call))
        return True

    def clause_operator(self, name: str) -> str:
        """Reads an old-style trigger's operator. MUGEN skips to `=`, so `>=` means `=`."""
        for place in range(self.position, len(self.tokens)):
            if (token := self.tokens[place])[-1] == "=":
                self.position = place + 1
                return "!=" if token == "!=" or self.tokens[place - 1] == "!" else "="
        if name.lower() != "hitdefattr":
            raise UserError('"{name}" must be followed by = and its value.', name=excerpt(name))
        self.position = self.tokens.index(_END)
        return "="

    def clause_value(self, name: str) -> str:
        """Reads what an old-style trigger is compared with, which is never an expression."""
        start = self.position
        if name in vocabulary.COMPARED_WITH_TEXT:
            if len(text := self.take()) < 2 or text[0] != '"':
                raise self.misplaced()
        elif name in vocabulary.COMPARED_WITH_WORD:
            if not _is_name(self.take()):
                raise self.misplaced()
        elif name == "hitdefattr":
            self.position += _is_name(self.peek())
            while self.peek() == "," and _ATTACK.fullmatch(self.peek(1)):
                self.position += 2
        else:
            self.expect_integer(signed=False)
            if self.peek() == "," or name == "timemod":
                self.expect(",")
                self.skip_time_test()
        return "".join(self.tokens[start : self.position])

    def skip_time_test(self) -> None:
        """Skips what follows the comma in `AnimElem = 2, >= 3` or `AnimElem = 2, = [1,4]`."""
        operator = self.take() if self.peek() in COMPARISONS else ""
        # MUGEN reads `< = 2` as `< 2`, and `=> 2` as `= 2`.
        if operator and (self.peek() == "=" or operator + self.peek() in ("=<", "=>")):
            del self.tokens[self.position]
        if self.peek() in ("[", "(") and operator in ("", "="):
            self.position += 1
            self.expect_integer()
            self.expect(",")
            self.expect_integer()
            self.expect("]", ")")
        elif operator and _is_name(self.peek()):  # It loads, though MUGEN evaluates no name here.
            self.position += 1
        elif self.peek() not in (_END, ")"):
            self.expect_integer()

    def expect(self, *tokens: str) -> None:
        if self.take() not in tokens:
            raise self.misplaced()

    def expect_integer(self, signed: bool = True) -> None:
        self.position += signed and self.peek() == "-"
        if not _is_number(token := self.take()) or "." in token:
            raise self.misplaced()

    def close(self, group: _Group, bracket: str) -> Expression:
        self.groups.pop()
        self.pending.pop()
        brackets, items = group.bracket + bracket, group.items
        if brackets == "()" and group.name:
            call = Call(group.name, tuple(items))
            return self.operand() if self.redirects(call) else call
        if brackets == "()" and len(items) == 1:
            return items[0]
        _, operator, value = self.pending[-1]
        if group.name or len(items) != 2 or operator not in ("=", "!=") or value is None:
            raise self.misplaced()
        self.pending.pop()
        goes_on = self.peek() in PRECEDENCE
        return Interval(value, items[0], items[1], brackets, operator == "!=", goes_on)

    def misplaced(self) -> UserError:
        token = self.tokens[self.position - 1]
        if token == _END:
            return UserError(
                '"{text}" ends too early. Look for a missing value or bracket.',
                text=excerpt(self.text),
            )
        if not token.isascii():
            return UserError(
                '"{text}" has a full-width space or other character outside ASCII. Retype it.',
                text=excerpt(self.text),
            )
        return UserError(
            '"{text}" is not an expression: "{token}" is out of place.',
            text=excerpt(self.text),
            token=excerpt(token),
        )


class TooDeep(UserError):
    """An expression is nested past this parser's limit, which is not one of the engines'."""


def is_variable(node: Expression) -> bool:
    return (
        isinstance(node, Call)
        and node.name.lower() in vocabulary.VARIABLES
        and len(node.arguments) == 1
    )


def _is_number(token: str) -> bool:
    return token[0] in "0123456789" or (token[0] == "." and len(token) > 1)


def _is_name(token: str) -> bool:
    return token[0].isascii() and (token[0].isalpha() or token[0] == "_")


# Most leaves come again and again, and sharing them halves the size of a tree.
_plain_call = lru_cache(maxsize=256)(Call)


@lru_cache(maxsize=4096)
def _number(token: str, sign: int = 1) -> Number:
    if "." in token:
        return Number(sign * float(token))
    return Number(sign * min(int(token.lstrip("0")[:11] or 0), MAX_INTEGER))
