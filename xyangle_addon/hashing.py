"""The one hash function. Installed characters hold its results, so it must not change."""

import hashlib
from collections.abc import Iterable

import numpy as np


def digest(parts: Iterable[object], length: int = 32) -> str:
    """Returns hex digits for bytes, arrays, and anything else by its `repr`."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = np.ascontiguousarray(part).reshape(-1).view(np.uint8).data
        state.update(part if isinstance(part, bytes | memoryview) else repr(part).encode())
    return state.hexdigest()[:length]
