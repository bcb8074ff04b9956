"""Work on many pictures at once. zlib, hashlib and numpy let other threads run meanwhile."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_MAX_THREADS = 8


def on_all_cores(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> list[_Result]:
    """Returns the result of each job. `work` must not use `bpy`.

    Blender supports threads only while its own waits for them, so none outlives this call.
    """
    if len(jobs) < 2:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        return list(pool.map(work, jobs))
