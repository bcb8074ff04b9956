import numpy as np
import pytest

from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup
from xyangle_addon.mugen.sff.reader import open_sff

from . import DATA, load

RESULTS = sorted(path.relative_to(DATA) for path in DATA.glob("ikemen/*/result_*.json"))
# The player reads CNS only, so this stands for the capture's ZSS.
ZSS_AS_CNS = """
[Statedef 1000]
[State 0]
type = Explod
trigger1 = Time = 0
anim = 100
id = 1
postype = p1
pos = 30, -80
bindtime = -1
removetime = -1
projection = orthographic
[State 0]
type = ModifyExplod
trigger1 = 1
id = 1
xangle = 10 * time
yangle = -20 * time
angle = 30 * time
"""


def content_of(folder):
    character = Character(DATA / folder / "char.def")
    character.sff = open_sff(DATA / "ikemen/char.sff")
    return make_content(ZSS_AS_CNS if folder.name == "zss_minimal" else "", character=character)


def passes(quad):
    """The blending as Ikemen hands it to OpenGL."""
    source, behind = quad.alpha
    if not quad.blend or (source, behind) == (256, 0):
        return None
    equation = "revsub" if quad.blend == "sub" else "add"
    kept = "one" if behind == 256 else "1-srcalpha" if source + behind == 256 else behind
    return [[f"{equation},srcalpha,{kept}", pytest.approx(source / 256, abs=1 / 255)]]


def test_every_capture_is_here():
    assert len(RESULTS) == 40


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: f"{path.parent.name}-{path.stem[7:]}")
def test_replay(path):
    result, case = load(path), path.parent.name
    size, axis = result["res"], result["ticks"][0]["axis"]
    # At 1280x720 this version draws y 0.16% smaller than x, about the centre of the screen.
    # Undoing that leaves as much within a sprite, which is squeezed before it is rotated.
    stretch, centre = result["ppu"][0] / np.array(result["ppu"]), np.array(size) / 2
    axis = tuple(centre + (axis - centre) * stretch)
    setup = Setup(Engine.IKEMEN, tuple(size), result["facing"], axis)
    player = Player(content_of(path.parent), setup, 1000)
    shows_player = any(q["id"] == "player" for tick in result["ticks"] for q in tick["quads"])
    for number, tick in enumerate(result["ticks"]):
        if tick.get("hitpause") and not player.root.hit_pause:
            player.root.hit_pause = tick["hitpause"]
        quads = [quad for quad in player.step() if shows_player or quad.kind != "player"]
        names = ["player" if quad.kind == "player" else quad.id for quad in quads]
        assert names == [quad["id"] for quad in tick["quads"]], number
        for quad, seen in zip(quads, tick["quads"], strict=True):
            corners = centre + (seen["corners"] - centre) * stretch
            touches_the_eye = case == "focal_limit" and abs(quad.w).min() < 0.1
            bound = 0.3 if touches_the_eye else 0.01 + (stretch[1] - 1) * np.ptp(corners, 0).max()
            assert abs(quad.corners - corners).max() <= bound, number
            assert list(quad.sprite) == seen.get("sprite", [100, 0])
            assert quad.priority == seen.get("priority", 0)
            assert quad.clipped == seen.get("zclipped", False), number
            assert passes(quad) == seen.get("passes"), number
