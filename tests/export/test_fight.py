"""Starters, anchors, hits and the author's controllers, as the player runs their text."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.effect.boxes import box_action
from xyangle_addon.effect.holding import with_held_cels
from xyangle_addon.effect.model import Cel, Clsn
from xyangle_addon.export.build import build
from xyangle_addon.export.options import Anchor, Contact, Ending, Format, HitBy, Options, OwnCode
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.cns import read_cns
from xyangle_addon.mugen.engine import Engine, Screen
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.preview.assets import gather_assets
from xyangle_addon.preview.playback import PlaybackSetup, play_effect

from ..install.characters import art, effect, picture
from .playing import player

HELPER = Options(state=9000)
FIREBALL = replace(HELPER, anchor=Anchor.STAGE, speed=5, loop=True, on_contact=Contact.END)
BOX = (-5, -60, 15, -40)
COUNT = "[State 0, {}]\ntype = ParentVarAdd\n{}var(1) = 1\n"


def ball(ticks=10, clsn=None, z=0):
    """It holds still, 20 ahead and 50 up."""
    made = effect(art(1), ticks=ticks)
    made.sprites[0].position[:] = (20, -50, z)
    return replace(made, boxes=clsn and box_action([clsn] * ticks, 320))


def with_code(options, text, *markers):
    return replace(options, own_code=OwnCode(text, "own", markers))


def place(game):
    """Of the sprite on the next tick, in screen pixels. None if it is not there."""
    return next(((q.pose.x, q.pose.y) for q in game.step() if q.kind == "explod"), None)


def controllers(export, kind):
    states = read_cns(export.text)[0]
    return [each for state in states for each in state.controllers if each.kind == kind]


@pytest.mark.parametrize("anchor", list(Anchor))
def test_the_helper_has_a_pos_only_where_that_moves_the_effect(anchor):
    options = replace(HELPER, anchor=anchor)
    assert ("pos =" in build(ball(), options).starter) == (anchor is Anchor.STAGE)
    assert "pos =" not in build(ball(), replace(options, move=200)).starter


def test_in_a_move_the_starter_waits_out_a_hit_pause_before_the_start_time():
    options = replace(HELPER, move=200, start_time=5)
    game = player(build(ball(), options), options)
    game.advance()
    game.root.hit_pause = 7
    shown = [place(game) is not None for _ in range(30)]
    assert shown == [False] * 11 + [True] * 10 + [False] * 9


@pytest.mark.parametrize("facing", [1, -1])
def test_each_anchor_moves_with_its_own(facing):
    def moved(anchor):
        options = replace(HELPER, anchor=anchor)
        game = player(build(ball(), options), options, facing=facing)
        before = place(game)
        game.root.x, game.root.y = game.root.x + 10, -30
        game.world.opponent.x += 7
        return before, tuple(np.subtract(place(game), before) / 4)

    assert moved(Anchor.PLAYER) == ((400 + facing * 80, 460), (10, -30))
    assert moved(Anchor.STAGE) == ((400 + facing * 80, 460), (0, 0))
    assert moved(Anchor.OPPONENT) == ((400 + facing * 640, 460), (7, 0))
    assert moved(Anchor.SCREEN) == (pytest.approx((640 + 80, 612 - 200)), (0, 0))


def test_a_deep_sprite_is_right_on_the_very_tick_that_the_player_steps():
    options = replace(HELPER, move=200)
    step = "[State 0]\ntype = PosAdd\ntrigger1 = Time = 2\nx = 35\n"
    game = player(build(ball(z=100), options), options, before=step)
    places = [place(game) for _ in range(5)]
    assert places[2] == places[3] != places[1]


@pytest.mark.parametrize(("facing", "speed"), [(1, 5), (-1, 5), (1, -5)])
def test_a_projectile_flies_level_and_ends_once_it_is_off_the_screen(facing, speed):
    options = replace(FIREBALL, speed=speed)
    game = player(build(ball(), options), options, facing=facing)
    places = [place(game)]
    game.root.y, game.root.move_type = -40, "H"
    game.root.change_state(5000)
    while places[-1]:
        places.append(place(game))
        assert len(places) < 100
    x, y = np.array(places[:-1]).T
    assert x[0] == 400 + facing * 80 and set(np.diff(x)) == {facing * speed * 4} and set(y) == {460}
    past_the_edge, bound = abs(x[-1] - 640) - 640, 4 * (4 + 40)  # With half its width.
    assert past_the_edge <= bound <= past_the_edge + 4 * abs(speed)
    assert not game.world.explods and not game.world.helpers(0)


def test_only_an_effect_with_boxes_has_a_hitdef_and_only_a_hurt_box_can_be_hit():
    def kinds(clsn):
        text = build(ball(clsn=clsn), FIREBALL).text
        assert not check_text(text)
        return ["type = HitDef" in text, "value = SCA" in text, "HitOverride" in text]

    assert kinds(None) == [False, True, False]
    assert kinds(Clsn(attack=(BOX,))) == [True, True, False]
    assert kinds(Clsn(hurt=(BOX,)))[::2] == [False, True]


def test_the_boxes_are_an_action_and_are_played_with_the_effect():
    ticks = [Clsn()] * 3 + [Clsn((BOX,), ((0, 0, 4, 4),))] * 2 + [Clsn()] * 5
    made = replace(ball(), boxes=box_action(ticks, 320))
    air = "\n".join(build(made, FIREBALL).artwork.air_lines(defaultdict(lambda: (0, 0))))
    assert "Clsn1: 1\n  Clsn1[0] = -5, -60, 15, -40\nClsn2: 1\n  Clsn2[0] = 0, 0, 4, 4\n-1" in air
    frames = play_effect(made, FIREBALL, PlaybackSetup(facing=-1)).frames
    assert [len(frame.attack) for frame in frames] == [len(tick.attack) for tick in ticks]
    assert frames[4].attack[0] == pytest.approx((640 - 4 * 35, 612 - 240, 640 - 4 * 15, 612 - 160))


@pytest.mark.parametrize("long", [False, True])
def test_on_contact_it_goes_on_ends_or_starts_another_at_its_boxes(long):
    burst = build(ball(ticks=4), replace(HELPER, state=9500, first_id=9500))
    filler = "[State 0]\ntype = Null\ntrigger1 = 1\n" * 500 * long

    def played(contact):
        options = replace(FIREBALL, speed=0, on_contact=contact, next_state=9500)
        options = replace(options, ending=Ending.NEVER)
        export = build(ball(clsn=Clsn((BOX,))), with_code(options, filler))
        both = replace(export, text=export.text + burst.text)
        game = player(both, options, hits=True)
        places = [place(game) for _ in range(8)]
        game.root.change_state(0)
        game.advance()
        return places, len(game.world.helpers(0))

    here, there = (480, 460), (480 + 4 * 5, 460 - 4 * 50)
    assert played(Contact.GO_ON) == ([here] * 8, 1)
    assert played(Contact.END) == ([here] + [None] * 7, 0)
    assert played(Contact.NEXT) == ([here] + [there] * 4 + [None] * 3, 0)


def test_the_authors_hitdef_is_kept_as_typed_and_completed():
    own = (
        "[State 0]\ntype = HitDef\ntrigger1 = 1\nattr = S, NP ; 弾\nhitsound = S5,0\nguard.dist = 9"
    )
    export = build(ball(clsn=Clsn((BOX,))), with_code(replace(FIREBALL, engine=Engine.IKEMEN), own))
    assert len(controllers(export, "HitDef")) == 1
    assert (
        "attr = S, NP\r\nhitsound = S5,0\r\nguard.dist = 9\r\nsparkxy = 0, -50\r\n" in export.text
    )


@pytest.mark.parametrize(
    ("speed", "rule", "attr"),
    [
        (5, HitBy.AUTO, "SCA, AP"),
        (0, HitBy.AUTO, "SCA, AA, AP"),
        (5, HitBy.ATTACKS, "SCA, AA, AP"),
        (0, HitBy.PROJECTILES, "SCA, AP"),
    ],
)
def test_only_a_projectile_can_hit_a_projectile_unless_the_author_chooses(speed, rule, attr):
    text = build(ball(clsn=Clsn(hurt=(BOX,))), replace(FIREBALL, speed=speed, hit_by=rule)).text
    assert f"type = HitBy\r\ntrigger1 = 1\r\nvalue = {attr}\r\n" in text


@pytest.mark.parametrize(
    ("changes", "line", "attr", "has_key"),
    [
        ({}, "", ", SA", False),
        ({"engine": Engine.IKEMEN}, "", "S, SA", True),
        ({"has_ikemenversion": True}, "", "S, SA", True),
        ({}, "IgnoreReversalDef = 0", "S, SA", False),
        ({"engine": Engine.IKEMEN}, "ignorereversaldef = 0", "S, SA", False),
    ],
)
def test_a_hitdef_passes_a_reversal_in_the_way_of_its_engine(changes, line, attr, has_key):
    """Both forms were fought against a ReversalDef, in MUGEN 1.1b1 and in Ikemen."""
    own = f"[State 0]\ntype = HitDef\ntrigger1 = 1\nattr = S, SA\n{line}"
    text = build(ball(clsn=Clsn((BOX,))), with_code(replace(FIREBALL, **changes), own)).text
    assert f"attr = {attr}\r\n" in text and ("ignorereversaldef" in text) == has_key


def test_for_mugen_each_hitdef_is_renewed_after_a_touch_and_withdrawn_after_a_contact():
    """MUGEN 1.1b1 fills in the state type on a touch, and a counter then takes the helper."""
    hitdef = "[State 0]\ntype = HitDef\ntrigger1 = var(0) = {0}\nattr = S, SP\ndamage = {0}\n"
    own = hitdef.format(1) + "persistent = 0\n" + hitdef.format(2)
    made = ball(clsn=Clsn((BOX,)))
    export = build(made, with_code(FIREBALL, own))
    assert controllers(export, "ReversalDef") and not check_text(export.text)
    for number, renewal in enumerate(controllers(export, "HitDef")[:2], 1):
        assert f"trigger1 = var(14) = {number}\r\ntrigger1 = HitDefAttr = SCA" in export.text
        assert f"getpower = (var(14):={number})*0, 0" in export.text
        assert renewal.parameters["damage"][0].value == number
        assert "persistent" not in renewal.parameters
    assert (
        "HitDefAttr"
        not in build(made, with_code(replace(FIREBALL, engine=Engine.IKEMEN), own)).text
    )


@pytest.mark.parametrize(
    ("lines", "engine", "powers"),
    [
        ("attr = S, SP\ndamage = 60, 6", Engine.MUGEN, (42, 21)),
        ("attr = S, HP\ndamage = 60", Engine.MUGEN, (42, 21)),
        ("attr = S, HP\ndamage = 60", Engine.IKEMEN, (0, 0)),
        ("attr = S, SP\ndamage = 60\ngetpower = ifelse(1, 31, 2)", Engine.MUGEN, (31, 15)),
        ("attr = S, SP\ngetpower = 30, 4", Engine.IKEMEN, (30, 4)),
    ],
)
def test_the_helper_awards_the_power_that_the_engine_would(lines, engine, powers):
    options = with_code(
        replace(HELPER, engine=engine), f"[State]\ntype=HitDef\ntrigger1=1\n{lines}"
    )
    export = build(ball(clsn=Clsn((BOX,))), options)
    text = export.text.replace("type = PowerAdd", "type = ParentVarSet\r\nv = 1")
    for guarded, power in enumerate(powers):
        played = replace(export, text=text.replace("MoveGuarded", str(guarded)))
        game = player(played, options, hits=True)
        game.root.vars[1] = -1
        list(game.play(2))
        assert game.root.vars[1] == power


@pytest.mark.parametrize("contact", [Contact.GO_ON, Contact.END])
@pytest.mark.parametrize("hits", [False, True])
@pytest.mark.parametrize("next_state", [None, 0])
def test_the_move_can_ask_about_its_effect_until_it_ends_or_starts_again(contact, hits, next_state):
    options = replace(HELPER, on_contact=contact)
    export = build(ball(ticks=4, clsn=Clsn((BOX,))), options)
    asking = "".join(
        f"[State 0]\ntype = VarSet\ntrigger1 = 1\nvar({index}) = {code}\n"
        for index, code in enumerate(export.triggers.values())
    )
    game = player(export, options, before=asking, hits=hits)
    list(game.play(2))
    assert game.root.vars[0] == 1
    list(game.play(20))
    assert game.root.vars[:3] == [hits, hits, 0] and not game.world.explods
    spent = game.world.helpers(0)
    game.root.change_state(next_state)
    game.advance()
    assert not any(helper.alive for helper in spent)


@pytest.mark.parametrize(("size", "factor"), [((1280, 720), 1), ((640, 480), 4 / 3)])
@pytest.mark.parametrize("height", [180, 100])
def test_a_backdrop_grows_to_fill_a_taller_window(size, factor, height):
    made, options = ball(), replace(HELPER, anchor=Anchor.SCREEN)
    sprite = made.sprites[0]
    sprite.scale[:] = np.divide((320, height), sprite.art.size)
    sprite.position[:, :2] = (0, -63) - sprite.art.corners.mean(axis=0) * sprite.scale[0]
    game = player(build(made, options), replace(options, screen=Screen(size)))
    [corners] = [quad.corners for quad in game.step() if quad.kind == "explod"]
    half = np.array([160, height / 2]) * size[0] / 320 * (factor if height == 180 else 1)
    assert corners[[0, 2]] == pytest.approx(np.add([-half, half], np.divide(size, 2)), abs=0.5)


def test_the_opponent_anchor_prefers_whom_the_starter_has_hit():
    options = replace(HELPER, anchor=Anchor.OPPONENT)
    game = player(build(ball(), options), options, hits=True)
    assert game.root.has_target and place(game) == (400 + 640, 460)
    assert not any("enemynear" in str(note) for note in game.notes)


@pytest.mark.parametrize("start_time", [0, 3])
def test_a_tick_of_the_effect_fires_once_however_long_it_is_held(start_time):
    options = replace(HELPER, freeze_in_hit_pause=True, start_time=start_time)
    options = with_code(options, COUNT.format("count", "trigger1 = var(0) <= 2\n"))
    game = player(build(ball(), options), options)
    for tick in range(30):
        game.advance()
        game.root.hit_pause += 6 * (tick == start_time + 2)
    assert game.root.vars[1] == 3


def test_markers_set_off_the_controllers_of_their_name():
    text = COUNT.format("音", "") + COUNT.format("Gone", "") + COUNT.format("no", "trigger1 = 0\n")
    options = with_code(HELPER, text, ("音", 2), ("音 ", 7), ("音", 50), ("Gone", -1), ("no", 4))
    export = build(ball(), options)
    game, counts = player(export, options), []
    for _ in range(10):
        game.advance()
        counts.append(game.root.vars[1])
    assert counts == [0, 0, 1, 1, 1, 1, 1, 2, 2, 2]
    assert [str(note)[:25] for note in export.notes] == ['own:4: "Gone" is left out']


@pytest.mark.parametrize(("speed", "times"), [(0, 3), (1, 1)])
def test_a_marker_fires_on_each_pass_of_a_loop_but_once_in_a_projectile(speed, times):
    options = with_code(replace(FIREBALL, speed=speed), COUNT.format("go", ""), ("go", 0))
    game = player(build(ball(), options), options)
    list(game.play(25))
    assert game.root.vars[1] == times


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("type = PlaySound\ntrigger1 = 1", 'own:2: MUGEN 1.1 has no controller "PlaySound"'),
        ("type = Null\ntrigger1 = (1", "own:3: "),
        ("type = Null\ntrigger1 = Tmie = 0", "own:3: "),
        ("type = DestroySelf\ntrigger1 = 1", "own:2: DestroySelf would take the helper away"),
        ("type = VarSet\ntrigger1 = 1\nvar(0) = 1", "own:1: The effect itself uses"),
        ("type = VarAdd\ntrigger1 = 1\nfv = 30\nvalue = 1", "own:1: The effect itself uses"),
        ("type = Null\ntrigger1 = fvar(39) := 1", "own:1: The effect itself uses"),
        ("type = PlaySnd\ntrigger1 = 1\nvalue = ５, 0", "own:4: Only a comment may"),
        ("type = Null\ntrigger1 = 1\n[Statedef 5]", "own:4: This line is no part"),
        ("type = PlaySnd\ntrigger1 = 1\nvalue 5, 0", "own:4: This line is no part"),
    ],
)
def test_a_fault_in_the_authors_code_is_named_by_its_line(code, said):
    with pytest.raises(UserError) as caught:
        build(ball(), with_code(HELPER, f"[State 0, mine]\n{code}"))
    assert str(caught.value).startswith(said)


def test_zss_has_the_authors_flags_before_the_block():
    own = (
        "[State 0]\ntype = PlaySnd\ntrigger1 = 1\nvalue = F5, 0\npersistent = 0\nignorehitpause = 1"
    )
    text = build(ball(), with_code(replace(HELPER, format=Format.ZSS), own)).text
    assert "ignoreHitPause persistent(0) if 1 {\r\n\tplaySnd{value: F5, 0}\r\n}" in text


@pytest.mark.parametrize(
    ("own", "zss"),
    [
        ("VarSet\nvar(20) = Time > 1", "var(20) := (Time>1);"),
        ("VarAdd\nsysfvar(1) = -2", "sysfvar(1) := sysfvar(1) + (-2);"),
        ("VarSet\nv = 21\nvalue = 3", "\nvar(21) := (3);"),
        ("VarAdd\nv = 21\nvalue = 3\npersistent = 1", "\nvar(21) := var(21) + (3);"),
        ("ParentVarAdd\nfvar(3) = 1", "parentvaradd{fv: 3; value: 1}"),
    ],
)
def test_zss_sets_variables_in_its_own_way(own, zss):
    options = replace(HELPER, format=Format.ZSS)
    assert zss in build(ball(), with_code(options, f"[State 0]\ntrigger1 = 1\ntype = {own}")).text


@pytest.mark.parametrize(
    ("own", "zss", "left_out"),
    [
        ("HitDef\nanimtype = Middle\nfall.xvel = 1", "animtype: Medium", ["fall.xvel"]),
        ("HitDef\npalfx.time = 9\npalfx.foo = 1\nredlife = 2", "palfx.time: 9", ["palfx.foo"]),
        ("PosFreeze\nx = 1\ny = 1", "posFreeze{}", ["x", "y"]),
        ("Helper\npostype = flont\nmap.speed = 2", "{postype: front; map.speed: 2}", []),
        ("NotHitBy\nvalue = SCA,NA,HTA,", "{value: SCA, NA, HT}", []),
        ("AfterImage\nalpha = 9, 9\ntime = 2", "afterImage{time: 2}", ["alpha"]),
        ("ReversalDef\nreversal.attr =", "reversalDef{reversal.attr: }", []),
        ("MapSet\nmap = 1\nvalue = 2", "mapSet{map: 1; value: 2}", []),
    ],
)
def test_zss_has_nothing_that_ikemen_passes_over_only_in_cns(own, zss, left_out):
    """Public characters have such lines, and Ikemen refuses them in ZSS."""
    options = with_code(replace(HELPER, format=Format.ZSS), f"[State 0]\ntrigger1=1\ntype = {own}")
    export = build(ball(clsn=Clsn((BOX,))), options)
    assert zss in export.text and [str(note).split('"')[1] for note in export.notes] == left_out
    assert not any(f"\t{key}:" in export.text for key in left_out)


def test_pasted_code_says_what_it_cannot_do():
    assert "no boxes" in str(build(ball(clsn=Clsn((BOX,))), Options()).notes[0])
    assert not build(ball(), with_code(Options(anchor=Anchor.STAGE), "; only a comment")).notes
    with pytest.raises(UserError, match="can only follow the player"):
        build(ball(), Options(anchor=Anchor.OPPONENT))


@pytest.mark.parametrize("last", [-1, 2])
def test_held_cels_show_what_the_action_does_and_wait_out_a_hit_pause(last):
    cels = [Cel(picture(1), 3), Cel(picture(2)[:0], 1), Cel(picture(3), 1), Cel(picture(4), last)]
    made = effect(replace(art(1), cels=cels), ticks=20)
    made.sprites[0].visible[[0, 9]] = False
    options = replace(HELPER, freeze_in_hit_pause=True)

    def pictures(played, pause):
        assets = gather_assets(played, options.first_anim)
        export = build(played, options, assets.artwork)
        game = Player(make_content(export.starter + export.text, assets.actions, assets.sprites))
        seen = []
        for tick in range(20 + pause):
            seen.append([assets.images[assets.image_indices[q.sprite]].sum() for q in game.step()])
            game.root.hit_pause += pause * (tick == 2)
        return seen

    plain = pictures(made, 0)
    assert len({tuple(each) for each in plain}) == 4
    assert pictures(with_held_cels(made), 0) == plain
    held = pictures(with_held_cels(made), 5)
    assert held[:3] + held[8:] == plain and held[3:8] == [plain[2]] * 5
