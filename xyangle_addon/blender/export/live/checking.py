"""Compares Live objects with tiny renders of them, from all over the range."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ....effect.cutting import cut_where_crossing, in_space
from ....effect.encoding.blending import FAINT, STAGE_GREYS, largest, on_stages
from ....effect.encoding.encoder import Encoder
from ....effect.encoding.flipbook import Flipbook
from ....effect.model import Sprite
from ....geometry.arrays import Floats, Integers
from ....hashing import digest
from ....preview.clip import Clip
from ....preview.playback import play_sprites
from ....preview.raster import Rasteriser
from ....progress import Steps, part
from ..game_view import GameView
from ..render.cache import Arrays
from ..render.shot import Moment, Shot
from ..render.studio import Studio
from ..render.style import RenderStyle, shows_own_colours

_ALLOWED = 6.0
"""Of 255: the mean error over the ticks, where either picture shows something."""
_MOST_ON_ONE_TICK = 1.5
"""Times what is allowed. A highlight that passes over a face is no reason to render it all."""
_WORSE_THAN_FRAMES = 3.0
"""Frames cannot match Blender's blend exactly either, and Live may be off by this much more."""
_TICKS, _TICKS_IN_OWN_ENGINE = 12, 2
_PIXELS, _MOST_PIXELS = 64, 128
"""Across a comparison of one object, and of many."""
_FEWEST_PIXELS = 60
"""Of one object. In less, edges are all that there is to see."""
_SAMPLES = 8
_STAGES = [0, -1]
"""Of STAGE_GREYS."""
_GAMMA = 2.2

Painted = Mapping[Any, Sequence[Sprite | Flipbook]]


def mismatched(studio: Studio, painted: Painted) -> Steps[set[Any]]:
    """Returns the objects that the game would draw unlike Blender."""
    reading, found = studio.reading, set()
    by_light: dict[bool, dict[Any, Sequence[Sprite | Flipbook]]] = defaultdict(dict)
    for obj, its in painted.items():
        by_light[shows_own_colours(reading, reading.recording.materials[obj])][obj] = its
    for alike in by_light.values():
        shot = Shot(studio, list(alike))
        for style, ticks in _comparisons(studio, shot, alike):
            found |= yield from part(_compare(studio, shot, alike, style, ticks), 0, 0)
    return found


