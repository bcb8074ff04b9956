"""The rasteriser against the colours that the engines drew: orange (200, 100, 50) over grey 120."""

from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.mugen.engine import Engine
from xyangle_addon.preview.raster import Rasteriser

from ..preview.clips import clip_of, frame_of, solid
from . import load

MUGEN = load("mugen/blending.json")
IKEMEN = load("ikemen-2026/png32_blend/result.json")["quads"]
TURNED = [(4, 14), (50, 2), (62, 50), (14, 61)]
ROWS, COLUMNS = np.indices((24, 24))
TRIANGLE = ((abs(COLUMNS - 11.5) < ROWS / 2 - 1) & (ROWS < 22))[..., None]


def drawn(image, factors, **more):
    clip = replace(clip_of([frame_of((TURNED, 0, factors))], [image], (64, 64)), **more)
    return Rasteriser(clip, background=(120, 120, 120)).render(0).astype(int)


def orange(alpha):
    return solid((200, 100, 50, alpha), (24, 24))


@pytest.mark.parametrize("case", MUGEN, ids=lambda case: str(case["alpha"]))
def test_mugen(case):
    factors = np.divide(case["alpha"] or (256, 0), 256)
    assert drawn(orange(255), factors)[32, 32] == pytest.approx(case["opaque"], abs=1)
    assert drawn(orange(128), factors)[32, 32] == pytest.approx(case["half"], abs=1)
    least_red = {
        "cut_out": drawn(orange(255) * TRIANGLE, factors)[..., 0].min(),
        "paletted": drawn(orange(255) * TRIANGLE, factors, unfiltered={0})[..., 0].min(),
        "rectangle": drawn(orange(255), factors)[..., 0].min(),
    }
    assert least_red == pytest.approx(case["least_red"], abs=2)


@pytest.mark.parametrize("case", IKEMEN, ids=lambda case: str(case["id"]))
def test_ikemen(case):
    factors = np.divide(case["alpha"], 255) * (-1 if case["blend"] == "sub" else 1, 1)
    for alpha, name in ((255, "opaque"), (128, "half")):
        colour = drawn(orange(alpha), factors, engine=Engine.IKEMEN)[32, 32]
        assert colour == pytest.approx(case[name], abs=1)
