import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.geometry.euler import Angles
from xyangle_addon.geometry.rings import is_near_lock, rings


@given(st.tuples(*[st.floats(-720, 720)] * 3), st.sampled_from(Angles))
def test_adding_to_an_angle_turns_about_its_ring(angles, system):
    def pose(values):
        return Rotation.from_euler(system.name, -values, degrees=True)

    angles = np.array(angles)
    for ring, step in zip(rings(angles, system), np.eye(3), strict=True):
        turn = pose(angles + step) * pose(angles).inv()
        assert turn.as_rotvec(degrees=True) == pytest.approx(ring.axis, abs=1e-6)
        assert ring.circle @ ring.axis == pytest.approx(0, abs=1e-9)
        swept = Rotation.from_rotvec(ring.axis * (angles @ step), degrees=True)
        assert swept.apply(ring.sweep[0]) == pytest.approx(ring.sweep[-1], abs=1e-6)


@pytest.mark.parametrize(
    ("system", "middle", "near"),
    [
        ("xyz", 0, False),
        ("xyz", -88, True),
        ("yxy", 0, True),
        ("yxy", -178, True),
        ("yxy", 90, False),
    ],
)
def test_gimbal_lock(system, middle, near):
    assert is_near_lock(np.array([10, middle, 20]), Angles(system)) is near
