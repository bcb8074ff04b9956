import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.effect.boxes import SLACK, box_action, cover
from xyangle_addon.effect.model import Clsn
from xyangle_addon.messages import UserError

POINTS = st.lists(st.tuples(*[st.floats(-200, 200, width=32)] * 2), min_size=2, max_size=8)


def loop_of(points):
    points = np.array(points, float)
    return np.stack([points, np.roll(points, 1, axis=0)], axis=1)


@given(POINTS)
def test_the_boxes_hold_the_whole_outline_and_reach_no_further(points):
    edges = loop_of([*points, (0, 0), (3, 3)])
    boxes = np.array(cover(edges))
    shares = np.linspace(0, 1, 17)[:, None, None]
    along = (edges[:, 0] * shares + edges[:, 1] * (1 - shares)).reshape(-1, 1, 2)
    inside = (along >= boxes[:, :2] - 0.01) & (along <= boxes[:, 2:] + 0.01)
    assert inside.all(axis=2).any(axis=1).all()
    assert (boxes[:, :2] >= along.min(axis=(0, 1)) - 1).all()
    assert (boxes[:, 2:] <= along.max(axis=(0, 1)) + 1.01).all()


def test_an_upright_rectangle_and_a_circle_take_one_box_and_a_point_none():
    assert cover(loop_of([(1, 2), (30, 2), (30, 9), (1, 9)])) == ((1, 2, 30, 9),)
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    assert cover(loop_of(20 * np.c_[np.cos(turns), np.sin(turns)])) == ((-20, -20, 20, 20),)
    assert cover(loop_of([(5, 5), (5, 5)])) == ()


def test_a_slanted_blade_does_not_hit_in_the_corners_of_its_rectangle():
    boxes = cover(loop_of([(0, 0), (4, 0), (100, 96), (96, 100)]))
    assert len(boxes) > 2
    assert sum((r - x) * (b - y) for x, y, r, b in boxes) < 0.4 * 100 * 100


@given(st.lists(st.one_of(st.none(), st.integers(0, 9)), min_size=1, max_size=40))
def test_each_tick_gets_its_own_boxes_within_the_slack(places):
    ticks = [Clsn() if x is None else Clsn(((x, 0, x + 10, 5),), ((0, x, 5, 20),)) for x in places]
    art = box_action([*ticks, Clsn(hurt=((0, 0, 1, 1),))], 320)
    played = [cel.clsn for cel in art.cels[:-1] for _ in range(cel.ticks)]
    assert len(played) == len(ticks) + 1 and art.cels[-1].clsn == Clsn()
    for wanted, got in zip(ticks, played, strict=False):
        for own, merged in zip(wanted, got, strict=True):
            assert len(own) == len(merged)
            grown = (np.reshape(merged, (-1, 4)) - np.reshape(own, (-1, 4))) * (-1, -1, 1, 1)
            assert ((grown >= 0) & (grown <= SLACK)).all()


def test_a_slow_box_takes_few_frames_and_none_takes_no_action():
    slow = [Clsn(((t // 10, 0, t // 10 + 9, 9),)) for t in range(60)]
    assert [cel.ticks for cel in box_action(slow, 320).cels] == [30, 30, -1]
    assert box_action([Clsn()] * 5, 320) is None


def test_endless_flicker_is_refused():
    with pytest.raises(UserError, match="change 600 times"):
        box_action([Clsn(((0, 0, 1, 1),)), Clsn()] * 300, 320)
