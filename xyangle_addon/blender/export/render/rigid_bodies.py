"""Rigid bodies in the studio. Two scenes that simulate the same bodies crash Blender, so the
studio has no physics, and each body is held where the author's scene has it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ....geometry.arrays import Floats
from ..read.stepper import SceneStepper


class RigidBodies:
    def __init__(self, stage: SceneStepper, frames: Floats, studio: Any) -> None:
        self._poses: dict[float, dict[Any, Any]] = {}
        if (world := studio.rigidbody_world) is None:
            return
        bodies = [o for o in getattr(world.collection, "all_objects", ()) if o.rigid_body]
        world.enabled, world.collection, world.constraints = False, None, None
        if stage.simulation_start is None:
            return
        stage.warm_up(frames[-1])
        for frame in frames.tolist():
            stage.go_to(frame)
            self._poses[frame] = {body: body.matrix_world.copy() for body in bodies}
        # Holding them empties the simulation's cache, unless it is baked.
        stage.afterwards.callback(stage.warm_up, frames[-1])

    @contextmanager
    def held_at(self, frame: float) -> Iterator[None]:
        with ExitStack() as afterwards:
            marks: list[Any] = []
            if poses := self._poses.get(frame, {}):
                afterwards.callback(bpy.data.batch_remove, marks)
            for body, matrix in poses.items():
                marks.append(bpy.data.objects.new("XYangle", None))
                marks[-1].matrix_world = matrix
                hold = body.constraints.new("COPY_TRANSFORMS")
                afterwards.callback(body.constraints.remove, hold)
                hold.target = marks[-1]
            yield
