from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.export.build import build
from xyangle_addon.export.options import Anchor, Ending, Options, Steering
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.check import check_text

from ..effect.scenes import effect, keyed, sprite, turning
from .playing import PLACES, explods, player, worst_miss

HELPER = Options(state=9000)
SPIN = effect(sprite(30, rotation=turning("z", -3.0 * np.arange(30))))
IDLE = "".join(
    f"[Statedef {state}]\nmovetype = {kind}\n[State 0]\ntype = Null\ntrigger1 = 1\n"
    for state, kind in ((5, "I"), (5000, "H"))
)


def started(options, ticks=5):
    export = build(SPIN, options)
    game = player(replace(export, text=export.text + IDLE), options)
    list(game.play(ticks))
    return game


def angle(game, options):
    return explods(game.step(), options)[0].pose.angle


def is_clean(game):
    list(game.play(3))
    return not game.world.explods and len(game.world.actors) == 1


def test_it_leaves_nothing_at_its_end():
    assert is_clean(started(HELPER, 30))


@pytest.mark.parametrize(
    ("options", "hit", "ends"),
    [
        (HELPER, False, False),
        (HELPER, True, True),
        (replace(HELPER, loop=True), False, True),
        (replace(HELPER, ending=Ending.STATE), False, True),
        (replace(HELPER, ending=Ending.NEVER), True, False),
        (Options(loop=True), False, True),
    ],
)
def test_an_interrupted_move(options, hit, ends):
    game = started(options, 10)
    game.root.change_state(5000 if hit else 5)
    assert is_clean(game) == ends


def test_a_loop_ends_with_the_round():
    game = started(replace(HELPER, loop=True, ending=Ending.NEVER), 70)
    assert not is_clean(game)
    game.world.round_state = 4
    assert is_clean(game)


def test_two_copies_do_not_disturb_each_other():
    export = build(SPIN, HELPER)
    game = player(export, HELPER, before=export.starter.replace("Time = 0", "Time = 10"))
    shown = [sorted(q.pose.angle for q in quads if q.kind == "explod") for quads in game.play(42)]
    assert (shown[20], shown[35], shown[41]) == ([30, 60], [75], [])


@pytest.mark.parametrize("freeze", [False, True])
def test_hit_pause(freeze):
    options = replace(HELPER, freeze_in_hit_pause=freeze)
    game = started(options)
    game.root.hit_pause = 6
    assert (angle(game, options) == angle(game, options)) == freeze


@pytest.mark.parametrize("freeze", [False, True])
@pytest.mark.parametrize("is_super", [False, True])
def test_pauses(freeze, is_super):
    options = replace(
        HELPER, **{"freeze_in_super_pause" if is_super else "freeze_in_pause": freeze}
    )
    game = started(options)
    game.world.pause(6, is_super)
    game.step()
    assert (angle(game, options) == angle(game, options)) == freeze


@pytest.mark.parametrize("follow", [False, True])
def test_following(follow):
    options = replace(HELPER, anchor=Anchor.PLAYER if follow else Anchor.STAGE)
    walk = "[State 0]\r\ntype = PosAdd\r\ntrigger1 = Time > 0\r\nx = 2\r\n"
    quads = list(player(build(SPIN, options), options, before=walk).play(11))
    assert explods(quads[10], options)[0].pose.x == pytest.approx(400 + 80 * follow)


@pytest.mark.parametrize("loop", [False, True])
def test_past_512_controllers_it_chains_states(loop):
    paths = keyed(400, 12, seed=4, spread=(900, 900, 10)).sprites
    scene = effect(
        *(replace(item, visible=np.arange(12) // 4 == i % 3) for i, item in enumerate(paths))
    )
    options = replace(HELPER, loop=loop)
    export = build(scene, options)
    assert len(export.states) == 3 and not check_text(export.text)
    assert worst_miss(scene, export, options, ticks=16) <= 0.25


def test_too_many_explods_or_pasted_controllers_are_refused_with_the_count():
    with pytest.raises(UserError, match="needs 230 Explods"):
        build(keyed(230, 2, seed=1), HELPER)
    with pytest.raises(UserError, match="needs 600 controllers"):
        build(keyed(200, 2, seed=1), Options())


@pytest.mark.parametrize(("facing", "axis"), PLACES)
def test_steering_turns_the_whole_effect(facing, axis):
    steering = Steering("Time*7", "parent,fvar(3)", "-Time*2", "0.5+Time/50.0", pivot=(10, -80))
    scene, options = keyed(3, 40, seed=6, spread=(60, 50, 50)), replace(HELPER, steering=steering)

    def moved(points, tick):
        turn = turning("YXZ", (-7 * tick, -25, 2 * tick))[0]
        return turn.apply(points - (10, -80, 0)) * (0.5 + tick / 50) + (10, -80, 0)

    export = build(scene, options)
    assert not check_text(export.text)
    assert worst_miss(scene, export, options, facing, axis, moved, fvars={3: 25}) <= 0.25


def test_twist_turns_a_sprite_about_its_own_upright():
    pose = turning("xyz", (20, 30, 40))[0]
    twisted = effect(sprite(30, rotation=pose, position=(20, -50, 15), twist="Time*12"))
    keyed_by_hand = effect(
        sprite(30, rotation=pose * turning("y", -12.0 * np.arange(30)), position=(20, -50, 15))
    )
    assert worst_miss(keyed_by_hand, build(twisted, HELPER), HELPER) <= 0.25


def test_an_effect_without_steering_pays_nothing_for_it():
    assert "atan" not in build(keyed(2, 20, seed=1), HELPER).text


@pytest.mark.parametrize(
    "text", ["Time*", "1e-05", "Tmie", "1\r\n[State 1]", "+".join(["Time"] * 80)]
)
def test_steering_that_would_not_load_is_refused(text):
    with pytest.raises(UserError, match=r'^In "'):
        build(SPIN, replace(HELPER, steering=Steering(yaw=text)))


def test_steering_by_the_helpers_own_variable_is_refused():
    with pytest.raises(UserError, match=r"write parent,fvar\(3\)"):
        build(SPIN, replace(HELPER, steering=Steering(yaw="10+fvar(3)")))


def test_everything_at_once_fits_a_helpers_variables():
    more = {"shown_side": np.ones(20, np.int8), "opacity": np.linspace(1, 0, 20), "twist": "Time"}
    scene = effect(*(replace(item, **more) for item in keyed(2, 20, seed=1).sprites))
    steering = Steering("Time", "Time*2", "Time*3", "1+Time/99.0", pivot=(5, -9))
    assert not check_text(build(scene, replace(HELPER, steering=steering, loop=True)).text)
