"""A Live sprite before it has its pixels."""

from dataclasses import dataclass

from ...effect.model import Sprite
from ..sampling.patches import Patch
from ..sampling.recording import Track
from .sources import PictureSource


@dataclass(frozen=True, eq=False)
class Draft:
    sprite: Sprite
    picture: PictureSource
    patch: Patch
    track: Track
