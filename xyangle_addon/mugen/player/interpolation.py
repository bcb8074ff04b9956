"""Ikemen's `interpolation.*`: an Explod's look moves evenly from where it starts to a goal."""

from dataclasses import dataclass
from typing import NamedTuple


class Appearance(NamedTuple):
    scale_x: float = 1.0
    scale_y: float = 1.0
    angle: float = 0.0
    xangle: float = 0.0
    yangle: float = 0.0
    focal_length: float = 0.0
    source_alpha: float = 0.0
    behind_alpha: float = 0.0


@dataclass(frozen=True, slots=True)
class Interpolation:
    ticks: int
    start: Appearance
    goal: Appearance
    offset: tuple[float, float]
    """How far it travels. This is not mirrored when the Explod faces left."""

    def look(self, age: int) -> Appearance:
        share = min(age / self.ticks, 1)
        return Appearance(
            *(a + (b - a) * share for a, b in zip(self.start, self.goal, strict=True))
        )

    def travelled(self, age: int) -> tuple[float, float]:
        """Ikemen places an Explod before it interpolates, so the offset is one tick late."""
        share = max(0, min((age - 1) / self.ticks, 1))
        return self.offset[0] * share, self.offset[1] * share
