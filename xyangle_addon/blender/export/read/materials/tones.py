"""The scene's Color Management, which changes every colour that a render shows."""

from typing import Any

import bpy

TRUE_COLOURS = {
    "view_transform": "Standard",
    "look": "None",
    "exposure": 0,
    "gamma": 1,
    "use_curve_mapping": False,
    **({"use_white_balance": False} if bpy.app.version >= (4, 3) else {}),
}
"""The view settings that change nothing."""


def view_tones(scene: Any) -> dict[str, object]:
    return {name: getattr(scene.view_settings, name) for name in TRUE_COLOURS}


def film_exposure(scene: Any) -> float:
    return float(scene.cycles.film_exposure) if scene.render.engine == "CYCLES" else 1


def shows_true_colours(scene: Any) -> bool:
    return film_exposure(scene) == 1 and view_tones(scene) == TRUE_COLOURS
