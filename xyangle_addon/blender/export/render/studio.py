"""A copy of the scene to render in, so that the author's settings and last render stay theirs."""

import math
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import bpy
import numpy as np

from ....geometry.arrays import Floats, Pixels
from ....messages import UserError
from ....progress import TooSlow
from ..read.materials.tones import TRUE_COLOURS, film_exposure, view_tones
from ..read.stepper import SceneStepper
from .cache import Cache
from .fingerprint import Fingerprint
from .retouching import remove_shine, use_eevees_outputs
from .rigid_bodies import RigidBodies
from .setting import RenderConditions, compositor

Block = TypeVar("Block")

UNLIT_SAMPLES, LIT_SAMPLES = 16, 32
"""At most. The scene's own count holds if it is lower."""
_SENSOR = 36
_TARGA_HEADER = 18


@dataclass(frozen=True)
class View:
    """Along Blender's Y, at a window that stands upright. Lengths are Blender units."""

    centre: tuple[float, float, float]
    """Of the window."""
    pixel: float
    size: tuple[int, int]
    eye: tuple[float, float, float] | None
    """None is orthographic."""
    depths: tuple[float, float]
    """The least and greatest Y that it sees."""


@dataclass(frozen=True)
class Light:
    """How a render is lit and made."""

    ambient: tuple[float, ...] | None = None
    """An even light from all round, in place of the scene's lamps and world."""
    own_colours: bool = False
    """No view transform, and no shine on what is not metal."""
    needs_engine: bool = True
    """Otherwise any engine gives the same, and Cycles, which starts quickest, is used."""
    samples: int = LIT_SAMPLES
    glows: bool = False
    """Also gives the picture over black, which has the light that a PNG loses."""
    composites: bool = False


