"""One change to a character's folder at a time. The system lifts the lock if its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...files import patiently, writing
from ...messages import UserError

_WAIT_SECONDS = 30.0


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    deadline = time.monotonic() + _WAIT_SECONDS
    with ExitStack() as release:
        with writing(folder):
            while not _take(folder, release):
                if time.monotonic() > deadline:
                    raise UserError(
                        'Another export is changing "{folder}". Try again when it has ended.',
                        folder=folder,
                    )
                time.sleep(0.02)
        yield


if sys.platform == "win32":

    def _take(folder: Path, release: ExitStack) -> bool:
        """Windows cannot delete an open file, so a lock file that can be deleted has no holder."""
        path = folder / ".xyangle-lock"

        def delete_unless_held() -> None:
            with suppress(OSError):
                path.unlink()

        delete_unless_held()
        try:
            handle = patiently(lambda: os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
        except FileExistsError:
            return False
        release.callback(delete_unless_held)
        release.callback(os.close, handle)
        return True

else:
    import fcntl

    def _take(folder: Path, release: ExitStack) -> bool:
        handle = patiently(lambda: os.open(folder, os.O_RDONLY))
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(handle)
            return False
        except OSError:
            pass  # Some network drives have no locks. A file that changes meanwhile is still seen.
        release.callback(os.close, handle)
        return True
