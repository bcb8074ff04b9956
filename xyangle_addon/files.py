"""Writing a file so that it holds either all of its old bytes or all of its new ones."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .messages import UserError

DRAFTS = ".xyangle-????????.tmp"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` once the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / DRAFTS.replace("?" * 8, secrets.token_hex(4))
    try:
        with writing(path):
            refuse_read_only(path)
            with open(draft, "xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            'Cannot write "{path}": {cause}.', path=path, cause=error.strerror or error
        ) from error


def refuse_read_only(path: Path) -> None:
    """A rename would go through a read-only flag, so it has to be asked for."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UserError('"{path}" is read-only. Make it writable and try again.', path=path)
