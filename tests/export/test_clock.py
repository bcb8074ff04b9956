"""Start When, End When, loop markers and speeds, as the player runs their text."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xyangle_addon.effect.holding import with_actions_cut, with_held_cels
from xyangle_addon.effect.model import Cel
from xyangle_addon.export.build import build
from xyangle_addon.export.conditions import parents_formula
from xyangle_addon.export.options import Anchor, Ending, Options
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.expression.printer import print_expression
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.preview.assets import gather_assets
from xyangle_addon.preview.playback import play_effect

from ..install.characters import art, effect, picture
from .playing import player
from .test_fight import COUNT, ball, place, with_code

HELPER = Options(state=9000, move=200)
AURA = replace(HELPER, loop_frames=(2, 5), end_when="var(3)")


def ticks_shown(options, count, act):
    """The effect's tick that each of the game's shows, going by the sprite's place."""
    made = ball(ticks=8)
    made.sprites[0].position[:, 0] = np.arange(8)
    game, shown = player(build(made, options), options), ""
    for tick in range(count):
        act(game.root, tick)
        shown += str(round((at[0] - 400) / 4)) if (at := place(game)) else "."
    assert shown[-1] != "." or not (game.world.helpers(0) or game.world.explods)
    return shown


def release_at(when):
    def act(root, tick):
        root.vars[3] = int(tick == when)

    return act


@pytest.mark.parametrize(
    ("changes", "when", "wanted"),
    [
        ({}, 99, "01234234234234"),
        ({}, 9, "012342342567.."),
        ({}, 8, "01234234567..."),
        ({}, 1, "0567.........."),
        ({}, 0, ".............."),
        ({"loop_frames": (0, 3)}, 7, "012012034567.."),
        ({"loop_frames": (5, 99)}, 12, "012345675675.."),
        ({"loop_frames": None}, 4, "0123.........."),
        ({"loop_frames": None, "loop": True}, 11, "01234567012..."),
        ({"end_when": "Time = 6"}, 99, "012342567....."),
    ],
)
def test_the_middle_repeats_until_end_when_holds(changes, when, wanted):
    assert ticks_shown(replace(AURA, **changes), 14, release_at(when)) == wanted


@pytest.mark.parametrize(("ending", "wanted"), [(Ending.AUTO, "567."), (Ending.NEVER, "3423")])
def test_the_end_plays_when_the_move_ends(ending, wanted):
    def leave(root, tick):
        if tick == 6:
            root.change_state(0)

    assert ticks_shown(replace(AURA, ending=ending), 10, leave) == "012342" + wanted


def test_a_hit_pause_holds_the_loop_and_its_end():
    def act(root, tick):
        root.vars[3], root.hit_pause = int(tick == 7), root.hit_pause + 5 * (tick == 5)

    assert ticks_shown(replace(AURA, freeze_in_hit_pause=True), 14, act) == "0123444444567."


def test_a_state_that_enters_itself_again_has_one_loop_at_a_time():
    options = replace(HELPER, loop=True)
    game = player(build(ball(), options), options)
    for tick in range(20):
        game.root.time *= tick % 5 > 0
        game.advance()
        assert len(game.world.helpers(0)) == 1


def test_markers_in_the_loop_fire_on_each_pass_and_those_in_the_end_once():
    options = with_code(AURA, COUNT.format("go", ""), ("go", 0), ("go", 3), ("go", 5))
    game = player(build(ball(ticks=8), options), options)
    for tick in range(20):
        release_at(10)(game.root, tick)
        game.advance()
    assert game.root.vars[1] == 1 + 3 + 1


@settings(max_examples=40, deadline=None)
@given(st.lists(st.booleans(), min_size=9, max_size=9), st.data(), st.booleans())
def test_each_tick_of_a_looping_effect_shows_the_pictures_of_that_tick(visible, data, held):
    first = data.draw(st.integers(0, 8))
    stop, when = data.draw(st.integers(first + 1, 9)), data.draw(st.integers(1, 20))
    cels = [Cel(picture(1), 2), Cel(picture(2), 1), Cel(picture(3), 3), Cel(picture(4), 1)]
    made = effect(replace(art(1), cels=cels), art(5), art(6), ticks=9)
    made.sprites[0].visible[:], made.sprites[1].visible[:] = visible, visible[::-1]

    def pictures(played, options, count):
        assets = gather_assets(played, options.first_anim)
        export = build(played, options, assets.artwork)
        game = Player(make_content(export.starter + export.text, assets.actions, assets.sprites))
        images = [image.sum() for image in assets.images]
        return [sorted(images[assets.image_indices[q.sprite]] for q in t) for t in game.play(count)]

    straight = pictures(made, HELPER, 9)
    looping = [*range(first), *[*range(first, stop)] * 20]
    order = [*looping[:when], *range(stop, 9)]
    cut = with_actions_cut(made, (first, stop))
    options = replace(HELPER, loop_frames=(first, stop), end_when=f"Time = {when}")
    played = pictures(with_held_cels(cut) if held else cut, options, len(order) + 1)
    assert played == [*(straight[tick] for tick in order), []]


