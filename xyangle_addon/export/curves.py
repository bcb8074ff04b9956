"""What a sprite's code is made from: a curve for each thing about it that may change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ..geometry.euler import Angles

T = TypeVar("T")
U = TypeVar("U")


@dataclass
class Curves(Generic[T]):
    """Each is a `Curve` at first, and a `Formula` once it is cut to a controller's ticks."""

    position: list[T]
    scale: list[T]
    rotation: list[T]
    system: Angles | None
    """Whose angles `rotation` holds. None is a quaternion, which the game turns further."""
    alpha: T | None = None
    """Out of 256. Only a sprite that fades has it."""
    lit_alpha: T | None = None
    """Alpha times shade. Only a shaded sprite has it, unless it adds: then `alpha` holds both."""
    side: T | None = None
    """Which side is drawn. Only a culled sprite that may turn its back has it."""
    priority: T | None = None
    """Without it, the game sorts the sprite by its distance."""
    shifts: dict[int, T] = field(default_factory=dict)
    """What to add to the priority, by the places on screen from which the order differs."""

    def __iter__(self) -> Iterator[T]:
        yield from (*self.position, *self.scale, *self.rotation, *self.shifts.values())
        yield from (
            c for c in (self.alpha, self.lit_alpha, self.side, self.priority) if c is not None
        )

    def map(self, change: Callable[[T], U]) -> "Curves[U]":
        def optional(curve: T | None) -> U | None:
            return None if curve is None else change(curve)

        return Curves(
            [*map(change, self.position)],
            [*map(change, self.scale)],
            [*map(change, self.rotation)],
            self.system,
            optional(self.alpha),
            optional(self.lit_alpha),
            optional(self.side),
            optional(self.priority),
            {place: change(curve) for place, curve in self.shifts.items()},
        )
