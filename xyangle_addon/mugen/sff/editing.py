"""Adding sprites to an SFF of either version and taking them out."""

from collections.abc import Collection, Sequence
from typing import BinaryIO

from . import editing1, editing2
from .base import Sff
from .layout import Key
from .version1 import Sff1
from .version2 import Sff2
from .writer import NewSprite


def write_edited(sff: Sff, out: BinaryIO, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
    """Every other sprite and palette keeps its bytes. SFF 1 takes only sprites with a palette."""
    if isinstance(sff, Sff1):
        editing1.write_edited(sff, out, drop, add)
    else:
        assert isinstance(sff, Sff2)
        editing2.write_edited(sff, out, drop, add)
