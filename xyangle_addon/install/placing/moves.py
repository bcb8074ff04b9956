"""The character's moves, read from their text, so that CNS and ZSS are treated alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from ...messages import UserError
from ...mugen.air import parse_air
from ...mugen.cns import is_zss
from ...mugen.definition import Definition
from ...mugen.parameters import FIRST_OWN_STATE
from ...mugen.text import BLANKS, code_page_of, readable
from ..ownership.pieces import STATES, Outline, Piece
from ..ownership.splicing import LINE_END, SPACE, line_end
from ..ownership.workspace import Workspace, real

_COMMON_GET_HIT = range(5000, 6000)
_CNS_HEADING = re.compile(r"[\r\n][ \t]*\[")
_ZSS_HEADING_END = re.compile(r"\][ \t]*(?![^\r\n])|\{")
_CONTROLLER = re.compile(r"[\r\n]\[|\b(?=\w+\{)")
_SOUND = r"([0-9]{1,10}),([0-9]{1,10})(?![^\r\n;}])"
_DISABLED_CODE = re.compile(
    r"\[state[^\]]*(\]\s*(;|$)|$)|[a-z][\w.()]*[ \t]*:?=|.*[{}]|xyangle (begin|end)", re.I
)


@dataclass(frozen=True)
class Move:
    path: Path
    name: str
    elements: tuple[int, ...]
    """The Time at which each element of its animation begins, if it keeps to one animation."""
    sounds: frozenset[tuple[int, ...]]
    """The group and number of each sound from the character's SND that it names."""
    hits: bool
    thrower: int | None = None
    """The state that puts the opponent in this one."""

    def element_at(self, time: int) -> int:
        """Returns the number of the element that shows at this Time, or 0 if none is known."""
        return sum(start <= time for start in self.elements)

    def element_beginning(self, time: int) -> int:
        """Returns the number of the element that begins at this Time, or 0 if none does."""
        return self.element_at(time) * (time in self.elements)


def moves_of(workspace: Workspace, definition: Definition) -> dict[int, Move]:
    """Returns the Statedefs that the game uses, but for those of effects."""
    actions, moves, codes = parse_air(workspace.text(workspace.air_path)), {}, {}
    for path in map(real, definition.state_files):
        outline = workspace.outline(path, STATES)
        ours = {number for block in workspace.blocks(path, STATES) for number in block.numbers}
        code_page = code_page_of(outline.text)
        for piece in outline.pieces:
            if piece.number not in moves and piece.number not in ours and piece.number >= 0:
                code = re.sub(r"[ \t]", "", outline.code(piece).lower())
                codes[piece.number] = parts = _CONTROLLER.split(code)
                action = actions.get(_only_anim(parts))
                starts = action.starts[: len(action.frames)] if action else ()
                name = _title(outline, piece, code_page)[:60]
                hits = bool(re.search(r"[\r\n]type=hitdef\b|\bhitdef\{", code))
                moves[piece.number] = Move(path, name, tuple(starts), _sounds(parts), hits)
    victims = _victim_states(codes)
    return {number: replace(move, thrower=victims.get(number)) for number, move in moves.items()}


def startable(def_path: Path, moves: dict[int, Move], number: int) -> Move:
    """Returns the move, or raises the reason why it cannot take a starter."""
    if (move := moves.get(number)) is None:
        raise UserError(
            "{character} has no state {move} of its own. Choose another move.",
            character=def_path.name,
            move=number,
        )
    if not move.path.is_relative_to(real(def_path.parent)):
        raise UserError(
            'State {move} is in "{path}", which other characters use too. Choose another move, or '
            "copy the state into the character.",
            move=number,
            path=move.path,
        )
    if move.thrower is not None:
        raise UserError(
            "State {thrower} puts the opponent in state {move}, so he would start the effect. "
            "Choose the thrower's own state, and set the Anchor to Opponent.",
            move=number,
            thrower=move.thrower,
        )
    return move