@pytest.mark.parametrize(("when", "wanted"), [(1, "...01234567..."), (5, ".....01234567.")])
def test_start_when_waits_from_its_time_and_starts_once(when, wanted):
    def act(root, tick):
        root.vars[3] = int(tick >= when)

    assert ticks_shown(replace(HELPER, start_time=3, start_when="var(3)"), 14, act) == wanted


def test_a_spark_starts_in_the_hit_pause():
    def act(root, tick):
        root.hit_pause += 6 * (tick == 2)

    assert ticks_shown(replace(HELPER, start_when="HitPauseTime"), 12, act) == "..01234567.."


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ('Command != "x" || !Ctrl', '(parent,Command!="x")||!(parent,Ctrl)'),
        ("var(var(1)) = [1,Life]", "(parent,var((parent,var(1))))=[1,(parent,Life)]"),
        ("abs(Vel x) > pi", "abs((parent,Vel x))>pi"),
        ("enemynear(var(2)),Life", "enemynear((parent,var(2))),Life"),
        ("Const(size.xscale)", "parent,Const(size.xscale)"),
    ],
)
def test_every_trigger_asks_the_character(typed, written):
    assert print_expression(parents_formula(typed).node) == written


@pytest.mark.parametrize("key", ["start_when", "end_when", "speed", "speed_up"])
@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("MoveHti", "no trigger"),
        ("(1", "ends too early"),
        ("Time　> 1", "full-width"),
        ('Command = "溜め"', "outside ASCII"),
        ('Command = "a;b"', "plain name"),
        ("var(1) := 2", "sets a variable"),
        ("1, 2", "a list"),
    ],
)
def test_an_expression_that_would_not_work_is_refused(key, typed, said):
    with pytest.raises(UserError, match=said):
        build(ball(), replace(HELPER, anchor=Anchor.STAGE, **{key: typed}))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"loop_frames": (5, 5)}, "loop is empty"),
        ({"loop_frames": (20, 30)}, "loop is empty"),
        ({"end_when": "target,Life"}, "cannot reach"),
        ({"end_when": "Ctrl", "state": None}, "need a helper"),
        ({"speed": float("nan"), "anchor": Anchor.STAGE}, "speed must be"),
    ],
)
def test_settings_that_cannot_work_are_refused(changes, said):
    with pytest.raises(UserError, match=said):
        build(ball(), replace(HELPER, **changes))


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize("speeds", [(5, 0), (-2.5, 1), (0, 4), (1, -3)])
@pytest.mark.parametrize("typed", [False, True])
def test_a_speed_is_read_once_and_the_flight_ends_at_any_edge(facing, speeds, typed):
    forward, up = ("fvar(1)", "fvar(2)") if typed else speeds
    options = replace(HELPER, anchor=Anchor.STAGE, loop=True, speed=forward, speed_up=up)
    game = player(build(ball(), options), options, facing=facing)
    game.root.fvars[1], game.root.fvars[2] = speeds
    places = [place(game)]
    game.root.fvars[1] = game.root.fvars[2] = 0
    while places[-1]:
        places.append(place(game))
        assert len(places) < 200
    steps = np.diff(places[:-1], axis=0) / 4
    assert steps == pytest.approx(
        np.tile((facing * speeds[0], -speeds[1]), (len(steps), 1)), abs=0.01
    )
    beyond = (np.abs(np.subtract(places[-2], (640, 360))) - (640, 360)).max() / 4
    assert 38 <= beyond <= 46 and not game.world.helpers(0)


def test_the_preview_flies_at_the_speed_of_its_move():
    options = replace(HELPER, anchor=Anchor.STAGE, speed="ifelse(StateNo = 200, 3, 9)")
    frames = play_effect(ball(), options).frames
    assert frames[1].corners[0, 0, 0] - frames[0].corners[0, 0, 0] == pytest.approx(4 * 3)
