"""Keeping a height for each sprite that obeys each tick's rules, and seldom changes."""

from collections.abc import Callable
from math import inf

Rule = tuple[int, int]
"""The sprite on top, and the one that it hides."""


class Layers:
    """Mends `heights` in place for one tick's rules."""

    def __init__(self, heights: list[float], over: list[int], under: list[int]) -> None:
        self.heights = heights
        self.moved: set[int] = set()
        self.above: list[list[int]] = [[] for _ in heights]
        self.below: list[list[int]] = [[] for _ in heights]
        for top, bottom in zip(over, under, strict=True):
            self.above[bottom].append(top)
            self.below[top].append(bottom)

    def mend(self, broken: list[Rule], weakest: Callable[[list[Rule]], Rule]) -> None:
        """Rules that form a ring cannot all hold; `weakest` picks the one to give up."""
        for top, bottom in broken:
            while self.heights[top] <= self.heights[bottom] and top in self.above[bottom]:
                if self._slot_in(top) or self._slot_in(bottom):
                    break
                if ring := self._lift(top, bottom):
                    loser_top, loser_bottom = weakest(ring)
                    self.above[loser_bottom].remove(loser_top)
                    self.below[loser_top].remove(loser_bottom)

    def _slot_in(self, sprite: int) -> bool:
        """Moves just this sprite, if some height suits all of its rules."""
        floor = max([self.heights[other] for other in self.below[sprite]], default=-inf)
        ceiling = min([self.heights[other] for other in self.above[sprite]], default=inf)
        if ceiling - floor < 1e-6:
            return False
        room = min((ceiling - floor) / 2, 16)
        self.heights[sprite] = floor + room if self.heights[sprite] <= floor else ceiling - room
        self.moved.add(sprite)
        return True

    def _lift(self, top: int, bottom: int) -> list[Rule]:
        """Raises `top` with all that it would pass, or else returns the ring that forbids it."""
        heights, level = self.heights, self.heights[bottom]
        lifted, came_from, ceiling = [top], {top: bottom}, level + 16
        for sprite in lifted:
            for other in self.above[sprite]:
                if other == bottom:
                    ring = [(bottom, sprite)]
                    while sprite != bottom:
                        ring.append((sprite, came_from[sprite]))
                        sprite = came_from[sprite]
                    return ring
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
        for place, sprite in enumerate(order):
            self.heights[sprite] = float(place)
        self.moved.update(order)
