import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xyangle_addon.effect.model import Blend
from xyangle_addon.export.options import Options
from xyangle_addon.importing import sightings
from xyangle_addon.importing.recover import recover
from xyangle_addon.importing.sources import pasted_content
from xyangle_addon.messages import UserError
from xyangle_addon.progress import finish


def explod(trigger="Time = 0", **parameters):
    lines = {"anim": 5, "postype": "p1", "removetime": 4, **parameters}
    body = "".join(f"{key} = {value}\n" for key, value in lines.items())
    return f"[State 0]\ntype = Explod\ntrigger1 = {trigger}\n{body}"


def recovered(text, limit=20):
    return finish(recover(*pasted_content(text, None, 320), Options(), limit))


def only_track(text):
    (track,) = recovered(text).sprites.values()
    return track


@settings(max_examples=15)
@given(st.integers(-150, 150), st.integers(-150, 50), st.integers(-250, 500))
def test_the_depth_formula_gives_back_the_true_place(x, y, z):
    k = 500 / (500 + z)
    across = f"{k * x:f} + {1 - k:f} * Facing * (GameWidth/2.0 - ScreenPos x)"
    down = f"{k * y:f} + {1 - k:f} * (GameHeight/2.0 - ScreenPos y)"
    track = only_track(explod(pos=f"{across}, {down}", scale=f"{2 * k:f}, {-k:f}"))
    assert track.position[0] == pytest.approx((x, y, z), abs=0.02)
    assert track.scale[0] == pytest.approx((2, -1), abs=1e-4)


@pytest.mark.parametrize(
    "parameters", [{"postype": "left", "pos": "20, 30"}, {"pos": "-ScreenPos x / 2, 0"}]
)
def test_other_ways_of_following_the_screen_are_no_depth(parameters):
    assert not only_track(explod(**parameters)).position[:, 2].any()


@pytest.mark.parametrize(
    ("parameters", "blend", "opacity", "exact"),
    [
        ({}, Blend.NORMAL, 1, True),
        ({"trans": "add"}, Blend.ADD, 1, True),
        ({"trans": "sub"}, Blend.SUBTRACT, 1, True),
        ({"trans": "addalpha", "alpha": "64, 192"}, Blend.NORMAL, 0.25, True),
        ({"trans": "addalpha", "alpha": "256, 200"}, Blend.ADD, 1, False),
    ],
)
def test_blends(parameters, blend, opacity, exact):
    found = recovered(explod(**parameters))
    (track,) = found.sprites.values()
    assert (track.blend, track.opacity[0], not found.notes) == (blend, opacity, exact)


def test_ontop_becomes_the_highest_priority():
    found = recovered(explod(ontop=1) + explod(sprpriority=7))
    assert [track.priority[0] for track in found.sprites.values()] == [8, 7]


def test_a_loop_is_cut_to_one_pass_and_endless_motion_at_the_limit():
    turning = "[State 0]\ntype = ModifyExplod\ntrigger1 = 1\nangle = Time * 45\n"
    loop = recovered(explod(removetime=-1) + turning)
    assert (loop.ticks, loop.loops) == (8, True)
    endless = recovered(explod(removetime=-1, vel="1, 0"))
    assert (endless.ticks, endless.loops) == (20, False)
    assert "still running" in str(endless.notes[0])
    assert np.diff(next(iter(endless.sprites.values())).position[:, 0]) == pytest.approx(1)


def test_an_exports_comment_gives_the_size_of_a_missing_sprite():
    text = "; --- Card: anim 5, a\N{NO-BREAK SPACE}30x20 sprite with its axis at 4,-5\n" + explod()
    assert list(pasted_content(text, None, 320)[0].sprites.values()) == [((30, 20), (4, -5))]


def test_a_flood_of_explods_is_refused():
    with pytest.raises(UserError, match="too much"):
        recovered(explod("1", removetime=1) * 100, sightings.MAX_SPRITES)
