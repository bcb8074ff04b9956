"""The comments that fence our blocks in a character's text files.

They are ASCII, so they suit any code page. Installed effects outlive this code: a change to what
they mean needs a new FORMAT, and the old one must still be read.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from ..messages import UserError
from ..mugen.text import BLANKS, encode, leading_integer
from .splicing import line_number

FORMAT = 1
STATES, ACTIONS = "states", "actions"

_MARK = re.compile(
    r"[;#][ \t]{0,9}XYangle[ \t]+(begin|end)[ \t]+(states|actions)\b([^\r\n\0\x1a]*)", re.IGNORECASE
)
_UNSEEN = bytes(range(33)) + bytes(range(127, 256))


@dataclass(frozen=True)
class Block:
    path: Path
    kind: str
    fields: Mapping[str, str]
    span: tuple[int, int]
    """In the file's text, from the start of one mark's line to the end of the other's."""
    body: str

    @property
    def name(self) -> str:
        return self.fields.get("name", "")

    @property
    def owner(self) -> str:
        """Tells apart effects of one name that several DEFs put in an AIR that they share."""
        return self.fields.get("owner", "").lower()

    @property
    def is_edited(self) -> bool:
        return self.fields.get("check", "").lower() != _checksum(self.body)

    def number(self, field: str) -> int | None:
        value = leading_integer(self.fields.get(field, ""), -1)
        return value if value >= 0 else None


def fenced(
    kind: str, body: Sequence[str], comment: str, name: str, owner: str, **numbers: int
) -> list[str]:
    fields = {"format": FORMAT, "name": quote(name, safe=""), "owner": owner, **numbers}
    fields["check"] = _checksum("".join(body))
    pairs = " ".join(f"{key}={value}" for key, value in fields.items())
    return [f"{comment} XYangle begin {kind} {pairs}", *body, f"{comment} XYangle end {kind}"]


def find_blocks(text: str, path: Path) -> list[Block]:
    blocks = []
    found = ((mark, _lead(text, mark)) for mark in _MARK.finditer(text))
    marks = (pair for pair in found if pair[1] >= 0)
    for begin, start in marks:
        pairs = re.findall(r"(?<!\w)(\w+)[ \t]*=[ \t]*(\S*)", begin[3][:4000])
        fields = {key.lower(): unquote(value) for key, value in pairs}
        if leading_integer(fields.get("format", "")) > FORMAT:
            raise UserError(
                '"{path}" holds an effect from a newer XYangle. Update the add-on.', path=path
            )
        end, body_end = next(marks, (begin, 0))
        words = begin[1].lower(), end[1].lower(), end[2].lower()
        if words != ("begin", "end", begin[2].lower()) or not fields.get("name"):
            raise UserError(
                '"{path}", line {line}: this XYangle mark is incomplete or has lost its partner. '
                'Put back its "begin" or "end" line, or delete the whole block.',
                path=path,
                line=line_number(text, start),
            )
        body = text[begin.end() : body_end]
        blocks.append(Block(path, begin[2].lower(), fields, (start, end.end()), body))
    return blocks


def short_hash(data: bytes, length: int) -> str:
    return hashlib.sha256(data).hexdigest()[:length]


def _lead(text: str, mark: re.Match[str]) -> int:
    """Where the mark's line starts, or -1 if the mark is not first on it."""
    before = text[max(0, mark.start() - 200) : mark.start()]
    words = before.rstrip(BLANKS)
    if words and words[-1] not in "\r\n":
        return -1
    return mark.start() - len(before) + len(before.rstrip(" \t"))


def _checksum(body: str) -> str:
    """Blind to line ends, spacing, letter case and code page, which editors change unasked."""
    return short_hash(encode(body).translate(None, _UNSEEN).lower(), 12)
