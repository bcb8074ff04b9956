"""A ball of fire with a tail and a halo. It is smooth, so Blender renders it as Frames."""

import numpy as np

from .nodes import Material
from .workshop import Workshop

RADIUS, HALO, TAIL = 15, 24, 70
RED, ORANGE, YELLOW = (0.9, 0.03, 0, 1), (1, 0.3, 0.01, 1), (1, 0.9, 0.35, 1)
BLACK = (0, 0, 0, 1)


def core() -> Material:
    material = Material("Core")
    noise = material.node("TexNoise", Scale=3.5, Distortion=0.6)
    return material.emit(material.ramp(noise, {0.3: RED, 0.47: ORANGE, 0.62: YELLOW}), 1.3)


def flames() -> Material:
    """Streaks along the tail, which thin out toward its tip and its outline."""
    material = Material("Flames")
    place = material.coordinates("Generated")
    streaks = material.node("TexNoise", material.node("Mapping", place, Scale=(1, 1, 0.35)))
    rim = material.node("LayerWeight", 0.6).outputs["Facing"]
    to_tip = material.node("SeparateXYZ", place).outputs["Z"]
    heat = material.times(streaks, material.node("MapRange", to_tip, 0, 1, 1.5, 0.6))
    heat = material.times(heat, material.node("MapRange", rim, 0.3, 1, 1, 0.3))
    return material.glow(material.ramp(heat, {0.35: BLACK, 0.55: (0.6, 0.04, 0, 1), 0.85: ORANGE}))


def build(shop: Workshop) -> None:
    aim = shop.place(shop.pivot("Aim"), at=(95, 0, 66), turned=(0, -90, 0))
    turn = np.linspace(0, np.pi, 13)
    ball = np.column_stack([np.sin(turn), -np.cos(turn)])
    drop = ball * HALO
    drop[ball[:, 1] > 0, 1] *= TAIL / HALO
    for name, profile, material, spin in (
        ("Core", ball * RADIUS, core(), 360),
        ("Flames", drop, flames(), -360),
    ):
        part = shop.lathed(name, profile, 24)
        part.data.materials.append(material.material)
        part.data.shade_smooth()
        shop.spin(shop.place(part, aim), (0, 0, spin))
