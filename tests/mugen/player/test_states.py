import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.parameters import CONTROLLERS, KEYWORDS

from . import controller, explod, start, value_of


def test_a_helper_owns_its_explods_which_outlive_it():
    text = explod() + controller("Helper", "Time = 0", stateno=9, pos="10, 0")
    text += "[Statedef 9]\n" + explod(id=2) + controller("RemoveExplod", id=1)
    player = start(text + controller("DestroySelf", "Time = 1"))
    *_, quads = player.play(4)
    assert [(quad.id, quad.pose.x) for quad in quads] == [(2, 200), (1, 180)]
    assert player.world.actors == [player.root]


def test_destroyself_can_take_children_and_explods():
    text = "[Statedef 8]\n" + controller("Helper", "Time = 0", stateno=9)
    text += controller("DestroySelf", "Time = 1", recursive=1, removeexplods=1)
    player = start(text + "[Statedef 9]\n" + explod(), 8)
    assert [len(quads) for quads in player.play(2)] == [1, 0]
    assert player.world.actors == [player.root]


def test_a_state_written_for_a_helper_runs_in_one():
    text = "[Statedef 9]\n" + explod(pos="(parent, fvar(3)), 0")
    [quad] = start(text + controller("DestroySelf", "Time = 5"), 9, fvars={3: 7}).step()
    assert quad.pose.x == 194
    shared = start(text + controller("DestroySelf", "IsHelper"), 9)
    assert shared.root.state == 9


def test_state_minus_two_runs_first_and_only_for_the_character():
    text = "[Statedef -2]\n" + controller("VarAdd", v=0, value=1)
    text += "[Statedef 8]\n" + controller("Helper", "var(0) = 1", stateno=9)
    player = start(text + "[Statedef 9]\n" + controller("ParentVarAdd", fv=1, value=0.5), 8)
    list(player.play(3))
    assert [(actor.vars[0], actor.fvars[1]) for actor in player.world.actors] == [(3, 1.5), (0, 0)]


def test_variable_controllers():
    text = controller("VarRangeSet", value=4, first=1, last=2) + controller("VarRangeSet", fvalue=1)
    text += controller("VarAdd", **{"var( Time = 0 )": 2.9, "FVar (9)": 5})
    text += controller("VarSet", **{"sysfvar(4)": 0.5}) + controller("VarSet", v=60, value=1)
    player = start(text + controller("VarRandom", v=5, range="7, 8"))
    player.advance()
    assert player.root.vars[:4] == [0, 6, 4, 0]
    assert player.root.vars[5] in (7, 8)
    assert (player.root.fvars, player.root.sysfvars[4]) == ([1] * 40, 0.5)


def test_motion():
    text = controller("VelSet", "!Time", x=4, y=-2) + controller("VelMul", "Time = 1", x=0.5)
    text += controller("VelAdd", "Time = 1", y=1) + controller("PosAdd", "Time = 2", x=10)
    player = start(text + controller("PosFreeze", "Time = 2"), facing=-1)
    list(player.play(3))
    assert (player.root.x, player.root.y) == (-70 - 4 - 2 - 10, -3)


def test_a_jump_lands():
    player = start("[Statedef 8]\nphysics = A\nvelset = 0, -4\n" + controller("Null"), 8)
    list(player.play(30))
    assert (player.root.y, player.root.state) == (0, 52)


@pytest.mark.parametrize(
    ("expression", "ticks"),
    [
        ("AnimElem = 2", [2]),
        ("AnimElem = 2, >= 3", [5, 6, 9, 10]),
        ("AnimElemNo(0) = 3", [5, 9]),
        ("AnimTime = 0", [6, 10]),
        ("TimeMod = 4, 3", [3, 7]),
        ("AnimElem = 9", []),
        ('AnimElem * "2"', []),
    ],
)
def test_timing_triggers(expression, ticks):
    """The action's frames last 2, 3 and 1 ticks, and it loops to the second."""
    before = controller("ChangeAnim", "!Time", value=106)
    assert [tick for tick in range(11) if value_of(expression, tick + 1, before)] == ticks


def test_random_comes_from_the_seed():
    values = [value_of("Random", seed=seed) for seed in (1, 1, 2, 3)]
    assert values[0] == values[1]
    assert len(set(values)) == 3


def test_a_helper_moves_in_a_pause_only_if_allowed():
    text = controller("Helper", "!Time", stateno=9, pausemovetime=2)
    text += controller("Helper", "!Time", stateno=9) + controller("Pause", "!Time", time=5)
    player = start(text + "[Statedef 9]\n" + controller("Null"))
    list(player.play(7))
    assert [actor.time for actor in player.world.actors] == [2, 4, 2]


@pytest.mark.parametrize(("move_time", "ticks"), [(0, [2, 7, 8]), (2, [2, 3, 7, 8])])
def test_a_helper_made_in_a_pause_runs_once(move_time, ticks):
    """As measured in MUGEN 1.1."""
    text = controller("Pause", "!Time", time=6, movetime=6)
    text += controller("Helper", "Time = 2", stateno=9, pausemovetime=move_time)
    text += "[Statedef 9]\n" + explod() + controller("ParentVarAdd", v=0, value="2**GameTime")
    player = start(text)
    assert [len(quads) for quads in player.play(9)] == [0, 0] + [1] * 7
    assert player.root.vars[0] == sum(2**tick for tick in ticks)


