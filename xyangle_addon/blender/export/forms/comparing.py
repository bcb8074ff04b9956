"""Whether Live objects look as Blender renders them, judged on a few ticks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....effect.cutting import in_space
from ....effect.holding import cel_of_each_tick
from ....effect.imaging.resizing import premultiplied
from ....effect.model import Effect, Sprite
from ....export.options import Steering
from ....geometry.arrays import Floats
from ....preview.playback import play_effect
from ....preview.raster import Rasteriser
from ....progress import Steps
from ..read.materials.traits import Traits
from ..render.game_view import GameView
from ..render.shoots import Shoot, light_for
from ..render.studio import UNLIT_SAMPLES, Studio

_WORST = 8.0
"""Of 255: the mean error of the worst channel, where either picture shows something."""
_MOST_TICKS = 6
_MOST_PIXELS = 320
"""Across a comparison."""
_FEWEST_PIXELS = 100
"""Of one object. In less, edges are all that there is to see."""
_BACKGROUND = 128

Sprites = Mapping[bpy.types.Object, Sequence[Sprite]]


def mismatched(
    studio: Studio,
    view: GameView,
    frames: Floats,
    sprites: Sprites,
    traits: Sequence[Traits],
    others: Sequence[bpy.types.Object],
) -> Steps[list[bpy.types.Object]]:
    """The `others` may shade or light them."""
    light = replace(light_for(traits, studio.setting.has_lamps), samples=UNLIT_SAMPLES)
    is_lit = studio.setting.has_lamps and any(each.lit for each in traits)
    shoot = Shoot(studio, list(sprites), light, others if is_lit else ())
    errors, areas = dict.fromkeys(sprites, 0.0), dict.fromkeys(sprites, 0)
    ticks = _telling_ticks(sprites)
    for done, tick in enumerate(ticks):
        still = {thing: _on_tick(its, tick) for thing, its in sprites.items()}
        boxes = {thing: _box(its, view) for thing, its in still.items() if its}
        corners = np.concatenate(list(boxes.values())).clip(*view.screen_box)
        pixel = max(
            2 / view.options.screen.pixels_per_local, np.ptp(corners, axis=0).max() / _MOST_PIXELS
        )
        box = np.array([corners.min(axis=0) // pixel - 2, corners.max(axis=0) // pixel + 3], int)
        everything = [sprite for its in still.values() for sprite in its]
        state = (
            float(frames[tick]),
            [in_space(s, s.art.corners).round(2).tobytes() for s in everything],
        )
        layers = shoot.take(view.view(np.zeros(3), box, pixel), float(frames[tick]), state)
        background = 0 if light.glows else _BACKGROUND
        theirs = premultiplied(layers[-1])
        theirs = theirs[..., :3] + background * (1 - theirs[..., 3:] / 255)
        ours = _drawn(everything, view, box * pixel, theirs.shape[1::-1], background)
        theirs, ours = _blurred(theirs - background), _blurred(ours - background)
        shown = np.maximum(np.abs(theirs), np.abs(ours)).max(axis=2) > 2
        error = np.abs(theirs - ours).max(axis=2) * shown
        for thing, its_box in boxes.items():
            (left, top), (right, bottom) = (its_box // pixel - box[0]).clip(0).astype(int)
            errors[thing] += float(error[top:bottom, left:right].sum())
            areas[thing] += int(shown[top:bottom, left:right].sum())
        yield done / len(ticks)
    return [
        thing for thing in sprites if errors[thing] > _WORST * max(areas[thing], _FEWEST_PIXELS)
    ]


def _telling_ticks(sprites: Sprites) -> list[int]:
    """Two of all that show anything, and one more for each object that those miss."""
    shown = [
        np.any([s.visible & (s.opacity > 0) & s.scale.all(axis=1) for s in its], axis=0)
        for its in sprites.values()
    ]
    used = np.flatnonzero(np.any(shown, axis=0))
    ticks = {int(used[len(used) * third // 3]) for third in (1, 2)} if len(used) else set()
    for own in map(np.flatnonzero, shown):
        if len(own) and len(ticks) < _MOST_TICKS and ticks.isdisjoint(own.tolist()):
            ticks.add(int(own[len(own) // 2]))
    return sorted(ticks)


def _on_tick(sprites: Sequence[Sprite], tick: int) -> list[Sprite]:
    still = []
    for sprite in (sprite for sprite in sprites if sprite.visible[tick]):
        cel = sprite.art.cels[cel_of_each_tick(sprite)[tick]]
        rows: dict[str, Any] = {
            name: values[tick : tick + 1]
            for name, values in vars(sprite).items()
            if isinstance(values, np.ndarray) and name != "in_object"
        }
        art = replace(sprite.art, cels=[replace(cel, ticks=-1)])
        still.append(replace(sprite, art=art, twist="", **rows))
    return still


def _box(sprites: Sequence[Sprite], view: GameView) -> Floats:
    points = view.project(np.concatenate([in_space(s, s.art.polygon)[0] for s in sprites]))
    return np.array([points.min(axis=0), points.max(axis=0)])


def _drawn(
    sprites: Sequence[Sprite], view: GameView, box: Floats, size: tuple[int, ...], background: int
) -> Floats:
    """As the exported code draws them, smoothed as a render is."""
    options = replace(
        view.options,
        steering=Steering(),
        state=None,
        start_time=0,
        loop=False,
        yxy_fvar=None,
        keyframes=False,
        tolerance=0.05,
    )
    clip = play_effect(Effect(sprites, np.zeros(1)), options)
    left, top, right, bottom = (box * options.screen.pixels_per_local + clip.axis).ravel().tolist()
    fine = (2 * size[0], 2 * size[1])
    picture = Rasteriser(clip, (left, top, right, bottom), fine, (background,) * 3).render(0)
    return np.asarray(picture.reshape(size[1], 2, size[0], 2, 3).mean(axis=(1, 3)))


def _blurred(picture: Floats) -> Floats:
    for _ in range(2):
        padded = np.pad(picture, ((1, 1), (0, 0), (0, 0)))
        picture = ((padded[2:] + padded[:-2] + 2 * picture) / 4).swapaxes(0, 1)
    return picture
