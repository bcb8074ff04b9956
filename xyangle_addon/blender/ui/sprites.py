"""Adding sprites from image files and examples, and where new sprites go."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Context, Event, Image, Object

from ...messages import Message, UserError
from ..common.fcurves import curves_of, key_track
from ..common.operator import Operator, Result
from ..common.properties import BoolProperty, CollectionProperty, EnumProperty, browsed_path
from ..common.registry import Registry
from ..common.translation import translated
from ..examples import EXAMPLES, add_example
from ..scene.content import hide_start_up_cube
from ..scene.guides import game_matrix, has_animation
from ..scene.planes import image_size, new_plane
from ..settings import scene_settings
from ..settings.effect_list import add_effect, export_collection, show_active_effect
from ..settings.paths import resolve_path

_MOST_FRAMES = 10_000
AXES = {"CENTRE": (0.5, 0.5), "BOTTOM": (0.5, 1), "LEFT": (0, 0.5), "TOP_LEFT": (0, 0)}


class AddOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set(translated(Message("Switch to Object Mode first.")))
        return context.mode == "OBJECT"


def effect_collection(context: Context) -> Collection:
    """Where a new sprite goes, so that the export has it whatever is selected later.

    A scene that is animated already goes on exporting its selection.
    """
    scene, settings = context.scene, scene_settings(context.scene)
    if settings.collection is None and not has_animation(scene):
        export_collection(scene, bpy.data.collections.new(settings.effect_name or "Effect"))
        hide_start_up_cube(context)
    is_chosen = settings.source == "COLLECTION" and settings.collection
    collection: Collection = settings.collection if is_chosen else context.collection
    if collection == scene.collection or collection.library or collection.override_library:
        return scene.collection
    if collection not in scene.collection.children_recursive:
        scene.collection.children.link(collection)
    return collection


def place(context: Context, planes: Sequence[Object]) -> None:
    """At the 3D cursor and selected, as Blender adds any object, and facing the game's camera.

    A cursor that is still at the world's origin stands for the player's axis.
    """
    matrix, cursor = game_matrix(context.scene), context.scene.cursor.location
    matrix.translation = cursor if cursor.length else matrix.translation
    context.view_layer.update()
    for item in list(context.view_layer.objects.selected):
        item.select_set(False)
    for plane in planes:
        plane.matrix_basis = matrix @ plane.matrix_basis
        if plane.name in context.view_layer.objects:
            plane.select_set(True)
            context.view_layer.objects.active = plane


@contextmanager
def loading(paths: Sequence[Path]) -> Iterator[list[Image]]:
    """All of the images, or none if one cannot be read."""
    before = set(bpy.data.images)
    try:
        yield [_load(path) for path in paths]
    except UserError:
        bpy.data.batch_remove(list(set(bpy.data.images) - before))
        raise


def _load(path: Path) -> Image:
    try:
        image = bpy.data.images.load(str(path), check_existing=True)
    except RuntimeError:
        raise UserError('Cannot open "{path}". Choose an image file.', path=path) from None
    image_size(image)
    return image


def _numbered_run(paths: Sequence[Path]) -> tuple[Path, list[int]]:
    """The first file of a sequence, and all of its numbers in order."""
    matches = [re.fullmatch(r"(.*?)([0-9]{1,6})([^0-9]*)", path.name) for path in paths]
    numbers = {int(match[2]): path for match, path in zip(matches, paths, strict=True) if match}
    names = {(match[1], match[3]) for match in matches if match}
    if len(names) != 1 or len(numbers) != len(paths) or max(numbers) - min(numbers) > _MOST_FRAMES:
        raise UserError(
            "The files of one animation need the same name and different numbers within {limit} "
            "of each other, such as fire1.png, fire2.png and fire3.png.",
            limit=_MOST_FRAMES,
        )
    return numbers[min(numbers)], sorted(numbers)


class XYANGLE_OT_add_images(AddOperator):
    bl_idname = "xyangle.add_images"
    bl_label = "Add XYangle Sprites"
    bl_description = "Add image files as sprites. You can also drop them on the viewport"

    filepath: str = browsed_path()
    directory: str = browsed_path("DIR_PATH")
    files: Any = CollectionProperty(
        type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}
    )
    filter_image: bool = BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: bool = BoolProperty(default=True, options={"HIDDEN"})
    axis: str = EnumProperty(
        name="Axis",
        description="The point that the sprite turns about",
        items=[
            ("CENTRE", "Centre", "", 0),
            ("BOTTOM", "Bottom Middle", "", 1),
            ("LEFT", "Left Middle", "", 2),
            ("TOP_LEFT", "Top Left Corner", "", 3),
        ],
    )
    as_animation: bool = BoolProperty(
        name="One Animation",
        description="Make one sprite that shows the numbered files in turn, one on each frame",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Result:
        if self.filepath or self.directory:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        names = [file.name for file in self.files if file.name]
        paths = [resolve_path(self.directory) / name for name in names]
        paths = paths or [resolve_path(self.filepath)]
        if self.as_animation:
            path, numbers = _numbered_run(paths)
            paths = [path]
        with loading(paths) as images:
            planes = [self._add(context, image) for image in images]
        if self.as_animation:
            _play_in_turn(planes[0], numbers, context.scene.frame_start)
        place(context, planes)

    def _add(self, context: Context, image: Image) -> Object:
        (width, height), (across, down) = image_size(image), AXES[self.axis]
        return new_plane(
            Path(image.name).stem,
            image,
            effect_collection(context),
            scene_settings(context.scene).pixels_per_unit,
            axis=(int(width * across), int(height * down)),
        )


def _play_in_turn(plane: Any, numbers: list[int], start: int) -> None:
    """Each file stays until the next one's number, as after a render with a Frame Step."""
    texture = plane.active_material.node_tree.nodes.active
    if texture.image.users > 1:
        texture.image = texture.image.copy()
    texture.image.source = "SEQUENCE"
    user = texture.image_user
    gaps = np.diff(numbers).tolist()
    shown = np.repeat(numbers, gaps + (gaps[-1:] or [1]))
    user.frame_duration, user.frame_start, user.frame_offset = len(shown), start, numbers[0] - 1
    user.use_cyclic = user.use_auto_refresh = True
    if len(shown) > len(numbers):
        # Blender shows the file whose number is the frame's place in the sequence plus the offset.
        offsets = shown - np.arange(1, len(shown) + 1)
        offsets = np.append(offsets, offsets[0])  # A cycle ends with a key like its first.
        frames = start + np.arange(len(offsets), dtype=float)
        key_track(user, "frame_offset", -1, frames, offsets, None)
        curves_of(user, "frame_offset")[0].modifiers.new("CYCLES")


class XYANGLE_OT_add_example(AddOperator):
    bl_idname = "xyangle.add_example"
    bl_label = "Add Example"
    bl_description = "Add a finished effect to start from"

    name: str = EnumProperty(
        name="Example",
        items=[
            (name, example.label.template, example.description.template)
            for name, example in EXAMPLES.items()
        ],
    )

    def invoke(self, context: Context, event: Event) -> Result:
        """A click leaves the effect that is there, with its settings. A script replaces it."""
        scene, settings = context.scene, scene_settings(context.scene)
        if (
            settings.source == "COLLECTION"
            and settings.collection
            and settings.collection.all_objects
        ):
            add_effect(scene, self.name)
            scene.frame_end, settings.loop = scene.frame_start, EXAMPLES[self.name].loop
        result = self.execute(context)
        show_active_effect(scene)
        return result

    def run(self, context: Context) -> None:
        export_collection(context.scene, add_example(context, self.name))
        hide_start_up_cube(context)
        settings = scene_settings(context.scene)
        if settings.effect_name in ("", *EXAMPLES):
            settings.effect_name = self.name


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_add_images, XYANGLE_OT_add_example)
