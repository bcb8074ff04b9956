"""A crescent that sweeps round the character and fades. It is flat, so it is one Live sprite."""

import numpy as np

from .nodes import Material
from .workshop import Workshop

RADIUS, WIDTH = 70, 26
STEPS = 32


def build(shop: Workshop) -> None:
    along = np.linspace(0, 1, STEPS + 1)
    angle = np.radians(190 * along - 95)
    width = 0.5 + WIDTH * np.sin(np.pi * along**1.6)
    radii = np.column_stack([RADIUS - width, np.full_like(width, RADIUS)])
    way = np.column_stack([np.cos(angle), np.sin(angle), np.zeros_like(angle)])
    faces = 2 * np.arange(STEPS)[:, None] + (0, 1, 3, 2)
    uvs = np.column_stack([along.repeat(2), np.tile([0, 1], STEPS + 1)])

    material = Material("Slash")
    place = material.node("SeparateXYZ", material.coordinates("UV")).outputs
    stops = {0: (0, 0.03, 1, 0), 0.6: (0, 0.5, 1, 1), 0.95: (1, 1, 1, 1)}
    colour = material.ramp(place["Y"], stops)
    tail = material.node("MapRange", place["X"], 0, 0.6)
    fade = {shop.frame(0.45): 0.7, shop.frame(0.9): 0}
    material.emit(colour, 3, material.times(material.times(colour.outputs["Alpha"], tail), fade))

    blade = shop.mesh("Blade", (radii[..., None] * way[:, None]).reshape(-1, 3), faces, uvs)
    blade.data.materials.append(material.material)
    shop.place(blade, shop.place(shop.pivot("Swing"), at=(10, 0, 62), turned=(48, -18, 0)))
    shop.animate(blade, "rotation_euler", {0: (0, 0, -150), 0.8: (0, 0, 20)}, "CUBIC")
