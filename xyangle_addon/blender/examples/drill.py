"""A stepped drill. Each step is a six-sided drum and its lid, so that no two planes cross."""

import numpy as np

from ...geometry.arrays import Pixels
from .paint import WHITE, Picture, outline
from .workshop import Workshop

SIDES = 6
STEP = 12
WIDTHS = (22, 18, 14, 10, 6, 2)
"""Of each drum's sides. They are whole art pixels, so that a drum closes."""
STEEL, SHADOW, GOLD = (190, 204, 224), (38, 46, 78), (255, 190, 50)


def inner_radius(width: float) -> float:
    return width / 2 / float(np.tan(np.pi / SIDES))


def side_art(width: int, side: int) -> Pixels:
    """Drawn pointing up. The groove runs on from side to side, twice round as a double thread."""
    art = Picture(width, STEP)
    around = (side + art.x / width) / SIDES
    thread = (art.y + around * 2 * STEP) % STEP - STEP / 2
    art.wash(STEEL, np.ones_like(thread))
    art.wash(SHADOW, 0.3 + 0.25 * np.cos(4 * np.pi * around) - thread / STEP * 0.5)
    art.fill(SHADOW, outline(thread, 4.2))
    art.fill(GOLD, outline(thread, 2.4))
    art.fill(WHITE, outline(thread - 0.6, 0.6), 0.8)
    art.fill(WHITE, width / 2 - 0.4 - np.abs(art.x), 0.35)
    return art.pixels()


def lid_art(width: int) -> Pixels:
    art = Picture(2 * width + 2, 2 * width + 2)
    rim = art.polygon(SIDES, inner_radius(width), 90)
    art.fill(STEEL, rim)
    art.fill(SHADOW, rim + 0.8)
    art.fill(GOLD, outline(art.radius - width / 2, width / 10))
    return art.pixels()


def build(shop: Workshop) -> None:
    aim = shop.place(shop.pivot("Aim"), at=(36, 0, 62), turned=(0, 84, -20))
    shaft = shop.place(shop.pivot("Shaft"), aim)
    shop.spin(shaft, (0, 0, 360))
    (base,) = shop.sprites("Base", lid_art(WIDTHS[0]), 1, cull=True)
    shop.place(base, shaft, turned=(90, 0, 0))
    for step, width in enumerate(WIDTHS):
        (lid,) = shop.sprites(f"Lid {step + 1}", lid_art(width), 1, cull=True)
        shop.place(lid, shaft, (0, 0, (step + 1) * STEP), turned=(-90, 0, 0))
        for side in range(SIDES // 2):
            pair = shop.sprites(f"Drum {step + 1}", side_art(width, side), 2, cull=True)
            for half, sprite in enumerate(pair):
                heading, radius = np.pi * (2 * side / SIDES + half), inner_radius(width)
                at = (radius * np.sin(heading), -radius * np.cos(heading), (step + 0.5) * STEP)
                shop.place(sprite, shaft, at, turned=(0, 0, np.degrees(heading)))
