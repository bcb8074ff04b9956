"""One export in other windows and engines, at the engines' limits, and in an interrupted move."""

from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.effect.model import Blend
from xyangle_addon.export.build import build
from xyangle_addon.export.options import Options
from xyangle_addon.export.snippet import Use, snippet
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.mugen.engine import MAX_EXPLODS, MAX_HELPERS, Engine, Screen

from ..effect.scenes import corners_in_space, cube, effect, keyed, seen_from, sprite, wrongly_hidden
from .playing import explods, eye_of, local_corners, player, worst_miss

HELPER = Options(state=9000)
PASTED = [Options(), Options(loop=True), Options(keyframes=True), Options(freeze_in_pause=False)]
GAMES = [(Engine.MUGEN, False), (Engine.IKEMEN, False), (Engine.IKEMEN, True)]
MOVING = keyed(1, 40, seed=1).sprites[0]
MIXED = effect(MOVING, sprite(40, position=(30, -50, 0), blend=Blend.ADD))


def at(size, options=HELPER):
    return replace(options, screen=Screen(size, options.screen.local_width))


def controller(kind, trigger, **parameters):
    lines = "".join(f"{key} = {value}\n" for key, value in parameters.items())
    return f"[State 0]\ntype = {kind}\ntrigger1 = {trigger}\n{lines}"


def miss(quads, scene, tick, options, axis, zoom=1):
    eye = eye_of(options, 1, axis, zoom)
    return max(
        abs(
            local_corners(quad, options, 1, axis, zoom)
            - seen_from(eye, corners_in_space(scene.sprites[index], tick))
        ).max()
        for index, quad in explods(quads, options).items()
    )


@pytest.mark.parametrize("zoom", [1, 0.625])
@pytest.mark.parametrize("width", [320, 1280])
@pytest.mark.parametrize("size", [(640, 480), (1280, 720), (1920, 1080)])
def test_one_export_is_right_in_every_window(size, width, zoom):
    scene, options = cube(20), replace(HELPER, screen=Screen(local_width=width))
    axis = (size[0] * 0.05, size[1] * 0.9)
    assert worst_miss(scene, build(scene, options), at(size, options), -1, axis, zoom=zoom) <= 0.25


@pytest.mark.parametrize("made_for", [(640, 480), (1280, 720)])
def test_a_cube_is_ordered_and_culled_at_the_edge_of_a_larger_window(made_for):
    scene, options, axis = cube(60, cull=True), at((1920, 1080)), (1870, 990)
    eye = eye_of(options, 1, axis)
    for tick, quads in enumerate(player(build(scene, at(made_for)), options, axis=axis).play(60)):
        drawn = list(explods(quads, options))
        assert not wrongly_hidden([corners_in_space(scene.sprites[i], tick) for i in drawn], eye)
        for index, face in enumerate(scene.sprites):
            ray = face.position[tick] - eye
            towards = face.rotation[tick][:, 2] @ ray / np.linalg.norm(ray)
            assert abs(towards) < 0.005 or (index in drawn) == (towards > 0)


def test_a_sprite_behind_the_eye_of_a_larger_window_is_not_drawn_inside_out():
    near = replace(MOVING, position=MOVING.position * 0 + (0, -60, -380))
    (quad,) = explods(player(build(effect(near), HELPER), at((1920, 1080))).step(), HELPER).values()
    assert 0 < quad.pose.scale_x < 1e-6


def test_without_room_for_the_gauge_it_plays_for_the_game_size_and_measures_later():
    scene, options, axis = cube(12), at((640, 480)), (180, 380)
    export = build(scene, HELPER)
    crowd = controller("Helper", "Time = 0", stateno=5, pos="0, -999") * (MAX_HELPERS - 1)
    text = export.text + "[Statedef 5]\n" + controller("DestroySelf", "Time = 4")
    game = player(replace(export, text=text), options, before=crowd, axis=axis)
    misses = [miss(game.step(), scene, tick, options, axis) for tick in range(12)]
    assert min(misses[:4]) > 1 and max(misses[6:]) <= 0.25
    game.step()
    assert game.world.actors == [game.root]


