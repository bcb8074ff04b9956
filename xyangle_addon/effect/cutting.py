"""Cutting sprites that cross and move together, as neither can be drawn wholly on top."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Flags, Floats, Integers
from .imaging.masks import masked, trimmed
from .model import Art, Blend, Cel, Sprite

_TICKS_TRIED = 5
_MOST_SPRITES = 256
_MOST_CUTS = 6
"""A sprite that would need more cuts than this stays whole."""
_DEEP = 0.5
"""Pixels by which each must reach through the other."""
_STEADY = 0.25
"""Art pixels by which the line where they meet may wander."""


def cut_where_crossing(sprites: Sequence[Sprite], spared: Sequence[bool]) -> list[list[Sprite]]:
    """Returns the pieces of each sprite. The `spared` stay whole, but may still cut others."""
    pieces = [[sprite] for sprite in sprites]
    if not 2 <= len(sprites) <= _MOST_SPRITES:
        return pieces
    lines: dict[int, list[Floats]] = {}
    for first, second in _candidates(sprites):
        blade, cut = (second, first) if spared[second] else (first, second)
        if not spared[cut] and (line := _meeting_line(sprites[cut], sprites[blade])) is not None:
            lines.setdefault(cut, []).append(line)
    known: dict[tuple[Art, bytes], list[Art]] = {}
    for index, its_lines in lines.items():
        if len(its_lines) <= _MOST_CUTS:
            sprite = sprites[index]
            key = (sprite.art, (np.round(its_lines, 2) + 0.0).tobytes())
            if key not in known:
                known[key] = [sprite.art]
                for line in its_lines:
                    known[key] = [half for art in known[key] for half in _halves(art, line)]
            pieces[index] = [replace(sprite, art=art) for art in known[key]]
    return pieces


def in_space(
    sprite: Sprite, points: Floats, ticks: Flags | Integers | slice = slice(None)
) -> Floats:
    """Returns where points that are measured from its axis lie in space, as (ticks, points, 3)."""
    edges = (sprite.rotation[ticks, :, :2] * sprite.scale[ticks, None]).swapaxes(1, 2)
    return np.asarray(sprite.position[ticks, None] + points @ edges)


def _candidates(sprites: Sequence[Sprite]) -> list[tuple[int, int]]:
    """Returns the pairs that keep their angle, and each reach through the other's plane."""
    ticks = np.linspace(0, len(sprites[0].visible) - 1, _TICKS_TRIED).astype(int)
    normal = np.array([s.rotation[ticks, :, 2] for s in sprites]).swapaxes(0, 1)
    cosine = normal @ normal.swapaxes(1, 2)
    adds = np.array([sprite.blend is Blend.ADD for sprite in sprites])
    together = (np.ptp(cosine, axis=0) < 1e-3) & (np.abs(cosine[0]) < 0.9999)
    together &= ~(adds[:, None] & adds)
    if not together.any():
        return []
    through = np.zeros_like(together)
    middle = np.array([s.position[ticks] for s in sprites]).swapaxes(0, 1)
    level = (normal * middle).sum(axis=2)
    for index in np.flatnonzero(together.any(axis=1)).tolist():
        corners = in_space(sprites[index], sprites[index].art.polygon, ticks)
        height = corners @ normal.swapaxes(1, 2) - level[:, None]
        through[index] = ((height.min(axis=1) < -_DEEP) & (height.max(axis=1) > _DEEP)).any(axis=0)
    return [(i, j) for i, j in np.argwhere(np.triu(together & through & through.T)).tolist()]


def _meeting_line(sprite: Sprite, blade: Sprite) -> Floats | None:
    """Returns a, b, c of the line a x + b y + c = 0 in the art, if the blade stays on one."""
    sized = (np.abs(sprite.scale).min(axis=1) > 1e-4) & (np.abs(blade.scale).min(axis=1) > 1e-4)
    ticks = sprite.visible & blade.visible & sized
    if not ticks.any():
        return None
    normal = blade.rotation[ticks, :, 2]
    slopes = np.einsum("ti,tij->tj", normal, sprite.rotation[ticks, :, :2]) * sprite.scale[ticks]
    level = (normal * (sprite.position - blade.position)[ticks]).sum(axis=1)
    lines = np.column_stack([slopes, level]) / np.maximum(np.hypot(*slopes.T), 1e-12)[:, None]
    if np.ptp(sprite.art.polygon @ lines[:, :2].T + lines[:, 2], axis=1).max() > _STEADY:
        return None
    # Each meets the other's plane along a stretch of one line, and those have to overlap.
    tick = np.flatnonzero(ticks)[np.abs(sprite.scale[ticks]).prod(axis=1).argmax()]
    along = np.cross(sprite.rotation[tick, :, 2], blade.rotation[tick, :, 2])
    spans = []
    for one, other in ((sprite, blade), (blade, sprite)):
        corners = in_space(one, one.art.polygon, slice(tick, tick + 1))[0]
        ends = _crossing_points(
            corners, (corners - other.position[tick]) @ other.rotation[tick, :, 2]
        )
        spans.append([float(end @ along) for end in ends.values()] or [np.nan])
    shared = min(map(max, spans)) - max(map(min, spans))
    return lines.mean(axis=0) if shared > _DEEP * np.linalg.norm(along) else None


def _crossing_points(points: Floats, heights: Floats) -> dict[int, Floats]:
    """Returns where the polygon's edges pass height 0, by the edge's first corner."""
    following, later = np.roll(points, -1, axis=0), np.roll(heights, -1)
    return {
        k: points[k] + (following[k] - points[k]) * heights[k] / (heights[k] - later[k])
        for k in np.flatnonzero((heights > 0) != (later > 0)).tolist()
    }


def _halves(art: Art, line: Floats) -> list[Art]:
    points = art.polygon
    heights = points @ line[:2] + line[2]
    if heights.min() > -_STEADY or heights.max() < _STEADY:
        return [art]
    halves = []
    for sign in (1, -1):
        crossing, kept = _crossing_points(points, sign * heights), []
        for corner, point in enumerate(points):
            kept += [point] * bool(sign * heights[corner] > 0)
            kept += [crossing[corner]] if corner in crossing else []
        cels = [_cut_cel(art, cel, sign * line) for cel in art.cels]
        halves.append(replace(art, outline=np.array(kept, np.float32), cels=cels))
    return halves


def _cut_cel(art: Art, cel: Cel, line: Floats) -> Cel:
    y, x = np.indices(cel.pixels.shape[:2], np.float32) + 0.5
    axis = art.axis_of(cel)
    inside = (x - axis[0]) * line[0] + (y - axis[1]) * line[1] + line[2]
    # Opaque halves overlap by a pixel, which hides the cut. Translucent ones would show that.
    mask = np.where(cel.pixels[..., 3] == 255, inside > -1, (inside + 0.5).clip(0, 1))
    pixels, (left, top) = trimmed(masked(cel.pixels, mask))
    return Cel(pixels, cel.ticks, (cel.offset[0] + left, cel.offset[1] + top))
