"""The demo character's art: a robot that hovers, in a few poses."""

from dataclasses import dataclass

import numpy as np

from xyangle_addon.blender.examples.paint import WHITE, Picture
from xyangle_addon.geometry.arrays import Floats, Pixels

SIZE = (100, 100)
GROUND = 46
"""Local pixels from the picture's middle down to the axis."""
INK, SHELL, TRIM, LIGHT = (24, 28, 52), (232, 238, 248), (255, 130, 50), (90, 235, 255)


@dataclass(frozen=True)
class Pose:
    lean: float = 0
    """Degrees forward."""
    height: float = 42
    """Of the chest."""
    hand: tuple[float, float] = (19, -6)
    hurt: bool = False


POSES = {
    "stand": Pose(),
    "crouch": Pose(lean=14, height=19),
    "forward": Pose(lean=12),
    "back": Pose(lean=-10),
    "guard": Pose(lean=-6, hand=(17, 15)),
    "cast": Pose(lean=4, hand=(28, 14)),
    "hit": Pose(lean=-24, hand=(19, 6), hurt=True),
    "down": Pose(lean=-90, height=18, hand=(8, -6), hurt=True),
}


def draw(pose: Pose) -> Pixels:
    art = Picture(*SIZE)
    cos, sin = np.cos(np.radians(pose.lean)), np.sin(np.radians(pose.lean))
    above = art.y + GROUND - pose.height
    x, y = cos * art.x - sin * above, sin * art.x + cos * above

    def box(at: tuple[float, float], half: tuple[float, float], corner: float) -> Floats:
        across, up = np.abs(x - at[0]) - half[0] + corner, np.abs(y - at[1]) - half[1] + corner
        distance: Floats = np.hypot(np.maximum(across, 0), np.maximum(up, 0)) - corner
        return distance

    def part(colour: tuple[int, int, int], shape: Floats) -> None:
        art.fill(INK, shape - 1)
        art.fill(colour, shape)
        art.fill(INK, shape, np.clip((8 - x) / 70, 0, 0.4))

    if not pose.hurt:
        flame = np.hypot(x, (y + 21) / 2.2) - 3
        art.glow(LIGHT, flame, 5)
        art.fill(WHITE, flame + 1)
    part(TRIM, box((-16, -4), (5, 5), 4.9))
    part(TRIM, box((0, -16), (7, 4), 2))
    part(SHELL, box((0, 0), (13, 15), 9))
    part(LIGHT, box((4, 3), (4, 4), 3.9))
    part(SHELL, box((-4, 41), (0.6, 4), 0.5))
    part(TRIM, box((-4, 45), (2.5, 2.5), 2.4))
    part(SHELL, box((1, 27), (17, 12), 8))
    part(TRIM, box((-14, 27), (3.5, 6), 3))
    art.fill(INK, box((5, 27), (11, 7), 5))
    for across in (1, 10):
        eye = box((across, 27), (3, 0.8) if pose.hurt else (1.8, 3.6), 0.7)
        art.glow(LIGHT, eye, 2, 0.6)
        art.fill(LIGHT, eye)
    part(TRIM, box(pose.hand, (5.5, 5.5), 5.4))
    return art.pixels()
