"""The game against Blender's render, on four stages.

Each scene exports a few frames from its middle. With GALLERY set to a folder it exports them all,
the slow EEVEE scenes run too, and each scene leaves its worst pair of pictures and its error there.
"""

import os
from pathlib import Path

import pytest

from . import glows  # noqa: F401
from .comparing import BOUND, GLOW_BOUND, export, light_evenly, ticks_to_compare, worst_error
from .scenes import SCENES

FOLDER = os.environ.get("GALLERY")
IN_EEVEE = {"fireball_eevee", "gem_eevee", "grease_pencil", "lit_pencil"}
"""Without a GPU these take many seconds. `eevee_shell` always runs."""
OVERLAP_AT_FIRST = {"spark", "spark_nodes"}
"""Only their first frames make these Frames."""
LIMITS = {"crossed_cards_translucent": "Plain images stay Live, and the game blends them in sRGB."}


@pytest.mark.parametrize("name", [name for name in SCENES if FOLDER or name not in IN_EEVEE])
def test_it_looks_as_blender_renders_it(name, scene, request):
    if name in LIMITS:
        request.applymarker(pytest.mark.xfail(reason=LIMITS[name], strict=True))
    build, forms, is_glow = SCENES[name]
    build()
    middle = (scene.frame_start + scene.frame_end) // 2
    few = {"first_frame": max(middle - 1, 1), "last_frame": min(middle + 2, scene.frame_end)}
    effect, options = export(**({} if FOLDER else few))
    report = " ".join(map(str, effect.forms))
    if "lampless" in name:
        light_evenly()
    ticks = ticks_to_compare(effect, 3 if FOLDER else 1)
    error = worst_error(effect, options, ticks, 8, FOLDER and Path(FOLDER, f"{name}.png"))
    if FOLDER:
        Path(FOLDER, f"{name}.txt").write_text(f"{error:.1f} {report}\n")
    found = "L" * (": Live." in report) + "F" * (": Frames," in report)
    is_cut_short = not FOLDER and (found in forms or name in OVERLAP_AT_FIRST)
    assert found == forms or is_cut_short, report
    assert error < (GLOW_BOUND if is_glow else BOUND)
