"""Objects that Blender renders together, as flat sprites that travel with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....effect.imaging.condensing import look_alike, timed
from ....effect.imaging.layers import added_light, parted, parted_light
from ....effect.imaging.masks import trimmed
from ....effect.imaging.resizing import resampled
from ....effect.model import Art, Blend, Cel, Sprite
from ....geometry.arrays import Flags, Floats, Integers, Pixels
from ....geometry.frames import points_to_screen
from ....geometry.tracks import last_known, renewals
from ....mugen.engine import Screen
from ....progress import Steps
from ...settings import sprite_settings
from ..read.recording import BLEND_NAMES, Recording
from ..render.game_view import GameView
from ..render.shoots import Shoot, light_for
from ..render.studio import Light, Studio
from .extents import Extent

_PLAYER = np.array([(-25, -110), (25, 0)])
"""About where a character stands, at a localcoord of 320."""
_AROUND = 2.0
"""Pixels by which something must reach both behind him and before him, to be split."""
_JUST_BEHIND = 0.05
"""Both layers lie in his plane, or they would part as he crosses the screen."""
_MARGIN = 3
"""Rendered pixels, for the film's filter."""
_REACH = 2.0
"""Screens across which something may be seen, wherever he stands."""
_WIDENINGS = 4
_ORDERED_SHARE = 0.6
_NOTHING = Cel(np.zeros((0, 0, 4), np.uint8))


@dataclass(frozen=True)
class _Layer:
    behind: bool
    adds: bool


