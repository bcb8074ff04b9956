"""Six magic circles on a tilted orbit, each with a star that turns the other way."""

import numpy as np

from ...effect.model import Blend
from ...geometry.arrays import Pixels
from .paint import WHITE, Colour, Picture, outline
from .workshop import Workshop

COLOURS = ((40, 170, 255), (255, 150, 30), (220, 70, 255))
COUNT = 6
ORBIT = 54


def ring_art(colour: Colour) -> Pixels:
    art = Picture(42, 42)
    rims = np.minimum(outline(art.radius - 17, 1), outline(art.radius - 12.5, 0.5))
    dashes = np.maximum(outline(art.radius - 14.7, 1.6), np.abs(art.sector(16)) * 14.7 - 1.4)
    art.fill(colour, art.radius - 17, 0.22)
    art.glow(colour, rims, 3.4)
    art.fill(colour, dashes)
    art.fill(WHITE, rims, 0.9)
    for side in (-1, 1):
        art.fill(WHITE, np.hypot(art.x, art.y - side * 14.7) - 1.7)
    return art.pixels()


def star_art(colour: Colour) -> Pixels:
    art = Picture(28, 28)
    lines = np.minimum(*(outline(art.polygon(4, 7.6, turned), 0.6) for turned in (0, 45)))
    art.glow(colour, lines, 1.6)
    art.fill(WHITE, lines, 0.85)
    art.glow(colour, art.radius - 1, 5)
    art.glow(WHITE, art.radius - 1, 2)
    return art.pixels()


def build(shop: Workshop) -> None:
    tilt = shop.place(shop.pivot("Tilt"), at=(0, 0, 58), turned=(20, -12, 0))
    orbit = shop.place(shop.pivot("Orbit"), tilt)
    shop.spin(orbit, (0, 0, 360))
    layers = (("Ring", ring_art, ORBIT, 360), ("Star", star_art, ORBIT + 6, -720))
    for name, draw, distance, spin in layers:
        for first, colour in enumerate(COLOURS):
            places = range(first, COUNT, len(COLOURS))
            sprites = shop.sprites(name, draw(colour), len(places), Blend.ADD)
            for place, sprite in zip(places, sprites, strict=True):
                heading = 2 * np.pi * place / COUNT
                at = (distance * np.sin(heading), -distance * np.cos(heading), 0)
                shop.place(sprite, orbit, at, turned=(0, 0, np.degrees(heading)))
                shop.spin(sprite, (0, spin, 0))
