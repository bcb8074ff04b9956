"""Rigid bodies in the studio. Two scenes that simulate the same bodies crash Blender, so the
studio has no physics, and each body is held where the author's scene has it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ..read.reading import Reading


def take_physics_out(studio: Any, reading: Reading) -> None:
    if world := studio.rigidbody_world:
        world.enabled, world.collection, world.constraints = False, None, None
        # Holding the bodies empties the simulation's cache, unless it is baked.
        stepper, last = reading.stepper, reading.recording.frames[-1]
        stepper.afterwards.callback(stepper.warm_up, max(last, stepper.authors_frame))


@contextmanager
def held_at(poses: Mapping[Any, Any]) -> Iterator[None]:
    with ExitStack() as afterwards:
        marks: list[Any] = []
        if poses:
            afterwards.callback(bpy.data.batch_remove, marks)
        for body, matrix in poses.items():
            marks.append(bpy.data.objects.new("XYangle", None))
            marks[-1].matrix_world = matrix
            hold = body.constraints.new("COPY_TRANSFORMS")
            afterwards.callback(body.constraints.remove, hold)
            hold.target = marks[-1]
        yield
