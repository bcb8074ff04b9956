import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.geometry.euler import Angles
from xyangle_addon.geometry.nearest import nearest_angles

TRIPLES = st.tuples(*[st.integers(-48, 48).map(lambda step: 15.0 * step)] * 3).map(np.array)


def matrix(angles, system):
    return Rotation.from_euler(system.name, -angles, degrees=True).as_matrix()


@given(TRIPLES, TRIPLES, st.sampled_from(Angles))
def test_the_pose_is_the_one_asked_for(angles, near, system):
    found = nearest_angles(matrix(angles, system), near, system)
    assert matrix(found, system) == pytest.approx(matrix(angles, system), abs=1e-5)


@given(TRIPLES, st.sampled_from(Angles), st.sampled_from([0, 1]))
def test_a_small_turn_changes_the_angles_little(near, system, index):
    angles = near + 3 * np.eye(3)[index]
    assert nearest_angles(matrix(angles, system), near, system) == pytest.approx(angles, abs=1e-4)
