"""Playing a move as if it hit."""

import pytest

from . import controller, explod, start

SPARK = explod("MoveHit = 1", removetime=1)


def sparks(text, ticks=12, **setup):
    played = start("[Statedef 8]\n" + text, 8, **setup).play(ticks)
    return [tick for tick, quads in enumerate(played) for quad in quads if quad.kind == "explod"]


def test_a_hitdef_lands_on_the_first_frame_with_an_attack_box():
    text = "anim = 109\n" + controller("HitDef", "!Time") + SPARK
    assert sparks(text, hits=True) == [4]
    assert sparks(text) == []


def test_code_without_a_hitdef_has_hit_already():
    assert sparks(SPARK, hits=True) == [0]


@pytest.mark.parametrize(("persist", "ticks"), [(0, []), (1, [3])])
def test_a_new_state_forgets_the_hit(persist, ticks):
    text = controller("HitDef", "Time = 2", p1stateno=9)
    assert sparks(f"{text}[Statedef 9]\nmovehitpersist = {persist}\n{SPARK}", hits=True) == ticks


def test_a_flying_helper_hits_when_it_arrives():
    text = controller("Helper", "!Time", stateno=9) + "[Statedef 9]\nvelset = 20, 0\n"
    assert sparks(text + controller("HitDef", "!Time") + SPARK, hits=True) == [140 // 20]
