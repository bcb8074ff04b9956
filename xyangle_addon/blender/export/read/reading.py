"""Reads the scene: borrows it, steps through its frames once, and keeps the facts."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....export.options import Options
from ....geometry.arrays import Floats, Integers
from ....geometry.tracks import renewals
from ....progress import Steps
from ...common.animation import Watches
from ...scene import guides
from ...settings import GUIDE
from ..game_view import GameView
from ..mode import Mode
from .boxes import BoxRecording
from .conditions import RenderConditions, shows_true_colours
from .materials.reader import MaterialInfo, MaterialReader
from .recording import Recording
from .roles import Roles
from .source import Source, object_of
from .stepper import SceneStepper, stepping
from .visibility import Visibility


@dataclass(frozen=True, eq=False)
class Reading:
    """All that the later stages know of the scene."""

    source: Source
    view: GameView
    stepper: SceneStepper
    visibility: Visibility
    conditions: RenderConditions
    roles: Roles
    recording: Recording
    boxes: BoxRecording
    rigid_bodies: dict[float, dict[Any, Any]]
    """The world matrix of each, on each whole frame."""

    @cached_property
    def in_renders(self) -> list[Any]:
        """Every object that a render of the whole effect has, apart from lamps."""
        roles = self.roles
        return [*filter(roles.may_be_rendered, roles.drawn), *roles.lighting, *roles.holdouts]

    @cached_property
    def has_light(self) -> bool:
        """Whether anything lights the surfaces. Without light they show their own colours."""
        materials = {obj: self.recording.materials[obj] for obj in self.in_renders}
        lit = {obj for obj, its in materials.items() if any(map(_needs_light, its))}
        glowing = (t for t, its in materials.items() if _gives_light(t, its, self.conditions))
        is_reached = any(lit - {obj} for obj in glowing)
        return self.conditions.gives_light or bool(self.recording.lamp_makers) or is_reached

    def picture_frames(self, visible: Any, step: int = 1) -> tuple[Integers, Floats]:
        """Returns the ticks on which a new picture is due, and the frame that each one shows.

        Those are every `step`th of the scene's own frames, unless Frame Step counts ticks.
        """
        frames, in_ticks = self.recording.frames, self.view.options.frame_step
        whole = np.floor(frames)
        if in_ticks:
            numbers = np.arange(len(frames)) // (in_ticks * step)
        else:
            numbers = np.unique(whole, return_inverse=True)[1] // step
        ticks = np.flatnonzero(renewals(visible, numbers))
        # A simulation that is not baked is wrong between its frames.
        is_whole = not in_ticks or self.stepper.simulation_start is not None
        return ticks, (whole if is_whole else frames)[ticks]


def read_scene(
    context: Any,
    source: Source,
    options: Options,
    mode: Mode,
    boxes: Sequence[Any],
    afterwards: ExitStack,
) -> Steps[Reading]:
    """The scene stays borrowed until `afterwards` closes."""
    scene, layer, frames = context.scene, context.view_layer, source.tick_frames(options.loop)
    guide, lens = guides.travelling_game(scene), guides.lens_of(scene) * (mode is Mode.PICTURES)
    view = GameView(options, source.pixels_per_unit, source.placement, guide, lens)
    watches = Watches(len(frames))
    visibility = Visibility(layer, map(object_of, source.objects))
    roles = Roles(source, mode, visibility, view)
    renders = mode is Mode.PICTURES
    conditions = RenderConditions(scene, layer, visibility.objects if renders else (), watches)
    materials = MaterialReader(watches, mode, scene.render.engine, shows_true_colours(scene))
    chosen = list(dict.fromkeys(map(object_of, roles.recorded)))
    if renders and any(_needs_light(info) for each in chosen for info in materials.of_slots(each)):
        roles.lighting += _other_emitters(source, visibility, materials, conditions)
    others = [*roles.lighting, *conditions.lamps, *boxes, *filter(None, [view.guide])]
    stepper = afterwards.enter_context(
        stepping(context, list(dict.fromkeys([*chosen, *others])), as_rendered=renders)
    )
    recording = Recording(stepper, view, roles.recorded, others, frames, materials, watches)
    recording.leave_faces_out(roles.unseen)
    recording.follow(roles.lighting)
    box_recording = BoxRecording(boxes, stepper, recording.transforms, view)

    world = scene.rigidbody_world if renders else None
    bodies = [o for o in getattr(world and world.collection, "all_objects", ()) if o.rigid_body]
    poses, times, warm_up = {}, frames.tolist(), stepper.warm_up_frames(frames[-1])
    for done, frame in enumerate([*warm_up, *times]):
        stepper.go_to(frame)
        if (tick := done - len(warm_up)) >= 0:
            recording.record(tick)
            box_recording.record(frame)
        if bodies:
            poses[frame] = {body: body.matrix_world.copy() for body in bodies}
        yield done / (len(warm_up) + len(times))
    roles.settle(recording)
    if renders and guides.is_guest(scene):
        roles.leave_scenery_out(recording)
    return Reading(
        source, view, stepper, visibility, conditions, roles, recording, box_recording, poses
    )


def _needs_light(info: MaterialInfo) -> bool:
    return info.lit and not info.is_plain_image


def _gives_light(obj: Any, materials: Any, conditions: RenderConditions) -> bool:
    """A plain image is a sprite, and no more gives light than it takes any."""
    emits = any(info.emits and not info.is_plain_image for info in materials)
    return bool(emits and conditions.surfaces_give_light and obj.visible_diffuse)


def _other_emitters(
    source: Source, visibility: Visibility, materials: MaterialReader, conditions: RenderConditions
) -> list[bpy.types.Object]:
    """Returns the glowing objects that light the effect although they are not exported."""
    chosen = set(source.objects)
    return [
        obj
        for obj in visibility.objects
        if not (obj in chosen or obj.get(GUIDE) or visibility.is_disabled(obj))
        and obj.visible_get()  # The file's other effects are hidden.
        and _gives_light(obj, materials.of_slots(obj), conditions)
    ]
