"""Opening a character, with the record brought up to date with its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..disk.lock import locked
from .blocks import Block
from .marks import Identity, find_mark_pairs
from .pieces import ACTIONS, STARTERS, STATES, Kind
from .slots import state_paths
from .unrecorded import guessed_entry, shown_anims
from .workspace import Workspace


def open_character(def_path: Path) -> Workspace:
    workspace = Workspace(Path(def_path))
    paths, air = state_paths(workspace), workspace.air_path
    for path in paths:
        for kind in (STATES, STARTERS):
            _follow_copies(workspace, path, kind, paths, None)
            _record_changed_blocks(workspace, path, kind, {})
    starters = [block for path in paths for block in workspace.blocks(path, STARTERS)]
    states = [block for path in paths for block in workspace.blocks(path, STATES)]
    _follow_copies(workspace, air, ACTIONS, [air], {block.identity for block in states})
    _record_changed_blocks(workspace, air, ACTIONS, {block.identity: block for block in states})
    actions = workspace.blocks(air, ACTIONS)

    marked = {block.identity for block in states + actions if block.marks}
    adopted = {b.identity for b in states if _starts_with_comment(workspace, b)} - marked
    for block in states + actions + starters:
        # A number that is no longer in the file may go to another effect, or to the author.
        there = {piece.number for piece in block.pieces + block.lost}
        pieces = {n: fingerprint for n, fingerprint in block.entry.pieces.items() if n in there}
        if block.identity in adopted or not (there or block.marks or block in actions):
            workspace.record.drop(block.entry)
        else:
            workspace.record.put(replace(block.entry, pieces=pieces))
    return workspace


@contextmanager
def open_for_change(def_path: Path) -> Iterator[Workspace]:
    """The lock comes before the reading, so that a second change builds on the first."""
    with locked(Workspace(Path(def_path)).folder):
        yield open_character(def_path)


def _follow_copies(
    workspace: Workspace, path: Path, kind: Kind, own: list[Path], wanted: set[Identity] | None
) -> None:
    """Entries of another file count for this one if it is that file renamed or copied."""
    record, file = workspace.record, workspace.file_name(path)
    in_use = {workspace.file_name(other) for other in own if workspace.text(other)}
    for entry in record.entries(kind.name):
        if entry.file in in_use or (wanted is not None and entry.identity not in wanted):
            continue
        if any((e.identity, e.file) == (entry.identity, file) for e in record.entries(kind.name)):
            continue
        record.put(copy := replace(entry, file=file))
        blocks = [b for b in workspace.blocks(path, kind) if b.identity == entry.identity]
        if not any(block.spans for block in blocks):
            record.drop(copy)
        elif not workspace.has_file(entry.file):
            record.drop(entry)


def _record_changed_blocks(
    workspace: Workspace, path: Path, kind: Kind, states: dict[Identity, Block]
) -> None:
    """Those whose marks are not of the version that the record has."""
    text, file = workspace.text(path), workspace.file_name(path)
    checks = {e.identity: e.check for e in workspace.record.entries(kind.name) if e.file == file}
    for pair in find_mark_pairs(text, kind.name, path):
        if pair.begin and checks.get(pair.identity) != pair.check and not pair.is_intact(text):
            user = states.get(pair.identity)
            anims = shown_anims(user.body(workspace.text(user.path))) if user else None
            workspace.record.put(guessed_entry(workspace.outline(path, kind), file, pair, anims))


def _starts_with_comment(workspace: Workspace, block: Block) -> bool:
    """Then no editor has stripped the comments: the author took the marks off, to keep the code."""
    return bool(block.pieces) and block.spans[0][0] < block.pieces[0].start
