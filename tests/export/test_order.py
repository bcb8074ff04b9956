from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.export.build import build
from xyangle_addon.export.options import Options, Steering

from ..effect.scenes import (
    FACE,
    SOLIDS,
    corners_in_space,
    cube,
    effect,
    keyed,
    solid,
    sprite,
    turning,
    wrongly_hidden,
)
from .playing import PLACES, explods, eye_of, player


def wrong_pairs(scene, options, moved=lambda points, tick: points):
    export = build(scene, options)
    for facing, axis in PLACES:
        for tick, quads in enumerate(
            player(export, options, facing=facing, axis=axis).play(export.ticks)
        ):
            order = list(explods(quads, options))
            shapes = [moved(corners_in_space(scene.sprites[i], tick), tick) for i in order]
            for under, over in wrongly_hidden(shapes, eye_of(options, facing, axis)):
                yield tick, order[under], order[over]


def cross(one, other):
    """Each reaches through the other's plane."""
    sides = [
        (b - a[0]) @ np.cross(a[1] - a[0], a[-1] - a[0]) for a, b in ((one, other), (other, one))
    ]
    return all(side.min() < 0 < side.max() for side in sides)


def test_a_tumbling_cube_is_ordered_from_every_place():
    assert not list(wrong_pairs(cube(90), Options()))
    assert not build(cube(90), Options()).notes


@pytest.mark.parametrize("cull", [False, True])
@pytest.mark.parametrize("name", ["tetrahedron", "icosahedron", "cone"])
def test_a_solid_of_cut_outs_is_ordered_from_every_place(name, cull):
    scene = solid(12, SOLIDS[name], spin=(13, 29, 8), cull=cull)
    assert not list(wrong_pairs(scene, Options()))
    assert not build(scene, Options()).notes


def test_a_steered_tetrahedron_is_ordered_through_a_full_turn():
    options = Options(state=9000, steering=Steering(yaw="Time*12"))
    scene = solid(30, SOLIDS["tetrahedron"])
    assert not list(wrong_pairs(scene, options, lambda p, t: turning("y", -12 * t)[0].apply(p)))


def test_a_steered_cube_is_ordered_through_a_full_turn():
    options = Options(state=9000, steering=Steering(yaw="Time*6"))
    assert not list(
        wrong_pairs(cube(60), options, lambda p, tick: turning("y", -6 * tick)[0].apply(p))
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_cards_are_ordered_unless_they_cross(seed):
    scene = keyed(7, 60, seed, spread=(50, 35, 50))
    for tick, under, over in wrong_pairs(scene, Options()):
        assert cross(*(corners_in_space(scene.sprites[i], tick) for i in (under, over)))


def test_a_small_card_before_a_slanted_wall_though_its_middle_is_further():
    wall = sprite(1, "wall", FACE, turning("y", -60), (0, -70, 40), 3)
    card = sprite(1, position=(35, -70, 70), scale=0.3)
    assert not list(wrong_pairs(effect(card, wall), Options()))


@pytest.mark.parametrize("axis", ["y", "x"])
def test_stacked_discs_swap_as_the_player_moves(axis):
    step = np.array([4, 0, 0] if axis == "y" else [0, 4, 0])
    discs = [
        sprite(2, art=FACE, rotation=turning(axis, 90), position=(0, -40, 0) + i * step)
        for i in range(4)
    ]
    assert not list(wrong_pairs(effect(*discs), Options()))


def test_an_orbit_passes_behind_and_before_the_character():
    phase = np.radians(np.arange(5, 360, 10))
    path = np.column_stack([50 * np.cos(phase), phase * 0, 50 * np.sin(phase)])
    export = build(effect(sprite(36, position=path)), Options())
    for depth, quads in zip(path[:, 2], player(export, Options()).play(36), strict=True):
        assert explods(quads, Options())[0].priority * np.sign(depth) < -5


def test_crossing_planes_are_named_with_frames_and_pixels():
    x = np.array([100, 100, 0, 0, 0, 100])
    blade = sprite(6, "Blade", FACE, turning("y", 90), np.column_stack([x, x * 0 - 60, x * 0]))
    (note,) = build(effect(sprite(6, "Shield", FACE), blade), Options()).notes
    assert str(note).startswith('"Shield" and "Blade" cross on frames 3-5, by up to 30.0 px')


def test_a_tangle_is_sorted_by_depth_and_says_so():
    scene = keyed(12, 20, seed=1, art=FACE, spread=(5, 5, 5))
    export = build(scene, Options())
    assert "Many more pairs cross" in str(export.notes[-1])
    for tick, quads in enumerate(player(export, Options()).play(20)):
        depths = [scene.sprites[i].position[tick, 2] for i in explods(quads, Options())]
        assert np.diff(depths).max() < 1


@pytest.mark.parametrize("options", [Options(), Options(state=9000), Options(keyframes=True)])
@pytest.mark.parametrize(("facing", "axis"), PLACES)
def test_culling_follows_the_eye(options, facing, axis):
    scene, eye = cube(60, cull=True), eye_of(options, facing, axis)
    game = player(build(scene, options), options, facing=facing, axis=axis)
    for tick, quads in enumerate(game.play(60)):
        for index, face in enumerate(scene.sprites):
            ray = face.position[tick] - eye
            towards = face.rotation[tick][:, 2] @ ray / np.linalg.norm(ray)
            assert abs(towards) < 0.005 or (index in explods(quads, options)) == (towards > 0)


def test_a_stepped_solid_seen_past_the_plane_of_its_lids():
    """Left of the lids the wide steps hide the narrow ones, and right of them the reverse."""
    boxes = [
        replace(face, position=face.position * size + (30 * step, -70, 0), scale=face.scale * size)
        for step, size in enumerate((0.5, 0.42, 0.34, 0.26))
        for face in cube(24, spin=(4, 0, 0), centre=(0, 0, 0), cull=True).sprites
    ]
    assert not build(effect(*boxes), Options()).notes
    assert not list(wrong_pairs(effect(*boxes), Options()))
