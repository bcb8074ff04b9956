"""Keeping a height for each sprite that obeys each tick's rules, and seldom changes."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from math import inf

from ...geometry.arrays import Integers

Rule = tuple[int, int]
"""The sprite on top, and the one that it hides."""


class Layers:
    """Mends `heights` in place for one tick's rules, moving sprites toward `wished` heights."""

    def __init__(
        self, heights: list[float], wished: list[float], over: Integers, under: Integers
    ) -> None:
        self.heights, self.wished = heights, wished
        self.moved: set[int] = set()
        # The other sprites of a sprite's rules. Most are never asked for.
        self.above = cache(lambda sprite: over[under == sprite].tolist())
        self.below = cache(lambda sprite: under[over == sprite].tolist())

    def mend(self, broken: list[Rule], weakest: Callable[[list[Rule]], Rule]) -> None:
        """Makes the broken rules hold. Of a cycle of rules, `weakest` picks the one to give up."""
        for top, bottom in broken:
            while self.heights[top] <= self.heights[bottom] and top in self.above(bottom):
                sinking = self.heights[bottom] - self.wished[bottom]
                rising = self.wished[top] - self.heights[top]
                if any(map(self._slot_in, (top, bottom) if rising > sinking else (bottom, top))):
                    break
                if cycle := self._lift(top, bottom):
                    loser_top, loser_bottom = weakest(cycle)
                    self.above(loser_bottom).remove(loser_top)
                    self.below(loser_top).remove(loser_bottom)

    def _slot_in(self, sprite: int) -> bool:
        """Moves just this sprite, if some height suits all of its rules."""
        floor = max([self.heights[other] for other in self.below(sprite)], default=-inf)
        ceiling = min([self.heights[other] for other in self.above(sprite)], default=inf)
        if ceiling - floor < 1e-6:
            return False
        room = min((ceiling - floor) / 3, 4)
        self.heights[sprite] = min(max(self.wished[sprite], floor + room), ceiling - room)
        self.moved.add(sprite)
        return True

    def _lift(self, top: int, bottom: int) -> list[Rule]:
        """Raises `top` with all that it would pass, or else returns the cycle that forbids it."""
        heights, level = self.heights, self.heights[bottom]
        lifted, came_from, ceiling = [top], {top: bottom}, level + 16
        for sprite in lifted:
            for other in self.above(sprite):
                if other == bottom:
                    cycle = [(bottom, sprite)]
                    while sprite != bottom:
                        cycle.append((sprite, came_from[sprite]))
                        sprite = came_from[sprite]
                    return cycle
                if heights[other] > level:
                    ceiling = min(ceiling, heights[other])
                elif other not in came_from and heights[other] > heights[sprite]:
                    came_from[other] = sprite
                    lifted.append(other)
        if ceiling - level < 1e-6:
            self._spread_out()
            return []
        for place, sprite in enumerate(sorted(lifted, key=heights.__getitem__), 1):
            heights[sprite] = level + (ceiling - level) * place / (len(lifted) + 1)
        self.moved.update(lifted)
        return []

    def _spread_out(self) -> None:
        order = sorted(range(len(self.heights)), key=self.heights.__getitem__)
        for lower, sprite in pairwise(order):
            self.heights[sprite] = max(self.heights[sprite], self.heights[lower] + 0.1)
        self.moved.update(order)
