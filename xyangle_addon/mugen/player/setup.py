"""The game that a state is played in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..engine import Engine, Screen


@dataclass(frozen=True)
class Setup:
    engine: Engine = Engine.MUGEN
    size: tuple[int, int] = Screen().size
    """The size of the picture of the fight, in screen pixels."""
    facing: int = 1
    axis: tuple[float, float] | None = None
    """The character's axis in screen pixels. None is where a round starts."""
    zoom: float = 1.0
    seed: int = 0
    """The seed of the trigger `Random`."""
    fvars: Mapping[int, float] = field(default_factory=dict)
    """The values of the character's fvars at the start, by index."""
    hits: bool = False
    """Whether every HitDef lands."""
    window: tuple[int, int] | None = None
    """Ikemen's window, if its shape is not the stage's, so that there are bars round the fight."""

    @property
    def start(self) -> tuple[float, float]:
        """The character's axis on screen: by default, where a round starts on a stock stage."""
        if self.axis is not None:
            return self.axis
        width, height = self.size
        if width * 3 > height * 4:
            ground = 660 / 720
        else:
            ground = (380 if self.engine is Engine.MUGEN else 400) / 480
        return width / 2 - self.facing * width * 70 / 320, height * ground
