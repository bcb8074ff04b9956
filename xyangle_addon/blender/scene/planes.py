"""Making sprites in the scene: planes of the right size, with their origin at the sprite's axis."""

from contextlib import suppress
from typing import Any, cast

import bpy
import imbuf
import numpy as np

from ...effect.model import Blend
from ...geometry.arrays import Pixels
from ...geometry.frames import points_to_blender
from ...messages import UserError
from ..common.shading import build_nodes
from ..settings import sprite_settings
from ..settings.sprite import NO_ANIM

Pair = tuple[int, int]

OPACITY = ("color", 3)
"""The data path and index of an object's opacity, for `keyframe_insert` and `layout.prop`."""

_CORNERS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
"""A plane's corners from its top left, in the order that makes it face the front view."""


def new_image(name: str, pixels: Pixels) -> bpy.types.Image:
    """Makes an image and packs it, so that it is saved with the .blend."""
    height, width = pixels.shape[:2]
    image: Any = bpy.data.images.new(name, width, height, alpha=True)
    image.pixels.foreach_set((pixels[::-1] / np.float32(255)).ravel())
    image.pack()
    return cast(bpy.types.Image, image)


def image_size(image: bpy.types.Image) -> tuple[int, int]:
    width, height = cast(Pair, image.size)
    if image.source == "SEQUENCE" and not width:  # Blender has a size only for a frame it drew.
        with suppress(OSError, ValueError):
            width, height = imbuf.load(bpy.path.abspath(image.filepath, library=image.library)).size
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
    name: str, size: tuple[float, float], axis: tuple[float, float], pixels_per_unit: float
) -> bpy.types.Mesh:
    """Makes a rectangle that faces the front view."""
    corners = np.pad((_CORNERS * size - axis) / pixels_per_unit, ((0, 0), (0, 1)))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points_to_blender(corners).tolist(), [], [(0, 1, 2, 3)])
    layer: Any = mesh.uv_layers.new()
    layer.uv.foreach_set("vector", (_CORNERS * (1, -1) + (0, 1)).ravel().tolist())
    return mesh


def flipped_axis(size: Pair, axis: Pair, flip: tuple[bool, bool]) -> Pair:
    """Returns where the axis is in the picture that an AIR frame's H and V flags make."""
    return size[0] - axis[0] if flip[0] else axis[0], size[1] - axis[1] if flip[1] else axis[1]


def new_plane(
    name: str,
    picture: Pixels | bpy.types.Image,
    collection: bpy.types.Collection,
    pixels_per_unit: float,
    *,
    axis: Pair | None = None,
    anim: int | None = None,
    blend: Blend = Blend.NORMAL,
    cull: bool = False,
    flip: tuple[bool, bool] = (False, False),
    offset: tuple[float, float] = (0, 0),
) -> bpy.types.Object:
    """Makes an unrotated sprite whose origin is its axis, which is its middle unless given.

    With `anim` it stands for a character's action, and keeps that size and axis however it is
    edited afterwards. `flip` and `offset` are the action's, which the engine applies by itself.
    """
    if any(flip):
        assert not isinstance(picture, bpy.types.Image)
        picture = picture[:: -1 if flip[1] else 1, :: -1 if flip[0] else 1]
    image = picture if isinstance(picture, bpy.types.Image) else new_image(name, picture)
    size = image_size(image)
    axis = flipped_axis(size, axis or (size[0] // 2, size[1] // 2), flip)
    material = new_material(name, image, blend=blend, cull=cull)
    settings = sprite_settings(material)
    settings.anim = NO_ANIM if anim is None else anim
    settings.use_size, settings.size, settings.axis = anim is not None, size, axis
    settings.offset = int(offset[0]), int(offset[1])
    mesh = new_mesh(name, size, axis, pixels_per_unit)
    mesh.materials.append(material)
    plane = bpy.data.objects.new(name, mesh)
    plane.location = points_to_blender(np.array([*offset, 0]) / pixels_per_unit).tolist()
    collection.objects.link(plane)
    return plane
