"""Writing a file so that it holds either all of its old bytes or all of its new ones."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from .messages import Message, UserError

DRAFTS = ".xyangle-????????.tmp"
_PATIENCE_SECONDS = 2.0

Result = TypeVar("Result")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` once the block ends without an error."""
    target = Path(os.path.realpath(path))
    with draft_of(target) as draft, writing(path):
        refuse_read_only(path)
        with filling(draft, target) as stream:
            yield stream
        rename(draft, target)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An unused name beside `target`. Whatever still has it at the end is deleted."""
    draft = target.parent / DRAFTS.replace("?" * 8, secrets.token_hex(4))
    try:
        yield draft
    finally:
        with suppress(OSError):
            delete(draft)


@contextmanager
def filling(draft: Path, target: Path) -> Iterator[BinaryIO]:
    """Afterwards the draft is on the disk, with the permissions of `target`."""
    with open(draft, "xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
    if target.exists():
        shutil.copymode(target, draft)


def rename(source: Path, target: Path) -> None:
    patiently(lambda: os.replace(source, target))


def delete(path: Path) -> None:
    patiently(path.unlink)


def patiently(step: Callable[[], Result]) -> Result:
    """Windows denies access to a file that is open elsewhere, and a virus scanner opens each new
    one for a moment."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return step()
        except PermissionError as error:
            if not _may_be_held_open(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def cause_of(error: OSError) -> Message | str:
    if _may_be_held_open(error):
        return Message(
            "another program has it open, or its folder is protected. Close the game or editor "
            "that uses it, and try again"
        )
    return error.strerror or str(error)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            'Cannot write "{path}": {cause}.', path=path, cause=cause_of(error)
        ) from error


def refuse_read_only(path: Path) -> None:
    """A rename would go through a read-only flag, so it has to be asked for."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UserError('"{path}" is read-only. Make it writable and try again.', path=path)


def _may_be_held_open(error: OSError) -> bool:
    return os.name == "nt" and isinstance(error, PermissionError)
