import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.geometry.keys import linear_keys, step_keys


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=60), st.floats(0.001, 2))
def test_lines_between_keys_stay_within_the_tolerance(steps, tolerance):
    values = np.cumsum(steps)
    keys = linear_keys(values, tolerance)
    drawn = np.interp(np.arange(len(values)), keys, values[keys])
    assert np.abs(drawn - values).max() <= tolerance + 1e-9


def test_plain_motion_takes_few_keys():
    assert linear_keys(np.arange(100) * 6.0, 0.01).tolist() == [0, 99]
    assert linear_keys(np.ones(100), 0.01).tolist() == [0]
    assert step_keys(np.array([1, 1, 0, 0, 1])).tolist() == [0, 2, 4]
