import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xyangle_addon.effect.model import Blend
from xyangle_addon.export.options import Anchor, Options
from xyangle_addon.importing import recording
from xyangle_addon.importing.recover import recover
from xyangle_addon.importing.sources import pasted_content
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.air import parse_air
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import Box, make_content
from xyangle_addon.progress import finish

from ..mugen.player import controller


def explod(trigger="Time = 0", **parameters):
    lines = {"anim": 5, "postype": "p1", "removetime": 4, **parameters}
    body = "".join(f"{key} = {value}\n" for key, value in lines.items())
    return f"[State 0]\ntype = Explod\ntrigger1 = {trigger}\n{body}"


def recovered(text, limit=20, engine=Engine.MUGEN, hits=False):
    return finish(recover(*pasted_content(text, None, 320), Options(engine=engine), limit, hits))


def with_actions(text, air):
    sprites = {(1, number): Box((8, 8), (4, 4)) for number in range(2)}
    content = make_content(text, parse_air("[Begin Action 5]\n" + air), sprites)
    return finish(recover(content, None, Options(), 20))


def said(found):
    return " ".join(map(str, found.notes))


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


@pytest.mark.parametrize("angle", ["Random", "(var(0) := var(0) + 7)"])
def test_an_angle_with_a_side_effect_on_the_place_keeps_the_depth(angle):
    across = "var(0) + Random / 100.0 + 0.5 * (GameWidth/2.0 - ScreenPos x)"
    down = "0.5 * (GameHeight/2.0 - ScreenPos y)"
    modify = controller("ModifyExplod", postype="p1", pos=f"{across}, {down}", angle=angle)
    assert only_track(explod() + modify).position[:, 2] == pytest.approx(500, abs=0.1)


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


def test_ontop_and_huge_priorities_keep_their_order_and_their_side_of_the_players():
    wanted = [-2_000_000_000, -99_999_999, -3, 7, 99_999_999, 2_000_000_000]
    text = "".join(explod(sprpriority=priority) for priority in wanted)
    found = recovered(text + explod(ontop=1, sprpriority=-5) + explod(ontop=1))
    priorities = [track.priority[0] for track in found.sprites.values()]
    assert priorities == [-10_002, -10_001, -3, 7, 10_001, 10_002, 10_003, 10_004]
    assert '"ontop" of anim 5' in said(found)


@pytest.mark.parametrize(
    ("times", "freezes", "named"),
    [
        ((0, 0), True, False),
        ((-1, 99), False, False),
        ((0, 99, 99), False, True),
        ((2,), False, True),
    ],
)
def test_pause_times_are_kept_or_named(times, freezes, named):
    found = recovered("".join(explod(supermovetime=time) for time in times))
    assert (found.behaviour.freeze_in_super_pause, found.behaviour.freeze_in_pause) == (
        freezes,
        True,
    )
    assert ("supermovetime" in said(found)) == named


def test_a_pause_of_the_code_itself_is_in_the_keys():
    found = recovered(explod(vel="1, 0") + controller("Pause", "Time = 1", time=3))
    (track,) = found.sprites.values()
    assert track.position[:, 0] == pytest.approx([0, 1, 2, 2, 2, 2, 3])
    assert not found.behaviour.freeze_in_pause


def test_an_action_that_the_code_holds_is_named():
    text, air = explod(removetime=9), "1,0,0,0,2\n1,1,0,0,2"
    assert not with_actions(text, air).notes
    assert "frames of anim 5" in said(
        with_actions(text + controller("Pause", "!Time", time=3), air)
    )


def test_an_action_that_starts_again_is_a_new_sprite():
    text = controller("Helper", "!Time", stateno=300) + "[Statedef 300]\nanim = 5\n"
    text += controller("ChangeAnim", "Time = 3", value=5) + controller("DestroySelf", "Time = 7")
    found = with_actions(text, "1,0,0,0,2\n1,1,0,0,9")
    assert [track.ticks.tolist() for track in found.sprites.values()] == [[0, 1, 2], [3, 4, 5, 6]]
    assert not found.notes


