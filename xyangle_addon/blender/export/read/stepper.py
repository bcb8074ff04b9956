"""Borrowing the scene to step through its frames, and giving it back as it was."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import bpy

from ....effect.model import MAX_TICKS
from ...common.animation import UnkeyedEdits, animated_paths
from ...common.temporary import borrowing_scene, set_for_now
from .dependencies import Dependencies
from .render_detail import use_render_detail


@dataclass(frozen=True)
class SceneStepper:
    scene: bpy.types.Scene
    depsgraph: bpy.types.Depsgraph
    simulation_start: int | None
    layer: bpy.types.ViewLayer
    authors_frame: int
    afterwards: ExitStack
    """Whoever changes or adds something puts its undoing here."""

    def go_to(self, frame: float) -> None:
        whole = math.floor(frame)
        self.scene.frame_set(whole, subframe=frame - whole)

    def warm_up(self, last: float) -> None:
        for frame in self.warm_up_frames(last):
            self.go_to(frame)

    def warm_up_frames(self, last: float) -> range:
        """Returns the whole frames to play first, as only those advance an unbaked simulation.

        It is played first even where the ticks are whole frames, since a newborn particle points
        another way on a first visit, and two exports would differ.
        """
        if (start := self.simulation_start) is None:
            return range(0)
        return range(start, min(math.ceil(last), start + MAX_TICKS) + 1)


@contextmanager
def stepping(
    context: bpy.types.Context, objects: Sequence[bpy.types.Object], as_rendered: bool = False
) -> Iterator[SceneStepper]:
    """Borrows the scene, so that these objects are evaluated on each frame, and little else."""
    scene, layer = context.scene, context.view_layer
    assert scene is not None and layer is not None
    with ExitStack() as afterwards:  # It runs its steps last to first.
        afterwards.enter_context(borrowing_scene())
        afterwards.callback(layer.update)
        if context.mode.startswith(("EDIT", "SCULPT")) and context.object:
            # These modes keep their changes to themselves, and turn off poses and some modifiers.
            afterwards.callback(bpy.ops.object.mode_set, mode=context.object.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        for each in (each for owner in bpy.data.scenes for each in owner.view_layers):
            afterwards.callback(_select_again, each, list(each.objects.selected))

        dependencies = Dependencies(scene, objects)
        afterwards.callback(layer.update)
        afterwards.callback(UnkeyedEdits(dependencies.blocks).restore)
        afterwards.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)

        for bystander in dependencies.costly_bystanders():
            set_for_now(bystander, "hide_viewport", True, afterwards)
        _keep_evaluated(scene, layer, objects, afterwards)
        if as_rendered:
            use_render_detail(scene, dependencies.needed, afterwards)
        depsgraph = context.evaluated_depsgraph_get()
        yield SceneStepper(
            scene,
            depsgraph,
            dependencies.simulation_start(),
            layer,
            scene.frame_current,
            afterwards,
        )


def _keep_evaluated(
    scene: bpy.types.Scene,
    layer: bpy.types.ViewLayer,
    objects: Sequence[bpy.types.Object],
    afterwards: ExitStack,
) -> None:
    """Keeps disabled and excluded objects evaluated. Blender would leave their matrices stale."""
    guests = []
    for target in objects:
        if "hide_viewport" in animated_paths(target):
            # Its keys will disable it, but not while something visible depends on it.
            child = bpy.data.objects.new("XYangle", None)
            afterwards.callback(bpy.data.objects.remove, child)
            child.parent = target
            guests.append(child)
        else:
            set_for_now(target, "hide_viewport", False, afterwards)
    guests += [target for target in objects if not target.visible_get(view_layer=layer)]
    if guests:
        collection = bpy.data.collections.new("XYangle")
        afterwards.callback(bpy.data.collections.remove, collection)
        for guest in guests:
            collection.objects.link(guest)
        scene.collection.children.link(collection)


def _select_again(layer: bpy.types.ViewLayer, selected: Sequence[bpy.types.Object]) -> None:
    """Restores a selection. Disabling an object, also by a key, deselects it in every layer."""
    for target in selected:
        if not target.select_get(view_layer=layer):
            # In Blender 5 another scene still takes it for disabled, until this is set anew.
            target.hide_viewport = target.hide_viewport
            target.select_set(True, view_layer=layer)
