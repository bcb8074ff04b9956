"""What Explods and players have in common: a place, an animation and a look."""

from dataclasses import dataclass

from ..air import Action
from ..engine import FULL_ALPHA

Blending = tuple[str, tuple[int, int]]
"""As in an AIR frame: "", "add" or "sub", and how much of the sprite and of what is behind."""
OPAQUE: Blending = ("", (FULL_ALPHA, 0))
Origin = tuple[str, int]
"""A file and a line in it."""


@dataclass(slots=True, eq=False)
class Entity:
    """Places are in local pixels from the centre of the stage's ground, with y down."""

    serial: int
    id: int = 0
    alive: bool = True
    x: float = 0.0
    y: float = 0.0
    offset_x: float = 0.0
    offset_y: float = 0.0
    vel_x: float = 0.0
    vel_y: float = 0.0
    facing: int = 1
    action: Action | None = None
    anim_time: int = 0
    priority: int = 0
    angle: float = 0.0
    scale_x: float = 1.0
    scale_y: float = 1.0
    blending: Blending | None = None
    """None means that each AIR frame's own blending is used."""
    bound_to: "Entity | None" = None
    bind_time: int = 0
    pause_move_time: int = 0
    super_move_time: int = 0
    origin: Origin = ("", 0)
    """The file and line of the controller that gave it its action."""
