"""Turns a group's pictures into flat sprites that travel with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ....effect.encoding.blending import largest
from ....effect.encoding.flipbook import Flipbook
from ....effect.encoding.reuse import reuse
from ....effect.imaging.condensing import is_worth_fading
from ....effect.imaging.resizing import enlarged
from ....effect.model import Art, Blend, Cel, Sprite
from ....geometry.arrays import Floats
from ..read.reading import Reading
from ..read.recording import BLEND_NAMES
from .pictures import Due, GroupPictures

_JUST_BEHIND = 0.05
"""Pictures that belong together lie at nearly one depth, or they would part as the screen moves."""
_ORDERED_SHARE = 0.6
_SLIGHTLY_VEILED = 0.12


def flipbooks(
    reading: Reading,
    pictures: GroupPictures,
    dues: Sequence[Due],
    sides: Sequence[Sequence[Cel]],
    factor: int,
    may_fade: bool,
) -> Iterator[Flipbook]:
    """`sides` has the cels behind the player and in front of him, for each of the `dues`."""
    group, bounds, frames = pictures.group, pictures.bounds, reading.recording.frames
    ticks = np.array([due.tick for due in dues])
    shown = (np.searchsorted(ticks, np.arange(len(frames)), "right") - 1).clip(0)
    axes = reading.recording.extents[group.objects[0]].matrix[:, :3].swapaxes(1, 2)
    motions = np.array([axes[due.moment.ticks].mean(axis=0) for due in dues])
    is_veiled = _is_veiled(sides)
    for is_behind, cels in zip((True, False), zip(*sides, strict=True), strict=True):
        has_pixels = np.array([cel.pixels.size > 0 for cel in cels])[shown] & bounds.present
        if not has_pixels.any():
            continue
        source, poses = reuse(cels, motions, may_fade)
        if (poses[:, 3] < 1).any():
            steady = reuse(cels, motions, may_fade=False)
            if not is_worth_fading(source, steady.source):
                source, poses = steady
        kept, pages = np.unique(source, return_inverse=True)
        # Between two poses of one picture, code moves it smoothly.
        following = np.minimum(shown + 1, len(dues) - 1)
        start, end = (
            np.array([due.moment.frame for due in dues])[each] for each in (shown, following)
        )
        share = (
            (frames - start) / np.maximum(end - start, 1e-6) * (source[shown] == source[following])
        )
        change = poses[following] - poses[shown]
        change[:, 0] = (change[:, 0] + np.pi) % (2 * np.pi) - np.pi
        pose = (poses[shown] + share.clip(0, 1)[:, None] * change).astype(np.float32)
        depth = _JUST_BEHIND * (is_behind - (not group.is_solid and bool(group.masks)) / 2)
        first, last = np.flatnonzero(has_pixels)[[0, -1]]
        lasts = (
            (np.arange(len(frames)) >= first) & (np.arange(len(frames)) <= last) & bounds.present
        )
        name, blends = group.objects[0].name, np.array(group.given.blend)
        art = _art(name, [cels[number] for number in kept])
        for blend in sorted(set(blends[lasts].tolist())):
            sprite = Sprite(
                name=name + " behind" * is_behind,
                art=art,
                rotation=_turns(pose[:, 0]),
                scale=pose[:, 1:3] * np.float32(pictures.framing.pixel * factor),
                position=np.add(bounds.anchors, (0, 0, depth)).astype(np.float32),
                opacity=np.array(group.given.opacity, np.float32),
                visible=lasts & (blends == blend),
                blend=Blend[BLEND_NAMES[blend]],
                priority=None if group.given.priority is None else np.array(group.given.priority),
            )
            yield Flipbook(sprite, pages[shown], pose[:, 3], factor, is_veiled)


def _is_veiled(sides: Sequence[Sequence[Cel]]) -> bool:
    """Says whether much of the split pictures is behind the player, and seen through the front."""
    split = [pair for pair in sides if all(cel.pixels.size for cel in pair)]
    veiled = total = 0.0
    for behind, front in split[:: len(split) // 4 + 1]:
        far = largest(behind.pixels)
        veiled += float((far * enlarged(front, 1, behind)[..., 3]).sum()) / 255
        total += float(far.sum() + largest(front.pixels).sum())
    return veiled > _SLIGHTLY_VEILED * total


def _turns(angles: Floats) -> Floats:
    turns = np.tile(np.eye(3, dtype=np.float32), (len(angles), 1, 1))
    cos, sin = np.cos(angles), np.sin(angles)
    turns[:, :2, :2] = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    return turns


def _art(name: str, cels: Sequence[Cel]) -> Art:
    """The cels' offsets are from the axis."""
    shown = [cel for cel in cels if cel.pixels.size]
    boxes = np.array([(cel.offset, np.add(cel.offset, cel.pixels.shape[1::-1])) for cel in shown])
    # It is ordered as the middle of what it usually shows, as its corners are mostly empty.
    usual = np.median(boxes, axis=0)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * np.ptp(usual, axis=0) / 2
    outline = (usual.mean(axis=0) + corners * _ORDERED_SHARE).astype(np.float32)
    return replace(Art.around(name, cels), outline=outline)
