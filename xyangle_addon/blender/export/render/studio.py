"""A copy of the scene to render in, so that the author's settings and last render stay theirs."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from typing import Any, TypeVar

import bpy
import numpy as np
from mathutils import Matrix

from ....effect.encoding.blending import BlendFitter, to_srgb
from ....geometry.arrays import Floats, Pixels
from ...common.compat import compositor, halve_glare, own_compositor, to_rec709, turn_nodes_on
from ...common.temporary import set_for_now
from ..game_view import CameraView
from ..read.conditions import TRUE_COLOURS, film_exposure, view_tones
from ..read.materials.nodes import all_nodes
from ..read.reading import Reading
from .backgrounds import take_backgrounds_out
from .cache import Arrays, Cache
from .film import Film, rendering
from .fingerprint import Fingerprint
from .rigid_bodies import held_at, take_physics_out
from .style import (
    UNLIT_SAMPLES,
    RenderStyle,
    protect_unsaved_paint,
    remove_shine,
    use_eevees_outputs,
)

Block = TypeVar("Block")
Flag = tuple[Any, str, bool]
"""An object, one of its settings, and the value that this has in a render."""

_SENSOR = 36


class Studio:
    """Nothing is copied until a picture is missing from the cache."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self._stepper = reading, reading.stepper
        self._theirs: Any = reading.stepper.scene
        self._cache, self._changes = Cache(), ExitStack()
        self._shown: object = None
        self._fitters: dict[object, BlendFitter] = {}
        self._stepper.afterwards.callback(self._cache.trim)

    def fingerprint(self, *roots: Any) -> Fingerprint:
        """Takes it on the first frame, and with the author's own settings."""
        self.show_nothing()
        first = float(self.reading.recording.frames[0])
        if self._theirs.frame_current_final != np.float32(first):
            self._stepper.go_to(first)
        return Fingerprint(roots, self._theirs)

    @cached_property
    def of_scene(self) -> Fingerprint:
        scene, conditions = self._theirs, self.reading.conditions
        lamps = [part for lamp in conditions.lamps for part in (lamp, lamp.data)]
        return self.fingerprint(scene, self._stepper.layer, conditions.compositor, *lamps)

    def cached(
        self, key: Sequence[object], make: Callable[[], Arrays], offsets: Floats | None = None
    ) -> Arrays:
        """A None in the `key` stands for something that no key can describe."""
        key = (*key, self.of_scene.digest)
        is_covered = self.reading.source.uses_cache and all(part is not None for part in key)
        return self._cache.get(key, make, offsets) if is_covered else make()

    def own(self, block: Block) -> Block:
        """Returns a new data-block, which is deleted when the export ends."""
        self._stepper.afterwards.callback(bpy.data.batch_remove, [block])
        return block

    def engine(self, style: RenderStyle) -> str:
        conditions = self.reading.conditions
        return conditions.engine if style.own_engine or not conditions.has_cycles else "CYCLES"

    def samples(self, style: RenderStyle) -> int:
        theirs, is_cycles = self._theirs, self.reading.conditions.engine == "CYCLES"
        own = theirs.cycles.samples if is_cycles else theirs.eevee.taa_render_samples
        return int(min(own, style.samples))

    def show(
        self,
        objects: Iterable[Any],
        style: RenderStyle,
        flags: Sequence[Flag] = (),
        keeps_data: bool = True,
    ) -> None:
        """Sets up the next renders. Without `keeps_data`, each one starts afresh."""
        scene, lamps = self.scene, () if style.ambient else self.reading.conditions.lamps
        wanted = {*objects, scene.camera, *lamps}
        if self._shown == (wanted, style, flags):
            return
        self.show_nothing()
        self._shown, engine = (wanted, style, flags), self.engine(style)
        present = set(scene.collection.objects)
        for obj in present - wanted:
            scene.collection.objects.unlink(obj)
        for obj in wanted - present:
            scene.collection.objects.link(obj)
        for flag in flags:
            set_for_now(*flag, self._changes)
        protect_unsaved_paint(self._changes)
        if style.own_colours:
            remove_shine(self._changes)
        if engine != self.reading.conditions.engine:
            use_eevees_outputs(self._changes)
        for node in all_nodes(compositor(scene)) if style.halvings else ():
            if node.type == "GLARE":
                halve_glare(node, style.halvings or 0, self._changes)
        _set(scene.render, engine=engine, use_compositing=style.halvings is not None)
        _set(scene.render, use_persistent_data=keeps_data or engine != "CYCLES")
        _set(scene, world=self._even_world(style.ambient) if style.ambient else self._theirs.world)
        _set(scene.eevee, taa_render_samples=self.samples(style))
        if engine == "CYCLES":
            own = self._theirs.cycles
            denoises = import_module("_cycles").with_openimagedenoise and own.use_denoising
            _set(
                scene.cycles,
                samples=self.samples(style),
                device=own.device if style.own_engine else "CPU",
                use_denoising=bool(denoises and style.samples > UNLIT_SAMPLES),
                film_exposure=1 if style.own_colours else film_exposure(self._theirs),
            )

    def show_nothing(self) -> None:
        self._changes.close()
        self._shown = None

    def shoot(self, view: CameraView, frame: float) -> Floats:
        """Returns what `show` has set up, in linear light."""
        scene, (width, height) = self.scene, view.size
        _aim(scene.camera, view)
        _set(scene.render, resolution_x=width, resolution_y=height)
        _set(scene.render, use_border=view.border is not None, use_crop_to_border=False)
        if view.border is not None:
            (left, top), (right, bottom) = (view.border / view.size).clip(0, 1).tolist()
            _set(scene.render, border_min_x=left, border_max_x=right)
            _set(scene.render, border_min_y=1 - bottom, border_max_y=1 - top)
        # The operator takes the frame from the scene that is open, and not from the one it renders.
        for each in (self._theirs, scene):
            each.frame_current, each.frame_subframe = math.floor(frame), frame % 1
        if self.reading.conditions.tones_change:
            self._stepper.go_to(frame)
        no_viewport = bpy.context.temp_override(area=None)  # Its local camera would be used.
        with rendering(), held_at(self.reading.rigid_bodies.get(frame, {})), no_viewport:
            bpy.ops.render.render(scene=scene.name)
        return self._film.last_render(width, height)

    def view_transform(self, style: RenderStyle) -> Callable[[Floats], Pixels]:
        if style.own_colours or view_tones(self._theirs) == TRUE_COLOURS:
            return lambda linear: to_srgb(to_rec709(linear))
        self._film.take_tones_from(self._theirs)
        return self._film.displayed

    def fitter(self, style: RenderStyle) -> BlendFitter:
        """Returns what turns the last render into the game's colours."""
        if style.own_colours not in self._fitters or self.reading.conditions.tones_change:
            self._fitters[style.own_colours] = BlendFitter(self.view_transform(style))
        return self._fitters[style.own_colours]

    @cached_property
    def scene(self) -> Any:
        # `own` does not use `scenes.remove`, which crashes Blender 4.3 under `blender -c`.
        scene: Any = self.own(self._theirs.copy())
        afterwards = self._stepper.afterwards
        afterwards.callback(setattr, scene.render, "use_persistent_data", False)  # It would stay.
        take_physics_out(scene, self.reading)
        for members in (scene.collection.children, scene.collection.objects):
            for member in list(members):
                members.unlink(member)
        for layer in scene.view_layers:
            layer.use = layer.name == self._stepper.layer.name
        scene.timeline_markers.clear()  # They may switch cameras.
        scene.background_set = None
        lens = self.own(bpy.data.cameras.new("XYangle"))
        scene.camera = self.own(bpy.data.objects.new("XYangle", lens))
        scene.camera.parent = (view := self.reading.view).guide
        scene.camera.matrix_parent_inverse = Matrix(np.linalg.inv(view.placement).tolist())
        _set(scene.render, film_transparent=True, filter_size=1, dither_intensity=0)
        _set(scene.render, resolution_percentage=100, pixel_aspect_x=1, pixel_aspect_y=1)
        for name in ("lock_interface", "multiview", "sequencer", "single_layer", "stamp"):
            setattr(scene.render, f"use_{name}", False)
        if self.reading.conditions.has_cycles:
            _set(scene.cycles, filter_width=1, use_animated_seed=False, time_limit=0)
            _set(scene.cycles, film_transparent_glass=True, film_transparent_roughness=1)
        if self.reading.conditions.compositor:
            self._redirect(own_compositor(scene, self.own), scene)
            take_backgrounds_out(compositor(scene))
        afterwards.callback(self.show_nothing)
        self._film = Film(scene, afterwards)
        return scene

    def _redirect(self, tree: Any, scene: Any) -> None:
        """Has a compositing tree read the studio, and write no file and no Viewer image."""
        for node in tree.nodes:
            if node.type == "R_LAYERS" and node.scene == self._theirs:
                node.scene = scene
            elif node.type in {"OUTPUT_FILE", "VIEWER"}:
                node.mute = True
            elif getattr(node, "node_tree", None):
                node.node_tree = self.own(node.node_tree.copy())
                self._redirect(node.node_tree, scene)

    def _even_world(self, colour: tuple[float, ...]) -> Any:
        world = self._world
        background = next(n for n in turn_nodes_on(world).nodes if n.type == "BACKGROUND")
        background.inputs["Color"].default_value = (*colour, 1)
        world.color = colour  # Grease Pencil reads this one.
        return world

    @cached_property
    def _world(self) -> Any:
        return self.own(bpy.data.worlds.new("XYangle"))


def _set(owner: Any, **values: object) -> None:
    """Sets the values that differ. Setting even the same one makes the renderer start afresh."""
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)


def _aim(camera: Any, view: CameraView) -> None:
    lens, width, (near, far) = camera.data, view.size[0] * view.pixel, view.depths
    eye = np.append(view.centre[:2], near - width) if view.eye is None else view.eye
    scale = float(np.linalg.norm(view.to_scene[:3, 0]))
    matrix = view.to_scene * (1 / scale, -1 / scale, -1 / scale, 1)
    matrix[:, 3] = view.to_scene @ np.append(eye, 1)
    camera.matrix_basis = Matrix(matrix.tolist())
    across, down, distance = (view.centre - eye).tolist()
    lens.type, lens.sensor_fit = "ORTHO" if view.eye is None else "PERSP", "HORIZONTAL"
    lens.ortho_scale = width * scale
    lens.lens = _SENSOR * distance / width
    lens.sensor_width = lens.lens * width / distance  # No lens is shorter than 1 mm.
    lens.shift_x, lens.shift_y = across / width, -down / width
    lens.clip_start, lens.clip_end = (near - eye[2]) * scale, (far - eye[2]) * scale
