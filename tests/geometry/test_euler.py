from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.geometry import euler
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.geometry.tracks import track_angles

from .reference import DIRECTIONS, GRID, degrees_between, near_singular, rotation

triples = st.tuples(*[st.floats(-1000, 1000)] * 3)
systems = st.sampled_from(Angles)


def test_conversions_match_the_article():
    table = np.loadtxt(Path(__file__).with_name("article_angles.csv"), delimiter=",", skiprows=1)
    found = euler.convert(table[:, :3], Angles.XYZ, Angles.YXY)
    assert np.abs((found - table[:, 3:] + 180) % 360 - 180).max() < 1e-5
    back = rotation(euler.convert(table[:, 3:], Angles.YXY, Angles.XYZ), Angles.XYZ)
    assert degrees_between(back, rotation(table[:, :3], Angles.XYZ)).max() < 1e-5


@pytest.mark.parametrize(("source", "target"), DIRECTIONS)
def test_the_whole_grid_converts_onto_the_articles_branch(source, target):
    found = euler.convert(GRID, source, target)
    assert degrees_between(rotation(found, target), rotation(GRID, source)).max() < 0.001
    low, high = (-90, 90) if target is Angles.XYZ else (-180, 0)
    assert low <= found[:, 1].min() and found[:, 1].max() <= high


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("system", Angles)
def test_float32_matrices_near_lock(system):
    poses = rotation(near_singular(20_000, system, seed=1), system)
    found = euler.from_matrix(poses.as_matrix().astype(np.float32), system)
    assert degrees_between(rotation(found, system), poses).max() < 0.001


@given(triples, systems)
def test_matrices_agree_with_scipy(angles, system):
    assert np.allclose(euler.to_matrix(angles, system), rotation(angles, system).as_matrix())


@pytest.mark.parametrize("system", Angles)
def test_rest_is_all_zeros(system):
    assert np.abs(euler.from_matrix(np.eye(3), system)).max() < 1e-9


@pytest.mark.parametrize("step", [1, 15, 120])
@pytest.mark.parametrize(
    ("system", "axis"), [(Angles.XYZ, i) for i in range(3)] + [(Angles.YXY, i) for i in range(2)]
)
def test_a_double_spin_reads_0_to_720(system, axis, step):
    angles = np.zeros((720 // step + 1, 3))
    angles[:, axis] = np.arange(0, 721, step)
    matrices = rotation(angles, system).as_matrix().astype(np.float32)
    assert np.abs(track_angles(matrices, system) - angles).max() < 0.001


def test_the_free_angle_holds_at_lock():
    angles = np.array([[10, y, 25] for y in (70, 80, 90)] + [[x, 90, 25] for x in (20, 30, 40)])
    matrices = rotation(angles, Angles.XYZ).as_matrix().astype(np.float32)
    assert np.abs(track_angles(matrices, Angles.XYZ) - angles).max() < 0.001


@given(st.integers(0, 10**6), systems)
def test_tracks_keep_the_pose_and_never_jump(seed, system):
    random = np.random.default_rng(seed)
    poses = Rotation.from_rotvec(np.cumsum(random.normal(0.03, 0.03, (200, 3)), axis=0))
    angles = track_angles(poses.as_matrix().astype(np.float32), system)
    assert degrees_between(rotation(angles, system), poses).max() < 0.001
    jumps = np.abs(np.diff(angles, axis=0))
    assert jumps.max() < 110 and jumps[:, 1].max() < 15
