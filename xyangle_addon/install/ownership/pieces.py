"""Cutting a character's text file into numbered pieces, such as states, and comments."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...hashing import digest
from ...mugen.cns import is_zss
from ...mugen.text import BLANKS, encode
from .splicing import SPACE, Span, line_end, line_start

_TRAILING_COMMAS = re.compile(rb"(?<!,),++(?![^\r\n])")


@dataclass(frozen=True)
class Kind:
    """A kind of block that we write. Its name stands in the marks and in the record."""

    name: str
    heading: re.Pattern[str]
    """Starts a piece, and captures its number."""
    boundary: re.Pattern[str]
    """Any heading that ends a piece."""
    has_remarks: bool
    """Whether comments of ours may follow the last line of a piece."""


STATES = Kind(
    "states",
    re.compile(r"\[[ \t]{0,99}statedef[ \t]*([+-]?[0-9]{1,10})", re.IGNORECASE),
    re.compile(r"\[(?![ \t]{0,99}state[ \t,\]])", re.IGNORECASE),
    has_remarks=True,
)
ACTIONS = Kind(
    "actions",
    re.compile(r"\[[ \t]{0,99}begin[ \t]+action[ \t]*([+-]?[0-9]{1,10})", re.IGNORECASE),
    re.compile(r"\["),
    has_remarks=False,
)
STARTERS = Kind(
    "starter",
    re.compile(r"\[[ \t]{0,99}state[ \t]+([0-9]{1,10})[ \t]*,[ \t]*xyangle\b", re.IGNORECASE),
    re.compile(r"\["),
    has_remarks=False,
)
"""Our Helper controller in a state of the author's. Its number is that of the state it starts."""
_ZSS_STARTER = re.compile(
    r"""(?<![^\r\n])[ \t]*+(?:ignorehitpause\s*+)?(?:persistent\s*+\(\s*+0\s*+\)\s*+)?
    if[^{}]{1,9999}+\{\s*+helper\s*+\{\s*+name\s*+:\s*+"xyangle[ ]([0-9]{1,10})"[^{}]{1,9999}+
    \}\s*+\}[ \t]*+(?![^\r\n\0\x1a])(?!\s*+else)""",
    re.IGNORECASE | re.VERBOSE,
)
"""ZSS has no headings, so there the helper's name says that it is ours."""


class Piece(NamedTuple):
    number: int
    start: int
    end: int
    """Of its last line of code, without the line end."""
    above: int
    """Where the comments and blank lines above it start."""
    below: int
    """Where those below it end."""


class Comment(NamedTuple):
    start: int
    """Of the line, if it has the line to itself."""
    end: int
    is_alone: bool
    text: str

    @property
    def fingerprint(self) -> str:
        return digest([b"".join(encode(self.text).lower().split())], 8)


def comment_sign(path: Path) -> str:
    return "#" if is_zss(path) else ";"


class Outline:
    def __init__(self, text: str, kind: Kind, sign: str) -> None:
        self.text, self.kind = text, kind
        self._comments: list[Comment] = []
        self._code = re.sub(rf"{sign}[^\r\n\0\x1a]*", self._set_aside, text)
        self.pieces: list[Piece] = []
        if kind is STARTERS and sign == "#":
            for at in _ZSS_STARTER.finditer(self._code):
                self.pieces.append(Piece(int(at[1]), *at.span(), *at.span()))
            return
        found = ((line_start(text, at.start()), at) for at in kind.boundary.finditer(self._code))
        headings = [(start, at.start()) for start, at in found if start is not None]
        edges = [*(start for start, _ in headings), len(text)]
        above = self._code_end(0, edges[0])
        for (start, bracket), below in zip(headings, edges[1:], strict=True):
            end = self._code_end(start, below)
            if heading := kind.heading.match(self._code, bracket):
                self.pieces.append(Piece(int(heading[1]), start, end, above, below))
            above = end

    def code(self, piece: Piece) -> str:
        return self._code[piece.start : piece.end]

    def fingerprint(self, piece: Piece) -> str:
        """Blind to comments, spacing, letter case and empty last fields, which editors change."""
        code = encode(self.code(piece)).translate(None, b" \t").lower()
        return digest([b"".join(_TRAILING_COMMAS.sub(b"", code).split())], 12)

    def comments(self, span: Span) -> list[Comment]:
        first, last = (bisect_left(self._comments, at, key=lambda c: c.start) for at in span)
        return self._comments[first:last]

    def _set_aside(self, found: re.Match[str]) -> str:
        """Blanks take its place, so that positions in the code are those in the text."""
        line = line_start(self.text, found.start())
        start = found.start() if line is None else line
        self._comments.append(
            Comment(start, found.end(), line is not None, found[0].rstrip(BLANKS))
        )
        return " " * len(found[0])

    def _code_end(self, start: int, stop: int) -> int:
        length = len(self._code[start:stop].rstrip(SPACE))
        return line_end(self.text, start + length) if length else start
