"""Crystal shards that fly from a flash. They grow as they part, so that none touches another."""

import numpy as np

from ...effect.model import Blend
from ...geometry.arrays import Pixels
from .paint import WHITE, Colour, Picture, outline
from .workshop import Workshop

COLOURS = ((70, 200, 255), (90, 130, 255), (150, 255, 235))
COUNT = 30
REACH = 70
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
NOTHING, WHOLE = (0, 0, 0), (1, 1, 1)


def shard_art(colour: Colour, width: int) -> Pixels:
    art = Picture(width + 2, 24)
    waist = -4 + art.x / 3
    taper = np.where(art.y > waist, (art.y - waist) / 15, (waist - art.y) / 7)
    shard = np.abs(art.x) - width / 2 * (1 - taper)
    art.fill(colour, shard)
    art.fill((10, 30, 130), np.maximum(shard, -art.x), 0.45)
    art.fill(WHITE, np.maximum(shard, art.y - waist), 0.4)
    art.fill(WHITE, outline(shard + 0.2, 0.6), 0.9)
    return art.pixels()


def flash_art() -> Pixels:
    art = Picture(100, 100)
    art.glow(COLOURS[0], art.radius - 6, 40)
    for spokes, turned, length in ((4, 0, 48), (4, 45, 28)):
        ray = np.abs(art.sector(spokes, turned)) * art.radius - 4 * (1 - art.radius / length)
        art.fill(WHITE, ray, np.clip(1.2 - art.radius / length, 0, 1))
    art.glow(WHITE, art.radius - 6, 14)
    return art.pixels()


def wave_art() -> Pixels:
    art = Picture(120, 120)
    art.fill(COLOURS[1], art.radius - 57, np.clip((art.radius - 36) / 24, 0, 1) ** 2)
    art.glow(COLOURS[0], outline(art.radius - 57, 1), 2.4)
    art.fill(WHITE, outline(art.radius - 57, 0.8))
    return art.pixels()


def build(shop: Workshop) -> None:
    centre = shop.place(shop.pivot("Centre"), at=(70, 0, 74))
    for name, art, depth, gone in (("Flash", flash_art(), 0, 0.4), ("Wave", wave_art(), 0.2, 0.6)):
        (sprite,) = shop.sprites(name, art, 1, Blend.ADD)
        shop.place(sprite, centre, (0, depth, 0))
        shop.animate(sprite, "scale", {0: NOTHING, gone: WHOLE}, "CUBIC")
        shop.fade(sprite, {gone / 3: 1, gone: 0})

    shards = [
        shard
        for kind, colour in enumerate(COLOURS)
        for shard in shop.sprites("Shard", shard_art(colour, 7 + 2 * kind), COUNT // len(COLOURS))
    ]
    for index, shard in enumerate(shards):
        # A spiral over the sphere that leaves out the belt where the flash lies.
        latitude = 2 * ((index * 7 % COUNT) + 0.5) / COUNT - 1
        depth = np.copysign(0.22 + 0.7 * abs(latitude), latitude)
        heading, across = GOLDEN_ANGLE * (index * 7 % COUNT), np.sqrt(1 - depth**2)
        end = REACH * np.array([across * np.sin(heading), depth, across * np.cos(heading)])
        shop.place(shard, centre, turned=(0, np.degrees(heading) % 360, 0))
        shop.spin(shard, (140 * np.sin(index * 2.3), 0, 300 * np.cos(index * 1.7)))
        shop.animate(shard, "location", {0: NOTHING, 1: end.tolist()}, "QUART")
        shop.animate(shard, "scale", {0: NOTHING, 1: WHOLE}, "QUART")
        shop.fade(shard, {0.5 + 0.05 * (index % 4): 1, 0.95: 0})
