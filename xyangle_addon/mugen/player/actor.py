"""A character or one of its helpers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..engine import FVAR_COUNT, VAR_COUNT
from ..expression.arithmetic import Value, single
from .entity import Entity

_SYSTEM_VARIABLES = 5
_LANDING_STATE = 52
_SLOWEST_SLIDE = 1 / 320
"""A slower slide stops, whatever `stand.friction.threshold` is. In screen widths a tick."""


@dataclass(slots=True, eq=False, kw_only=True)
class Actor(Entity):
    """A player. `serial` is what the trigger ID gives, and `id` the ID of a Helper controller."""

    parent: "Actor | None" = None
    state: int | None = 0
    previous_state: int = 0
    own_palette: bool = False
    state_changes: int = 0
    is_new: bool = False
    """Whether it is a helper that has not run yet."""
    entering: bool = True
    """Whether its Statedef is still to be applied."""
    time: int = 0
    skips: dict[int, float] = field(default_factory=dict)
    """For each controller with `persistent`, how many more times it triggers without running."""
    state_type: str = "S"
    move_type: str = "I"
    physics: str = "N"
    ctrl: int = 0
    hit_pause: int = 0
    """How many ticks of hit pause are left."""
    in_hit_pause: bool = False
    vars: list[int] = field(default_factory=lambda: [0] * VAR_COUNT)
    fvars: list[float] = field(default_factory=lambda: [0.0] * FVAR_COUNT)
    sysvars: list[int] = field(default_factory=lambda: [0] * _SYSTEM_VARIABLES)
    sysfvars: list[float] = field(default_factory=lambda: [0.0] * _SYSTEM_VARIABLES)
    size: tuple[float, float] = (1.0, 1.0)
    bind_offset: tuple[float, float] = (0.0, 0.0)
    bind_facing: int = 0
    # These change only when a move is played as if it hit.
    attacking: bool = False
    state_after_hit: int | None = None
    move_hit: int = 0
    hit_count: int = 0
    has_target: bool = False
    # These last one tick.
    invisible: bool = False
    rotated: bool = False
    held: bool = False

    @property
    def palette_owner(self) -> "Actor":
        return self if self.own_palette or self.parent is None else self.parent.palette_owner

    def change_state(self, number: int | None) -> None:
        self.previous_state, self.state = self.state or 0, number
        self.time, self.entering = 0, True
        self.state_changes += 1
        self.skips.clear()

    def forget_last_tick(self) -> None:
        self.invisible = self.rotated = self.held = False
        self.scale_x = self.scale_y = 1.0
        self.offset_x = self.offset_y = 0.0
        self.blending = None

    def move(self, constant: Callable[[str], Value], local_width: float) -> None:
        if not self.held and (self.vel_x or self.vel_y):
            self.x = single(self.x + self.vel_x * self.facing)
            self.y = single(self.y + self.vel_y)
        if self.physics == "A":
            self.vel_y += constant("movement.yaccel")
            if self.vel_y > 0 and self.y > 0:
                self.y = self.vel_x = self.vel_y = 0.0
                self.physics = "S"
                self.change_state(_LANDING_STATE)
        elif self.physics != "N":
            stance = "stand" if self.physics == "S" else "crouch"
            self.vel_x *= constant(f"movement.{stance}.friction")
            if self.physics == "S" and abs(self.vel_x) < _SLOWEST_SLIDE * local_width:
                self.vel_x = 0.0

    def follow(self) -> None:
        if self.bind_time and (other := self.bound_to) and other.alive:
            self.x = other.x + self.bind_offset[0] * other.facing
            self.y = other.y + self.bind_offset[1]
            if self.bind_facing:
                self.facing = other.facing * self.bind_facing
