"""The lines and [sections] that DEF, AIR and CNS files share.

Their syntax is ASCII and their comments are in any code page, so one lossless decode serves them
all: bytes that are not UTF-8 become lone surrogates, and `encode` gives them back.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from ..messages import UserError
from .paths import reading

MAX_TEXT_BYTES = 16 << 20
MAX_TEXT_LINES = 600_000
"""A parsed line takes up to a kilobyte. These keep an AIR and the states together under 2 GB."""
BYTE_ORDER_MARK = "\ufeff"
# NUL and Ctrl-Z pad the ends of files that old editors saved.
BLANKS = " \t\f\v\0\x1a" + BYTE_ORDER_MARK

_JUDGED_LINES = 2000
_UNDECODED = re.compile("[\udc80-\udcff]")
_LINE = re.compile(r"[^\r\n]+")
_NO_LINE_ENDS = dict.fromkeys(b"\r\n")
_INTEGER = re.compile(r"[ \t]*+([+-]?)[ \t]*+0*([0-9]{1,10})")
_DECIMAL = re.compile(r"[ \t]*[+-]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)")


class Line(NamedTuple):
    """A line without its comment and outer blanks. Never empty; numbered from 1."""

    number: int
    text: str

    def key_value(self) -> tuple[str, str | None]:
        """Returns the lower-case text before the first `=`, and the text after it, if any."""
        key, equals, value = self.text.partition("=")
        return key.rstrip(BLANKS).lower(), value.lstrip(BLANKS) if equals else None


@dataclass(slots=True)
class Section:
    title: str
    """What stands between the brackets."""
    line: int
    """0 for the untitled section of the lines above the first heading."""
    lines: list[Line] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The title in lower case with single spaces."""
        return " ".join(self.title.lower().split())

    def values(self) -> dict[str, str]:
        """Returns values by lower-case key. As in the engines, a key's first line counts."""
        found: dict[str, str] = {}
        for key, value in map(Line.key_value, self.lines):
            if value is not None:
                found.setdefault(key, value)
        return found


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def readable(text: str, code_page: str = "utf-8") -> str:
    """Returns decoded text that is safe to show. Bytes that the code page lacks become U+FFFD.

    A code page that was guessed may be wrong, so it changes no ASCII line, and adds no line end.
    """

    def recoded(line: re.Match[str]) -> str:
        if line[0].isascii():
            return line[0]
        return encode(line[0]).decode(code_page, "replace").translate(_NO_LINE_ENDS)

    return text if text.isascii() else _LINE.sub(recoded, text)


def code_page_of(text: str) -> str:
    """Returns what a file's names and comments are most likely written in, for `readable`."""
    if not _UNDECODED.search(text):
        return "utf-8"
    # The line below each comment goes along: a few letters alone would pass for UTF-16.
    pairs = (pair for pair in pairwise([*split_lines(text), ""]) if not pair[0].isascii())
    return _likeliest(encode("\n".join(chain.from_iterable(islice(pairs, _JUDGED_LINES)))))


@lru_cache(16)
def _likeliest(sample: bytes) -> str:
    import charset_normalizer  # Slow to load, and most files never need it.

    best = charset_normalizer.from_bytes(sample).best()
    return best.encoding if best else "utf-8"


def read_text(path: Path) -> str:
    """Reads the whole file, line ends and byte-order mark included."""
    with reading(path) as stream:
        too_large = path.stat().st_size > MAX_TEXT_BYTES
        data = b"" if too_large else stream.read()
    if too_large:
        raise UserError(
            '"{path}" is over {limit} MB, too large for a text file of a character.',
            path=path,
            limit=MAX_TEXT_BYTES >> 20,
        )
    if count_lines(text := decode(data)) > MAX_TEXT_LINES:
        raise UserError(
            '"{path}" has over {limit:,} lines, too many for a text file of a character.',
            path=path,
            limit=MAX_TEXT_LINES,
        )
    if b"\0" in data[:256].rstrip(b"\0"):
        raise UserError(
            '"{path}" is not text that MUGEN reads. If it is UTF-16 ("Unicode"), save it as UTF-8.',
            path=path,
        )
    return text


def count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def split_lines(text: str) -> list[str]:
    """Splits at CRLF, LF or CR only, as `str.splitlines` also splits inside comments."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def code_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(split_lines(text), 1):
        if code := line.partition(";")[0].strip(BLANKS):
            yield Line(number, code)


def sections(text: str) -> list[Section]:
    """Splits a file into sections. Any lines above the first heading make one titled ""."""
    found = [Section("", 0)]
    for line in code_lines(text):
        if line.text[0] == "[":
            title = line.text[1:].partition("]")[0]
            found.append(Section(title.strip(BLANKS), line.number))
        else:
            found[-1].lines.append(line)
    return found if found[0].lines else found[1:]


def leading_integer(text: str, default: int = 0) -> int:
    """Reads the number that the text starts with. The engines ignore whatever follows it."""
    match = _INTEGER.match(text)
    return int(match[1] + match[2]) if match else default


def leading_decimal(text: str, default: float = 0.0) -> float:
    match = _DECIMAL.match(text)
    return float(match[0]) if match else default


def unquoted(value: str) -> str:
    return value[1:].partition('"')[0] if value.startswith('"') else value
