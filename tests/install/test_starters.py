"""The starter in the author's own state file."""

import re
from dataclasses import replace

import pytest

from xyangle_addon.effect.boxes import box_action
from xyangle_addon.effect.model import Clsn
from xyangle_addon.export.options import Contact, Format, Options
from xyangle_addon.install.errors import EditedByHand, NotRecognised
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.ownership.record import RECORD_NAME
from xyangle_addon.install.trial.copy import DEF_NAME, make_trial_copy
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.check import check_character
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player

from .characters import STATE, art, change, contents, effect, make_character

MOVES = """[Statedef 200] ; 弱パンチ
type = S ; 立ち
; [State 200, not this]

; 終わり
[State 200, End]
type = ChangeState
trigger1 = Time = 20
value = 0
[statedef 210]
[State 210]
type = Null
trigger1 = 1"""
FIRE = Options(name="炎", move=200, start_time=3)


def with_moves(folder, encoding="cp932", newline="\r\n"):
    path = make_character(folder / "hero", encoding, newline)
    with (path.parent / "hero.cns").open("ab") as file:
        file.write(MOVES.replace("\n", newline).encode(encoding.removesuffix("-sig")))
    return path


@pytest.fixture
def hero(tmp_path):
    return with_moves(tmp_path)


def shown(path, state, ticks=10):
    game = Player(make_content(character=Character(path)), state=state)
    return [sum(quad.kind == "explod" for quad in quads) for quads in game.play(ticks)]


def put(path, options=FIRE, **consent):
    return install(effect(art(1)), options, path, **consent)


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\r\n", "\n"])
def test_it_starts_the_effect_follows_the_settings_and_leaves_no_trace(tmp_path, encoding, newline):
    hero = with_moves(tmp_path, encoding, newline)
    before = contents(hero.parent)
    assert "State 200 starts it" in str(put(hero).report)
    assert shown(hero, 200) == [0, 0, 0, 1, 1, 1, 1, 0, 0, 0]
    assert not check_character(Character(hero).definition)
    assert not put(hero).changed
    put(hero, replace(FIRE, start_time=0))
    assert shown(hero, 200) == [1] * 4 + [0] * 6
    put(hero, replace(FIRE, move=210))
    assert (sum(shown(hero, 200)), sum(shown(hero, 210))) == (0, 4)
    put(hero, replace(FIRE, move=None))
    assert contents(hero.parent)["hero.cns"] == before["hero.cns"]
    put(hero)
    assert not remove(hero, "炎").notes
    assert contents(hero.parent) == before


def test_it_comes_before_the_states_own_controllers_and_their_comments(hero):
    put(hero)
    text = (hero.parent / "hero.cns").read_text("cp932")
    assert re.search(r"type = S ; 立ち\n; XYangle begin starter .*\n\[State 7100, XYangle ", text)
    assert re.search(r"; XYangle end starter .*\n; \[State 200, not this\]\n\n; 終わり", text)


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_two_effects_share_a_move(hero, order):
    before = contents(hero.parent)
    for name in "ab":
        put(hero, replace(FIRE, name=name))
    assert max(shown(hero, 200)) == 2
    remove(hero, order[0])
    assert max(shown(hero, 200)) == 1
    remove(hero, order[1])
    assert contents(hero.parent) == before


def test_it_is_found_without_the_record_or_without_its_marks(hero):
    states, original = hero.parent / "hero.cns", contents(hero.parent)["hero.cns"]
    put(hero)
    (hero.parent / RECORD_NAME).unlink()
    put(hero, replace(FIRE, start_time=1))
    states.write_bytes(re.sub(rb"; XYangle.*\n", b"", states.read_bytes()))
    put(hero, replace(FIRE, start_time=2))
    assert shown(hero, 200, 4) == [0, 0, 1, 1]
    remove(hero, "炎")
    assert states.read_bytes() == original


def test_an_edited_starter_is_replaced_only_with_consent(hero):
    put(hero)
    change(hero.parent / "hero.cns", b"Time = 3", b"Time = 3 && Power > 0")
    with pytest.raises(EditedByHand, match=r"hero\.cns"):
        put(hero)
    put(hero, overwrite_edits=True)
    assert sum(shown(hero, 200)) == 4


def test_a_starter_with_another_heading_is_not_passed_over_in_silence(hero):
    put(hero)
    change(hero.parent / "hero.cns", b"[State 7100, XYangle", b"[State 200, mine")
    with pytest.raises(NotRecognised, match="the Helper at line"):
        remove(hero, "炎")
    assert "start twice" in str(put(hero, overwrite_edits=True).notes)


def test_a_zss_effect_gets_a_cns_starter(hero):
    put(hero, replace(FIRE, format=Format.ZSS))
    assert b"type = Helper" in (hero.parent / "hero.cns").read_bytes()


def test_each_languages_own_file_gets_one(hero):
    (hero.parent / "ja.cns").write_text(STATE.format(200))
    with hero.open("ab") as file:
        file.write(b"[ja.Files]\nst = ja.cns\ncmd = hero.cmd\nanim = hero.air\nsprite = hero.sff\n")
    before = contents(hero.parent)
    put(hero)
    assert all(b"stateno = 7100" in contents(hero.parent)[name] for name in ("ja.cns", "hero.cns"))
    remove(hero, "炎")
    assert contents(hero.parent) == before


def test_a_move_that_cannot_take_it_changes_nothing(tmp_path):
    hero = with_moves(tmp_path / "chars")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/common1.cns").write_text(STATE.format(40))
    full = "\n[Statedef 300]\n" + "[State 300]\ntype = Null\ntrigger1 = 1\n" * 512
    with (hero.parent / "hero.cns").open("a") as file:
        file.write(full)
    put(hero, Options(name="other"))
    before = contents(tmp_path)
    causes = {999: "no state 999", 7100: "no state 7100", 40: "other characters", 300: "no room"}
    for move, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            put(hero, replace(FIRE, move=move))
    assert contents(tmp_path) == before


def test_another_def_with_the_same_move_is_named(hero):
    (hero.parent / "ai.def").write_bytes(hero.read_bytes())
    assert '"ai.def" has this move too' in str(put(hero).notes)


def test_the_effect_that_a_contact_starts_must_be_there_and_stay(hero):
    before = contents(hero.parent)
    ball = replace(effect(art(2)), boxes=box_action([Clsn(((0, 0, 9, 9),))] * 4, 320))
    options = replace(FIRE, on_contact=Contact.NEXT, next_effect="burst", eight_bit=True)
    with pytest.raises(UserError, match="Export that first"):
        install(ball, options, hero)
    burst = put(hero, Options(name="burst"))
    installed = install(ball, options, hero)
    assert f"stateno = {burst.state}" in installed.export.text
    assert Character(hero).actions[installed.anims[ball.boxes]].frames[0].attacks
    with pytest.raises(UserError, match='First remove "炎"'):
        remove(hero, "burst")
    for name in ("炎", "burst"):
        remove(hero, name)
    assert contents(hero.parent) == before


def test_try_it_has_the_player_perform_the_move(hero, tmp_path):
    put(hero)
    (tmp_path / "trial").mkdir()
    make_trial_copy(effect(art(1)), FIRE, hero, tmp_path / "trial")
    game = Player(make_content(character=Character(tmp_path / "trial" / DEF_NAME)), state=210)
    game.root.ctrl = 1
    counts = [sum(quad.kind == "explod" for quad in quads) for quads in game.play(30)]
    assert counts == [0] * 23 + [1] * 4 + [0] * 3