def _comparisons(
    studio: Studio, shot: Shot, painted: Painted
) -> Iterator[tuple[RenderStyle, Integers]]:
    """Yields each way to render them, with the ticks to do that on."""
    reading, quick = studio.reading, replace(shot.style, samples=_SAMPLES)
    shown = [np.any([_sprite(each).visible for each in its], axis=0) for its in painted.values()]
    due = reading.picture_frames(np.any(shown, axis=0))[0]

    def spread(count: int) -> Integers:
        ticks = set(due[(np.arange(count) * 2 + 1) * len(due) // (2 * count)].tolist())
        for own in (due[each[due]] for each in shown):  # An object may show between those.
            ticks |= set(own[len(own) // 2 :][:1].tolist()) if ticks.isdisjoint(own) else set()
        return np.array(sorted(ticks))

    is_stand_in = studio.engine(quick) != reading.conditions.engine
    culls = is_stand_in and any(info.side for info in shot.materials)  # Cycles draws both sides.
    if not culls:
        # Another object's shadow or light may fall on it for a single frame.
        casts = any(obj.visible_shadow or obj.visible_diffuse for obj in reading.in_renders)
        is_exposed = shot.is_lit and casts and len(reading.in_renders) > 1
        yield quick, due if is_exposed else spread(_TICKS)
    if culls or (is_stand_in and shot.is_lit):
        yield replace(quick, own_engine=True), spread(_TICKS_IN_OWN_ENGINE)


def _compare(
    studio: Studio, shot: Shot, painted: Painted, style: RenderStyle, ticks: Integers
) -> Steps[set[Any]]:
    view, frames = studio.reading.view, studio.reading.recording.frames
    sprites = {obj: _as_rendered(its, ticks) for obj, its in painted.items()}
    if not any(sprites.values()):
        return set()
    whole = [sprite for its in sprites.values() for sprite in its]
    clip = play_sprites([*chain(*cut_where_crossing(whole, [False] * len(whole)))], view.options)
    across, images = min(_PIXELS * len(sprites) ** 0.5, _MOST_PIXELS), digest(clip.images)
    shares: dict[Any, list[float]] = defaultdict(list)
    for row, tick in enumerate(ticks.tolist()):
        shown = {obj: [s for s in its if s.visible[row]] for obj, its in sprites.items()}
        boxes = {obj: _box(its, row, view) for obj, its in shown.items() if its}
        if all(max(shares.get(obj, [0])) > _MOST_ON_ONE_TICK for obj in boxes):
            continue
        yield 0
        moment = Moment(float(frames[tick]), [tick], np.zeros((1, 3)), np.zeros(3))
        frame, places = clip.frames[row], np.array(list(boxes.values()))
        drawn = digest([images, frame.corners, frame.images, frame.factors, places])
        one_tick = replace(clip, frames=[frame])
        measure = partial(_error_shares, studio, shot, moment, style, one_tick, places, across)
        (found,) = shot.cached(shot.state(moment), (drawn, style), measure)
        for obj, share in zip(boxes, found.tolist(), strict=True):
            shares[obj].append(share)
    return {obj for obj, its in shares.items() if max(its) > _MOST_ON_ONE_TICK or np.mean(its) > 1}


def _error_shares(
    studio: Studio,
    shot: Shot,
    moment: Moment,
    style: RenderStyle,
    clip: Clip,
    places: Floats,
    across: float,
) -> Arrays:
    """Returns the clip's error in each of these boxes, as a share of what is allowed."""
    corners = places.reshape(-1, 2)
    pixel = round(max(1, np.ptp(corners, axis=0).max() / across), 1)
    box = np.array([corners.min(axis=0) // pixel - 2, corners.max(axis=0) // pixel + 3], int)
    linear = shot.render(studio.reading.view.camera(moment.anchor, box, pixel), moment.frame, style)
    fitter = studio.fitter(style)
    wanted = [_blurred(truth, 1) for truth in fitter.truths(linear)[_STAGES]]
    live, is_seen = _errors([_blurred(each, 2) for each in _drawn(clip, box, pixel)], wanted)
    fitted = on_stages(fitter.fit(linear))[_STAGES]
    as_frames, _ = _errors([_blurred(each, 1) for each in fitted], wanted)
    shares = []
    for (left, top), (right, bottom) in (places // pixel - box[0] + [[-1], [2]]).astype(int):
        own = np.s_[top:bottom, left:right]
        area = max(is_seen[own].sum(), _FEWEST_PIXELS)
        allowed = max(_ALLOWED * area, as_frames[own].sum() + _WORSE_THAN_FRAMES * area)
        shares.append(live[own].sum() / allowed)
    return [np.array(shares)]


def _sprite(painted: Sprite | Flipbook) -> Sprite:
    return painted.sprite if isinstance(painted, Flipbook) else painted


def _as_rendered(painted: Sequence[Sprite | Flipbook], ticks: Integers) -> list[Sprite]:
    """Returns sprites that have only these ticks, and none of the settings that a render lacks."""
    books = [each.as_rendered(ticks) for each in painted if isinstance(each, Flipbook)]
    sprites = [each.on_ticks(ticks) for each in painted if isinstance(each, Sprite)]
    sprites += chain(*Encoder().in_full_colour(books).values())
    return [sprite for sprite in sprites if sprite.visible.any()]


def _box(sprites: Sequence[Sprite], row: int, view: GameView) -> Floats:
    corners = [in_space(sprite, sprite.art.polygon, slice(row, row + 1))[0] for sprite in sprites]
    points = view.project(np.concatenate(corners)).clip(*(2 * view.screen_box))
    return np.array([points.min(axis=0), points.max(axis=0)])


def _drawn(clip: Clip, box: Integers, pixel: float) -> Iterator[Any]:
    """Yields what the exported code draws on each stage, with twice the pixels of the box."""
    corners = box * pixel * clip.screen.pixels_per_local + clip.axis
    (left, top, right, bottom), (width, height) = corners.ravel(), 2 * (box[1] - box[0])
    window, size = (left, top, right, bottom), (width, height)
    for stage in STAGE_GREYS[_STAGES].tolist():
        yield Rasteriser(clip, window, size, (stage,) * 3).render(0)


def _errors(pictures: Sequence[Floats], wanted: Sequence[Floats]) -> tuple[Floats, Any]:
    """Returns each pixel's error over the stages, and where either picture shows something.

    A pixel is right if the other picture has its colour nearby, since edges never quite agree.
    """
    pairs = list(zip(pictures, wanted, strict=True))
    errors = [
        largest(np.maximum(_outside(one, other), _outside(other, one))) for one, other in pairs
    ]
    changes = np.abs(np.array(pairs) - STAGE_GREYS[_STAGES, None, None, None, None])
    return np.mean(errors, axis=0), largest(changes).max(axis=(0, 1)) > 2 * FAINT


def _blurred(picture: Any, factor: int) -> Floats:
    """Shrinks and softens a picture in linear light, as a render does."""
    light = (picture.astype(np.float32) / 255) ** _GAMMA
    for _ in range(2):
        light = light.reshape(-1, factor, *light.shape[1:]).mean(axis=1)
        padded = np.concatenate([light[:1], light, light[-1:]])
        light = ((padded[2:] + padded[:-2] + 2 * light) / 4).swapaxes(0, 1)
    return np.asarray(255 * light ** (1 / _GAMMA))


def _outside(picture: Floats, other: Floats) -> Floats:
    """Returns how far each channel is outside the range of the other's nine nearest pixels."""
    padded = np.pad(other, ((1, 1), (1, 1), (0, 0)), mode="edge")
    height, width = other.shape[:2]
    near = np.array([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)])
    return np.asarray(np.maximum(picture - near.max(axis=0), near.min(axis=0) - picture).clip(0))
