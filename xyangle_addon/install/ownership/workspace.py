"""A character's files with the changes planned for them. Nothing is written until `commit`."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ...messages import UserError
from ...mugen.definition import Definition, game_folder_of, parse_definition, read_definition
from ...mugen.paths import find_file
from ...mugen.sff.base import Sff
from ...mugen.sff.reader import open_sff
from ...mugen.text import MAX_TEXT_BYTES, MAX_TEXT_LINES, count_lines, encode, read_text
from ..disk import transaction
from ..disk.transaction import Change, Stamp, stamp
from .blocks import Block, entry_of, find_blocks
from .marks import Identity, find_mark_pairs
from .pieces import ACTIONS, STARTERS, STATES, Kind, Outline, comment_sign
from .record import RECORD_NAME, Entry, Record


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def refuse_outside_game(def_path: Path, path: Path) -> None:
    if not _may_write(def_path, path):
        raise UserError(
            '"{path}" is outside the game\'s folder, so XYangle will not change it. Move it beside '
            "the DEF, or export to a folder.",
            path=path,
        )


def _may_write(def_path: Path, path: Path) -> bool:
    """Says whether the file is in the character's own folder, or in the game that it is part of."""
    game = game_folder_of(def_path)
    is_game = game and any((game / name).is_dir() for name in ("data", "Data", "DATA"))
    roots = [def_path.parent, game] if game and is_game else [def_path.parent]
    return any(real(path).is_relative_to(real(root)) for root in roots)


