"""Decomposition and Blender's frame, against SciPy."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from xyangle_addon.geometry import frames
from xyangle_addon.geometry.decompose import closest_pose, mirror_signs, true_rotation

seeded = settings(derandomize=True, max_examples=100, deadline=None)
turns = st.integers(0, 2**31).map(lambda seed: Rotation.random(random_state=seed))
sizes = st.just(0.0) | st.floats(1e-2, 1e2)


def as_axes(*matrices):
    return np.array(matrices, np.float32).T


@seeded
@given(turns, st.tuples(sizes, sizes, sizes))
def test_any_scale_keeps_the_rotation(turn, scale):
    matrix = turn.as_matrix()
    axes, rotation = as_axes(matrix * scale), as_axes(matrix)
    assert_allclose(true_rotation(axes, rotation), rotation, atol=1e-5)
    pose = closest_pose(axes[0], axes[1], lambda: rotation)
    assert_allclose(pose.axes, rotation, atol=1e-5)
    assert_allclose(pose.sides[:, 0], scale[:2], rtol=1e-5, atol=1e-6)


@seeded
@given(turns, turns, st.tuples(sizes, sizes, sizes))
def test_a_wrong_guess_never_moves_an_axis_that_has_length(turn, guess, scale):
    axes = as_axes(turn.as_matrix() * scale)
    for found, count in (
        (true_rotation(axes, as_axes(guess.as_matrix())), 3),
        (closest_pose(axes[0], axes[1], lambda: as_axes(guess.as_matrix())).axes, 2),
    ):
        matrix = found[..., 0].T
        assert_allclose(matrix.T @ matrix, np.eye(3), atol=1e-5)
        assert np.linalg.det(matrix) > 0
        assert_allclose((matrix * scale)[:, :count], axes[:count, :, 0].T, atol=1e-3)


@settings(seeded, max_examples=20)
@given(turns, st.floats(-1, 1), st.floats(0.2, 3))
def test_no_rectangle_is_closer_to_a_sheared_one(turn, shear, height):
    sides = turn.apply([[1, 0, 0], [shear, height, 0]])
    pose = closest_pose(*sides[..., None], fallback=None)
    ours = ((pose.axes[:2, :, 0] * pose.sides - sides) ** 2).sum()

    def misses(values):
        axes = (turn * Rotation.from_rotvec(values[:3])).as_matrix().T
        return (axes[:2] * values[3:, None] - sides).ravel()

    assert ours <= 2 * least_squares(misses, [0, 0, 0, 1, height]).cost + 1e-9


def test_an_unexplained_mirror_goes_to_the_axis_that_passed_through_zero():
    matrix = Rotation.from_euler("xyz", (2, 1, 3)).as_matrix()
    axes = as_axes(*(matrix * (1, 1, z) for z in (1, 0.5, 0, -0.5, -1, 0, 1)))
    signs = mirror_signs(axes, np.ones((3, 1), np.float32))
    assert (signs[:2] == 1).all() and signs[2, [0, 1, 3, 4, 6]].tolist() == [1, 1, -1, -1, 1]


@seeded
@given(turns)
def test_the_screen_frame(turn):
    x, y, z = vector = turn.as_rotvec()
    on_screen = Rotation.from_rotvec([x, -z, y]).as_matrix()
    assert_allclose(frames.points_to_screen(vector), (x, -z, y))
    assert_allclose(frames.points_to_blender(np.array([x, -z, y])), vector)
    assert_allclose(frames.rotation_to_screen(turn.as_matrix()), on_screen, atol=1e-12)
    assert_allclose(frames.rotation_to_blender(on_screen), turn.as_matrix(), atol=1e-12)


def test_mugen_space_is_left_handed():
    turn = Rotation.from_euler("XZY", (-30, 40, -50), degrees=True).as_matrix()
    expected = Rotation.from_euler("XYZ", (30, -40, 50), degrees=True).as_matrix()
    y_up = np.diag([1, -1, 1])
    assert_allclose(y_up @ frames.rotation_to_screen(turn) @ y_up, expected, atol=1e-12)
