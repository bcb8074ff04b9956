"""Explods, and what they have in common with players: a place, an animation and a look."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..air import Action
from ..engine import FULL_ALPHA

if TYPE_CHECKING:
    from .actor import Actor

Blending = tuple[str, tuple[int, int]]
"""As in an AIR frame: "", "add" or "sub", and how much of the sprite and of what is behind."""
OPAQUE: Blending = ("", (FULL_ALPHA, 0))
UNTIL_ANIM_ENDS = -2


@dataclass(slots=True, eq=False)
class Thing:
    """Places are in local pixels from the centre of the stage's ground, with y down."""

    serial: int
    id: int = 0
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
    """None leaves it to the AIR."""
    bound_to: "Actor | None" = None
    bind_time: int = 0
    pause_move_time: int = 0
    super_move_time: int = 0
    origin: tuple[str, int] = ("", 0)
    """The file and line of the controller that gave it its action."""


@dataclass(slots=True, eq=False, kw_only=True)
class Explod(Thing):
    owner: "Actor"
    slot: int
    """The engines reuse the lowest free one, and draw it on top in a tie."""
    age: int = 0
    remove_time: int = UNTIL_ANIM_ENDS
    on_screen: bool = False
    """Then its place is from the screen's top left corner."""
    relative_facing: int = 1
    vfacing: int = 1
    accel_x: float = 0.0
    accel_y: float = 0.0
    xangle: float = 0.0
    yangle: float = 0.0
    projection: str = ""
    focal_length: float = 0.0
    on_top: int = 0
    black: bool = False
    must_repeat_trans: bool = False
    ignores_hit_pause: int = 1
    remove_on_hit: int = 0

    def is_frozen(self) -> bool:
        world = self.owner.world
        if world.paused:
            allowed = self.super_move_time if world.super_pause else self.pause_move_time
            if 0 <= allowed <= self.age:
                return True
        return self.owner.in_hit_pause and not self.ignores_hit_pause

    def is_over(self) -> bool:
        if self.remove_time == UNTIL_ANIM_ENDS:
            return self.action is None or 0 <= self.action.ticks <= self.anim_time
        return 0 <= self.remove_time <= self.age

    def follow(self) -> None:
        if self.bind_time and (actor := self.bound_to) and actor.alive:
            self.x, self.y = actor.x + actor.offset_x, actor.y + actor.offset_y

    def grow_older(self) -> None:
        self.x += self.vel_x * self.facing
        self.y += self.vel_y
        self.vel_x += self.accel_x
        self.vel_y += self.accel_y
        self.age += 1
        self.anim_time += 1
        self.bind_time -= self.bind_time > 0
