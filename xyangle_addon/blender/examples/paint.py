"""Drawing with distances: a shape is where a function of the pixel's place is below zero."""

from collections.abc import Sequence

import numpy as np

from ...geometry.arrays import Floats, Pixels
from .workshop import DETAIL

Colour = Sequence[float]
WHITE = (255, 255, 255)


class Picture:
    """Transparent at first. `x`, `y` (up) and `radius` are local pixels from its middle."""

    def __init__(self, width: float, height: float) -> None:
        columns, rows = (np.arange(2 * round(side * DETAIL / 2)) for side in (width, height))
        self.x, self.y = np.meshgrid(
            (columns - columns.mean()) / DETAIL, (rows.mean() - rows) / DETAIL
        )
        self.radius, self.angle = np.hypot(self.x, self.y), np.arctan2(self.y, self.x)
        self.premultiplied = np.zeros((*self.x.shape, 4))

    def wash(self, colour: Colour, cover: Floats) -> None:
        cover = np.clip(cover, 0, 1)[..., None]
        self.premultiplied += (np.array([*colour, 1]) - self.premultiplied) * cover

    def fill(self, colour: Colour, distance: Floats, opacity: float | Floats = 1) -> None:
        self.wash(colour, np.clip(0.5 - distance * DETAIL, 0, 1) * opacity)

    def glow(self, colour: Colour, distance: Floats, reach: float, strength: float = 1) -> None:
        self.wash(colour, strength * np.clip(1 - np.maximum(distance, 0) / reach, 0, 1) ** 2)

    def polygon(self, sides: int, inner_radius: float, turned: float = 0) -> Floats:
        across: Floats = self.radius * np.cos(self.sector(sides, turned))
        return across - inner_radius

    def sector(self, count: int, turned: float = 0) -> Floats:
        """The angle from the nearest of `count` spokes, the first at `turned` degrees."""
        step = 2 * np.pi / count
        angle: Floats = (self.angle - np.radians(turned) + step / 2) % step - step / 2
        return angle

    def pixels(self) -> Pixels:
        alpha = self.premultiplied[..., 3:]
        colour = self.premultiplied[..., :3] / np.maximum(alpha, 1e-9)
        return np.array(np.rint(np.dstack([colour, alpha * 255])), np.uint8)


def outline(distance: Floats, width: float) -> Floats:
    return np.abs(distance) - width / 2
