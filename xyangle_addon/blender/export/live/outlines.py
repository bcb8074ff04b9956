"""Which pixels of its rectangle a patch covers."""

import numpy as np

from ....effect.imaging.masks import coverage
from ....geometry.arrays import Floats
from ...scene.planes import Pair


def outline_coverage(outline: bytes, inner: Pair, margin: int = 0) -> Floats:
    if not outline:
        return np.pad(np.ones(inner[::-1], np.float32), margin)
    edges = np.frombuffer(outline, np.float32).reshape(-1, 2, 2) * inner + margin
    return coverage(edges, (inner[0] + 2 * margin, inner[1] + 2 * margin))