@pytest.mark.parametrize(
    ("last", "blend", "opacity"), [("AS64D256", Blend.ADD, 0.25), ("AS64D100", Blend.NORMAL, 1)]
)
def test_an_actions_fade_is_keyed_or_left_to_the_action(last, blend, opacity):
    found = with_actions(explod(), f"1,0,0,0,2,,A\n1,1,0,0,2,,{last}")
    (track,) = found.sprites.values()
    assert (track.blend, track.opacity.tolist()) == (blend, [1, 1, opacity, opacity])
    assert not found.notes


def test_ikemens_interpolation_is_kept_or_named():
    text = explod(removetime=6, **{"interpolation.time": 4, "interpolation.scale": "3, 1"})
    (track,) = recovered(text, engine=Engine.IKEMEN).sprites.values()
    assert track.scale[:, 0] == pytest.approx([1, 1.5, 2, 2.5, 3, 3])
    assert 'MUGEN ignores "interpolation.scale"' in said(recovered(text))


@pytest.mark.parametrize(
    ("given", "anchor", "place"),
    [
        ({"postype": "p1", "bindtime": -1}, Anchor.PLAYER, (10, 20)),
        ({"postype": "p1"}, Anchor.STAGE, (10, 20)),
        # The scene has the opponent 80 ahead, and he faces the player.
        ({"postype": "p2"}, Anchor.OPPONENT, (80 - 10, 20)),
        # It has the axis 160 from the left of the screen and 153 from its top.
        ({"postype": "left"}, Anchor.SCREEN, (10 - 160, 20 - 153)),
    ],
)
def test_the_anchor_is_kept(given, anchor, place):
    found = recovered(explod(pos="10, 20", **given))
    [track] = found.sprites.values()
    assert found.anchor is anchor
    assert track.position[0, :2] == pytest.approx(place, abs=1e-3)
    assert "other than the effect's Anchor" not in said(found)


def test_a_sprite_with_another_anchor_than_most_is_named():
    found = recovered(explod(postype="p1") * 2 + explod(postype="left", anim=6))
    assert found.anchor is Anchor.STAGE
    assert "Anim 6 is placed by something other than the effect's Anchor" in said(found)


def test_explods_that_never_fire_are_named():
    text = explod() + explod("var(3)") + explod("MoveHit = 1")
    assert [str(note) for note in recovered(text).notes[:2]] == [
        "Line 13: This Explod waits for a hit. Turn on As If It Hit.",
        "Line 7: The triggers of this Explod never fired.",
    ]
    assert len(recovered(text, hits=True).sprites) == 2
    with pytest.raises(UserError, match="As If It Hit"):
        recovered(explod("MoveHit = 1"))


def test_the_cause_of_an_empty_import_is_about_its_explod():
    with pytest.raises(UserError, match="fightfx"):
        recovered(controller("EnvShake", time=9) + explod(anim="F62"))


def test_a_move_that_never_ends_is_as_long_as_its_effect():
    actions = parse_air("[Begin Action 5]\n1,0,0,0,-1")
    content = make_content(
        "[Statedef 200]\nanim = 5\n" + explod(), actions, {(1, 0): Box((8, 8), (4, 4))}
    )
    found = finish(recover(content, 200, Options(), 20))
    assert (found.ticks, len(found.player), found.notes) == (4, 1, [])


def test_an_effect_that_ends_on_the_last_tick_was_not_cut():
    assert recovered(explod(removetime=20, vel="1, 0")).notes == []


def test_what_never_has_a_size_is_left_out():
    assert len(recovered(explod() + explod(scale="0, 0")).sprites) == 1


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
        recovered(explod("1", removetime=1) * 100, recording.MAX_SPRITES)
