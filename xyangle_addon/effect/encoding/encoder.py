"""The one encoder, which every generated picture goes through on its way to a sprite."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.arrays import Floats
from ...messages import Message, listed
from ..model import Art, Blend, Sprite
from .flipbook import Flipbook, with_actions
from .layers import Layer, layers_of
from .storage import (
    TOLERANCE,
    SpriteFormat,
    Storage,
    lightest_unseen,
    stored,
    ways_to_store,
    within_budget,
)
from .subtracting import Subtraction

Ways = Sequence[Sequence[Storage]]
"""For each of some layers, the ways to store it."""

MEGABYTE = 2**20
_STEPS = (1, 2, 3, 4, 6, 8, 12)
_HELD_TICK = 3.0
"""Of 255: the error that counts as much as each tick for which a picture is held."""
_PLANNED_SHARE = 0.95


@dataclass
class Encoder:
    sprite_format: SpriteFormat = SpriteFormat.ANY
    loop: bool = False
    budget: float = math.inf
    """Bytes, unpacked."""
    keeps_sharpness: bool = False
    """The author has chosen the resolution, so only the budget takes pixels and colours away."""
    subtraction: Subtraction | None = None
    """With it, a glow may get a subtracting layer."""
    most_layers: int = 2
    notes: list[Message] = field(default_factory=list)
    _layers: dict[tuple[Art, Blend, bool], list[Layer]] = field(default_factory=dict)

    def layers(self, book: Flipbook) -> list[Layer]:
        """Returns what each Explod of a flipbook shows, the lowest first."""
        sprite, has_alpha = book.sprite, self.sprite_format is not SpriteFormat.EIGHT_BIT
        subtraction = self.subtraction if book.may_subtract else None
        if (key := (sprite.art, sprite.blend, bool(subtraction))) not in self._layers:
            self._layers[key] = layers_of(
                sprite.art, sprite.blend, has_alpha, subtraction, self.most_layers
            )
        return self._layers[key]

    def ways(self, book: Flipbook) -> list[list[Storage]]:
        """Returns all ways to store each of its layers."""
        return [self._ways(layer, book.coarseness, True) for layer in self.layers(book)]

    def _ways(self, layer: Layer, coarseness: float | None, is_complete: bool) -> list[Storage]:
        fullest, *others = ways_to_store(layer, coarseness, self.sprite_format, is_complete)
        penalty = (TOLERANCE + fullest.error) * 1.01
        is_reduced = (coarseness or 1) > 1  # It has given up all the pixels that it can spare.
        for place, way in enumerate(others):
            if self.keeps_sharpness or (is_reduced and way.factor > 1):
                others[place] = way._replace(error=way.error + penalty)
        return [fullest, *others]

    def factor_for(self, trial: Flipbook, times: int) -> int:
        """Returns by what factor pictures can have fewer pixels, if there are so many like it."""
        ways = self.ways(trial)
        chosen = min((way.factor for way in within_budget(ways, self.budget / times)), default=1)
        if chosen > min((lightest_unseen(its).factor for its in ways), default=1):
            self.notes.append(coarser_note([trial.sprite.art.name], self.budget))
        return chosen

    def thin_out(
        self, ways: Ways, others: Ways, ticks: float, names: Sequence[str], may_skip: bool = True
    ) -> tuple[int, list[Storage]]:
        """Returns every how many pictures one is kept to meet the budget, and each layer's storage.

        The pictures of `ways` last so many `ticks` each. The `others` only share the budget.
        """
        budget, outcomes = self.budget * _PLANNED_SHARE, []
        for step in _STEPS if may_skip else _STEPS[:1]:
            fewer = [[way._replace(size=way.size / step) for way in its] for its in ways]
            chosen = within_budget([*fewer, *others], budget)
            size, jerk = sum(way.size for way in chosen), _HELD_TICK * ticks * step * (step > 1)
            pairs = list(zip(ways, chosen, strict=False))
            loss = sum(its[0].size * (way.error**2 + jerk**2) for its, way in pairs)
            outcomes.append((max(size, budget), loss, step, chosen))
            if size <= budget and all(lightest_unseen(its).error == w.error for its, w in pairs):
                break
        *_, step, chosen = min(outcomes, key=lambda outcome: outcome[:3])
        if step > 1:
            self.notes.append(
                Message(
                    "To fit the Sprite Budget of {budget:g} MB, {names} got a picture only every "
                    "{step} frames.",
                    budget=round(self.budget / MEGABYTE, 1),
                    names=listed(names),
                    step=step,
                )
            )
        return step, chosen

    def cost(self, arts: Iterable[Art]) -> Message:
        """Says how many new sprites these have, and what they take in the game."""
        is_eight_bit = self.sprite_format is SpriteFormat.EIGHT_BIT
        sizes = {
            id(cel.pixels): cel.pixels.size // (4 if art.paletted or is_eight_bit else 1)
            for art in arts
            for cel in art.cels
            if cel.pixels.size and art.anim is None
        }
        size = sum(sizes.values()) / MEGABYTE
        return Message("Sprites: {count}, {size:.2f} MB unpacked.", count=len(sizes), size=size)

    def in_full_colour(self, books: Sequence[Flipbook]) -> dict[Flipbook, list[Sprite]]:
        """Returns the sprites of each flipbook, with all their pixels."""
        return self._sprites(books, {})

    def encode(self, books: Sequence[Flipbook]) -> dict[Flipbook, list[Sprite]]:
        """Returns the sprites of each flipbook, within the budget if that can be done."""
        budget = self.budget
        layers = {layer: book.coarseness for book in books for layer in self.layers(book)}
        for is_complete in (False, True):
            ways = [self._ways(*each, is_complete) for each in layers.items()]
            unseen = list(map(lightest_unseen, ways))
            if sum(way.size for way in unseen) <= budget:
                break
        chosen = dict(zip(layers, within_budget(ways, budget), strict=True))
        pairs = zip(chosen.items(), unseen, strict=True)
        if names := [layer.art.name for (layer, way), best in pairs if way is not best]:
            self.notes.append(coarser_note(names, budget))
        if (size := sum(way.size for way in chosen.values())) > budget:
            self.notes.append(
                Message(
                    "The sprites take {size:.1f} MB, and cannot be made to fit the Sprite Budget. "
                    "Shorten the range, or lower Sharpness.",
                    size=size / MEGABYTE,
                )
            )
        return self._sprites(books, chosen)

    def _sprites(
        self, books: Sequence[Flipbook], storages: Mapping[Layer, Storage]
    ) -> dict[Flipbook, list[Sprite]]:
        arts = {layer: stored(layer, storage) for layer, storage in storages.items()}
        actions: dict[object, Art] = {}
        found: dict[Flipbook, list[Sprite]] = {book: [] for book in books}
        for book in books:
            for place, layer in enumerate(self.layers(book)):
                factor = storages[layer].factor if storages else 1
                art = arts.get(layer, layer.art)
                sprite = replace(
                    book.sprite,
                    name=book.sprite.name + " light" * place,
                    art=art,
                    in_object=_in_object(book.sprite, art, factor),
                    blend=layer.blend,
                    scale=book.sprite.scale * np.float32(factor),
                    opacity=book.sprite.opacity * book.fade,
                )
                found[book] += with_actions(sprite, book.pages, self.loop, actions)
            if book.sprite.priority is not None:  # In a tie, the first that is made is on top.
                found[book].reverse()
        return found


def _in_object(sprite: Sprite, art: Art, factor: int) -> Floats | None:
    """Returns where the rectangle of the sprite's reduced Art lies in its object."""
    if sprite.in_object is None or factor == 1:
        return sprite.in_object
    old, size = sprite.art, np.multiply(art.size, factor)
    pixel = sprite.in_object[1:] / np.array(old.size)[:, None]
    moved = size / 2 - np.multiply(art.axis, factor) - (np.divide(old.size, 2) - old.axis)
    return np.array([sprite.in_object[0] + moved @ pixel, *(pixel * size[:, None])])


def coarser_note(names: Sequence[str], budget: float) -> Message:
    return Message(
        "To fit the Sprite Budget of {budget:g} MB, {names} got fewer pixels or colours.",
        budget=round(budget / MEGABYTE, 1),
        names=listed(list(dict.fromkeys(names))),
    )
