"""A die: one mesh with one image, of which each face shows its own part."""

import numpy as np

from ...geometry.arrays import Pixels
from ..scene.planes import new_image, new_material
from .paint import WHITE, Colour, Picture
from .workshop import Workshop

SIDE = 48
COLOURS = (
    (232, 64, 72),
    (250, 160, 40),
    (70, 190, 100),
    (40, 180, 210),
    (70, 110, 235),
    (175, 90, 225),
)
FACES = (
    ((1, 0, 0), (0, 0, 1)),
    ((0, 1, 0), (0, 0, 1)),
    ((1, 0, 0), (0, 1, 0)),
    ((1, 0, 0), (0, -1, 0)),
    ((0, -1, 0), (0, 0, 1)),
    ((-1, 0, 0), (0, 0, 1)),
)
"""The right and the up of each face. Opposite faces add up to seven."""
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def face_art(pips: int, colour: Colour) -> Pixels:
    art = Picture(SIDE, SIDE)
    border = art.polygon(4, SIDE / 2)
    panel = np.maximum(border + 4, art.polygon(4, SIDE * 0.53, 45))
    art.fill((248, 226, 160), border - 1)
    art.fill((176, 128, 56), border + 1.2)
    art.fill((56, 36, 30), panel - 0.9)
    art.fill(colour, panel)
    art.fill(WHITE, panel, np.clip((art.y - art.x) / SIDE / 2, 0, 1))
    art.fill((10, 10, 50), panel, np.clip((art.x - art.y) / SIDE / 1.5, 0, 1))
    pairs = [(1, 1), (1, -1), (1, 0)][: pips // 2]
    for x, y in [(0, 0)] * (pips % 2) + pairs + [(-x, -y) for x, y in pairs]:
        pip = np.hypot(art.x - 10 * y, art.y - 10 * x) - (7 if pips == 1 else 3.6)
        art.glow((20, 10, 40), pip, 2, 0.8)
        art.fill(WHITE, pip)
    return art.pixels()


def build(shop: Workshop) -> None:
    points = [
        (np.cross(right, up) + corner @ (right, up)) * SIDE / 2
        for right, up in FACES
        for corner in CORNERS
    ]
    uvs = [((CORNERS + 1) / 2 + (face, 0)) / (len(FACES), 1) for face in range(len(FACES))]
    faces = np.arange(len(points)).reshape(-1, 4)
    die = shop.mesh("Die", np.array(points), faces, np.concatenate(uvs))
    sheet = np.hstack([face_art(pips, colour) for pips, colour in enumerate(COLOURS, 1)])
    die.data.materials.append(new_material("Die", new_image("Die", sheet), cull=True))

    shop.place(die, turned=(20, 0, 30))
    shop.spin(die, (360, 0, 360))
    shop.animate(die, "location", {0: (75, 0, 58), 0.5: (75, 0, 78), 1: (75, 0, 58)}, "BEZIER")
