"""How lamps shade flat faces as they turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....effect.cutting import in_space
from ....effect.imaging.condensing import Condensed, as_shades, hues
from ....geometry.arrays import Floats
from ....geometry.frames import points_to_blender
from ....geometry.tracks import last_known
from ..read.materials.looks import MaterialInfo
from ..render.game_view import GameView
from ..render.studio import Studio
from ..render.swatches import lit_colours
from .drafts import UnpaintedSprite

_DIRECTIONS = 128
_GAMMA = 2.2
_BRIGHTER = 1.05
"""A face may pass the brightest of those directions by this much before its picture changes."""


class Shading(NamedTuple):
    colours: Floats
    """(k, 3). For one colour: what it is at its brightest, in sRGB from 0 to 255, with as few hues
    as will do. For a picture: the linear light to render it in."""
    of_draft: dict[UnpaintedSprite, Condensed]
    """On each tick, which of those it shows, and how bright."""


def shading(
    studio: Studio, view: GameView, look: MaterialInfo, drafts: Sequence[UnpaintedSprite]
) -> Shading:
    """The colours come from all the ways that a face can turn, so a longer range adds none."""
    eye = view.eye_in_blender
    places, normals = zip(*(_facing_eye(draft, view) for draft in drafts), strict=True)
    start = np.broadcast_to(places[0][0], (_DIRECTIONS, 3))
    own = look if look.traits.uniform else None
    all_round = lit_colours(studio, own, start, _toward(_all_round(), eye - start), eye)
    linear, shown = lit_colours(studio, own, np.concatenate(places), np.concatenate(normals), eye)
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
    for draft, first in zip(drafts, starts, strict=False):
        visible = draft.sprite.visible
        rows = first + (np.cumsum(visible) - 1)[last_known(visible)]
        found[draft] = Condensed(chosen[rows], shades[rows])
    return Shading(colours, found)


def _facing_eye(draft: UnpaintedSprite, view: GameView) -> tuple[Floats, Floats]:
    """Its middle and the normal of the side that is seen, in Blender, on its visible ticks."""
    sprite = draft.sprite
    middle = sprite.art.polygon.mean(axis=0, keepdims=True)
    places = view.to_blender(in_space(sprite, middle, sprite.visible)[:, 0])
    normals = points_to_blender(sprite.rotation[sprite.visible, :, 2])
    if sprite.shown_side is not None:
        return places, -normals * sprite.shown_side[sprite.visible, None]
    return places, _toward(normals, view.eye_in_blender - places)


def _toward(normals: Floats, to_eye: Floats) -> Floats:
    return np.where((normals * to_eye).sum(axis=1, keepdims=True) < 0, -normals, normals)


def _all_round() -> Floats:
    """Evenly spread over the half of a sphere that faces the front view, as seen from there."""
    number = np.arange(_DIRECTIONS) + 0.5
    radius, angle = np.sqrt(number / _DIRECTIONS), number * np.pi * (3 - 5**0.5)
    return np.column_stack(
        [radius * np.cos(angle), -np.sqrt(1 - radius**2), radius * np.sin(angle)]
    )
