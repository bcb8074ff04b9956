import numpy as np
import pytest

from xyangle_addon.mugen.player.content import still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from . import load

CONTROLLERS = load("mugen/controllers.json")
POSES = [
    (capture, sample)
    for name in ("right_640x480", "left_640x480", "right_1280x720")
    for capture in [load(f"mugen/poses_{name}.json")]
    for sample in capture["samples"]
]
SMALL = (64, 40), (16, 30)
LARGE = (200, 140), (100, 70)
COLOURS = {
    103: (255, 0, 0, 255),
    104: (0, 255, 0, 255),
    105: (200, 200, 200, 128),
    106: (200, 200, 200, 255),
}


def dot_error(quad, outline, dots):
    """The dots lie 5 or 6 pixels inside each corner, and are found by perspective division."""
    size = np.array(outline[0])
    inset = (6 if outline is LARGE else 5) / size
    u, v = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (1 - 2 * inset) + inset).T
    weights = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1) * quad.w
    found = weights @ quad.corners / weights.sum(axis=1, keepdims=True)
    return abs(found - [dots[name] for name in ("tl", "tr", "br", "bl")]).max()


@pytest.mark.parametrize(("capture", "sample"), POSES, ids=range(len(POSES)))
def test_pose(capture, sample):
    explod = sample["explod"]
    lines = (f"{key} = {str(value).strip('[]')}" for key, value in explod.items())
    text = "[State 0]\ntype = Explod\ntrigger1 = 1\nanim = 100\npostype = p1\n" + "\n".join(lines)
    setup = Setup(size=tuple(capture["res"]), facing=capture["facing"], axis=tuple(sample["axis"]))
    [quad] = Player(still_content(text, {100: LARGE}), setup).step()
    signs = capture["facing"], explod.get("facing", 1), explod.get("vfacing", 1), *explod["scale"]
    assert dot_error(quad, LARGE, sample["dots"]) <= (1.5 if min(signs) < 0 else 0.5)


def played(name, facing):
    content = still_content(
        CONTROLLERS[name]["cns"], dict.fromkeys((100, *COLOURS), SMALL) | {101: LARGE}
    )
    *_, quads = Player(content, Setup(size=(640, 480), facing=facing, axis=(180, 380))).play(12)
    return quads


@pytest.mark.parametrize(("side", "facing", "bound"), [("right", 1, 0.5), ("left", -1, 1.5)])
@pytest.mark.parametrize("name", [name for name, case in CONTROLLERS.items() if "left" in case])
def test_controllers_place(name, side, facing, bound):
    [quad] = played(name, facing)
    assert dot_error(quad, SMALL, CONTROLLERS[name][side]) <= bound


@pytest.mark.parametrize("name", [name for name, case in CONTROLLERS.items() if "left" not in case])
def test_controllers_colour(name):
    colour = np.zeros(3)
    for quad in played(name, 1):
        *rgb, cover = COLOURS[quad.anim]
        source, behind = np.array(quad.alpha) / 256
        mixed = colour * behind + np.array(rgb) * source * (-1 if quad.blend == "sub" else 1)
        colour += (mixed * (not quad.black) - colour) * cover / 255
    assert colour.clip(0, 255) == pytest.approx(CONTROLLERS[name]["right"], abs=1.5)