@pytest.mark.parametrize("options", [HELPER, Options()])
def test_a_mugen_1_0_character_under_zoom_in_stock_ikemen(options):
    scene, axis = cube(10), (400, 660)
    game = player(
        build(scene, options), options, engine=Engine.IKEMEN, zoom=0.625, mugen_version=1.0
    )
    fixed_lens = replace(options, engine=Engine.IKEMEN)
    for tick, quads in enumerate(game.play(10)):
        assert miss(quads, scene, tick, fixed_lens, axis, 0.625) <= 0.25


@pytest.mark.parametrize("window", [(1280, 960), (1280, 720), (1680, 720)])
def test_an_ikemen_window_of_another_shape_than_the_stage(window):
    scene = cube(10)
    assert (
        worst_miss(scene, build(scene, HELPER), HELPER, engine=Engine.IKEMEN, window=window) <= 0.25
    )


def test_ikemen_does_not_darken_it_in_its_own_super_pause():
    pause = controller("SuperPause", "Time = 2", time=5, movetime=5, anim=-1)
    game = player(build(MIXED, HELPER), HELPER, before=pause, engine=Engine.IKEMEN)
    assert [[quad.darkened for quad in quads] for quads in game.play(9)] == [[False] * 2] * 9


@pytest.mark.parametrize("options", [HELPER, replace(HELPER, keyframes=True), *PASTED])
def test_a_sprite_that_found_no_room_appears_once_there_is_some(options):
    crowd = controller("Explod", "Time = 0", anim=7000, id=1, postype="p1", removetime=5)
    game = player(build(MIXED, options), options, before=crowd * MAX_EXPLODS)
    ticks = [[quad for quad in quads if quad.id != 1] for quads in game.play(9)]
    assert [len(quads) for quads in ticks] == [0] * 6 + [2] * 3
    assert miss(ticks[6], MIXED, 6, options, (400, 660)) <= 0.25


@pytest.mark.parametrize(("engine", "for_ikemen"), GAMES)
@pytest.mark.parametrize("options", PASTED)
def test_a_pasted_effect_lasts_through_pauses_and_goes_with_its_state(options, engine, for_ikemen):
    pauses = controller("SuperPause", "Time = 3", time=8, movetime=8, anim=-1)
    pauses += controller("Pause", "Time = 15", time=8)
    export = build(MIXED, options)
    game = player(export, options, pauses, engine, for_ikemen=for_ikemen)
    made = {frozenset(quad.serial for quad in quads) for quads in game.play(30)}
    assert [len(serials) for serials in made] == [2]
    game.root.change_state(5)
    game.step()
    assert not game.step()


@pytest.mark.parametrize(("engine", "for_ikemen"), GAMES)
def test_the_snippets_explod_goes_with_its_state(engine, for_ikemen):
    text = snippet(Angles.YXY, Angles.XYZ, 0, 3, use=Use.EXPLOD)
    export = replace(build(MIXED, Options()), text=text)
    game = player(export, Options(), engine=engine, for_ikemen=for_ikemen)
    assert all(game.play(20))
    game.root.change_state(5)
    game.step()
    assert not game.step()


@pytest.mark.parametrize("options", PASTED)
def test_a_pasted_effect_starts_afresh_when_its_state_does(options):
    game = player(build(MIXED, options), options)
    list(game.play(10))
    game.root.change_state(None)
    assert [[quad.anim_time for quad in quads] for quads in game.play(2)] == [[0, 0], [1, 1]]


@pytest.mark.parametrize(("engine", "for_ikemen"), GAMES)
@pytest.mark.parametrize("options", PASTED)
def test_a_pasted_effect_turns_with_the_player_as_a_whole(options, engine, for_ikemen):
    turn = controller("Turn", "Time = 2")
    game = player(build(MIXED, options), options, turn, engine, for_ikemen=for_ikemen)
    assert [[quad.facing for quad in quads] for quads in game.play(3)] == [[1, 1]] * 2 + [[-1, -1]]
