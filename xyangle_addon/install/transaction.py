"""Changing several files so that all change or none do, and keeping what they held before."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

from ..files import DRAFTS, refuse_read_only, replacing, writing
from ..messages import UserError

BACKUP_FOLDER = "xyangle-backups"
_STALE_SECONDS = 3600

Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Change:
    path: Path
    write: Callable[[BinaryIO], object] | None
    """None deletes the file."""
    was: Stamp
    """The file's stamp from before it was read."""

    @classmethod
    def to_bytes(cls, path: Path, data: bytes, was: Stamp) -> "Change":
        return cls(path, lambda stream: stream.write(data), was)


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def commit(changes: Sequence[Change], home: Path) -> Path | None:
    """Returns the new folder of backups under `home`, if any file was there to back up.

    Every draft is written before the first takes its file's place. They do so in the order given,
    which the caller picks such that a process killed in between leaves a character that loads.
    """
    for change in changes:
        _sweep_drafts(change.path.parent)
        refuse_read_only(change.path)
    backups = _Backups(home)
    begun: list[Change] = []
    try:
        with ExitStack() as drafts:
            for change in reversed(changes):
                drafts.enter_context(_staged(change, begun))
            for change in changes:
                backups.keep(change)
    except BaseException:
        backups.restore(begun)
        raise
    return backups.folder


@contextmanager
def _staged(change: Change, begun: list[Change]) -> Iterator[None]:
    """Writes the draft on entry, and makes the change on a clean exit."""

    def begin() -> None:
        if stamp(change.path) != change.was:
            raise UserError('"{path}" changed while it was in use. Try again.', path=change.path)
        begun.append(change)

    if change.write is None:
        yield
        begin()
        with writing(change.path):
            change.path.unlink()
        return
    with replacing(change.path) as stream:
        change.write(stream)
        stream.flush()
        os.fsync(stream.fileno())
        yield
        begin()


class _Backups:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._copies: dict[Path, Path] = {}
        self.folder: Path | None = None

    def keep(self, change: Change) -> None:
        if change.was is None:
            return
        with writing(self._home / BACKUP_FOLDER):
            self.folder = self.folder or self._new_folder()
            inside = change.path.is_relative_to(self._home)
            copy = self.folder / (
                change.path.relative_to(self._home)
                if inside
                else Path(f"outside-{len(self._copies)}", change.path.name)
            )
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                # Files are replaced and never rewritten, so a second name keeps the old bytes.
                os.link(change.path, copy)
            except OSError:
                with open(change.path, "rb") as original, replacing(copy) as stream:
                    shutil.copyfileobj(original, stream, 1 << 22)
        self._copies[change.path] = copy

    def restore(self, begun: Sequence[Change]) -> None:
        """By renaming, which needs no free space, and backwards, so each step still loads."""
        try:
            for change in reversed(begun):
                if stamp(change.path) == change.was:
                    continue
                if change.was is None:
                    change.path.unlink()
                else:
                    os.replace(self._copies[change.path], change.path)
        except OSError as error:
            raise UserError(
                'The change failed, and "{path}" could not be put back: {cause}. The earlier files '
                'are in "{folder}".',
                path=change.path,
                cause=error.strerror or error,
                folder=self.folder or self._home,
            ) from error
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            (self._home / BACKUP_FOLDER).rmdir()

    def _new_folder(self) -> Path:
        (self._home / BACKUP_FOLDER).mkdir(exist_ok=True)
        now, serials = time.strftime("%Y-%m-%d_%H-%M-%S"), count(1)
        while True:
            folder = self._home / BACKUP_FOLDER / f"{now}_{next(serials):02}"
            with suppress(FileExistsError):
                folder.mkdir()
                return folder


def _sweep_drafts(folder: Path) -> None:
    """Those of a process that was killed, which may be as large as the SFF."""
    with suppress(OSError):
        for draft in folder.glob(DRAFTS):
            if time.time() - draft.stat().st_mtime > _STALE_SECONDS:
                draft.unlink()
