"""Random scenes look as Blender renders them. SCENES chooses the seeds, as in 0-199."""

import os

import pytest

from .comparing import GLOW_BOUND, export, ticks_to_compare, worst_error
from .generating import random_scene

FIRST, _, LAST = os.environ.get("SCENES", "0-5").partition("-")


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_no_scene_is_over_the_bound(seed):
    random_scene(seed)
    effect, options = export()
    pair = (folder := os.environ.get("GALLERY")) and f"{folder}/{seed}.png"
    error = worst_error(effect, options, ticks_to_compare(effect, 2), pair=pair)
    print(f"seed {seed}: {error:.1f}", *effect.forms, *effect.notes)
    assert error < GLOW_BOUND
