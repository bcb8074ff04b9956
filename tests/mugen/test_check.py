import pytest

from xyangle_addon.mugen.check import check_character, check_states, check_text
from xyangle_addon.mugen.cns import read_cns
from xyangle_addon.mugen.controllers import Controller, State
from xyangle_addon.mugen.definition import read_definition
from xyangle_addon.mugen.engine import MAX_LINE_LENGTH, Engine
from xyangle_addon.mugen.expression.parser import parse_expression

from .player import controller, explod


def found(text):
    return [(problem.line, problem.fatal) for problem in check_text(text)]


def ones(count):
    return "+".join(["1"] * count)


# Each of these was given to MUGEN 1.1.
@pytest.mark.parametrize(
    "trigger",
    [
        *("animtime!", "var(16)!", "EnemyNear,HitDefAttr = ,AA,AP", "p2statetype ! = A"),
        *("AnimElem = 5,", "AnimElem = 3, 1", "AnimElem >= 3", "ProjHitID(7425) = 1", "statetime"),
        *("1 || var(20) := 181", f"!Time+{ones(63)}", f"cond(1,!Time+{ones(63)},0)"),
    ],
    ids=lambda text: text[:30],
)
def test_triggers_that_load(trigger):
    assert found(controller("Null", trigger)) == []