class FrameGroup:
    def __init__(
        self,
        things: Sequence[bpy.types.Object],
        masks: Sequence[bpy.types.Object],
        extents: Mapping[bpy.types.Object, Extent],
        studio: Studio,
        view: GameView,
        recording: Recording,
    ) -> None:
        self.things, self._extents, self._studio, self._view = things, extents, studio, view
        self._recording = recording
        own = [extents[thing] for thing in things]
        self._masks = [mask for mask in masks if any(map(extents[mask].hides, own))]
        self._traits = [look.traits for extent in own for look in extent.looks]
        present = np.array([extent.present for extent in own])
        boxes = np.array([extent.on_screen for extent in own])
        depths = np.array([extent.tips[..., 2] for extent in own])
        centre, half = view.screen_box.mean(axis=0), np.ptp(view.screen_box, axis=0) / 2
        low = np.where(present[..., None], boxes[:, :, 0], np.inf).min(axis=0)
        high = np.where(present[..., None], boxes[:, :, 1], -np.inf).max(axis=0)
        self._reach = np.array([centre - _REACH * half, centre + _REACH * half])
        self._boxes = np.stack([low, high], axis=1).clip(*self._reach)
        self._present = (self._boxes[:, 1] >= self._boxes[:, 0]).all(axis=1) & present.any(axis=0)
        self._present &= (low < self._reach[1]).all(axis=1) & (high > self._reach[0]).all(axis=1)
        self._near = np.where(present, depths.min(axis=2), 1e9).min(axis=0)
        self._far = np.where(present, depths.max(axis=2), -1e9).max(axis=0)
        self._fills_screen = studio.setting.composites or any(t.reads_window for t in self._traits)
        if self._fills_screen:  # Those effects depend on the size of the whole picture.
            self._boxes[:] = view.screen_box
        self._margin = 0 if self._fills_screen else _MARGIN

    @property
    def name(self) -> str:
        return str(self.things[0].name)

    @cached_property
    def pixels(self) -> int:
        """How many it has to render, at most."""
        boxes = {self._state(tick): self._box(tick) for tick in self._rendered_ticks}
        return sum(int(np.prod(box[1] - box[0])) for box in boxes.values())

    def sprites(self) -> Steps[list[Sprite]]:
        ticks = len(self._present)
        cels: dict[_Layer, list[Cel]] = {}
        numbers: dict[_Layer, Integers] = {}
        seen: dict[object, int] = {}
        for done, tick in enumerate(self._rendered_ticks):
            if (twin := seen.setdefault(self._state(tick), tick)) != tick:
                for row in numbers.values():
                    row[tick] = row[twin]
                continue
            for layer, cel in self._render(tick).items():
                stored = cels.setdefault(layer, [_NOTHING])
                numbers.setdefault(layer, np.zeros(ticks, int))[tick] = _store(cel, stored)
            yield done / len(self._rendered_ticks)
        held = last_known(np.isin(np.arange(ticks), self._rendered_ticks))
        shown = {layer: row[held] * self._present for layer, row in numbers.items()}
        # Where priorities leave a choice, later sprites are on top.
        layers = sorted(shown, key=lambda layer: (not layer.behind, layer.adds))
        return [self._sprite(each, cels[each], shown[each]) for each in layers if shown[each].any()]

    @cached_property
    def _rendered_ticks(self) -> list[int]:
        return list(np.flatnonzero(renewals(self._present, self._view.options.frame_step)).tolist())

    @cached_property
    def _split(self) -> Flags:
        """The ticks on which it surrounds the player."""
        body = _PLAYER * self._view.options.screen.local_width / Screen().local_width
        over = (self._boxes[:, 0] < body[1]).all(axis=1) & (self._boxes[:, 1] > body[0]).all(axis=1)
        return np.asarray(self._present & over & (self._near < -_AROUND) & (self._far > _AROUND))

    @cached_property
    def _anchor(self) -> Floats:
        """(ticks, 3). It follows the objects' origins, which move more simply than their bounds."""
        count, present = len(self._present), self._present
        if self._fills_screen:
            return np.tile([*self._view.eye, 0], (count, 1))
        origins = np.mean([self._recording.transforms.matrix(t)[3].T for t in self.things], axis=0)
        anchor = points_to_screen(origins.astype(np.float64)) * self._view.pixels_per_unit
        middle = np.column_stack([self._boxes.mean(axis=1), (self._near + self._far) / 2])
        anchor += (middle - anchor)[present].mean(axis=0).round()
        if self._split.any() or ((self._near <= 0) & (self._far >= 0))[present].all():
            anchor[:, 2] = 0
        anchor[:, 2] = np.maximum(anchor[:, 2], self._view.nearest / 2)
        return np.asarray(anchor[last_known(present)])

    @cached_property
    def _pixel(self) -> float:
        """Local pixels across a rendered one, which is one on the screen when it is nearest."""
        return float(1 / (self._view.density * self._view.shrink(self._anchor[:, 2]).max()))

    @cached_property
    def _light(self) -> Light:
        setting = self._studio.setting
        return light_for(self._traits, setting.has_lamps, setting.composites)

    @cached_property
    def _bystanders(self) -> list[bpy.types.Object]:
        if self._light.own_colours or not any(traits.lit for traits in self._traits):
            return []
        # An instance is as hidden from the camera as what it copies.
        copied = (one for thing in self.things for one in self._extents[thing].copied)
        own = {*self.things, *self._masks, *copied}
        return [thing for thing in self._extents if thing not in own]

    @cached_property
    def _in_render(self) -> list[Extent]:
        return [self._extents[thing] for thing in (*self.things, *self._bystanders, *self._masks)]

    @cached_property
    def _shoot(self) -> Shoot:
        return Shoot(self._studio, self.things, self._light, self._bystanders, self._masks)

    @cached_property
    def _depends_on_time(self) -> bool:
        setting = self._studio.setting
        extents = self._in_render
        traits = [look.traits for extent in extents for look in extent.looks]
        return (
            setting.obstacle is not None
            or setting.lamps_change
            or not all(extent.is_all_mesh for extent in extents)
            or any(each.plays_images or each.obstacle for each in traits)
            or not self._shoot.only_moves
        )

    def _state(self, tick: int) -> tuple[object, ...]:
        """Equal on ticks that look the same."""
        frame = float(self._recording.frames[tick]) if self._depends_on_time else "any"
        return (frame, *(extent.states[tick] for extent in self._in_render))

    def _box(self, tick: int) -> Integers:
        box = self._view.box_at(self._anchor[tick], self._boxes[tick], self._pixel).round(3)
        return np.array([np.floor(box[0]) - self._margin, np.ceil(box[1]) + self._margin], int)

    def _take(self, tick: int, box: Integers, coarse: int = 1, **far: float) -> Pixels:
        view = self._view.view(self._anchor[tick], box, self._pixel * coarse, **far)
        return self._shoot.take(view, float(self._recording.frames[tick]), self._state(tick))

    def _take_front(self, tick: int, box: Integers) -> Pixels:
        """It only says how to share the whole picture out, so a quarter of the pixels will do."""
        coarse = np.array([box[0] // 2, -(-box[1] // 2)])
        width, height = (2 * (coarse[1] - coarse[0])).tolist()
        (left, top), (right, bottom) = box - 2 * coarse[0]
        layers = (resampled(layer, (width, height)) for layer in self._take(tick, coarse, 2, far=0))
        return np.array([layer[top:bottom, left:right] for layer in layers])

    def _render(self, tick: int) -> dict[_Layer, Cel]:
        whole = self._take(tick, box := self._box(tick))
        # Hair, strokes and displacement reach past the bounds that Blender gives.
        is_cropped = self._fills_screen or (self._boxes[tick] == self._reach).any()
        for _ in range(0 if is_cropped else _WIDENINGS):
            if not _reaches_border(whole):
                break
            self._margin += max(self._margin, int(np.ptp(box, axis=0).max()) // 8)
            whole = self._take(tick, box := self._box(tick))

        pictures = {False: [whole[0]], True: [added_light(*whole)] if len(whole) > 1 else []}
        sides = [bool(self._split.any() and self._near[tick] + self._far[tick] > 2 * _AROUND)]
        if self._split[tick]:
            front, sides = self._take_front(tick, box), [True, False]
            if pictures[True]:
                pictures[True] = [*parted_light(pictures[True][0], added_light(*front), front[0])]
            pictures[False] = [*parted(whole[0], front[0])]
        cels = {}
        for adds, layers in pictures.items():
            for behind, picture in zip(sides, layers, strict=False):
                pixels, offset = trimmed(picture)
                x, y = (box[0] + offset).tolist()
                cels[_Layer(behind, adds)] = Cel(pixels, offset=(x, y))
        return cels

    def _sprite(self, layer: _Layer, cels: list[Cel], numbers: Integers) -> Sprite:
        """The cels' offsets are still from the anchor."""
        boxes = np.array([(c.offset, np.add(c.offset, c.pixels.shape[1::-1])) for c in cels[1:]])
        left, top = boxes[:, 0].min(axis=0).tolist()
        right, bottom = boxes[:, 1].max(axis=0).tolist()
        first, last = np.flatnonzero(numbers)[[0, -1]]
        count, loop = len(numbers), self._view.options.loop
        visible = (np.arange(count) >= first) & (np.arange(count) <= last)
        action = [
            Cel(cels[n].pixels, ticks, (cels[n].offset[0] - left, cels[n].offset[1] - top))
            for n, ticks in timed(numbers[visible], loop and bool(visible.all()))
        ]
        # It is ordered as the middle of what it usually shows, as its corners are mostly empty.
        usual = np.median(boxes, axis=0)
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * np.ptp(usual, axis=0) / 2
        outline = (usual.mean(axis=0) + corners * _ORDERED_SHARE).astype(np.float32)
        art = Art(self.name, (right - left, bottom - top), (-left, -top), None, action, outline)
        sprite = Sprite(
            name=self.name + " behind" * layer.behind + " light" * layer.adds,
            art=art,
            rotation=np.broadcast_to(np.eye(3, dtype=np.float32), (count, 3, 3)),
            scale=np.full((count, 2), self._pixel, np.float32),
            position=np.add(self._anchor, (0, 0, _JUST_BEHIND * layer.behind)).astype(np.float32),
            opacity=np.ones(count, np.float32),
            visible=visible,
            blend=Blend.ADD if layer.adds else Blend.NORMAL,
        )
        return self._with_settings(sprite) if len(self.things) == 1 else sprite

    def _with_settings(self, sprite: Sprite) -> Sprite:
        """A render knows nothing of these, so they hold only for an object that is alone in it."""
        (thing,), recording, count = self.things, self._recording, len(sprite.visible)
        if not any(traits.reads_object for traits in self._traits):
            alpha = recording.transforms.channel(thing, "color")[3].clip(0, 1)
            sprite = replace(sprite, opacity=sprite.opacity * alpha)
        if sprite_settings(thing).use_priority:
            sprite = replace(
                sprite, priority=np.broadcast_to(recording.setting(thing, "priority"), count)
            )
        owners: list[Any] = [owner for owner in (thing, thing.active_material) if owner]
        blend = next(filter(None, (recording.setting(owner, "blend")[0] for owner in owners)), 0)
        if blend and sprite.blend is Blend.NORMAL:
            sprite = replace(sprite, blend=Blend[BLEND_NAMES[blend]])
        return sprite


def _store(cel: Cel, stored: list[Cel]) -> int:
    """Its number among them. Only the latest and the first are tried, as those are what a
    travelling or a looping thing looks like. Equal ones share a sprite in any case."""
    for number in dict.fromkeys((0, len(stored) - 1, min(1, len(stored) - 1))):
        if look_alike(cel, stored[number]):
            return number
    stored.append(cel)
    return len(stored) - 1


def _reaches_border(layers: Pixels) -> bool:
    shown = np.concatenate([layers[0, ..., 3:], *layers[1:, ..., :3]], axis=-1)
    return bool(max(shown[[0, -1]].max(), shown[:, [0, -1]].max()) > 2)
