"""The comments that enclose our blocks in a character's text files.

They are ASCII, so they suit any code page. Installed effects outlive this code: a change to what
they mean needs a new FORMAT, and the old one must still be read.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from ...hashing import digest
from ...messages import UserError
from ...mugen.text import encode, leading_integer
from .splicing import Span, line_start

FORMAT = 2
"""2 added ZSS starters, and several starters in a file, whose owners end in -2, -3 and so on."""

Identity = tuple[str, str]
"""An effect's name and owner. The owner tells apart effects of one name in a shared AIR."""

_MARK = re.compile(
    r"[;#][ \t]{0,9}XYangle[ \t]+(begin|end)[ \t]+([a-z]+)\b([^\r\n\0\x1a]*)", re.IGNORECASE
)
_UNSEEN = bytes(range(33)) + bytes(range(127, 256))


@dataclass(frozen=True)
class MarkPair:
    """The marks of one block. An editor may have dropped either, or moved them anywhere."""

    fields: Mapping[str, str]
    begin: Span | None
    end: Span | None

    @property
    def identity(self) -> Identity:
        return self.fields.get("name", ""), self.fields.get("owner", "").lower()

    @property
    def check(self) -> str:
        return self.fields.get("check", "").lower()

    @property
    def numbers(self) -> dict[str, int]:
        found = {key: self.fields.get(key, "") for key in ("state", "first", "group", "explods")}
        numbers = {key: leading_integer(value, -1) for key, value in found.items()}
        return {key: number for key, number in numbers.items() if number >= 0}

    @property
    def inside(self) -> Span:
        """Empty unless both marks are there, in order."""
        if self.begin and self.end and self.begin < self.end:
            return self.begin[1], self.end[0]
        return 0, 0

    def is_intact(self, text: str) -> bool:
        body = text[slice(*self.inside)]
        return bool(body) and body.isascii() and self.check == checksum(body)


def with_marks(
    kind: str, body: Sequence[str], sign: str, identity: Identity, **numbers: int
) -> list[str]:
    who = f"name={quote(identity[0], safe='')} owner={identity[1]}"
    values = {**numbers, "check": checksum("".join(body))}
    rest = " ".join(f"{key}={value}" for key, value in values.items())
    begin = f"{sign} XYangle begin {kind} format={FORMAT} {who} {rest}"
    return [begin, *body, f"{sign} XYangle end {kind} {who}"]


def find_mark_pairs(text: str, kind: str, path: Path) -> list[MarkPair]:
    begins, ends = [], []
    for mark in _MARK.finditer(text):
        start = line_start(text, mark.start())
        if start is None:
            continue
        found = re.findall(r"(?<!\w)(\w+)[ \t]*=[ \t]*(\S*)", mark[3][:4000])
        fields = {key.lower(): unquote(value) for key, value in found}
        refuse_newer(leading_integer(fields.get("format", "")), path)
        if mark[2].lower() == kind and mark[1].lower() == "end":
            ends.append(MarkPair(fields, None, (start, mark.end())))
        elif mark[2].lower() == kind and fields.get("name"):
            begins.append(MarkPair(fields, (start, mark.end()), None))
    return _paired(begins, ends)


def renamed(text: str, kind: str, path: Path, identity: Identity, name: str) -> str:
    """Returns the text with a new name in the marks of this effect."""
    pairs = (pair for pair in find_mark_pairs(text, kind, path) if pair.identity == identity)
    marks = (mark for pair in pairs for mark in (pair.begin, pair.end) if mark)
    for start, end in sorted(marks, reverse=True):
        field = f"name={quote(name, safe='')}"
        mark = re.sub(r"(?i)\bname[ \t]*=[ \t]*\S*", field, text[start:end], count=1)
        text = text[:start] + mark + text[end:]
    return text


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise UserError(
            '"{path}" holds an effect from a newer XYangle. Update the add-on.', path=path
        )


def checksum(body: str) -> str:
    """Blind to line ends, spacing, letter case and code page, which editors change unasked."""
    return digest([encode(body).translate(None, _UNSEEN).lower()], 12)


def _paired(begins: list[MarkPair], ends: list[MarkPair]) -> list[MarkPair]:
    """An end mark need not say whose it is. Then it goes with the nearest begin mark above."""
    waiting: dict[Identity, list[MarkPair]] = {}
    for end in ends:
        waiting.setdefault(end.identity, []).append(end)
    pairs = []
    for begin in reversed(begins):
        fitting = waiting.get(begin.identity) or waiting.get(("", ""), [])
        below = [end for end in fitting if (end.end or ()) > (begin.begin or ())]
        if partner := next(iter(below or fitting), None):
            fitting.remove(partner)
        pairs.append(replace(begin, end=partner.end if partner else None))
    named = [end for identity, left in waiting.items() if identity[0] for end in left]
    return pairs[::-1] + named
