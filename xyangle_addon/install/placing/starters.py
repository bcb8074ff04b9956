"""The Helper controllers that start an effect, each between marks in the state of a move."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...effect.model import Effect
from ...export.helper import starter
from ...export.options import Options
from ...messages import Message, UserError
from ...mugen.cns import is_zss
from ...mugen.controllers import State
from ...mugen.engine import MAX_CONTROLLERS, Engine
from ...mugen.expression.tree import Word
from ...mugen.printing import print_cns, print_zss
from ...mugen.text import sections, split_lines, unquoted
from ..ownership.installed import InstalledEffect
from ..ownership.marks import Identity, with_marks
from ..ownership.pieces import STARTERS, STATES, Outline, Piece, comment_sign
from ..ownership.record import Entry
from ..ownership.slots import is_listed
from ..ownership.splicing import LINE_END, inserted
from ..ownership.workspace import Workspace
from .moves import Move, heading_end, moves_of, startable

_COMMAND = re.compile(r'\bcommand\s*!?=\s*"([^"]*)"', re.IGNORECASE)


def place_starters(
    workspace: Workspace, installed: InstalledEffect, effect: Effect, options: Options, states: Path
) -> list[Message]:
    """Puts one in each move, and takes out all others. `states` is the effect's own file."""
    _refuse_unknown_commands(workspace, options)
    wanted = _wanted(workspace, installed.identity, options)
    for old in installed.starters:
        number, _, _ = wanted.get((old.path, old.identity), (None, None, None))
        its_move = _statedef(workspace.outline(old.path, STATES), number)
        now = workspace.block(old.path, STARTERS, old.identity) or old
        if not (its_move and any(its_move.start < p.start < its_move.below for p in now.pieces)):
            workspace.take_out(old.path, STARTERS, old.identity)
    for (path, identity), (number, time, move) in wanted.items():
        body = _code(effect, replace(options, start_time=time), move)
        lines = with_marks(
            STARTERS.name, body, comment_sign(path), identity, state=options.state or 0
        )
        entry = Entry(STARTERS.name, *identity, workspace.file_name(path))
        workspace.put_block(path, STARTERS, entry, lines, partial(_first_in_state, path, number))
    counts = Counter((path, number) for (path, _), (number, _, _) in wanted.items())
    notes = [n for at, count in counts.items() for n in _notes(workspace, *at, count, options)]
    for other in workspace.siblings:
        if any(is_listed(other, path) for path, _ in counts) and not is_listed(other, states):
            notes.append(
                Message(
                    '"{other}" has this move too, but not the effect that it now starts. Add '
                    'a line for "{file}" to its [Files], or give it a state file of its own.',
                    file=states.name,
                    other=other.path.name,
                )
            )
    return notes


def take_out_starters(workspace: Workspace, installed: InstalledEffect) -> None:
    for block in installed.starters:
        workspace.take_out(block.path, STARTERS, block.identity)


def _wanted(
    workspace: Workspace, identity: Identity, options: Options
) -> dict[tuple[Path, Identity], tuple[int, int, Move]]:
    """Returns each starter's state, Time and move, by its file and its identity there."""
    places: dict[tuple[Path, int, int], Move] = {}
    for definition in (v for v in workspace.definition.variants if v.files and options.moves):
        moves = moves_of(workspace, definition)
        for number, time in options.moves:
            move = startable(definition.path, moves, number)
            places[move.path, number, time] = move
    (name, owner), counts, wanted = identity, Counter[Path](), {}
    for (path, number, time), move in places.items():
        counts[path] += 1
        wanted[path, (name, owner + f"-{counts[path]}" * (counts[path] > 1))] = number, time, move
    return wanted


def _code(effect: Effect, options: Options, move: Move) -> list[str]:
    """Returns the starter's lines in the language of the move, which may not be the effect's."""
    helper = starter(effect, options, move.element_beginning(options.start_time))
    if is_zss(move.path):
        helper.parameters = {"name": (Word(f'"XYangle {options.state}"'),)} | helper.parameters
        return split_lines(print_zss([State(None, [helper])]).strip())
    helper.label = f"XYangle {options.name}"
    heading, *body = split_lines(print_cns([State(None, [helper])]).strip())
    return [heading.replace("[State 0,", f"[State {options.state},"), *body]


def _statedef(outline: Outline, number: int | None) -> Piece | None:
    return next((piece for piece in outline.pieces if piece.number == number), None)


def _first_in_state(path: Path, move: int, text: str, lines: Sequence[str]) -> str:
    """Inserts the lines ahead of the state's own controllers, any of which may leave it."""
    outline = Outline(text, STATES, comment_sign(path))
    state = _statedef(outline, move)
    assert state is not None
    after = LINE_END.match(text, at := heading_end(outline, state, path))
    return inserted(text, after.end() if after else at, lines)


def _refuse_unknown_commands(workspace: Workspace, options: Options) -> None:
    """Neither engine loads a character whose states ask for one."""
    typed = " ".join(map(str, (options.start_when, options.end_when, *options.speeds)))
    if asked := _COMMAND.findall(typed):
        parts = sections(workspace.text(path := workspace.definition.require("cmd")))
        known = {
            unquoted(part.values().get("name", "")) for part in parts if part.name == "command"
        }
        if name := next((f'"{name}"' for name in asked if name not in known), None):
            raise UserError(
                '"{file}" has no command {name}. Type its name as it is there, in the same case.',
                file=path.name,
                name=name,
            )


def _notes(
    workspace: Workspace, path: Path, move: int, ours: int, options: Options
) -> Iterator[Message]:
    outline = workspace.outline(path, STATES)
    piece = _statedef(outline, move)
    assert piece is not None
    code = outline.code(piece)
    if len(list(sections(code))) - 1 > MAX_CONTROLLERS and options.target is Engine.MUGEN:
        raise UserError(
            "State {move} has no room for the starter: MUGEN takes {limit} controllers.",
            move=move,
            limit=MAX_CONTROLLERS,
        )
    starts = rf"(?im)(?:^|[{{;])[ \t]*+stateno[ \t]*[=:][ \t]*{options.state}[ \t]*(?![^\r\n;}}])"
    if len(re.findall(starts, code.replace("\r", "\n"))) > ours:
        yield Message(
            "State {move} also has a Helper of your own for this effect, so it would start twice. "
            "Delete yours.",
            move=move,
        )
