"""How the character performs a move."""

import pytest

from xyangle_addon.export.options import Options
from xyangle_addon.importing.performance import depends_on_opponent, perform
from xyangle_addon.mugen.player.content import make_content

MOVE = Options(move=1000)
IN_THE_AIR = "type = A\nphysics = A"


def content(statedef, kind, trigger, value):
    code = f"[Statedef 1000]\n{statedef}\n[State 0]\ntype = {kind}\ntrigger1 = {trigger}\n{value}"
    return make_content(code)


@pytest.mark.parametrize("time", [0, 2, 20])
def test_a_rising_move_falls_again_and_lands(time):
    """From a speed of 9, a gravity of 0.44 gives 9 + 8.56 + ... + 0.2 = 96.6 pixels."""
    performance = perform(content(IN_THE_AIR, "VelSet", f"Time = {time}", "y = -9"), MOVE)
    heights = [-pose.y for pose in performance.poses]
    assert max(heights) == pytest.approx(96.6, abs=0.01)
    assert performance.ends and heights[-1] == 0 and not any(heights[:time])


def test_a_jumping_attack_hangs_in_the_air():
    poses = perform(content(IN_THE_AIR, "ChangeState", "Time = 30", "value = 0"), MOVE).poses
    assert len(poses) == 31 and not any(pose.y for pose in poses)


@pytest.mark.parametrize(
    ("kind", "trigger", "value", "depends"),
    [
        ("VelSet", "1", "x = P2BodyDist x / 8", True),
        ("PosSet", "Time = 3", "y = enemynear, Pos y", True),
        ("VelSet", "1", "x = 3 * (P2Dist x > 50)", True),
        ("VarSet", "1", "var(1) = P2Dist x", False),
        ("ChangeState", "Time > P2Dist x / 10", "value = 0", False),
    ],
)
def test_only_his_travel_can_depend_on_the_opponent(kind, trigger, value, depends):
    assert depends_on_opponent(content("", kind, trigger, value), MOVE) == depends
