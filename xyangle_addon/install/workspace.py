"""A character's files with the changes planned for them. Nothing is written until `commit`."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ..messages import UserError
from ..mugen.definition import Definition, parse_definition, read_definition
from ..mugen.sff.base import Sff
from ..mugen.sff.reader import open_sff
from ..mugen.text import MAX_TEXT_BYTES, encode, read_text
from . import transaction
from .marks import Block, find_blocks
from .transaction import Change, Stamp, stamp


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Workspace:
    def __init__(self, def_path: Path) -> None:
        self._stamps: dict[Path, Stamp] = {}
        self._originals: dict[Path, str] = {}
        self._edits: dict[Path, str] = {}
        self._deletions: list[Path] = []
        self._write_sff: Callable[[BinaryIO], None] | None = None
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

    def blocks(self, path: Path, kind: str) -> list[Block]:
        return [block for block in find_blocks(self.text(path), real(path)) if block.kind == kind]

    def edit(self, path: Path, text: str) -> None:
        """New files are written first, then the others in the order of their first edit."""
        self.text(path)
        self._edits[real(path)] = text

    def delete(self, path: Path) -> None:
        self._edits.pop(real(path), None)
        self._deletions.append(real(path))

    def edit_sff(self, write: Callable[[BinaryIO], None]) -> None:
        self._write_sff = write

    def may_write(self, path: Path) -> bool:
        """In the character's own folder, or in the game that it is part of."""
        game = self.definition.game_folder
        is_game = game and any((game / name).is_dir() for name in ("data", "Data", "DATA"))
        roots = [self.folder, real(game)] if game and is_game else [self.folder]
        return any(real(path).is_relative_to(root) for root in roots)

    def commit(self, *, sprites_first: bool) -> tuple[list[Path], Path | None]:
        """The files that changed, and the folder of their backups."""
        changes = [
            self._text_change(path, text)
            for path, text in self._edits.items()
            if text != self._originals[path]
        ]
        changes.sort(key=lambda change: change.was is not None)
        if self._write_sff:
            change = Change(self.sff.path, self._write_sff, self._stamps[self.sff.path])
            changes.insert(0 if sprites_first else len(changes), change)
        changes += [Change(path, None, self._stamps[path]) for path in self._deletions]
        for change in changes:
            if not self.may_write(change.path):
                raise UserError(
                    '"{path}" is outside the game\'s folder, so XYangle will not change it. Move '
                    "it beside the DEF, or export to a folder.",
                    path=change.path,
                )
        return [change.path for change in changes], transaction.commit(changes, self.folder)

    def _text_change(self, path: Path, text: str) -> Change:
        data = encode(text)
        if len(data) > MAX_TEXT_BYTES:
            raise UserError(
                '"{path}" would grow past {limit} MB. Shorten the effect, or remove another.',
                path=path,
                limit=MAX_TEXT_BYTES >> 20,
            )
        return Change.to_bytes(path, data, self._stamps[path])
