"""Working out what we wrote from the text alone, for an effect that is not in the record.

The first release kept no record, and a character may be passed on without it.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from .blocks import joined, listed_sprites, our_spans
from .marks import MarkPair, checksum
from .pieces import ACTIONS, STARTERS, Outline, Piece
from .record import Entry

_OUR_COMMENT = re.compile(
    r"""[;#][ ](
        XYangle[ ]([0-9.]+[ ])?effect[ ].*[ ]ticks(,[ ]looping)?\.
      | For[ ].*[ ]with[ ]a[ ]localcoord[ ]width[ ]of[ ][0-9.e+]+\.
      | y1,[ ]x2,[ ]y3[ ]go[ ]in[ ].*\)\. | y1[ ]=[ ]\S+[ ]x2[ ]=[ ]\S+[ ]y3[ ]=[ ]\S+
      | Paste[ ]it[ ]into[ ]a[ ]state\. | Start[ ]it[ ]with: | ---[ ].*[ ]axis[ ]at[ ]\S+
      | \[State[ ]0,[ ].*\] | type[ ]=[ ]Helper | (trigger1[ ]=|if)[ ]Time[ ]=[ ]0([ ]\{)?
      | [ ]*(helper\{.* | \} | (stateno|id|postype|pos|ownpal|\w+movetime)([ ]=|:)[ ].*)
    )""",
    re.VERBOSE,
)
"""The comments that we write among states, which go when the effect goes."""
_ANIM = re.compile(r"\banim[ \t]*[=:][ \t]*([0-9]{1,10})[ \t]*(?![^\r\n;}])", re.IGNORECASE)


def shown_anims(code: str) -> set[int]:
    return set(map(int, _ANIM.findall(code)))


def guessed_entry(
    outline: Outline, file: str, pair: MarkPair, anims: Collection[int] | None
) -> Entry:
    """For marks whose check fails. `anims` are those that the effect's states show, if known."""
    if outline.kind is STARTERS:
        own = [piece for piece in outline.pieces if piece.number == pair.numbers.get("state")]
        return _entry(outline, file, pair, own)
    if outline.kind is not ACTIONS:
        return _entry(outline, file, pair, list(_states(outline, pair)))
    # Our frames name their sprite's digest. So does the author's copy, but we do not show that.
    text, (first, last) = outline.text, pair.inside
    shown = (piece for piece in outline.pieces if anims is None or piece.number in anims)
    anywhere = [piece for piece in shown if listed_sprites(text[piece.start : piece.end])]
    entry = _entry(outline, file, pair, anywhere)
    inside = [piece for piece in anywhere if first <= piece.start < last]
    return _entry(outline, file, pair, inside) if entry.is_guess else entry


def _entry(outline: Outline, file: str, pair: MarkPair, pieces: list[Piece]) -> Entry:
    """It is no guess if these pieces alone give the mark's check."""
    text = outline.text
    if outline.kind is ACTIONS:
        labels = (c for p in pieces for c in outline.comments((p.above, p.start))[-1:])
        comments = [c for c in labels if c.text.isascii() and "XYangle" not in c.text]
    else:
        near = (c for p in pieces for c in outline.comments((p.above, p.below)))
        comments = [comment for comment in near if _OUR_COMMENT.fullmatch(comment.text)]
    fingerprints = sorted({comment.fingerprint for comment in comments})
    body = "".join(text[a:b] for a, b in joined(text, our_spans(outline, pieces, fingerprints)))
    entry = Entry(outline.kind.name, *pair.identity, file, pair.check, pair.numbers)
    is_whole = checksum(body) == pair.check
    return replace(
        entry,
        pieces={p.number: outline.fingerprint(p) if is_whole else "" for p in pieces},
        comments=fingerprints,
        sprites=listed_sprites(body),
        is_guess=not is_whole,
    )


def _states(outline: Outline, pair: MarkPair) -> Iterator[Piece]:
    """The one that the mark names, and those that each hands on to."""
    number = pair.numbers.get("state")
    for piece in outline.pieces:
        if piece.number == number:
            yield piece
            onward = rf"changestate\W+(trigger1\W+1\W+)?value\W+{piece.number + 1}\b"
            number = piece.number + 1 if re.search(onward, outline.code(piece), re.I) else None
