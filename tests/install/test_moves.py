"""Several moves, their names and animation elements, ZSS moves and victims' states."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xyangle_addon.export.options import Options
from xyangle_addon.install.errors import EditedByHand, NotRecognised
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.ownership.opening import open_character
from xyangle_addon.install.ownership.record import RECORD_NAME, Origin
from xyangle_addon.install.placing.moves import moves_of
from xyangle_addon.messages import UserError

from .characters import art, change, contents, effect, make_character
from .test_starters import put, shown

AIR = "\n[Begin Action 300]\n0,0, 0,0, 2\n0,0, 0,0, 3\n0,0, 0,0, 4\n"
CNS = """
;------
; Light

[Statedef 300]
anim = 300
[State 300]
type = Null
trigger1 = 1
;[State 300, old]
;value = 3

[Statedef 310]
anim = 300
[State 310]
type = ChangeAnim
trigger1 = Time = 1
value = 0

; Throws
;======

; Throw
; Remarks.


[Statedef 800]
[State 800]
type = HitDef
trigger1 = 0
p2stateno = ifelse(var(5) = 300, 820, 830)
[State 800]
type = HitDef
trigger1 = 0
p2stateno = 310
p2getp1state = 0
[Statedef 820] ; Thrown
[State 820]
type = ChangeState
trigger1 = Time = 9
value = 821
[Statedef 821]
[Statedef 830]
[Statedef 840]
"""
ZSS = """#-------
# 強パンチ
#△△△△△△
# Easy
[StateDef 400; type: S; # anim: 0;
\tanim: 300;]
if animTime = 0 {
\ttargetState{value: 840}
}

# Last
[StateDef 410;]"""
FIRE = Options(name="炎", move=300, start_time=2, more_moves=((310, 2), (400, 5), (410, 0)))


def with_moves(folder, newline="\r\n"):
    path = make_character(folder / "hero", "utf-8", newline)
    for name, text in (("hero.cns", CNS), ("hero.air", AIR), ("hero.zss", ZSS)):
        with (path.parent / name).open("ab") as file:
            file.write(text.replace("\n", newline).encode())
    change(path, b"hero.cmd", f"hero.cmd{newline}st5 = hero.zss".encode())
    return path


@pytest.fixture
def hero(tmp_path):
    return with_moves(tmp_path)


def text(hero, suffix):
    return hero.with_suffix(suffix).read_text("utf-8")


def test_moves_have_their_names_elements_and_throwers(hero):
    put(hero, FIRE)
    workspace = open_character(hero)
    moves = moves_of(workspace, workspace.definition)
    assert {n: (m.name, m.elements, m.thrower) for n, m in moves.items() if 300 <= n < 900} == {
        300: ("Light", (0, 2, 5), None),
        310: ("", (), None),
        400: ("強パンチ / Easy", (0, 2, 5), None),
        410: ("Last", (), None),
        800: ("Throw", (), None),
        820: ("Thrown", (), 800),
        821: ("", (), 800),
        830: ("", (), 800),
        840: ("", (), 400),
    }


def test_a_starter_on_an_element_survives_retiming_and_starts_once(hero):
    assert "States 300, 310, 400, 410 start it" in str(put(hero, FIRE).report)
    assert shown(hero, 300, 30) == shown(hero, 310, 30) == [0] * 2 + [1] * 4 + [0] * 24
    change(hero.with_suffix(".air"), b"0,0, 0,0, 2", b"0,0, 0,0, 6")
    assert (shown(hero, 300).index(1), shown(hero, 310).index(1)) == (6, 2)


def test_a_zss_move_gets_zss_after_its_heading(hero):
    put(hero, replace(FIRE, start_when="MoveHit"))
    wanted = (
        r"anim: 300;\]\n# XYangle begin .*\n"
        r"ignoreHitPause persistent\(0\) if AnimElem = 3, >= 0 && MoveHit \{\n"
        r'\thelper\{name: "XYangle 7100"; stateno: 7100; id: 7100; postype: p1\}\n\}\n'
        r"# XYangle end .*\nif animTime"
    )
    assert re.search(wanted, text(hero, ".zss"))


@pytest.mark.parametrize("state", [820, 821, 840])
def test_a_victims_state_is_refused(hero, state):
    before = contents(hero.parent)
    with pytest.raises(UserError, match=f"puts the opponent in state {state}"):
        put(hero, replace(FIRE, more_moves=((state, 0),)))
    assert contents(hero.parent) == before


@pytest.mark.parametrize("key", ["start_when", "end_when"])
def test_a_command_must_be_the_characters(hero, key):
    change(hero.with_suffix(".cmd"), b"[Statedef", b'[Command]\r\nname = "hold_x"\r\n[Statedef')
    put(hero, replace(FIRE, **{key: 'Command = "hold_x"'}))
    with pytest.raises(UserError, match='no command "Hold_x"'):
        put(hero, replace(FIRE, **{key: 'command!="Hold_x"'}))


def test_an_edited_zss_starter_is_asked_about_and_never_cut_in_two(hero):
    put(hero, FIRE)
    change(hero.with_suffix(".zss"), b"AnimElem = 3", b"AnimElem = 2")
    with pytest.raises(EditedByHand):
        put(hero, FIRE)
    put(hero, FIRE, overwrite_edits=True)
    change(hero.with_suffix(".zss"), b"p1}", b"p1} playSnd{value: 1, 0}")
    with pytest.raises(NotRecognised):
        remove(hero, "炎")
    remove(hero, "炎", overwrite_edits=True)
    assert "playSnd{value: 1, 0}\n}" in text(hero, ".zss")


def test_code_on_the_line_of_a_zss_heading_is_named(hero):
    change(hero.with_suffix(".zss"), b"300;]\r\n", b"300;] ")
    with pytest.raises(UserError, match="Start a new line"):
        put(hero, FIRE)


MOVES = st.lists(
    st.tuples(st.sampled_from([300, 310, 400, 410]), st.sampled_from([0, 2, 3])), max_size=5
)
MISHAPS = st.sampled_from(["none", "record", "marks", "rename"])


@settings(max_examples=25, deadline=None)
@given(st.sampled_from(["\r\n", "\n"]), st.lists(st.tuples(MOVES, MISHAPS), min_size=1, max_size=4))
def test_any_history_has_one_starter_a_move_and_remove_gives_back_every_byte(
    tmp_path_factory, newline, history
):
    hero, name = with_moves(tmp_path_factory.mktemp("history"), newline), "a"
    before, origin = contents(hero.parent), Origin("Effect", ["card"], "id")
    for moves, mishap in history:
        (move, time), *more = moves or [(None, 0)]
        name += "b" * (mishap == "rename")
        options = Options(name=name, move=move, start_time=time, more_moves=tuple(more))
        install(effect(art(1)), options, hero, origin=origin)
        code = text(hero, ".cns") + text(hero, ".zss")
        states = re.split(r"(?i)\[statedef (\d+)", code)[1:]
        found = [
            int(n)
            for n, body in zip(states[::2], states[1::2], strict=True)
            for _ in re.findall(r"\bstateno\W+7100", body)
        ]
        assert found == sorted(state for state, _ in set(moves))
        if mishap == "marks":
            for path in (hero.with_suffix(".cns"), hero.with_suffix(".zss")):
                path.write_bytes(re.sub(rb"\r?\n[;#] XYangle[^\r\n]*", b"", path.read_bytes()))
        elif mishap == "record":
            (hero.parent / RECORD_NAME).unlink()
            install(effect(art(1)), options, hero, origin=origin, overwrite=True)
    remove(hero, name)
    assert contents(hero.parent) == before
