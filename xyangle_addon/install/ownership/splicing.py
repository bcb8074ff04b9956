"""Adding lines to a text and taking them out, such that taking out undoes adding exactly."""

import re
from collections.abc import Sequence

from ...mugen.text import BLANKS, BYTE_ORDER_MARK

LINE_END = re.compile(r"\r\n|\r|\n")
SPACE = BLANKS + "\r\n"
_REST_OF_LINE = re.compile(r"[^\r\n\0\x1a]*")

Span = tuple[int, int]


def content_span(text: str) -> tuple[int, int]:
    """After a byte-order mark, and before the Ctrl-Z or NULs at which an engine stops reading."""
    return int(text.startswith(BYTE_ORDER_MARK)), len(text.rstrip("\0\x1a"))


def line_spans(text: str) -> list[tuple[int, int]]:
    """Where each line starts and ends, without its line end."""
    first, last = content_span(text)
    ends = [found.span() for found in LINE_END.finditer(text, first, last)]
    return list(
        zip([first, *(after for _, after in ends)], [*(at for at, _ in ends), last], strict=True)
    )


def line_start(text: str, at: int) -> int | None:
    """Where the line starts, if only blanks are on it before `at`."""
    before = text[max(0, at - 200) : at]
    words = before.rstrip(BLANKS)
    if words and words[-1] not in "\r\n":
        return None
    return at - len(before) + len(before.rstrip(" \t"))


def line_end(text: str, at: int) -> int:
    rest = _REST_OF_LINE.match(text, at)
    return rest.end() if rest else at


def line_number(text: str, at: int) -> int:
    return len(LINE_END.findall(text, 0, at)) + 1


def inserted(text: str, at: int, lines: Sequence[str]) -> str:
    """`at` is the start of a line, or the end of the content.

    A last line without a line end stays so: the new lines bring one in front, not behind.
    """
    newline = _newline(text)
    block = newline.join(lines)
    starts_line = at == content_span(text)[0] or text[at - 1] in "\r\n"
    return text[:at] + (block + newline if starts_line else newline + block) + text[at:]


def appended(text: str, lines: Sequence[str]) -> str:
    return inserted(text, content_span(text)[1], lines)


def replaced(text: str, span: tuple[int, int], lines: Sequence[str]) -> str:
    """`span` covers whole lines, without the last one's line end."""
    start, end = span
    if lines:
        return text[:start] + _newline(text).join(lines) + text[end:]
    if after := LINE_END.match(text, end):
        return text[:start] + text[after.end() :]
    return text[:start].removesuffix("\n").removesuffix("\r") + text[end:]


def _newline(text: str) -> str:
    first = LINE_END.search(text)
    return first[0] if first else "\r\n"
