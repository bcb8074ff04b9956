"""Telling our own lines in a text file from the author's, whatever an editor has done to it.

Marks whose check holds vouch for what is between them. Otherwise the record says which pieces are
ours, wherever they now are.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from ...mugen.sff.layout import Key
from .marks import Identity, MarkPair
from .pieces import Comment, Outline, Piece
from .record import Entry
from .splicing import SPACE, Span, replaced

_DIGEST = re.compile(r";[ \t]*#\w{16}")
_FRAME = re.compile(
    r"(?<![0-9])([0-9]{1,5})[ \t]*,[ \t]*([0-9]{1,5})[^;\r\n]{1,99};[ \t]*#(\w{16})"
)


@dataclass(frozen=True)
class Block:
    """What there is of one entry in the text of a file."""

    path: Path
    entry: Entry
    pieces: list[Piece]
    spans: list[Span]
    """All of our lines, in order. Each covers whole lines, without the last one's line end."""
    marks: list[Span]
    edited: list[Piece]
    lost: list[Piece]
    """They have a number of ours, but nothing else shows whose they are. Not among `pieces`."""

    @property
    def identity(self) -> Identity:
        return self.entry.identity

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def numbers(self) -> list[int]:
        return [piece.number for piece in self.pieces]

    @property
    def is_there(self) -> bool:
        return bool(self.spans or self.lost)

    def body(self, text: str) -> str:
        return "\n".join(text[start:end] for start, end in self.spans)

    def rewritten(self, text: str, lines: Sequence[str] = ()) -> str:
        """The text without this block, and with `lines` where its first piece was."""
        first = self.pieces[0].start if self.pieces else -1
        for start, end in reversed(self.spans):
            text = replaced(text, (start, end), lines if start <= first < end else [])
        return text


def find_blocks(
    outline: Outline, path: Path, file: str, pairs: Sequence[MarkPair], entries: Sequence[Entry]
) -> list[Block]:
    """`entries` are those of this file. No piece is in two blocks."""
    recorded = {entry.identity: entry for entry in entries}
    intact = [pair for pair in pairs if pair.is_intact(outline.text)]
    known: list[tuple[Entry, MarkPair | None]] = [
        (entry_of(outline, file, pair, recorded.get(pair.identity)), pair) for pair in intact
    ]
    known += [
        (recorded.get(pair.identity) or Entry(outline.kind.name, *pair.identity, file), pair)
        for pair in pairs
        if pair not in intact
    ]
    marked = {pair.identity for pair in pairs}
    known += [(entry, None) for entry in entries if entry.identity not in marked]
    free: dict[int, list[Piece]] = {}
    for piece in outline.pieces:
        free.setdefault(piece.number, []).append(piece)
    blocks = [_claim(outline, path, entry, pair, free) for entry, pair in known]
    blocks = [replace(b, lost=[p for p in b.lost if p in free[p.number]]) for b in blocks]
    return sorted(blocks, key=lambda block: block.spans[:1])


def entry_of(outline: Outline, file: str, pair: MarkPair, recorded: Entry | None = None) -> Entry:
    """Of a block that is as it was written."""
    start, end = pair.inside
    old = recorded or Entry(outline.kind.name, *pair.identity, file)
    pieces = [p._replace(end=min(p.end, end)) for p in outline.pieces if start <= p.start < end]
    comments = (c for c in outline.comments(pair.inside) if not _DIGEST.fullmatch(c.text))
    return replace(
        old,
        check=pair.check,
        numbers=pair.numbers,
        pieces={piece.number: outline.fingerprint(piece) for piece in pieces},
        comments=sorted({comment.fingerprint for comment in comments}),
        sprites=list(dict.fromkeys(listed_sprites(outline.text[start:end]) + old.sprites)),
        is_guess=False,
    )


def listed_sprites(text: str) -> list[tuple[Key, str]]:
    """Those that frames show and name the digest of."""
    return [((int(g), int(n)), digest.lower()) for g, n, digest in _FRAME.findall(text)]


def our_spans(outline: Outline, pieces: Iterable[Piece], comments: Iterable[str]) -> list[Span]:
    ours = set(comments)
    return [span for piece in pieces for span in _piece_spans(outline, piece, ours)]


def joined(text: str, spans: Iterable[Span]) -> list[Span]:
    """In order, and as one where only blank lines are between."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and not text[found[-1][1] : start].strip(SPACE):
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


def _claim(
    outline: Outline, path: Path, entry: Entry, pair: MarkPair | None, free: dict[int, list[Piece]]
) -> Block:
    first, last = pair.inside if pair else (0, 0)
    sprites, comments = set(entry.sprites), set(entry.comments)
    pieces, edited, lost = [], [], []
    for number, fingerprint in entry.pieces.items():
        candidates = sorted(free.get(number, []), key=lambda p: not first <= p.start < last)
        same = [piece for piece in candidates if outline.fingerprint(piece) == fingerprint]
        changed = [
            piece
            for piece in ([] if same else candidates)
            if first <= piece.start < last
            or sprites.intersection(listed_sprites(outline.text[piece.start : piece.end]))
        ]
        if not (piece := next(iter(same or changed), None)):
            lost += candidates[:1]
            continue
        free[number].remove(piece)
        pieces.append(piece)
        if changed or _has_authors_remark(outline, piece, comments):
            edited.append(piece)
    marks = [mark for mark in (pair.begin, pair.end) if mark] if pair else []
    spans = joined(outline.text, [*marks, *our_spans(outline, pieces, comments)])
    pieces.sort(key=lambda piece: piece.start)
    return Block(path, entry, pieces, spans, sorted(marks), edited, lost)


def _has_authors_remark(outline: Outline, piece: Piece, ours: set[str]) -> bool:
    """At the end of a line of ours, where it cannot be kept."""
    remarks = (c for c in outline.comments((piece.start, piece.end)) if not c.is_alone)
    return any(not _DIGEST.fullmatch(c.text) and c.fingerprint not in ours for c in remarks)


def _piece_spans(outline: Outline, piece: Piece, ours: set[str]) -> Iterator[Span]:
    """The piece less the author's lines of comment, and our comments round it."""

    def is_same_block(comment: Comment) -> bool:
        return "xyangle end" not in comment.text.lower()

    above = takewhile(is_same_block, reversed(outline.comments((piece.above, piece.start))))
    below = outline.comments((piece.end, piece.below)) if outline.kind.has_remarks else []
    yield from ((c.start, c.end) for c in above if c.fingerprint in ours)
    # One line at most: more may be the heading of the next effect, whose marks are gone.
    yield from ((c.start, c.end) for c in below[:1] if c.fingerprint in ours)
    start = piece.start
    for comment in outline.comments((piece.start, piece.end)):
        if comment.is_alone and comment.fingerprint not in ours:
            yield from _whole_lines(outline.text, start, comment.start)
            start = comment.end
    yield from _whole_lines(outline.text, start, piece.end)


def _whole_lines(text: str, start: int, end: int) -> Iterator[Span]:
    lines = text[start:end].lstrip("\r\n")
    if kept := lines.rstrip("\r\n"):
        yield end - len(lines), end - len(lines) + len(kept)
