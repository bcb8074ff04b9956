"""Deciding, for each sprite, when it is shown, in what order, and by which curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..effect.curves.fitting import Curve, Samples, steps
from ..effect.model import Art, Blend, Effect, Sprite, frame_range
from ..effect.ordering.arrangement import Arrangement, facing, reaches_eye, rectangles
from ..effect.ordering.order import draw_order, report_if_tangle
from ..effect.ordering.priorities import CLEAR_OF_PLAYERS, Order
from ..geometry.arrays import Flags, Floats, Integers
from ..geometry.euler import Angles
from ..geometry.tracks import track_angles
from ..messages import Message, UserError, listed
from ..mugen.engine import FULL_ALPHA, Engine
from .angle_lines import pose_warnings
from .channels import sprite_curves, turns_at_run_time
from .explods import Plan
from .options import Options

_NOTED_PAIRS = 5
_LARGEST = 1e6


class Planner:
    """Makes the `plans`, with their `notes`, their `worst_error` and the most `explods` at once."""

    def __init__(
        self, effect: Effect, options: Options, anims: dict[Art, int], first_tick: int
    ) -> None:
        self.options, self.frames, self.first_tick = options, effect.frames, first_tick
        self.notes: list[Message] = []
        sprites = (
            [self._turn_only(s) for s in effect.sprites]
            if options.rotation_only
            else [self._unmirrored(s) for s in effect.sprites]
        )
        self._choose(sprites)
        curves, self.worst_error = sprite_curves(self.sprites, self.shown, first_tick, options)
        self.plans = [
            Plan(
                sprite,
                anims[sprite.art],
                options.first_id + index,
                (index, len(curves)),
                self._runs(self.shown[index]),
                curves[index],
                lasts=options.loop and bool(self.shown[index].all()),
                jumps=options.loop_ticks(self.frames) or (),
            )
            for index, sprite in enumerate(self.sprites)
        ]
        self._choose_order()
        for plan, shown, sides in zip(self.plans, self.shown, self.facing, strict=True):
            if plan.sprite.shown_side is not None and (sides[shown] < 1).any():
                plan.curves.side = self._steps(plan.sprite.shown_side[None], shown[None])[0]
            if plan.sprite.priority is not None:
                plan.curves.priority = self._steps(plan.sprite.priority[None], shown[None])[0]

    def add_yxy_comments(self) -> None:
        for plan in self.plans:
            angles = track_angles(plan.sprite.rotation, Angles.YXY).round(self.options.decimals)
            plan.other_angles = angles[plan.runs[0][0] - self.first_tick :]

    def _turn_only(self, sprite: Sprite) -> Sprite:
        """Returns the sprite with only its rotation, its mirroring and the swing about its origin.

        Without the last two it would differ from Blender's.
        """
        count = len(self.frames)
        if self.options.for_own_explod:
            self.notes += pose_warnings(sprite)
            sprite = replace(sprite, in_object=None, twist="", priority=None)
        scale = np.where(sprite.scale < 0, np.float32(-1), np.float32(1))
        arm = np.insert(scale, 2, 1, axis=1) * sprite.pivot
        position = (*self.options.offset, 0) - np.einsum("tij,tj->ti", sprite.rotation, arm)
        if any(sprite.pivot):
            self.notes.append(
                Message(
                    '"{name}" turns about its origin, {pixels:.0f} px from the sprite\'s axis, so '
                    "its code has pos too. For angles alone, move the origin back.",
                    name=sprite.name,
                    pixels=np.linalg.norm(sprite.pivot),
                )
            )
        return replace(
            sprite,
            position=position.astype(np.float32),
            scale=scale,
            opacity=np.ones(count),
            visible=np.ones(count, bool),
            shown_side=None,
            shade=None,
        )

    def _unmirrored(self, sprite: Sprite) -> Sprite:
        """Replaces a negative scale, which MUGEN draws a pixel off, by a half turn."""
        if self.options.target is not Engine.MUGEN or sprite.scale.min() >= 0:
            return sprite
        if sprite.art.anim is not None:  # Its AIR offsets mirror with the scale, but never turn.
            return sprite
        signs = np.where(sprite.scale < 0, np.float32(-1), np.float32(1))
        if sprite.twist.strip():  # Turned upside down, it would twist the other way.
            signs[:, 1] = 1
        side = signs.prod(axis=1)
        return replace(
            sprite,
            rotation=sprite.rotation * np.column_stack([signs, side])[:, None],
            scale=sprite.scale * signs,
            shown_side=None
            if sprite.shown_side is None
            else sprite.shown_side * side.astype(np.int8),
        )

    def _choose(self, sprites: Sequence[Sprite]) -> None:
        """Keeps the sprites, and the ticks of each, that can be drawn at all."""
        eye = self.options.eye
        boxes = rectangles(sprites)
        shown = np.array([sprite.visible for sprite in sprites])
        extent = np.abs(boxes[1]) + np.abs(boxes[2])
        far_out = ~((np.abs(boxes[0]) + extent).max(axis=0) < _LARGEST) & shown
        if far_out.any():
            raise UserError(
                '"{name}" reaches more than a million pixels from the player. Check its location '
                "and scale.",
                name=sprites[int(far_out.any(axis=1).argmax())].name,
            )
        # The size of an author's own Explod is unknown, so none of its ticks is left out.
        too_near = shown & reaches_eye(boxes, eye) & (not self.options.for_own_explod)
        for index in np.flatnonzero(too_near.any(axis=1))[:_NOTED_PAIRS].tolist():
            self.notes.append(
                Message(
                    '"{name}" reaches the camera on frames {frames}, and is left out there. Keep '
                    "it further back.",
                    name=sprites[index].name,
                    frames=frame_range(self.frames, np.flatnonzero(too_near[index])),
                )
            )
        shown &= ~too_near
        boxes *= shown  # A hidden sprite may be anywhere, even in the eye.
        for index, sprite in enumerate(sprites):
            if sprite.blend is Blend.SUBTRACT:
                shown[index] &= self._opaque_enough(sprite, shown[index])
        sides = np.array([self._facing(sprite) for sprite in sprites])
        kept = np.flatnonzero((shown & (sides >= 0)).any(axis=1))
        if not len(kept) and too_near.any():
            raise UserError(
                '"{name}" is at or behind the camera, so nothing would be drawn. Move it toward '
                "the player.",
                name=sprites[int(too_near.any(axis=1).argmax())].name,
            )
        if not len(kept):
            raise UserError(
                "Nothing would be drawn: {names} stay hidden, or face away with Backface "
                "Culling on.",
                names=listed([sprite.name for sprite in sprites]),
            )
        self.sprites = [sprites[index] for index in kept.tolist()]
        self.boxes = boxes if len(kept) == len(sprites) else boxes[:, :, kept]
        self.shown, self.facing = shown[kept], sides[kept]
        self.explods = int(self.shown.sum(axis=0).max())
        if self.explods > self.options.explod_budget:
            raise UserError(
                "The effect needs {count} Explods at once, and the budget is {budget}. Use fewer "
                "sprites, or raise Explod Budget together with ExplodMax in the game's settings.",
                count=self.explods,
                budget=self.options.explod_budget,
            )

    def _opaque_enough(self, sprite: Sprite, shown: Flags) -> Flags:
        partial = np.flatnonzero(shown & (np.abs(sprite.opacity - 0.5) < 0.5 - 1 / FULL_ALPHA))
        if len(partial):
            self.notes.append(
                Message(
                    '"{name}" fades on frames {frames}, but a subtracting sprite is only on or '
                    "off. It is off below half opacity.",
                    name=sprite.name,
                    frames=frame_range(self.frames, partial),
                )
            )
        return sprite.opacity >= 0.5

    def _facing(self, sprite: Sprite) -> Integers:
        """Returns `facing`, or 0 for a culled sprite that the game turns further."""
        if sprite.shown_side is not None and turns_at_run_time(sprite, self.options):
            return np.zeros(len(self.frames), np.int8)
        return facing(sprite, self.options.eye)

    def _runs(self, shown: Flags) -> list[tuple[int, int]]:
        edges = (
            np.flatnonzero(np.diff(shown, prepend=False, append=False)) + self.first_tick
        ).tolist()
        return [(first, stop - 1) for first, stop in zip(edges[::2], edges[1::2], strict=True)]

    def _steps(self, values: Integers, shown: Flags) -> list[Curve]:
        samples = Samples.where(shown, self.first_tick)
        levels: Floats = values[shown][None].astype(np.float64)
        return [curve for (curve,) in steps(samples, levels)]

    def _choose_order(self) -> None:
        if self.options.rotation_only:
            self._add_priorities(Order(np.indices(self.shown.shape)[0] + CLEAR_OF_PLAYERS))
            return
        by_depth = np.array([[sprite.priority is None] for sprite in self.sprites])
        drawn = self.shown & (self.facing >= 0) & by_depth
        arrangement = Arrangement(self.sprites, self.boxes, drawn, self.options.eye)
        tangle = report_if_tangle(arrangement, _NOTED_PAIRS)
        if not tangle and not self.options.steering.used:
            self._add_priorities(draw_order(arrangement))
        self._note_faults(arrangement)
        if tangle:
            self.notes.append(
                Message(
                    "Many more pairs cross, so all sprites are drawn in order of their distance."
                )
            )

    def _add_priorities(self, order: Order) -> None:
        for plan, curve in zip(self.plans, self._steps(order.priority, self.shown), strict=True):
            plan.curves.priority = curve
        for index, shifts in order.shifts.items():
            rows = np.array(list(shifts.values()))
            curves = self._steps(rows, np.broadcast_to(self.shown[index], rows.shape))
            self.plans[index].curves.shifts = dict(zip(shifts, curves, strict=True))

    def _note_faults(self, arrangement: Arrangement) -> None:
        faults = sorted(arrangement.faults.items(), key=lambda item: -item[1].pixels)
        for (one, other), (first, last, pixels) in faults[:_NOTED_PAIRS]:
            self.notes.append(
                Message(
                    '"{name}" and "{other}" cross on frames {frames}, by up to {pixels:.1f} px, '
                    "but one must be drawn wholly on top. Move them apart, or cut one in two.",
                    name=self.sprites[one].name,
                    other=self.sprites[other].name,
                    frames=frame_range(self.frames, (first, last)),
                    pixels=pixels,
                )
            )
        if len(faults) > _NOTED_PAIRS:
            self.notes.append(
                Message("{count} more pairs cross, by less.", count=len(faults) - _NOTED_PAIRS)
            )
