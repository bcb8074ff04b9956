import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.mugen.air import Frame, as_played, parse_air
from xyangle_addon.mugen.engine import Engine


def action(*lines):
    return parse_air("\n".join(("[Begin Action 1]", *lines)))[1]


def test_every_field_of_a_frame():
    shown = action("Clsn2: 1", "Clsn2[0] = 1,2,3,4", "Interpolate Scale", "7,8,-1,2,3,VH,S,.5,2,90")
    assert shown.frames == (
        Frame(7, 8, (-1, 2), 3, True, True, "sub", (256, 256), (0.5, 2), 90, frozenset({"scale"})),
    )


@pytest.mark.parametrize(
    ("tail", "blend", "alpha"),
    [
        ("", "", (256, 0)),
        (",,A", "add", (256, 256)),
        (",,A1", "add", (256, 128)),
        (",,AS64D192", "add", (64, 192)),
        (",A", "add", (256, 256)),
    ],
)
def test_blends(tail, blend, alpha):
    (frame,) = action(f"0,0,0,0,1{tail}").frames
    assert (frame.blend, frame.alpha) == (blend, alpha)


@pytest.mark.parametrize(
    ("engine", "offset"), [(Engine.MUGEN, (2.5, -0.5)), (Engine.IKEMEN, (2, 0))]
)
def test_a_fractional_offset(engine, offset):
    assert as_played({1: action("0,0, 2.5,-.5, 1")}, engine)[1].frames[0].offset == offset


def test_which_frames_attack():
    frame = "0,0,0,0,1"
    lines = frame, "Clsn1: 1", frame, frame, "clsn1default : 2", frame, "Clsn1: 0", frame, frame
    assert [each.attacks for each in action(*lines).frames] == [0, 1, 0, 1, 0, 1]


def test_timing():
    looping = action("0,0,0,0,2", "Loopstart", "0,1,0,0,1", "0,2,0,0,0", "0,3,0,0,2")
    assert [looping.frames[looping.frame_index(tick)].number for tick in range(9)] == [
        0,
        0,
        1,
        3,
        3,
        1,
        3,
        3,
        1,
    ]
    held = action("0,0,0,0,1", "0,1,0,0,-1", "0,2,0,0,1")
    assert [held.frame_index(tick) for tick in (0, 1, 999)] == [0, 1, 1]
    assert (looping.ticks, held.ticks) == (5, -1)


def test_repeated_empty_and_copied_actions():
    actions = parse_air(
        ";-----\n; Jump up\n[Begin Action 1]\n[Begin Action 2]\n2,0,0,0,1\n"
        "[Begin Action 2]\n3,0,0,0,1\n[Begin Action 4]\nCopy Action 2\n[Begin Action 5]"
    )
    groups = {number: [f.group for f in found.frames] for number, found in actions.items()}
    assert groups == {1: [], 2: [2], 4: [2], 5: []}
    assert as_played(actions, Engine.MUGEN).keys() == {2, 4}
    assert as_played(actions, Engine.IKEMEN)[1].frames == actions[2].frames
    assert actions[1].label == "Jump up"


WORDS = (
    "[Begin Action 1]",
    "\n",
    "\n",
    ",",
    "0,0,0,0,",
    "-1",
    "0",
    "7",
    "Loopstart",
    "as",
    ";",
    " ",
)


@given(st.lists(st.sampled_from(WORDS), max_size=40), st.integers(-5, 500))
def test_any_text_gives_playable_actions(words, tick):
    for found in parse_air("[Begin Action 0]\n" + "".join(words)).values():
        assert 0 <= found.frame_index(tick) < max(len(found.frames), 1)
