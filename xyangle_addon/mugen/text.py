"""The lines and [sections] that DEF, AIR and CNS files share.

Their syntax is ASCII and their comments are in any code page, so one lossless decode serves them
all: bytes that are not UTF-8 become lone surrogates, and `encode` gives them back.
"""

import locale
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..messages import UserError
from .paths import reading

MAX_TEXT_BYTES = 64 << 20
BYTE_ORDER_MARK = "\ufeff"
# NUL and Ctrl-Z pad the ends of files that old editors saved.
BLANKS = " \t\f\v\0\x1a" + BYTE_ORDER_MARK

_JUDGED_LINES = 2000
_UNDECODED = re.compile("[\udc80-\udcff]")
_INTEGER = re.compile(r"[ \t]*+([+-]?)[ \t]*+0*([0-9]{1,10})")
_DECIMAL = re.compile(r"[ \t]*[+-]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)")


class Line(NamedTuple):
    """A line without its comment and outer blanks. Never empty; numbered from 1."""

    number: int
    text: str

    def key_value(self) -> tuple[str, str | None]:
        """The lower-case text before the first `=`, and the text after it if there is one."""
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
        """By lower-case key. The first of a repeated key counts, as in the engines."""
        pairs = (line.key_value() for line in self.lines)
        found: dict[str, str] = {}
        for key, value in pairs:
            if value is not None:
                found.setdefault(key, value)
        return found


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def readable(text: str, code_page: str = "utf-8") -> str:
    """Decoded text made safe to print or show. Bytes that the code page lacks become U+FFFD."""
    return encode(text).decode(code_page, "replace")


def code_page_of(text: str) -> str:
    """What a whole file's names and comments are most likely written in, for `readable`."""
    if not _UNDECODED.search(text):
        return "utf-8"
    lines = dict.fromkeys(line.strip(BLANKS) for line in split_lines(text) if not line.isascii())
    return _likeliest(encode("\n".join(islice(lines, _JUDGED_LINES))), locale.getencoding())


@lru_cache(16)
def _likeliest(sample: bytes, system_code_page: str) -> str:
    import charset_normalizer  # Slow to load, and most files never need it.

    choices = ["cp932", "cp1252", system_code_page]
    best = charset_normalizer.from_bytes(sample, cp_isolation=choices, threshold=1.0).best()
    # No code page fits a file with a stray byte, and most such files are Japanese.
    return best.encoding if best else "cp932"


def read_text(path: Path) -> str:
    """The whole file, line ends and byte-order mark included."""
    with reading(path) as stream:
        too_large = path.stat().st_size > MAX_TEXT_BYTES
        data = b"" if too_large else stream.read()
    if too_large:
        raise UserError(
            '"{path}" is over {limit} MB, too large for a text file of a character.',
            path=path,
            limit=MAX_TEXT_BYTES >> 20,
        )
    if b"\0" in data[:256].rstrip(b"\0"):
        raise UserError(
            '"{path}" is not text that MUGEN reads. If it is UTF-16 ("Unicode"), save it as UTF-8.',
            path=path,
        )
    return decode(data)


def split_lines(text: str) -> list[str]:
    """At CRLF, LF or CR only: `str.splitlines` also splits inside comments."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def code_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(split_lines(text), 1):
        if code := line.partition(";")[0].strip(BLANKS):
            yield Line(number, code)


def sections(text: str) -> list[Section]:
    """In file order. Lines above the first heading, if any, come first with the title ""."""
    found = [Section("", 0)]
    for line in code_lines(text):
        if line.text[0] == "[":
            title = line.text[1:].partition("]")[0]
            found.append(Section(title.strip(BLANKS), line.number))
        else:
            found[-1].lines.append(line)
    return found if found[0].lines else found[1:]


def leading_integer(text: str, default: int = 0) -> int:
    """The number that the text starts with. The engines ignore whatever follows it."""
    match = _INTEGER.match(text)
    return int(match[1] + match[2]) if match else default


def leading_decimal(text: str, default: float = 0.0) -> float:
    match = _DECIMAL.match(text)
    return float(match[0]) if match else default


def unquoted(value: str) -> str:
    return value[1:].partition('"')[0] if value.startswith('"') else value