class Workspace:
    def __init__(self, def_path: Path) -> None:
        self._stamps: dict[Path, Stamp] = {}
        self._originals: dict[Path, str] = {}
        self._edits: dict[Path, str] = {}
        self._deletions: set[Path] = set()
        self._write_sff: Callable[[BinaryIO], None] | None = None
        self._outlines: dict[tuple[Path, Kind], Outline] = {}
        self._found: dict[tuple[Path, Kind], tuple[str, list[Entry], list[Block]]] = {}
        self.definition = parse_definition(self.text(def_path, must_exist=True), def_path)
        self.folder = real(def_path.parent)

    @cached_property
    def siblings(self) -> list[Definition]:
        """The folder's other characters, which often share files with this one."""
        found = []
        for path in sorted(self.definition.path.parent.glob("*.[Dd][Ee][Ff]")):
            if real(path) != real(self.definition.path):
                with suppress(UserError):  # Storyboards are DEF files too.
                    found.append(read_definition(path))
        return found

    @cached_property
    def record(self) -> Record:
        return Record(self.text(self.folder / RECORD_NAME), self.folder / RECORD_NAME)

    @cached_property
    def air_path(self) -> Path:
        return real(self.definition.require("anim"))

    @cached_property
    def sff(self) -> Sff:
        path = real(self.definition.require("sprite"))
        self._stamps[path] = stamp(path)
        return open_sff(path)

    def text(self, path: Path, *, must_exist: bool = False) -> str:
        """As edited so far. A file that is not there yet is empty."""
        path = real(path)
        if path not in self._originals:
            self._stamps[path] = stamp(path)
            self._originals[path] = read_text(path) if self._stamps[path] or must_exist else ""
        return self._edits.get(path, self._originals[path])

    def shares_air(self, other: Definition) -> bool:
        air = other.find("anim")
        return air is not None and real(air) == self.air_path

    def file_name(self, path: Path) -> str:
        """As the record has it."""
        try:
            return Path(os.path.relpath(real(path), self.folder)).as_posix().lower()
        except ValueError:  # It is on another drive.
            return real(path).as_posix().lower()

    def has_file(self, name: str) -> bool:
        return find_file(self.folder, encode(name)) is not None

    def outline(self, path: Path, kind: Kind) -> Outline:
        text, known = self.text(path), self._outlines.get((path, kind))
        if known is None or known.text is not text:
            known = self._outlines[path, kind] = Outline(text, kind, comment_sign(path))
        return known

    def blocks(self, path: Path, kind: Kind) -> list[Block]:
        """In the text as edited so far, since one file may hold several kinds."""
        text, file = self.text(path), self.file_name(path)
        entries = [entry for entry in self.record.entries(kind.name) if entry.file == file]
        if self._found.get((path, kind), ())[:2] != (text, entries):
            pairs, found = find_mark_pairs(text, kind.name, path), []
            if pairs or entries:
                found = find_blocks(self.outline(path, kind), real(path), file, pairs, entries)
            self._found[path, kind] = text, entries, found
        return self._found[path, kind][2]

    def block(self, path: Path, kind: Kind, identity: Identity) -> Block | None:
        return next((b for b in self.blocks(path, kind) if b.identity == identity), None)

    def without(self, path: Path, kind: Kind, identity: Identity) -> str:
        block = self.block(path, kind, identity)
        return block.rewritten(self.text(path)) if block else self.text(path)

    def outside_blocks(self, path: Path) -> str:
        text, kinds = self.text(path), (STATES, ACTIONS, STARTERS)
        blocks = (block for kind in kinds for block in self.blocks(path, kind))
        spans = sorted(span for block in blocks for span in block.spans)
        edges = [0, *(at for span in spans for at in span), len(text)]
        return "\n".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))

    def put_block(
        self,
        path: Path,
        kind: Kind,
        entry: Entry,
        lines: Sequence[str],
        add: Callable[[str, Sequence[str]], str],
    ) -> None:
        """Writes fenced lines in place of the effect's old block, or else where `add` puts them.

        `entry` says whose they are, and holds what the record cannot read from them.
        """
        old = self.block(path, kind, entry.identity)
        if old and old.pieces:
            self.edit(path, old.rewritten(self.text(path), lines))
        else:
            rest = self.without(path, kind, entry.identity)
            self.edit(path, add(rest, lines) if lines else rest)
        text = "\n".join(lines)
        for pair in find_mark_pairs(text, kind.name, path):
            entry = entry_of(Outline(text, kind, comment_sign(path)), entry.file, pair, entry)
        self.record.put(entry)

    def take_out(self, path: Path, kind: Kind, identity: Identity) -> None:
        if block := self.block(path, kind, identity):
            self.edit(path, block.rewritten(self.text(path)))
            self.record.drop(block.entry)

    def edit(self, path: Path, text: str) -> None:
        """New files are written first, then the others in the order of their first edit."""
        self.text(path)
        self._edits[real(path)] = text
        self._deletions.discard(real(path))

    def delete(self, path: Path) -> None:
        self.edit(path, "")
        if self._stamps[real(path)]:
            self._deletions.add(real(path))

    def edit_sff(self, write: Callable[[BinaryIO], None]) -> None:
        self._write_sff = write

    def commit(
        self, action: str, effect: str, *, back_up: bool = True
    ) -> tuple[list[Path], Path | None]:
        """Writes it all, and returns the files that changed and the folder of their backup.

        Sprites are added before the actions that show them, and removed after.
        """
        changes = [
            self._text_change(path, text)
            for path, text in self._edits.items()
            if text != self._originals[path] and path not in self._deletions
        ]
        changes.sort(key=lambda change: change.was is not None)
        if self._write_sff:
            change = Change(self.sff.path, self._write_sff, self._stamps[self.sff.path])
            changes.insert(len(changes) if action == "remove" else 0, change)
        changes += [Change(path, None, self._stamps[path]) for path in sorted(self._deletions)]
        for change in changes:
            refuse_outside_game(self.definition.path, change.path)
        changed = [change.path for change in changes]
        changes += self._record_changes()
        if not (back_up and changed):
            changes = [replace(change, back_up=False) for change in changes]
        return changed, transaction.commit(changes, self.folder, action, effect)

    def _record_changes(self) -> list[Change]:
        """It can come last: until then, the new marks vouch for their blocks."""
        path, text = real(self.folder / RECORD_NAME), self.record.text()
        if text == self.text(path) or not _may_write(self.definition.path, path):
            return []
        return [self._text_change(path, text) if text else Change(path, None, self._stamps[path])]

    def _text_change(self, path: Path, text: str) -> Change:
        data = encode(text)
        if len(data) > MAX_TEXT_BYTES or count_lines(text) > MAX_TEXT_LINES:
            raise UserError(
                '"{path}" would grow past {limit} MB or {lines:,} lines. Shorten the effect, or '
                "remove another.",
                path=path,
                limit=MAX_TEXT_BYTES >> 20,
                lines=MAX_TEXT_LINES,
            )
        return Change.to_bytes(path, data, self._stamps[path])
