"""Making sprites in the scene: planes of the right size, with their origin at the sprite's axis."""

import bpy
import numpy as np

from ..effect.model import Blend
from ..geometry.arrays import Pixels
from ..geometry.frames import points_to_blender
from ..messages import UserError
from .settings import NO_ANIM, sprite_settings
from .shading import build_nodes

OPACITY = ("color", 3)
"""The data path and index of an object's opacity, for `keyframe_insert` and `layout.prop`."""

_CORNERS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
"""From the top left, in the order that faces the front view."""


def new_image(name: str, pixels: Pixels) -> bpy.types.Image:
    """Packed, so that it is saved with the .blend."""
    height, width = pixels.shape[:2]
    image = bpy.data.images.new(name, width, height, alpha=True)
    image.pixels.foreach_set((pixels[::-1] / np.float32(255)).ravel())  # type: ignore[attr-defined]
    image.pack()
    return image


def image_size(image: bpy.types.Image) -> tuple[int, int]:
    width, height = image.size
    if not width or not height:
        raise UserError(
            'Blender cannot read the image "{name}" from "{path}". Find or replace the file.',
            name=image.name,
            path=image.filepath,
        )
    return width, height


def new_material(
    name: str, image: bpy.types.Image, *, blend: Blend = Blend.NORMAL, cull: bool = False
) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    build_nodes(material, image)
    material.use_backface_culling = cull
    sprite_settings(material).blend = blend.name
    return material


def new_mesh(
    name: str,
    size: tuple[float, float],
    axis: tuple[float, float],
    pixels_per_unit: float,
    flip: tuple[bool, bool] = (False, False),
) -> bpy.types.Mesh:
    """A rectangle that faces the front view. `flip` mirrors it about the axis, as AIR does."""
    flat = (_CORNERS * size - axis) * np.where(flip, -1, 1) / pixels_per_unit
    mesh = bpy.data.meshes.new(name)
    face = (0, 1, 2, 3) if flip[0] == flip[1] else (3, 2, 1, 0)
    mesh.from_pydata(points_to_blender(np.pad(flat, ((0, 0), (0, 1)))).tolist(), [], [face])
    uvs = (_CORNERS * (1, -1) + (0, 1))[list(face)]
    mesh.uv_layers.new().uv.foreach_set("vector", uvs.ravel().tolist())
    return mesh


def new_plane(
    name: str,
    picture: Pixels | bpy.types.Image,
    collection: bpy.types.Collection,
    pixels_per_unit: float,
    *,
    axis: tuple[int, int] | None = None,
    anim: int | None = None,
    blend: Blend = Blend.NORMAL,
    cull: bool = False,
    flip: tuple[bool, bool] = (False, False),
) -> bpy.types.Object:
    """An unrotated sprite at the world origin. Its axis is its middle unless given.

    With `anim` it stands for a character's action, and keeps that size and axis however it is
    edited afterwards.
    """
    image = picture if isinstance(picture, bpy.types.Image) else new_image(name, picture)
    size = image_size(image)
    axis = axis or (size[0] // 2, size[1] // 2)
    material = new_material(name, image, blend=blend, cull=cull)
    settings = sprite_settings(material)
    settings.anim = NO_ANIM if anim is None else anim
    settings.use_size, settings.size, settings.axis = anim is not None, size, axis
    mesh = new_mesh(name, size, axis, pixels_per_unit, flip)
    mesh.materials.append(material)
    plane = bpy.data.objects.new(name, mesh)
    collection.objects.link(plane)
    return plane


def key_opacity(sprite: bpy.types.Object, opacity: float, frame: float) -> None:
    path, index = OPACITY
    sprite.color[index] = opacity
    sprite.keyframe_insert(path, index=index, frame=frame)


def key_visibility(sprite: bpy.types.Object, visible: bool, frame: float) -> None:
    """Keys both switches, so that the viewport and a render agree."""
    sprite.hide_viewport = sprite.hide_render = not visible
    sprite.keyframe_insert("hide_viewport", frame=frame)
    sprite.keyframe_insert("hide_render", frame=frame)
