"""Writing a file so that it holds either all of its old bytes or all of its new ones."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .messages import UserError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` once the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".xyangle-{secrets.token_hex(4)}.tmp"
    try:
        if target.is_file() and is_read_only(target):
            raise UserError('"{path}" is read-only. Make it writable and try again.', path=path)
        with open(draft, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise UserError(
            'Cannot write "{path}": {cause}.', path=path, cause=error.strerror or error
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def is_read_only(path: Path) -> bool:
    """A rename would go through a read-only flag, so it has to be asked for."""
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)
