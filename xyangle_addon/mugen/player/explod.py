"""An Explod on the stage."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from .actor import Actor
from .entity import Entity

UNTIL_ANIM_ENDS = -2


class Interpolation(NamedTuple):
    """Ikemen's `interpolation.*`, which moves values evenly from their start to a goal."""

    ticks: int
    ranges: list[tuple[float, float]]
    """The start and goal of the two scales, the three angles, the focal length and both alphas."""
    offset: tuple[float, float]
    """How far the Explod travels. This is not mirrored when it faces left."""


@dataclass(slots=True, eq=False, kw_only=True)
class Explod(Entity):
    owner: "Actor"
    slot: int
    """The engines give a new Explod the lowest free slot. At equal priority, lower is on top."""
    age: int = 0
    remove_time: int = UNTIL_ANIM_ENDS
    on_screen: bool = False
    """Whether its place is measured from the screen's top left corner, and not on the stage."""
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
    state_of_owner: int | None = None
    """With Ikemen's `removeonchangestate`, the owner's count of state changes when it was made."""
    interpolation: Interpolation | None = None
    """If it has one, its own scale and angles start at 1 and 0, and apply on top of it."""

    def as_drawn(self) -> "Explod":
        """Returns the Explod itself, or a copy with its interpolation applied."""
        if self.interpolation is None:
            return self
        ticks, ranges, offset = self.interpolation
        scale_x, scale_y, angle, xangle, yangle, focal_length, source, behind = (
            start + (goal - start) * min(self.age / ticks, 1) for start, goal in ranges
        )
        # Ikemen places an Explod before it interpolates, so the offset is one tick late.
        travelled = max(0, min((self.age - 1) / ticks, 1))
        return replace(
            self,
            x=self.x + offset[0] * travelled,
            y=self.y + offset[1] * travelled,
            scale_x=self.scale_x * scale_x,
            scale_y=self.scale_y * scale_y,
            angle=self.angle + angle,
            xangle=self.xangle + xangle,
            yangle=self.yangle + yangle,
            focal_length=self.focal_length + focal_length,
            blending=(self.blending[0], (int(source), int(behind))) if self.blending else None,
        )

    def is_over(self) -> bool:
        if self.state_of_owner not in (None, self.owner.state_changes):
            return True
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
