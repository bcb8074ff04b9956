"""The Helper controller that starts an effect, between marks in the state of its move."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...effect.model import Effect
from ...export.helper import starter
from ...export.options import Options
from ...messages import Message, UserError
from ...mugen.cns import is_zss, read_cns
from ...mugen.controllers import State
from ...mugen.definition import Definition
from ...mugen.engine import MAX_CONTROLLERS, Engine
from ...mugen.parameters import constant
from ...mugen.printing import print_cns
from ...mugen.text import split_lines
from ..ownership.installed import InstalledEffect, every_state_file
from ..ownership.marks import with_marks
from ..ownership.pieces import STARTERS, STATES, Outline, Piece
from ..ownership.record import Entry
from ..ownership.slots import is_listed
from ..ownership.splicing import LINE_END, SPACE, inserted, line_end
from ..ownership.workspace import Workspace, real

_HEADING = re.compile(r"[\r\n][ \t]*\[")


def place_starters(
    workspace: Workspace, installed: InstalledEffect, effect: Effect, options: Options, states: Path
) -> list[Message]:
    """Without a move, an old starter only goes. `states` is the file with the effect's own."""
    move, state = options.move, options.state
    assert state is not None
    variants = workspace.definition.variants if move is not None else ()
    homes = dict.fromkeys(_home(workspace, each, move) for each in variants if each.files)
    for old in installed.starters:
        its_move = _statedef(workspace, old.path, move) if old.path in homes else None
        if not (its_move and any(its_move.start < p.start < its_move.below for p in old.pieces)):
            workspace.take_out(old.path, STARTERS, installed.identity)
    # The author's file may be CNS where the effect is ZSS.
    helper = replace(starter(effect, options), label=f"XYangle {options.name}")
    heading, *body = split_lines(print_cns([State(None, [helper])]).strip())
    body.insert(0, heading.replace("[State 0,", f"[State {state},"))
    lines = with_marks(STARTERS.name, body, ";", installed.identity, state=state)
    notes: list[Message] = []
    for path in homes:
        entry = Entry(STARTERS.name, *installed.identity, workspace.file_name(path))
        workspace.put_block(path, STARTERS, entry, lines, partial(_first_in_state, move))
        notes += _notes(workspace, path, options, states)
    return notes


def take_out_starters(workspace: Workspace, installed: InstalledEffect) -> None:
    for block in installed.starters:
        workspace.take_out(block.path, STARTERS, installed.identity)


def _statedef(workspace: Workspace, path: Path, number: int | None) -> Piece | None:
    return next((p for p in workspace.outline(path, STATES).pieces if p.number == number), None)


def _home(workspace: Workspace, definition: Definition, move: int | None) -> Path:
    """The file whose Statedef the game uses."""
    paths = map(real, definition.state_files)
    path = next((path for path in paths if _statedef(workspace, path, move)), None)
    ours = (b for p in every_state_file(workspace) for b in workspace.blocks(p, STATES))
    if path is None or any(move in block.numbers for block in ours):
        raise UserError(
            "{character} has no state {move} of its own. Choose another move.",
            character=definition.path.name,
            move=move,
        )
    if is_zss(path):
        raise UserError(
            'State {move} is ZSS, in "{file}", and only a CNS state can take the starter. Export '
            "without a move, and paste the Helper.",
            move=move,
            file=path.name,
        )
    if not path.is_relative_to(workspace.folder):
        raise UserError(
            'State {move} is in "{path}", which other characters use too. Choose another move, or '
            "copy the state into the character.",
            move=move,
            path=path,
        )
    return path


def _first_in_state(move: int | None, text: str, lines: Sequence[str]) -> str:
    """Ahead of the state's own controllers, any of which may leave it."""
    outline = Outline(text, STATES, ";")
    state = next(piece for piece in outline.pieces if piece.number == move)
    _, _, rest = outline.code(state).partition("[")
    first = _HEADING.search(rest)
    parameters = rest[: first.start() if first else len(rest)].rstrip(SPACE)
    at = line_end(text, state.end - len(rest) + len(parameters))
    after = LINE_END.match(text, at)
    return inserted(text, after.end() if after else at, lines)


def _notes(workspace: Workspace, path: Path, options: Options, states: Path) -> Iterator[Message]:
    piece, move = _statedef(workspace, path, options.move), options.move
    assert piece is not None
    controllers = read_cns(workspace.text(path)[piece.start : piece.end])[0][0].controllers
    if len(controllers) > MAX_CONTROLLERS and options.target is Engine.MUGEN:
        raise UserError(
            "State {move} has no room for the starter: MUGEN takes {limit} controllers.",
            move=move,
            limit=MAX_CONTROLLERS,
        )
    helpers = (each for each in controllers if each.kind.lower() == "helper")
    if sum(constant(each.parameters, "stateno") == options.state for each in helpers) > 1:
        yield Message(
            "State {move} also has a Helper of your own for this effect, so it would start twice. "
            "Delete yours.",
            move=move,
        )
    for other in workspace.siblings:
        if is_listed(other, path) and not is_listed(other, states):
            yield Message(
                '"{other}" has this move too, but not the effect that it now starts. Add '
                'a line for "{file}" to its [Files], or give it a state file of its own.',
                file=states.name,
                other=other.path.name,
            )
