"""What spoils an effect in Ikemen, as its July 2026 source draws it. Each case.json says how."""

import numpy as np
import pytest

from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from . import DATA, load

RUNS = [
    *((case, "mugen11") for case in ("pasted_loop_in_pause", "zoom_gamewidth")),
    ("zoom_gamewidth", "mugen10"),
    *(
        (case, name)
        for case in ("own_superpause", "pasted_loop_lease", "pasted_turn")
        for name in ("mugen11", "ikemen")
    ),
]


def check(case, name, result, window=(1280, 720), fight=(1280, 720)):
    """Corners were logged before the fight is squeezed into its own shape."""
    ticks = load(f"ikemen-2026/{case}/result_{result}.json")["ticks"]
    squeeze = np.divide(fight, window)
    axis = tuple(ticks[0]["axis"] * squeeze)
    setup = Setup(Engine.IKEMEN, fight, axis=axis, zoom=ticks[0]["zoom"], window=window)
    content = make_content(character=Character(DATA / f"ikemen-2026/{case}/{name}.def"))
    played = list(Player(content, setup, 1000).play(ticks[-1]["tick"] + 1))
    for tick in ticks:
        quads = [quad for quad in played[tick["tick"]] if quad.kind == "explod"]
        assert [quad.id for quad in quads] == [seen["id"] for seen in tick["quads"]], tick["tick"]
        for quad, seen in zip(quads, tick["quads"], strict=True):
            assert quad.corners == pytest.approx(seen["corners"] * squeeze, abs=0.01)
            assert quad.darkened == (seen["alpha"][0] == 127), tick["tick"]


@pytest.mark.parametrize(("case", "name"), RUNS)
def test_replay(case, name):
    check(case, name, name)


@pytest.mark.parametrize(
    ("result", "window", "fight"),
    [
        ("16x9_stage_1280x720", (1280, 720), (1280, 720)),
        ("16x9_stage_640x480", (640, 480), (640, 360)),
        ("4x3_stage_1280x720", (1280, 720), (960, 720)),
    ],
)
def test_a_stage_of_another_shape_than_the_window(result, window, fight):
    check("stage_aspect", "mugen11", result, window, fight)