class Studio:
    """Nothing is copied until a picture is missing from the cache."""

    def __init__(
        self, stage: SceneStepper, setting: RenderConditions, frames: Floats, hurried: bool
    ) -> None:
        self.stage, self.setting, self._frames = stage, setting, frames
        self._cache, self._hurried = Cache(), hurried
        stage.afterwards.callback(self._cache.trim)

    def fingerprint(self, *roots: Any) -> Fingerprint:
        """On the first frame, so that it does not depend on where the timeline is."""
        if self.stage.scene.frame_current_final != np.float32(self._frames[0]):
            self.stage.go_to(float(self._frames[0]))
        return Fingerprint(roots)

    def cached(self, key: Sequence[object], light: Light, make: Callable[[], Any]) -> Any:
        """A None in `key` is a fingerprint that could not be taken."""
        key = (*key, self.digest, astuple(light))
        return self._cache.get(None if any(part is None for part in key) else key, make)

    @cached_property
    def digest(self) -> bytes | None:
        scene: Any = self.stage.scene
        colours = (scene.view_settings, scene.display_settings)
        engines = (scene.render, scene.eevee, scene.display, getattr(scene, "cycles", None))
        override = self.stage.layer.material_override
        light = (scene.world, *self.setting.lamps, compositor(scene), override)
        return self.fingerprint(scene, *colours, *engines, *light).digest

    def own(self, block: Block) -> Block:
        """A data-block that is deleted when the export ends."""
        self.stage.afterwards.callback(bpy.data.batch_remove, [block])
        return block

    def show(self, objects: Sequence[bpy.types.Object], light: Light) -> None:
        if self._hurried and light.needs_engine:
            raise TooSlow
        scene, theirs = self.scene, self.stage.scene
        wanted = {*objects, scene.camera, *(() if light.ambient else self.setting.lamps)}
        linked = scene.collection.objects
        present = set(linked)
        for thing in present - wanted:
            linked.unlink(thing)
        for thing in wanted - present:
            linked.link(thing)
        own_engine = light.needs_engine and not light.ambient
        engine = theirs.render.engine if own_engine else "CYCLES"
        # With persistent data, Cycles 4.3 loses the transform of points after the first picture.
        _set(scene.render, engine=engine, use_persistent_data=engine != "CYCLES")
        _set(scene.render, use_compositing=light.composites)
        _set(scene, world=self._even_world(light) if light.ambient else theirs.world)
        self._set_samples(light)
        self._set_colours(light)
        self._light = light

    def shoot(self, view: View, frame: float) -> Pixels:
        """(1, height, width, 4), or with the picture over black after it."""
        scene = self.scene
        _aim(scene.camera, view)
        _set(scene.render, resolution_x=view.size[0], resolution_y=view.size[1])
        # The operator takes the frame from the scene that is open, and not from the one it renders.
        for each in (self.stage.scene, scene):
            each.frame_current, each.frame_subframe = math.floor(frame), frame % 1
        with self.at_work(), self._bodies.held_at(frame):
            bpy.ops.render.render(scene=scene.name)
        result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
        modes = ("RGBA", "RGB") if self._light.glows else ("RGBA",)
        return np.array([self._saved(result, mode, view.size) for mode in modes])

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Round a render or a bake of what `show` has set up."""
        with rendering(), ExitStack() as afterwards:
            if self._light.own_colours:
                remove_shine(afterwards)
            if self.scene.render.engine != self.stage.scene.render.engine:
                use_eevees_outputs(afterwards)
            yield

    def displayed(self, linear: Floats) -> Pixels:
        """Colours (n, 3) as the view transform shows them."""
        width = min(len(linear), 4096)
        size = (width, -(-len(linear) // width))
        image: Any = self.own(bpy.data.images.new("XYangle", *size, float_buffer=True))
        values = np.ones((size[0] * size[1], 4), np.float32)
        values[: len(linear), :3] = linear
        image.pixels.foreach_set(values.ravel())
        return self._saved(image, "RGB", size)[::-1].reshape(-1, 4)[: len(linear), :3]

    @cached_property
    def scene(self) -> Any:
        afterwards = self.stage.afterwards
        afterwards.callback(_remove_new_results, set(bpy.data.images))
        self._file = Path(afterwards.enter_context(tempfile.TemporaryDirectory())) / "picture.tga"
        # Not `scenes.remove`, which crashes Blender 4.3 under `blender -c`, with no window.
        scene: Any = self.own(self.stage.scene.copy())
        # Otherwise the renderer outlives the scene.
        afterwards.callback(setattr, scene.render, "use_persistent_data", False)
        self._bodies = RigidBodies(self.stage, self._frames, scene)
        for members in (scene.collection.children, scene.collection.objects):
            for member in list(members):
                members.unlink(member)
        for layer in scene.view_layers:
            layer.use = layer.name == self.stage.layer.name
        scene.timeline_markers.clear()  # They may switch cameras.
        scene.background_set = None
        lens = self.own(bpy.data.cameras.new("XYangle"))
        scene.camera = self.own(bpy.data.objects.new("XYangle", lens))
        scene.camera.rotation_euler = (math.pi / 2, 0, 0)
        _set(
            scene.render,
            film_transparent=True,
            resolution_percentage=100,
            pixel_aspect_x=1,
            pixel_aspect_y=1,
            dither_intensity=0,
            use_border=False,
            use_multiview=False,
            use_sequencer=False,
            use_single_layer=False,
            use_stamp=False,
        )
        if bpy.app.version >= (5, 0):
            scene.render.image_settings.media_type = "IMAGE"
        _set(scene.render.image_settings, file_format="TARGA_RAW", color_management="FOLLOW_SCENE")
        if self.setting.composites:
            self._redirect_compositor(scene)
        return scene

    def _redirect_compositor(self, scene: Any) -> None:
        if bpy.app.version >= (5, 0):
            scene.compositing_node_group = self.own(scene.compositing_node_group.copy())
        for node in compositor(scene).nodes:
            if node.type == "R_LAYERS":
                node.scene = scene
            elif node.type in {"OUTPUT_FILE", "VIEWER"}:  # They would replace the author's own.
                node.mute = True

    def _set_samples(self, light: Light) -> None:
        scene, theirs = self.scene, cast(Any, self.stage.scene)
        _set(scene.eevee, taa_render_samples=min(theirs.eevee.taa_render_samples, light.samples))
        if scene.render.engine != "CYCLES":
            return
        own = theirs.cycles
        is_theirs = theirs.render.engine == "CYCLES"
        denoises = import_module("_cycles").with_openimagedenoise and light.samples > UNLIT_SAMPLES
        _set(
            scene.cycles,
            samples=min(own.samples, light.samples) if is_theirs else light.samples,
            use_denoising=bool(own.use_denoising and denoises),
            film_exposure=1 if light.own_colours else film_exposure(self.stage.scene),
            use_animated_seed=False,
            time_limit=0,
        )

    def _set_colours(self, light: Light) -> None:
        theirs = view_tones(self.stage.scene)
        _set(self.scene.view_settings, **(TRUE_COLOURS if light.own_colours else theirs))

    def _even_world(self, light: Light) -> Any:
        world = self._world
        background = next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")
        background.inputs["Color"].default_value = (*(light.ambient or ()), 1)
        return world

    @cached_property
    def _world(self) -> Any:
        world = self.own(bpy.data.worlds.new("XYangle"))
        if bpy.app.version < (5, 0):
            world.use_nodes = True
        return world

    def _saved(self, image: Any, mode: str, size: tuple[int, int]) -> Pixels:
        """Python cannot read a render's pixels, and raw Targa is the quickest file."""
        self.scene.render.image_settings.color_mode = mode
        with rendering():
            image.save_render(str(self._file), scene=self.scene)
        stored = np.fromfile(
            self._file, np.uint8, size[0] * size[1] * len(mode), offset=_TARGA_HEADER
        )
        stored = stored.reshape(size[1], size[0], len(mode))[::-1]
        pixels = np.full((size[1], size[0], 4), 255, np.uint8)
        pixels[..., :3], pixels[..., 3 : len(mode)] = stored[..., 2::-1], stored[..., 3:]
        return pixels


