"""The game against Blender's render. With GALLERY set to a folder, all scenes run, and each leaves
its worst pair of pictures there."""

import os
from pathlib import Path

import pytest

from .comparing import BOUND, blender_render, export, light_evenly, ticks_to_compare, worst_error
from .scenes import SCENES

QUICK = ("slash", "spark", "gem", "word", "crossed_cards", "glow_card", "aura", "falling_rocks")
FOLDER = os.environ.get("GALLERY")
LIMITS = {"crossed_cards_translucent": "Plain images stay Live, and the game blends them in sRGB."}


@pytest.mark.parametrize("name", SCENES if FOLDER else QUICK)
def test_it_looks_as_blender_renders_it(name, tmp_path, request):
    if name in LIMITS:
        request.applymarker(pytest.mark.xfail(reason=LIMITS[name], strict=True))
    build, forms, glows = SCENES[name]
    build()
    effect, options = export()
    report = " ".join(map(str, effect.forms))
    assert "L" * (": Live." in report) + "F" * (": Frames," in report) == forms, report

    folder = Path(FOLDER or tmp_path, name)
    folder.mkdir(parents=True, exist_ok=True)
    if "lampless" in name:
        light_evenly()
    ticks = ticks_to_compare(effect, 3 if FOLDER else 1)
    renders = {tick: folder / f"{tick}.png" for tick in ticks}
    for tick, path in renders.items():
        blender_render(effect.frames[tick], path, glows, 32 if FOLDER else 8)
    assert worst_error(effect, options, renders, glows, folder) < BOUND
