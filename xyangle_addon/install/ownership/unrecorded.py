"""Working out what we wrote from the text alone, for an effect that is not in the record.

The first release kept no record, and a character may be passed on without it.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from .blocks import joined, listed_sprites, our_spans
from .first_release import OUR_COMMENT
from .marks import Fence, checksum
from .pieces import ACTIONS, STARTERS, Outline, Piece
from .record import Entry

_ANIM = re.compile(r"\banim[ \t]*[=:][ \t]*([0-9]{1,10})[ \t]*(?![^\r\n;}])", re.IGNORECASE)


def shown_anims(code: str) -> set[int]:
    return set(map(int, _ANIM.findall(code)))


def guessed_entry(
    outline: Outline, file: str, fence: Fence, anims: Collection[int] | None
) -> Entry:
    """For marks whose check fails. `anims` are those that the effect's states show, if known."""
    if outline.kind is STARTERS:
        own = [piece for piece in outline.pieces if piece.number == fence.numbers.get("state")]
        return _entry(outline, file, fence, own)
    if outline.kind is not ACTIONS:
        return _entry(outline, file, fence, list(_states(outline, fence)))
    # Our frames name their sprite's digest. So does the author's copy, but we do not show that.
    text, (first, last) = outline.text, fence.inside
    shown = (piece for piece in outline.pieces if anims is None or piece.number in anims)
    anywhere = [piece for piece in shown if listed_sprites(text[piece.start : piece.end])]
    entry = _entry(outline, file, fence, anywhere)
    inside = [piece for piece in anywhere if first <= piece.start < last]
    return _entry(outline, file, fence, inside) if entry.is_guess else entry


def _entry(outline: Outline, file: str, fence: Fence, pieces: list[Piece]) -> Entry:
    """It is no guess if these pieces alone give the mark's check."""
    text = outline.text
    if outline.kind is ACTIONS:
        labels = (c for p in pieces for c in outline.comments((p.above, p.start))[-1:])
        comments = [c for c in labels if c.text.isascii() and "XYangle" not in c.text]
    else:
        near = (c for p in pieces for c in outline.comments((p.above, p.below)))
        comments = [comment for comment in near if OUR_COMMENT.fullmatch(comment.text)]
    fingerprints = sorted({comment.fingerprint for comment in comments})
    body = "".join(text[a:b] for a, b in joined(text, our_spans(outline, pieces, fingerprints)))
    entry = Entry(outline.kind.name, *fence.identity, file, fence.check, fence.numbers)
    is_whole = checksum(body) == fence.check
    return replace(
        entry,
        pieces={p.number: outline.fingerprint(p) if is_whole else "" for p in pieces},
        comments=fingerprints,
        sprites=listed_sprites(body),
        is_guess=not is_whole,
    )


def _states(outline: Outline, fence: Fence) -> Iterator[Piece]:
    """The one that the mark names, and those that each hands on to."""
    number = fence.numbers.get("state")
    for piece in outline.pieces:
        if piece.number == number:
            yield piece
            onward = rf"changestate\W+(trigger1\W+1\W+)?value\W+{piece.number + 1}\b"
            number = piece.number + 1 if re.search(onward, outline.code(piece), re.I) else None