@contextmanager
def rendering() -> Iterator[None]:
    """Without a window Blender prints its progress, where the command line prints code."""
    kept = None
    if bpy.app.background:
        sys.stdout.flush()
        kept = os.dup(1)
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
    try:
        yield
    except RuntimeError as error:
        raise UserError("Blender could not render: {cause}", cause=str(error).strip()) from error
    finally:
        if kept is not None:
            os.dup2(kept, 1)
            os.close(kept)


def _set(owner: Any, **values: object) -> None:
    """Setting even the same value makes the renderer start afresh."""
    for name, value in values.items():
        if getattr(owner, name) != value:
            setattr(owner, name, value)


def _aim(camera: Any, view: View) -> None:
    lens, width = camera.data, view.size[0] * view.pixel
    near, far = view.depths
    x, y, z = view.eye or (view.centre[0], near - width, view.centre[2])
    camera.location = (x, y, z)
    lens.type, lens.sensor_fit = "PERSP" if view.eye else "ORTHO", "HORIZONTAL"
    lens.ortho_scale = width
    lens.lens = _SENSOR * (view.centre[1] - y) / width
    lens.sensor_width = lens.lens * width / (view.centre[1] - y)  # No lens is shorter than 1 mm.
    lens.shift_x, lens.shift_y = (view.centre[0] - x) / width, (view.centre[2] - z) / width
    lens.clip_start, lens.clip_end = near - y, far - y


def _remove_new_results(before: set[bpy.types.Image]) -> None:
    for image in set(bpy.data.images) - before:
        if image.type in {"RENDER_RESULT", "COMPOSITING"}:
            bpy.data.images.remove(image)
