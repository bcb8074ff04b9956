import threading

import pytest

from xyangle_addon.mugen.threads import on_all_cores


def test_no_thread_outlives_the_call_even_if_a_job_fails():
    before = threading.enumerate()
    assert on_all_cores(abs, [-1, -2, -3]) == [1, 2, 3]
    with pytest.raises(ZeroDivisionError):
        on_all_cores(lambda number: 1 / number, [1, 0, 2])
    assert threading.enumerate() == before
