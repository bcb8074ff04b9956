"""How lamps shade flat faces as they turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....effect.cutting import in_space
from ....effect.imaging.condensing import Condensed, as_shades, hues
from ....geometry.arrays import Floats
from ....geometry.tracks import last_known
from ..game_view import GameView
from ..read.materials.reader import MaterialInfo
from ..render.studio import Studio
from ..render.swatches import lit_colours
from .unpainted import UnpaintedSprite

_DIRECTIONS = 128
_GAMMA = 2.2
_BRIGHTER = 1.05
"""A face may pass the brightest of those directions by this much before its picture changes."""


class Shading(NamedTuple):
    colours: Floats
    """(k, 3). For one colour: what it is at its brightest, in sRGB from 0 to 255, with as few hues
    as will do. For a picture: the linear light to render it in."""
    shown: dict[UnpaintedSprite, Condensed]
    """On each tick, which of those it shows, and how bright."""


def shading(studio: Studio, info: MaterialInfo, sprites: Sequence[UnpaintedSprite]) -> Shading:
    """Measures the shades. Their colours cover all ways to turn, so a longer range adds none."""
    view = studio.reading.view
    eye = view.eye
    places, normals = zip(*(_facing_eye(unpainted, view) for unpainted in sprites), strict=True)
    start = np.broadcast_to(places[0][0], (_DIRECTIONS, 3))
    own = info if info.is_even else None
    all_round = lit_colours(studio, own, start, _toward(_all_round(), eye - start))
    linear, shown = lit_colours(studio, own, np.concatenate(places), np.concatenate(normals))
    if own:
        colours = hues(all_round[1])
        chosen, shades = as_shades(shown, colours)
    else:
        light = all_round[0]
        brightest = max(light.mean(axis=1).max(), linear.mean(axis=1).max() / _BRIGHTER, 1e-6)
        colours = (brightest * light.mean(axis=0) / max(light.mean(), 1e-6)).round(2)[None]
        chosen = np.zeros(len(linear), int)
        shades = (linear.mean(axis=1) / brightest).clip(0, 1) ** (1 / _GAMMA)
    starts = np.cumsum([0, *map(len, places)])
    found = {}
    for unpainted, first in zip(sprites, starts, strict=False):
        visible = unpainted.sprite.visible
        rows = first + (np.cumsum(visible) - 1)[last_known(visible)]
        found[unpainted] = Condensed(chosen[rows], shades[rows])
    return Shading(colours, found)


def _facing_eye(unpainted: UnpaintedSprite, view: GameView) -> tuple[Floats, Floats]:
    """Returns its middle and the normal of the side that is seen, on its visible ticks."""
    sprite = unpainted.sprite
    middle = sprite.art.polygon.mean(axis=0, keepdims=True)
    places = in_space(sprite, middle, sprite.visible)[:, 0]
    normals = sprite.rotation[sprite.visible, :, 2]
    if sprite.shown_side is not None:
        return places, -normals * sprite.shown_side[sprite.visible, None]
    return places, _toward(normals, view.eye - places)


def _toward(normals: Floats, to_eye: Floats) -> Floats:
    return np.where((normals * to_eye).sum(axis=1, keepdims=True) < 0, -normals, normals)


def _all_round() -> Floats:
    """Returns normals that face the eye, spread evenly as it sees them."""
    number = np.arange(_DIRECTIONS) + 0.5
    radius, angle = np.sqrt(number / _DIRECTIONS), number * np.pi * (3 - 5**0.5)
    return np.column_stack(
        [radius * np.cos(angle), -radius * np.sin(angle), -np.sqrt(1 - radius**2)]
    )
