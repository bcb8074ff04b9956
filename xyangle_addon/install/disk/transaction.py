"""Changing several files so that all change or none do."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ...files import (
    DRAFTS,
    cause_of,
    delete,
    draft_of,
    filling,
    patiently,
    refuse_read_only,
    rename,
    writing,
)
from ...messages import UserError
from .backups import Backup

_STALE_SECONDS = 3600
_LINKED_BYTES = 8 << 20

Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Change:
    path: Path
    write: Callable[[BinaryIO], object] | None
    """None deletes the file."""
    was: Stamp
    """The file's stamp from before it was read."""
    back_up: bool = True

    @classmethod
    def to_bytes(cls, path: Path, data: bytes, was: Stamp, *, back_up: bool = True) -> "Change":
        return cls(path, lambda stream: stream.write(data), was, back_up)


@dataclass(frozen=True)
class _Step:
    """A change that needs only a rename to make, and another to undo."""

    change: Change
    new: Path | None
    new_stamp: Stamp
    old: Path | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def commit(
    changes: Sequence[Change], home: Path, action: str = "", effect: str = ""
) -> Path | None:
    """Makes the changes, and returns their backup under `home` if any file was there to back up.
    `action` and `effect` say in the list of backups what the change was.

    Every draft is written before the first takes its file's place. They do so in the order given,
    which the caller picks such that a process killed in between leaves a character that loads.
    """
    for folder in {change.path.parent for change in changes}:
        _sweep_drafts(folder)
    for change in changes:
        refuse_read_only(change.path)
    backup = Backup(home)
    begun: list[_Step] = []
    with ExitStack() as drafts:
        try:
            steps = [_prepared(change, backup, drafts) for change in changes]
            backup.finish(action, effect)
            for step in steps:
                path = step.change.path
                if stamp(path) != step.change.was:
                    raise UserError('"{path}" changed while it was in use. Try again.', path=path)
                begun.append(step)
                _put(step.new, path)
        except BaseException:
            _undo(begun, backup.folder or home)
            backup.discard()
            raise
    return backup.folder


def _prepared(change: Change, backup: Backup, drafts: ExitStack) -> _Step:
    path, new, old = change.path, None, None
    if change.write:
        new = drafts.enter_context(draft_of(path))
        with writing(path), filling(new, path) as stream:
            change.write(stream)
    if change.was:
        if change.back_up:
            backup.keep(path)
        old = drafts.enter_context(draft_of(path))
        _set_aside(path, old)
    elif change.back_up:
        backup.note_new(path)
    return _Step(change, new, stamp(new) if new else None, old)


def _set_aside(path: Path, old: Path) -> None:
    """A hard link spares the copy of a large file. But Windows may not delete one while another
    program has the file open, and it would be left lying in the character's folder."""
    with suppress(OSError):
        if path.stat().st_size > _LINKED_BYTES:
            os.link(path, old)
            return
    with writing(path):
        patiently(lambda: shutil.copyfile(path, old))
    with suppress(OSError):
        shutil.copystat(path, old)


def _put(source: Path | None, path: Path) -> None:
    with writing(path):
        if source:
            rename(source, path)
        else:
            delete(path)


def _undo(begun: Sequence[_Step], backups: Path) -> None:
    """By renaming, which needs no free space, and backwards, so that each step still loads."""
    for step in reversed(begun):
        path = step.change.path
        if step.new and step.new.exists():
            continue
        now = stamp(path)
        # On FAT a rename changes the file's number, so that is left out.
        if (now and now[1:]) != (step.new_stamp and step.new_stamp[1:]):
            continue  # Someone else has saved it since.
        try:
            _put(step.old, path)
        except UserError as error:
            assert isinstance(error.__cause__, OSError)
            raise UserError(
                'The change failed, and "{path}" could not be put back: {cause}. The earlier files '
                'are in "{folder}".',
                path=path,
                cause=cause_of(error.__cause__),
                folder=backups,
            ) from error


def _sweep_drafts(folder: Path) -> None:
    """Those of a process that was killed, which may be as large as the SFF."""
    with suppress(OSError):
        for draft in folder.glob(DRAFTS):
            if time.time() - draft.stat().st_ctime > _STALE_SECONDS:
                draft.unlink()