def heading_end(outline: Outline, state: Piece, path: Path) -> int:
    """Returns the end of the last line of a Statedef's own parameters."""
    _, _, rest = outline.code(state).partition("[")
    if not is_zss(path):
        length = len(_CNS_HEADING.split(rest, 1)[0].rstrip(SPACE))
    elif (end := _ZSS_HEADING_END.search(rest)) and end[0] != "{":
        length = end.end()
    else:
        raise UserError(
            'In "{file}", code follows the ] of StateDef {move}. Start a new line after it.',
            file=path.name,
            move=state.number,
        )
    return line_end(outline.text, state.end - len(rest) + length)


def _values(parts: list[str], kind: str, key: str) -> Iterator[str]:
    """Yields the text of this parameter in each of these controllers that is of this kind."""
    for part in parts:
        is_of_kind = key in part and re.search(rf"^{kind}\{{|[\r\n]type={kind}\b", part)
        if is_of_kind and (value := re.search(rf"[\r\n;{{]{key}[=:]([^\r\n;}}]*)", part)):
            yield value[1]


def _sounds(parts: list[str]) -> frozenset[tuple[int, ...]]:
    """A PlaySnd means the character's own SND unless it has an F, and all others only with an S."""
    played = (re.match(rf"s?{_SOUND}", value) for value in _values(parts, "playsnd", "value"))
    named = re.finditer(rf"sound[=:]s{_SOUND}", "\n".join(parts))
    return frozenset(tuple(map(int, found.groups())) for found in (*played, *named) if found)


def _only_anim(parts: list[str]) -> int:
    """Returns the Statedef's anim if the state never changes to another, and otherwise -1."""
    own = re.search(r"[\r\n;]anim[=:]([0-9]{1,10})(?![^\r\n;\]])", parts[0])
    others = _values(parts, "changeanim2?", "value")
    return int(own[1]) if own and all(each in (own[1], "anim") for each in others) else -1


def _victim_states(codes: dict[int, list[str]]) -> dict[int, int]:
    """Returns each state that an opponent is put in or goes on to, with the state that began it."""

    def numbers(values: Iterator[str]) -> list[int]:
        """A number that is compared with something, or is an index, names no state."""
        named = (re.findall(r"(?:^|,)\(*([0-9]{1,10})(?![0-9=<>!])", value) for value in values)
        return [int(number) for each in named for number in each]

    waiting = []
    for number, parts in codes.items():
        lending = [part for part in parts if not re.search(r"p2getp1state[=:]0", part)]
        sent = numbers(_values(lending, "(hitdef|reversaldef|projectile)", "p2stateno"))
        sent += numbers(_values(parts, "targetstate", "value"))
        waiting += [(victim, number) for victim in sent if victim >= FIRST_OWN_STATE]
    found: dict[int, int] = {}
    for victim, thrower in waiting:
        if victim in codes and victim not in found:
            found[victim] = thrower
            # The character himself uses the common states, even if a victim may reach them too.
            onward = numbers(_values(codes[victim], "changestate", "value"))
            own = (n for n in onward if n >= FIRST_OWN_STATE and n not in _COMMON_GET_HIT)
            waiting += [(each, thrower) for each in own]
    return found


def _title(outline: Outline, state: Piece, code_page: str) -> str:
    """Returns the first line of the comment above a heading, as the rest is usually remarks.

    Where ruled lines divide the comment, any part may be the name, so it has a line from each.
    """
    titles, below = [""], state.start
    comments = outline.comments((state.above, state.start))
    for comment in takewhile(lambda each: each.is_alone, reversed(comments)):
        words = readable(comment.text, code_page).strip(BLANKS + ";-=*#/_")
        is_apart = len(LINE_END.findall(outline.text, comment.end, below)) > 1
        if (is_apart and any(titles)) or _DISABLED_CODE.match(words):
            break
        if any(map(str.isalnum, words)):
            titles[0] = words
        elif len(comment.text) > 3:
            titles.insert(0, "")
        below = comment.start
    beside = outline.comments((state.start, line_end(outline.text, state.start)))
    remark = "".join(readable(each.text, code_page).strip(BLANKS + ";#") for each in beside)
    return " / ".join(filter(None, titles)) or remark
