import numpy as np
import pytest

from xyangle_addon.export.snippet import Use, snippet
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import still_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from ..geometry.reference import DIRECTIONS, GRID, degrees_between, near_singular, rotation


def converted(poses, source, target, engine):
    game = Player(still_content(snippet(source, target, 0, 10), {}), Setup(engine=engine))
    found = []
    for pose in poses.astype(np.float32).tolist():
        for index, value in enumerate(pose):
            game.root.fvars[index] = value
        game.advance()
        found.append([game.root.fvars[i] for i in (10, 11, 12)])
    assert not game.notes
    assert not any(game.root.fvars[i] for i in (*range(3, 10), *range(13, 40)))
    return np.array(found)


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize(("source", "target"), DIRECTIONS)
def test_right_on_the_grid_and_on_100000_random_and_singular_poses(source, target):
    random = np.random.default_rng(2).uniform(-360, 360, (50_000, 3))
    poses = np.concatenate([GRID, random, near_singular(50_000, source, seed=3)])
    found = converted(poses, source, target, Engine.MUGEN)
    assert degrees_between(rotation(found, target), rotation(poses, source)).max() < 0.001


@pytest.mark.parametrize(("source", "target"), DIRECTIONS)
def test_both_engines_agree_and_rest_stays_rest(source, target):
    poses = np.concatenate([np.zeros((1, 3)), GRID[::13]])
    mugen, ikemen = (converted(poses, source, target, engine) for engine in Engine)
    assert (mugen == ikemen).all() and np.abs(mugen[0]).max() < 0.001


def test_expressions_drive_an_explod():
    text = snippet(Angles.YXY, Angles.XYZ, ("Time*6", "-30", "10+5"), 37, use=Use.EXPLOD, anim=4)
    assert "Scratch: fvar(34) to fvar(36)" in text and not check_text(text)
    game = Player(still_content(text, {4: ((8, 8), (4, 4))}), Setup())
    (pose,) = [quad.pose for quad in list(game.play(8))[7] if quad.kind == "explod"]
    drawn = rotation((pose.xangle, pose.yangle, pose.angle), Angles.XYZ)
    assert degrees_between(drawn, rotation((42, -30, 15), Angles.YXY)) < 0.001


@pytest.mark.parametrize(
    ("read", "write", "scratch", "cause"),
    [
        (0, 2, None, "overlap"),
        (38, 0, None, "do not all exist"),
        (("1", "2", "3"), 5, 7, "overlap"),
        (("1", "2", "(3"), 5, None, r'In "\(3"'),
    ],
)
def test_bad_ranges_and_expressions_are_refused(read, write, scratch, cause):
    with pytest.raises(UserError, match=cause):
        snippet(Angles.XYZ, Angles.YXY, read, write, scratch=scratch)