@pytest.mark.parametrize(
    "trigger",
    [
        *("Time ! = 3", "Time > = 3", "Time = 0,", "Time = 0, 1", 'name = "a', "Time = 0)", ""),
        *("Time 3", "Time = 3 +", "+5", "pos z", "root,parent,time", "(time = 0", "time == 0"),
        *("time = 0\u3000", "sysvar(0):=1", "1=[0,2]&&1", "1+var(12):=3", "1e-05", "atan2(1,2)"),
        *(
            "~5",
            "7.5%2",
            "fvar(2)%2",
            "fvar(2)&2",
            "var(10):=2.7",
            ones(65),
            f"cond(1,{ones(65)},0)",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_triggers_that_stop_mugen(trigger):
    assert found(controller("Null", "1\ntrigger1 = " + trigger)) == [(4, True)]


@pytest.mark.parametrize(
    "line", ["angle = foo", "angle =", f"angle = {ones(70)}", "angle = 1,5", "pos = 1,2,3"]
)
def test_parameters_that_stop_mugen(line):
    assert found(explod() + line) == [(8, True)]


@pytest.mark.parametrize(
    "line", ["bogus = ) (", "anim = foo bar", f"scale = {ones(64)},{ones(64)}"]
)
def test_parameters_that_load(line):
    assert found(explod() + line) == []


def test_states_and_controllers():
    assert found("[Statedef 1]\n" + controller("Null") * 512) == []
    assert found("\n[Statedef 1]\n" + controller("Null") * 513) == [(2, True)]
    assert found("[Statedef 1]\n[Statedef 2]\n" + controller("Null")) == [(1, True)]
    assert found("[State 1]\ntrigger1 = 1\n") == [(1, True)]
    assert found("[State 1]\ntype = Null\ntriggerall = 1\n") == [(2, True)]
    assert found(controller("Explode")) == [(2, True)]
    assert found(explod(trigger3="foo bar")) == [(8, False)]


@pytest.mark.parametrize("line", ["velset = 0,0,0", "anim = Nonsense"])
def test_a_statedefs_fault_is_given_its_own_line(line):
    assert found(f"[Statedef 1]\ntype = S\n{line}\n" + controller("Null")) == [(3, True)]


@pytest.mark.parametrize("number", [-1, -2, -3])
def test_the_states_of_every_tick_have_no_limit(number):
    """MUGEN 1.1 ran 601 controllers in each."""
    assert found(f"[Statedef {number}]\n" + controller("Null") * 601) == []


def test_a_trigger_newer_than_the_character():
    states, _ = read_cns(controller("Null", "1.0/CameraZoom"))
    assert check_states(states) == []
    assert [problem.line for problem in check_states(states, mugen_version=1.0)] == [3]


def test_only_code_counts_toward_a_line():
    padded = "1+" + " " * (MAX_LINE_LENGTH - len("trigger1 = 1+1")) + "1"
    assert found(controller("Null", padded + " ;" + "x" * 9000)) == []
    assert found(controller("Null", " " + padded)) == [(3, True)]


def test_pos_without_postype():
    assert found(controller("ModifyExplod", pos="1, 2")) == [(4, False)]
    assert found(controller("Explod", anim=1, pos="1, 2")) == [(5, False)]
    assert found(controller("Explod", anim=1, pos="1, 2", space="stage")) == []
    states, _ = read_cns(controller("Explod", anim=1, pos="1, 2"))
    assert check_states(states, mugen_version=1.0) == []


@pytest.mark.parametrize("kind", ["Explod", "ModifyExplod"])
def test_a_pos_that_asks_for_nothing_is_no_cause_to_warn(kind):
    assert found(controller(kind, pos="0, 0.0")) == []
    assert found(controller(kind, pos="0, -9")) == [(4, False)]


def test_a_missing_axis_is_named():
    (problem,) = check_text(controller("Null", "P2BodyDist > 30"))
    assert "X or Y" in str(problem.message)


@pytest.mark.parametrize(
    ("made", "modified", "black"),
    [
        ({"trans": "AddAlpha"}, {"id": 1}, True),
        ({"trans": "add"}, {}, True),
        ({"trans": "add", "id": "ID + 1"}, {"id": "id+1"}, True),
        ({"trans": "add", "id": "ID + 1"}, {"id": "id+2"}, False),
        ({"trans": "add"}, {"id": 2}, False),
        ({"trans": "add"}, {"id": 1, "trans": "add"}, False),
        ({"trans": "sub"}, {"id": 1}, False),
        ({}, {"id": 1}, False),
        ({"trans": "add"}, {"id": 1, "scale": "0, 0"}, False),
        ({"trans": "add"}, {"id": 1, "scale": "1, 0.0"}, False),
        ({"trans": "add"}, {"id": 1, "removetime": 0}, False),
    ],
)
def test_turning_black(made, modified, black):
    text = controller("ModifyExplod", **modified) + explod(**made)
    assert found(text) == [(1, False)] * black


def test_an_id_means_the_states_own_explod_before_anothers():
    text = "[Statedef 1]\n" + controller("ModifyExplod", id=1)
    other = "[Statedef 2]\n" + explod(trans="add")
    assert found(text + other) == [(2, False)]
    assert found(text + explod() + other) == []


def test_an_id_that_is_reused_is_no_cause_to_warn():
    text = "[Statedef 201]\n" + controller("ModifyExplod", id=1)
    text += "[Statedef 202]\n" + explod(trans="add")
    assert found(text + "[Statedef 203]\n" + explod()) == []
    helper = "[Statedef 203]\n" + controller("Helper", stateno=202)
    assert found(text + helper) == []
    helper = "[Statedef 204]\n" + controller("Helper", stateno=202)
    assert found(text + controller("ChangeState", value=201) + helper) == [(2, False)]


def test_trans_counts_in_the_order_of_the_controllers():
    bare, adding = controller("ModifyExplod", id=1), controller("ModifyExplod", id=1, trans="add")
    assert found(explod(trans="add") + bare + adding) == []
    assert found(explod() + adding + bare) == [(13, False)]


def test_an_assignment_is_counted_as_it_is_printed():
    def problems(terms, engine=Engine.MUGEN):
        assignment = parse_expression(f"var(1) := {ones(terms)}")
        null = Controller("Null", [[parse_expression("1")]], assignments=[assignment])
        return len(check_states([State(1, [null])], engine))

    assert (problems(62), problems(63), problems(63, Engine.IKEMEN)) == (0, 1, 0)


@pytest.mark.parametrize("name", ["kfm", "kfm720"])
def test_mugens_own_characters_pass(mugen_folder, name):
    assert check_character(read_definition(mugen_folder / "chars" / name / f"{name}.def")) == []
