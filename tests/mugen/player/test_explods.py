import pytest

from xyangle_addon.mugen.engine import Engine

from . import controller, explod, start


def places(text, ticks=1, **setup):
    return [[quad.pose[:2] for quad in quads] for quads in start(text, **setup).play(ticks)]


@pytest.mark.parametrize(
    ("postype", "right", "left"),
    [
        ("p1", (200, 420), (160, 420)),
        ("left", (20, 40), (20, 40)),
        ("right", (660, 40), (660, 40)),
        ("front", (660, 40), (20, 40)),
        ("back", (20, 40), (620, 40)),
        ("none", (340, 420), (340, 420)),
    ],
)
def test_postype(postype, right, left):
    text = explod(postype=postype, pos="10, 20")
    assert places(text) == [[right]]
    assert places(text, facing=-1) == [[left]]


def test_velocity_follows_facing_and_accelerates():
    ticks = places(explod(vel="3, 0", accel="0, 1"), 4, facing=-1)
    assert ticks == [[(180, 380)], [(174, 380)], [(168, 382)], [(162, 386)]]


def test_it_is_bound_for_its_bindtime():
    text = controller("VelSet", x=5) + explod(bindtime=2)
    assert places(text, 3) == [[(190, 380)], [(200, 380)], [(200, 380)]]
    text += controller("ExplodBindTime", "Time = 2", id=1, time=-1)
    assert places(text, 3)[2] == [(210, 380)]


def test_zoom_scales_the_stage_but_not_the_screen():
    text = explod(pos="10, 0") + explod(postype="left", pos="10, 20", sprpriority=1)
    on_stage, on_screen = start(text, zoom=0.5).step()
    assert on_stage.pose[:4] == (190, 380, 1, 1)
    assert on_screen.pose[:4] == (20, 40, 2, 2)


def test_an_action_loops_from_its_loopstart():
    shown = [quad.sprite[0] for [quad] in start(explod(anim=106)).play(11)]
    assert shown == [100, 100, 101, 101, 101, 100, 101, 101, 101, 100, 101]


def test_frames_interpolate():
    *_, [quad] = start(explod(anim=107)).play(3)
    assert (quad.pose.x, quad.pose.scale_x, quad.pose.angle) == (188, 4, 20)
    assert (quad.blend, quad.alpha) == ("add", (128, 256))


@pytest.mark.parametrize(
    ("trans", "black"), [("add", True), ("add1", True), ("sub", False), ("none", False)]
)
def test_which_blends_turn_black(trans, black):
    """As measured in MUGEN 1.1."""
    text = explod(trans=trans) + controller("ModifyExplod", id=1, angle=5)
    assert start(text).step()[0].black == black
    assert not start(text, engine=Engine.IKEMEN).step()[0].black


def test_what_has_no_size_or_no_finite_pose_is_not_drawn():
    for scale in ("0, 0", "0, 1", "1, 0"):
        assert start(explod(scale=scale)).step() == []
    assert start(explod(angle="1.0/0"), engine=Engine.IKEMEN).step() == []


def test_an_action_without_frames_draws_only_in_ikemen():
    assert start(explod(anim=110)).step() == []
    assert len(start(explod(anim=110), engine=Engine.IKEMEN).step()) == 1


def test_ontop_covers_any_priority():
    text = explod(id=1, ontop=1, sprpriority=-5) + explod(id=2, sprpriority=100000)
    assert [quad.id for quad in start(text).step()] == [2, 1]


def test_a_serial_is_not_reused():
    serials = {quad.serial for [quad] in start(explod("1", removetime=1)).play(5)}
    assert len(serials) == 5


def test_mugen_holds_256():
    player = start(explod("1"))
    *_, last = player.play(300)
    assert len(last) == 256
    assert ["256" in str(note.message) for note in player.notes] == [True]


def test_play_and_step_agree():
    text = explod() + explod(id=2) + controller("ModifyExplod", id=1, xangle="Time", angle="2*Time")
    stepped = start(text)
    for quads in start(text).play(400):
        for one, other in zip(quads, stepped.step(), strict=True):
            assert one.corners == pytest.approx(other.corners)
