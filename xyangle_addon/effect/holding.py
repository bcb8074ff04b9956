"""Making an effect's pictures follow its clock, which may hold still or jump.

MUGEN plays an Explod's action on while the player is in hit pause, and no controller stops it.
With an Explod for each cel, the effect's own clock says which one shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..geometry.arrays import Integers
from ..geometry.tracks import run_starts, runs
from ..messages import Message
from .imaging.condensing import timed
from .model import Art, Effect, Sprite

MOST_SPRITES = 400
"""Each takes three controllers."""


def with_held_cels(effect: Effect) -> Effect:
    """Splits each animated sprite into one for each cel. The character's actions stay whole."""
    animated = list(filter(_is_animated, effect.sprites))
    if sum(len(sprite.art.cels) for sprite in animated) > MOST_SPRITES:
        note = Message(
            "The effect has over {limit} moving pictures, so they play on in hit pause, and only "
            "their poses hold. Raise Frame Step, or turn off Hit Pause.",
            limit=MOST_SPRITES,
        )
        return replace(effect, notes=[*effect.notes, note])

    @cache
    def still(art: Art, index: int) -> Art:
        return replace(art, cels=[replace(art.cels[index], ticks=-1)])

    def split(sprite: Sprite) -> Iterator[Sprite]:
        shown = cel_of_each_tick(sprite)
        for index in np.unique(shown[sprite.visible]).tolist():
            if sprite.art.cels[index].pixels.size:
                visible = sprite.visible & (shown == index)
                yield replace(sprite, art=still(sprite.art, index), visible=visible)

    parts = (split(sprite) if sprite in animated else [sprite] for sprite in effect.sprites)
    return replace(effect, sprites=[sprite for part in parts for sprite in part] or effect.sprites)


def with_actions_cut(effect: Effect, jumps: Sequence[int]) -> Effect:
    """Starts a new action at each tick that the clock may jump to, as none can begin midway."""
    part_of_tick = np.searchsorted(jumps, np.arange(len(effect.frames)), side="right")

    @cache
    def action(art: Art, frames: tuple[tuple[int, int], ...]) -> Art:
        return replace(art, cels=[replace(art.cels[index], ticks=ticks) for index, ticks in frames])

    def cut(sprite: Sprite) -> Iterator[Sprite]:
        shown = cel_of_each_tick(sprite)
        for part in range(len(jumps) + 1):
            for run in runs(sprite.visible & (part_of_tick == part)):
                art = action(sprite.art, timed(shown[run], repeats=False))
                if any(cel.pixels.size for cel in art.cels):
                    yield replace(sprite, art=art, visible=run)

    parts = (cut(sprite) if _is_animated(sprite) else [sprite] for sprite in effect.sprites)
    return replace(effect, sprites=[sprite for part in parts for sprite in part] or effect.sprites)


def _is_animated(sprite: Sprite) -> bool:
    return sprite.art.anim is None and len(sprite.art.cels) > 1


def cel_of_each_tick(sprite: Sprite) -> Integers:
    """Returns the cel shown on each tick. The action starts anew whenever the sprite appears."""
    ticks = np.arange(len(sprite.visible))
    ages = ticks - np.maximum.accumulate(ticks * run_starts(sprite.visible))
    ends = np.cumsum([len(ticks) if cel.ticks < 0 else cel.ticks for cel in sprite.art.cels])
    return np.searchsorted(ends, ages % max(ends[-1], 1), side="right").clip(0, len(ends) - 1)