def test_a_helper_sees_its_parents_next_time():
    """As measured in MUGEN 1.1."""
    text = controller("Helper", "Time = 2", stateno=9) + "[Statedef 9]\n"
    player = start(text + controller("ParentVarSet", "!Time", v=0, value="parent,Time"))
    list(player.play(3))
    assert player.root.vars[0] == 3


@pytest.mark.parametrize(
    ("expression", "ticks"),
    [
        ("AnimElem = 2, = [1,3]", [4, 5, 6, 11, 12, 13]),
        ("AnimElem = 2, [1,3]", [4, 5, 6, 11, 12, 13]),
        ("AnimElem = 2, = (1,3]", [5, 6, 12, 13]),
        ("AnimElem >= 2", [3, 10]),
        ("AnimElem != 2", [3, 10]),
        ("AnimElem != 2, >= 2", [5, 6, 7, 12, 13]),
        ("AnimElem = 2, < = 2", [0, 1, 2, 3, 4, 8, 9, 10, 11]),
        ("AnimElem = 2, = [1,3] && Time != 5", [4, 6, 11, 12, 13]),
        ("AnimElem = 1, => 2", [2, 9]),
        ("AnimElem = 1, =< 2", [2, 9]),
        ("TimeMod != 4, 1", [1, 5, 9, 13]),
        ("TimeMod = 4, = [1,2]", [1, 2, 5, 6, 9, 10, 13]),
        ("TimeMod = 4, > 1", [2, 3, 6, 7, 10, 11]),
    ],
)
def test_old_style_triggers(expression, ticks):
    """As measured in MUGEN 1.1, on an action whose frames last 3 and 4 ticks."""
    before = controller("ChangeAnim", "!Time", value=111)
    assert [tick for tick in range(14) if value_of(expression, tick + 1, before)] == ticks


def test_only_the_states_that_ran_have_notes():
    bad = controller("Null", "1 +")
    player = start(f"[Statedef 7]\n{bad}[Statedef 8]\n{bad}[Statedef 9]\n{bad}", 8)
    player.advance()
    assert [note.line for note in player.notes] == [8]


def test_skips_and_guesses_are_noted_with_their_lines():
    text = controller("PalFX", time=3) + controller("PlaySnd", value="1,2")
    text += controller("EnvShake", "0") + explod(angle="P2Life") + explod(anim=5)
    player = start(text + explod(anim="F3") + explod(anim=108) + explod(angle="1 +"))
    list(player.play(3))
    lines = text.count("\n")
    found = {note.line: str(note.message) for note in player.notes}
    expected = {1: "PalFX", 19: "p2life", 20: "action 5", lines + 1: "fightfx"}
    expected |= {lines + 8: "777,0", lines + 22: "ends too early"}
    assert found.keys() == expected.keys()
    assert all(word in found[line] for line, word in expected.items())


def test_a_changestate_loop_is_named():
    text = "[Statedef 8]\n" + controller("ChangeState", value=9)
    player = start(text + "[Statedef 9]\n" + controller("ChangeState", value=8), 8)
    with pytest.raises(UserError, match=r"Line [27]: State [89] was entered in a loop"):
        player.step()


def test_helpers_that_make_helpers_are_bounded():
    text = "[Statedef 8]\n" + controller("Helper", stateno=8) * 2 + controller("DestroySelf")
    player = start(text, 8)
    list(player.play(3))
    assert "Helper is not made" in str(player.notes[0].message)


def test_a_missing_state_is_refused():
    with pytest.raises(UserError, match="no Statedef 7"):
        start(explod(), 7)


KEYS = "anim id pos scale angle xangle value x y time v fv stateno alpha random removetime elem"
VALUES = "0|100|106|107|-1|1,2|2.5|2147483647|10.0**39|0.0-10.0**39,0|Time|parent,ID|p2|add|back|)"
ANY_CONTROLLER = st.builds(
    lambda kind, parameters: controller(kind, **parameters),
    st.sampled_from(sorted(CONTROLLERS) + ["explod", "modifyexplod", "helper"] * 20),
    st.dictionaries(
        st.sampled_from(KEYS.split() + sorted(KEYWORDS - {"type"})),
        st.sampled_from(VALUES.split("|")),
    ),
)


@given(st.lists(ANY_CONTROLLER, max_size=12), st.sampled_from(Engine))
def test_any_controllers_play_or_get_a_message(controllers, engine):
    player = start("[Statedef 0]\n" + explod() + "".join(controllers), 0, engine=engine)
    try:
        assert len(list(player.play(4))) == 4
    except UserError as error:
        assert "loop" in str(error)


def test_a_standing_slide_stops_below_a_pixel_a_tick():
    """Strong Kung Fu Palm's, as MUGEN 1.1b1 drew it: nine steps, the last of 1.09."""
    player = start("[Statedef 9]\nphysics = S\nvelset = 4, 0\n" + controller("Null"), 9)
    before = player.root.x
    list(player.play(30))
    assert player.root.x - before == pytest.approx(4 * (1 - 0.85**9) / 0.15, abs=1e-3)
