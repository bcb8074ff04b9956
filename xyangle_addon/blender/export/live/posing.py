"""Turns what was recorded into sprites that have a pose on each tick, and no pixels yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....effect.imaging.condensing import timed
from ....effect.model import Art, Blend, Sprite
from ....geometry.arrays import Flags, Floats, Integers
from ....geometry.decompose import cross, determinant, length
from ....geometry.tracks import last_known, runs
from ...settings import SpriteOwner, sprite_settings
from ..read.facets import facet_shape, stretch_of
from ..read.patches import Patch
from ..read.placing import Motion, Placement, place, require_finite
from ..read.reading import Reading
from ..read.recording import BLEND_NAMES, Track, motion_of, motion_of_instance
from ..read.shapes import Layout, Shape
from ..read.source import ObjectOrBone, object_of
from .arts import Arts, Wanted
from .sources import sequence_numbers
from .unpainted import UnpaintedSprite


@dataclass(frozen=True)
class _Part:
    """One face of a track. Where it does not exist it holds still, and is not visible."""

    name: str
    face: int
    patch: Patch
    points: Floats
    visible: Flags


class SpriteMaker:
    def __init__(self, reading: Reading, arts: Arts) -> None:
        recording, view = reading.recording, reading.view
        self.errors: dict[ObjectOrBone, Floats] = {}
        """By object: the pixels on each tick between Blender's corners and the closest pose's."""
        self._recording, self._arts = recording, arts
        self._pixels_per_unit, self._loop = np.float32(view.pixels_per_unit), view.options.loop
        self._frames, self._ticks = recording.frames, len(recording.frames)
        self._instance_counts: Counter[object] = Counter()
        self._facets: dict[object, Shape] = {}
        self._whole = recording.mode.one_sprite_each

    def sprites(self, track: Track) -> Iterator[UnpaintedSprite]:
        """Yields a track's sprites. A whole object has exactly one, even if it is never seen."""
        obj, transforms = track.obj, self._recording.transforms
        shown = np.broadcast_to(transforms.shown(obj), self._ticks)
        alpha = transforms.channel(object_of(obj), "color")[3]  # Instances take their maker's.
        name, ticks = obj.name, np.arange(self._ticks)
        if track.copied is None:
            motion = motion_of(obj, transforms, self._frames)
        else:
            self._instance_counts[obj] += 1
            name, ticks = f"{name} #{self._instance_counts[obj]}", np.array(track.ticks)
            rows = np.searchsorted(ticks, np.arange(self._ticks), "right").clip(1) - 1
            motion = _held(motion_of_instance(track, transforms, self._frames), rows)
        if track.surface:
            key = (track.surface, (stretch := stretch_of(motion.matrix)).tobytes())
            if key not in self._facets:
                self._facets[key] = facet_shape(track.surface, stretch)
            track.shapes = [self._facets[key]]
        for part in self._parts(track, name, ticks):
            part = replace(part, visible=part.visible & shown)
            if self._whole or part.visible.any():
                yield from self._of_part(track, part, motion, alpha)

    def _parts(self, track: Track, name: str, ticks: Integers) -> Iterator[_Part]:
        shapes = track.shapes
        if len(shapes) == 1 and (track.copied is None or track.surface):
            exists = np.bincount(ticks, minlength=self._ticks) > 0
            for face, (patch, share) in shapes[0].layout.patches.items():
                points = shapes[0].points[None, share]
                yield _Part(_named(name, face, patch), face, patch, points, exists)
            return
        rows: dict[Layout, list[int]] = defaultdict(list)
        for row, shape in enumerate(shapes):
            rows[shape.layout].append(row)
        pieces: dict[tuple[int, Patch], list[tuple[Integers, Floats]]] = defaultdict(list)
        for layout, its_rows in rows.items():
            points, its_ticks = np.array([shapes[row].points for row in its_rows]), ticks[its_rows]
            for face, (patch, share) in layout.patches.items():
                pieces[face, patch].append((its_ticks, points[:, share]))
        self._recording.require_room(len(pieces), name)
        for (face, patch), its_pieces in pieces.items():
            present = np.zeros(self._ticks, np.bool_)
            points = np.empty((self._ticks, len(patch.spots), 3), np.float32)
            for its_ticks, piece in its_pieces:
                present[its_ticks], points[its_ticks] = True, piece
            points = points[last_known(present)]
            points = points[:1] if (points == points[0]).all() else points
            yield _Part(_named(name, face, patch), face, patch, points, present)

    def _of_part(
        self, track: Track, part: _Part, motion: Motion, alpha: Floats
    ) -> Iterator[UnpaintedSprite]:
        info, original = part.patch.info, track.copied or track.obj
        require_finite(track.obj.name, part.points.T, self._frames)
        placement = place(part.patch, part.points, motion)
        if placement.error is not None and not self._whole:
            error = placement.error * self._pixels_per_unit * part.visible
            self.errors[track.obj] = np.maximum(self.errors.get(track.obj, 0), error)
        if (
            getattr(original, "use_empty_image_alpha", True) is False
            and info.image
            and not info.material
        ):
            alpha = np.ones(1, np.float32)
        if not part.patch.facet or (info.is_plain and not info.image):
            alpha = info.opacity.at(alpha)
        elif info.reads_object_colour:  # A rendered picture has the material's opacity in it.
            alpha = np.ones(1, np.float32)
        opacity = np.broadcast_to(alpha.clip(0, 1), self._ticks)
        owners = [owner for owner in (track.obj, track.copied, info.material) if owner]
        settings = [sprite_settings(owner) for owner in owners]
        largest = np.argmax(length(cross(placement.local[1], placement.local[2])))
        identity = (getattr(original, "data", None) or original, part.face)
        side = None
        closed = part.patch.surface and part.patch.surface.is_opaque_solid and opacity.min() == 1
        if info.side or closed:
            # Blender keeps a mirrored object's faces pointing outward.
            mirrored = (determinant(motion.matrix) < 0) ^ (placement.sides < 0).sum(axis=0) % 2
            side = ((info.side or 1) * part.patch.winding * (1 - 2 * mirrored)).astype(np.int8)
        # The encoder finds a rendered picture's own blend.
        automatic = BLEND_NAMES.index(
            "ADD" if info.opacity.additive and not part.patch.facet else "NORMAL"
        )
        for blend, visible, cels in self._explods(part, self._recording.blends(owners, automatic)):
            local = placement.local[..., largest]
            is_marker = track.shapes[0].layout.is_marker
            wanted = Wanted(part.name, part.patch, local, settings, cels, identity, is_marker)
            art = self._arts.of(wanted)
            scale, position = self._scale_and_position(placement, art)
            sprite = Sprite(
                name=part.name,
                art=art,
                rotation=placement.axes.T,
                scale=scale.T,
                position=position.T,
                opacity=opacity,
                visible=visible,
                blend=blend,
                shown_side=side,
                priority=self._priority(owners),
                twist=next(filter(None, (each.twist.strip() for each in settings)), ""),
                in_object=local,
            )
            yield UnpaintedSprite(sprite, self._arts.pictures[art], part.patch, track)

    def _scale_and_position(self, placement: Placement, art: Art) -> tuple[Floats, Floats]:
        """The position is that of the sprite's axis, which is a whole pixel and so may not be
        the object's origin."""
        size = np.array(art.size, np.float32)[:, None]
        scale = placement.sides * (self._pixels_per_unit / size)
        x, y = scale * (np.array(art.axis, np.float32)[:, None] - size / 2)
        axes = placement.axes
        position = placement.middle * self._pixels_per_unit + axes[0] * x + axes[1] * y
        if offset := self._arts.offsets.get(art):  # The engine adds it, scaled but not turned.
            position[:2] -= scale * np.array(offset, np.float32)[:, None]
        return scale, position

    def _priority(self, owners: list[SpriteOwner]) -> Integers | None:
        for owner in owners:
            if sprite_settings(owner).use_priority:
                return np.broadcast_to(self._recording.setting(owner, "priority"), self._ticks)
        return None

    def _explods(
        self, part: _Part, blends: Integers
    ) -> Iterator[tuple[Blend, Flags, tuple[tuple[int, int], ...]]]:
        """Yields the blend, ticks and cels of each Explod that a face needs. An Explod has one
        blend, and its action starts when it appears."""
        info = part.patch.info
        plays = info.frame_offset is not None and not part.patch.facet
        numbers = sequence_numbers(info, self._frames) if plays else None
        if self._whole:
            cels = () if numbers is None else timed(numbers, self._loop)
            yield Blend[BLEND_NAMES[blends[0]]], part.visible, cels
            return
        for number in sorted(set(blends.tolist())):
            blend, visible = Blend[BLEND_NAMES[number]], part.visible & (blends == number)
            if numbers is None:
                yield from [(blend, visible, ())] if visible.any() else []
                continue
            for run in runs(visible):
                yield blend, run, timed(numbers[run], self._loop and bool(run.all()))


def _named(name: str, face: int, patch: Patch) -> str:
    return name if patch.alone else f"{name} face {face}"


def _held(motion: Motion, rows: Integers) -> Motion:
    signs = motion.signs if motion.signs.shape[1] == 1 else motion.signs[:, rows]
    return Motion(motion.matrix[..., rows], signs, lambda: motion.rotation()[..., rows])
