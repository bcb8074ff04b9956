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


def shows_true_colours(scene: Any) -> bool:
    is_exposed = scene.render.engine == "CYCLES" and scene.cycles.film_exposure != 1
    view = scene.view_settings
    return not is_exposed and all(getattr(view, n) == value for n, value in TRUE_COLOURS.items())
