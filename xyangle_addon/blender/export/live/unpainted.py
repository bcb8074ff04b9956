"""A Live sprite before it has its pixels."""

from dataclasses import dataclass

from ....effect.model import Sprite
from ..read.patches import Patch
from ..read.recording import Track
from .sources import PictureSource


@dataclass(frozen=True, eq=False)
class UnpaintedSprite:
    sprite: Sprite
    picture: PictureSource
    patch: Patch
    track: Track
