"""The engines' constants and limits, and the screen that they draw on."""

from dataclasses import dataclass
from enum import Enum

TICKS_PER_SECOND = 60
MUGEN_FOCAL_PIXELS = 2000.0
IKEMEN_FOCAL_LENGTH = 2048.0
FULL_ALPHA = 256

MAX_CONTROLLERS = 512
MAX_TOKENS = 128
MAX_LINE_LENGTH = 16_383
MAX_EXPLODS = 256
MAX_HELPERS = 56
MAX_NUMBER = 2_000_000_000  # For states, anims and IDs: an int, with room to count on from it.
VAR_COUNT = 60
FVAR_COUNT = 40


class Engine(Enum):
    MUGEN = "mugen"
    IKEMEN = "ikemen"


@dataclass(frozen=True)
class Screen:
    """A game window, as seen by a character with this localcoord width."""

    size: tuple[int, int] = (1280, 720)
    local_width: float = 320

    @property
    def pixels_per_local(self) -> float:
        return self.size[0] / self.local_width

    @property
    def local_height(self) -> float:
        return self.size[1] / self.pixels_per_local

    @property
    def mugen_focal_length(self) -> float:
        """MUGEN's focal length in local pixels. It is fixed on screen, so the window changes it."""
        return MUGEN_FOCAL_PIXELS / self.pixels_per_local
